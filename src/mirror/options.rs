//! What a mirror follows, and how.

use std::collections::BTreeSet;

use super::Topology;
use crate::SessionId;

/// Whose panes a mirror gives content for. It follows the whole topology either way.
///
/// Each session with content takes one more connection.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum ContentScope {
    /// The client's session, whichever that is at the time.
    #[default]
    Attached,
    /// These sessions, for as long as they exist.
    Sessions(Vec<SessionId>),
    /// Every session, present and future.
    All,
    /// No content, and no output traffic.
    Nothing,
}

impl ContentScope {
    pub(super) fn sessions(&self, topology: &Topology) -> BTreeSet<SessionId> {
        let wanted = |session: &SessionId| match self {
            Self::Attached => topology.attached == Some(*session),
            Self::Sessions(sessions) => sessions.contains(session),
            Self::All => true,
            Self::Nothing => false,
        };
        topology.sessions.keys().copied().filter(wanted).collect()
    }
}

/// The settings for [`Client::mirror_with`](crate::Client::mirror_with).
#[derive(Clone, Debug)]
#[must_use]
pub struct MirrorOptions {
    pub(super) content: ContentScope,
    pub(super) history: usize,
    pub(super) budget: usize,
    pub(super) reconnect: bool,
}

impl Default for MirrorOptions {
    fn default() -> Self {
        Self { content: ContentScope::Attached, history: 2000, budget: 16 << 20, reconnect: false }
    }
}

impl MirrorOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whose panes have content. The default is the attached session's.
    pub fn content(self, content: ContentScope) -> Self {
        Self { content, ..self }
    }

    /// The most rows of history in a seed. The default is 2,000.
    pub fn history(self, rows: usize) -> Self {
        Self { history: rows, ..self }
    }

    /// How much memory unread output may take up. Past it, a pane's output is dropped, and the pane
    /// is seeded again once the consumer has caught up. The default is 16 MiB.
    pub fn budget(self, bytes: usize) -> Self {
        Self { budget: bytes, ..self }
    }

    /// Whether to outlive the connection. The default is not to.
    ///
    /// The mirror then tries to attach again until it is dropped, at intervals that grow from 0.1
    /// to 5 seconds. It never starts a server. On a restarted one it finds its sessions by name.
    pub fn reconnect(self, reconnect: bool) -> Self {
        Self { reconnect, ..self }
    }
}
