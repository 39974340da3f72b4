//! Names and titles.

use super::name::{check_name, known_characters, session_name, window_name};
use super::operation::action;
use super::text::{Text, escape_format};
use super::{Access, Arg, Line, Step};
use crate::{PaneId, Result, SessionId, Version, WindowId};

/// Renames a session. Its id stays.
#[derive(Clone, Debug)]
pub struct RenameSession(SessionId, Text);

impl RenameSession {
    /// The name cannot be empty, or hold `.`, `:`, `#(`, `#{` or a control character. Nor can it
    /// hold a quote together with `;`, `#`, `$` or `\`.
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
    /// The name cannot hold `#(`, `#{` or a control character, nor a quote together with `;`, `#`,
    /// `$` or `\`.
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

    fn lines(&self, _: Version) -> Result<Line> {
        let title = check_name("a title", &self.1)?;
        let set = Step::on("select-pane", self.0, Access::Change).literal("-T", title);
        Ok(Line::from(known_characters("the title", title)).then(set))
    }
}

action!(SetPaneTitle, SET_PANE_TITLE);
