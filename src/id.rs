//! The ids that tmux gives to sessions, windows and panes.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// Reads a number made of digits alone, where `str::parse` would also take a sign.
pub(crate) fn decimal<T: TryFrom<u64>>(digits: &[u8]) -> Option<T> {
    if digits.is_empty() {
        return None;
    }
    let number = digits.iter().try_fold(0u64, |number, digit| {
        let digit = digit.is_ascii_digit().then(|| u64::from(digit - b'0'))?;
        number.checked_mul(10)?.checked_add(digit)
    });
    number?.try_into().ok()
}

macro_rules! id {
    ($name:ident, $noun:literal, $sigil:literal) => {
        #[doc = concat!("The id of a ", $noun, ", written `", $sigil, "1`.")]
        ///
        /// A server never issues an id twice, but a restarted server counts from zero again.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The id with this number.
            pub const fn new(number: u32) -> Self {
                Self(number)
            }

            /// The number without its sign.
            pub const fn number(self) -> u32 {
                self.0
            }

            pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
                decimal(bytes.strip_prefix($sigil.as_bytes())?).map(Self)
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                Self::from_bytes(text.as_bytes()).ok_or_else(|| {
                    Error::invalid(format!("{text:?} is not a {} id such as {}1", $noun, $sigil))
                })
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{}", $sigil, self.0)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        #[cfg(feature = "serde")]
        serde_as_text!($name);
    };
}

/// Serializes a type as its `Display` text, and reads it back through `FromStr`.
#[cfg(feature = "serde")]
macro_rules! serde_as_text {
    ($name:ty) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
#[cfg(feature = "serde")]
pub(crate) use serde_as_text;

id!(SessionId, "session", "$");
id!(WindowId, "window", "@");
id!(PaneId, "pane", "%");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_parse_from_what_they_display() {
        assert_eq!("$1".parse::<SessionId>().unwrap().to_string(), "$1");
        assert_eq!("@20".parse::<WindowId>().unwrap(), WindowId::new(20));
        assert_eq!("%4294967295".parse::<PaneId>().unwrap().number(), u32::MAX);
    }

    #[test]
    fn anything_else_is_not_an_id() {
        for text in ["", "%", "1", "@1", "%+1", "%-1", "%1 ", "%4294967296"] {
            assert!(text.parse::<PaneId>().is_err(), "{text}");
        }
    }
}
