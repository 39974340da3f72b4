//! The stream, cut into frames.

use std::fmt;
use std::time::Duration;

use bstr::ByteSlice;

use super::frame::Border;
use super::lines::{LineBuffer, borders, first_line};
use super::unescape::unescape;
use super::{Frame, Guard, Notification};
use crate::id::decimal;
use crate::{PaneId, Result};

/// Cuts a control-mode stream into frames, however it was split into reads.
///
/// It takes both `tmux -C` and `tmux -CC`, and allocates nothing for pane output. A block ends at
/// the first line that matches its opening. A captured pane can show that very line, so use
/// [`Exchange`](super::Exchange) when replies matter.
///
/// ```
/// use tmux_control::protocol::{Frame, Parser};
///
/// let mut parser = Parser::new();
/// let mut shown = Vec::new();
/// for chunk in [&br"%output %1 hi\01"[..], b"5\n"] {
///     parser.feed(chunk, |frame| {
///         if let Frame::Output { bytes, .. } = frame {
///             shown.extend_from_slice(bytes);
///         }
///     })?;
/// }
/// assert_eq!(shown, b"hi\r");
/// # Ok::<(), tmux_control::Error>(())
/// ```
#[derive(Default)]
pub struct Parser {
    buffer: LineBuffer,
    scanner: Scanner,
}

impl Parser {
    /// A parser at the start of a stream.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lends out each frame that `bytes` completes.
    ///
    /// It fails only when it would have to keep a line longer than [`MAX_LINE`](super::MAX_LINE).
    pub fn feed(&mut self, bytes: &[u8], mut on_frame: impl FnMut(Frame<'_>)) -> Result<()> {
        self.buffer.split(bytes, |mut lines| {
            while !lines.is_empty() {
                lines = self.scanner.scan(lines, &mut on_frame);
            }
        })
    }
}

impl fmt::Debug for Parser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parser").field("open", &self.scanner.open).finish_non_exhaustive()
    }
}

/// What `tmux -CC` writes first, with no line end.
const OPENING: &[u8] = b"\x1bP1000p";

/// Turns whole lines into frames.
#[derive(Default)]
pub(super) struct Scanner {
    pub(super) open: Option<Guard>,
    /// Whether a pty adds CR to each line. The latest `%begin` tells, so this can change midway.
    crlf: bool,
    scratch: Vec<u8>,
}

impl Scanner {
    /// Reads up to and including the next border of a block, and gives what is left.
    #[inline]
    pub(super) fn scan<'a>(
        &mut self,
        mut lines: &'a [u8],
        on_frame: &mut impl FnMut(Frame<'_>),
    ) -> &'a [u8] {
        if let Some(guard) = self.open {
            return self.block(guard, lines, on_frame);
        }
        while !lines.is_empty() && self.open.is_none() {
            lines = match output_start(lines) {
                Some((pane, data)) => self.output(pane, None, data, on_frame),
                None => self.other(lines, on_frame),
            };
        }
        lines
    }

    #[inline(always)]
    fn output<'a>(
        &mut self,
        pane: PaneId,
        age: Option<Duration>,
        data: &'a [u8],
        on_frame: &mut impl FnMut(Frame<'_>),
    ) -> &'a [u8] {
        // tmux escapes a pane's own CR and LF, so raw ones here end the line. A keystroke's echo
        // is too short to repay the set-up of a vector search.
        let first_special =
            data.iter().take(8).position(|byte| matches!(byte, b'\\' | b'\r' | b'\n'));
        let (bytes, rest) = match first_special.map(|at| data.split_at(at)) {
            Some((bytes, [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..])) => (bytes, rest),
            _ => {
                let (line, rest) = first_line(data);
                (unescape(line.strip_suffix(b"\r").unwrap_or(line), &mut self.scratch), rest)
            }
        };
        on_frame(Frame::Output { pane, bytes, age });
        rest
    }

    fn other<'a>(&mut self, lines: &'a [u8], on_frame: &mut impl FnMut(Frame<'_>)) -> &'a [u8] {
        if let Some((pane, age, data)) = extended_output_start(lines) {
            return self.output(pane, Some(age), data, on_frame);
        }
        let (line, rest) = first_line(lines);
        if let Some(Border::Begin(guard)) = Border::parse(line) {
            (self.open, self.crlf) = (Some(guard), line.ends_with(b"\r"));
            on_frame(Frame::Begin(guard));
            return rest;
        }
        if let Some(at) = line.find(OPENING) {
            if at > 0 {
                on_frame(Frame::Text(&line[..at]));
            }
            self.crlf = line.ends_with(b"\r");
            return &lines[at + OPENING.len()..];
        }
        let bare = line.strip_suffix(b"\r").unwrap_or(line);
        on_frame(match (bare.strip_prefix(b"%exit"), Notification::parse(bare)) {
            (Some(reason @ ([] | [b' ', ..])), _) => Frame::Exit { reason: reason.trim_ascii() },
            (_, Some(notification)) => Frame::Notification(notification),
            _ => Frame::Text(if self.crlf { bare } else { line }),
        });
        rest
    }

    fn block<'a>(
        &mut self,
        open: Guard,
        lines: &'a [u8],
        on_frame: &mut impl FnMut(Frame<'_>),
    ) -> &'a [u8] {
        let end = borders(lines).find_map(|(place, border)| match border {
            Border::End { guard, failed } if guard == open => Some((place, failed)),
            _ => None,
        });
        let Some((place, failed)) = end else {
            self.body(lines, on_frame);
            return &[];
        };
        self.finish_block(&lines[..place.start], failed, on_frame);
        &lines[place.end..]
    }

    /// Closes the open block after `lines`, whatever they hold.
    pub(super) fn finish_block(
        &mut self,
        lines: &[u8],
        failed: bool,
        on_frame: &mut impl FnMut(Frame<'_>),
    ) {
        self.body(lines, on_frame);
        self.open = None;
        on_frame(Frame::End { failed });
    }

    fn body(&mut self, lines: &[u8], on_frame: &mut impl FnMut(Frame<'_>)) {
        if lines.is_empty() {
            return;
        }
        if !self.crlf {
            return on_frame(Frame::Body(lines));
        }
        self.scratch.clear();
        lines.replace_into("\r\n", "\n", &mut self.scratch);
        on_frame(Frame::Body(&self.scratch));
    }
}

#[inline(always)]
fn output_start(lines: &[u8]) -> Option<(PaneId, &[u8])> {
    let (pane, data) = leading_number(lines.strip_prefix(b"%output %")?)?;
    Some((PaneId::new(pane), data))
}

fn extended_output_start(lines: &[u8]) -> Option<(PaneId, Duration, &[u8])> {
    let (pane, rest) = leading_number(lines.strip_prefix(b"%extended-output %")?)?;
    let (age, rest) = leading_number(rest)?;
    // tmux reserves the words before the colon for future use.
    let colon = first_line(rest).0.find(": ")?;
    Some((PaneId::new(pane), Duration::from_millis(age), &rest[colon + 2..]))
}

/// A number, and what follows the space after it.
#[inline(always)]
fn leading_number<T: TryFrom<u64>>(bytes: &[u8]) -> Option<(T, &[u8])> {
    let (digits, rest) = bytes.split_at(bytes.iter().position(|byte| !byte.is_ascii_digit())?);
    Some((decimal(digits)?, rest.strip_prefix(b" ")?))
}
