//! New shells. No tool takes a command to start in their place.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tmux_control::command::{Placement, RespawnPane};
use tmux_control::{Direction, NewSession, NewWindow, PaneId, Program, Size, Split};

use crate::arguments::{Parsed, session_name};
use crate::call::Call;
use crate::failure::Outcome;
use crate::tool::Tool;
use crate::views::{Done, SessionView};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "create_session",
            create_session,
            &["new_session"],
            "Make a session with one shell, and give its pane. Starts tmux if need be.",
        ),
        Tool::new(
            "create_window",
            create_window,
            &["new_window"],
            "Make a window with one shell, and give its pane. The active window stays as it is.",
        ),
        Tool::new(
            "split_window",
            split_window,
            &["split_pane"],
            "Make a pane with a shell out of part of another: by default, the half below.",
        ),
        Tool::new(
            "respawn_pane",
            respawn_pane,
            &["respawn_pane"],
            "Start a dead pane's program again. `kill_first` does it for a live one, and needs \
             the teardown toolset.",
        ),
    ]
}

fn shell_in(folder: Option<PathBuf>) -> Program {
    folder.into_iter().fold(Program::default(), Program::dir)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CreateSession {
    name: String,
    start_directory: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
struct CreatedSession {
    #[serde(flatten)]
    session: SessionView,
    pane: String,
}

fn create_session(call: &Call, args: CreateSession) -> Outcome<CreatedSession> {
    let session =
        NewSession::named(session_name(&args.name)?).program(shell_in(args.start_directory));
    let (id, pane) = call.tmux.new_session(&session)?;
    let session =
        SessionView { id: id.to_string(), name: args.name, windows: 1, attached: Some(false) };
    Ok(CreatedSession { session, pane: pane.to_string() })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CreateWindow {
    session: String,
    name: Option<String>,
    start_directory: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
struct CreatedWindow {
    id: String,
    session_id: String,
    pane: String,
}

fn create_window(call: &Call, args: CreateWindow) -> Outcome<CreatedWindow> {
    let window = args.name.map_or_else(NewWindow::new, NewWindow::named);
    let window = window.program(shell_in(args.start_directory));
    let Placement { session, window, pane, .. } =
        call.send(window.in_session(call.session(&args.session)?.id()))?;
    Ok(CreatedWindow {
        id: window.to_string(),
        session_id: session.to_string(),
        pane: pane.to_string(),
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SplitWindow {
    pane: Parsed<PaneId>,
    direction: Option<Side>,
    /// The new pane's share.
    #[schemars(range(min = 1, max = 100))]
    percent: Option<u8>,
    start_directory: Option<PathBuf>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Side {
    Above,
    Below,
    Left,
    Right,
}

#[derive(Serialize, JsonSchema)]
struct CreatedPane {
    id: String,
    window_id: String,
}

fn split_window(call: &Call, args: SplitWindow) -> Outcome<CreatedPane> {
    let split = Split::new(match args.direction {
        Some(Side::Above) => Direction::Up,
        Some(Side::Below) | None => Direction::Down,
        Some(Side::Left) => Direction::Left,
        Some(Side::Right) => Direction::Right,
    });
    let split = args.percent.map(Size::Percent).into_iter().fold(split, Split::size);
    let made = call.send(split.of(args.pane.0).program(shell_in(args.start_directory)))?;
    Ok(CreatedPane { id: made.pane.to_string(), window_id: made.window.to_string() })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Respawn {
    pane: Parsed<PaneId>,
    #[serde(default)]
    kill_first: bool,
}

fn respawn_pane(call: &Call, Respawn { pane: Parsed(pane), kill_first }: Respawn) -> Outcome<Done> {
    let respawn = RespawnPane::new(pane);
    call.send(if kill_first { respawn.kill() } else { respawn })?;
    Ok(Done::to(pane))
}
