//! The variables that new panes are given.

use std::ffi::OsString;
use std::fmt;
use std::os::unix::ffi::OsStringExt;

use bstr::ByteSlice;

use super::operation::action;
use super::program::check_variable;
use super::row::unreadable;
use super::text::{Text, split_unescaped, unescape};
use super::{Access, Answer, Arg, Operation, Plan, Reach, Spec, Step, catalogue};
use crate::{Result, SessionId, Version};

fn step(name: &'static str, session: Option<SessionId>, access: Access) -> Step {
    session.map_or_else(|| Step::new(name).flag("-g"), |id| Step::on(name, id, access))
}

/// Changes a variable for the later panes of a session, or with `None` for those of every session.
///
/// tmux then sets a few of its own over it, such as `TERM`. [`Program::env`](super::Program::env)
/// wins over those.
#[derive(Clone, Debug)]
pub struct SetEnvironment {
    session: Option<SessionId>,
    name: Text,
    /// The value, or the flag that stands in its place.
    change: Result<Text, &'static str>,
}

impl SetEnvironment {
    /// Sets it.
    pub fn new(session: impl Into<Option<SessionId>>, name: impl Arg, value: impl Arg) -> Self {
        Self { change: Ok(Text::new(value)), ..Self::unset(session, name) }
    }

    /// Forgets it, so that a session's panes get the global value again.
    pub fn unset(session: impl Into<Option<SessionId>>, name: impl Arg) -> Self {
        Self { session: session.into(), name: Text::new(name), change: Err("-u") }
    }

    /// Keeps it from new panes, whatever its global value.
    pub fn remove(session: impl Into<Option<SessionId>>, name: impl Arg) -> Self {
        Self { change: Err("-r"), ..Self::unset(session, name) }
    }

    fn lines(&self, _: Version) -> Result<Plan> {
        let name = check_variable(&self.name)?;
        let step = step("set-environment", self.session, Access::Change);
        let plan = Plan::from(match &self.change {
            Ok(value) => step.arg(name).data(value),
            Err(flag) => step.flag(flag).arg(name),
        });
        Ok(plan.reaching(if self.session.is_some() { Reach::Targets } else { Reach::Global }))
    }
}

action!(SetEnvironment, SET_ENVIRONMENT);

/// An entry of an environment.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its value, or `None` if it is withheld or kept from new panes.
    pub value: Option<OsString>,
    /// It has a value, which the client's [policy](crate::Policy::allow_environment) hides.
    pub withheld: bool,
}

impl fmt::Debug for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Variable").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Lists what a session adds to the global environment, or with `None` the global environment.
#[derive(Clone, Copy, Debug)]
pub struct ListEnvironment(pub Option<SessionId>);

impl Operation for ListEnvironment {
    type Output = Vec<Variable>;
    const SPEC: &'static Spec = &catalogue::LIST_ENVIRONMENT;

    fn plan(&self, _: Version) -> Result<Plan> {
        // Only the shell form shows where a value of several lines ends.
        Ok(step("show-environment", self.0, Access::Read).flag("-s").unruly().into())
    }

    fn decode(self, answer: Answer) -> Result<Vec<Variable>> {
        let shown = answer.shown_variables.clone();
        let printed = answer.printed()?;
        let (mut variables, mut rest) = (Vec::new(), &printed[..]);
        while !rest.is_empty() {
            let (mut variable, after) = read_variable(rest).ok_or_else(unreadable)?;
            if shown.as_ref().is_some_and(|shown| !shown.contains(&variable.name)) {
                variable.withheld = variable.value.take().is_some();
            }
            variables.push(variable);
            rest = after;
        }
        Ok(variables)
    }
}

/// Reads `unset NAME;` or `NAME="value"; export NAME;`.
fn read_variable(text: &[u8]) -> Option<(Variable, &[u8])> {
    let variable = |name: &[u8], value| Variable {
        name: name.to_str_lossy().into_owned(),
        value,
        withheld: false,
    };
    if let Some(removed) = text.strip_prefix(b"unset ")
        && let Some((name, rest)) = removed.split_once_str(";\n")
        && !name.contains(&b'=')
    {
        return Some((variable(name, None), rest));
    }
    let (name, rest) = text.split_once_str("=\"")?;
    let (value, rest) = split_unescaped(rest, b'"')?;
    let rest = rest.strip_prefix(b"; export ")?.strip_prefix(name)?.strip_prefix(b";\n")?;
    Some((variable(name, Some(OsString::from_vec(unescape(value).into_owned()))), rest))
}
