//! Ends the tmux client if this process is killed.
//!
//! tmux lets a control client go only when its output has been read. One whose reader has died
//! before a reply, or in a flood, would stay for ever, blocking the panes and `kill-server`.

use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use nix::unistd::Pid;

use super::child::Invocation;
use super::wire::socket_pair;
use super::{Child, Heard, Listen};
use crate::protocol::Position;
use crate::{Error, Result};

/// A shell in the client's process group, which kills the group when its input ends.
pub(super) struct Watchdog {
    /// Declared first, so that an orderly close kills the shell before its input ends.
    _shell: Child,
    _leash: UnixStream,
}

impl Watchdog {
    /// A system with no shell can do without one.
    pub(super) fn over(client: Pid) -> Option<Self> {
        let warn = |error: &Error| log::warn!("tmux may outlive this process: {:?}", error.kind());
        Self::start(client).inspect_err(warn).ok()
    }

    fn start(client: Pid) -> Result<Self> {
        let (leash, far) = socket_pair()?;
        let argv = ["/bin/sh", "-c", "read _; kill -KILL 0"].map(Into::into).into();
        let invocation = Invocation { argv, environment: Vec::new(), group: Some(client) };
        Ok(Self { _shell: Child::spawn(invocation, [far.as_fd(); 2])?, _leash: leash })
    }
}

/// As a listener, it lives exactly as long as the connection.
impl Listen for Watchdog {
    fn hear(&mut self, _: &Heard<'_>, _: Position) {}
}
