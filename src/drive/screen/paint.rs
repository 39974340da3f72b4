//! Reads `capture-pane -e` back into the cells that tmux wrote it from.

use unicode_width::UnicodeWidthChar;
use vte::{Params, Parser, Perform};

use super::Style;
use crate::Version;

const JOINER: char = '\u{200d}';
const AS_EMOJI: char = '\u{fe0f}';

/// What `_` to `~` stand for in the line-drawing character set.
const LINE_DRAWING: &str = " ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";

/// The cells of a row, up to the last that tmux holds.
#[derive(Clone, Default)]
pub(super) struct Row {
    pub(super) text: String,
    pub(super) columns: Vec<Column>,
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    /// Where the cell's text ends in the row's.
    pub(super) end: usize,
    pub(super) width: u8,
    pub(super) style: Style,
}

impl Row {
    pub(super) fn start_of(&self, column: usize) -> usize {
        column.checked_sub(1).map_or(0, |before| self.columns[before].end)
    }

    fn push(&mut self, character: char, width: u8, style: Style) {
        self.text.push(character);
        let column = Column { end: self.text.len(), width, style };
        self.columns.push(column);
        if width == 2 {
            self.columns.push(Column { width: 0, ..column });
        }
    }

    /// Takes off the last character, so that it can be put back with more in its cell.
    fn pop(&mut self, column: usize) -> (String, Column) {
        let cell = (self.text.split_off(self.start_of(column)), self.columns[column]);
        self.columns.truncate(column);
        cell
    }
}

pub(super) fn rows(capture: &[u8], cols: u16, version: Version) -> Vec<Row> {
    let mut painter = Painter {
        rows: Vec::new(),
        row: Row::default(),
        style: Style::default(),
        draws_lines: false,
        covered: false,
        cols: cols.into(),
        version,
    };
    Parser::new().advance(&mut painter, capture);
    painter.rows
}

struct Painter {
    rows: Vec<Row>,
    row: Row,
    style: Style,
    draws_lines: bool,
    /// The next character is what lay under the right half of the last one.
    covered: bool,
    cols: usize,
    version: Version,
}

impl Painter {
    /// The width of `cell` with `next` in it, if this tmux puts the two together.
    fn joined(&self, cell: &str, width: u8, next: char) -> Option<u8> {
        let is_flag_half = |c| ('\u{1f1e6}'..='\u{1f1ff}').contains(&c);
        let emoji = self.version.joins_emoji();
        let awaits_flag_half = cell.starts_with(is_flag_half)
            && (cell.chars().count() == 1 || !self.version.parts_flags());
        match next {
            AS_EMOJI if emoji => Some(2),
            '\u{1f3fb}'..='\u{1f3ff}' if emoji && width == 2 => Some(2),
            _ if emoji && is_flag_half(next) && awaits_flag_half => Some(2),
            _ if next.width() == Some(0) => Some(width),
            _ if cell.ends_with(JOINER) && !next.is_ascii() && self.version.obeys_joiner() => {
                Some(width)
            }
            _ => None,
        }
    }
}

impl Perform for Painter {
    fn print(&mut self, mut character: char) {
        if std::mem::take(&mut self.covered) {
            return;
        }
        if self.draws_lines && ('_'..='~').contains(&character) {
            let index = character as usize - '_' as usize;
            character = LINE_DRAWING.chars().nth(index).unwrap_or(character);
        }
        if !character.is_ascii()
            && let Some(last) = self.row.columns.iter().rposition(|column| column.width > 0)
            && let cell = &self.row.text[self.row.start_of(last)..]
            && let Some(width) = self.joined(cell, self.row.columns[last].width, character)
        {
            let (text, column) = self.row.pop(last);
            self.covered =
                character == AS_EMOJI && width > column.width && self.version.shows_covered_cells();
            self.row.text.push_str(&text);
            return self.row.push(character, width, column.style);
        }
        self.row.push(character, if character.width() == Some(2) { 2 } else { 1 }, self.style);
    }

    fn execute(&mut self, byte: u8) {
        self.covered = false;
        match byte {
            b'\n' => self.rows.push(std::mem::take(&mut self.row)),
            // From 3.6 tmux keeps a tab that crossed blank cells.
            b'\t' => {
                let at = self.row.columns.len();
                let stop = (at + 1).next_multiple_of(8).min(self.cols.saturating_sub(1));
                (at..stop).for_each(|_| self.row.push(' ', 1, self.style));
            }
            0x0e | 0x0f => self.draws_lines = byte == 0x0e,
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, _: &[u8], _: bool, action: char) {
        if action == 'm' {
            self.style.apply(params);
        }
    }
}
