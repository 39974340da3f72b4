//! Signs that a shell prints for us: `ESC ] 7770 ; ID ; WORD BEL`.
//!
//! tmux passes them on in a pane's output and draws nothing. The echo of the command that prints
//! one holds the text `\033`, not ESC, so it is never taken for one.

use bstr::ByteSlice;

use crate::command::text::nonce;

/// A marker, as the format of a shell's `printf` that takes the id and the word.
pub(crate) const PRINTF_FORMAT: &str = r"'\033]7770;%s;%s\007'";

/// A word may hold the path of a shell.
const MAX_WORD: usize = 1024;

/// Finds the markers of one id in a stream, wherever the chunks are cut.
pub(crate) struct Markers {
    id: String,
    opening: Vec<u8>,
    unread: Vec<u8>,
}

impl Markers {
    pub(crate) fn new() -> Self {
        let id = format!("{:012x}", nonce() >> 16);
        Self { opening: format!("\x1b]7770;{id};").into_bytes(), id, unread: Vec::new() }
    }

    pub(crate) fn id(&self) -> &str {
        &self.id
    }

    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        self.unread.extend_from_slice(bytes);
    }

    /// How many bytes have been fed and not yet passed on.
    pub(crate) fn unread(&self) -> usize {
        self.unread.len()
    }

    /// The word of the next marker, if one has arrived. The output before it goes to `output`.
    pub(crate) fn next(&mut self, output: impl FnOnce(&[u8])) -> Option<String> {
        let unread = &self.unread[..];
        let (before, used, word) = match unread.find(&self.opening) {
            Some(start) => {
                let rest = &unread[start + self.opening.len()..];
                match rest.find_byte(0x07) {
                    Some(end) => {
                        let word = rest[..end].to_str_lossy().into_owned();
                        (start, start + self.opening.len() + end + 1, Some(word))
                    }
                    None if rest.len() > MAX_WORD => (unread.len(), unread.len(), None),
                    None => (start, start, None),
                }
            }
            None => {
                let escape = unread.rfind_byte(0x1b);
                let half = escape.filter(|&start| self.opening.starts_with(&unread[start..]));
                let before = half.unwrap_or(unread.len());
                (before, before, None)
            }
        };
        output(&unread[..before]);
        self.unread.drain(..used);
        word
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_is_found_wherever_the_stream_is_cut_and_a_foreign_one_is_output() {
        for size in 1..60 {
            let mut markers = Markers::new();
            let stream = format!("a\x1b]7770;other;S\x07\x1b\x1b]7770;{};E7\x07", markers.id());
            let mut output = Vec::new();
            let words = stream.as_bytes().chunks(size).filter_map(|chunk| {
                markers.feed(chunk);
                markers.next(|bytes| output.extend_from_slice(bytes))
            });
            assert_eq!(words.collect::<Vec<_>>(), ["E7"]);
            assert_eq!(output, b"a\x1b]7770;other;S\x07\x1b");
        }
    }
}
