//! A window's layout string, as a tree.

use std::fmt;
use std::str::FromStr;

use super::MAX_LAYOUT_DEPTH;
use crate::{Error, ErrorKind, PaneId, Result};

/// How a window is divided among its panes. It parses from, and displays as, tmux's layout string.
///
/// ```
/// use tmux_control::protocol::Layout;
///
/// let layout: Layout = "8205,80x24,0,0{40x24,0,0,0,39x24,41,0,1}".parse()?;
/// let lefts: Vec<i32> = layout.panes().map(|(_, cell)| cell.x).collect();
/// assert_eq!(lefts, [0, 41]);
/// # Ok::<(), tmux_control::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Layout {
    /// The whole window. Floating panes are in this tree too.
    pub root: Cell,
    /// The panes that float above the rest, from tmux 3.7. Empty while the window is zoomed.
    pub floating: Vec<Cell>,
}

/// A rectangle of a window.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// The width.
    pub cols: u16,
    /// The height.
    pub rows: u16,
    /// The left edge, which for a floating pane can lie outside the window.
    pub x: i32,
    /// The top edge.
    pub y: i32,
    /// What fills the rectangle.
    pub content: Content,
}

/// What fills a [`Cell`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Content {
    /// One pane.
    Pane(PaneId),
    /// Cells from left to right.
    SideBySide(Vec<Cell>),
    /// Cells from top to bottom.
    Stacked(Vec<Cell>),
}

impl Layout {
    /// Each pane once, with its cell.
    pub fn panes(&self) -> impl Iterator<Item = (PaneId, &Cell)> {
        let mut unvisited = vec![&self.root];
        std::iter::from_fn(move || {
            loop {
                let cell = unvisited.pop()?;
                match &cell.content {
                    Content::Pane(pane) => return Some((*pane, cell)),
                    Content::SideBySide(cells) | Content::Stacked(cells) => {
                        unvisited.extend(cells.iter().rev());
                    }
                }
            }
        })
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (sum, body) = text.split_once(',').ok_or_else(malformed)?;
        let mut rest = Rest(body);
        let root = rest.cell(0)?;
        let floating = if rest.eat('<') { rest.cells('>', 1)? } else { Vec::new() };
        if !rest.0.is_empty() {
            return Err(malformed());
        }
        if u16::from_str_radix(sum, 16) != Ok(checksum(body)) {
            return Err(Error::invalid("the layout does not match its checksum"));
        }
        Ok(Self { root, floating })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut body = cell_text(&self.root);
        if !self.floating.is_empty() {
            body += &format!("<{}>", list_text(&self.floating));
        }
        write!(f, "{:04x},{body}", checksum(&body))
    }
}

fn cell_text(cell: &Cell) -> String {
    let content = match &cell.content {
        Content::Pane(pane) => format!(",{}", pane.number()),
        Content::SideBySide(cells) => format!("{{{}}}", list_text(cells)),
        Content::Stacked(cells) => format!("[{}]", list_text(cells)),
    };
    format!("{}x{},{},{}{content}", cell.cols, cell.rows, cell.x, cell.y)
}

fn list_text(cells: &[Cell]) -> String {
    cells.iter().map(cell_text).collect::<Vec<_>>().join(",")
}

fn checksum(body: &str) -> u16 {
    body.bytes().fold(0, |sum, byte| sum.rotate_right(1).wrapping_add(byte.into()))
}

fn malformed() -> Error {
    Error::invalid("not a tmux layout such as b25d,80x24,0,0,0")
}

/// The part of a layout string that is still to be read.
struct Rest<'a>(&'a str);

impl Rest<'_> {
    fn cell(&mut self, depth: usize) -> Result<Cell> {
        if depth > MAX_LAYOUT_DEPTH {
            let message = format!("a layout is limited to {MAX_LAYOUT_DEPTH} levels");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(Cell {
            cols: self.number_after("")?,
            rows: self.number_after("x")?,
            x: self.number_after(",")?,
            y: self.number_after(",")?,
            content: if self.eat('{') {
                Content::SideBySide(self.cells('}', depth + 1)?)
            } else if self.eat('[') {
                Content::Stacked(self.cells(']', depth + 1)?)
            } else {
                Content::Pane(PaneId::new(self.number_after(",")?))
            },
        })
    }

    fn cells(&mut self, close: char, depth: usize) -> Result<Vec<Cell>> {
        let mut cells = vec![self.cell(depth)?];
        while self.eat(',') {
            cells.push(self.cell(depth)?);
        }
        self.eat(close).then_some(cells).ok_or_else(malformed)
    }

    fn number_after<T: FromStr>(&mut self, separator: &str) -> Result<T> {
        let text = self.0.strip_prefix(separator).ok_or_else(malformed)?;
        self.0 = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
        text[..text.len() - self.0.len()].parse().map_err(|_| malformed())
    }

    fn eat(&mut self, sign: char) -> bool {
        self.0.strip_prefix(sign).map(|rest| self.0 = rest).is_some()
    }
}
