//! Bytes that bring a terminal to a pane's state.

use std::io::Write;

use super::filter::Filter;
use super::paint::{Grid, Painter, Row, put};
use super::state::PaneState;
use super::unrevealed::Unrevealed;
use crate::Version;

/// Leaves the alternate screen, resets, clears the history, and makes `SO` choose line drawing.
const RESET: &[u8] = b"\x1b[?1049l\x1bc\x1b[3J\x1b)0";

/// A pane at one instant.
pub(super) struct Snapshot<'a> {
    pub(super) version: Version,
    pub(super) state: PaneState,
    /// Joined lines with colours.
    pub(super) history: Option<&'a [u8]>,
    /// The plain captures begin with the last row of the history, if there is one.
    pub(super) screen: Grid<'a>,
    /// The main screen, while the alternate one is on.
    pub(super) hidden: Grid<'a>,
    pub(super) unfinished: Vec<u8>,
}

impl Snapshot<'_> {
    /// The seed, and the filter for the output that follows it.
    pub(super) fn seed(&self, unrevealed: Unrevealed) -> (Vec<u8>, Filter) {
        let state = &self.state;
        let size = self.history.unwrap_or_default().len() + self.screen.styled.len();
        let mut out = Vec::with_capacity(size + size / 16 + 1024);
        out.extend_from_slice(RESET);
        self.write_tabs(&mut out);

        let painter = Painter::new(state.cols.into(), &state.tabs, self.version.pads_captures());
        let above = state.history.min(1);
        let rows = self.screen.rows(above);
        let (above, rows) = rows.split_at(above.min(rows.len()));
        if let (Some(history), [last]) = (self.history, above) {
            painter.history(history, last.wraps, &mut out);
            out.resize(out.len() + usize::from(state.rows) - 1, b'\n');
        }
        if state.alternate {
            self.write_hidden(painter, &mut out);
        }
        let before = painter.screen(rows, &mut out);
        let y = state.cursor.y;
        self.write_cursor(before.get(y).copied().zip(rows.get(y).copied()), &mut out);

        state.write_modes(&unrevealed, &mut out);
        put!(out, "{}", unrevealed.pen);
        let filter = Filter::resume(unrevealed, &self.unfinished, &mut out);
        (out, filter)
    }

    fn write_tabs(&self, out: &mut Vec<u8>) {
        let PaneState { tabs, cols, .. } = &self.state;
        if !tabs.iter().copied().eq((8..usize::from(*cols)).step_by(8)) {
            put!(out, "\x1b[3g");
            tabs.iter().for_each(|stop| put!(out, "\x1b[{}G\x1bH", stop + 1));
            out.push(b'\r');
        }
    }

    /// Draws the main screen, then switches to the alternate one.
    fn write_hidden(&self, painter: Painter<'_>, out: &mut Vec<u8>) {
        // It keeps the size that the pane had when it was hidden.
        let (mut rows, height) = (self.hidden.rows(0), usize::from(self.state.rows));
        let cut = self.state.saved.map_or(0, |saved| (saved.y + 1).saturating_sub(height));
        let cut = cut.min(rows.len());
        rows.resize(cut + height, Row::default());
        painter.after(&rows[..cut]).screen(&rows[cut..], out);
        match self.state.saved {
            Some(saved) => put!(out, "\x1b[{};{}H\x1b[?1049h", saved.y - cut + 1, saved.x + 1),
            None => put!(out, "\x1b[?47h"),
        }
    }

    /// Setting the region or the origin moves the cursor, and moving it ends a pending wrap.
    fn write_cursor(&self, row: Option<(Painter<'_>, Row<'_>)>, out: &mut Vec<u8>) {
        let PaneState { cursor, region: (top, bottom), origin, cols, rows, .. } = self.state;
        if (top, bottom + 1) != (0, rows.into()) {
            put!(out, "\x1b[{};{}r", top + 1, bottom + 1);
        }
        if origin {
            put!(out, "\x1b[?6h");
        }
        let y = cursor.y.saturating_sub(if origin { top } else { 0 }) + 1;
        match row.filter(|_| cursor.x >= cols.into()) {
            Some((painter, row)) => {
                put!(out, "\x1b[{y}H");
                painter.fill(row, out);
            }
            None => put!(out, "\x1b[{y};{}H", cursor.x + 1),
        }
    }
}
