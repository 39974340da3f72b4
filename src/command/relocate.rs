//! Moves windows and panes. None of these changes which window a person is looking at, unless it
//! takes that window away.

use super::name::window_name;
use super::operation::action;
use super::removal::{self, removing};
use super::row::{Cells, Row, describe};
use super::text::Text;
use super::{Access, Answer, Arg, Direction, Operation, Placement, Plan, Size, Slot, Spec, Step};
use super::{Line, Target, catalogue};
use crate::{ErrorKind, PaneId, Result, SessionId, Version, WindowId};

fn swap(name: &'static str, one: impl Into<Target>, other: impl Into<Target>) -> Step {
    Step::on(name, other, Access::Arrange).source(Slot::new(one, Access::Arrange))
}

/// Cancels the line if the format `brings` is true and `to` holds the source's window already.
/// tmux can crash or hang on a session that holds a window twice.
fn only_once(source: Slot, brings: &str, to: SessionId) -> Step {
    let held = format!("#{{S:#{{?#{{==:#{{session_id}},{to}}},#{{W:#{{window_id}} }},}}}}");
    let twice = format!("#{{&&:{brings},#{{m:*#{{window_id}} *,{held}}}}}");
    let reason = format!("session {to} holds that window already");
    Step::refuse_if(Some(source), twice, ErrorKind::AlreadyExists, reason)
}

/// Makes two windows change places, within one session if one holds both.
#[derive(Clone, Copy, Debug)]
pub struct SwapWindow(pub WindowId, pub WindowId);

impl SwapWindow {
    fn lines(&self, _: Version) -> Result<Line> {
        let beside = |one: WindowId, other: WindowId, otherwise: Step| {
            let ends = |from, to| format!("-s '#{{session_id}}:{from}' -t '#{{session_id}}:{to}'");
            // tmux keeps the active index. With `-d`, it makes the source's new index active.
            let follow = format!("#{{W:,#{{?#{{==:#{{window_id}},{other}}},-d,}}}}");
            let (forth, back) = (ends(one, other), ends(other, one));
            let script = format!("swap-windo #{{?window_active,-d {forth},{follow} {back}}}");
            let swap = Step::on("run-shell", one, Access::Arrange).flag("-C").data(script);
            let holds = format!("#{{m:*{other} *,#{{W:#{{window_id}} }}}}");
            Step::branch(Some(Slot::new(one, Access::Read)), holds, swap, Some(otherwise.into()))
        };
        let Self(one, other) = *self;
        let either = beside(one, other, beside(other, one, swap("swap-window", one, other)));
        Ok([Step::exists(Slot::new(other, Access::Read)), either].into())
    }
}

action!(SwapWindow, SWAP_WINDOW);

/// Makes two panes change places.
#[derive(Clone, Copy, Debug)]
pub struct SwapPane(pub PaneId, pub PaneId);

impl SwapPane {
    fn lines(&self, _: Version) -> Result<Step> {
        // Within one window, an active pane stays active only as the source.
        let from = |one, other| swap("swap-pane", one, other).flag("-d");
        let Self(one, other) = *self;
        let slot = Some(Slot::new(one, Access::Read));
        Ok(Step::branch(slot, "#{pane_active}", from(one, other), Some(from(other, one).into())))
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
        let watched = format!("#{{&&:#{{window_active}},#{{==:#{{session_id}},{}}}}}", self.to);
        let quietly = step.clone().flag("-d");
        let step = Step::branch(Some(self.window), watched, step, Some(quietly.into()));
        let brings = format!("#{{!=:#{{session_id}},{}}}", self.to);
        Ok(removing(self.window, Some(self.to), [only_once(self.window, &brings, self.to), step]))
    }
}

action!(MoveWindow, MOVE_WINDOW, removal::outcome);

fn into_session(name: &'static str, source: Slot, to: SessionId, index: Option<u32>) -> Step {
    Step::new(name).source(source).target(Slot::new(to, Access::Change).at(index))
}

/// Makes a window appear in one more session. One that holds it already gives
/// [`AlreadyExists`](ErrorKind::AlreadyExists), as it does for a move from elsewhere.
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

    fn lines(&self, _: Version) -> Result<Line> {
        let window = Slot::new(self.window, Access::Arrange);
        let link = into_session("link-window", window, self.to, self.index).flag("-d");
        Ok([only_once(window, "1", self.to), link].into())
    }
}

action!(LinkWindow, LINK_WINDOW);

/// Takes a window out of one session. It fails if no other session holds the window.
#[derive(Clone, Copy, Debug)]
pub struct UnlinkWindow(pub WindowId, pub SessionId);

impl UnlinkWindow {
    fn lines(&self, _: Version) -> Result<Plan> {
        let slot = Slot::new(self.0, Access::Take).within(Some(self.1));
        // tmux's own test takes a pending notification or alert for a link, and destroys the window.
        let links = format!("#{{n:#{{S:#{{W:#{{?#{{==:#{{window_id}},{}}},x,}}}}}}}}", self.0);
        let last = format!("#{{==:{links},#{{?session_grouped,#{{session_group_size}},1}}}}");
        let reason = format!("no other session holds {}: kill it instead", self.0);
        let keep = Step::refuse_if(Some(slot), last, ErrorKind::InvalidInput, reason);
        let unlink = Step::new("unlink-window").target(slot);
        Ok(removing(slot, None, [Step::exists(slot), keep, unlink]))
    }
}

action!(UnlinkWindow, UNLINK_WINDOW, removal::outcome);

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

action!(JoinPane, JOIN_PANE, removal::outcome);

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
        let step = into_session("break-pane", source, self.to, None).flag("-d");
        let step = step.with(name, |step, name| step.option("-n", name));
        // `-P` prints nothing for a pane that was alone already.
        let place = describe(self.pane, Placement::FORMAT);
        let brings =
            format!("#{{?#{{==:#{{session_id}},{}}},0,#{{==:#{{window_panes}},1}}}}", self.to);
        Ok(removing(source, Some(self.to), [only_once(source, &brings, self.to), step, place]))
    }

    fn decode(self, answer: Answer) -> Result<Placement> {
        Cells::one(removal::answer(answer))
    }
}
