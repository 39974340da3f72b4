//! What sessions, windows and panes there are.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tmux_control::command::{ListClients, ListPanes, ListSessions, ListWindows};
use tmux_control::command::{SessionTree, WindowTree};
use tmux_control::{ClientInfo, ErrorKind, PaneInfo, WindowId};

use crate::arguments::{Nothing, OnePane, OneSession, OneWindow, Parsed};
use crate::call::Call;
use crate::failure::{Failure, Outcome};
use crate::tool::Tool;
use crate::views::{PaneView, SessionView, WindowView};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "get_server_info",
            get_server_info,
            &["get_tree", "get_server"],
            "Every session with its windows and panes, and the server's version and socket.",
        ),
        Tool::new(
            "list_sessions",
            list_sessions,
            &["list_sessions"],
            "List the sessions. `attached` means that a person's terminal is.",
        )
        .helped_by(&["list_clients"]),
        Tool::new(
            "list_windows",
            list_windows,
            &["list_windows"],
            "List the windows, once for each session that holds them.",
        ),
        Tool::new(
            "list_panes",
            list_panes,
            &["list_panes"],
            "List the panes, with each one's foreground command and folder.",
        ),
        Tool::new("get_session_info", get_session_info, &["get_session"], "Describe a session.")
            .helped_by(&["list_clients"]),
        Tool::new("get_window_info", get_window_info, &["get_window"], "Describe a window."),
        Tool::new("get_pane_info", get_pane_info, &["get_pane"], "Describe a pane."),
        Tool::new(
            "find_pane_by_position",
            find_pane_by_position,
            &["list_panes"],
            "Describe the pane in one corner of a window.",
        ),
    ]
}

#[derive(Default, Serialize, JsonSchema)]
struct Server {
    version: Option<String>,
    socket: Option<String>,
    sessions: Vec<SessionBranch>,
}

#[derive(Serialize, JsonSchema)]
struct SessionBranch {
    id: String,
    name: String,
    windows: Vec<WindowBranch>,
}

#[derive(Serialize, JsonSchema)]
struct WindowBranch {
    id: String,
    index: u32,
    name: String,
    active: bool,
    panes: Vec<PaneView>,
}

fn get_server_info(call: &Call, _: Nothing) -> Outcome<Server> {
    let Some(client) = call.tmux.client()? else { return Ok(Server::default()) };
    let window = |WindowTree { info, panes }| WindowBranch {
        id: info.id.to_string(),
        index: info.index,
        name: info.name,
        active: info.active,
        panes: panes.into_iter().map(Into::into).collect(),
    };
    let session = |SessionTree { info, windows }| SessionBranch {
        id: info.id.to_string(),
        name: info.name,
        windows: windows.into_iter().map(window).collect(),
    };
    let server = client.server()?;
    Ok(Server {
        version: Some(server.version.to_string()),
        socket: Some(server.socket.to_string_lossy().into()),
        sessions: client.tree()?.sessions.into_iter().map(session).collect(),
    })
}

#[derive(Serialize, JsonSchema)]
struct Sessions {
    sessions: Vec<SessionView>,
}

fn list_sessions(call: &Call, _: Nothing) -> Outcome<Sessions> {
    let (sessions, clients) = (call.list(ListSessions)?, clients(call)?);
    let view = |session| SessionView::new(session, clients.as_deref());
    Ok(Sessions { sessions: sessions.into_iter().map(view).collect() })
}

/// Gives `None` where the policy hides them.
fn clients(call: &Call) -> Outcome<Option<Vec<ClientInfo>>> {
    match call.list(ListClients) {
        Err(failure) if failure.kind == ErrorKind::Refused => Ok(None),
        clients => clients.map(Some),
    }
}

#[derive(Serialize, JsonSchema)]
struct Windows {
    windows: Vec<WindowView>,
}

fn list_windows(call: &Call, _: Nothing) -> Outcome<Windows> {
    Ok(Windows { windows: call.list(ListWindows::all())?.into_iter().map(Into::into).collect() })
}

#[derive(Serialize, JsonSchema)]
struct Panes {
    panes: Vec<PaneView>,
}

fn list_panes(call: &Call, _: Nothing) -> Outcome<Panes> {
    Ok(Panes { panes: call.list(ListPanes::all())?.into_iter().map(Into::into).collect() })
}

fn get_session_info(call: &Call, OneSession { session }: OneSession) -> Outcome<SessionView> {
    Ok(SessionView::new(call.session(&session)?.info()?, clients(call)?.as_deref()))
}

fn get_window_info(call: &Call, OneWindow { window }: OneWindow) -> Outcome<WindowView> {
    Ok(call.window(window)?.info()?.into())
}

fn get_pane_info(call: &Call, OnePane { pane }: OnePane) -> Outcome<PaneView> {
    Ok(call.pane(pane)?.info()?.into())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Position {
    window: Parsed<WindowId>,
    corner: Corner,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

fn find_pane_by_position(call: &Call, Position { window, corner }: Position) -> Outcome<PaneView> {
    // A zoomed pane, which is the active one, reaches each corner as far as the pane that it hides.
    let distance = |pane: &PaneInfo| {
        let (right, bottom) = (pane.x + i32::from(pane.cols), pane.y + i32::from(pane.rows));
        let distance = match corner {
            Corner::TopLeft => pane.x + pane.y,
            Corner::TopRight => pane.y - right,
            Corner::BottomLeft => pane.x - bottom,
            Corner::BottomRight => -right - bottom,
        };
        (distance, Reverse(pane.active))
    };
    let nearest = call.window(window)?.panes()?.into_iter().min_by_key(distance);
    nearest
        .map(Into::into)
        .ok_or_else(|| Failure::new(ErrorKind::NotFound, "the window has no pane"))
}
