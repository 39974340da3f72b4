//! The sessions, windows and panes that a mirror keeps up to date.

use std::collections::BTreeMap;
use std::fmt;
use std::process::ExitStatus;

use crate::protocol::Layout;
use crate::{PaneId, SessionId, WindowId};

/// All that the client may see of a server, at one instant.
///
/// It holds only what a mirror can keep live. Every id in it is a key of its maps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Topology {
    /// The session that the client is attached to, or the one that its policy binds it to.
    pub attached: Option<SessionId>,
    /// Every session.
    pub sessions: BTreeMap<SessionId, SessionNode>,
    /// Every window once, however many sessions hold it.
    pub windows: BTreeMap<WindowId, WindowNode>,
    /// Every pane.
    pub panes: BTreeMap<PaneId, PaneNode>,
}

/// A session of a [`Topology`].
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SessionNode {
    /// The name.
    pub name: String,
    /// Its windows, by index.
    pub windows: BTreeMap<u32, WindowId>,
    /// The current window, unless a policy hides it.
    pub active: Option<WindowId>,
}

/// A window of a [`Topology`].
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WindowNode {
    /// The name.
    pub name: String,
    /// The width.
    pub cols: u16,
    /// The height.
    pub rows: u16,
    /// Its panes, in the order of their indexes.
    pub panes: Vec<PaneId>,
    /// The active pane, unless a policy hides it.
    pub active: Option<PaneId>,
    /// Whether the active pane fills the window and hides the others.
    pub zoomed: bool,
    /// How it is divided when not zoomed, unless a policy hides some of its panes.
    pub layout: Option<Layout>,
}

/// A pane of a [`Topology`].
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PaneNode {
    /// The window that it is in.
    pub window: WindowId,
    /// The left edge within the window. A floating pane's can be negative.
    pub x: i32,
    /// The top edge.
    pub y: i32,
    /// The width.
    pub cols: u16,
    /// The height.
    pub rows: u16,
    /// The title.
    pub title: String,
    /// The id of its first process, on the server's machine.
    pub pid: u32,
    /// Whether its program has ended, and `remain-on-exit` has kept the pane.
    pub dead: bool,
    /// How the program ended, if tmux knows.
    pub status: Option<ExitStatus>,
}

/// Where a window stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The session.
    pub session: SessionId,
    /// The window's index in it.
    pub index: u32,
}

impl Topology {
    /// The panes of a session, those of its current window first.
    pub(super) fn panes_of(&self, session: SessionId) -> impl Iterator<Item = PaneId> {
        let session = self.sessions.get(&session);
        let windows = session.into_iter().flat_map(|session| {
            let others = session.windows.values().filter(|&&window| Some(window) != session.active);
            session.active.iter().chain(others)
        });
        windows.flat_map(|window| &self.windows[window].panes).copied()
    }
}

/// Names and titles are left out, since a pane can set them.
macro_rules! debug {
    ($($node:ident($($field:ident),+))+) => {$(
        impl fmt::Debug for $node {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut node = f.debug_struct(stringify!($node));
                node$(.field(stringify!($field), &self.$field))+.finish_non_exhaustive()
            }
        }
    )+};
}

debug! {
    SessionNode(windows, active)
    WindowNode(cols, rows, panes, active, zoomed)
    PaneNode(window, x, y, cols, rows, dead, status)
}
