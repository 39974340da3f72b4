//! Verdicts, in a form to show to a user.

use std::fmt;

use crate::command::{Effect, Spec};
use crate::{Error, ErrorKind, Toolset};

/// Why a policy refuses an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Rule {
    /// The operation, or one of its arguments, needs this toolset.
    Toolset(Toolset),
    /// The policy excludes the operation by name.
    Excluded,
    /// It could read or run anything on the server, so no policy allows it.
    WholeServer,
    /// The client is bound, and it would change something that no session owns.
    Global,
    /// The policy requires a binding and has none.
    Unbound,
    /// A target is not inside the binding. Whether it exists is not told.
    Outside,
    /// It would change a window that stands in a second place, by a link or through a session group.
    Shared,
    /// It is input or teardown that may reach the pane that this process runs in.
    OwnPane,
    /// The binding was made on another server, or on an earlier run of this one.
    OtherServer,
    /// An alias on the server replaces one of the operation's commands.
    Alias,
    /// The gate cannot tell what the operation would reach.
    Uncertain,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Toolset(toolset) => return write!(f, "it needs the {toolset} toolset"),
            Self::Excluded => "the policy excludes it by name",
            Self::WholeServer => "it could reach the whole server",
            Self::Global => "a bound client cannot change what is global",
            Self::Unbound => "the policy requires a binding and has none",
            Self::Outside => "its target is outside the binding",
            Self::Shared => "a link or a session group shares the window",
            Self::OwnPane => "it may reach the pane that this process runs in",
            Self::OtherServer => "the binding was made on another server, or before a restart",
            Self::Alias => "a command-alias on the server replaces one of its commands",
            Self::Uncertain => "what it would reach could not be established",
        })
    }
}

/// An operation that was refused, with the rule and the remedy. It tells nothing of the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Refusal {
    operation: &'static str,
    rule: Rule,
}

impl Refusal {
    pub(crate) fn new(spec: &Spec, rule: Rule) -> Self {
        Self { operation: spec.name(), rule }
    }

    /// The operation's name.
    pub fn operation(&self) -> &'static str {
        self.operation
    }

    /// The rule that it broke.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// What would make it succeed.
    pub fn remedy(&self) -> &'static str {
        match self.rule {
            Rule::Toolset(_) => "allow that toolset in the policy",
            Rule::Excluded => "take it off the policy's exclusions",
            Rule::WholeServer => "use a narrower typed operation, or a client with no policy",
            Rule::Global => "aim it at the bound session, or use a client with no binding",
            Rule::Unbound => "pick a session, bind the policy and restrict the original client",
            Rule::Outside => "use a target from this client's own listings",
            Rule::Shared => "unlink the window, or take the session out of its group",
            Rule::OwnPane => "use a target that does not hold this process's pane",
            Rule::OtherServer => "bind the policy anew, and restrict the client again",
            Rule::Alias => "remove the alias, and restrict the client again",
            Rule::Uncertain => "restrict the client again, outside a callback, while tmux answers",
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is refused, since {}: {}", self.operation, self.rule, self.remedy())
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::new(ErrorKind::Refused, refusal.to_string()).with_detail(refusal)
    }
}

impl Error {
    /// If a policy refused the operation, the rule and the remedy.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.detail()
    }
}

/// An operation, with a policy's verdict on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Capability {
    /// The name that a policy knows it by.
    pub name: &'static str,
    /// The toolset that it always needs.
    pub toolset: Toolset,
    /// All that it may do.
    pub effects: &'static [Effect],
    /// Why every call of it is refused. With none, a call can still be refused for its arguments.
    pub refusal: Option<Refusal>,
}

impl Capability {
    /// Whether some calls of it are allowed.
    pub fn is_allowed(&self) -> bool {
        self.refusal.is_none()
    }

    pub(crate) fn list(rule_against: impl Fn(&Spec) -> Option<Rule>) -> Vec<Self> {
        let describe = |spec: &&Spec| Self {
            name: spec.name(),
            toolset: spec.toolset(),
            effects: spec.effects(),
            refusal: rule_against(spec).map(|rule| Refusal::new(spec, rule)),
        };
        Spec::all().iter().map(describe).collect()
    }
}
