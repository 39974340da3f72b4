//! One cell of a screen, and how it is drawn.

use std::fmt;

use vte::Params;

/// The colour of a cell's text or background.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Color {
    /// Whatever the terminal uses when no colour is set.
    #[default]
    Default,
    /// One of the 256 palette colours: 1 is red, 9 is bright red.
    Indexed(u8),
    /// Red, green and blue.
    Rgb(u8, u8, u8),
}

/// A cell's colours and attributes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Style {
    /// The colour of the text, before `reverse` is applied.
    pub foreground: Color,
    /// The colour behind the text, before `reverse` is applied.
    pub background: Color,
    /// Bold or bright.
    pub bold: bool,
    /// Faint.
    pub dim: bool,
    /// Italic.
    pub italic: bool,
    /// Underlined in any manner.
    pub underline: bool,
    /// Blinking.
    pub blink: bool,
    /// The two colours are swapped.
    pub reverse: bool,
    /// Invisible.
    pub hidden: bool,
    /// Struck through.
    pub strikethrough: bool,
}

impl Style {
    /// Applies the parameters of `CSI m`, as `capture-pane -e` writes them.
    pub(super) fn apply(&mut self, params: &Params) {
        let mut params = params.iter();
        while let Some(param) = params.next() {
            let mut color = || {
                let mut next = || params.next().map_or(0, |param| param[0] as u8);
                match next() {
                    5 => Color::Indexed(next()),
                    _ => Color::Rgb(next(), next(), next()),
                }
            };
            match *param {
                [0] => *self = Self::default(),
                [1] => self.bold = true,
                [2] => self.dim = true,
                [3] => self.italic = true,
                [4, ..] => self.underline = true,
                [5] => self.blink = true,
                [7] => self.reverse = true,
                [8] => self.hidden = true,
                [9] => self.strikethrough = true,
                [code @ 30..=37] => self.foreground = Color::Indexed(code as u8 - 30),
                [code @ 90..=97] => self.foreground = Color::Indexed(code as u8 - 82),
                [38] => self.foreground = color(),
                [39] => self.foreground = Color::Default,
                [code @ 40..=47] => self.background = Color::Indexed(code as u8 - 40),
                [code @ 100..=107] => self.background = Color::Indexed(code as u8 - 92),
                [48] => self.background = color(),
                [49] => self.background = Color::Default,
                // The underline's colour is not kept, but its numbers must not pass for codes.
                [58] => drop(color()),
                _ => {}
            }
        }
    }
}

/// One column of one row of a [`Screen`](super::Screen).
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cell<'a> {
    pub(super) text: &'a str,
    pub(super) width: u8,
    pub(super) style: Style,
}

impl<'a> Cell<'a> {
    /// The character with its combining marks. A blank cell holds a space, and the right half of a
    /// wide character holds nothing.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The columns that the character takes: 1 or 2, and 0 for the right half of a wide one.
    pub fn width(&self) -> u8 {
        self.width
    }

    /// The colours and attributes.
    pub fn style(&self) -> Style {
        self.style
    }
}

impl fmt::Debug for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut cell = f.debug_struct("Cell");
        cell.field("width", &self.width).field("style", &self.style).finish_non_exhaustive()
    }
}
