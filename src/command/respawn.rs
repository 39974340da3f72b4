//! Starts a program again in a pane that exists.

use super::program::starts_a_program;
use super::{Access, Answer, Arg, Line, Operation, Plan, Program, Slot, Spec, Step, Target};
use super::{Toolset, catalogue};
use crate::{Error, ErrorKind, PaneId, Result, Version, WindowId};

const DONE: &str = "respawned";

/// Starts a program in a dead pane, which keeps its id. The default is the pane's last program,
/// in its last start directory. tmux forgets the pane's own variables, so give them again.
///
/// Output of the old program that a control client has not yet been sent is dropped, and such a
/// client sees the pane pause and continue.
#[derive(Clone, Debug)]
pub struct RespawnPane {
    pane: PaneId,
    kill: bool,
    program: Program,
}

starts_a_program!(RespawnPane);

impl RespawnPane {
    /// It fails if the pane's program is still running.
    pub fn new(pane: PaneId) -> Self {
        Self { pane, kill: false, program: Program::default() }
    }

    /// Kills a running program first.
    #[must_use]
    pub fn kill(self) -> Self {
        Self { kill: true, ..self }
    }
}

impl Operation for RespawnPane {
    type Output = ();
    const SPEC: &'static Spec = &catalogue::RESPAWN_PANE;

    fn plan(&self, _: Version) -> Result<Plan> {
        respawn("respawn-pane", self.pane.into(), self.kill, &self.program)
    }

    fn decode(self, answer: Answer) -> Result<()> {
        outcome(answer)
    }
}

/// Leaves a window of dead panes with only its first, and respawns that as [`RespawnPane`] does.
#[derive(Clone, Debug)]
pub struct RespawnWindow {
    window: WindowId,
    kill: bool,
    program: Program,
}

starts_a_program!(RespawnWindow);

impl RespawnWindow {
    /// It fails if a program is still running in the window.
    pub fn new(window: WindowId) -> Self {
        Self { window, kill: false, program: Program::default() }
    }

    /// Kills running programs first.
    #[must_use]
    pub fn kill(self) -> Self {
        Self { kill: true, ..self }
    }
}

impl Operation for RespawnWindow {
    type Output = ();
    const SPEC: &'static Spec = &catalogue::RESPAWN_WINDOW;

    fn plan(&self, _: Version) -> Result<Plan> {
        respawn("respawn-window", self.window.into(), self.kill, &self.program)
    }

    fn decode(self, answer: Answer) -> Result<()> {
        outcome(answer)
    }
}

fn respawn(name: &'static str, target: Target, kill: bool, program: &Program) -> Result<Plan> {
    let slot = Slot::new(target, Access::Destroy);
    let running = match target {
        Target::Pane(_) => "#{?pane_dead,0,1}",
        _ => "#{m:*0*,#{P:#{pane_dead}}}",
    };
    let reason = format!("a program is still running in {target}: ask to kill it first");
    let idle = Step::refuse_if(Some(slot), running, ErrorKind::PaneUnavailable, reason);
    let clear = matches!(target, Target::Window(_)).then(|| keep_first_pane(slot));
    let line = Line::from(Step::exists(slot)).then((!kill).then_some(idle)).then(clear).then([
        drop_backlogs(slot),
        program.start(Step::new(name).target(slot).flag_if(kill, "-k"))?,
        Step::new("display-message").flag("-p").data(DONE),
    ]);
    Ok(Program::checked([program], line)?.needing(kill, Toolset::Teardown))
}

/// `respawn-window` frees the other panes and goes on using them: in a zoomed window's layout, and
/// up to 3.3a as the last active pane. `kill-pane` takes them away properly.
fn keep_first_pane(window: Slot) -> Step {
    let kill = "kill-pan -a -t #{P:#{?#{==:#{pane_index},#{pane-base-index}},#{pane_id},}}";
    Step::new("run-shell").target(window).flag("-C").data(kill).unruly()
}

/// A respawn frees the output that control clients have yet to be sent, and the server then dies
/// reading it. Pausing the pane for a client, and continuing it, forgets that output.
fn drop_backlogs(slot: Slot) -> Step {
    let target = slot.target;
    let clients = format!(
        "#{{S:#{{?#{{m:*{target} *,#{{W:#{{window_id}} #{{P:#{{pane_id}} }}}}}},#{{session_attached_list}}#,,}}}}"
    );
    // A colon or a semicolon would end the substitution.
    let flags = r##" -A "#{pane_id}\\072pause" -A "#{pane_id}\\072continue""##;
    let script = format!(
        "if-shel -F 1 ''\n#{{s/,*([^,]*),/if-shel -F 1 'refresh-clien -t \\1{flags}'\n/:#{{s/,+/,/:{clients}}}}}"
    );
    Step::new("run-shell").target(slot).flag("-C").data(script).unruly()
}

/// No format tells which clients are control clients, so the others are tried too, and complain.
fn outcome(answer: Answer) -> Result<()> {
    let Err(error) = answer.reply() else { return Ok(()) };
    let last = error.reply().and_then(|reply| reply.blocks().next_back());
    match last.map(<[u8]>::trim_ascii_end) {
        Some(words) if words == DONE.as_bytes() => Ok(()),
        Some(words) => Err(super::explain::explain(Error::tmux(words))),
        None => Err(error),
    }
}
