//! Mouse events, in the encoding that the program asked for.

use crate::{Error, ErrorKind, Result};

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    /// The left button.
    Left = 0,
    /// The middle button.
    Middle = 1,
    /// The right button.
    Right = 2,
}

/// A turn of the mouse wheel by one notch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scroll {
    /// Towards earlier content.
    Up = 64,
    /// Towards later content.
    Down = 65,
}

/// A pane's size and mouse modes, as [`Mouse::FORMAT`] gives them.
pub(super) struct Mouse {
    size: (u16, u16),
    wanted: bool,
    sgr: bool,
    utf8: bool,
}

impl Mouse {
    pub(super) const FORMAT: &str =
        "#{pane_width} #{pane_height} #{mouse_any_flag} #{mouse_sgr_flag} #{mouse_utf8_flag}";

    pub(super) fn parse(text: &str) -> Self {
        let mut numbers = text.split_whitespace().map(|number| number.parse().unwrap_or(0));
        let [cols, rows, wanted, sgr, utf8] = [(); 5].map(|()| numbers.next().unwrap_or(0));
        Self { size: (cols, rows), wanted: wanted == 1, sgr: sgr == 1, utf8: utf8 == 1 }
    }

    /// What a terminal sends when the button with this code goes down or up.
    pub(super) fn event(&self, code: u8, down: bool, (x, y): (u16, u16)) -> Result<Vec<u8>> {
        let (cols, rows) = self.size;
        if !self.wanted {
            let message = "the program has not asked for mouse events";
            return Err(Error::new(ErrorKind::PaneUnavailable, message));
        }
        if x >= cols || y >= rows {
            return Err(Error::invalid(format!("{x},{y} is outside the {cols}x{rows} screen")));
        }
        if self.sgr {
            let action = if down { 'M' } else { 'm' };
            return Ok(format!("\x1b[<{code};{};{}{action}", x + 1, y + 1).into_bytes());
        }
        let mut event = b"\x1b[M".to_vec();
        for number in [if down { code.into() } else { 3 }, x + 1, y + 1].map(|n| u32::from(n) + 32)
        {
            match char::from_u32(number) {
                Some(wide) if self.utf8 && number < 0x800 => event.extend(wide.to_string().bytes()),
                _ => event.push(u8::try_from(number).map_err(|_| {
                    Error::invalid(format!("the program's mouse mode cannot reach {x},{y}"))
                })?),
            }
        }
        Ok(event)
    }
}
