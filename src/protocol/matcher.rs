//! The receiving half: finds each sentinel, and with it the borders of the blocks before it.

use std::collections::VecDeque;
use std::mem;
use std::sync::LazyLock;

use bstr::ByteSlice;
use memchr::memmem::Finder;

use super::frame::Border;
use super::habits::Habits;
use super::lines::{KEPT_CAPACITY, LineBuffer, borders, first_line};
use super::parser::Scanner;
use super::router::Router;
use super::sequencer::{Group, Sentinel};
use super::span::{End, block_ends};
use super::waiter::Waiter;
use super::{Frame, Framing, Guard, Incoming, MAX_REPLY, Position};
use crate::Result;

/// Cuts the stream at each sentinel before anything is parsed, so no imitation can reach past one.
pub(crate) struct Matcher<T> {
    buffer: LineBuffer,
    pairing: Pairing<T>,
}

impl<T> Matcher<T> {
    pub(crate) fn new() -> Self {
        let pairing = Pairing {
            scanner: Scanner::default(),
            router: Router::new(),
            held: None,
            span: Vec::new(),
            in_sentinel: false,
            server_died: false,
        };
        Self { buffer: LineBuffer::default(), pairing }
    }

    /// The groups that are sent and unanswered, oldest first.
    pub(crate) fn groups(&mut self) -> &mut VecDeque<Group<T>> {
        &mut self.pairing.router.groups
    }

    /// For a stream that ends when control mode does.
    pub(crate) fn feed(
        &mut self,
        bytes: &[u8],
        on: &mut impl FnMut(Incoming<'_, T>),
    ) -> Result<()> {
        self.buffer.split(bytes, |lines| self.pairing.lines(lines, on))
    }

    /// For a stream that goes on afterwards. Gives what follows `tmux -CC`'s closing `ESC \`.
    pub(crate) fn feed_until_end<'a>(
        &mut self,
        mut bytes: &'a [u8],
        on: &mut impl FnMut(Incoming<'_, T>),
    ) -> Result<Option<&'a [u8]>> {
        while !bytes.is_empty() {
            if let (Some(line), [b'\\', after @ ..]) =
                (self.buffer.unfinished.strip_suffix(b"\x1b"), bytes)
                && self.pairing.may_end_after(line)
            {
                return Ok(Some(after));
            }
            let (before, rest) =
                bytes.split_at(bytes.find(b"\x1b\\").map_or(bytes.len(), |at| at + 1));
            self.feed(before, on)?;
            bytes = rest;
        }
        Ok(None)
    }

    /// The last line, if the stream stopped in the middle of it.
    pub(crate) fn unfinished_line(&self) -> &[u8] {
        &self.buffer.unfinished
    }

    /// Whether tmux has begun a request and then fallen silent, as it does in `wait-for`.
    pub(crate) fn is_blocked(&self) -> bool {
        let router = &self.pairing.router;
        let begun = router.block.is_some() && !router.groups.is_empty();
        begun && self.pairing.is_between_blocks() && self.buffer.unfinished.is_empty()
    }

    /// Hands out what was set aside for a sentinel that will never come.
    pub(crate) fn finish(&mut self, on: &mut impl FnMut(Incoming<'_, T>)) {
        self.pairing.stop_holding(on);
    }

    /// The position of the next event.
    pub(crate) fn position(&self) -> Position {
        self.pairing.router.next
    }

    /// Takes out every request that was sent and has no outcome.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = T> {
        self.groups().drain(..).flat_map(|group| group.waiters).map(Waiter::into_token)
    }
}

struct Pairing<T> {
    scanner: Scanner,
    router: Router<T>,
    /// The block from which all bytes are set aside in `span`.
    held: Option<Guard>,
    span: Vec<u8>,
    /// Whether the next line closes a sentinel's block.
    in_sentinel: bool,
    server_died: bool,
}

