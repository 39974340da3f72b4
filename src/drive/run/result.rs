//! What a run gives back.

use crate::drive::{OutputCursor, Printed};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Ending {
    /// The command ran to its end, with any status but 130.
    Finished,
    /// The status is 130, which is how a shell reports Ctrl-C.
    Interrupted,
    /// The shell itself exited, as after `exit`, or its pane was killed.
    ShellExited,
}

/// The status and output of [`Pane::run`](crate::Pane::run).
#[derive(Clone, Debug)]
pub struct RunOutput {
    pub(super) ending: Ending,
    pub(super) code: Option<i32>,
    pub(super) printed: Printed,
    pub(super) cursor: OutputCursor,
}

impl RunOutput {
    /// The exit status as the shell gave it, 128+n after a signal. It is `None` only if the shell
    /// went without a word, as when it is killed.
    pub fn code(&self) -> Option<i32> {
        self.code
    }

    /// Whether the status is zero.
    pub fn success(&self) -> bool {
        self.code == Some(0)
    }

    /// Whether the command finished, was interrupted, or took the shell with it.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// The output of both streams as [plain text](Printed::text), with no prompt and no echo of the
    /// command.
    pub fn text(&self) -> String {
        let mut text = self.printed.text();
        // The terminal echoes Ctrl-C, and some shells add a line end.
        let before = text.strip_suffix("^C").or(text.strip_suffix("^C\n"));
        if let Some(before) = before.filter(|_| self.ending == Ending::Interrupted) {
            text.truncate(before.len());
        }
        text
    }

    /// The output as the terminal got it: with escape sequences, and usually CR LF for LF.
    pub fn bytes(&self) -> &[u8] {
        self.printed.bytes()
    }

    /// How many bytes the command printed, counting those that were not kept.
    pub fn total_bytes(&self) -> u64 {
        self.printed.total_bytes()
    }

    /// Where the command's output ended, for a wait on a job that it left in the background. Call
    /// [`output_cursor`](crate::Pane::output_cursor) before the run, so that what follows is kept.
    pub fn cursor(&self) -> OutputCursor {
        self.cursor
    }

    /// Whether output is [missing](Printed::missed), as all is but the last [`Printed::LIMIT`] bytes.
    /// It is also true if the shell went without a word, since tmux can then drop the last of it.
    pub fn truncated(&self) -> bool {
        self.printed.missed()
    }
}
