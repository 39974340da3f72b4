//! Whole lines out of arbitrary slices.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr, memrchr};

use super::MAX_LINE;
use super::frame::Border;
use crate::{Error, ErrorKind, Result};

/// A buffer that one huge line has grown is cut back to this.
pub(super) const KEPT_CAPACITY: usize = 1 << 20;

/// Holds the unfinished line between two slices. Nothing else is copied.
#[derive(Default)]
pub(super) struct LineBuffer {
    pub(super) unfinished: Vec<u8>,
}

impl LineBuffer {
    /// Calls `on_lines` with runs of whole lines, each line with its LF.
    #[inline]
    pub(super) fn split(
        &mut self,
        mut bytes: &[u8],
        mut on_lines: impl FnMut(&[u8]),
    ) -> Result<()> {
        if !self.unfinished.is_empty()
            && let Some(end) = memchr(b'\n', bytes)
        {
            self.keep(&bytes[..end])?;
            self.unfinished.push(b'\n');
            on_lines(&self.unfinished);
            self.unfinished.clear();
            self.unfinished.shrink_to(KEPT_CAPACITY);
            bytes = &bytes[end + 1..];
        }
        let (lines, rest) = bytes.split_at(memrchr(b'\n', bytes).map_or(0, |end| end + 1));
        on_lines(lines);
        self.keep(rest)
    }

    fn keep(&mut self, bytes: &[u8]) -> Result<()> {
        if self.unfinished.len() + bytes.len() > MAX_LINE {
            let message = format!("tmux sent a line of more than {} MiB", MAX_LINE >> 20);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        self.unfinished.extend_from_slice(bytes);
        Ok(())
    }
}

/// The first line without its LF, and what follows it.
#[inline]
pub(super) fn first_line(lines: &[u8]) -> (&[u8], &[u8]) {
    match memchr(b'\n', lines) {
        Some(end) => (&lines[..end], &lines[end + 1..]),
        None => (lines, &[]),
    }
}

/// Every line that reads as a block's border, with its place. Other lines are skipped in bulk.
pub(super) fn borders(lines: &[u8]) -> impl Iterator<Item = (Range<usize>, Border)> {
    static PERCENT_LINE: LazyLock<Finder> = LazyLock::new(|| Finder::new("\n%"));
    let starts = std::iter::once(0).chain(PERCENT_LINE.find_iter(lines).map(|at| at + 1));
    starts.filter(|&start| matches!(lines[start..], [b'%', b'b' | b'e', ..])).filter_map(|start| {
        let (line, rest) = first_line(&lines[start..]);
        Some((start..lines.len() - rest.len(), Border::parse(line)?))
    })
}
