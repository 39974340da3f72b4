//! The part of a pane's state that tmux does not reveal, as learned from the pane's output.

use super::pen::Pen;
use crate::id::decimal;

/// What one seed hands on to the next, so that a new seed does not undo what the output has set.
#[derive(Clone, Copy, Default)]
pub(super) struct Unrevealed {
    pub(super) pen: Pen,
    pub(super) bracketed_paste: bool,
    pub(super) focus_reports: bool,
    pub(super) cursor_style: u8,
    /// What the cursor was saved with, if it was since the last seed.
    saved: Option<Pen>,
    /// The same for entering the alternate screen.
    saved_by_alternate: Option<Pen>,
    /// The output has relied on something that the last seed could not carry.
    pub(super) doubt: bool,
}

impl Unrevealed {
    /// What is still so in an emulator that has just been seeded.
    pub(super) fn seeded(self) -> Self {
        Self { saved: None, saved_by_alternate: None, doubt: false, ..self }
    }

    /// Takes in a sequence, given as what stands between its `ESC` and its last byte.
    pub(super) fn observe(&mut self, body: &[u8], last: u8) {
        match (body, last) {
            ([b'[', b'>', ..], _) => {}
            ([b'[', parameters @ ..], b'm') => self.pen.apply(parameters),
            ([b'[', style @ .., b' '], b'q') => self.cursor_style = decimal(style).unwrap_or(0),
            (b"", b'7') | ([b'[', ..], b's') => self.saved = Some(self.pen),
            (b"", b'8') | ([b'[', ..], b'u') => self.restore(self.saved),
            (b"", b'c') => *self = Self { doubt: self.doubt, ..Self::default() },
            _ => {}
        }
    }

    pub(super) fn switch(&mut self, mode: u16, on: bool) {
        match mode {
            2004 => self.bracketed_paste = on,
            1004 => self.focus_reports = on,
            47 | 1047 | 1049 if on => self.saved_by_alternate = Some(self.pen),
            47 | 1047 => self.doubt |= self.saved_by_alternate.is_none(),
            1049 => self.restore(self.saved_by_alternate),
            _ => {}
        }
    }

    fn restore(&mut self, saved: Option<Pen>) {
        self.doubt |= saved.is_none();
        self.pen = saved.unwrap_or_default();
    }
}
