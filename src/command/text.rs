//! Keeps text literal through the two layers that would read it: the line parser, then formats.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::{PaneId, SessionId, WindowId};

/// Text, bytes, a path or an id, as one argument.
pub trait Arg {
    /// The bytes that tmux is to receive.
    fn to_arg(&self) -> Cow<'_, [u8]>;
}

macro_rules! args {
    ($($kind:ty),+ => |$value:ident| $bytes:expr) => {$(
        impl Arg for $kind {
            fn to_arg(&self) -> Cow<'_, [u8]> {
                let $value = self;
                $bytes.into()
            }
        }
    )+};
}

args!(str, String, Cow<'_, str>, OsStr, OsString => |text| text.as_bytes());
args!([u8], Vec<u8>, Cow<'_, [u8]> => |bytes| AsRef::<[u8]>::as_ref(bytes));
args!(Path, PathBuf => |path| path.as_os_str().as_bytes());
args!(SessionId, WindowId, PaneId => |id| id.to_string().into_bytes());

impl<const N: usize> Arg for [u8; N] {
    fn to_arg(&self) -> Cow<'_, [u8]> {
        Cow::Borrowed(self)
    }
}

impl<T: Arg + ?Sized> Arg for &T {
    fn to_arg(&self) -> Cow<'_, [u8]> {
        (**self).to_arg()
    }
}

/// A caller's bytes, which `Debug` does not show.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Text(Vec<u8>);

impl Text {
    pub(crate) fn new(text: impl Arg) -> Self {
        Self(text.to_arg().into_owned())
    }
}

impl std::ops::Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

args!(Text => |text| &text.0[..]);

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{} bytes>", self.0.len())
    }
}

/// Text in tmux's format language, such as `#{pane_id}`.
///
/// A format can read anything on the server and run shell commands, so build one only from text
/// that you trust.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Format(pub(crate) Text);

impl Format {
    /// A format that tmux will expand.
    pub fn new(format: impl Arg) -> Self {
        Self(Text::new(format))
    }
}

/// Appends `text` as one word of a command line.
///
/// NUL stays raw at every depth of nesting, so that the finished line is refused for it. As an
/// escape, it would silently end the word.
pub(crate) fn quote(text: &[u8], line: &mut Vec<u8>) {
    line.reserve(text.len() + 2);
    line.push(b'"');
    for &byte in text {
        match byte {
            b'"' | b'\\' | b'$' | b'~' | 1..0x20 | 0x7f.. => {
                let digit = |shift: u8| b'0' + (byte >> shift & 7);
                line.extend_from_slice(&[b'\\', digit(6), digit(3), digit(0)]);
            }
            _ => line.push(byte),
        }
    }
    line.push(b'"');
}

/// The format that expands to `text`. tmux keeps a run of `#` as it is when `[` follows.
pub(crate) fn escape_format(text: &[u8]) -> Vec<u8> {
    let mut format = Vec::with_capacity(text.len());
    let mut runs = text.chunk_by(|a, b| *a == b'#' && *b == b'#').peekable();
    while let Some(run) = runs.next() {
        format.extend_from_slice(run);
        if run[0] == b'#' && runs.peek() != Some(&&b"["[..]) {
            format.extend_from_slice(run);
        }
    }
    format
}

/// The same as [`escape_format`], for text inside `#{..}`.
pub(crate) fn escape_operand(text: &[u8]) -> Vec<u8> {
    let mut format = Vec::with_capacity(text.len());
    for &byte in text {
        match byte {
            b'#' | b',' | b'}' => format.extend_from_slice(&[b'#', byte]),
            b'[' => format.extend_from_slice(b"#{l:[}"),
            _ => format.push(byte),
        }
    }
    format
}

/// Undoes the backslash escapes of `#{q:..}`, `show-options` and `show-environment -s`.
pub(crate) fn unescape(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\\') {
        return text.into();
    }
    let (mut plain, mut rest) = (Vec::with_capacity(text.len()), text);
    loop {
        let (byte, after) = match rest {
            [] => return plain.into(),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | c & 7, after)
            }
            [b'\\', letter, after @ ..] => {
                let control = memchr::memchr(*letter, b"0abtnvfr");
                (control.map_or(*letter, |place| b"\0\x07\x08\t\n\x0b\x0c\r"[place]), after)
            }
            [byte, after @ ..] => (*byte, after),
        };
        plain.push(byte);
        rest = after;
    }
}

/// Whether some versions put a backslash before this text when they store or print it.
pub(super) fn starts_variable(text: &[u8]) -> bool {
    matches!(text, [b'$', b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'{', ..])
}

/// Splits at the first `separator` that no backslash escapes.
pub(crate) fn split_unescaped(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    let mut at = 0;
    loop {
        match *text.get(at)? {
            b'\\' => at += 2,
            byte if byte == separator => return Some((&text[..at], &text[at + 1..])),
            _ => at += 1,
        }
    }
}

/// A name that nothing else on the server has.
pub(crate) fn private_name() -> String {
    format!("tmux_control_{:016x}", nonce())
}

/// A number that no other caller gets.
pub(crate) fn nonce() -> u64 {
    RandomState::new().hash_one(std::process::id())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_leaves_nothing_for_the_parser_to_expand() {
        let mut line = Vec::new();
        quote(b"~a\"$b\\\n\xff;", &mut line);
        assert_eq!(line, br#""\176a\042\044b\134\012\377;""#);
    }

    #[test]
    fn hashes_are_doubled_except_before_a_bracket() {
        assert_eq!(escape_format(b"#a##[b##(c)#"), b"##a##[b####(c)##");
    }
}
