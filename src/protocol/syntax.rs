//! Enough of tmux's syntax to tell a line's commands from their arguments.

use std::borrow::Cow;

use bstr::ByteSlice;

/// Each command of `text`, as its words.
pub(super) fn commands(mut text: &[u8]) -> impl Iterator<Item = Words<'_>> {
    std::iter::from_fn(move || {
        while !text.is_empty() {
            let (command, mut words) = (Words(text), Words(text));
            let is_empty = words.by_ref().count() == 0;
            text = words.0.get(1..).unwrap_or_default();
            if !is_empty {
                return Some(command);
            }
        }
        None
    })
}

/// The words of one command, as they are written. Commands in braces are one word.
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(&'a [u8]);

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let (mut start, mut depth) = (self.0, 0_usize);
        loop {
            let text = &self.0[self.0.iter().take_while(|b| matches!(b, b' ' | b'\t')).count()..];
            if depth == 0 {
                start = text;
            }
            self.0 = text;
            let length = match (text.first()?, depth) {
                (b';' | b'\n', 0) => return None,
                (b'#', _) => {
                    self.0 = &text[text.find_byte(b'\n').unwrap_or(text.len())..];
                    continue;
                }
                (sign @ (b'{' | b'}' | b';' | b'\n'), _) => {
                    depth = (depth + usize::from(*sign == b'{'))
                        .saturating_sub(usize::from(*sign == b'}'));
                    1
                }
                _ => token_length(text),
            };
            self.0 = &text[length..];
            if depth == 0 {
                return Some(&start[..start.len() - self.0.len()]);
            }
        }
    }
}

impl Words<'_> {
    /// Passes the flags and gives their letters. Those in `valued` take a value.
    pub(super) fn flags(&mut self, valued: &[u8]) -> Vec<u8> {
        let (mut letters, mut rest) = (Vec::new(), *self);
        while let Some(word) = rest.next().map(unquote)
            && let [b'-', cluster @ ..] = &*word
            && !cluster.is_empty()
        {
            let value_at = cluster.find_byteset(valued).map(|at| at + 1);
            letters.extend_from_slice(&cluster[..value_at.unwrap_or(cluster.len())]);
            if value_at == Some(cluster.len()) {
                rest.next();
            }
            *self = rest;
            if cluster == b"-" {
                break;
            }
        }
        letters
    }
}

fn token_length(text: &[u8]) -> usize {
    let (mut at, mut quote) = (0, None);
    while let Some(&byte) = text.get(at) {
        match (byte, quote) {
            (b' ' | b'\t' | b'\n' | b';' | b'}', None) => return at,
            (b'\'' | b'"', None) => quote = Some(byte),
            (b'\\', None | Some(b'"')) => at += 1,
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
        at += 1;
    }
    text.len()
}

/// What a word stands for. Variables stay as they are.
pub(super) fn unquote(word: &[u8]) -> Cow<'_, [u8]> {
    let is_plain = |text: &[u8]| memchr::memchr3(b'"', b'\'', b'\\', text).is_none();
    match word {
        [b'{', inner @ .., b'}'] => return inner.into(),
        [b'"', inner @ .., b'"'] if is_plain(inner) => return inner.into(),
        _ if is_plain(word) => return word.into(),
        _ => {}
    }
    let (mut text, mut quote, mut rest) = (Vec::new(), None, word);
    loop {
        let escapes = quote != Some(b'\'');
        let (byte, after) = match rest {
            [] => return text.into(),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] if escapes => {
                (Some((a & 7) << 6 | (b & 7) << 3 | c & 7), after)
            }
            [b'\\', b'n', after @ ..] if escapes => (Some(b'\n'), after),
            [b'\\', b't', after @ ..] if escapes => (Some(b'\t'), after),
            [b'\\', byte, after @ ..] if escapes => (Some(*byte), after),
            [sign @ (b'\'' | b'"'), after @ ..] if quote.is_none_or(|open| open == *sign) => {
                quote = quote.xor(Some(*sign));
                (None, after)
            }
            [byte, after @ ..] => (Some(*byte), after),
        };
        text.extend(byte);
        rest = after;
    }
}
