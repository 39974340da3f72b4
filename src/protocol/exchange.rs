//! Both halves of the protocol, for a program that does its own I/O.

use std::fmt;

use super::{Incoming, Matcher, Request, Sequencer};
use crate::{Error, ErrorKind, Result};

/// Pairs requests with replies on a control-mode stream that you read and write yourself.
///
/// 1. [`send`](Self::send) a request, with a token of your choice.
/// 2. Write to tmux all that [`transmit`](Self::transmit) gives, after each `send` and each `feed`.
///    On a pty, wait first for tmux's first byte, since the terminal echoes until then.
/// 3. [`feed`](Self::feed) it whatever you read. Each token comes back once, with its outcome.
/// 4. If the stream stops before control mode has ended, call [`close`](Self::close).
///
/// ```
/// use tmux_control::protocol::{Exchange, Incoming, Request};
///
/// let mut exchange = Exchange::new();
/// exchange.send("greeting", Request::new("display-message -p hi")?);
/// assert!(exchange.transmit().starts_with(b"display-message -p hi\n"));
///
/// let mut failed = Vec::new();
/// let after = exchange.feed(b"%exit\r\n\x1b\\$ ", |incoming| {
///     if let Incoming::Reply { token, result: Err(_) } = incoming {
///         failed.push(token);
///     }
/// })?;
/// assert_eq!(after, Some(&b"$ "[..]));
/// assert_eq!(failed, ["greeting"]);
/// # Ok::<(), tmux_control::Error>(())
/// ```
pub struct Exchange<T> {
    sequencer: Sequencer<T>,
    matcher: Matcher<T>,
    ended: bool,
}

impl<T> Exchange<T> {
    /// An exchange at the start of a stream.
    pub fn new() -> Self {
        Self { sequencer: Sequencer::new(usize::MAX), matcher: Matcher::new(), ended: false }
    }

    /// Queues a request.
    pub fn send(&mut self, token: T, request: Request) {
        self.sequencer.push(token, request);
    }

    /// The bytes to write to tmux now, if any.
    pub fn transmit(&mut self) -> Vec<u8> {
        let mut wire = Vec::new();
        while !self.ended {
            let length = wire.len();
            self.sequencer.launch(&mut wire, self.matcher.groups(), |_| true);
            if wire.len() == length {
                break;
            }
        }
        wire
    }

    /// Hands out all that `bytes` completes.
    ///
    /// Once `tmux -CC` has ended control mode, unanswered requests fail, and this gives back the
    /// bytes that follow: they are the terminal's again. It fails only on a line longer than
    /// [`MAX_LINE`](super::MAX_LINE).
    pub fn feed<'a>(
        &mut self,
        bytes: &'a [u8],
        mut on_incoming: impl FnMut(Incoming<'_, T>),
    ) -> Result<Option<&'a [u8]>> {
        let unanswered = self.matcher.groups().len();
        let after = match self.ended {
            true => Some(bytes),
            false => self.matcher.feed_until_end(bytes, &mut on_incoming)?,
        };
        for _ in self.matcher.groups().len()..unanswered {
            self.sequencer.group_answered();
        }
        if after.is_some() {
            self.close(on_incoming);
        }
        Ok(after)
    }

    /// Ends control mode, and fails every request that has no outcome yet.
    pub fn close(&mut self, mut on_incoming: impl FnMut(Incoming<'_, T>)) {
        self.ended = true;
        self.matcher.finish(&mut on_incoming);
        let sent = self.matcher.drain().map(|token| (token, true));
        for (token, was_sent) in sent.chain(self.sequencer.drain().map(|token| (token, false))) {
            let error = Error::new(ErrorKind::Disconnected, "control mode has ended");
            on_incoming(Incoming::Reply { token, result: Err(error.with_may_have_run(was_sent)) });
        }
    }
}

impl<T> Default for Exchange<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Exchange<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Exchange").field("ended", &self.ended).finish_non_exhaustive()
    }
}
