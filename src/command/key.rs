//! Keys that tmux is sure to understand. It would type a misspelt name as text.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// A key, with its modifiers. It parses from and displays as tmux's names, such as `C-c` or `S-Up`.
///
/// ```
/// use tmux_control::Key;
///
/// assert_eq!("C-c".parse::<Key>()?, Key::ctrl('c'));
/// assert_eq!(Key::Left.with_alt().to_string(), "M-Left");
/// assert!("Entr".parse::<Key>().is_err());
/// # Ok::<(), tmux_control::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    base: Base,
    ctrl: bool,
    alt: bool,
    shift: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Base {
    Char(char),
    /// A key that every terminal can send with any modifiers.
    Function(&'static str),
    Other(&'static str),
}

/// Each entry is a constant, and then other names that it parses from.
macro_rules! keys {
    ($($key:ident = $base:ident($name:literal) $($alias:literal)*;)+) => {
        #[allow(non_upper_case_globals)]
        impl Key {
            $(#[doc = concat!("The ", stringify!($key), " key.")]
            pub const $key: Self = Self::plain(Base::$base($name));)+
        }

        const NAMES: &[(Key, &[&str])] = &[$((Key::$key, &[stringify!($key) $(, $alias)*])),+];
    };
}

keys! {
    Enter = Other("Enter") "Return";
    Escape = Other("Escape") "Esc";
    Tab = Other("Tab");
    Backspace = Other("BSpace") "BSpace";
    Space = Char(' ');
    Up = Function("Up");
    Down = Function("Down");
    Left = Function("Left");
    Right = Function("Right");
    Home = Function("Home");
    End = Function("End");
    PageUp = Function("PageUp") "PgUp" "PPage";
    PageDown = Function("PageDown") "PgDn" "NPage";
    Insert = Function("IC") "IC";
    Delete = Function("DC") "DC";
    F1 = Function("F1"); F2 = Function("F2"); F3 = Function("F3"); F4 = Function("F4");
    F5 = Function("F5"); F6 = Function("F6"); F7 = Function("F7"); F8 = Function("F8");
    F9 = Function("F9"); F10 = Function("F10"); F11 = Function("F11"); F12 = Function("F12");
}

impl Key {
    /// The key that types this character. A control character is the key that sends it.
    pub const fn char(character: char) -> Self {
        match character {
            '\r' => Self::Enter,
            '\t' => Self::Tab,
            '\x1b' => Self::Escape,
            '\x7f' => Self::Backspace,
            '\0'..'\x20' => Self::ctrl((character as u8 + b'@') as char),
            _ => Self::plain(Base::Char(character)),
        }
    }

    /// Control with this character.
    pub const fn ctrl(character: char) -> Self {
        Self::char(character.to_ascii_lowercase()).with_ctrl()
    }

    /// Alt with this character.
    pub const fn alt(character: char) -> Self {
        Self::char(character).with_alt()
    }

    /// This key with Control held.
    #[must_use]
    pub const fn with_ctrl(self) -> Self {
        Self { ctrl: true, ..self }
    }

    /// This key with Alt held.
    #[must_use]
    pub const fn with_alt(self) -> Self {
        Self { alt: true, ..self }
    }

    /// This key with Shift held.
    #[must_use]
    pub const fn with_shift(self) -> Self {
        match self.base {
            Base::Char(letter) if letter.is_ascii_alphabetic() && !self.ctrl => {
                Self { base: Base::Char(letter.to_ascii_uppercase()), ..self }
            }
            _ => Self { shift: true, ..self },
        }
    }

    const fn plain(base: Base) -> Self {
        Self { base, ctrl: false, alt: false, shift: false }
    }

    /// Whether only a program that has asked for extended keys can be sent this.
    pub(super) fn is_extended(self) -> bool {
        match self.base {
            Base::Function(_) => false,
            Base::Other("Tab") if self.shift => self.ctrl || self.alt,
            Base::Other(_) => self.ctrl || self.shift,
            Base::Char(key) => {
                let has_control_code = key.is_ascii_alphabetic() || " @[\\]^_?".contains(key);
                self.shift || (self.ctrl && !has_control_code)
            }
        }
    }

    /// The character, if the key does nothing but type it.
    pub(super) fn typed(self) -> Option<char> {
        match self.base {
            Base::Char(key) if self == Self::plain(self.base) => Some(key),
            _ => None,
        }
    }
}

impl From<char> for Key {
    fn from(character: char) -> Self {
        Self::char(character)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::Tab.with_shift() {
            return f.write_str("BTab");
        }
        let held = [(self.ctrl, "C-"), (self.alt, "M-"), (self.shift, "S-")];
        held.iter().filter(|(held, _)| *held).try_for_each(|(_, prefix)| f.write_str(prefix))?;
        match self.base {
            Base::Char(' ') => f.write_str("Space"),
            Base::Char(key) => write!(f, "{key}"),
            Base::Function(name) | Base::Other(name) => f.write_str(name),
        }
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unknown =
            || Error::invalid(format!("{text:?} is not a key such as a, Enter, Up or C-c"));
        let (mut name, mut ctrl, mut alt, mut shift) = (text, false, false, false);
        while let Some((prefix, rest)) = name.split_once('-').filter(|_| name != "-") {
            match &*prefix.to_ascii_lowercase() {
                "c" | "ctrl" => ctrl = true,
                "m" | "alt" => alt = true,
                "s" | "shift" => shift = true,
                _ => return Err(unknown()),
            }
            name = rest;
        }
        let is = |known: &&str| known.eq_ignore_ascii_case(name);
        let key = match name.parse::<char>() {
            Ok(character) if ctrl => Self::ctrl(character),
            Ok(character) => Self::char(character),
            Err(_) if is(&"BTab") => Self::Tab.with_shift(),
            Err(_) => NAMES.iter().find(|(_, names)| names.iter().any(is)).ok_or_else(unknown)?.0,
        };
        let key = Self { ctrl: key.ctrl || ctrl, alt, ..key };
        Ok(if shift { key.with_shift() } else { key })
    }
}

#[cfg(feature = "serde")]
crate::id::serde_as_text!(Key);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_parses_from_what_it_displays() {
        for key in NAMES.iter().map(|(key, _)| *key).chain(('\0'..='é').map(Key::char)) {
            for key in [key, key.with_alt(), key.with_shift(), key.with_alt().with_shift()] {
                assert_eq!(key.to_string().parse::<Key>().unwrap(), key);
            }
        }
    }

    #[test]
    fn common_spellings_are_understood_and_others_are_errors() {
        for text in ["C-c", "c-C", "Ctrl-C", "\x03"] {
            assert_eq!(text.parse::<Key>().unwrap(), Key::ctrl('c'));
        }
        for text in ["", "C-", "Entr", "F13", "X-a", "0x41", "hello", "--"] {
            assert!(text.parse::<Key>().is_err(), "{text}");
        }
    }
}
