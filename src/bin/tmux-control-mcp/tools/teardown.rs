//! Killing, and discarding history.

use tmux_control::command::{ClearHistory, KillPane, KillWindow};

use crate::arguments::{OnePane, OneSession, OneWindow};
use crate::call::Call;
use crate::failure::Outcome;
use crate::tool::Tool;
use crate::views::Done;

pub fn tools() -> Vec<Tool> {
    let tools = [
        Tool::new("kill_session", kill_session, &["kill_session"], "Kill a session and all in it."),
        Tool::new(
            "kill_window",
            kill_window,
            &["kill_window"],
            "Kill a window. A session ends with its last window.",
        ),
        Tool::new(
            "kill_pane",
            kill_pane,
            &["kill_pane"],
            "Kill a pane. A window ends with its last pane.",
        ),
        Tool::new(
            "clear_pane_scrollback",
            clear_pane_scrollback,
            &["clear_history"],
            "Discard a pane's history, and leave its screen.",
        ),
    ];
    tools.map(Tool::idempotent).into()
}

fn kill_session(call: &Call, OneSession { session }: OneSession) -> Outcome<Done> {
    let session = call.session(&session)?;
    session.kill()?;
    Ok(Done::to(session.id()))
}

fn kill_window(call: &Call, OneWindow { window }: OneWindow) -> Outcome<Done> {
    call.send(KillWindow(window.0))?;
    Ok(Done::to(window.0))
}

fn kill_pane(call: &Call, OnePane { pane }: OnePane) -> Outcome<Done> {
    call.send(KillPane(pane.0))?;
    Ok(Done::to(pane.0))
}

fn clear_pane_scrollback(call: &Call, OnePane { pane }: OnePane) -> Outcome<Done> {
    call.send(ClearHistory(pane.0))?;
    Ok(Done::to(pane.0))
}
