//! Takes a pane, window or session away, without losing this client or the server.

use super::text::private_name;
use super::{Answer, Line, Plan, Slot, Step, Target};
use crate::{Result, SessionId};

/// Runs `line`, which takes `slot` away and so may end a session. `spared` is a session that
/// cannot end, because the target goes there.
///
/// If the attached session is about to end, this client first moves to one that is not, and comes
/// back if the session is still there afterwards. The line goes alone: tmux crashes on a
/// notification about a session that has ended meanwhile.
pub(super) fn removing(slot: Slot, spared: Option<SessionId>, line: impl Into<Line>) -> Plan {
    let (ends, line) = (ends_a_session(slot, spared), line.into());
    let way_back = format!("@{}", private_name());
    // With a target missing, nothing will end, and the client stays.
    let action =
        line.steps.iter().filter(|step| !step.only_checks()).take(1).map(Step::first_action);
    let checks: Line = action.flat_map(Step::slots).map(|it| Step::exists(it.at(None))).collect();
    let prepare = checks.then(leave(&ends, &way_back));
    let prepare = prepare.then((!matches!(slot.target, Target::Session(_))).then(|| settle(&ends)));
    let come_back = format!("#{{S:#{{{way_back}}}}}");
    Plan::from(prepare).then(line.alone()).then(run_if(&come_back, &come_back))
}

/// The answer to the line that was given to [`removing`].
pub(super) fn answer(mut answer: Answer) -> Answer {
    answer.replies = answer.replies.into_iter().skip(1).take(1).collect();
    answer
}

pub(super) fn outcome(all: Answer) -> Result<()> {
    answer(all).done()
}

/// A format that is true in a session that would end if `slot` were taken away.
pub(crate) fn ends_a_session(slot: Slot, spared: Option<SessionId>) -> String {
    // A session can hold one window several times.
    let mut ends = match slot.target {
        Target::Session(id) => format!("#{{==:#{{session_id}},{id}}}"),
        Target::Window(id) => format!("#{{m/r:^({id} )+$,#{{W:#{{window_id}} }}}}"),
        Target::Pane(id) => format!("#{{m/r:^(1{id} )+$,#{{W:#{{window_panes}}#{{pane_id}} }}}}"),
    };
    for (test, session) in [("==", slot.within), ("!=", spared)] {
        if let Some(id) = session {
            ends = format!("#{{&&:{ends},#{{{test}:#{{session_id}},{id}}}}}");
        }
    }
    ends
}

/// Switches to a session that will not end. `destroy-unattached` would end the old one there and
/// then, with the window that was to be moved, so it is turned off. The commands that undo both
/// are kept in the option `way_back`, which ends with the session.
fn leave(ends: &str, way_back: &str) -> Step {
    // With no other session this is `:`, the attached one.
    let refuge = format!("#{{s/ .*//:#{{S:#{{?{ends},,#{{session_id}} }}}}}}:");
    let undo = format!(
        "switch-clien -E -t '#{{session_id}}:' ; set-optio -u {way_back} ; \
         set-optio -u destroy-unattached ; \
         if-shel -F '##{{!=:##{{destroy-unattached}},#{{destroy-unattached}}}}' \
         'set-optio destroy-unattached #{{destroy-unattached}}'"
    );
    let script = format!(
        "set-optio {way_back} \"{undo}\" ; set-optio destroy-unattached off ; \
         switch-clien -E -t '{refuge}'"
    );
    run_if(ends, &script)
}

/// tmux drops a window's links in order, and selects the next when the active one goes. In a
/// session that then ends, the news of that selection crashes it. So the last is made active first.
fn settle(ends: &str) -> Step {
    let select = "#{?window_end_flag,,select-windo -t '#{session_id}:$' ; }";
    let script = format!("#{{S:#{{?{ends},{select},}}}}");
    run_if(&script, &script)
}

/// Runs the commands that the format `script` expands to, if the format `condition` is true.
fn run_if(condition: &str, script: &str) -> Step {
    Step::branch(None, condition, Step::new("run-shell").flag("-C").data(script), None)
}
