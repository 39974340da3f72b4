//! A fast, exact client for tmux's control mode.

#![forbid(unsafe_code)]

mod client;
mod connection;
mod error;
mod id;
mod policy;
mod version;

pub mod command;
pub mod drive;
pub mod mirror;
pub mod protocol;
pub mod testing;

pub use client::{Builder, Client, Pane, Pending, Session, Window};
pub use command::{
    Arg, Arrangement, Caller, Capture, ClientInfo, Command, Direction, Format, Key, NewSession,
    NewWindow, Operation, PaneInfo, Program, ServerInfo, SessionInfo, Size, Split, Target, Toolset,
    WindowInfo, Workspace,
};
pub use connection::{Event, Events, Feed, Launcher, Listener, Missed, Transport};
pub use drive::{
    Cancel, Color, Delivery, Ending, Expect, OutputCursor, Pattern, Printed, RunOutput, Screen,
    Task, Timeout, Until,
};
pub use error::{Error, ErrorKind, Result};
pub use id::{PaneId, SessionId, WindowId};
pub use mirror::{Change, ContentScope, Mirror, MirrorOptions, Topology};
pub use policy::{Binding, Capability, Policy, Refusal, Rule};
pub use protocol::{Layout, Notification, Position, Reply};
pub use testing::{Button, Scroll, Terminal, TestServer};
pub use version::Version;
