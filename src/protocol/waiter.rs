//! One request's reply, while it is gathered.

use std::cell::OnceCell;
use std::ops::Range;

use bstr::ByteSlice;

use super::complaint::{is_complaint, is_config_error};
use super::habits::{Habits, Outline};
use super::{Framing, MAX_REPLY, Notification, Position, Reply, Request};
use crate::{Error, ErrorKind, Result};

pub(super) struct Waiter<T> {
    token: T,
    pub(super) request: Request,
    /// Few replies hold anything that calls for it.
    outline: OnceCell<Box<Outline>>,
    reply: Reply,
    /// Where the first complaint stands in the reply.
    complaint: Option<Range<usize>>,
    too_large: bool,
}

impl<T> Waiter<T> {
    pub(super) fn new(token: T, request: Request) -> Self {
        let (outline, reply) = Default::default();
        Self { token, request, outline, reply, complaint: None, too_large: false }
    }

    pub(super) fn into_token(self) -> T {
        self.token
    }

    pub(super) fn blocks(&self) -> usize {
        self.reply.ends.len()
    }

    /// Whether no more blocks can be this request's.
    pub(super) fn is_complete(&self) -> bool {
        matches!(self.request.framing, Framing::Counted(blocks) if self.blocks() == blocks || self.complaint.is_some())
    }

    pub(super) fn push_body(&mut self, lines: &[u8]) {
        self.too_large |= self.reply.bytes.len() + lines.len() > MAX_REPLY;
        if !self.too_large {
            self.reply.bytes.extend_from_slice(lines);
        }
    }

    /// Closes a block, and gives the notifications that tmux put inside it.
    pub(super) fn end_block(&mut self, failed: bool, position: Position) -> Vec<Notification> {
        let start = self.reply.ends.last().copied().unwrap_or(0);
        let block = &self.reply.bytes[start..];
        let notifications =
            self.flow_changes(block).or_else(|| self.message(block)).unwrap_or_default();
        if !notifications.is_empty() {
            self.reply.bytes.truncate(start);
        }
        if failed {
            self.complaint.get_or_insert(start..self.reply.bytes.len());
        }
        self.reply.ends.push(self.reply.bytes.len());
        self.reply.position = Position(position.0 + notifications.len() as u64);
        notifications
    }

    /// What the command of the latest block may yet do.
    pub(super) fn late_habits(&self) -> Habits {
        match (self.request.framing, self.blocks().checked_sub(1)) {
            (Framing::Counted(_), _) | (_, None) => Habits::default(),
            (_, Some(latest)) => self.outline().possible(latest),
        }
    }

    /// Takes a line that came outside a block, if it can be this request's.
    pub(super) fn claim_late(&mut self, line: &[u8], after_hook: bool) -> bool {
        let habits = self.late_habits();
        // `source-file` reports syntax errors last, when its commands and their hooks have run.
        let failed = is_complaint(line, habits) && (!after_hook || is_config_error(line));
        let claimed = failed || !after_hook && habits.has(Habits::PRINTS_LATE);
        if claimed {
            self.push_late(line, failed);
        }
        claimed
    }

    /// Adds a line that came after the latest block.
    pub(super) fn push_late(&mut self, line: &[u8], failed: bool) {
        let start = self.reply.bytes.len();
        self.push_body(line);
        self.push_body(b"\n");
        let end = self.reply.bytes.len();
        if let Some(block_end) = self.reply.ends.last_mut() {
            *block_end = end;
        }
        if failed {
            self.complaint.get_or_insert(start..end);
        }
    }

    /// The outcome. Unless the stream was `certain`, the blocks may not be this request's. A reply
    /// with no block stands at `now`.
    pub(super) fn resolve(mut self, certain: bool, now: Position) -> (T, Result<Reply>) {
        if self.blocks() == 0 {
            self.reply.position = now;
        }
        let error = if !certain {
            Error::protocol("text that imitates control mode made tmux's reply ambiguous")
        } else if self.too_large {
            let message = format!("a reply is limited to {} MiB", MAX_REPLY >> 20);
            Error::new(ErrorKind::TooLarge, message)
        } else if let Some(complaint) = self.complaint {
            let words = &self.reply.bytes[complaint];
            let unparsed = self.reply.ends.len() == 1 && words.starts_with(b"parse error: ");
            let error = Error::tmux(words).with_may_have_run(!unparsed).with_detail(self.reply);
            return (self.token, Err(error));
        } else {
            return (self.token, Ok(self.reply));
        };
        (self.token, Err(error.with_may_have_run(true)))
    }

    /// Reads a block that holds only the `%pause` and `%continue` that this request asked for.
    fn flow_changes(&self, block: &[u8]) -> Option<Vec<Notification>> {
        if !block.starts_with(b"%pause") && !block.starts_with(b"%continue") {
            return None;
        }
        let flow_change = |line| match Notification::parse(line)? {
            change @ (Notification::Paused { .. } | Notification::Continued { .. }) => Some(change),
            _ => None,
        };
        let asked = self.outline().notifies(self.blocks(), Habits::PAUSES);
        asked.then(|| block.lines().map(flow_change).collect())?
    }

    /// Reads the block of a `display-message` that was shown to this client and not printed.
    fn message(&self, block: &[u8]) -> Option<Vec<Notification>> {
        let text = block.strip_prefix(b"%message ")?.strip_suffix(b"\n")?;
        let asked = self.outline().notifies(self.blocks(), Habits::MESSAGES);
        asked.then(|| vec![Notification::Message { text: text.to_str_lossy().into() }])
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Box::new(Outline::new(&self.request.line)))
    }
}
