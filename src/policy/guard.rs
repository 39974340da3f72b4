//! Rewrites a plan so that tmux itself keeps it within bounds.
//!
//! Most of the work costs no extra command: tmux fails on `$0:.%1` unless the pane is in the
//! session at that instant. What a target cannot say becomes an assertion, directly before the
//! action and on the same line.

use std::mem;

use super::formats::{GROUPED, session_holds, shared, shares_a_window, window_holds};
use super::{Authority, Bounds, Rule, rule_against_reach};
use crate::command::{Access, Line, Plan, Reach, Slot, Spec, Step, catalogue, ends_a_session};
use crate::{Error, ErrorKind, SessionId, Target, Toolset, Version};

/// The rules that only tmux can apply.
const ASSERTED: [Rule; 4] =
    [Rule::Outside, Rule::Shared, Rule::OwnPane, Rule::Toolset(Toolset::Teardown)];

/// Follows the rule, in an assertion that stands after an action of the same plan.
const PARTWAY: &str = "+";

/// The commands that a bound client's plan may hold with no target. Any other would act on
/// whatever is current.
const UNTARGETED: [&str; 17] = [
    "list-sessions",
    "list-windows",
    "list-panes",
    "list-clients",
    "show-options",
    "show-hooks",
    "show-environment",
    "display-message",
    "refresh-client",
    "if-shell",
    // Leaves a session that is about to end.
    "run-shell",
    // Looks for a directory.
    "source-file",
    // These have private names.
    "set-environment",
    "set-buffer",
    "load-buffer",
    "show-buffer",
    "delete-buffer",
];

/// The commands that guards are made of, and that open a further connection.
const ALWAYS_USED: [&str; 5] =
    ["has-session", "if-shell", "attach-session", "display-message", "refresh-client"];

impl Authority {
    /// Judges a plan by its arguments, and adds what must be judged inside tmux.
    pub(crate) fn guard(&self, spec: &Spec, plan: &mut Plan, version: Version) -> Result<(), Rule> {
        let reach = plan.reach.max(spec.reach);
        rule_against_reach(reach, self.bounds.is_bound(), self.bounds.pane.is_some())
            .or(plan.also_needs.filter(|also| !self.toolsets.contains(also)).map(Rule::Toolset))
            .map_or(Ok(()), Err)?;
        ALWAYS_USED.into_iter().try_for_each(|name| self.unaliased(name))?;
        let mut steps = plan.lines.iter().flat_map(|line| &line.steps);
        let destination = steps.find_map(|step| match step.target?.target {
            Target::Session(id) => Some(id),
            _ => None,
        });
        let mut guard = Guard {
            authority: self,
            version,
            reach,
            destroys: [Some(spec.toolset()), plan.also_needs].contains(&Some(Toolset::Teardown)),
            destination,
            acted: false,
        };
        plan.lines.iter_mut().try_for_each(|line| guard.line(line))
    }

    /// The rule behind an error of a guarded plan, and whether an earlier part of the plan ran.
    pub(crate) fn broken_rule(&self, spec: &Spec, error: &Error) -> Option<(Rule, bool)> {
        let words = error.to_string();
        match error.kind() {
            ErrorKind::Refused => {
                let name = words.trim_end_matches(PARTWAY);
                let rule = ASSERTED.into_iter().find(|rule| format!("{rule:?}") == name)?;
                Some((rule, name != words))
            }
            ErrorKind::NotFound => {
                let hidden = *spec == catalogue::FIND_SESSION && self.bounds.is_bound()
                    || words.starts_with("can't find ") && self.bounds.session.is_some();
                hidden.then_some((Rule::Outside, error.may_have_run()))
            }
            _ => None,
        }
    }

    /// Commands are sent without their last letter, so only an alias of that spelling matters.
    fn unaliased(&self, command: &str) -> Result<(), Rule> {
        let aliased = self.aliases.iter().any(|alias| *alias == command[..command.len() - 1]);
        if aliased { Err(Rule::Alias) } else { Ok(()) }
    }
}

/// A format that must be false when a command runs.
#[derive(PartialEq)]
struct Demand {
    at: Option<Slot>,
    format: String,
    rule: Rule,
    /// The format is false for a target that is not in the session, on which the command then
    /// fails. That saves looking for the target first.
    allows_strays: bool,
}

struct Guard<'a> {
    authority: &'a Authority,
    version: Version,
    reach: Reach,
    /// Whether even a change of an option is teardown.
    destroys: bool,
    /// The session that a moved window or pane goes to.
    destination: Option<SessionId>,
    acted: bool,
}

