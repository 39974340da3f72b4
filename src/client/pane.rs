//! A handle on a pane.

use super::{Client, Session, Window};
use crate::command::{
    BreakPane, ClearHistory, GetPane, JoinPane, KillPane, LeaveMode, Paste, Press, ResizePane,
    RespawnPane, SelectPane, SendBytes, SendText, SetPaneTitle, SwapPane, ZoomPane,
};
use crate::{
    Arg, Capture, Direction, Key, PaneId, PaneInfo, Program, Result, SessionId, Size, Split,
};

/// A pane's id with a client. It follows the pane wherever that moves; once the pane has ended,
/// calls give [`NotFound`](crate::ErrorKind::NotFound).
///
/// Input reaches this pane alone, even where panes are synchronized. If the pane is dead, in a mode
/// or has its input off, input gives [`PaneUnavailable`](crate::ErrorKind::PaneUnavailable).
#[derive(Clone, Debug)]
pub struct Pane {
    pub(super) client: Client,
    pub(super) id: PaneId,
}

impl Pane {
    /// Its id.
    pub fn id(&self) -> PaneId {
        self.id
    }

    /// The client that it calls.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Describes it.
    pub fn info(&self) -> Result<PaneInfo> {
        self.client.call(GetPane(self.id.into()))
    }

    /// The window that it is in now.
    pub fn window(&self) -> Result<Window> {
        Ok(self.client.window(self.info()?.window))
    }

    /// A session that holds its window now.
    pub fn session(&self) -> Result<Session> {
        Ok(self.client.session_by_id(self.info()?.session))
    }

    /// The text on its screen. [`Capture`] also reads history and colours.
    pub fn capture(&self) -> Result<String> {
        self.client.call(Capture::screen(self.id))
    }

    /// Sends exact bytes. See [`SendBytes`].
    pub fn send_bytes(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.client.call(SendBytes::new(self.id, bytes))
    }

    /// Types text. See [`SendText`].
    pub fn send_text(&self, text: impl AsRef<str>) -> Result<()> {
        self.client.call(SendText::new(self.id, text))
    }

    /// Presses a key. See [`Press`].
    pub fn press(&self, key: Key) -> Result<()> {
        self.client.call(Press::new(self.id, [key]))
    }

    /// Pastes text. See [`Paste`].
    pub fn paste(&self, text: impl Arg) -> Result<()> {
        self.client.call(Paste::new(self.id, text))
    }

    /// Makes a new pane beside it. Takes a [`Direction`] or a [`Split`].
    pub fn split(&self, split: impl Into<Split>) -> Result<Self> {
        Ok(self.client.pane(self.client.call(split.into().of(self.id))?.pane))
    }

    /// Makes it its window's active pane.
    pub fn select(&self) -> Result<()> {
        self.client.call(SelectPane::new(self.id))
    }

    /// Sets its title. See [`SetPaneTitle`].
    pub fn set_title(&self, title: impl Arg) -> Result<()> {
        self.client.call(SetPaneTitle::new(self.id, title))
    }

    /// Sets its width, as far as its window allows.
    pub fn set_width(&self, width: Size) -> Result<()> {
        self.client.call(ResizePane::width(self.id, width))
    }

    /// Sets its height, as far as its window allows.
    pub fn set_height(&self, height: Size) -> Result<()> {
        self.client.call(ResizePane::height(self.id, height))
    }

    /// Makes it fill its window, or gives the window its layout back.
    pub fn zoom(&self, zoomed: bool) -> Result<()> {
        self.client.call(ZoomPane::new(self.id, zoomed))
    }

    /// Changes places with another pane.
    pub fn swap(&self, other: PaneId) -> Result<()> {
        self.client.call(SwapPane(self.id, other))
    }

    /// Moves it to one side of another pane.
    pub fn join(&self, side: Direction, of: PaneId) -> Result<()> {
        self.client.call(JoinPane::new(self.id, side, of))
    }

    /// Gives it a window of its own, in this session.
    pub fn break_into(&self, session: SessionId) -> Result<Window> {
        Ok(self.client.window(self.client.call(BreakPane::new(self.id, session))?.window))
    }

    /// Takes it out of copy mode or any other mode.
    pub fn leave_mode(&self) -> Result<()> {
        self.client.call(LeaveMode(self.id))
    }

    /// Kills whatever runs in it, and starts this program. Here the default program is the last
    /// one. See [`RespawnPane`].
    pub fn respawn(&self, program: Program) -> Result<()> {
        self.client.call(RespawnPane::new(self.id).kill().program(program))
    }

    /// Discards its history.
    pub fn clear_history(&self) -> Result<()> {
        self.client.call(ClearHistory(self.id))
    }

    /// Kills it. See [`KillPane`].
    pub fn kill(&self) -> Result<()> {
        self.client.call(KillPane(self.id))
    }
}
