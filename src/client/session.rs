//! A handle on a session.

use super::{Client, Pane, Window};
use crate::command::{
    FindWindow, GetPane, GetSession, KillSession, ListPanes, ListWindows, RenameSession,
};
use crate::{Arg, NewWindow, PaneInfo, Result, SessionId, SessionInfo, WindowInfo};

/// A session's id with a client. It holds no state, so it is never stale; once the session has
/// ended, calls give [`NotFound`](crate::ErrorKind::NotFound).
#[derive(Clone, Debug)]
pub struct Session {
    pub(super) client: Client,
    pub(super) id: SessionId,
}

impl Session {
    /// Its id.
    pub fn id(&self) -> SessionId {
        self.id
    }

    /// The client that it calls.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Describes it.
    pub fn info(&self) -> Result<SessionInfo> {
        self.client.call(GetSession(self.id))
    }

    /// Describes its windows.
    pub fn windows(&self) -> Result<Vec<WindowInfo>> {
        self.client.call(ListWindows::of(self.id))
    }

    /// Describes the panes of all its windows.
    pub fn panes(&self) -> Result<Vec<PaneInfo>> {
        self.client.call(ListPanes::of(self.id))
    }

    /// Its window with exactly this name.
    pub fn window(&self, name: impl Arg) -> Result<Window> {
        Ok(self.client.window(self.client.call(FindWindow::named(self.id, name))?))
    }

    /// The window that is active now.
    pub fn active_window(&self) -> Result<Window> {
        Ok(self.client.window(self.info()?.active_window))
    }

    /// The pane that is active now, in the window that is active now.
    pub fn active_pane(&self) -> Result<Pane> {
        Ok(self.client.pane(self.client.call(GetPane(self.id.into()))?.id))
    }

    /// Makes a window in it.
    pub fn new_window(&self, window: NewWindow) -> Result<Window> {
        Ok(self.client.window(self.client.call(window.in_session(self.id))?.window))
    }

    /// Renames it. See [`RenameSession`].
    pub fn rename(&self, name: impl Arg) -> Result<()> {
        self.client.call(RenameSession::new(self.id, name))
    }

    /// Kills it. See [`KillSession`].
    pub fn kill(&self) -> Result<()> {
        self.client.call(KillSession(self.id))
    }
}
