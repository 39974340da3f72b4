//! tmux's control mode with no I/O, threads or clock.
//!
//! Use these types when your program already owns the bytes, as a terminal emulator does.
//! [`Parser`] turns the stream into frames. [`Exchange`] also writes requests and pairs each with
//! its reply.

mod complaint;
mod exchange;
mod frame;
mod habits;
mod layout;
mod lines;
mod matcher;
mod notification;
mod parser;
mod reply;
mod request;
mod router;
mod sequencer;
mod span;
mod syntax;
pub(crate) mod trace;
pub(crate) mod unescape;
mod waiter;

pub use exchange::Exchange;
pub use frame::{Frame, Guard};
pub use layout::{Cell, Content, Layout};
pub use notification::Notification;
pub use parser::Parser;
pub use reply::{Position, Reply};
pub use request::Request;
pub use router::Incoming;
pub use trace::replay;

pub(crate) use matcher::Matcher;
pub(crate) use request::Framing;
pub(crate) use sequencer::{Group, Sequencer};

/// The longest line that is sent or read, in bytes.
pub const MAX_LINE: usize = 64 << 20;

/// The largest reply, in bytes.
pub const MAX_REPLY: usize = 256 << 20;

/// How deeply a layout's cells may nest.
pub const MAX_LAYOUT_DEPTH: usize = 256;
