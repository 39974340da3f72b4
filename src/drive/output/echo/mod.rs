//! Tells the echo of our own input from what a program prints.
//!
//! A terminal echoes a line once and whole. A line editor draws it in pieces, and again as it wraps
//! or colours it. So output is judged in runs of text between control sequences: an echo begins
//! with a run that starts a typed line, and lasts while runs are pieces of that line.

use std::collections::VecDeque;
use std::mem::take;

use super::plain::{Plain, Token, Tokenizer};

/// The most typed lines that are remembered.
const MAX_LINES: usize = 512;
/// A longer run is judged in parts.
const MAX_RUN: usize = 16 << 10;
/// What a prompt ends in, before its space.
const PROMPT_SIGNS: [char; 5] = ['$', '#', '%', '>', '❯'];

/// Turns output into plain text without the echo.
#[derive(Default)]
pub(super) struct Unechoed {
    tokenizer: Tokenizer,
    judge: Judge,
}

#[derive(Default)]
struct Judge {
    plain: Plain,
    run: String,
    /// Typed lines whose echo has yet to end.
    awaited: VecDeque<String>,
    /// The last awaited line has had no Enter, so more input adds to it.
    open: bool,
    /// Lines that have been echoed, and that a line editor may draw again.
    echoed: Vec<String>,
    /// How many of the first awaited lines are there for a second time, and may never come.
    repeats: usize,
    progress: Progress,
    /// The run that began an echo, while nothing else has been drawn. If the line ends there, it
    /// was output that merely starts as a typed line does.
    doubtful: String,
    row: Row,
}

/// What has been drawn since the last line feed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Row {
    #[default]
    Blank,
    Output,
    Echo,
}

/// How far the echo of the first awaited line has come.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    #[default]
    NotBegun,
    Begun,
    Whole,
    /// The line editor has let go of it, and may draw it one last time.
    Accepted,
}

/// The part of a run that is echo.
struct Echo {
    from: usize,
    /// The awaited line that it belongs to, unless it repeats one already echoed.
    line: Option<usize>,
}

impl Unechoed {
    /// Notes input that was sent at this point of the output.
    pub(super) fn typed(&mut self, input: &[u8]) {
        let judge = &mut self.judge;
        judge.end_run();
        if judge.progress == Progress::NotBegun {
            judge.pass_over(judge.repeats);
        }
        let input = String::from_utf8_lossy(input);
        for (index, line) in input.split(char::is_control).enumerate() {
            judge.open &= index == 0;
            let full = judge.awaited.len() >= MAX_LINES;
            match judge.awaited.back_mut() {
                Some(last) if judge.open => last.push_str(line),
                _ if line.trim().is_empty() || full => {}
                _ => {
                    judge.awaited.push_back(line.trim_start().to_owned());
                    judge.open = true;
                }
            }
        }
    }

    /// Takes account of the echo that reached the screen before we began to listen.
    pub(super) fn shown(&mut self, before_cursor: &str, mid_row: bool) {
        let judge = &mut self.judge;
        let under_way = |line: &String| {
            let mut ends = line.char_indices().map(|(at, last)| at + last.len_utf8());
            mid_row && ends.any(|end| before_cursor.ends_with(&line[..end]))
        };
        while let Some(line) = judge.awaited.front() {
            if under_way(line) {
                let whole = before_cursor.ends_with(line);
                judge.progress = if whole { Progress::Whole } else { Progress::Begun };
                judge.row = Row::Echo;
            }
            if judge.row == Row::Echo || !before_cursor.contains(line.trim_end()) {
                return;
            }
            judge.end_line();
        }
    }

    pub(super) fn feed(&mut self, bytes: &[u8]) {
        self.tokenizer.feed(bytes, |token| self.judge.take(token));
    }

    /// The text so far, which the caller may trim.
    pub(super) fn settled(&mut self) -> &mut String {
        &mut self.judge.plain.text
    }

    /// Lends the text so far together with the unfinished run, less what may prove to be echo.
    pub(super) fn peek<T>(&self, look: impl FnOnce(&str) -> T) -> T {
        let judge = &self.judge;
        let printed = judge.echo().map_or(judge.run.len(), |echo| echo.from);
        let mut plain = judge.plain.clone();
        judge.run[..printed].chars().for_each(|character| plain.take(Token::Char(character)));
        look(&plain.text)
    }

    /// Forgets the text so far, but not what it means for the echo.
    pub(super) fn skip(&mut self) {
        self.judge.end_run();
        self.judge.plain = Plain::default();
    }
}

