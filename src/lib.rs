//! A fast, exact client for tmux's control mode.

#![forbid(unsafe_code)]

mod error;
mod id;
mod version;

pub mod command;
pub mod protocol;

pub use command::{Arg, Command, Format, Operation, Target, Toolset};
pub use error::{Error, ErrorKind, Result};
pub use id::{PaneId, SessionId, WindowId};
pub use version::Version;
