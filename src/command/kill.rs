//! Ends panes, windows, sessions and the server.

use super::operation::action;
use super::removal::{self, removing};
use super::{Access, Answer, Line, Operation, Plan, Slot, Spec, Step, Target, catalogue};
use crate::{ErrorKind, PaneId, Result, SessionId, Version, WindowId};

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

action!(KillSession, KILL_SESSION, removal::outcome);

/// Kills a window, in every session that holds it. A session ends with its last window.
#[derive(Clone, Copy, Debug)]
pub struct KillWindow(pub WindowId);

impl KillWindow {
    fn lines(&self, _: Version) -> Result<Plan> {
        kill("kill-window", self.0)
    }
}

action!(KillWindow, KILL_WINDOW, removal::outcome);

/// Kills a pane. A window ends with its last pane.
#[derive(Clone, Copy, Debug)]
pub struct KillPane(pub PaneId);

impl KillPane {
    fn lines(&self, _: Version) -> Result<Plan> {
        kill("kill-pane", self.0)
    }
}

action!(KillPane, KILL_PANE, removal::outcome);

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
