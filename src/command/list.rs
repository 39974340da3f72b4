//! Lists, describes and finds.

use std::borrow::Cow;
use std::collections::HashSet;

use super::row::{Cells, Row, describe};
use super::text::Text;
use super::{Access, Answer, Arg, Operation, Plan, Spec, Step, Target, catalogue};
use super::{ClientInfo, PaneInfo, ServerInfo, SessionInfo, WindowInfo};
use crate::{Error, ErrorKind, PaneId, Result, SessionId, Version, WindowId};

pub(super) fn sessions(format: impl Into<Cow<'static, str>>) -> Step {
    Step::new("list-sessions").rows(format)
}

pub(super) fn windows(of: Option<SessionId>, format: impl Into<Cow<'static, str>>) -> Step {
    match of {
        Some(session) => Step::on("list-windows", session, Access::Read).rows(format),
        None => Step::new("list-windows").flag("-a").rows(format),
    }
}

pub(super) fn panes(of: Option<Target>, format: impl Into<Cow<'static, str>>) -> Step {
    match of {
        Some(Target::Pane(pane)) => describe(pane, format),
        Some(Target::Window(window)) => Step::on("list-panes", window, Access::Read).rows(format),
        Some(session) => Step::on("list-panes", session, Access::Read).flag("-s").rows(format),
        None => Step::new("list-panes").flag("-a").rows(format),
    }
}

/// Defines an operation that is one step and gives rows.
macro_rules! reads {
    ($command:ty, $spec:ident, |$this:pat_param| $step:expr, $read:expr => $output:ty) => {
        impl Operation for $command {
            type Output = $output;
            const SPEC: &'static Spec = &catalogue::$spec;

            fn plan(&self, _: Version) -> Result<Plan> {
                let $this = self;
                Ok($step.into())
            }

            fn decode(self, answer: Answer) -> Result<$output> {
                $read(answer)
            }
        }
    };
}

/// Describes the server.
#[derive(Clone, Copy, Debug)]
pub struct GetServer;

reads!(GetServer, GET_SERVER,
    |_| Step::new("display-message").flag("-p").data(ServerInfo::FORMAT), Cells::one => ServerInfo);

/// Describes a session.
#[derive(Clone, Copy, Debug)]
pub struct GetSession(pub SessionId);

reads!(GetSession, GET_SESSION,
    |get| describe(get.0, SessionInfo::FORMAT), Cells::one => SessionInfo);

/// Describes a window, or the active window of a session, or the window of a pane.
#[derive(Clone, Copy, Debug)]
pub struct GetWindow(pub Target);

reads!(GetWindow, GET_WINDOW, |get| window_of(get.0), Cells::one => WindowInfo);

/// The row is that of the active pane, whichever pane leads to the window.
fn window_of(target: Target) -> Step {
    let mut step = Step::on("list-panes", target, Access::Read).rows(WindowInfo::FORMAT);
    step.keep_rows("#{pane_active}");
    step
}

/// Describes a pane, or the active pane of a window or session.
#[derive(Clone, Copy, Debug)]
pub struct GetPane(pub Target);

reads!(GetPane, GET_PANE, |get| describe(get.0, PaneInfo::FORMAT), Cells::one => PaneInfo);

/// Lists the sessions.
#[derive(Clone, Copy, Debug)]
pub struct ListSessions;

reads!(ListSessions, LIST_SESSIONS,
    |_| sessions(SessionInfo::FORMAT), Cells::all => Vec<SessionInfo>);

/// Lists the attached clients.
#[derive(Clone, Copy, Debug)]
pub struct ListClients;

reads!(ListClients, LIST_CLIENTS,
    |_| Step::new("list-clients").rows(ClientInfo::FORMAT), Cells::all => Vec<ClientInfo>);

/// Lists windows. A linked window has a row for each link.
#[derive(Clone, Copy, Debug)]
pub struct ListWindows(Option<SessionId>);

impl ListWindows {
    /// Those of every session.
    pub fn all() -> Self {
        Self(None)
    }

    /// Those of one session.
    pub fn of(session: SessionId) -> Self {
        Self(Some(session))
    }
}

reads!(ListWindows, LIST_WINDOWS,
    |list| windows(list.0, WindowInfo::FORMAT), Cells::all => Vec<WindowInfo>);

/// Lists panes, each once.
#[derive(Clone, Copy, Debug)]
pub struct ListPanes(Option<Target>);

impl ListPanes {
    /// Those of every session.
    pub fn all() -> Self {
        Self(None)
    }

    /// Those of one session or window.
    pub fn of(target: impl Into<Target>) -> Self {
        Self(Some(target.into()))
    }
}

reads!(ListPanes, LIST_PANES, |list| panes(list.0, PaneInfo::FORMAT), each_once => Vec<PaneInfo>);

fn each_once(answer: Answer) -> Result<Vec<PaneInfo>> {
    let mut panes: Vec<PaneInfo> = Cells::all(answer)?;
    let mut seen = HashSet::<PaneId>::with_capacity(panes.len());
    panes.retain(|pane| seen.insert(pane.id));
    Ok(panes)
}

/// Finds the session with exactly this name.
#[derive(Clone, Debug)]
pub struct FindSession(Text);

impl FindSession {
    /// The name is never taken for a prefix, a pattern or an id.
    pub fn named(name: impl Arg) -> Self {
        Self(Text::new(name))
    }
}

impl Operation for FindSession {
    type Output = SessionId;
    const SPEC: &'static Spec = &catalogue::FIND_SESSION;

    fn plan(&self, _: Version) -> Result<Plan> {
        Ok(sessions("#{session_id} #{q:session_name} ").into())
    }

    fn decode(self, answer: Answer) -> Result<SessionId> {
        find("session", &self.0, answer)
    }
}

/// Finds the window of a session with exactly this name. Two such windows are an error.
#[derive(Clone, Debug)]
pub struct FindWindow(SessionId, Text);

impl FindWindow {
    /// The name is never taken for a prefix, a pattern, an index or an id.
    pub fn named(session: SessionId, name: impl Arg) -> Self {
        Self(session, Text::new(name))
    }
}

impl Operation for FindWindow {
    type Output = WindowId;
    const SPEC: &'static Spec = &catalogue::FIND_WINDOW;

    fn plan(&self, _: Version) -> Result<Plan> {
        Ok(windows(Some(self.0), "#{window_id} #{q:window_name} ").into())
    }

    fn decode(self, answer: Answer) -> Result<WindowId> {
        find("window", &self.1, answer)
    }
}

fn find<Id: std::str::FromStr + PartialEq>(noun: &str, name: &[u8], answer: Answer) -> Result<Id> {
    let row = |cells: &mut Cells<'_>| Ok((cells.parse::<Id>()?, cells.name()?));
    let rows = Cells::read(answer, |cells| cells.rows_with("", row))?;
    let mut found = rows.into_iter().filter(|row| row.1.as_bytes() == name).map(|row| row.0);
    let name = String::from_utf8_lossy(name);
    match found.next() {
        None => Err(Error::new(ErrorKind::NotFound, format!("no {noun} is named {name:?}"))),
        Some(id) if found.all(|other| other == id) => Ok(id),
        Some(_) => {
            Err(Error::invalid(format!("more than one {noun} is named {name:?}: use an id")))
        }
    }
}
