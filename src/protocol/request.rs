//! A line for tmux, and what is known in advance about its answer.

use std::fmt;

use bstr::ByteSlice;

use super::MAX_LINE;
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
        let waits = request.mentions(&[
            "run",
            "if",
            "wait",
            "source",
            "popup",
            "menu",
            "confirm",
            "command-p",
            "displayp",
            "display-p",
        ]);
        if waits && !request.mentions(&["cap", "showb", "show-b"]) {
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

    /// Whether text outside a block can be this request's. Otherwise it is a hook's.
    pub(super) fn may_print_late(&self) -> bool {
        // A line that starts otherwise may call an alias, and so run anything.
        const PROMPT_VERBS: [&str; 24] = [
            "break", "capture", "clear", "delete", "display", "has", "join", "kill", "link",
            "list", "move", "new", "paste", "refresh", "rename", "resize", "respawn", "select",
            "send", "set", "show", "split", "swap", "wait",
        ];
        let name = self.line.trim_start_with(|c| c == '"' || c == ' ');
        !matches!(self.framing, Framing::Counted(_))
            && (self.mentions(&["run", "if", "source", "load", "save"])
                || !PROMPT_VERBS.iter().any(|verb| name.starts_with_str(verb)))
    }

    /// Whether some word starts like one of these. tmux takes any prefix of a command's name, and
    /// commands nest inside arguments, so this errs towards yes.
    pub(super) fn mentions(&self, stems: &[&str]) -> bool {
        self.line
            .split(|&byte| !byte.is_ascii_lowercase() && byte != b'-')
            .any(|word| stems.iter().any(|stem| word.starts_with_str(stem)))
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Request({} bytes)", self.line.len())
    }
}
