//! Handles, and the commonest calls.

use super::{Client, Pane, Session, Window};
use crate::command::{
    FindSession, GetServer, GetTree, ListClients, ListPanes, ListSessions, ListWindows, Tree,
};
use crate::{Arg, ClientInfo, NewSession, PaneId, PaneInfo, Result, ServerInfo, SessionId};
use crate::{SessionInfo, WindowId, WindowInfo, Workspace};

impl Client {
    /// Makes a session. Takes a name or a [`NewSession`].
    ///
    /// ```
    /// use tmux_control::{NewSession, TestServer};
    ///
    /// let tmux = TestServer::start()?;
    /// let session = tmux.client().new_session(NewSession::named("build").dir("/").env("CI", "1"))?;
    /// session.active_pane()?.send_text("ls\r")?;
    /// tmux.client().session("build")?.kill()?;
    /// # Ok::<(), tmux_control::Error>(())
    /// ```
    pub fn new_session(&self, session: impl Into<NewSession>) -> Result<Session> {
        Ok(self.session_by_id(self.call(session.into())?.session))
    }

    /// Opens or reuses a session with named windows. To learn which windows are new,
    /// [`call`](Self::call) the workspace instead.
    pub fn ensure_workspace(&self, workspace: Workspace) -> Result<Session> {
        Ok(self.session_by_id(self.call(workspace)?.session))
    }

    /// The session with exactly this name.
    pub fn session(&self, name: impl Arg) -> Result<Session> {
        Ok(self.session_by_id(self.call(FindSession::named(name))?))
    }

    /// A handle on a session, made without asking tmux.
    pub fn session_by_id(&self, id: SessionId) -> Session {
        Session { client: self.clone(), id }
    }

    /// A handle on a window, made without asking tmux.
    pub fn window(&self, id: WindowId) -> Window {
        Window { client: self.clone(), id }
    }

    /// A handle on a pane, made without asking tmux.
    pub fn pane(&self, id: PaneId) -> Pane {
        Pane { client: self.clone(), id }
    }

    /// Describes the server.
    pub fn server(&self) -> Result<ServerInfo> {
        self.call(GetServer)
    }

    /// Describes every session.
    pub fn sessions(&self) -> Result<Vec<SessionInfo>> {
        self.call(ListSessions)
    }

    /// Describes every window of every session.
    pub fn windows(&self) -> Result<Vec<WindowInfo>> {
        self.call(ListWindows::all())
    }

    /// Describes every pane.
    pub fn panes(&self) -> Result<Vec<PaneInfo>> {
        self.call(ListPanes::all())
    }

    /// Describes every attached client.
    pub fn clients(&self) -> Result<Vec<ClientInfo>> {
        self.call(ListClients)
    }

    /// Describes every session, window and pane, at one instant.
    pub fn tree(&self) -> Result<Tree> {
        self.call(GetTree)
    }
}
