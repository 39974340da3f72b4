//! The questions that guards and filters ask tmux.

use crate::{SessionId, Target};

/// False in a session that shares its windows with a group.
pub(super) const UNGROUPED: &str = "#{?#{>:#{session_group_size},1},0,1}";

pub(super) fn window_holds(target: Target) -> String {
    match target {
        Target::Pane(id) => format!("#{{P:#{{?#{{==:#{{pane_id}},{id}}},1,}}}}"),
        id => format!("#{{?#{{==:#{{window_id}},{id}}},1,}}"),
    }
}

pub(super) fn session_holds(target: Target) -> String {
    format!("#{{W:{}}}", window_holds(target))
}

/// False if `session` holds the target and another session does too.
///
/// Up to 3.5a tmux counts a pending notification as a link. So its count can show that a window is
/// not shared, but only a search can show that it is.
pub(super) fn unshared(target: Target, session: SessionId) -> String {
    let holders =
        format!("#{{S:#{{?{},#{{==:#{{session_id}},{session}}},}}}}", session_holds(target));
    let search = format!("#{{?#{{m/r:01|10,{holders}}},0,1}}");
    format!("#{{?#{{==:#{{window_linked}}#{{window_linked_sessions}},01}},1,{search}}}")
}

/// False if another session holds any window of `session`, in which it must be expanded.
pub(super) fn shares_no_window(session: SessionId) -> String {
    let others = format!("#{{S:#{{?#{{==:#{{session_id}},{session}}},,#{{W:#{{window_id}} }}}}}}");
    format!("#{{?#{{m/r:#{{W:#{{window_id}} |}}none,{others}}},0,1}}")
}
