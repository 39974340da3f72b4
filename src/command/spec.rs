//! What is known of an operation before its arguments are.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// A group of operations that a policy allows or refuses together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Toolset {
    /// Reads.
    Inspect,
    /// Changes tmux's state.
    Manage,
    /// Starts processes or sends input.
    Execute,
    /// Destroys.
    Teardown,
}

impl Toolset {
    /// Every toolset.
    pub const ALL: [Self; 4] = [Self::Inspect, Self::Manage, Self::Execute, Self::Teardown];

    fn name(self) -> &'static str {
        ["inspect", "manage", "execute", "teardown"][self as usize]
    }
}

impl fmt::Display for Toolset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Toolset {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|toolset| toolset.name() == text).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            Error::invalid(format!("{text:?} is not a toolset: choose from {known}"))
        })
    }
}

/// Something that an operation may do, with some arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Effect {
    /// Reads tmux's state or a pane's content.
    Reads,
    /// Changes tmux's state.
    Changes,
    /// Starts a process.
    Spawns,
    /// Sends input to a program.
    Types,
    /// Ends a process or discards content.
    Destroys,
}

/// How far an operation reaches beyond the targets that it names, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// Its targets, the rows of its listings, and this connection's own state.
    #[default]
    Targets,
    /// It concerns a whole window or session, and never one pane alone.
    Session,
    /// It changes something that no session owns.
    Global,
    /// It can read or run anything on the server.
    Server,
}

/// An operation's name, toolset and effects.
#[derive(Debug, PartialEq, Eq)]
pub struct Spec {
    pub(super) name: &'static str,
    pub(super) toolset: Toolset,
    pub(super) effects: &'static [Effect],
    /// The least that it reaches. Its arguments may raise this in the plan.
    pub(crate) reach: Reach,
}

impl Spec {
    /// Every operation of this crate.
    pub fn all() -> &'static [&'static Spec] {
        super::catalogue::ALL
    }

    /// The name that a policy knows it by, such as `kill_pane`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The toolset that it always needs. Some arguments need another as well.
    pub fn toolset(&self) -> Toolset {
        self.toolset
    }

    /// All that it may do.
    pub fn effects(&self) -> &'static [Effect] {
        self.effects
    }
}
