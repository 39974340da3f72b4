//! Which window and pane are active.

use super::operation::action;
use super::{Access, Direction, Slot, Step};
use crate::{PaneId, Result, SessionId, Version, WindowId};

/// Makes a window its session's active one.
#[derive(Clone, Copy, Debug)]
pub struct SelectWindow(&'static str, Slot);

impl SelectWindow {
    /// This window. If several sessions hold it, say which with [`in_session`](Self::in_session).
    pub fn new(window: WindowId) -> Self {
        Self("select-window", Slot::new(window, Access::Select))
    }

    /// This window of this session.
    pub fn in_session(session: SessionId, window: WindowId) -> Self {
        Self("select-window", Slot::new(window, Access::Select).within(Some(session)))
    }

    /// The one after the active window.
    pub fn next(session: SessionId) -> Self {
        Self("next-window", Slot::new(session, Access::Change))
    }

    /// The one before the active window.
    pub fn previous(session: SessionId) -> Self {
        Self("previous-window", Slot::new(session, Access::Change))
    }

    /// The one that was active before.
    pub fn last(session: SessionId) -> Self {
        Self("last-window", Slot::new(session, Access::Change))
    }

    fn lines(&self, _: Version) -> Result<Step> {
        Ok(Step::new(self.0).target(self.1))
    }
}

action!(SelectWindow, SELECT_WINDOW);

/// Makes a pane its window's active one.
#[derive(Clone, Copy, Debug)]
pub struct SelectPane(Slot, Option<&'static str>);

impl SelectPane {
    /// This pane.
    pub fn new(pane: PaneId) -> Self {
        Self(Slot::new(pane, Access::Arrange), None)
    }

    /// The neighbour on one side of this pane, going round at the window's edge. With no
    /// neighbour, nothing changes.
    pub fn beside(pane: PaneId, side: Direction) -> Self {
        Self(Slot::new(pane, Access::Arrange), Some(side.flag()))
    }

    /// The one that was active before, in this window.
    pub fn last(window: WindowId) -> Self {
        Self(Slot::new(window, Access::Arrange), Some("-l"))
    }

    fn lines(&self, _: Version) -> Result<Step> {
        Ok(Step::new("select-pane").target(self.0).with(self.1, Step::flag))
    }
}

action!(SelectPane, SELECT_PANE);

/// Takes a pane out of copy mode or any other mode, so that it accepts input again.
#[derive(Clone, Copy, Debug)]
pub struct LeaveMode(pub PaneId);

impl LeaveMode {
    fn lines(&self, _: Version) -> Result<Step> {
        Ok(Step::on("copy-mode", self.0, Access::Change).flag("-q"))
    }
}

action!(LeaveMode, LEAVE_MODE);
