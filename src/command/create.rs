//! New sessions, windows and panes.

use super::Line;
use super::catalogue;
use super::name::{aim_by_name, known_characters, new_window_name, session_name};
use super::program::starts_a_program;
use super::row::{Cells, Row, row};
use super::text::{Text, private_name};
use super::{Access, Answer, Arg, Direction, Operation, Plan, Program, Size, Slot, Spec, Step};
use crate::{Error, PaneId, Result, SessionId, Version, WindowId};

row! {
    /// Where a new or moved pane is.
    #[derive(Copy)]
    pub struct Placement {
        /// Its session.
        session: SessionId = parse "#{session_id}",
        /// Its window.
        window: WindowId = parse "#{window_id}",
        /// The pane.
        pane: PaneId = parse "#{pane_id}",
    }
}

fn create(name: &'static str, select: bool) -> Step {
    Step::new(name).flag_if(!select, "-d").flag("-P").option("-F", Placement::FORMAT)
}

/// What tmux sets in each pane over the session's own variables, though not over the pane's.
const TERMINAL_VARIABLES: [&str; 5] =
    ["TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLORTERM", "TMUX"];

/// Makes a session with one window. Its variables also reach every later window of the session,
/// except those that tmux sets itself, such as `TERM`.
///
/// A name that is taken gives [`AlreadyExists`](crate::ErrorKind::AlreadyExists).
#[derive(Clone, Debug, Default)]
pub struct NewSession {
    pub(crate) name: Option<Text>,
    window_name: Option<Text>,
    pub(crate) program: Program,
}

starts_a_program!(NewSession);

impl NewSession {
    /// A session that tmux names with a number.
    pub fn new() -> Self {
        Self::default()
    }

    /// A session with this name, which cannot hold `.` or `:`.
    pub fn named(name: impl Arg) -> Self {
        Self { name: Some(Text::new(name)), ..Self::default() }
    }

    /// Names the first window.
    #[must_use]
    pub fn window_name(self, name: impl Arg) -> Self {
        Self { window_name: Some(Text::new(name)), ..self }
    }

    /// Sets the size that its windows have until a client gives them another. Its name then
    /// cannot start with `$`.
    #[must_use]
    pub fn size(self, cols: u16, rows: u16) -> Self {
        Self { program: self.program.size(cols, rows), ..self }
    }

    /// Makes it, and prints its [`Placement`]. `aim` points a later command at it.
    pub(super) fn detached(&self, aim: impl Fn(Step) -> Step) -> Result<Line> {
        self.line(create("new-session", false), self.program.sets_any(&TERMINAL_VARIABLES), aim)
    }

    /// Makes it, and attaches a new client with these flags.
    pub(super) fn attached(&self, flags: &str) -> Result<Line> {
        // Until a client is attached, tmux gives new panes that client's PATH in place of any other.
        let restart =
            self.program.sets_any(&TERMINAL_VARIABLES) || self.program.sets_any(&["PATH"]);
        self.line(Step::new("new-session").option("-f", flags), restart, |step| step)
    }

    /// With `restart`, a stand-in runs first, since only a respawn gives that pane its own variables.
    fn line(&self, step: Step, restart: bool, aim: impl Fn(Step) -> Step) -> Result<Line> {
        let name = self.name.as_deref().map(session_name).transpose()?;
        let window = self.window_name.as_deref().map(new_window_name).transpose()?;
        let step = step.with(name, |step, name| step.literal("-s", name));
        let step = step.with(window, |step, name| step.option("-n", name));
        let mut first = self.program.clone();
        if restart && !first.argv.is_empty() {
            first = Program::new("/bin/cat").over(first);
        }
        let real = || Program { size: None, ..self.program.clone() };
        let respawn = restart.then(|| real().start(aim(Step::new("respawn-pane")).flag("-k")));
        Ok(Line::from(first.start(step)?)
            .then(self.insist_on_size(&aim))
            .then(respawn.transpose()?))
    }

    /// tmux ignores `-x` and `-y` on 3.2a, and whenever a terminal is attached to any session.
    fn insist_on_size(&self, aim: impl Fn(Step) -> Step) -> Option<Step> {
        let (cols, rows) = self.program.size?;
        let differs = format!("#{{!=:#{{window_width}}x#{{window_height}},{cols}x{rows}}}");
        let resize =
            aim(Step::new("resize-window")).number("-x", Some(cols)).number("-y", Some(rows));
        let follow_clients = aim(Step::new("set-option")).flag("-wu").arg("window-size");
        Some(aim(Step::new("if-shell")).flag("-F").branches(
            differs,
            [resize, follow_clients],
            None,
        ))
    }
}

impl<T: Arg> From<T> for NewSession {
    fn from(name: T) -> Self {
        Self::named(name)
    }
}

impl Operation for NewSession {
    type Output = Placement;
    const SPEC: &'static Spec = &catalogue::NEW_SESSION;

