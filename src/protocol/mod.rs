//! tmux's control mode with no I/O: bytes in, frames and replies out.

mod layout;
mod notification;
mod reply;
mod request;

pub use layout::{Cell, Content, Layout};
pub use notification::Notification;
pub use reply::{Position, Reply};
pub use request::Request;

pub(crate) use request::Framing;

/// The longest line that is sent or read, in bytes.
pub const MAX_LINE: usize = 64 << 20;

/// The largest reply, in bytes.
pub const MAX_REPLY: usize = 256 << 20;

/// How deeply a layout's cells may nest.
pub const MAX_LAYOUT_DEPTH: usize = 256;
