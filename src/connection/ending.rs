//! Why a connection ended, in tmux's own words where it gave any.

use std::time::Duration;

use bstr::ByteSlice;
use nix::sys::wait::WaitStatus;

use super::Child;
use crate::{Error, ErrorKind};

/// How much of the text before the handshake is kept. A login banner comes first, the cause last.
const KEPT_TEXT: usize = 8 << 10;

/// What made the reader stop.
pub(super) enum Ending {
    StreamEnded,
    /// The client was dropped, and tmux did not leave in time.
    Abandoned,
    Silent(Duration),
    Failed(Error),
}

/// What tmux said that may explain an ending.
#[derive(Default)]
pub(super) struct LastWords {
    exit_reason: Vec<u8>,
    /// The first command of tmux's command line to fail.
    failure: Option<Error>,
    text: Vec<u8>,
}

impl LastWords {
    pub(super) fn note_exit(&mut self, reason: &[u8]) {
        reason.clone_into(&mut self.exit_reason);
    }

    pub(super) fn note_failure(&mut self, words: &[u8]) {
        // Errors in the configuration file can share the block.
        let mut lines = words.lines().filter(|line| !line.starts_with(b"%config-error "));
        self.failure.get_or_insert_with(|| Error::tmux(lines.next_back().unwrap_or(words)));
    }

    pub(super) fn note_text(&mut self, line: &[u8]) {
        self.text.extend_from_slice(line.strip_prefix(b"\x1b\\").unwrap_or(line));
        self.text.push(b'\n');
        self.text.drain(..self.text.len().saturating_sub(KEPT_TEXT));
    }

    /// Ends the process too.
    pub(super) fn explain(
        self,
        ending: Ending,
        mut child: Option<Child>,
        opening: bool,
        dropped: bool,
    ) -> Error {
        let disconnected = |message: String| Error::new(ErrorKind::Disconnected, message);
        let status = match ending {
            Ending::StreamEnded => child.as_mut().and_then(Child::finish),
            Ending::Abandoned => None,
            Ending::Silent(limit) => {
                return disconnected(format!("the link to tmux was silent for {limit:?}"));
            }
            Ending::Failed(error) => return disconnected(error.to_string()),
        };
        if dropped {
            return disconnected("the client was dropped".into());
        }
        if let Some(failure) = self.failure.filter(|_| opening) {
            return failure;
        }
        let stderr = child.as_ref().map_or(&[][..], |child| &child.complaint);
        let text = if opening { &self.text[..] } else { &[] };
        let clean_exit = matches!(status, Some(WaitStatus::Exited(_, 0)));
        let said =
            [text, if clean_exit && !opening { &[] } else { stderr }, &self.exit_reason].concat();
        disconnected(match (said.trim_ascii().to_str_lossy(), status) {
            (_, Some(WaitStatus::Signaled(_, signal, _))) => {
                format!("the tmux client was killed by {signal}")
            }
            (words, _) if !words.is_empty() => words.replace("\r\n", "\n"),
            (_, Some(WaitStatus::Exited(_, code @ 1..))) => {
                format!("the tmux client exited with status {code}")
            }
            _ => "the tmux client was detached, or its session or server ended".into(),
        })
    }
}