    fn plan(&self, version: Version) -> Result<Plan> {
        if self.program.size.is_none() && !self.program.sets_any(&TERMINAL_VARIABLES) {
            return Program::checked([&self.program], self.detached(|step| step)?);
        }
        // Only a name can aim at the session before its id is known, so it must have one at first.
        let name = self.name.clone().unwrap_or_else(|| Text::new(private_name()));
        let aim = aim_by_name(&name, version)?;
        let number = || aim(Step::new("rename-session")).arg("#{s/[$]//:session_id}");
        let line = Line::from(known_characters("the session's name", session_name(&name)?))
            .then(Self { name: Some(name.clone()), ..self.clone() }.detached(&aim)?)
            .then(self.name.is_none().then(number));
        Program::checked([&self.program], line)
    }

    fn decode(self, answer: Answer) -> Result<Placement> {
        Cells::one(answer)
    }
}

/// Makes a window with one pane. Its variables reach that pane alone.
#[derive(Clone, Debug, Default)]
pub struct NewWindow {
    session: Option<SessionId>,
    pub(super) name: Option<Text>,
    index: Option<u32>,
    select: bool,
    pub(super) program: Program,
}

starts_a_program!(NewWindow);

impl NewWindow {
    /// A window that tmux names after its program.
    pub fn new() -> Self {
        Self::default()
    }

    /// A window with this name.
    pub fn named(name: impl Arg) -> Self {
        Self { name: Some(Text::new(name)), ..Self::default() }
    }

    /// Says where it goes. A session's handle and a workspace do this for you.
    #[must_use]
    pub fn in_session(self, session: SessionId) -> Self {
        Self { session: Some(session), ..self }
    }

    /// Puts it at this index, which must be free, instead of the first free one.
    #[must_use]
    pub fn index(self, index: u32) -> Self {
        Self { index: Some(index), ..self }
    }

    /// Makes it the session's active window.
    #[must_use]
    pub fn select(self) -> Self {
        Self { select: true, ..self }
    }

    pub(super) fn is_placed(&self) -> bool {
        self.session.is_some() || self.index.is_some() || self.select
    }

    pub(super) fn step(&self, aim: impl FnOnce(Step) -> Step) -> Result<Step> {
        let name = self.name.as_deref().map(new_window_name).transpose()?;
        let step = aim(create("new-window", self.select));
        self.program.start(step.with(name, |step, name| step.option("-n", name)))
    }
}

impl Operation for NewWindow {
    type Output = Placement;
    const SPEC: &'static Spec = &catalogue::NEW_WINDOW;

    fn plan(&self, _: Version) -> Result<Plan> {
        let session = self.session.ok_or_else(|| unplaced("NewWindow::in_session"))?;
        let slot = Slot::new(session, Access::Change).at(self.index);
        Program::checked([&self.program], self.step(|step| step.target(slot))?)
    }

    fn decode(self, answer: Answer) -> Result<Placement> {
        Cells::one(answer)
    }
}

/// Makes a pane out of part of another.
#[derive(Clone, Debug)]
pub struct Split {
    pane: Option<PaneId>,
    side: Direction,
    size: Option<Size>,
    whole_window: bool,
    select: bool,
    program: Program,
}

starts_a_program!(Split);

impl Split {
    /// Puts the new pane on this side of the old one.
    pub fn new(side: Direction) -> Self {
        let program = Program::default();
        Self { pane: None, side, size: None, whole_window: false, select: false, program }
    }

    /// Says which pane to split. A pane's handle does this for you.
    #[must_use]
    pub fn of(self, pane: PaneId) -> Self {
        Self { pane: Some(pane), ..self }
    }

    /// Gives the new pane this size, instead of half.
    #[must_use]
    pub fn size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Makes the new pane span that whole side of the window.
    #[must_use]
    pub fn whole_window(self) -> Self {
        Self { whole_window: true, ..self }
    }

    /// Makes the new pane its window's active one.
    #[must_use]
    pub fn select(self) -> Self {
        Self { select: true, ..self }
    }
}

impl From<Direction> for Split {
    fn from(side: Direction) -> Self {
        Self::new(side)
    }
}

impl Operation for Split {
    type Output = Placement;
    const SPEC: &'static Spec = &catalogue::SPLIT_PANE;

    fn plan(&self, _: Version) -> Result<Plan> {
        let pane = self.pane.ok_or_else(|| unplaced("Split::of"))?;
        let step = create("split-window", self.select).target(Slot::new(pane, Access::Arrange));
        let step = self.side.place(step, self.size)?.flag_if(self.whole_window, "-f");
        Program::checked([&self.program], self.program.start(step)?)
    }

    fn decode(self, answer: Answer) -> Result<Placement> {
        Cells::one(answer)
    }
}

fn unplaced(method: &str) -> Error {
    Error::invalid(format!("there is no target, and none is guessed: give one with {method}"))
}