impl<T> Pairing<T> {
    fn lines(&mut self, mut lines: &[u8], on: &mut impl FnMut(Incoming<'_, T>)) {
        while !lines.is_empty() {
            self.server_died =
                lines.trim_ascii_end().ends_with(b"%exit server exited unexpectedly");
            if mem::take(&mut self.in_sentinel) {
                lines = first_line(lines).1;
                continue;
            }
            let oldest = self.router.groups.front();
            let Some((before, after)) =
                oldest.and_then(|group| split_at_sentinel(lines, &group.sentinel))
            else {
                return self.take(lines, on);
            };
            self.take(before, on);
            self.release(on);
            self.scanner.open = None;
            self.router.settle(on);
            self.in_sentinel = true;
            lines = after;
        }
    }

    fn take(&mut self, mut lines: &[u8], on: &mut impl FnMut(Incoming<'_, T>)) {
        while !lines.is_empty() && self.held.is_none() {
            lines = self.scanner.scan(lines, &mut |frame| self.router.route(frame, on));
            self.held = self.scanner.open.filter(|_| self.router.must_hold());
        }
        self.span.extend_from_slice(lines);
        if self.span.len() > MAX_REPLY {
            // Either the reply is too large, or a hook keeps tmux waiting while panes print.
            self.stop_holding(on);
        }
    }

    fn stop_holding(&mut self, on: &mut impl FnMut(Incoming<'_, T>)) {
        self.held = None;
        if let Some(waiter) = self.router.waiter() {
            waiter.request.framing = Framing::Streamed;
        }
        let span = mem::take(&mut self.span);
        self.take(&span, on);
    }

    /// Whether the stream, with what is set aside, has closed every block that it opened.
    fn is_between_blocks(&self) -> bool {
        let step = |open, (_, border)| match (open, border) {
            (None, Border::Begin(guard)) => Some(guard),
            (Some(open), Border::End { guard, .. }) if guard == open => None,
            _ => open,
        };
        borders(&self.span).fold(self.scanner.open, step).is_none()
    }

    /// Reads what was set aside, now that the sentinel has bounded it.
    fn release(&mut self, on: &mut impl FnMut(Incoming<'_, T>)) {
        let Some(first) = self.held.take().filter(|_| !self.span.is_empty()) else { return };
        let sentinel_begin =
            self.span[..self.span.len() - 1].rfind_byte(b'\n').map_or(0, |end| end + 1);
        if let Some(ends) = block_ends(first, &self.span[..sentinel_begin]) {
            let route = &mut |frame: Frame<'_>| self.router.route(frame, on);
            let mut start = 0;
            for End { place, failed } in ends {
                let body = self.span.get(start..place.start).unwrap_or_default();
                self.scanner.finish_block(body, failed, route);
                start = self.span.len() - self.scanner.scan(&self.span[place.end..], route).len();
            }
        } else {
            self.router.certain = false;
        }
        self.span.clear();
        self.span.shrink_to(KEPT_CAPACITY);
    }

    /// Whether `ESC \` after this much of a line is the tmux client's, and no part of some text.
    fn may_end_after(&mut self, line: &[u8]) -> bool {
        let in_output = line.starts_with(b"%output ") || line.starts_with(b"%extended-output ");
        let between_lines = line.is_empty() && self.router.late_printer().is_none();
        // A hook can keep the sentinel from ever coming. A captured pane could fake this.
        let shows =
            |waiter: &mut Waiter<T>| Habits::of_line(&waiter.request.line).has(Habits::SHOWS);
        let exits_while_held = line.is_empty()
            && self.span.lines().next_back().is_some_and(|last| last == b"%exit")
            && !self.router.waiter().is_some_and(shows)
            && self.is_between_blocks();
        self.server_died
            || exits_while_held
            || self.scanner.open.is_none() && (self.router.exiting || in_output || between_lines)
    }
}

/// The lines before and after tmux's complaint about `sentinel`.
fn split_at_sentinel<'a>(lines: &'a [u8], sentinel: &Sentinel) -> Option<(&'a [u8], &'a [u8])> {
    static COMPLAINT: LazyLock<Finder> =
        LazyLock::new(|| Finder::new("parse error: unknown command: "));
    let is_ours = |&at: &usize| lines[at + COMPLAINT.needle().len()..].starts_with(sentinel);
    let (before, from) = lines.split_at(COMPLAINT.find_iter(lines).find(is_ours)?);
    Some((before, first_line(from).1))
}
