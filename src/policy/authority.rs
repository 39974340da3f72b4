//! What is left to a client by every policy that it was restricted with.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::{Binding, Policy, Rule};
use crate::command::text::private_name;
use crate::command::{Effect, Spec, Whereabouts};
use crate::{PaneId, SessionId, Toolset};

/// What every target must be in. A client that was bound twice can have both parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) session: Option<SessionId>,
    pub(crate) pane: Option<PaneId>,
}

impl Bounds {
    pub(crate) fn is_bound(self) -> bool {
        self != Self::default()
    }

    /// What lies inside both, if anything can.
    fn meet(self, binding: Binding) -> Option<Self> {
        let (mut session, mut pane) = (self.session, self.pane);
        let agrees = match binding {
            Binding::Session(id) => *session.get_or_insert(id) == id,
            Binding::Pane(id) => *pane.get_or_insert(id) == id,
        };
        agrees.then_some(Self { session, pane })
    }
}

/// The intersection of some policies, on one server. No method widens it.
#[derive(Clone)]
pub(crate) struct Authority {
    /// For each refused operation, the first rule that was found against it.
    refused: HashMap<&'static str, Rule>,
    pub(super) toolsets: BTreeSet<Toolset>,
    pub(crate) environment: Arc<BTreeSet<String>>,
    pub(crate) bounds: Bounds,
    pub(crate) whereabouts: Whereabouts,
    /// The names of the server's command aliases.
    pub(crate) aliases: Vec<String>,
    /// Keeps its subscriptions apart from those of others on the same connection.
    pub(super) subscription_prefix: String,
}

impl Authority {
    /// What `policy` leaves of `earlier`, its binding aside.
    pub(crate) fn narrow(earlier: Option<&Self>, policy: &Policy) -> Self {
        let mut narrowed = earlier.cloned().unwrap_or_else(|| Self {
            refused: HashMap::new(),
            toolsets: policy.toolsets.clone(),
            environment: Arc::new(policy.environment.clone()),
            bounds: Bounds::default(),
            whereabouts: Whereabouts::Unknown,
            aliases: Vec::new(),
            subscription_prefix: String::new(),
        });
        narrowed.refuse(|spec| policy.rule_against(spec));
        narrowed.toolsets.retain(|toolset| policy.toolsets.contains(toolset));
        narrowed.environment = Arc::new(&*narrowed.environment & &policy.environment);
        narrowed.subscription_prefix = private_name() + "-";
        narrowed
    }

    pub(crate) fn bind(&mut self, binding: Binding) -> Result<(), Rule> {
        self.bounds = self.bounds.meet(binding).ok_or(Rule::Outside)?;
        Ok(())
    }

    pub(crate) fn refuse_all(&mut self, rule: Rule) {
        self.refuse(|_| Some(rule));
    }

    /// The verdict on an operation, whatever its arguments.
    pub(crate) fn judge(&self, spec: &Spec) -> Result<(), Rule> {
        self.refused.get(spec.name()).map_or(Ok(()), |rule| Err(*rule))
    }

    /// The verdict on an operation of several commands and waits, before the first of them.
    pub(crate) fn judge_whole(&self, spec: &Spec, pane: Option<PaneId>) -> Result<(), Rule> {
        self.judge(spec)?;
        let Some(pane) = pane else { return Ok(()) };
        self.bounds.meet(pane.into()).ok_or(Rule::Outside)?;
        if spec.effects().contains(&Effect::Types) && self.own_pane()? == Some(pane) {
            return Err(Rule::OwnPane);
        }
        Ok(())
    }

    /// The pane to keep input and teardown from. If it could be any, they are refused.
    pub(super) fn own_pane(&self) -> Result<Option<PaneId>, Rule> {
        match self.whereabouts {
            Whereabouts::Unknown | Whereabouts::Elsewhere => Ok(None),
            Whereabouts::Pane(pane) => Ok(Some(pane)),
            Whereabouts::SomePane => Err(Rule::OwnPane),
        }
    }

    fn refuse(&mut self, rule_against: impl Fn(&Spec) -> Option<Rule>) {
        for spec in Spec::all() {
            if let Some(rule) = rule_against(spec) {
                self.refused.entry(spec.name()).or_insert(rule);
            }
        }
    }
}