impl Judge {
    fn take(&mut self, token: Token) {
        if let Token::Char(character) = token {
            self.run.push(character);
            if self.run.len() >= MAX_RUN {
                self.end_run();
            }
            return;
        }
        self.end_run();
        if !matches!(token, Token::Return | Token::OtherSequence) {
            let doubtful = take(&mut self.doubtful);
            if token == Token::LineFeed && !doubtful.is_empty() {
                self.plain.text.push_str(&doubtful);
                self.row = Row::Output;
            }
        }
        self.plain.take(token);
        match token {
            Token::LineFeed if self.progress == Progress::Whole => self.end_line(),
            Token::LineFeed if self.progress == Progress::Accepted => {
                self.end_line();
                self.echoed.clear();
            }
            Token::LineFeed if take(&mut self.row) == Row::Output => {
                self.progress = Progress::NotBegun
            }
            Token::CursorUp | Token::Editing(true) => self.await_again(),
            Token::Editing(false) => {
                if self.progress > Progress::NotBegun {
                    self.progress = Progress::Accepted;
                }
                self.echoed.clear();
            }
            _ => {}
        }
    }

    /// A line editor may be about to draw what has been echoed already.
    fn await_again(&mut self) {
        if !self.echoed.is_empty() && self.progress != Progress::Begun {
            self.progress = Progress::NotBegun;
        }
        self.repeats += self.echoed.len();
        self.echoed.drain(..).rev().for_each(|line| self.awaited.push_front(line));
    }

    fn pass_over(&mut self, lines: usize) {
        self.awaited.drain(..lines);
        self.repeats = self.repeats.saturating_sub(lines);
        self.open &= !self.awaited.is_empty();
    }

    fn end_line(&mut self) {
        if self.echoed.len() >= MAX_LINES {
            self.echoed.remove(0);
        }
        self.echoed.push(self.awaited[0].clone());
        self.pass_over(1);
        (self.progress, self.row) = (Progress::NotBegun, Row::Blank);
    }

    fn end_run(&mut self) {
        let echo = self.echo();
        if !self.run.is_empty() {
            self.doubtful.clear();
        }
        let (printed, piece) = self.run.split_at(echo.as_ref().map_or(self.run.len(), |e| e.from));
        printed.chars().for_each(|character| self.plain.take(Token::Char(character)));
        if !printed.trim().is_empty() {
            self.row = self.row.max(Row::Output);
        }
        if let Some(Echo { line: Some(line), .. }) = echo {
            let first = self.progress == Progress::NotBegun;
            let before = self.awaited[line].trim_end().strip_suffix(piece.trim());
            let whole = before.is_some_and(|before| !first || before.is_empty());
            if first && !whole {
                self.doubtful.push_str(piece);
            }
            // Lines before this one may yet be drawn again, or were typed with the echo off.
            self.echoed.extend(self.awaited.iter().take(line.min(self.repeats)).cloned());
            self.pass_over(line);
            if self.progress != Progress::Accepted {
                self.progress = if whole { Progress::Whole } else { Progress::Begun };
            }
            self.row = Row::Echo;
        } else if self.run.strip_suffix(' ').is_some_and(|run| run.ends_with(PROMPT_SIGNS)) {
            self.await_again();
        }
        self.run.clear();
    }

    fn echo(&self) -> Option<Echo> {
        let run = self.run.trim_end();
        if run.is_empty() || self.awaited.is_empty() && self.echoed.is_empty() {
            return None;
        }
        // A repeat may have been taken for a newer line that starts in the same way.
        let mut candidates = self.awaited.iter().take(self.repeats + 1);
        if self.progress > Progress::NotBegun
            && let line @ Some(_) = candidates.position(|line| line.contains(run.trim_start()))
        {
            return Some(Echo { from: 0, line });
        }
        let prompts = run.match_indices(PROMPT_SIGNS);
        let prompt_ends = prompts.map(|(at, sign)| at + sign.len());
        let after_prompts =
            prompt_ends.filter(|&end| run[end..].starts_with(' ')).map(|end| end + 1);
        [0].into_iter().chain(after_prompts.take(4)).find_map(|from| {
            let piece = run[from..].trim_start();
            let line = self.awaited.iter().position(|line| line.starts_with(piece));
            let again = from > 0 && self.echoed.iter().any(|line| line.trim_end() == piece);
            (line.is_some() || again).then_some(Echo { from, line })
        })
    }
}

#[cfg(test)]
mod tests;
