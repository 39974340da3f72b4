//! Further connections to the same server. tmux sends a client only its own session's output.

use std::sync::Arc;

use super::{Builder, Client};
use crate::connection::Ticket;
use crate::connection::thread::lock;
use crate::{Error, ErrorKind, Result, SessionId};

impl Client {
    /// Once this connection has ended, the same client on one that it had opened to watch another
    /// session's panes, if any is left. Its policy and its [cursors](crate::OutputCursor) still hold.
    pub fn survivor(&self) -> Option<Self> {
        if !self.is_closed() {
            return None;
        }
        let siblings = lock(&self.link.siblings);
        let mut open = siblings.iter().filter(|link| link.connection.closed().is_none()).cloned();
        let link = open.next()?;
        let mut kept = lock(&link.siblings);
        for other in open {
            if !kept.iter().any(|known| Arc::ptr_eq(known, &other)) {
                kept.push(other);
            }
        }
        drop(kept);
        Some(Self { link, ..self.clone() })
    }

    /// This client on a connection that is attached to `session`: its own, or one that it keeps.
    pub(crate) fn attached_to(&self, session: SessionId) -> Result<Self> {
        if self.link.session() == session {
            return Ok(self.clone());
        }
        self.kept_sibling(session)
    }

    /// This client on a further connection to `session`, which no call switches to another.
    pub(super) fn kept_sibling(&self, session: SessionId) -> Result<Self> {
        self.connection().ensure_may_block()?;
        let mut siblings = lock(&self.link.siblings);
        siblings.retain(|link| link.connection.closed().is_none());
        let kept = siblings.iter().map(|link| Self { link: link.clone(), ..self.clone() });
        if let Some(sibling) = kept.into_iter().find(|kept| kept.link.session() == session) {
            return Ok(sibling);
        }
        let sibling = self.sibling(session)?;
        siblings.push(sibling.link.clone());
        Ok(sibling)
    }

    /// This client on a new connection of its own.
    pub(crate) fn sibling(&self, session: SessionId) -> Result<Self> {
        self.connection().ensure_open()?;
        let sibling = self.reconnector()?.attach_id(session)?;
        if sibling.server_identity() != self.server_identity() {
            return Err(Error::new(ErrorKind::Disconnected, "the tmux server was restarted"));
        }
        Ok(Self { link: sibling.link, ..self.clone() })
    }

    /// A builder that reaches the same socket. What it opens has no policy.
    pub(crate) fn reconnector(&self) -> Result<Builder> {
        if !self.link.launched {
            let message = "this needs a second connection, which a caller's stream cannot give";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(self.link.builder.clone().timeout(self.timeout))
    }

    /// Runs one command, given as separate words, in a tmux process of its own.
    pub(crate) fn run_plain(&self, command: &[Vec<u8>]) -> Result<Ticket> {
        self.connection().run_plain(&self.reconnector()?.launch, command, self.timeout)
    }
}
