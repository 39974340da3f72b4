//! Every operation. A [`Spec`] is made nowhere else, so none can go without a toolset or unlisted.

use super::{Effect, Reach, Spec, Toolset};

macro_rules! catalogue {
    ($($spec:ident $name:literal $toolset:ident $reach:ident [$($effect:ident)+];)+) => {
        $(pub(crate) const $spec: Spec = Spec {
            name: $name,
            toolset: Toolset::$toolset,
            effects: &[$(Effect::$effect),+],
            reach: Reach::$reach,
        };)+

        pub(super) const ALL: &[&Spec] = &[$(&$spec),+];
    };
}

catalogue! {
    COMMAND "command" Execute Server [Reads Changes Spawns Types Destroys];

    GET_SERVER "get_server" Inspect Targets [Reads];
    GET_SESSION "get_session" Inspect Session [Reads];
    GET_WINDOW "get_window" Inspect Session [Reads];
    GET_PANE "get_pane" Inspect Targets [Reads];
    GET_TREE "get_tree" Inspect Targets [Reads];
    FIND_SESSION "find_session" Inspect Targets [Reads];
    FIND_WINDOW "find_window" Inspect Session [Reads];
    LIST_SESSIONS "list_sessions" Inspect Targets [Reads];
    LIST_WINDOWS "list_windows" Inspect Targets [Reads];
    LIST_PANES "list_panes" Inspect Targets [Reads];
    LIST_CLIENTS "list_clients" Inspect Session [Reads];
    LIST_FIELDS "list_fields" Inspect Targets [Reads];
    CAPTURE_PANE "capture_pane" Inspect Targets [Reads];
    SCREEN "screen" Inspect Targets [Reads];
    LAST_OUTPUT "last_output" Inspect Targets [Reads];
    GET_OPTION "get_option" Inspect Targets [Reads];
    LIST_OPTIONS "list_options" Inspect Targets [Reads];
    LIST_HOOKS "list_hooks" Inspect Targets [Reads];
    LIST_ENVIRONMENT "list_environment" Inspect Targets [Reads];
    GET_BUFFER "get_buffer" Inspect Server [Reads];
    LIST_BUFFERS "list_buffers" Inspect Server [Reads];
    SUBSCRIBE "subscribe" Inspect Targets [Reads];
    UNSUBSCRIBE "unsubscribe" Inspect Targets [Reads];

    RENAME_SESSION "rename_session" Manage Session [Changes];
    RENAME_WINDOW "rename_window" Manage Session [Changes];
    SET_PANE_TITLE "set_pane_title" Manage Targets [Changes];
    SELECT_WINDOW "select_window" Manage Session [Changes];
    SELECT_PANE "select_pane" Manage Session [Changes];
    SELECT_LAYOUT "select_layout" Manage Session [Changes];
    RESIZE_WINDOW "resize_window" Manage Session [Changes];
    RESIZE_PANE "resize_pane" Manage Session [Changes];
    ZOOM_PANE "zoom_pane" Manage Session [Changes];
    SWAP_WINDOW "swap_window" Manage Session [Changes];
    SWAP_PANE "swap_pane" Manage Session [Changes];
    MOVE_WINDOW "move_window" Manage Session [Changes];
    LINK_WINDOW "link_window" Manage Session [Changes];
    UNLINK_WINDOW "unlink_window" Manage Session [Changes];
    JOIN_PANE "join_pane" Manage Session [Changes];
    BREAK_PANE "break_pane" Manage Session [Changes];
    LEAVE_MODE "leave_mode" Manage Targets [Changes];
    SET_OPTION "set_option" Manage Targets [Changes Spawns Destroys];
    SET_STATUS "set_status" Manage Session [Changes];
    SET_MOUSE "set_mouse" Manage Session [Changes];
    SET_BUFFER "set_buffer" Manage Global [Changes];
    SET_CLIENT_SIZE "set_client_size" Manage Session [Changes];
    SWITCH_CLIENT "switch_client" Manage Global [Changes];
    PAUSE_OUTPUT "pause_output" Manage Targets [Changes];
    RESUME_OUTPUT "resume_output" Manage Targets [Changes];
    SIGNAL_CHANNEL "signal_channel" Manage Global [Changes];
    WAIT_FOR_CHANNEL "wait_for_channel" Manage Global [Changes];

    NEW_SESSION "new_session" Execute Global [Changes Spawns];
    NEW_WINDOW "new_window" Execute Session [Changes Spawns];
    SPLIT_PANE "split_pane" Execute Session [Changes Spawns];
    ENSURE_WORKSPACE "ensure_workspace" Execute Global [Changes Spawns];
    RESPAWN_WINDOW "respawn_window" Execute Session [Spawns Destroys];
    RESPAWN_PANE "respawn_pane" Execute Targets [Spawns Destroys];
    SEND_BYTES "send_bytes" Execute Targets [Types];
    SEND_TEXT "send_text" Execute Targets [Types];
    PRESS "press" Execute Targets [Types];
    PASTE "paste" Execute Targets [Types];
    SYNCHRONIZE_PANES "synchronize_panes" Execute Session [Changes];
    SET_ENVIRONMENT "set_environment" Execute Session [Changes];
    SET_HOOK "set_hook" Execute Server [Changes Spawns Types Destroys];
    EXPAND "expand" Execute Server [Reads Spawns];

    KILL_SERVER "kill_server" Teardown Server [Destroys];
    KILL_SESSION "kill_session" Teardown Session [Destroys];
    KILL_WINDOW "kill_window" Teardown Session [Destroys];
    KILL_PANE "kill_pane" Teardown Targets [Destroys];
    CLEAR_HISTORY "clear_history" Teardown Targets [Destroys];
    SET_HISTORY_LIMIT "set_history_limit" Teardown Session [Changes Destroys];
    DELETE_BUFFER "delete_buffer" Teardown Global [Destroys];

    // Operations of several commands and waits, which begin with `Client::enter`.
    MIRROR "mirror" Inspect Targets [Reads];
    EVENTS "events" Inspect Targets [Reads];
    WAIT_FOR "wait_for" Inspect Targets [Reads];
    WAIT_FOR_OUTPUT "wait_for_output" Inspect Targets [Reads];
    READ_SINCE "read_since" Inspect Targets [Reads];
    RUN "run" Execute Targets [Reads Spawns Types];
    SEND_MESSAGE "send_message" Execute Targets [Reads Types];
}
