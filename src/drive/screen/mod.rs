//! What a pane shows at one instant.

mod cell;
mod paint;

use std::fmt;

pub use cell::{Cell, Color, Style};

use crate::Version;
use paint::Row;

/// What a pane showed at one instant, as tmux drew it.
///
/// Places are `(column, row)`, counted from zero. `Display` gives [`text`](Self::text); `Debug`
/// shows no content.
///
/// ```
/// use tmux_control::{Color, Program, TestServer};
///
/// let tmux = TestServer::start()?;
/// let program = tmux.spawn(Program::new("printf").args([r"中 \033[1;31mhot"]))?;
/// let screen = program.wait_for("hot")?;
/// assert_eq!(screen.text(), "中 hot");
/// assert_eq!(screen.find("hot"), Some((3, 0)));
/// assert_eq!(screen.cell(3, 0).unwrap().style().foreground, Color::Indexed(1));
/// # Ok::<(), tmux_control::Error>(())
/// ```
#[derive(Clone)]
pub struct Screen {
    rows: Vec<Row>,
    cols: u16,
    cursor: (u16, u16),
    cursor_visible: bool,
}

impl Screen {
    pub(super) fn new(
        capture: &[u8],
        cols: u16,
        cursor: (u16, u16),
        cursor_visible: bool,
        version: Version,
    ) -> Self {
        Self { rows: paint::rows(capture, cols, version), cols, cursor, cursor_visible }
    }

    /// The rows joined by LF, with no spaces at the end of a row and no blank rows at the end.
    ///
    /// It is the same on every tmux version, so it suits a snapshot.
    pub fn text(&self) -> String {
        let mut text = self.rows().collect::<Vec<_>>().join("\n");
        text.truncate(text.trim_end_matches('\n').len());
        text
    }

    /// Every row from the top, without the spaces at its end.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.rows.iter().map(|row| row.text.trim_end_matches(' '))
    }

    /// One row without the spaces at its end, or `None` below the screen.
    pub fn row(&self, row: u16) -> Option<&str> {
        self.rows().nth(row.into())
    }

    /// The number of columns and of rows.
    pub fn size(&self) -> (u16, u16) {
        (self.cols, self.rows.len() as u16)
    }

    /// Where the cursor is. Its column equals the width just after a row has been filled.
    pub fn cursor(&self) -> (u16, u16) {
        self.cursor
    }

    /// Whether the program shows the cursor.
    pub fn cursor_visible(&self) -> bool {
        self.cursor_visible
    }

    /// One cell, or `None` outside the screen.
    pub fn cell(&self, column: u16, row: u16) -> Option<Cell<'_>> {
        let row = self.rows.get(usize::from(row)).filter(|_| column < self.cols)?;
        let blank = Cell { text: " ", width: 1, style: Style::default() };
        Some(row.columns.get(usize::from(column)).map_or(blank, |held| Cell {
            text: &row.text[row.start_of(column.into())..held.end],
            width: held.width,
            style: held.style,
        }))
    }

    /// Whether the screen shows `text`, which may span rows or wrap at the right edge.
    pub fn contains(&self, text: &str) -> bool {
        self.find(text).is_some() || self.text().contains(text)
    }

    /// Where `text` first starts. It may wrap at the right edge, and may end in blank cells, as a
    /// prompt does.
    pub fn find(&self, text: &str) -> Option<(u16, u16)> {
        self.find_in_rows(text, false).or_else(|| self.find_in_rows(text, true))
    }

    /// A wide character that wraps leaves a blank cell behind, which looks the same as a space.
    fn find_in_rows(&self, text: &str, skip_that_blank: bool) -> Option<(u16, u16)> {
        let cols = usize::from(self.cols);
        let mut all = String::new();
        let mut starts = Vec::with_capacity(self.rows.len());
        for row in &self.rows {
            let starts_wide = row.columns.first().is_some_and(|column| column.width == 2);
            if skip_that_blank && starts_wide && all.ends_with(' ') {
                all.pop();
            }
            starts.push(all.len());
            all.push_str(&row.text);
            all.extend(std::iter::repeat_n(' ', cols.saturating_sub(row.columns.len())));
        }
        let found = all.find(text)?;
        let index = starts.iter().rposition(|&start| start <= found)?;
        let (row, offset) = (&self.rows[index], found - starts[index]);
        let column = row.columns.partition_point(|column| column.end <= offset);
        Some(((column + offset.saturating_sub(row.text.len())) as u16, index as u16))
    }

    /// All that stands before the cursor, with no breaks between the rows.
    pub(super) fn before_cursor(&self) -> String {
        let (x, y) = self.cursor;
        let above = (0..y).flat_map(|row| (0..self.cols).map(move |column| (column, row)));
        let places = above.chain((0..x).map(|column| (column, y)));
        places.filter_map(|(column, row)| Some(self.cell(column, row)?.text)).collect()
    }
}

/// Screens are equal if they look the same.
impl PartialEq for Screen {
    fn eq(&self, other: &Self) -> bool {
        let frame = |screen: &Self| (screen.size(), screen.cursor, screen.cursor_visible);
        let (cols, rows) = self.size();
        frame(self) == frame(other)
            && (0..rows).all(|y| (0..cols).all(|x| self.cell(x, y) == other.cell(x, y)))
    }
}

impl Eq for Screen {}

impl fmt::Display for Screen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}

impl fmt::Debug for Screen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut screen = f.debug_struct("Screen");
        screen.field("size", &self.size()).field("cursor", &self.cursor).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn screen(capture: &str) -> Screen {
        Screen::new(capture.as_bytes(), 10, (0, 0), true, Version::new(3, 7))
    }

    #[test]
    fn text_has_no_trailing_blanks() {
        assert_eq!(screen("\n a  \n\x1b[44m   \n\n").text(), "\n a");
    }

    #[test]
    fn a_style_lasts_across_rows_until_it_is_reset() {
        let screen = screen("\x1b[4:3;58;5;1;38;2;1;2;3ma\nb\x1b[0;103mc\n");
        let style = screen.cell(0, 1).unwrap().style();
        let foreground = Color::Rgb(1, 2, 3);
        assert_eq!(style, Style { underline: true, foreground, ..Style::default() });
        let style = screen.cell(1, 1).unwrap().style();
        assert_eq!(style, Style { background: Color::Indexed(11), ..Style::default() });
    }

    #[test]
    fn text_is_found_by_column_across_a_wrap_and_into_blank_cells() {
        let screen = screen("中e\u{301}xyz0123\n456 $\n");
        assert_eq!(screen.find("xyz"), Some((3, 0)));
        assert_eq!(screen.find("2345"), Some((8, 0)));
        assert_eq!(screen.find("$ "), Some((4, 1)));
        assert!(screen.contains("23\n45") && !screen.contains("$ x"));
    }

    #[test]
    fn there_is_no_cell_outside_the_screen() {
        let screen = screen("a\n");
        assert_eq!(screen.cell(9, 0).unwrap().text(), " ");
        assert!(screen.cell(10, 0).is_none() && screen.cell(0, u16::MAX).is_none());
    }
}
