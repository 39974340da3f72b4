//! What an operation asks of tmux, as data that the gate can judge and guard.

use super::text::Text;
use super::{Reach, Slot, Step, Toolset};
use crate::protocol::{Framing, Request};
use crate::{Error, PaneId, Result};

/// The lines of one operation. They are queued together, and each runs even if an earlier one failed.
#[derive(Debug, Default)]
pub struct Plan {
    pub(crate) lines: Vec<Line>,
    /// A toolset that the arguments need, besides the operation's own.
    pub(crate) also_needs: Option<Toolset>,
    /// How far the arguments reach, where that is further than the operation's spec says.
    pub(crate) reach: Reach,
    /// The start of what is typed into a pane, so that a wait can tell its echo from new output.
    pub(crate) typed: Option<(PaneId, Text)>,
    /// The one line would block a connection, so it needs a tmux process of its own.
    pub(crate) waits: bool,
    /// A directory was made absolute from this process's own, which a remote server does not share.
    pub(super) local_only: bool,
    raw: Option<Request>,
}

/// Commands that tmux runs with nothing in between, up to the first that fails.
#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    pub(crate) steps: Vec<Step>,
    alone: bool,
}

impl Plan {
    pub(super) fn raw(request: Request) -> Self {
        Self { raw: Some(request), ..Self::default() }
    }

    pub(crate) fn then(mut self, line: impl Into<Line>) -> Self {
        self.lines.push(line.into());
        self
    }

    pub(crate) fn needing(self, wanted: bool, toolset: Toolset) -> Self {
        Self { also_needs: wanted.then_some(toolset).or(self.also_needs), ..self }
    }

    pub(crate) fn reaching(self, reach: Reach) -> Self {
        Self { reach: self.reach.max(reach), ..self }
    }

    pub(crate) fn check_place(&self, server_is_local: bool) -> Result<()> {
        if self.local_only && !server_is_local {
            return Err(Error::invalid("a directory on a remote server must be an absolute path"));
        }
        Ok(())
    }

    /// One request for each line.
    pub(crate) fn render(self) -> Result<Vec<Request>> {
        match self.raw {
            Some(request) => Ok(vec![request]),
            None => self.lines.iter().map(Line::render).collect(),
        }
    }
}

impl<T: Into<Line>> From<T> for Plan {
    fn from(line: T) -> Self {
        Self { lines: vec![line.into()], ..Self::default() }
    }
}

impl Line {
    pub(crate) fn then(mut self, steps: impl Into<Line>) -> Self {
        self.steps.extend(steps.into().steps);
        self
    }

    /// Keeps the line apart from every other, where tmux would crash on reading them together.
    pub(crate) fn alone(self) -> Self {
        Self { alone: true, ..self }
    }

    /// The line in tmux's syntax.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        self.write().0
    }

    pub(crate) fn render(&self) -> Result<Request> {
        let (line, framing) = self.write();
        Ok(Request { alone: self.alone, ..Request::framed(line, framing)? })
    }

    fn write(&self) -> (Vec<u8>, Framing) {
        let mut line = Vec::with_capacity(96);
        let mut framing = Framing::Counted(0);
        let mut write = |step: &Step| {
            if !line.is_empty() {
                line.extend_from_slice(b" ; ");
            }
            step.write(&mut line);
            framing = match framing {
                Framing::Counted(trusted) if step.unruly => Framing::Held { trusted },
                Framing::Counted(blocks) => Framing::Counted(blocks + 1),
                settled => settled,
            };
        };
        // The target last found to exist. Only an assertion is sure to leave that true: any other
        // command may fire a hook that lets other clients in.
        let mut found = None;
        for step in &self.steps {
            let place = |slot: Slot| (slot.target, slot.within, slot.index);
            if let Some(slot) = step.target.filter(|_| step.is_lenient())
                && found.replace(place(slot)) != Some(place(slot))
            {
                write(&Step::exists(slot));
            }
            write(step);
            found = match step.name {
                "has-session" => step.target.map(place),
                "if-shell" if step.branches.is_empty() => found,
                _ => None,
            };
        }
        (line, framing)
    }
}

impl From<Step> for Line {
    fn from(step: Step) -> Self {
        Self { steps: vec![step], alone: false }
    }
}

impl From<Option<Step>> for Line {
    fn from(step: Option<Step>) -> Self {
        step.into_iter().collect()
    }
}

impl<const N: usize> From<[Step; N]> for Line {
    fn from(steps: [Step; N]) -> Self {
        steps.into_iter().collect()
    }
}

impl FromIterator<Step> for Line {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self { steps: steps.into_iter().collect(), alone: false }
    }
}
