//! tmux's version numbers, and the ways in which versions differ.
//!
//! The tables of fields and options say for themselves when each entry came.

use std::fmt;
use std::str::FromStr;

use crate::{Error, ErrorKind, Result};

/// A tmux version, ordered by age.
///
/// A build with no tmux number, such as `master` or `openbsd-7.5`, counts as newer than any release.
///
/// ```
/// use tmux_control::Version;
///
/// let version: Version = "3.3a".parse()?;
/// assert!(Version::new(3, 3) < version && version < Version::new(3, 4));
/// # Ok::<(), tmux_control::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    major: u16,
    minor: u16,
    patch: Option<char>,
}

impl Version {
    /// The oldest tmux that this crate supports.
    pub const OLDEST: Self = Self { patch: Some('a'), ..Self::new(3, 2) };

    const UNNUMBERED: Self = Self::new(u16::MAX, 0);

    /// The release `major.minor`, before any lettered patch.
    pub const fn new(major: u16, minor: u16) -> Self {
        Self { major, minor, patch: None }
    }

    /// A format that is true on a server where `-n` stores a window's name without escaping it.
    /// It is a format because the line that starts a server is written before the version is known.
    pub(crate) const STORES_NEW_NAMES_RAW: &str = "#{m:3.[2-6]*,#{version}}";

    /// `refresh-client -C` takes a window.
    pub(crate) const SIZES_ONE_WINDOW: Self = Self::new(3, 3);

    /// A pane that exits under `remain-on-exit` cannot crash the server.
    pub(crate) const KEEPS_DEAD_PANES: Self = Self::new(3, 3);

    /// `#{pane_key_mode}` tells whether a program has asked for extended keys.
    pub(crate) const REPORTS_KEY_MODE: Self = Self::new(3, 5);

    /// A subscription to a whole session cannot crash the server when that session ends.
    pub(crate) const WATCHES_SESSIONS: Self = Self::new(3, 7);

    /// `capture-pane -F` gives each row's flags, among them a shell's prompt marks.
    pub(crate) const LINE_FLAGS: Self = Self::new(3, 7);

    /// Whether `#{pane_dead_signal}` tells a death by a signal from one whose cause is yet to come.
    pub(crate) fn reports_signals(self) -> bool {
        self >= Self::new(3, 3)
    }

    /// Whether the character after a zero-width joiner shares its cell.
    pub(crate) fn obeys_joiner(self) -> bool {
        self >= Self::new(3, 3)
    }

    /// Whether a skin tone, the second half of a flag or the emoji selector shares a wide cell.
    pub(crate) fn joins_emoji(self) -> bool {
        self >= Self::new(3, 4)
    }

    /// Whether flags that stand side by side get a cell each.
    pub(crate) fn parts_flags(self) -> bool {
        self >= Self::new(3, 7)
    }

    /// Whether a capture holds the cell under a character that the emoji selector made wide.
    pub(crate) fn shows_covered_cells(self) -> bool {
        (Self::new(3, 4)..Self::new(3, 5)).contains(&self)
    }

    /// Whether `#{window_linked}` counts a window's links. Before, it counted references, which a
    /// pending notification adds to, and left out a session's group.
    pub(crate) fn counts_links(self) -> bool {
        self >= Self::new(3, 6)
    }

    /// Whether a session's name can be empty.
    pub(crate) fn allows_nameless_sessions(self) -> bool {
        !(Self::new(3, 3)..Self::new(3, 7)).contains(&self)
    }

    /// Whether a format that takes over 100 ms expands to nothing.
    pub(crate) fn abandons_slow_formats(self) -> bool {
        self >= Self::new(3, 7)
    }

    /// Whether a stored name gains a backslash before what looks like a variable.
    pub(crate) fn stores_dollars_escaped(self) -> bool {
        self < Self::new(3, 5)
    }

    /// Whether output gains a backslash before what looks like a variable.
    pub(crate) fn escapes_dollars(self) -> bool {
        (Self::new(3, 4)..Self::new(3, 5)).contains(&self)
    }

    /// Whether `capture-pane -N` includes the erased cells that end a row, unless it is given `-T`.
    pub(crate) fn captures_erased_cells(self) -> bool {
        self >= Self::new(3, 4)
    }

    /// Whether no capture can leave out the blanks that pad a row.
    pub(crate) fn pads_captures(self) -> bool {
        self < Self::new(3, 3)
    }

    /// Whether `show-buffer` escapes what it prints.
    pub(crate) fn escapes_buffers(self) -> bool {
        self < Self::new(3, 4)
    }

    /// Whether a pane's title is stored escaped, as names are.
    pub(crate) fn escapes_titles(self) -> bool {
        self >= Self::new(3, 7)
    }

    /// Whether `paste-buffer` rewrites control bytes unless it is given `-S`.
    pub(crate) fn sanitizes_pastes(self) -> bool {
        self >= Self::new(3, 7)
    }

    /// Whether a new window crashes the server while the global `window-size` is `manual`.
    pub(crate) fn crashes_on_manual_size(self) -> bool {
        (Self::new(3, 3)..Self::new(3, 7)).contains(&self)
    }

    /// Whether the server crashes when a session ends with a window zoomed.
    pub(crate) fn crashes_on_zoomed_end(self) -> bool {
        (Self::new(3, 4)..Self::new(3, 5)).contains(&self)
    }

    /// Whether this tmux may have options that this crate has not heard of.
    pub(crate) fn is_unexplored(self) -> bool {
        self >= Self::new(3, 8)
    }

    /// Fails, naming the version needed, if this one is older.
    pub(crate) fn require(self, needed: Self, what: &str) -> Result<()> {
        if self >= needed {
            return Ok(());
        }
        let message = format!("{what} needs tmux {needed} or later, and this is tmux {self}");
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    fn numbered(text: &str) -> Option<Self> {
        let text = text.strip_prefix("next-").unwrap_or(text);
        let (major, rest) = text.split_once('.')?;
        let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        Some(Self {
            major: major.parse().ok()?,
            minor: rest.strip_suffix(suffix)?.parse().ok()?,
            patch: suffix.chars().next().filter(char::is_ascii_lowercase),
        })
    }
}

impl FromStr for Version {
    type Err = Error;

    /// Reads `#{version}` or the output of `tmux -V`.
    fn from_str(text: &str) -> Result<Self> {
        match text.trim().trim_start_matches("tmux ") {
            "" => Err(Error::invalid("a tmux version cannot be empty")),
            text => Ok(Self::numbered(text).unwrap_or(Self::UNNUMBERED)),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::UNNUMBERED {
            return f.write_str("master");
        }
        write!(f, "{}.{}", self.major, self.minor)?;
        self.patch.map_or(Ok(()), |letter| write!(f, "{letter}"))
    }
}

impl fmt::Debug for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(feature = "serde")]
crate::id::serde_as_text!(Version);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_understood_or_treated_as_new() {
        let oldest_first = ["3.0-rc5", "3.2", "tmux 3.2a\n", "3.3a", "next-3.8", "3.10", "master"];
        let versions = oldest_first.map(|text| text.parse::<Version>().unwrap());
        assert!(versions.is_sorted_by(|older, newer| older < newer));
        assert_eq!(versions[2], Version::OLDEST);
        assert_eq!("openbsd-7.5".parse::<Version>().unwrap(), versions[6]);
    }
}
