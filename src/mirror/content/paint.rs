//! Turns what `capture-pane -e` printed into bytes that draw it again.

use std::io::Write;
use std::mem;

use bstr::ByteSlice;
use unicode_width::UnicodeWidthChar;

use super::pen::Pen;

/// Ends a capture's colours and its line-drawing characters.
const PLAIN: &[u8] = b"\x1b[0m\x0f";

/// Appends formatted text to a vector, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)+) => {{
        let _ = write!($out, $($format)+);
    }};
}
pub(super) use put;

/// Three captures of the same rows. No one of them tells everything, before tmux 3.7.
#[derive(Clone, Copy)]
pub(super) struct Grid<'a> {
    /// With colours, and from tmux 3.4 with the erased cells that end a row.
    pub(super) styled: &'a [u8],
    /// The cells that were written to.
    pub(super) written: &'a [u8],
    /// The same, with no line end after a row that wraps.
    pub(super) joined: &'a [u8],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Row<'a> {
    styled: &'a [u8],
    written: &'a [u8],
    pub(super) wraps: bool,
}

impl<'a> Grid<'a> {
    /// The rows, of which the first `unstyled` are missing from the styled capture.
    pub(super) fn rows(self, unstyled: usize) -> Vec<Row<'a>> {
        let mut styled = std::iter::repeat_n(&b""[..], unstyled).chain(self.styled.lines());
        let mut joined = self.joined;
        let row = |written: &'a [u8]| {
            joined = joined.get(written.len()..).unwrap_or_default();
            let ended = joined.strip_prefix(b"\n").map(|rest| joined = rest).is_some();
            let wraps = !ended && !written.is_empty();
            Row { styled: styled.next().unwrap_or_default(), written, wraps }
        };
        self.written.lines().map(row).collect()
    }
}

/// Draws one capture, whose colours run on from line to line.
#[derive(Clone, Copy)]
pub(super) struct Painter<'a> {
    cols: usize,
    tabs: &'a [usize],
    /// Plain blanks that end a line were most likely never written.
    padded: bool,
    pen: Pen,
    line_drawing: bool,
    /// The cursor's column, which is `cols` when a wrap is pending.
    col: usize,
    /// The cells printed so far.
    printed: usize,
    /// How much narrower the row's last tab must be for the row to fit.
    excess: usize,
}

impl<'a> Painter<'a> {
    pub(super) fn new(cols: usize, tabs: &'a [usize], padded: bool) -> Self {
        Self {
            cols,
            tabs,
            padded,
            pen: Pen::default(),
            line_drawing: false,
            col: 0,
            printed: 0,
            excess: 0,
        }
    }

    /// Prints joined lines, and leaves the cursor on the row after them.
    pub(super) fn history(mut self, lines: &[u8], wraps: bool, out: &mut Vec<u8>) {
        let mut lines = lines.lines().peekable();
        while let Some(line) = lines.next() {
            self.col = 0;
            self.line(line, usize::MAX, out);
            // A row that scrolls in takes the background in force, on most terminals.
            let coloured = self.pen != Pen::default();
            if coloured {
                out.extend_from_slice(b"\x1b[m");
            }
            if line.len() > self.cols && self.col < self.cols && line.contains(&0x1b) {
                out.extend_from_slice(b"\x1b[K");
            }
            if wraps && lines.peek().is_none() {
                self.wrap(b"", out);
            } else {
                out.extend_from_slice(b"\r\n");
            }
            if coloured {
                put!(out, "{}", self.pen);
            }
        }
        out.extend_from_slice(PLAIN);
    }

