//! What a subscriber receives.

use std::fmt;

use super::Feed;
use crate::PaneId;
use crate::protocol::{Notification, Position};

/// One subscriber's events. It ends after [`Event::Closed`].
pub type Events = Feed<Event>;

/// Something that a client heard.
#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Event {
    /// The exact bytes that a pane's program wrote. They can end inside a character.
    Output { pane: PaneId, bytes: Vec<u8>, position: Position },
    /// Something happened on the server.
    Notification { notification: Notification, position: Position },
    /// Something was left out here.
    Gap { missed: Missed, position: Position },
    /// The connection has ended. This comes once, and last.
    Closed { reason: String, position: Position },
}

/// What an [`Event::Gap`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Missed {
    /// This much of a pane's output, because the subscriber was over its budget.
    Output { pane: PaneId, bytes: u64 },
    /// This many notifications, because the subscriber was far over its budget.
    Notifications { count: u64 },
    /// Whatever a pane prints until it is continued. tmux drops that without counting it.
    Paused { pane: PaneId },
}

impl Event {
    /// Its place in the stream. It came before a reply if this is less than the reply's position.
    pub fn position(&self) -> Position {
        match self {
            Self::Output { position, .. }
            | Self::Notification { position, .. }
            | Self::Gap { position, .. }
            | Self::Closed { position, .. } => *position,
        }
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Output { pane, bytes, .. } => write!(f, "Output({pane}, {} bytes)", bytes.len()),
            Self::Notification { notification, .. } => notification.fmt(f),
            Self::Gap { missed, .. } => write!(f, "Gap({missed:?})"),
            Self::Closed { reason, .. } => write!(f, "Closed({reason})"),
        }
    }
}
