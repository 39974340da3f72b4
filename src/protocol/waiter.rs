//! One request's reply, while it is gathered.

use std::io;
use std::ops::Range;

use bstr::ByteSlice;

use super::{Framing, MAX_REPLY, Notification, Position, Reply, Request};
use crate::{Error, ErrorKind, Result};

pub(super) struct Waiter<T> {
    token: T,
    pub(super) request: Request,
    reply: Reply,
    /// Where the first complaint stands in the reply.
    complaint: Option<Range<usize>>,
    too_large: bool,
}

impl<T> Waiter<T> {
    pub(super) fn new(token: T, request: Request) -> Self {
        Self { token, request, reply: Reply::default(), complaint: None, too_large: false }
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

    /// Adds a line that came after the latest block.
    pub(super) fn push_late(&mut self, line: &[u8], is_complaint: bool) {
        let start = self.reply.bytes.len();
        self.push_body(line);
        self.push_body(b"\n");
        let end = self.reply.bytes.len();
        if let Some(block_end) = self.reply.ends.last_mut() {
            *block_end = end;
        }
        if is_complaint || self.reports_failure(line) {
            self.complaint.get_or_insert(start..end);
        }
    }

    /// The outcome. Unless the stream was `certain`, the blocks may not be this request's.
    pub(super) fn resolve(self, certain: bool) -> (T, Result<Reply>) {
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
        let asked_for = |line| {
            let notification = Notification::parse(line)?;
            let argument = match notification {
                Notification::Paused { pane } => format!("{pane}:pause"),
                Notification::Continued { pane } => format!("{pane}:continue"),
                _ => return None,
            };
            // A pane that is captured on the same line can show these words too.
            let before = self.request.line.find(argument).map(|at| &self.request.line[..at]);
            let its_turn =
                before.is_some_and(|text| text.find_iter(" ; ").count() == self.blocks());
            let asked = before.is_some() || self.request.mentions(&["refresh"]);
            (its_turn || asked && !self.request.mentions(&["cap"])).then_some(notification)
        };
        block.lines().map(asked_for).collect()
    }

    /// Reads the block of a `display-message` that was shown to this client and not printed.
    fn message(&self, block: &[u8]) -> Option<Vec<Notification>> {
        let text = block.strip_prefix(b"%message ")?.strip_suffix(b"\n")?.to_str_lossy().into();
        let prints = self.request.mentions(&["-p", "-lp", "cap", "show", "list"]);
        (self.request.mentions(&["display"]) && !prints)
            .then(|| vec![Notification::Message { text }])
    }

    /// Some commands report `%end` and fail afterwards, in a line of plain text.
    fn reports_failure(&self, line: &[u8]) -> bool {
        let before_number = line.trim_end_with(|c| c.is_ascii_digit());
        if before_number.ends_with(b"' returned ")
            || before_number.ends_with(b"' terminated by signal ")
        {
            return true;
        }
        // `run-shell` alone prints late when all is well. An alias hides the command's name, so
        // then the wording must tell.
        !self.request.mentions(&["run"])
            && (self.request.mentions(&["if", "source", "load", "save"]) || names_a_fault(line))
    }
}

/// Whether a line holds `FILE:LINE: ` or the system's text for a file error.
fn names_a_fault(line: &[u8]) -> bool {
    let is_place = |text: &[u8]| text.trim_end_with(|c| c.is_ascii_digit()).ends_with(b":");
    let is_os_error = |code| {
        let text = io::Error::from_raw_os_error(code).to_string();
        line.split_str(": ").any(|part| text.split(" (").next() == part.to_str().ok())
    };
    line.split_once_str(": ").is_some_and(|(start, _)| is_place(start) || (1..=40).any(is_os_error))
}
