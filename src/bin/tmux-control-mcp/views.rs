//! Results that several tools give.

use std::fmt::Display;

use schemars::JsonSchema;
use serde::Serialize;
use tmux_control::{Caller, ClientInfo, PaneInfo, SessionInfo, WindowInfo};

#[derive(Serialize, JsonSchema)]
pub struct SessionView {
    pub id: String,
    pub name: String,
    pub windows: u32,
    pub attached: Option<bool>,
}

impl SessionView {
    /// Only a person's terminal counts as attached, and not this program's own connections.
    pub fn new(session: SessionInfo, clients: Option<&[ClientInfo]>) -> Self {
        let person = |client: &ClientInfo| client.session == session.id && !client.control_mode;
        let attached = clients.map(|clients| clients.iter().any(person));
        Self { id: session.id.to_string(), name: session.name, windows: session.windows, attached }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct WindowView {
    id: String,
    session_id: String,
    index: u32,
    name: String,
    panes: u32,
    active: bool,
    linked: bool,
}

impl From<WindowInfo> for WindowView {
    fn from(window: WindowInfo) -> Self {
        let WindowInfo { id, session, index, name, panes, active, linked, .. } = window;
        Self {
            id: id.to_string(),
            session_id: session.to_string(),
            index,
            name,
            panes,
            active,
            linked,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct PaneView {
    id: String,
    window_id: String,
    session_id: String,
    command: String,
    path: String,
    active: bool,
    #[schemars(with = "String")]
    caller: Caller,
}

impl From<PaneInfo> for PaneView {
    fn from(pane: PaneInfo) -> Self {
        Self {
            id: pane.id.to_string(),
            window_id: pane.window.to_string(),
            session_id: pane.session.to_string(),
            command: pane.command,
            path: pane.path.to_string_lossy().into(),
            active: pane.active,
            caller: pane.caller,
        }
    }
}

/// What was changed or killed.
#[derive(Serialize, JsonSchema)]
pub struct Done {
    id: String,
}

impl Done {
    pub fn to(id: impl Display) -> Self {
        Self { id: id.to_string() }
    }
}
