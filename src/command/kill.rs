//! Ends panes, windows, sessions and the server.

use super::operation::action;
use super::{Access, Answer, Line, Operation, Plan, Slot, Spec, Step, Target, catalogue};
use crate::{ErrorKind, PaneId, Result, SessionId, Version, WindowId};

/// Runs `line`, which takes `slot` away and so may end a session. `spared` is a session that
/// cannot end, because the target goes there.
///
/// If the attached session is about to end, this client first moves to one that is not. The line
/// then goes alone: tmux crashes on a notification about a session that has ended meanwhile.
pub(super) fn removing(slot: Slot, spared: Option<SessionId>, line: impl Into<Line>) -> Plan {
    let (ends, line) = (ends_a_session(slot, spared), line.into());
    // With no other session this is `:`, the attached one.
    let refuge = format!("#{{s/ .*//:#{{S:#{{?{ends},,#{{session_id}} }}}}}}:");
    let leave = Step::new("run-shell").flag("-C").data(format!("switch-clien -E -t '{refuge}'"));
    let leave = Step::branch(None, ends, leave, None);
    // With a target missing, nothing will end, and the client stays.
    let targets = line.steps.iter().take(1).flat_map(Step::slots);
    let checks: Line = targets.map(|slot| Step::exists(slot.at(None))).collect();
    Plan::from(checks.then(leave)).then(line.alone())
}

/// A format that is true in a session that would end if `slot` were taken away.
pub(crate) fn ends_a_session(slot: Slot, spared: Option<SessionId>) -> String {
    let mut ends = match slot.target {
        Target::Session(id) => format!("#{{==:#{{session_id}},{id}}}"),
        Target::Window(id) => format!("#{{==:#{{session_windows}}#{{window_id}},1{id}}}"),
        Target::Pane(id) => {
            format!("#{{==:#{{session_windows}}/#{{window_panes}}#{{pane_id}},1/1{id}}}")
        }
    };
    for (test, session) in [("==", slot.within), ("!=", spared)] {
        if let Some(id) = session {
            ends = format!("#{{&&:{ends},#{{{test}:#{{session_id}},{id}}}}}");
        }
    }
    ends
}

/// A format that gives the id of each window of every other session, each followed by a space.
pub(crate) fn windows_outside(session: SessionId) -> String {
    format!("#{{S:#{{?#{{==:#{{session_id}},{session}}},,#{{W:#{{window_id}} }}}}}}")
}

fn kill(name: &'static str, target: impl Into<Target>) -> Result<Plan> {
    let slot = Slot::new(target, Access::Destroy);
    Ok(removing(slot, None, Step::new(name).target(slot)))
}

/// Kills a session. If this client is attached to it, the client lives on in another session, or
/// closes if there is none.
#[derive(Clone, Copy, Debug)]
pub struct KillSession(pub SessionId);

impl KillSession {
    fn lines(&self, version: Version) -> Result<Plan> {
        let mut plan = kill("kill-session", self.0)?;
        if version.crashes_on_zoomed_end() {
            // With no flag, `resize-pane` only unzooms. A window that lives on is left alone.
            let lives_on = format!("#{{m:*#{{window_id}} *,{}}}", windows_outside(self.0));
            let unzoom = format!("#{{?{lives_on},,resize-pan -t #{{pane_id}} ; }}");
            let unzoom = format!("#{{W:#{{?window_zoomed_flag,{unzoom},}}}}has-sessio");
            let step = Step::on("run-shell", self.0, Access::Destroy).flag("-C");
            plan.lines[0].steps.push(step.data(unzoom).unruly());
        }
        Ok(plan)
    }
}

action!(KillSession, KILL_SESSION);

/// Kills a window, in every session that holds it. A session ends with its last window.
#[derive(Clone, Copy, Debug)]
pub struct KillWindow(pub WindowId);

impl KillWindow {
    fn lines(&self, _: Version) -> Result<Plan> {
        kill("kill-window", self.0)
    }
}

action!(KillWindow, KILL_WINDOW);

/// Kills a pane. A window ends with its last pane.
#[derive(Clone, Copy, Debug)]
pub struct KillPane(pub PaneId);

impl KillPane {
    fn lines(&self, _: Version) -> Result<Plan> {
        kill("kill-pane", self.0)
    }
}

action!(KillPane, KILL_PANE);

/// Discards a pane's history, and leaves its screen.
#[derive(Clone, Copy, Debug)]
pub struct ClearHistory(pub PaneId);

impl ClearHistory {
    fn lines(&self, _: Version) -> Result<Step> {
        Ok(Step::on("clear-history", self.0, Access::Destroy))
    }
}

action!(ClearHistory, CLEAR_HISTORY);

/// Kills the server with all its sessions, which closes every client.
#[derive(Clone, Copy, Debug)]
pub struct KillServer;

impl Operation for KillServer {
    type Output = ();
    const SPEC: &'static Spec = &catalogue::KILL_SERVER;

    fn plan(&self, _: Version) -> Result<Plan> {
        Ok(Line::from(Step::new("kill-server")).alone().into())
    }

    fn decode(self, answer: Answer) -> Result<()> {
        match answer.done() {
            Err(error) if error.kind() == ErrorKind::Disconnected && error.may_have_run() => Ok(()),
            outcome => outcome,
        }
    }
}
