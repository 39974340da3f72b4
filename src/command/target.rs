//! Targets, kept as data until the line is written.

use std::fmt;
use std::io::Write;

use crate::{PaneId, SessionId, WindowId};

/// A session, a window or a pane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A session. Where a window or pane is wanted, its active one.
    Session(SessionId),
    /// A window. Where a pane is wanted, its active one.
    Window(WindowId),
    /// A pane.
    Pane(PaneId),
}

/// Makes each kind of id convert into the variant of its name.
macro_rules! from_ids {
    ($into:ty) => {
        $crate::command::target::from_ids!($into: Session(SessionId), Window(WindowId), Pane(PaneId));
    };
    ($into:ty: $($variant:ident($id:ty)),+) => {$(
        impl From<$id> for $into {
            fn from(id: $id) -> Self {
                Self::$variant(id)
            }
        }
    )+};
}
pub(crate) use from_ids;

from_ids!(Target);

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Session(id) => id.fmt(f),
            Self::Window(id) => id.fmt(f),
            Self::Pane(id) => id.fmt(f),
        }
    }
}

/// What a command does to a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// Changes the target alone.
    Change,
    /// Changes the window that the target is in: its layout, or which pane is active.
    Arrange,
    /// Changes which window is active in the session, and not the window itself.
    Select,
    /// Takes the target out of its window or session, which ends if that leaves it empty.
    Take,
    /// Sends input to the pane alone, even if it is synchronized with others.
    Input,
    /// Ends the target's processes, or discards its content.
    Destroy,
}

/// One target of one command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub(crate) target: Target,
    pub(crate) access: Access,
    /// The session that a window or pane must be in. tmux checks this as it runs the command.
    pub(crate) within: Option<SessionId>,
    /// A window index in a session.
    pub(crate) index: Option<u32>,
}

impl Slot {
    pub(crate) fn new(target: impl Into<Target>, access: Access) -> Self {
        Self { target: target.into(), access, within: None, index: None }
    }

    pub(crate) fn within(self, within: Option<SessionId>) -> Self {
        Self { within, ..self }
    }

    pub(crate) fn at(self, index: Option<u32>) -> Self {
        Self { index, ..self }
    }

    pub(super) fn write(&self, flag: &str, line: &mut Vec<u8>) {
        // Writing to a vector cannot fail.
        let _ = match (self.target, self.within, self.index) {
            (Target::Session(id), _, Some(index)) => write!(line, " {flag} '{id}:{index}'"),
            (Target::Session(id), _, None) => write!(line, " {flag} '{id}:'"),
            (Target::Window(id), Some(session), _) => write!(line, " {flag} '{session}:{id}'"),
            (Target::Pane(id), Some(session), _) => write!(line, " {flag} '{session}:.{id}'"),
            (id, None, _) => write!(line, " {flag} {id}"),
        };
    }
}
