//! A pane's text.

use bstr::ByteVec;

use super::{Access, Answer, Operation, Plan, Spec, Step, catalogue};
use crate::{Error, PaneId, Result, Version};

/// Reads a pane's screen or history as text, with LF after each line.
///
/// Line 0 is the top of the screen, and line -1 the newest line of history. A line beyond either
/// end stands for the nearest one.
#[derive(Clone, Copy, Debug)]
pub struct Capture {
    pane: PaneId,
    start: i32,
    end: Option<i32>,
    colors: bool,
    join: bool,
}

impl Capture {
    /// The screen.
    pub fn screen(pane: PaneId) -> Self {
        Self { pane, start: 0, end: None, colors: false, join: false }
    }

    /// All the history, and then the screen.
    pub fn history(pane: PaneId) -> Self {
        Self::screen(pane).start(i32::MIN)
    }

    /// Starts at this line.
    #[must_use]
    pub fn start(self, line: i32) -> Self {
        Self { start: line, ..self }
    }

    /// Ends with this line.
    #[must_use]
    pub fn end(self, line: i32) -> Self {
        Self { end: Some(line), ..self }
    }

    /// Keeps colours and attributes, as escape sequences.
    #[must_use]
    pub fn colors(self) -> Self {
        Self { colors: true, ..self }
    }

    /// Joins lines that wrapped, and keeps the spaces that a program wrote at a line's end.
    #[must_use]
    pub fn join_wrapped(self) -> Self {
        Self { join: true, ..self }
    }
}

impl Operation for Capture {
    type Output = String;
    const SPEC: &'static Spec = &catalogue::CAPTURE_PANE;

    fn plan(&self, _: Version) -> Result<Plan> {
        if self.end.is_some_and(|end| end < self.start) {
            return Err(Error::invalid("a capture cannot end before it starts"));
        }
        // Outside this range, tmux silently falls back on the screen.
        let within = |line: i32| line.clamp(-i32::MAX, i16::MAX.into());
        let step = Step::on("capture-pane", self.pane, Access::Read).flag("-p").unruly();
        let step = step.number("-S", (self.start != 0).then(|| within(self.start)));
        let step = step.number("-E", self.end.map(within));
        Ok(step.flag_if(self.colors, "-e").flag_if(self.join, "-J").into())
    }

    fn decode(self, answer: Answer) -> Result<String> {
        Ok(answer.reply()?.into_bytes().into_string_lossy())
    }
}
