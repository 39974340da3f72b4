//! A session with named windows, made only as far as it is missing.

use std::collections::HashSet;

use super::create::Placement;
use super::name::{aim_by_name, lacks, unless_session, window_name};
use super::row::{Cells, Row};
use super::text::Text;
use super::{Answer, Arg, Line, NewSession, NewWindow, Operation, Plan, Program, Spec, Step};
use super::{WindowInfo, catalogue};
use crate::{Error, Result, SessionId, Version, WindowId};

/// Opens or reuses a session with named windows, in one step inside tmux.
///
/// A window that exists is left as it is, so a window's program runs only when the window is new.
/// Each window's variables reach that window alone. Two callers at once make no duplicates.
///
/// ```
/// use tmux_control::{NewWindow, Program, Workspace};
///
/// let workspace = Workspace::named("shop")
///     .window(NewWindow::named("code").dir("/srv/shop"))
///     .window(NewWindow::named("logs").program(Program::new("journalctl").arg("-f")));
/// ```
#[derive(Clone, Debug)]
pub struct Workspace {
    pub(crate) name: Text,
    windows: Vec<NewWindow>,
}

/// A workspace as it now stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ensured {
    /// The session.
    pub session: SessionId,
    /// The windows, in the order asked for. Of two with one name, this has the first. One whose
    /// program has already ended may be absent.
    pub windows: Vec<WindowInfo>,
    /// The windows that this call made.
    pub created: Vec<WindowId>,
}

impl Workspace {
    /// The session with this name, which cannot hold `.` or `:`, or start with `$`.
    pub fn named(name: impl Arg) -> Self {
        Self { name: Text::new(name), windows: Vec::new() }
    }

    /// Adds a window, which must have a name.
    #[must_use]
    pub fn window(mut self, window: NewWindow) -> Self {
        self.windows.push(window);
        self
    }

    fn window_names(&self) -> Result<Vec<&str>> {
        let mut seen = HashSet::new();
        let names = self.windows.iter().map(|window| {
            let name = window_name(window.name.as_deref().unwrap_or_default())?;
            if name.is_empty() || !seen.insert(name) || window.is_placed() {
                return Err(Error::invalid(
                    "a workspace's window needs a name of its own, and takes no session, index or selection",
                ));
            }
            Ok(name)
        });
        names.collect()
    }

    pub(super) fn programs(&self) -> impl Iterator<Item = &Program> {
        self.windows.iter().map(|window| &window.program)
    }

    /// The session with its first window, and what keeps that window's variables from later ones.
    fn first_window(&self, aim: impl Fn(Step) -> Step) -> Result<(NewSession, Line)> {
        let names = self.window_names()?;
        let Some((program, name)) = self.programs().zip(names).next() else {
            return Err(Error::invalid("a workspace needs at least one window"));
        };
        let forget = |name| aim(Step::new("set-environment")).flag("-u").arg(name);
        let session = NewSession::named(&self.name).window_name(name).program(program.clone());
        Ok((session, program.env.iter().map(|(name, _)| forget(name)).collect()))
    }
}

impl Operation for Workspace {
    type Output = Ensured;
    const SPEC: &'static Spec = &catalogue::ENSURE_WORKSPACE;

    fn plan(&self, version: Version) -> Result<Plan> {
        let aim = aim_by_name(&self.name, version)?;
        let (session, forget_variables) = self.first_window(&aim)?;
        let make = session.detached(&aim)?.then(forget_variables);
        let mut line = unless_session(&self.name, make, None)?;
        for (window, name) in self.windows.iter().zip(self.window_names()?) {
            let test = aim(Step::new("if-shell")).flag("-F");
            let make = test.branches(lacks('w', name), window.step(&aim)?, None);
            line = line.then([aim(Step::new("has-session")), make]);
        }
        let listing = aim(Step::new("list-windows")).rows(WindowInfo::FORMAT);
        Program::checked(self.programs(), line.then(listing))
    }

    fn decode(self, answer: Answer) -> Result<Ensured> {
        let (made, all): (Vec<Placement>, Vec<WindowInfo>) =
            Cells::read(answer, |cells| Ok((cells.rows_from("$")?, cells.rows_from("@")?)))?;
        let session = all.first().ok_or_else(|| Error::protocol("tmux listed no window"))?.session;
        let named = |name: &str| all.iter().find(|window| window.name == name).cloned();
        let windows = self.window_names()?.into_iter().filter_map(named).collect();
        Ok(Ensured { session, windows, created: made.iter().map(|made| made.window).collect() })
    }
}
