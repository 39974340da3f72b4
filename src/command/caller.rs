//! The pane that this process runs in.

use crate::PaneId;

/// Whether a pane is the one that this process runs in, by `TMUX` and `TMUX_PANE` as they were when
/// the client connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Caller {
    /// It is. A restricted client refuses input and teardown that may reach it.
    #[cfg_attr(feature = "serde", serde(rename = "self"))]
    Own,
    /// This process runs in another pane, of this server or of another.
    Other,
    /// The variables do not say: this process is outside tmux, or was not given them.
    Unknown,
}

/// Where this process is, as seen from one server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Whereabouts {
    Unknown,
    /// In a pane of another server.
    Elsewhere,
    /// In a pane of this server, with no telling which.
    SomePane,
    Pane(PaneId),
}

impl Whereabouts {
    pub(super) fn mark(self, pane: PaneId) -> Caller {
        match self {
            Self::Pane(own) if own == pane => Caller::Own,
            Self::Pane(_) | Self::Elsewhere => Caller::Other,
            Self::Unknown | Self::SomePane => Caller::Unknown,
        }
    }
}
