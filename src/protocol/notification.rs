//! The lines that tmux sends of its own accord.

use std::fmt;

use bstr::ByteSlice;

use super::{Cell, Layout};
use crate::id::decimal;
use crate::{PaneId, SessionId, WindowId};

/// Something that happened on the server. Pane output and the end of control mode come apart.
///
/// Names are as tmux stores them, with U+FFFD for what is not UTF-8. `Debug` shows ids alone,
/// since a name or a value can come from a pane.
#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Notification {
    /// This client is now attached to `session`.
    SessionChanged { session: SessionId, name: String },
    /// Another client is now attached to `session`.
    ClientSessionChanged { client: String, session: SessionId, name: String },
    /// Another client has left.
    ClientDetached { client: String },
    /// A session was made or destroyed.
    SessionsChanged,
    /// A session has a new name.
    SessionRenamed { session: SessionId, name: String },
    /// A session has a new current window. This can precede that window's `WindowAdded`.
    SessionWindowChanged { session: SessionId, window: WindowId },
    /// A window was linked into some session. `linked` says that the attached session holds it.
    WindowAdded { window: WindowId, linked: bool },
    /// A window left some session, and may live on in another. `linked` says that the attached
    /// session still holds it.
    WindowClosed { window: WindowId, linked: bool },
    /// A window has a new name. `linked` says that the attached session holds it.
    WindowRenamed { window: WindowId, name: String, linked: bool },
    /// A window has a new active pane.
    WindowPaneChanged { window: WindowId, pane: PaneId },
    /// A window of the attached session was laid out. When it is zoomed, `visible` is the one pane
    /// and `flags` holds `Z`.
    LayoutChanged { window: WindowId, layout: Box<Layout>, visible: Box<Layout>, flags: String },
    /// A pane entered or left a mode, such as copy mode.
    PaneModeChanged { pane: PaneId },
    /// tmux has stopped sending a pane's output to this client.
    Paused { pane: PaneId },
    /// tmux sends a pane's output again. It does not replay what it left out.
    Continued { pane: PaneId },
    /// The format subscribed to as `name` has a new value, for the window or pane if one is given.
    SubscriptionChanged {
        name: String,
        session: SessionId,
        window: Option<WindowId>,
        index: Option<u32>,
        pane: Option<PaneId>,
        value: Vec<u8>,
    },
    /// A paste buffer was set. From tmux 3.4.
    PasteBufferChanged { name: String },
    /// A paste buffer was deleted. From tmux 3.4.
    PasteBufferDeleted { name: String },
    /// `display-message` was aimed at this client. From tmux 3.4.
    Message { text: String },
    /// A configuration file has an error. From tmux 3.4.
    ConfigError { text: String },
    /// A line that is unknown or malformed, or text that belongs to no request.
    Unknown { line: Vec<u8> },
}

impl Notification {
    /// About how much memory it owns.
    pub(crate) fn heap_size(&self) -> usize {
        match self {
            Self::SessionChanged { name: text, .. }
            | Self::ClientSessionChanged { name: text, .. }
            | Self::ClientDetached { client: text }
            | Self::SessionRenamed { name: text, .. }
            | Self::WindowRenamed { name: text, .. }
            | Self::PasteBufferChanged { name: text }
            | Self::PasteBufferDeleted { name: text }
            | Self::Message { text }
            | Self::ConfigError { text } => text.len(),
            Self::SubscriptionChanged { name, value, .. } => name.len() + value.len(),
            Self::Unknown { line } => line.len(),
            // Two trees, each with up to two cells for a pane, in vectors with room to spare.
            Self::LayoutChanged { layout, .. } => layout.panes().count() * 8 * size_of::<Cell>(),
            _ => 0,
        }
    }

