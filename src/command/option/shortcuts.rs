//! Options with typed values, and names of their own for a policy.

use bstr::ByteSlice;

use super::Scope;
use crate::command::name::check_text;
use crate::command::operation::action;
use crate::command::text::{Text, escape_format};
use crate::command::{Access, Arg, Plan, Step};
use crate::{Error, ErrorKind, Result, SessionId, Version, WindowId};

/// The longest text that tmux shows at one end of the status line.
const LONGEST_STATUS: usize = 1000;

fn scope(session: Option<SessionId>) -> Scope {
    session.map_or(Scope::Global, Scope::Session)
}

fn set(scope: Scope, name: &str, value: impl Arg) -> Step {
    scope.step("set-option", Access::Change).arg(name).arg(value)
}

fn switch(scope: Scope, name: &str, on: bool) -> Result<Plan> {
    Ok(scope.change(set(scope, name, if on { "on" } else { "off" })))
}

/// Changes the status line of a session, or with `None` that of every session with none of its own.
///
/// For a status line that tmux keeps up to date, see [`SetOption::format`](super::SetOption::format).
#[derive(Clone, Debug)]
pub struct SetStatus(Scope, Status);

#[derive(Clone, Debug)]
enum Status {
    Visible(bool),
    Text(&'static str, Text),
}

impl SetStatus {
    /// Shows or hides it.
    pub fn visible(session: impl Into<Option<SessionId>>, visible: bool) -> Self {
        Self(scope(session.into()), Status::Visible(visible))
    }

    /// Shows exactly this text at its left end, and makes room for it.
    pub fn left(session: impl Into<Option<SessionId>>, text: impl Arg) -> Self {
        Self(scope(session.into()), Status::Text("status-left", Text::new(text)))
    }

    /// Shows exactly this text at its right end, and makes room for it.
    pub fn right(session: impl Into<Option<SessionId>>, text: impl Arg) -> Self {
        Self(scope(session.into()), Status::Text("status-right", Text::new(text)))
    }

    fn lines(&self, _: Version) -> Result<Plan> {
        let (name, text) = match &self.1 {
            Status::Visible(visible) => return switch(self.0, "status", *visible),
            Status::Text(name, text) => (name, check_text("status text", text)?),
        };
        if text.len() > LONGEST_STATUS {
            let message = format!("status text is limited to {LONGEST_STATUS} bytes");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        // tmux reads it for time codes, then as a format, then for styles.
        let format = escape_format(text.replace('#', "##").as_bytes()).replace("%", "%%");
        let room = set(self.0, &format!("{name}-length"), format.len().to_string());
        Ok(self.0.change([set(self.0, name, format), room]))
    }
}

action!(SetStatus, SET_STATUS);

/// Turns tmux's use of the mouse on or off, for a session or with `None` by default.
#[derive(Clone, Copy, Debug)]
pub struct SetMouse(pub Option<SessionId>, pub bool);

impl SetMouse {
    fn lines(&self, _: Version) -> Result<Plan> {
        switch(scope(self.0), "mouse", self.1)
    }
}

action!(SetMouse, SET_MOUSE);

/// Sets how many lines of history new panes keep, for a session or with `None` by default. From
/// tmux 3.7 it also cuts the history of existing panes.
#[derive(Clone, Copy, Debug)]
pub struct SetHistoryLimit(pub Option<SessionId>, pub u32);

impl SetHistoryLimit {
    fn lines(&self, _: Version) -> Result<Plan> {
        let scope = scope(self.0);
        Ok(scope.change(set(scope, "history-limit", self.1.to_string())))
    }
}

action!(SetHistoryLimit, SET_HISTORY_LIMIT);

/// Makes what a person types in one pane of a window reach all of them, or stops that. Input from
/// this crate still reaches only the pane that it names.
#[derive(Clone, Copy, Debug)]
pub struct SynchronizePanes(pub WindowId, pub bool);

impl SynchronizePanes {
    fn lines(&self, _: Version) -> Result<Plan> {
        switch(self.0.into(), "synchronize-panes", self.1)
    }
}

action!(SynchronizePanes, SYNCHRONIZE_PANES);
