//! What tmux's formats tell of a pane's terminal.

use std::io::Write;
use std::sync::LazyLock;

use bstr::ByteSlice;

use super::paint::put;
use super::unrevealed::Unrevealed;
use crate::id::decimal;

/// Each mode's variable, the value at which it differs from a reset terminal, and its sequence.
const MODES: [(&str, &str, &str); 12] = [
    ("cursor_flag", "0", "[?25l"),
    ("wrap_flag", "0", "[?7l"),
    ("insert_flag", "1", "[4h"),
    ("keypad_cursor_flag", "1", "[?1h"),
    ("keypad_flag", "1", "="),
    ("mouse_standard_flag", "1", "[?1000h"),
    ("mouse_button_flag", "1", "[?1002h"),
    ("mouse_all_flag", "1", "[?1003h"),
    ("mouse_utf8_flag", "1", "[?1005h"),
    ("mouse_sgr_flag", "1", "[?1006h"),
    ("pane_key_mode", "Ext 1", "[>4;1m"),
    ("pane_key_mode", "Ext 2", "[>4;2m"),
];

/// The variables in the order in which [`PaneState::parse`] reads them, before those of [`MODES`].
const FIELDS: &str = "pane_width pane_height history_size cursor_x cursor_y scroll_region_upper \
    scroll_region_lower origin_flag alternate_on alternate_saved_x alternate_saved_y pane_tabs \
    bracket_paste_flag cursor_shape cursor_blinking";

/// A variable that an older tmux lacks is empty. The closing `;` shows that the row is whole.
pub(super) static FORMAT: LazyLock<String> = LazyLock::new(|| {
    let names = FIELDS.split(' ').chain(MODES.map(|(name, ..)| name));
    names.map(|name| format!("#{{{name}}};")).collect()
});

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) x: usize,
    pub(super) y: usize,
}

pub(super) struct PaneState {
    pub(super) cols: u16,
    pub(super) rows: u16,
    pub(super) history: usize,
    /// `x` is `cols` when a wrap is pending.
    pub(super) cursor: Point,
    pub(super) region: (usize, usize),
    pub(super) origin: bool,
    pub(super) alternate: bool,
    /// Where the cursor goes on leaving the alternate screen.
    pub(super) saved: Option<Point>,
    pub(super) tabs: Vec<usize>,
    bracketed_paste: Option<bool>,
    cursor_style: Option<u8>,
    modes: Vec<&'static str>,
}

impl PaneState {
    pub(super) fn parse(row: &[u8]) -> Option<Self> {
        let mut fields = row.split_str(";");
        let mut next = || fields.next().unwrap_or_default();
        let point = |x, y| Some(Point { x: decimal(x)?, y: decimal(y)? });
        let state = Self {
            cols: decimal(next()).filter(|&cols| cols > 0)?,
            rows: decimal(next()).filter(|&rows| rows > 0)?,
            history: decimal(next())?,
            cursor: point(next(), next())?,
            region: (decimal(next())?, decimal(next())?),
            origin: next() == b"1",
            alternate: next() == b"1",
            saved: point(next(), next()).filter(|saved| saved.x < u32::MAX as usize),
            tabs: next().split_str(",").filter_map(decimal).collect(),
            bracketed_paste: decimal::<u8>(next()).map(|flag| flag == 1),
            cursor_style: cursor_style(next(), next() == b"1"),
            modes: MODES.iter().filter(|mode| next() == mode.1.as_bytes()).map(|it| it.2).collect(),
        };
        (next() == b"\n").then_some(state)
    }

    pub(super) fn write_modes(&self, unrevealed: &Unrevealed, out: &mut Vec<u8>) {
        let paste = self.bracketed_paste.unwrap_or(unrevealed.bracketed_paste).then_some("[?2004h");
        let focus = unrevealed.focus_reports.then_some("[?1004h");
        for mode in self.modes.iter().copied().chain(paste).chain(focus) {
            put!(out, "\x1b{mode}");
        }
        match self.cursor_style.unwrap_or(unrevealed.cursor_style) {
            0 => {}
            style => put!(out, "\x1b[{style} q"),
        }
    }
}

fn cursor_style(shape: &[u8], blinking: bool) -> Option<u8> {
    let steady = match shape {
        b"default" => return Some(0),
        b"block" => 2,
        b"underline" => 4,
        b"bar" => 6,
        _ => return None,
    };
    Some(steady - u8::from(blinking))
}
