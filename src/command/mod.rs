//! Commands as values, with no I/O.
//!
//! Each is an [`Operation`], which a client can call, pipeline, batch or await. Text arrives
//! literally or is refused; only a [`Format`] is ever expanded.

pub(crate) mod catalogue;
mod operation;
mod plan;
mod raw;
mod spec;
mod step;
mod target;
pub(crate) mod text;

pub use operation::Operation;
pub use raw::Command;
pub use spec::{Effect, Spec, Toolset};
pub use target::Target;
pub use text::{Arg, Format};

pub(crate) use operation::Answer;
pub(crate) use plan::{Line, Plan};
pub(crate) use spec::Reach;
pub(crate) use step::Step;
pub(crate) use target::{Access, Slot};
