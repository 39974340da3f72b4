//! The pieces of a control-mode stream.

use std::fmt;
use std::time::Duration;

use super::Notification;
use crate::PaneId;
use crate::id::decimal;

/// One piece of the stream, lent by the [`Parser`](super::Parser).
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Frame<'a> {
    /// What a pane's program wrote.
    #[non_exhaustive]
    Output {
        /// The pane.
        pane: PaneId,
        /// The exact bytes, which can end inside a character or an escape sequence.
        bytes: &'a [u8],
        /// How long tmux held them, if the client's `pause-after` flag is set.
        age: Option<Duration>,
    },
    /// A command has started, and its block opens.
    Begin(Guard),
    /// Some whole lines of the open block, each ending in LF.
    Body(&'a [u8]),
    /// The open block closes.
    End {
        /// Whether it closed with `%error`.
        failed: bool,
    },
    /// A notification that this crate knows.
    Notification(Notification),
    /// Any other line outside a block, without its line end.
    Text(&'a [u8]),
    /// The tmux client is leaving.
    Exit {
        /// Its reason. An orderly exit gives none.
        reason: &'a [u8],
    },
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Output { pane, bytes, .. } => write!(f, "Output({pane}, {} bytes)", bytes.len()),
            Self::Begin(guard) => write!(f, "Begin({})", guard.number),
            Self::Body(bytes) => write!(f, "Body({} bytes)", bytes.len()),
            Self::End { failed } => write!(f, "End(failed: {failed})"),
            Self::Notification(notification) => notification.fmt(f),
            Self::Text(bytes) => write!(f, "Text({} bytes)", bytes.len()),
            Self::Exit { reason } => write!(f, "Exit({})", reason.escape_ascii()),
        }
    }
}

/// The three fields that a block's first and last lines share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Guard {
    /// When the command started, in Unix seconds.
    pub time: u64,
    /// The command's number on the server.
    pub number: u32,
    /// Whether the command descends from a line that this client wrote. A hook's does not.
    pub requested: bool,
}

/// A line that opens or closes a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Border {
    Begin(Guard),
    End { guard: Guard, failed: bool },
}

impl Border {
    pub(super) fn parse(line: &[u8]) -> Option<Self> {
        let mut words = line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b' ');
        let keyword =
            words.next().filter(|&word| matches!(word, b"%begin" | b"%end" | b"%error"))?;
        let guard = Guard {
            time: decimal(words.next()?)?,
            number: decimal(words.next()?)?,
            requested: decimal::<u32>(words.next()?)? & 1 == 1,
        };
        words.next().is_none().then_some(match keyword {
            b"%begin" => Self::Begin(guard),
            _ => Self::End { guard, failed: keyword == b"%error" },
        })
    }
}