    /// The painter as these rows would leave it.
    pub(super) fn after(mut self, rows: &[Row<'_>]) -> Self {
        rows.iter().for_each(|row| self.line(row.styled, 0, &mut Vec::new()));
        self
    }

    /// Draws each row in its place on a blank screen. Returns the painter as it stood before each.
    ///
    /// No row's place depends on another, in case the emulator gives a character another width.
    pub(super) fn screen(mut self, rows: &[Row<'_>], out: &mut Vec<u8>) -> Vec<Self> {
        let mut before = Vec::with_capacity(rows.len());
        self.restore(out);
        for (y, row) in rows.iter().enumerate() {
            (self.col, self.printed, self.excess) = (0, 0, 0);
            // A tab that was partly erased is narrower than its stop says.
            if row.written.contains(&b'\t') {
                let mut trial = self;
                trial.line(row.written, usize::MAX, &mut Vec::new());
                self.excess = trial.printed.saturating_sub(self.cols);
            }
            before.push(self);
            if row.styled.is_empty() {
                continue;
            }
            put!(out, "\x1b[{}H", y + 1);
            let Some(next) = rows.get(y + 1) else {
                // Here such a character would scroll the whole screen.
                out.extend_from_slice(b"\x1b[?7l");
                self.line(row.styled, row.written.len(), out);
                out.extend_from_slice(b"\x1b[?7h");
                break;
            };
            self.line(row.styled, row.written.len(), out);
            if row.wraps {
                self.wrap(next.written, out);
            }
        }
        out.extend_from_slice(PLAIN);
        before
    }

    /// Draws a row again, from the cursor in its first column, so that a wrap is left pending.
    pub(super) fn fill(mut self, row: Row<'_>, out: &mut Vec<u8>) {
        self.restore(out);
        self.line(row.styled, usize::MAX, out);
        out.extend_from_slice(PLAIN);
        self.spaces(self.cols - self.col, out);
    }

    fn restore(&self, out: &mut Vec<u8>) {
        put!(out, "{}{}", self.pen, if self.line_drawing { "\x0e" } else { "" });
    }

    /// Makes the terminal wrap, the only way to mark a row as wrapped.
    fn wrap(&mut self, next: &[u8], out: &mut Vec<u8>) {
        put!(out, "\x1b[0m");
        if self.col + 1 == self.cols && next.chars().next().and_then(|c| c.width()) == Some(2) {
            out.extend_from_slice("\u{3000}".as_bytes());
        } else {
            self.spaces(self.cols - self.col + 1, out);
        }
        put!(out, "{}", self.pen);
    }

    /// Prints the first `written` bytes of a line's text. The blanks after them were erased.
    fn line(&mut self, mut rest: &[u8], mut written: usize, out: &mut Vec<u8>) {
        let (mut erased, mut exotic) = (0, false);
        while !rest.is_empty() {
            let special = |byte: &u8| *byte < b' ';
            let (text, after) = rest.split_at(rest.iter().position(special).unwrap_or(rest.len()));
            let padding = self.padded && after.is_empty() && self.pen == Pen::default();
            let text = if padding { text.trim_ascii_end() } else { text };
            let (printed, blanks) = text.split_at(text.len().min(written));
            self.print(printed, out);
            written -= printed.len();
            if !blanks.is_empty() && self.pen.has_background() {
                put!(out, "\x1b[{}G\x1b[{}X", self.col + erased + 1, blanks.len());
                put!(out, "\x1b[{}G", self.col + 1);
            }
            erased += blanks.len();
            if let Some(last) = printed.last() {
                exotic = !last.is_ascii() || self.line_drawing;
            }
            rest = if after.starts_with(b"\t") {
                let taken = self.tab(after, mem::take(&mut exotic), out);
                written = written.saturating_sub(taken);
                &after[taken..]
            } else {
                self.control(after, out)
            };
        }
    }

    /// From tmux 3.6 a tab stands for the cells up to the next stop, which can be coloured. But when
    /// a character beyond ASCII overwrites the first of them, each of the others is captured as a
    /// tab. Returns how many tabs it has used.
    fn tab(&mut self, text: &[u8], after_exotic: bool, out: &mut Vec<u8>) -> usize {
        let col = self.col % self.cols;
        let stop = self.tabs.iter().find(|&&stop| stop > col).unwrap_or(&self.cols);
        let cells = (self.cols - 1).min(*stop).saturating_sub(col).max(1);
        let excess = if text[1..].contains(&b'\t') { 0 } else { self.excess };
        self.spaces(cells.saturating_sub(excess).max(1), out);
        let each_is_a_tab = text.get(..cells).is_some_and(|run| run.iter().all(|&it| it == b'\t'));
        if after_exotic && each_is_a_tab && cells > 2 { cells } else { 1 }
    }

    /// Acts on the control character or sequence that starts `text`, and returns what follows.
    fn control<'t>(&mut self, text: &'t [u8], out: &mut Vec<u8>) -> &'t [u8] {
        match text {
            [0x1b, b'[', rest @ ..] => {
                let (parameters, rest) = rest.split_once_str("m").unwrap_or_default();
                // tmux writes an overline, 53, as it does a style of underline.
                let mended = parameters.ends_with(b"5:3").then(|| parameters.replace("5:3", "53"));
                let parameters = mended.as_deref().unwrap_or(parameters);
                self.pen.apply(parameters);
                [b"\x1b[", parameters, b"m"].iter().for_each(|part| out.extend_from_slice(part));
                rest
            }
            [0x1b, b']', ..] => {
                let (link, rest) =
                    text.split_at(text.find("\x1b\\").map_or(text.len(), |at| at + 2));
                out.extend_from_slice(link);
                rest
            }
            [shift, rest @ ..] => {
                self.line_drawing = *shift == 0x0e;
                out.push(*shift);
                rest
            }
            [] => text,
        }
    }

    fn spaces(&mut self, count: usize, out: &mut Vec<u8>) {
        out.resize(out.len() + count, b' ');
        self.advance(count);
    }

    fn print(&mut self, text: &[u8], out: &mut Vec<u8>) {
        out.extend_from_slice(text);
        if text.is_ascii() {
            return self.advance(text.len());
        }
        for width in text.chars().filter_map(UnicodeWidthChar::width) {
            if self.col + width > self.cols {
                self.col = 0;
            }
            self.advance(width);
        }
    }

    fn advance(&mut self, cells: usize) {
        self.col += cells;
        self.printed += cells;
        if self.col > self.cols {
            self.col = (self.col - 1) % self.cols + 1;
        }
    }
}
