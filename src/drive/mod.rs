//! Driving the program in a pane: run a command, wait for it, give it a message.

mod cancel;
mod exit;
mod failure;
mod feed;
mod look;
pub(crate) mod marker;
mod message;
mod output;
mod pattern;
mod run;
mod screen;
mod task;
mod turn;
mod until;
mod watch;

pub use cancel::{Cancel, Timeout};
pub use message::Delivery;
pub use output::{Expect, Found, NewOutput, OutputCursor, Printed};
pub use pattern::Pattern;
pub use run::{Ending, RunOutput};
pub use screen::{Cell, Color, Screen, Style};
pub use task::Task;
pub use until::Until;

pub(crate) use cancel::{Deadline, GaveUp};
pub(crate) use failure::Unmet;
pub(crate) use feed::Journals;
