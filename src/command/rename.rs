//! Names and titles.

use super::name::{check_name, session_name, stored, window_name};
use super::operation::action;
use super::text::{Text, escape_format, escape_operand};
use super::{Access, Arg, Line, Slot, Step};
use crate::{ErrorKind, PaneId, Result, SessionId, Version, WindowId};

/// Renames a session. Its id stays.
#[derive(Clone, Debug)]
pub struct RenameSession(SessionId, Text);

impl RenameSession {
    /// The name cannot be empty, or hold `.`, `:`, `#(`, `#{` or a control character.
    pub fn new(session: SessionId, name: impl Arg) -> Self {
        Self(session, Text::new(name))
    }

    fn lines(&self, _: Version) -> Result<Step> {
        let name = escape_format(session_name(&self.1)?.as_bytes());
        Ok(Step::on("rename-session", self.0, Access::Change).arg(name))
    }
}

action!(RenameSession, RENAME_SESSION);

/// Renames a window, which then keeps that name whatever it runs.
#[derive(Clone, Debug)]
pub struct RenameWindow(WindowId, Text);

impl RenameWindow {
    /// The name cannot hold `#(`, `#{` or a control character.
    pub fn new(window: WindowId, name: impl Arg) -> Self {
        Self(window, Text::new(name))
    }

    fn lines(&self, _: Version) -> Result<Step> {
        let name = escape_format(window_name(&self.1)?.as_bytes());
        Ok(Step::on("rename-window", self.0, Access::Change).arg(name))
    }
}

action!(RenameWindow, RENAME_WINDOW);

/// Sets a pane's title, which its program may set again.
#[derive(Clone, Debug)]
pub struct SetPaneTitle(PaneId, Text);

impl SetPaneTitle {
    /// The title cannot hold `#(`, `#{` or a control character.
    pub fn new(pane: PaneId, title: impl Arg) -> Self {
        Self(pane, Text::new(title))
    }

    fn lines(&self, version: Version) -> Result<Line> {
        let title = check_name("a title", &self.1)?;
        let slot = Slot::new(self.0, Access::Change);
        let set = Line::from(Step::new("select-pane").target(slot).literal("-T", title));
        if title.is_ascii() {
            return Ok(set);
        }
        // tmux says nothing when it drops a title for a character that its C library lacks.
        let kept = if version.escapes_titles() { stored(title) } else { title.to_owned() };
        let differs =
            [&b"#{!=:#{pane_title},"[..], &escape_operand(kept.as_bytes()), b"}"].concat();
        let reason = "the title holds a character that this tmux does not know";
        Ok(set.then(Step::refuse_if(Some(slot), differs, ErrorKind::InvalidInput, reason)))
    }
}

action!(SetPaneTitle, SET_PANE_TITLE);
