//! What a restricted client may do. Every verdict here is a pure function, with no I/O.

mod authority;
#[cfg(feature = "serde")]
mod file;
mod formats;
mod guard;
mod refusal;
mod sight;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, OnceLock};

pub use refusal::{Capability, Refusal, Rule};

pub(crate) use authority::{Authority, Bounds};
pub(crate) use sight::{Sight, View};

use crate::command::text::Text;
use crate::command::{Reach, Spec, catalogue};
use crate::{Arg, Error, PaneId, Result, SessionId, Toolset};

/// What a user needs to pick a session.
const OPEN_BEFORE_BINDING: [&Spec; 3] =
    [&catalogue::LIST_SESSIONS, &catalogue::FIND_SESSION, &catalogue::GET_SERVER];

/// What a client may do once it has been [restricted](crate::Client::restrict).
///
/// A policy confines this API and is no sandbox: a program in a pane has the user's rights.
///
/// ```
/// use tmux_control::{Policy, Toolset};
///
/// let policy = Policy::new()
///     .allow([Toolset::Inspect, Toolset::Execute])
///     .allow_operations(["rename_window"])?
///     .exclude_operations(["new_session"])?;
/// assert!(policy.check("rename_window").is_ok());
/// assert!(policy.check("kill_pane").is_err());
/// # Ok::<(), tmux_control::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Policy {
    toolsets: BTreeSet<Toolset>,
    added: BTreeSet<&'static str>,
    excluded: BTreeSet<&'static str>,
    environment: BTreeSet<String>,
    binding: Option<Arc<Tie>>,
    requires_binding: bool,
}

/// The one session or pane that a policy confines a client to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// A session, with whichever windows and panes it holds at the instant of each call.
    Session(SessionId),
    /// A pane, wherever it is moved.
    Pane(PaneId),
}

crate::command::from_ids!(Binding: Session(SessionId), Pane(PaneId));

/// A binding, shared by a policy's clones so that all of them keep to the first thing it meant.
pub(crate) struct Tie {
    pub(crate) wanted: Wanted,
    /// The server's process id and start time, with what was found on it.
    pub(crate) settled: OnceLock<((u32, u64), Binding)>,
}

#[derive(Debug)]
pub(crate) enum Wanted {
    Id(Binding),
    SessionNamed(Text),
}

impl Policy {
    /// A policy that allows nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows the operations of these toolsets.
    pub fn allow(mut self, toolsets: impl IntoIterator<Item = Toolset>) -> Self {
        self.toolsets.extend(toolsets);
        self
    }

    /// Allows single operations, by the names in [`capabilities`](Self::capabilities).
    ///
    /// Arguments that need a further toolset, as a respawn that kills does, still need it.
    pub fn allow_operations(mut self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        self.added.extend(known(names)?);
        Ok(self)
    }

    /// Refuses single operations, whatever else allows them.
    pub fn exclude_operations(
        mut self,
        names: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Self> {
        self.excluded.extend(known(names)?);
        Ok(self)
    }

    /// Shows the values of these environment variables. Every other value is withheld.
    pub fn allow_environment(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.environment.extend(names.into_iter().map(Into::into));
        self
    }

    /// Confines a client to one session or one pane, in place of any earlier binding.
    ///
    /// A restarted server issues the same ids again. So this policy and its clones keep to the
    /// first server that they are used on, and refuse everything on any other.
    pub fn bind(self, to: impl Into<Binding>) -> Self {
        self.tie(Wanted::Id(to.into()))
    }

    /// As [`bind`](Self::bind), to the session that has exactly this name when the policy is first
    /// used. The binding follows a rename, and never passes to a later session of that name.
    pub fn bind_session_named(self, name: impl Arg) -> Self {
        self.tie(Wanted::SessionNamed(Text::new(name)))
    }

    /// Until this policy has a binding, allows only what a user needs to pick a session:
    /// `list_sessions`, `find_session` and `get_server`.
    pub fn require_binding(self) -> Self {
        Self { requires_binding: true, ..self }
    }

    /// The verdict on the operation with this name, before any server or argument is known.
    ///
    /// A name that no operation has is [`InvalidInput`](crate::ErrorKind::InvalidInput).
    pub fn check(&self, operation: &str) -> Result<()> {
        let spec = spec_named(operation)?;
        self.rule_against(spec).map_or(Ok(()), |rule| Err(Refusal::new(spec, rule).into()))
    }

    /// Every operation with its verdict, before any server or argument is known.
    pub fn capabilities(&self) -> Vec<Capability> {
        Capability::list(|spec| self.rule_against(spec))
    }

    pub(crate) fn binding(&self) -> Option<&Tie> {
        self.binding.as_deref()
    }

    fn tie(self, wanted: Wanted) -> Self {
        Self { binding: Some(Arc::new(Tie { wanted, settled: OnceLock::new() })), ..self }
    }

    fn rule_against(&self, spec: &Spec) -> Option<Rule> {
        let (name, toolset) = (spec.name(), spec.toolset());
        let wanted = self.binding().map(|tie| &tie.wanted);
        let to_pane = matches!(wanted, Some(Wanted::Id(Binding::Pane(_))));
        if let Some(rule) = rule_against_reach(spec.reach, wanted.is_some(), to_pane) {
            Some(rule)
        } else if self.excluded.contains(name) {
            Some(Rule::Excluded)
        } else if !self.toolsets.contains(&toolset) && !self.added.contains(name) {
            Some(Rule::Toolset(toolset))
        } else if self.requires_binding && wanted.is_none() {
            (!OPEN_BEFORE_BINDING.contains(&spec)).then_some(Rule::Unbound)
        } else {
            None
        }
    }
}

/// Shows what was asked for, and nothing that was learnt from a server.
impl fmt::Debug for Tie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.wanted.fmt(f)
    }
}

fn rule_against_reach(reach: Reach, bound: bool, to_pane: bool) -> Option<Rule> {
    match reach {
        Reach::Targets => None,
        Reach::Session => to_pane.then_some(Rule::Outside),
        Reach::Global => bound.then_some(Rule::Global),
        Reach::Server => Some(Rule::WholeServer),
    }
}

fn known(names: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<&'static str>> {
    names.into_iter().map(|name| spec_named(name.as_ref()).map(Spec::name)).collect()
}

fn spec_named(name: &str) -> Result<&'static Spec> {
    Spec::all().iter().copied().find(|spec| spec.name() == name).ok_or_else(|| {
        Error::invalid(format!("{name:?} is not the name of an operation, such as kill_pane"))
    })
}
