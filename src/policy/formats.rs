//! The questions that guards and filters ask tmux.

use crate::command::windows_outside;
use crate::{PaneId, SessionId, Target, Version};

/// True in a session that shares its windows with a group.
pub(super) const GROUPED: &str = "#{>:#{session_group_size},1}";

pub(super) fn window_holds(pane: PaneId) -> String {
    format!("#{{P:#{{?#{{==:#{{pane_id}},{pane}}},1,}}}}")
}

pub(super) fn session_holds(pane: PaneId) -> String {
    format!("#{{W:{}}}", window_holds(pane))
}

/// True if `session` holds the target, in a window that has a further link.
///
/// It stands before nearly every change and tmux pays for each byte, so it uses the short names
/// `#D` and `#S` for the pane's id and the session's name.
pub(super) fn shared(target: Target, session: SessionId, version: Version) -> String {
    let linked = if version.counts_links() {
        "window_linked"
    } else if version.allows_nameless_sessions() {
        // The list does not show a session with no name.
        "#{!=:#{window_linked_sessions_list}#{N/s:},#S0}"
    } else {
        "#{!=:#{window_linked_sessions_list},#S}"
    };
    // For a target that is not in the session, tmux expands this for some other window.
    let held = match target {
        Target::Pane(id) => format!("#{{m:{session} *{id} *,#{{session_id}} #{{P:#D }}}}"),
        id => format!("#{{==:#{{session_id}}#{{window_id}},{session}{id}}}"),
    };
    format!("#{{?{linked},{held},}}")
}

/// True if another session holds any window of `session`, in which it must be expanded.
pub(super) fn shares_a_window(session: SessionId) -> String {
    format!("#{{m/r:#{{W:#{{window_id}} |}}none,{}}}", windows_outside(session))
}
