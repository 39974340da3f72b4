//! A fast, exact client for tmux's control mode.

#![forbid(unsafe_code)]

mod error;
mod id;
mod version;

pub mod protocol;

pub use error::{Error, ErrorKind, Result};
pub use id::{PaneId, SessionId, WindowId};
pub use version::Version;