impl Guard<'_> {
    fn line(&mut self, line: &mut Line) -> Result<(), Rule> {
        // What was asserted and is still true, since no hook can have let another client in.
        let mut standing = Vec::new();
        for mut step in mem::take(&mut line.steps) {
            let mut demands = Vec::new();
            self.step(&mut step, &mut demands)?;
            let acts = !demands.is_empty();
            for demand in demands {
                if !standing.contains(&demand) {
                    line.steps.push(self.assertion(&demand));
                    standing.push(demand);
                }
            }
            if !step.only_checks() {
                standing.clear();
                self.acted |= acts;
            }
            line.steps.push(step);
        }
        Ok(())
    }

    fn assertion(&self, demand: &Demand) -> Step {
        let Demand { at, ref format, rule, allows_strays } = *demand;
        let words = format!("{rule:?}{}", if self.acted { PARTWAY } else { "" });
        let assertion = match self.version.abandons_slow_formats() {
            true => Step::refuse_unless(at, &format!("#{{?{format},0,1}}"), &words),
            false => Step::refuse_if(at, format, ErrorKind::Refused, words),
        };
        assertion.unchecked_if(allows_strays)
    }

    /// Confines a step and its branches. Their demands are made once, before the step.
    fn step(&self, step: &mut Step, demands: &mut Vec<Demand>) -> Result<(), Rule> {
        let (name, bounds) = (step.name, self.authority.bounds);
        self.authority.unaliased(name)?;
        if step.target.is_none() {
            self.untargeted(step, demands)?;
        }
        for slot in step.slots_mut() {
            confine(slot, bounds)?;
            self.keep_from_others(name, *slot, demands);
            self.keep_from_caller(*slot, demands)?;
        }
        if step.listing.is_some() {
            filter_rows(step, bounds);
        }
        if let Some(subscription) = &mut step.subscription {
            subscription.splice(..0, self.authority.subscription_prefix.bytes());
        }
        let mut nested = step.branches.iter_mut().flat_map(|branch| &mut branch.steps);
        nested.try_for_each(|step| self.step(step, demands))
    }

    fn untargeted(&self, step: &Step, demands: &mut Vec<Demand>) -> Result<(), Rule> {
        let bounds = self.authority.bounds;
        if bounds.is_bound() && !UNTARGETED.contains(&step.name) {
            return Err(Rule::Uncertain);
        }
        match (step.name, bounds.session) {
            ("set-option", _) if self.destroys && self.authority.own_pane()?.is_some() => {
                return Err(Rule::OwnPane);
            }
            ("refresh-client", Some(session)) if self.reach == Reach::Session => {
                let elsewhere = format!("#{{!=:#{{session_id}},{session}}}");
                demands.push(Demand::new(None, elsewhere, Rule::Outside));
                // A size counts for each of the session's windows.
                if step.subscription.is_none() {
                    demands.push(Demand::new(None, shares_a_window(session), Rule::Shared));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// What keeps a change from other sessions, and a move from ending one.
    fn keep_from_others(&self, command: &str, slot: Slot, demands: &mut Vec<Demand>) {
        if slot.access == Access::Take && !self.authority.toolsets.contains(&Toolset::Teardown) {
            let ends = ends_a_session(slot, self.destination);
            let any_ends = format!("#{{S:#{{?{ends},1,}}}}");
            demands.push(Demand::new(None, any_ends, Rule::Toolset(Toolset::Teardown)));
        }
        let Some(session) = self.authority.bounds.session else { return };
        let demand = |format: String| Demand::new(Some(slot), format, Rule::Shared);
        demands.push(match (slot.target, slot.access) {
            (_, Access::Read | Access::Select) => return,
            (Target::Session(_), Access::Change) if command == "new-window" => {
                demand(GROUPED.into())
            }
            // A limit on history reaches each of the session's panes.
            (Target::Session(_), Access::Change) if self.destroys => {
                demand(shares_a_window(session))
            }
            (Target::Session(_), Access::Change | Access::Destroy) => return,
            // This takes away the session's own link, which only a group shares.
            (Target::Window(_), Access::Take) => demand(GROUPED.into()),
            (Target::Session(_), _) => demand(shares_a_window(session)),
            (target, _) => {
                Demand { allows_strays: true, ..demand(shared(target, session, self.version)) }
            }
        });
    }

    fn keep_from_caller(&self, slot: Slot, demands: &mut Vec<Demand>) -> Result<(), Rule> {
        let harms = matches!(slot.access, Access::Input | Access::Destroy)
            || slot.access == Access::Change && self.destroys;
        let Some(own) = harms.then(|| self.authority.own_pane()).transpose()?.flatten() else {
            return Ok(());
        };
        let holds = match slot.target {
            Target::Pane(pane) => return if pane == own { Err(Rule::OwnPane) } else { Ok(()) },
            Target::Window(_) => window_holds(own),
            Target::Session(_) => session_holds(own),
        };
        demands.push(Demand::new(Some(slot), holds, Rule::OwnPane));
        Ok(())
    }
}

impl Demand {
    fn new(at: Option<Slot>, format: String, rule: Rule) -> Self {
        let at = at.map(|slot| Slot { access: Access::Read, ..slot.at(None) });
        Self { at, format, rule, allows_strays: false }
    }
}

fn confine(slot: &mut Slot, Bounds { session, pane }: Bounds) -> Result<(), Rule> {
    let stays_in_pane =
        matches!(slot.access, Access::Read | Access::Change | Access::Input | Access::Destroy);
    if pane.is_some_and(|pane| slot.target != pane.into() || !stays_in_pane) {
        return Err(Rule::Outside);
    }
    let Some(session) = session else { return Ok(()) };
    let named = match slot.target {
        Target::Session(id) => id,
        _ => *slot.within.get_or_insert(session),
    };
    if named == session { Ok(()) } else { Err(Rule::Outside) }
}

fn filter_rows(listing: &mut Step, Bounds { session, pane }: Bounds) {
    if let (Some(session), None) = (session, listing.target) {
        listing.keep_rows(&format!("#{{==:#{{session_id}},{session}}}"));
    }
    if let Some(pane) = pane {
        listing.keep_rows(&match listing.name {
            "list-sessions" => session_holds(pane),
            "list-windows" => window_holds(pane),
            _ => format!("#{{==:#{{pane_id}},{pane}}}"),
        });
    }
}
