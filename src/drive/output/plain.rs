//! Terminal output as plain text.

use vte::{Params, Parser, Perform};

/// What remains of terminal output once its escape sequences are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Char(char),
    LineFeed,
    Return,
    Backspace,
    CursorUp,
    /// Bracketed paste went on or off, as it does when a shell starts or stops editing a line.
    Editing(bool),
    OtherSequence,
}

/// Splits output into tokens, wherever the chunks are cut.
#[derive(Default)]
pub(super) struct Tokenizer {
    parser: Parser,
    in_title: bool,
}

impl Tokenizer {
    pub(super) fn feed(&mut self, bytes: &[u8], take: impl FnMut(Token)) {
        self.parser.advance(&mut Tokens { in_title: &mut self.in_title, take }, bytes);
    }
}

struct Tokens<'a, F> {
    /// Inside `ESC k title ESC \`, which tmux understands and `vte` does not.
    in_title: &'a mut bool,
    take: F,
}

impl<F: FnMut(Token)> Perform for Tokens<'_, F> {
    fn print(&mut self, character: char) {
        if !*self.in_title && character != '\x7f' {
            (self.take)(Token::Char(character));
        }
    }

    fn execute(&mut self, byte: u8) {
        (self.take)(match byte {
            b'\t' => Token::Char('\t'),
            b'\n' => Token::LineFeed,
            b'\r' => Token::Return,
            0x08 => Token::Backspace,
            0x80.. => Token::Char(char::REPLACEMENT_CHARACTER),
            _ => Token::OtherSequence,
        });
    }

    fn csi_dispatch(&mut self, params: &Params, marks: &[u8], _: bool, action: char) {
        *self.in_title = false;
        (self.take)(match (marks, action) {
            (b"?", 'h' | 'l') if params.iter().any(|mode| mode == [2004]) => {
                Token::Editing(action == 'h')
            }
            (b"", 'A') => Token::CursorUp,
            _ => Token::OtherSequence,
        });
    }

    fn esc_dispatch(&mut self, marks: &[u8], _: bool, byte: u8) {
        *self.in_title = marks.is_empty() && byte == b'k';
        (self.take)(if byte == b'M' { Token::CursorUp } else { Token::OtherSequence });
    }
}

/// Text with LF line ends. A line that is drawn again after a bare CR becomes a line of its own, so
/// that no version of it is lost.
#[derive(Clone, Default)]
pub(super) struct Plain {
    pub(super) text: String,
    returned: bool,
}

impl Plain {
    pub(super) fn take(&mut self, token: Token) {
        let mid_line = !self.text.is_empty() && !self.text.ends_with('\n');
        match token {
            Token::Char(character) => {
                if std::mem::take(&mut self.returned) && mid_line {
                    self.text.push('\n');
                }
                self.text.push(character);
            }
            Token::LineFeed => self.text.push('\n'),
            Token::Return => self.returned = true,
            Token::Backspace if mid_line && !self.returned => drop(self.text.pop()),
            _ => {}
        }
    }
}

pub(super) fn text(bytes: &[u8]) -> String {
    let mut plain = Plain::default();
    let mut tokenizer = Tokenizer::default();
    // The NUL brings out a character that was cut short at the end.
    for bytes in [bytes, b"\0"] {
        tokenizer.feed(bytes, |token| plain.take(token));
    }
    plain.text
}

/// The length of `bytes` without a character or escape sequence that is unfinished at its end.
pub(super) fn finished_len(bytes: &[u8]) -> usize {
    // A sequence that never ends must not hold back all that follows it.
    let (early, late) = bytes.split_at(bytes.len().saturating_sub(4096));
    if let Some(start) = unfinished_sequence(late) {
        // This ESC may be half of the terminator of the string before it.
        return early.len() + unfinished_sequence(&late[..start]).unwrap_or(start);
    }
    let tail = late.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
    let unfinished = str::from_utf8(tail).is_err_and(|error| error.error_len().is_none());
    bytes.len() - if unfinished { tail.len() } else { 0 }
}

/// Where the last sequence starts, if a space after `bytes` would still be part of it.
fn unfinished_sequence(bytes: &[u8]) -> Option<usize> {
    let start = memchr::memrchr(0x1b, bytes)?;
    let (mut tokenizer, mut printed) = (Tokenizer::default(), false);
    tokenizer.feed(&bytes[start..], drop);
    tokenizer.feed(b" ", |token| printed = token == Token::Char(' '));
    (!printed).then_some(start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_go_and_lines_end_in_lf() {
        let bytes =
            b"\x1b]0;title\x07\x1bkname\x1b\\\x1b[1ma\x1b(B\tb\r\r\n_\x08c\xff\r\n\r1%\r2%\r\n";
        assert_eq!(text(bytes), "a\tb\nc\u{fffd}\n1%\n2%\n");
        assert_eq!(text(b"a\xe2\x82"), "a\u{fffd}");
    }

    #[test]
    fn a_cut_anywhere_gives_the_same_text() {
        let bytes = "a\x1b[31m中\x1b]0;t\x1b\\b\x1bkname\x1b\\\r\nc".as_bytes();
        for cut in 0..=bytes.len() {
            let (read, rest) = bytes.split_at(finished_len(&bytes[..cut]));
            assert_eq!(text(read) + &text(rest), "a中b\nc", "cut at {cut}");
        }
    }
}
