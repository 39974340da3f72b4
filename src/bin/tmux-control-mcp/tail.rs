//! The newest part of a text, which says what has just happened.

/// The most text in one result.
const MOST_BYTES: usize = 64 << 10;

pub struct Tail {
    pub text: String,
    pub lines: usize,
    /// How many older lines were left out, wholly or in part.
    pub dropped: usize,
}

impl Tail {
    pub fn of(text: &str) -> Self {
        Self::of_lines(text, usize::MAX)
    }

    pub fn of_lines(text: &str, most_lines: usize) -> Self {
        let (mut bytes, mut lines) = (0, 0);
        for line in text.split_inclusive('\n').rev().take(most_lines) {
            if bytes + line.len() > MOST_BYTES {
                // The end of one long line is better than nothing.
                if lines == 0 {
                    bytes = MOST_BYTES;
                }
                break;
            }
            (bytes, lines) = (bytes + line.len(), lines + 1);
        }
        let start = (text.len() - bytes..).find(|at| text.is_char_boundary(*at));
        let (old, new) = text.split_at(start.unwrap_or(text.len()));
        Self { text: new.into(), lines: new.lines().count(), dropped: old.lines().count() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_between_characters() {
        let tail = Tail::of(&format!("old\n{}", "€".repeat(MOST_BYTES)));
        assert_eq!((tail.lines, tail.dropped), (1, 2));
        assert_eq!(tail.text, "€".repeat(MOST_BYTES / 3));
    }

    #[test]
    fn a_limit_of_no_lines_drops_them_all() {
        let tail = Tail::of_lines("a\nb\n", 0);
        assert_eq!((tail.text.as_str(), tail.lines, tail.dropped), ("", 0, 2));
    }
}
