//! What a request printed.

use std::borrow::Cow;
use std::fmt;

use crate::Error;

/// A place in one connection's stream. An event came before a reply if its position is less.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Position(pub(super) u64);

/// All that a successful request printed.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Reply {
    pub(super) bytes: Vec<u8>,
    /// Where each block ends in `bytes`.
    pub(super) ends: Vec<usize>,
    pub(super) position: Position,
}

impl Reply {
    /// The output of every command of the line. Each line ends in LF, on either transport.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The output, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// The output as text, with U+FFFD for what is not UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// The lines of the output, without their LF.
    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        let lines = self.bytes.split_inclusive(|&byte| byte == b'\n');
        lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line))
    }

    /// The output of each command that ran, in order. Text that a command printed after its
    /// block, as `run-shell` does, counts as part of that block.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = &[u8]> + ExactSizeIterator {
        (0..self.ends.len()).map(|index| {
            let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
            &self.bytes[start..self.ends[index]]
        })
    }

    /// Where the reply's last block stood among the connection's events.
    pub fn position(&self) -> Position {
        self.position
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Reply({} bytes)", self.bytes.len())
    }
}

impl Error {
    /// If tmux reported this failure, all that the request printed, the complaint included.
    pub fn reply(&self) -> Option<&Reply> {
        self.detail()
    }
}
