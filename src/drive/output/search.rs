//! Looks through a journal for what a wait expects.

use std::time::{Duration, Instant};

use super::echo::Unechoed;
use super::expect::Match;
use super::{Expect, OutputCursor, Printed};
use crate::drive::Unmet;
use crate::drive::feed::Unheard;
use crate::drive::watch::Watch;

/// A match is sure to be found if it is no longer than this.
const MAX_MATCH: usize = 16 << 10;

/// Reads a journal as text without the echo, and looks for the patterns in it.
pub(super) struct Search<'a> {
    expect: &'a Expect,
    pub(super) watch: Watch,
    text: Unechoed,
    /// Where in the text a match may start. What lies before is there for `^` and `\b`.
    start: usize,
    /// Where in the output the wait looks from. Earlier output only shows how far an echo has come.
    since: u64,
    /// When the latest input that has been noted was sent.
    noted: Option<Instant>,
    pub(super) printed: Printed,
}

impl<'a> Search<'a> {
    pub(super) fn new(expect: &'a Expect, mut watch: Watch) -> Self {
        let since = expect.since.unwrap_or(watch.cursor);
        let mut tape = watch.feed.tape();
        tape.typed.expire();
        let ours = tape.issued(since);
        let first_input = tape.typed.list.front().map_or(u64::MAX, |input| input.offset);
        let replay = first_input.max(tape.start()).min(since.offset);
        let (mut text, mut noted) = (Unechoed::default(), None);
        if let Unheard::Shown(screen) = &tape.unheard {
            for input in tape.typed.list.iter().take_while(|input| input.offset == 0) {
                text.typed(&input.bytes);
                noted = Some(input.at);
            }
            text.shown(&screen.before_cursor(), screen.cursor().0 > 0);
        }
        drop(tape);
        watch.seek(if ours { OutputCursor { offset: replay, ..since } } else { since });
        let since = if ours { since.offset } else { 0 };
        Self { expect, watch, text, start: 0, since, noted, printed: Printed::default() }
    }

    pub(super) fn run(&mut self) -> Result<Match, Unmet> {
        let mut waited = Ok(true);
        loop {
            if let Some(found) = self.read() {
                return Ok(found);
            }
            waited?;
            waited = self.watch.wait(Duration::MAX);
        }
    }

    fn read(&mut self) -> Option<Match> {
        let feed = self.watch.cursor.feed;
        let new = self.watch.take();
        if feed != self.watch.cursor.feed {
            self.since = 0;
        }
        let end = self.watch.cursor.offset;
        let mut offset = end - new.bytes.len() as u64;
        let mut inputs = self.watch.feed.tape().typed.list.clone();
        inputs.retain(|input| Some(input.at) > self.noted && input.offset <= end);
        self.printed.note_missing(&new);

        let mut rest = &new.bytes[..];
        loop {
            let sent = inputs.partition_point(|input| input.offset <= offset);
            for input in inputs.drain(..sent) {
                self.text.typed(&input.bytes);
                self.noted = Some(input.at);
            }
            if rest.is_empty() {
                return None;
            }
            let stops = [inputs.front().map(|input| input.offset), Some(self.since)];
            let stop =
                stops.into_iter().flatten().filter(|&stop| stop > offset).fold(end, u64::min);
            let piece;
            (piece, rest) = rest.split_at(((stop - offset) as usize).min(4 * MAX_MATCH));
            if offset < self.since {
                self.text.feed(piece);
                self.text.skip();
            } else if let Some((found, len)) = self.look(piece) {
                self.printed.push(&piece[..len]);
                self.watch.cursor.offset = offset + len as u64;
                return Some(found);
            } else {
                self.printed.push(piece);
            }
            offset += piece.len() as u64;
        }
    }

    /// The first match that `piece` completes, and the length of `piece` to the end of its line.
    fn look(&mut self, piece: &[u8]) -> Option<(Match, usize)> {
        let mut fed = 0;
        let mut line_ends = Vec::new();
        for line in piece.split_inclusive(|&byte| byte == b'\n') {
            self.text.feed(line);
            fed += line.len();
            line_ends.push((self.text.settled().len(), fed));
        }
        let found = self.text.peek(|text| {
            // Backspaces may have eaten into the context.
            let start = if text.is_char_boundary(self.start) { self.start } else { 0 };
            self.expect.first_in(text, start)
        });
        let text = self.text.settled();
        if let Some(cut) = text.len().checked_sub(MAX_MATCH + 8) {
            text.drain(..(cut..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(0));
            self.start = text.chars().next().map_or(0, char::len_utf8);
        }
        let found = found?;
        let line = line_ends.into_iter().find(|&(in_text, _)| in_text >= found.end);
        Some((found, line.map_or(fed, |(_, in_piece)| in_piece)))
    }
}