    pub(super) fn parse(line: &[u8]) -> Option<Self> {
        let mut words = Words(line.strip_prefix(b"%")?);
        let keyword = words.next();
        let linked = !keyword.starts_with(b"unlinked-");
        Some(match keyword {
            b"session-changed" => {
                Self::SessionChanged { session: words.session()?, name: words.rest() }
            }
            b"client-session-changed" => Self::ClientSessionChanged {
                client: words.text(),
                session: words.session()?,
                name: words.rest(),
            },
            b"client-detached" => Self::ClientDetached { client: words.rest() },
            b"sessions-changed" => Self::SessionsChanged,
            b"session-renamed" => {
                Self::SessionRenamed { session: words.session()?, name: words.rest() }
            }
            b"session-window-changed" => {
                Self::SessionWindowChanged { session: words.session()?, window: words.window()? }
            }
            b"window-add" | b"unlinked-window-add" => {
                Self::WindowAdded { window: words.window()?, linked }
            }
            b"window-close" | b"unlinked-window-close" => {
                Self::WindowClosed { window: words.window()?, linked }
            }
            b"window-renamed" | b"unlinked-window-renamed" => {
                Self::WindowRenamed { window: words.window()?, name: words.rest(), linked }
            }
            b"window-pane-changed" => {
                Self::WindowPaneChanged { window: words.window()?, pane: words.pane()? }
            }
            b"layout-change" => Self::LayoutChanged {
                window: words.window()?,
                layout: words.layout()?,
                visible: words.layout()?,
                flags: words.rest(),
            },
            b"pane-mode-changed" => Self::PaneModeChanged { pane: words.pane()? },
            b"pause" => Self::Paused { pane: words.pane()? },
            b"continue" => Self::Continued { pane: words.pane()? },
            b"subscription-changed" => Self::SubscriptionChanged {
                name: words.text(),
                session: words.session()?,
                window: words.window(),
                index: decimal(words.next()),
                pane: words.pane(),
                value: words.0.split_once_str(": ")?.1.to_vec(),
            },
            b"paste-buffer-changed" => Self::PasteBufferChanged { name: words.rest() },
            b"paste-buffer-deleted" => Self::PasteBufferDeleted { name: words.rest() },
            b"message" => Self::Message { text: words.rest() },
            b"config-error" => Self::ConfigError { text: words.rest() },
            _ => return None,
        })
    }
}

impl fmt::Debug for Notification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SessionChanged { session, .. } => write!(f, "SessionChanged({session})"),
            Self::ClientSessionChanged { session, .. } => {
                write!(f, "ClientSessionChanged({session})")
            }
            Self::ClientDetached { .. } => write!(f, "ClientDetached"),
            Self::SessionsChanged => write!(f, "SessionsChanged"),
            Self::SessionRenamed { session, .. } => write!(f, "SessionRenamed({session})"),
            Self::SessionWindowChanged { session, window } => {
                write!(f, "SessionWindowChanged({session}, {window})")
            }
            Self::WindowAdded { window, .. } => write!(f, "WindowAdded({window})"),
            Self::WindowClosed { window, .. } => write!(f, "WindowClosed({window})"),
            Self::WindowRenamed { window, .. } => write!(f, "WindowRenamed({window})"),
            Self::WindowPaneChanged { window, pane } => {
                write!(f, "WindowPaneChanged({window}, {pane})")
            }
            Self::LayoutChanged { window, layout, .. } => {
                write!(f, "LayoutChanged({window}, {layout})")
            }
            Self::PaneModeChanged { pane } => write!(f, "PaneModeChanged({pane})"),
            Self::Paused { pane } => write!(f, "Paused({pane})"),
            Self::Continued { pane } => write!(f, "Continued({pane})"),
            Self::SubscriptionChanged { session, .. } => {
                write!(f, "SubscriptionChanged({session})")
            }
            Self::PasteBufferChanged { .. } => write!(f, "PasteBufferChanged"),
            Self::PasteBufferDeleted { .. } => write!(f, "PasteBufferDeleted"),
            Self::Message { .. } => write!(f, "Message"),
            Self::ConfigError { .. } => write!(f, "ConfigError"),
            Self::Unknown { line } => write!(f, "Unknown({} bytes)", line.len()),
        }
    }
}

/// The part of a line that is still to be read.
struct Words<'a>(&'a [u8]);

impl<'a> Words<'a> {
    fn next(&mut self) -> &'a [u8] {
        let (word, rest) = self.0.split_once_str(" ").unwrap_or((self.0, b""));
        self.0 = rest;
        word
    }

    fn session(&mut self) -> Option<SessionId> {
        SessionId::from_bytes(self.next())
    }

    fn window(&mut self) -> Option<WindowId> {
        WindowId::from_bytes(self.next())
    }

    fn pane(&mut self) -> Option<PaneId> {
        PaneId::from_bytes(self.next())
    }

    fn layout(&mut self) -> Option<Box<Layout>> {
        self.next().to_str().ok()?.parse().ok().map(Box::new)
    }

    fn text(&mut self) -> String {
        self.next().to_str_lossy().into_owned()
    }

    fn rest(&self) -> String {
        self.0.to_str_lossy().into_owned()
    }
}
