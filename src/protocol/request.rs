//! A line for tmux, and what is known in advance about its answer.

use std::fmt;

use super::MAX_LINE;
use super::habits::Habits;
use crate::{Error, ErrorKind, Result};

/// One line in tmux's own syntax, checked so that it cannot end the connection.
#[derive(Clone, PartialEq, Eq)]
pub struct Request {
    pub(crate) line: Vec<u8>,
    pub(crate) framing: Framing,
    /// tmux gets this line only when it has answered all earlier ones, and gets no later one
    /// until it has answered this.
    pub(crate) alone: bool,
}

/// How the end of a reply is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    /// Exactly this many blocks, or fewer if one fails, and no text that could pose as protocol.
    /// Neighbours of this kind share a sentinel, which proves the count.
    Counted(usize),
    /// Any number of blocks. All but the first `trusted` may hold any text, so they are set aside
    /// until the sentinel has arrived, and events wait with them.
    Held { trusted: usize },
    /// Any number of blocks, from commands that may keep tmux's queue waiting. Events flow on.
    Streamed,
}

impl Request {
    /// Checks a line, given without its line end.
    pub fn new(line: impl Into<Vec<u8>>) -> Result<Self> {
        let mut request = Self::framed(line.into(), Framing::Held { trusted: 0 })?;
        let habits = Habits::of_line(&request.line);
        if habits.has(Habits::WAITS) && !habits.has(Habits::SHOWS) {
            request.framing = Framing::Streamed;
        }
        Ok(request)
    }

    pub(crate) fn framed(line: Vec<u8>, framing: Framing) -> Result<Self> {
        if line.len() > MAX_LINE {
            let message = format!("a command line is limited to {} MiB", MAX_LINE >> 20);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        if line.is_empty() {
            return Err(Error::invalid("an empty command line would detach the client"));
        }
        if line.contains(&0) {
            return Err(Error::invalid("tmux cannot take NUL in a command"));
        }
        if memchr::memchr3(b'\n', b'\r', 0xff, &line).is_some() {
            return Err(Error::invalid(
                r#"a command line cannot hold a raw LF, CR or 0xff: write "\n", "\r" or "\377""#,
            ));
        }
        Ok(Self { line, framing, alone: false })
    }

    /// A line that does nothing. Its reply shows that tmux has got that far.
    pub(crate) fn probe() -> Self {
        Self { line: b"#".to_vec(), framing: Framing::Streamed, alone: false }
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Request({} bytes)", self.line.len())
    }
}
