//! The colours and attributes in force.

use std::fmt;

use bstr::ByteSlice;

use crate::id::decimal;

/// What the SGR sequences so far add up to. It displays as one sequence that sets all of it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Pen {
    /// A bit for each SGR code in force, such as 1 for bold.
    attributes: u64,
    underline: u8,
    foreground: Colour,
    background: Colour,
    underline_colour: Colour,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Colour {
    #[default]
    Default,
    /// One of sixteen, as its own SGR code.
    Code(u8),
    Indexed(u8),
    Rgb(u8, u8, u8),
}

impl Pen {
    pub(super) fn has_background(&self) -> bool {
        self.background != Colour::Default
    }

    /// Takes in what stands between `ESC [` and `m`.
    pub(super) fn apply(&mut self, parameters: &[u8]) {
        let mut parameters = parameters.split(|&byte| byte == b';');
        while let Some(parameter) = parameters.next() {
            let (code, parts) = parameter.split_once_str(":").unwrap_or((parameter, b""));
            let mut colour = || match parts {
                b"" => Colour::read(&mut parameters),
                _ => Colour::read_parts(parts),
            };
            match if code.is_empty() { 0 } else { decimal(code).unwrap_or(u8::MAX) } {
                0 => *self = Self::default(),
                4 => self.underline = decimal(parts).unwrap_or(1),
                21 => self.underline = 2,
                24 => self.underline = 0,
                5 | 6 => self.attributes |= 1 << 5,
                code @ (1..=9 | 53) => self.attributes |= 1 << code,
                22 => self.attributes &= !(1 << 1 | 1 << 2),
                code @ (23 | 25 | 27..=29) => self.attributes &= !(1 << (code - 20)),
                55 => self.attributes &= !(1 << 53),
                code @ (30..=37 | 90..=97) => self.foreground = Colour::Code(code),
                code @ (40..=47 | 100..=107) => self.background = Colour::Code(code),
                38 | 39 => self.foreground = if code == b"38" { colour() } else { Colour::Default },
                48 | 49 => self.background = if code == b"48" { colour() } else { Colour::Default },
                58 => self.underline_colour = colour(),
                59 => self.underline_colour = Colour::Default,
                _ => {}
            }
        }
    }
}

impl Colour {
    fn read<'a>(parts: &mut impl Iterator<Item = &'a [u8]>) -> Self {
        let mut next = || parts.next().and_then(decimal).unwrap_or(0);
        match next() {
            5 => Self::Indexed(next()),
            2 => Self::Rgb(next(), next(), next()),
            _ => Self::Default,
        }
    }

    /// The form with colons may name a colour space before its red, green and blue.
    fn read_parts(parts: &[u8]) -> Self {
        let parts = parts.split(|&byte| byte == b':');
        let has_space = parts.clone().count() > 4;
        Self::read(&mut parts.enumerate().filter(|(at, _)| !has_space || *at != 1).map(|it| it.1))
    }
}

impl fmt::Display for Pen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("\x1b[0")?;
        for code in (1..=53).filter(|code| self.attributes >> code & 1 == 1) {
            write!(f, ";{code}")?;
        }
        match self.underline {
            0 => {}
            1 => f.write_str(";4")?,
            style => write!(f, ";4:{style}")?,
        }
        let colours = [(38, self.foreground), (48, self.background), (58, self.underline_colour)];
        for (layer, colour) in colours {
            match colour {
                Colour::Default => {}
                Colour::Code(code) => write!(f, ";{code}")?,
                Colour::Indexed(index) => write!(f, ";{layer};5;{index}")?,
                Colour::Rgb(red, green, blue) => write!(f, ";{layer};2;{red};{green};{blue}")?,
            }
        }
        f.write_str("m")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_sequences_adds_up_to_one() {
        let cases: [(&[&str], &str); 7] = [
            (&["1;31", "44"], "0;1;31;44"),
            (&["1;31", ""], "0"),
            (&["1;2;3;7", "22;27"], "0;3"),
            (&["38;5;1;1", "48;2;1;2;3", "39"], "0;1;48;2;1;2;3"),
            (&["38:2::1:2:3;4:3", "58:5:9"], "0;4:3;38;2;1;2;3;58;5;9"),
            (&["48:2:1:2:3;53;4", "4:0"], "0;53;48;2;1;2;3"),
            (&["99999;256;38"], "0"),
        ];
        for (sequences, sum) in cases {
            let mut pen = Pen::default();
            sequences.iter().for_each(|parameters| pen.apply(parameters.as_bytes()));
            assert_eq!(pen.to_string(), format!("\x1b[{sum}m"));
        }
    }
}
