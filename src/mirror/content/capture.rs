//! The two steps that join a pane's content to its output.
//!
//! Output can overtake the reply to a capture, so the reply's place in the stream proves nothing.
//! Once a pause has been answered, though, no older output can come, and the line that captures
//! also lifts the pause with no read of the pane in between.

use super::filter::Filter;
use super::paint::Grid;
use super::seed::Snapshot;
use super::state::{FORMAT, PaneState};
use super::unrevealed::Unrevealed;
use crate::command::{Access, Answer, Line, Plan, Spec, Step, catalogue};
use crate::protocol::unescape::unescape;
use crate::{Error, Operation, PaneId, Result, Version};

/// Changes how tmux treats this connection. To pause or resume a missing pane is no error.
pub(in crate::mirror) struct Flow(Step);

impl Flow {
    pub(in crate::mirror) fn pause(panes: impl IntoIterator<Item = PaneId>) -> Self {
        Self::new(panes, "pause")
    }

    pub(super) fn resume(panes: impl IntoIterator<Item = PaneId>) -> Self {
        Self::new(panes, "continue")
    }

    fn new(panes: impl IntoIterator<Item = PaneId>, action: &str) -> Self {
        let add = |step: Step, pane| step.option("-A", format!("{pane}:{action}"));
        Self(panes.into_iter().fold(Step::new("refresh-client"), add))
    }

    /// Has tmux pause a pane whose output has waited this long, where it would buffer for minutes.
    pub(in crate::mirror) fn pause_after(seconds: u32) -> Self {
        Self(Step::new("refresh-client").option("-f", format!("pause-after={seconds}")))
    }

    /// Makes the connection's size count for nothing again.
    pub(in crate::mirror) fn ignore_size() -> Self {
        Self(Step::new("refresh-client").option("-f", "ignore-size"))
    }
}

impl Operation for Flow {
    type Output = ();
    const SPEC: &'static Spec = &catalogue::MIRROR;

    fn plan(&self, _: Version) -> Result<Plan> {
        Ok(self.0.clone().into())
    }

    fn decode(self, answer: Answer) -> Result<()> {
        answer.done()
    }
}

/// Captures a paused pane and lets its output go on.
pub(super) struct TakeSeed {
    pub(super) pane: PaneId,
    pub(super) history: usize,
    pub(super) unrevealed: Unrevealed,
}

pub(super) struct Seed {
    pub(super) cols: u16,
    pub(super) rows: u16,
    pub(super) bytes: Vec<u8>,
    pub(super) filter: Filter,
}

impl Operation for TakeSeed {
    type Output = Seed;
    const SPEC: &'static Spec = &catalogue::MIRROR;

    fn plan(&self, version: Version) -> Result<Plan> {
        let on_pane = |command| Step::on(command, self.pane, Access::Read).flag("-p");
        let capture = |flags| on_pane("capture-pane").flag(flags).unruly();
        let written = |flags| capture(flags).flag_if(version.captures_erased_cells(), "-T");
        let history = self.history.min(i32::MAX as usize);
        let history =
            (history > 0).then(|| capture("-eJ -E -1").option("-S", format!("-{history}")));
        let line = Line::from([
            on_pane("display-message").data(FORMAT.as_str()),
            capture("-PC"),
            capture("-eN"),
            written("-N -S -1"),
            capture("-J -S -1"),
            capture("-aqeN"),
            written("-aqN"),
            capture("-aqJ"),
        ]);
        Ok(line.then(history).then(Flow::resume([self.pane]).0).into())
    }

    fn decode(self, answer: Answer) -> Result<Seed> {
        let version = answer.version;
        let reply = answer.reply()?;
        // Guards print nothing, and a capture prints at least a line end.
        let mut blocks = reply.blocks().filter(|block| !block.is_empty());
        let unreadable =
            || Error::protocol(format!("tmux's account of {} is cut short", self.pane));
        let mut next = || blocks.next().ok_or_else(unreadable);
        let snapshot = Snapshot {
            version,
            state: PaneState::parse(next()?).ok_or_else(unreadable)?,
            unfinished: unescape(next()?.strip_suffix(b"\n").unwrap_or_default(), &mut Vec::new())
                .to_vec(),
            screen: Grid { styled: next()?, written: next()?, joined: next()? },
            hidden: Grid { styled: next()?, written: next()?, joined: next()? },
            history: (self.history > 0).then(next).transpose()?,
        };
        let (bytes, filter) = snapshot.seed(self.unrevealed);
        Ok(Seed { cols: snapshot.state.cols, rows: snapshot.state.rows, bytes, filter })
    }
}
