//! What a pane prints, as opposed to what it shows.

mod cursor;
mod echo;
mod expect;
mod last;
mod plain;
mod search;

use std::fmt;

pub use cursor::{NewOutput, OutputCursor};
pub use expect::{Expect, Found};

/// A stretch of a pane's output. `Debug` shows no content.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Printed {
    pub(super) bytes: Vec<u8>,
    pub(super) total: u64,
    /// tmux did not send some of it.
    pub(super) gap: bool,
}

impl Printed {
    /// The most that one run or wait keeps: the last 64 MiB.
    pub const LIMIT: usize = 64 << 20;

    /// The bytes as the terminal got them: with escape sequences, and usually CR LF for LF.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Plain text with LF line ends and no escape sequences, and U+FFFD for what is not UTF-8.
    ///
    /// A line that is drawn again after a bare CR, such as a progress bar, gives a line each time.
    pub fn text(&self) -> String {
        plain::text(&self.bytes)
    }

    /// How many bytes arrived, counting those that were not kept.
    pub fn total_bytes(&self) -> u64 {
        self.total
    }

    /// Whether some output is missing: the oldest, past a limit, or some that tmux did not send
    /// while the pane was paused, changed sessions or closed.
    pub fn missed(&self) -> bool {
        self.gap || self.total > self.bytes.len() as u64
    }

    /// Adds bytes, and may hold up to twice the limit until [`finish`](Self::finish).
    pub(super) fn push(&mut self, bytes: &[u8]) {
        if self.bytes.len() + bytes.len() > 2 * Self::LIMIT {
            self.keep_last(Self::LIMIT);
        }
        self.bytes.extend_from_slice(bytes);
        self.total += bytes.len() as u64;
    }

    /// Takes on what `later` says is missing before its bytes.
    pub(super) fn note_missing(&mut self, later: &Self) {
        self.gap |= later.gap;
        self.total += later.total - later.bytes.len() as u64;
    }

    pub(super) fn finish(mut self) -> Self {
        self.keep_last(Self::LIMIT);
        self
    }

    fn keep_last(&mut self, len: usize) {
        self.bytes.drain(..self.bytes.len().saturating_sub(len));
    }

    /// Takes back the last `len` bytes, as if they had not arrived.
    fn unread(&mut self, len: usize) {
        self.bytes.truncate(self.bytes.len() - len);
        self.total -= len as u64;
    }
}

impl fmt::Debug for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printed = f.debug_struct("Printed");
        printed.field("len", &self.bytes.len()).field("missed", &self.missed()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_the_limit_the_newest_bytes_are_kept_and_the_loss_is_reported() {
        let mut printed = Printed::default();
        printed.push(&vec![b'a'; Printed::LIMIT]);
        assert!(!printed.missed());
        printed.push(b"end");
        let printed = printed.finish();
        assert!(printed.missed() && printed.bytes().ends_with(b"aend"));
        assert_eq!(printed.bytes().len(), Printed::LIMIT);
        assert_eq!(printed.total_bytes(), Printed::LIMIT as u64 + 3);
    }
}
