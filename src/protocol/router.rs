//! Gives each frame to the request that it answers, or hands it out as an event.

use std::collections::VecDeque;
use std::{fmt, mem};

use super::frame::Border;
use super::habits::Habits;
use super::sequencer::Group;
use super::waiter::Waiter;
use super::{Frame, Framing, Guard, MAX_REPLY, Notification, Position, Reply};
use crate::{PaneId, Result};

/// What an [`Exchange`](super::Exchange) makes of the stream.
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Incoming<'a, T> {
    /// The exact bytes that a pane's program wrote.
    Output { pane: PaneId, bytes: &'a [u8], position: Position },
    /// Something happened on the server.
    Notification { notification: Notification, position: Position },
    /// The one outcome of the request that was sent with `token`.
    Reply { token: T, result: Result<Reply> },
    /// A block that answers no request: a hook's, or one for the command line that started tmux.
    Unrequested { bytes: &'a [u8], failed: bool },
    /// The tmux client says that it is leaving. `reason` is empty for an orderly exit.
    Exit { reason: &'a [u8] },
}

impl<T> fmt::Debug for Incoming<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Output { pane, bytes, .. } => write!(f, "Output({pane}, {} bytes)", bytes.len()),
            Self::Notification { notification, .. } => notification.fmt(f),
            Self::Reply { result, .. } => {
                write!(f, "Reply({:?})", result.as_ref().map_err(|e| e.kind()))
            }
            Self::Unrequested { bytes, .. } => write!(f, "Unrequested({} bytes)", bytes.len()),
            Self::Exit { reason } => write!(f, "Exit({})", reason.escape_ascii()),
        }
    }
}

pub(super) struct Router<T> {
    pub(super) groups: VecDeque<Group<T>>,
    /// Which waiter of the oldest group gets the next block.
    turn: usize,
    /// The latest block to open.
    pub(super) block: Option<Guard>,
    /// Whether that block is still open and empty.
    awaiting_body: bool,
    /// The blocks that have closed since the oldest group's turn came.
    closed: Vec<Guard>,
    /// False once there is a sign that a block was cut short or made up.
    pub(super) certain: bool,
    pub(super) exiting: bool,
    unrequested: Vec<u8>,
    pub(super) next: Position,
}

impl<T> Router<T> {
    pub(super) fn new() -> Self {
        Self {
            groups: VecDeque::new(),
            turn: 0,
            block: None,
            awaiting_body: false,
            closed: Vec::new(),
            certain: true,
            exiting: false,
            unrequested: Vec::new(),
            next: Position::default(),
        }
    }

    #[inline]
    pub(super) fn route(&mut self, frame: Frame<'_>, on: &mut impl FnMut(Incoming<'_, T>)) {
        match frame {
            Frame::Output { pane, bytes, .. } => {
                on(Incoming::Output { pane, bytes, position: self.advance() });
            }
            Frame::Begin(guard) => {
                (self.block, self.awaiting_body, self.exiting) = (Some(guard), true, false);
                self.unrequested.clear();
            }
            Frame::Body(lines) => self.body(lines),
            Frame::End { failed } => self.end(failed, on),
            Frame::Notification(notification) => {
                // From tmux 3.6, this is how `source-file` reports a syntax error.
                if let Notification::ConfigError { text } = &notification
                    && let Some(waiter) = self.waiter()
                    && waiter.late_habits().has(Habits::PARSES_LATE)
                {
                    waiter.push_late(text.as_bytes(), true);
                }
                self.notify(notification, on);
            }
            Frame::Text(line) => self.text(line, on),
            Frame::Exit { reason } => {
                self.exiting = true;
                if let Some(waiter) = self.late_printer() {
                    waiter.push_late([b"%exit ", reason].concat().trim_ascii_end(), false);
                }
                on(Incoming::Exit { reason });
            }
        }
    }

    /// Resolves the oldest group. The block that has just opened is its sentinel's.
    pub(super) fn settle(&mut self, on: &mut impl FnMut(Incoming<'_, T>)) {
        let Some(group) = self.groups.pop_front() else { return };
        let counted = |waiter: &Waiter<T>| matches!(waiter.request.framing, Framing::Counted(_));
        let all_came = !group.waiters[self.turn..].iter().any(counted);
        let certain = mem::replace(&mut self.certain, true) && self.awaiting_body && all_came;
        (self.turn, self.block, self.awaiting_body) = (0, None, false);
        self.closed.clear();
        for waiter in group.waiters {
            let (token, result) = waiter.resolve(certain, self.next);
            on(Incoming::Reply { token, result });
        }
    }

    /// The request whose turn it is.
    pub(super) fn waiter(&mut self) -> Option<&mut Waiter<T>> {
        self.groups.front_mut()?.waiters.get_mut(self.turn)
    }

    /// Whether the open block may hold any text at all.
    pub(super) fn must_hold(&mut self) -> bool {
        self.owner().is_some_and(|waiter| {
            matches!(waiter.request.framing, Framing::Held { trusted } if waiter.blocks() >= trusted)
        })
    }

    /// The request, if any, that may now print any text outside a block.
    pub(super) fn late_printer(&mut self) -> Option<&mut Waiter<T>> {
        self.owner().filter(|waiter| waiter.late_habits().has(Habits::PRINTS_LATE))
    }

    /// The request that the latest block belongs to.
    fn owner(&mut self) -> Option<&mut Waiter<T>> {
        self.block.filter(|guard| guard.requested).and_then(|_| self.waiter())
    }

    fn body(&mut self, lines: &[u8]) {
        self.awaiting_body = false;
        if let Some(waiter) = self.owner() {
            waiter.push_body(lines);
        } else if self.unrequested.len() + lines.len() <= MAX_REPLY {
            self.unrequested.extend_from_slice(lines);
        }
    }

    fn end(&mut self, failed: bool, on: &mut impl FnMut(Incoming<'_, T>)) {
        self.awaiting_body = false;
        let (position, expecting) = (self.next, !self.groups.is_empty());
        self.closed.extend(self.block.filter(|_| expecting));
        let Some(waiter) = self.owner() else {
            let surplus = expecting && self.block.is_some_and(|guard| guard.requested);
            self.certain &= !surplus;
            return on(Incoming::Unrequested { bytes: &mem::take(&mut self.unrequested), failed });
        };
        let notifications = waiter.end_block(failed, position);
        if waiter.is_complete() {
            self.turn += 1;
        }
        for notification in notifications {
            self.notify(notification, on);
        }
    }

    fn text(&mut self, line: &[u8], on: &mut impl FnMut(Incoming<'_, T>)) {
        // A block that closes twice was cut short the first time.
        if let Some(Border::End { guard, .. }) = Border::parse(line) {
            self.certain &= !self.closed.contains(&guard);
        }
        let after_hook = self.owner().is_none();
        if !self.waiter().is_some_and(|waiter| waiter.claim_late(line, after_hook)) {
            // A leaving client writes into the server's stream, and can spoil a block's first line.
            let lost =
                matches!(Border::parse(line), Some(Border::End { guard, .. }) if guard.requested);
            self.certain &= !lost || self.groups.is_empty();
            self.notify(Notification::Unknown { line: line.to_vec() }, on);
        }
    }

    fn notify(&mut self, notification: Notification, on: &mut impl FnMut(Incoming<'_, T>)) {
        on(Incoming::Notification { notification, position: self.advance() });
    }

    fn advance(&mut self) -> Position {
        self.next.0 += 1;
        Position(self.next.0 - 1)
    }
}
