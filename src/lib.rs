//! A fast, exact client for tmux's control mode.
//!
//! ```
//! use std::time::Duration;
//! use tmux_control::{NewSession, TestServer};
//!
//! let tmux = TestServer::start()?;
//! let client = tmux.client(); // or your own: Client::builder().attach_or_create("work")?
//! let pane = client.new_session(NewSession::named("build"))?.active_pane()?;
//! let output = pane.run("echo hello", Duration::from_secs(60))?;
//! assert_eq!((output.code(), output.text().as_str()), (Some(0), "hello\n"));
//! # Ok::<(), tmux_control::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Connect, here or over ssh | [`Builder`], [`Launcher`] |
//! | Make sessions, split panes, type and read | [`Session`], [`Window`], [`Pane`], [`command`] |
//! | Hear output and notifications | [`Client::events`], [`Client::on_output`] |
//! | Run a command, or wait for a program | [`Pane::run`], [`Pane::wait_for`] |
//! | Confine a plug-in or an agent | [`Policy`], [`Client::restrict`] |
//! | Test a terminal program | [`TestServer`] |
//! | Build a front end | [`Client::mirror`] |
//! | Parse bytes that you own already | [`protocol`] |
//!
//! The manual is the `docs` folder of the repository.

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

/// Runs the examples of the README and the manual as tests.
#[cfg(all(doctest, feature = "regex", feature = "serde"))]
mod manual {
    macro_rules! pages {
        ($($page:ident $path:literal)+) => {$(
            #[doc = include_str!($path)]
            mod $page {}
        )+};
    }

    pages! {
        readme "../README.md"
        connection "../docs/connection.md"
        constraints "../docs/constraints.md"
        driving "../docs/driving.md"
        embedding "../docs/embedding.md"
        front_ends "../docs/front-ends.md"
        remote "../docs/remote.md"
        testing "../docs/testing.md"
    }
}
