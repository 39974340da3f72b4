//! A handle on a window.

use super::{Client, Pane, Session};
use crate::command::{
    GetPane, GetWindow, KillWindow, LinkWindow, ListPanes, MoveWindow, RenameWindow, ResizeWindow,
    RespawnWindow, SelectLayout, SelectWindow, SwapWindow, UnlinkWindow,
};
use crate::{Arg, Arrangement, PaneInfo, Program, Result, SessionId, WindowId, WindowInfo};

/// A window's id with a client. Once the window has ended, calls give
/// [`NotFound`](crate::ErrorKind::NotFound).
///
/// Where several sessions hold the window, tmux chooses among its links. [`SelectWindow`] and
/// [`MoveWindow`] can name one.
#[derive(Clone, Debug)]
pub struct Window {
    pub(super) client: Client,
    pub(super) id: WindowId,
}

impl Window {
    /// Its id.
    pub fn id(&self) -> WindowId {
        self.id
    }

    /// The client that it calls.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Describes it.
    pub fn info(&self) -> Result<WindowInfo> {
        self.client.call(GetWindow(self.id.into()))
    }

    /// Its session.
    pub fn session(&self) -> Result<Session> {
        Ok(self.client.session_by_id(self.info()?.session))
    }

    /// Describes its panes.
    pub fn panes(&self) -> Result<Vec<PaneInfo>> {
        self.client.call(ListPanes::of(self.id))
    }

    /// The pane that is active now.
    pub fn active_pane(&self) -> Result<Pane> {
        Ok(self.client.pane(self.client.call(GetPane(self.id.into()))?.id))
    }

    /// Renames it. See [`RenameWindow`].
    pub fn rename(&self, name: impl Arg) -> Result<()> {
        self.client.call(RenameWindow::new(self.id, name))
    }

    /// Makes it its session's active window.
    pub fn select(&self) -> Result<()> {
        self.client.call(SelectWindow::new(self.id))
    }

    /// Fixes its size. See [`ResizeWindow`].
    pub fn resize(&self, cols: u16, rows: u16) -> Result<()> {
        self.client.call(ResizeWindow::new(self.id, cols, rows))
    }

    /// Lays out its panes.
    pub fn select_layout(&self, layout: impl Into<Arrangement>) -> Result<()> {
        self.client.call(SelectLayout::new(self.id, layout))
    }

    /// Changes places with another window.
    pub fn swap(&self, other: WindowId) -> Result<()> {
        self.client.call(SwapWindow(self.id, other))
    }

    /// Moves it to the first free index of a session. See [`MoveWindow`].
    pub fn move_to(&self, session: SessionId) -> Result<()> {
        self.client.call(MoveWindow::new(self.id, session))
    }

    /// Makes it appear in one more session.
    pub fn link_to(&self, session: SessionId) -> Result<()> {
        self.client.call(LinkWindow::new(self.id, session))
    }

    /// Takes it out of one of several sessions that hold it.
    pub fn unlink_from(&self, session: SessionId) -> Result<()> {
        self.client.call(UnlinkWindow(self.id, session))
    }

    /// Kills whatever runs in it, and starts this program in its first pane. See [`RespawnWindow`].
    pub fn respawn(&self, program: Program) -> Result<()> {
        self.client.call(RespawnWindow::new(self.id).kill().program(program))
    }

    /// Kills it. See [`KillWindow`].
    pub fn kill(&self) -> Result<()> {
        self.client.call(KillWindow(self.id))
    }
}
