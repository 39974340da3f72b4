//! What a wait looks for in text.

use std::fmt;
use std::ops::Range;

use super::Screen;

/// A literal text or, with the `regex` feature, a regular expression.
///
/// Any string converts into a literal pattern, and a `regex::Regex` into the other kind.
#[derive(Clone)]
pub struct Pattern(Kind);

#[derive(Clone)]
enum Kind {
    Literal(String),
    #[cfg(feature = "regex")]
    Regex(regex::Regex),
}

impl Pattern {
    /// A regular expression in which `^` and `$` match at each line. `(?i)` makes it ignore case.
    ///
    /// ```
    /// use tmux_control::Pattern;
    ///
    /// assert!(Pattern::regex(r"^\d+ passed$")?.is_match("running\n12 passed\n"));
    /// # Ok::<(), tmux_control::Error>(())
    /// ```
    #[cfg(feature = "regex")]
    pub fn regex(expression: &str) -> crate::Result<Self> {
        let regex = regex::RegexBuilder::new(expression).multi_line(true).build();
        regex.map(Self::from).map_err(|cause| crate::Error::invalid(cause.to_string()))
    }

    /// A literal text that matches in upper or lower case.
    #[cfg(feature = "regex")]
    pub fn ignoring_case(text: &str) -> crate::Result<Self> {
        Self::regex(&format!("(?i){}", regex::escape(text)))
    }

    /// Whether the pattern occurs in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        self.find(text, 0).is_some()
    }

    /// The first match from `start` on. What lies before still counts for `^` and `\b`.
    pub(super) fn find(&self, text: &str, start: usize) -> Option<Range<usize>> {
        match &self.0 {
            Kind::Literal(literal) => {
                text[start..].find(literal).map(|at| start + at..start + at + literal.len())
            }
            #[cfg(feature = "regex")]
            Kind::Regex(regex) => regex.find_at(text, start).map(|found| found.range()),
        }
    }

    pub(super) fn is_on(&self, screen: &Screen) -> bool {
        match &self.0 {
            Kind::Literal(literal) => screen.contains(literal),
            #[cfg(feature = "regex")]
            Kind::Regex(regex) => regex.is_match(&screen.text()),
        }
    }
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self(Kind::Literal(text))
    }
}

impl<T: AsRef<str> + ?Sized> From<&T> for Pattern {
    fn from(text: &T) -> Self {
        text.as_ref().to_owned().into()
    }
}

#[cfg(feature = "regex")]
impl From<regex::Regex> for Pattern {
    fn from(regex: regex::Regex) -> Self {
        Self(Kind::Regex(regex))
    }
}

/// Writes `"a literal"` or `/an expression/`.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Literal(literal) => write!(f, "{literal:?}"),
            #[cfg(feature = "regex")]
            Kind::Regex(regex) => write!(f, "/{regex}/"),
        }
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern").finish_non_exhaustive()
    }
}
