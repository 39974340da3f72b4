//! What a mirror tells its consumer.

use std::fmt;
use std::process::ExitStatus;

use super::{PaneNode, Place};
use crate::protocol::Layout;
use crate::{Client, Error, PaneId, SessionId, WindowId};

/// One step of a [`Mirror`](super::Mirror).
///
/// The first changes add all that exists. Nothing is named before it has been added or after it
/// has been removed. `Debug` shows no text, since names and titles can come from a pane.
#[derive(Clone)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Change {
    /// Give the pane a new emulator of this size, and feed it `bytes`. This replaces all earlier
    /// content, history included, and can come at any time.
    #[non_exhaustive]
    Seed { pane: PaneId, cols: u16, rows: u16, bytes: Vec<u8> },
    /// What the pane's program wrote next, less the queries that tmux has answered.
    #[non_exhaustive]
    Output { pane: PaneId, bytes: Vec<u8> },

    /// A session exists.
    SessionAdded { session: SessionId, name: String },
    /// A session has ended.
    SessionRemoved { session: SessionId },
    /// A session has a new name.
    SessionRenamed { session: SessionId, name: String },
    /// This is now the [attached](super::Topology::attached) session.
    SessionFocused { session: SessionId },

    /// A window has a new place. A linked window has several, and is added once for each.
    WindowAdded { window: WindowId, to: Place, name: String },
    /// A window has left a place. It has ended if that was its last.
    WindowRemoved { window: WindowId, from: Place },
    /// A window has another index, or is in another session.
    WindowMoved { window: WindowId, from: Place, to: Place },
    /// A window has a new name.
    WindowRenamed { window: WindowId, name: String },
    /// A window has a new size, or its first.
    WindowResized { window: WindowId, cols: u16, rows: u16 },
    /// A session has a new current window.
    WindowFocused { session: SessionId, window: WindowId },
    /// A window now shows its active pane alone, or all of its panes again.
    WindowZoomed { window: WindowId, zoomed: bool },
    /// A window is divided in a new way. The layout ignores a zoom.
    LayoutChanged { window: WindowId, layout: Box<Layout> },

    /// A pane exists.
    PaneAdded { pane: PaneId, node: PaneNode },
    /// A pane is gone.
    PaneRemoved { pane: PaneId },
    /// A pane's top left corner is now here, perhaps in another window.
    PaneMoved { pane: PaneId, window: WindowId, x: i32, y: i32 },
    /// A pane has a new size. Leave its emulator alone: a seed of that size follows.
    PaneResized { pane: PaneId, cols: u16, rows: u16 },
    /// A pane has a new title.
    PaneRenamed { pane: PaneId, title: String },
    /// A window has a new active pane.
    PaneFocused { window: WindowId, pane: PaneId },
    /// A pane's program has ended. This comes once for each program. tmux keeps the pane and the
    /// status only under `remain-on-exit`; otherwise `PaneRemoved` follows.
    PaneExited { pane: PaneId, status: Option<ExitStatus> },
    /// A pane runs a new program.
    PaneRespawned { pane: PaneId, pid: u32 },

    /// The connection is lost and the mirror is [reconnecting](super::MirrorOptions::reconnect).
    /// This comes again when an attempt fails for a new reason. Its kind is `NotFound` when the
    /// link works but the server or the session is gone.
    Disconnected { reason: Error },
    /// The outage is over, and every pane will be seeded again. Use `client` from now on: the old
    /// one and its handles stay closed, so that nothing meant for an old id reaches a new owner.
    ///
    /// If the server was `restarted`, all that the old one held has just been removed.
    Reconnected { client: Client, restarted: bool },
    /// The mirror has ended. This is its last change.
    Closed { reason: Error },
}

impl Change {
    pub(super) fn heap_size(&self) -> usize {
        match self {
            Self::Seed { bytes, .. } | Self::Output { bytes, .. } => bytes.capacity(),
            Self::SessionAdded { name, .. }
            | Self::SessionRenamed { name, .. }
            | Self::WindowAdded { name, .. }
            | Self::WindowRenamed { name, .. }
            | Self::PaneRenamed { title: name, .. }
            | Self::PaneAdded { node: PaneNode { title: name, .. }, .. } => name.capacity(),
            Self::LayoutChanged { layout, .. } => 2 * layout.panes().count() * size_of::<Layout>(),
            _ => 0,
        }
    }
}

impl fmt::Debug for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        macro_rules! showing {
            ($($variant:ident($($field:ident),+))+) => {
                match self {
                    $(Self::$variant { $($field,)+ .. } => {
                        f.debug_tuple(stringify!($variant))$(.field($field))+.finish()
                    })+
                    Self::Disconnected { reason } => write!(f, "Disconnected({:?})", reason.kind()),
                    Self::Closed { reason } => write!(f, "Closed({:?})", reason.kind()),
                }
            };
        }
        showing! {
            Seed(pane, cols, rows) Output(pane)
            SessionAdded(session) SessionRemoved(session) SessionRenamed(session)
            SessionFocused(session)
            WindowAdded(window, to) WindowRemoved(window, from) WindowMoved(window, from, to)
            WindowRenamed(window) WindowResized(window, cols, rows) WindowFocused(session, window)
            WindowZoomed(window, zoomed) LayoutChanged(window)
            PaneAdded(pane) PaneRemoved(pane) PaneMoved(pane, window, x, y)
            PaneResized(pane, cols, rows) PaneRenamed(pane) PaneFocused(window, pane)
            PaneExited(pane, status) PaneRespawned(pane)
            Reconnected(restarted)
        }
    }
}
