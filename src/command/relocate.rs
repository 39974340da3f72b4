//! Moves windows and panes. None of these changes which window a person is looking at, unless it
//! takes that window away.

use super::kill::removing;
use super::name::window_name;
use super::operation::action;
use super::row::{Cells, Row, describe};
use super::text::Text;
use super::{Access, Answer, Arg, Direction, Operation, Placement, Plan, Size, Slot, Spec, Step};
use super::{Target, catalogue};
use crate::{PaneId, Result, SessionId, Version, WindowId};

fn swap(name: &'static str, one: impl Into<Target>, other: impl Into<Target>) -> Step {
    Step::on(name, other, Access::Arrange).source(Slot::new(one, Access::Arrange))
}

/// Makes two windows change places.
#[derive(Clone, Copy, Debug)]
pub struct SwapWindow(pub WindowId, pub WindowId);

impl SwapWindow {
    fn lines(&self, _: Version) -> Result<Step> {
        Ok(swap("swap-window", self.0, self.1))
    }
}

action!(SwapWindow, SWAP_WINDOW);

/// Makes two panes change places.
#[derive(Clone, Copy, Debug)]
pub struct SwapPane(pub PaneId, pub PaneId);

impl SwapPane {
    fn lines(&self, _: Version) -> Result<Step> {
        Ok(swap("swap-pane", self.0, self.1).flag("-d"))
    }
}

action!(SwapPane, SWAP_PANE);

/// Moves a window to another session or index. A session ends with its last window.
#[derive(Clone, Copy, Debug)]
pub struct MoveWindow {
    window: Slot,
    to: SessionId,
    index: Option<u32>,
}

impl MoveWindow {
    /// Moves it to the first free index of a session.
    pub fn new(window: WindowId, to: SessionId) -> Self {
        Self { window: Slot::new(window, Access::Take), to, index: None }
    }

    /// Moves it to this index, which must be free.
    #[must_use]
    pub fn index(self, index: u32) -> Self {
        Self { index: Some(index), ..self }
    }

    /// Says which session it leaves, if several hold it.
    #[must_use]
    pub fn out_of(self, session: SessionId) -> Self {
        Self { window: self.window.within(Some(session)), ..self }
    }

    fn lines(&self, _: Version) -> Result<Plan> {
        let step = into_session("move-window", self.window, self.to, self.index);
        Ok(removing(self.window, Some(self.to), step))
    }
}

action!(MoveWindow, MOVE_WINDOW);

fn into_session(name: &'static str, source: Slot, to: SessionId, index: Option<u32>) -> Step {
    Step::new(name).source(source).target(Slot::new(to, Access::Change).at(index)).flag("-d")
}

/// Makes a window appear in one more session.
#[derive(Clone, Copy, Debug)]
pub struct LinkWindow {
    window: WindowId,
    to: SessionId,
    index: Option<u32>,
}

impl LinkWindow {
    /// Links it at the first free index of a session.
    pub fn new(window: WindowId, to: SessionId) -> Self {
        Self { window, to, index: None }
    }

    /// Links it at this index, which must be free.
    #[must_use]
    pub fn index(self, index: u32) -> Self {
        Self { index: Some(index), ..self }
    }

    fn lines(&self, _: Version) -> Result<Step> {
        Ok(into_session(
            "link-window",
            Slot::new(self.window, Access::Arrange),
            self.to,
            self.index,
        ))
    }
}

action!(LinkWindow, LINK_WINDOW);

/// Takes a window out of one session. It fails if no other session holds the window.
#[derive(Clone, Copy, Debug)]
pub struct UnlinkWindow(pub WindowId, pub SessionId);

impl UnlinkWindow {
    fn lines(&self, _: Version) -> Result<Plan> {
        let slot = Slot::new(self.0, Access::Take).within(Some(self.1));
        Ok(removing(slot, None, Step::new("unlink-window").target(slot)))
    }
}

action!(UnlinkWindow, UNLINK_WINDOW);

/// Moves a pane next to another, in any window. A window ends with its last pane.
#[derive(Clone, Copy, Debug)]
pub struct JoinPane {
    pane: PaneId,
    side: Direction,
    of: PaneId,
    size: Option<Size>,
}

impl JoinPane {
    /// Puts `pane` on one side of the pane `of`.
    pub fn new(pane: PaneId, side: Direction, of: PaneId) -> Self {
        Self { pane, side, of, size: None }
    }

    /// Gives the moved pane this size, instead of half.
    #[must_use]
    pub fn size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    fn lines(&self, _: Version) -> Result<Plan> {
        let source = Slot::new(self.pane, Access::Take);
        let step = Step::on("join-pane", self.of, Access::Arrange).source(source).flag("-d");
        Ok(removing(source, None, self.side.place(step, self.size)?))
    }
}

action!(JoinPane, JOIN_PANE);

/// Gives a pane a window of its own.
#[derive(Clone, Debug)]
pub struct BreakPane {
    pane: PaneId,
    to: SessionId,
    name: Option<Text>,
}

impl BreakPane {
    /// Puts the window at the first free index of a session.
    pub fn new(pane: PaneId, to: SessionId) -> Self {
        Self { pane, to, name: None }
    }

    /// Names the window.
    #[must_use]
    pub fn name(self, name: impl Arg) -> Self {
        Self { name: Some(Text::new(name)), ..self }
    }
}

impl Operation for BreakPane {
    type Output = Placement;
    const SPEC: &'static Spec = &catalogue::BREAK_PANE;

    fn plan(&self, _: Version) -> Result<Plan> {
        let name = self.name.as_deref().map(window_name).transpose()?;
        let source = Slot::new(self.pane, Access::Take);
        let step = into_session("break-pane", source, self.to, None);
        let step = step.with(name, |step, name| step.option("-n", name));
        // `-P` prints nothing for a pane that was alone already.
        Ok(removing(source, Some(self.to), [step, describe(self.pane, Placement::FORMAT)]))
    }

    fn decode(self, mut answer: Answer) -> Result<Placement> {
        answer.replies.reverse();
        Cells::one(answer)
    }
}
