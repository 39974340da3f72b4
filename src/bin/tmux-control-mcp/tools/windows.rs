//! Names, places, sizes and layouts of windows and sessions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tmux_control::command::{GetWindow, MoveWindow, RenameWindow, ResizeWindow, SelectWindow};
use tmux_control::{Arrangement, WindowId};

use crate::arguments::{Parsed, session_name};
use crate::call::Call;
use crate::failure::{Failure, Outcome};
use crate::tool::Tool;
use crate::views::Done;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("rename_session", rename_session, &["rename_session"], "Rename a session.")
            .idempotent(),
        Tool::new("rename_window", rename_window, &["rename_window"], "Rename a window.")
            .idempotent(),
        Tool::new(
            "move_window",
            move_window,
            &["move_window"],
            "Move a window to a free index of a session. A session ends with its last window.",
        )
        .idempotent(),
        Tool::new(
            "resize_window",
            resize_window,
            &["resize_window"],
            "Fix a window's size, in cells.",
        )
        .idempotent(),
        Tool::new(
            "select_layout",
            select_layout,
            &["select_layout", "get_window"],
            "Lay out a window's panes, and give the result as a layout string.",
        )
        .idempotent(),
        Tool::new(
            "select_window",
            select_window,
            &["select_window", "get_window", "list_windows"],
            "Make active a window, its neighbour, or its session's last active one. Gives which.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SessionName {
    session: String,
    name: String,
}

fn rename_session(call: &Call, SessionName { session, name }: SessionName) -> Outcome<Done> {
    let session = call.session(&session)?;
    session.rename(session_name(&name)?)?;
    Ok(Done::to(session.id()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WindowName {
    window: Parsed<WindowId>,
    name: String,
}

fn rename_window(call: &Call, WindowName { window, name }: WindowName) -> Outcome<Done> {
    call.send(RenameWindow::new(window.0, name))?;
    Ok(Done::to(window.0))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Move {
    window: Parsed<WindowId>,
    destination_session: String,
    destination_index: u32,
}

fn move_window(call: &Call, args: Move) -> Outcome<Done> {
    let session = call.session(&args.destination_session)?.id();
    call.send(MoveWindow::new(args.window.0, session).index(args.destination_index))?;
    Ok(Done::to(args.window.0))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Resize {
    window: Parsed<WindowId>,
    width: u16,
    height: u16,
}

fn resize_window(call: &Call, Resize { window, width, height }: Resize) -> Outcome<Done> {
    call.send(ResizeWindow::new(window.0, width, height))?;
    Ok(Done::to(window.0))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arrange {
    window: Parsed<WindowId>,
    /// even-horizontal, even-vertical, main-horizontal, main-vertical, tiled or a layout string.
    layout: Parsed<Arrangement>,
}

#[derive(Serialize, JsonSchema)]
struct Arranged {
    window: String,
    layout: Option<String>,
}

fn select_layout(call: &Call, Arrange { window, layout }: Arrange) -> Outcome<Arranged> {
    let window = call.window(window)?;
    window.select_layout(layout.0)?;
    let layout = window.info().map_err(Failure::midway)?.layout;
    Ok(Arranged { window: window.id().to_string(), layout: layout.map(|now| now.to_string()) })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Select {
    window: Parsed<WindowId>,
    direction: Option<Step>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Step {
    Next,
    Previous,
    Last,
}

fn select_window(call: &Call, Select { window, direction }: Select) -> Outcome<Done> {
    let from = call.window(window)?.info()?;
    let session = call.client()?.session_by_id(from.session);
    let neighbour = |forwards| -> Outcome<SelectWindow> {
        let windows = session.windows()?.into_iter().map(|window| window.id).collect();
        Ok(SelectWindow::in_session(from.session, after(from.id, windows, forwards)))
    };
    call.send(match direction {
        None => SelectWindow::in_session(from.session, from.id),
        Some(Step::Next) => neighbour(true)?,
        Some(Step::Previous) => neighbour(false)?,
        Some(Step::Last) => SelectWindow::last(from.session),
    })?;
    let active = call.send(GetWindow(from.session.into()));
    Ok(Done::to(active.map_err(Failure::midway)?.id))
}

/// The id that follows `from` in a ring.
pub fn after<Id: Copy + PartialEq>(from: Id, mut ring: Vec<Id>, forwards: bool) -> Id {
    if !forwards {
        ring.reverse();
    }
    let at = ring.iter().position(|id| *id == from);
    at.map_or(from, |at| ring[(at + 1) % ring.len()])
}
