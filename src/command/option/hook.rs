//! Hooks: commands that tmux runs when something happens.

use bstr::ByteSlice;

use super::get::entries;
use super::{Kind, Name, Scope};
use crate::command::operation::action;
use crate::command::text::Text;
use crate::command::{Access, Answer, Arg, Command, Line, Operation, Plan, Spec, catalogue};
use crate::{Error, Result, Version};

/// Sets, adds to or unsets a hook. The name must be exact; `name[2]` stands for one of its commands.
#[derive(Clone, Debug)]
pub struct SetHook {
    scope: Scope,
    name: Text,
    command: Option<Command>,
    append: bool,
}

impl SetHook {
    /// Makes this the hook's only command.
    pub fn new(scope: impl Into<Scope>, name: impl Arg, command: Command) -> Self {
        Self { command: Some(command), ..Self::unset(scope, name) }
    }

    /// Adds this to the hook's commands.
    pub fn append(scope: impl Into<Scope>, name: impl Arg, command: Command) -> Self {
        Self { append: true, ..Self::new(scope, name, command) }
    }

    /// Removes the hook's commands.
    pub fn unset(scope: impl Into<Scope>, name: impl Arg) -> Self {
        Self { scope: scope.into(), name: Text::new(name), command: None, append: false }
    }

    fn lines(&self, version: Version) -> Result<Plan> {
        let name = Name::check(&self.name, self.scope, version)?;
        if name.kind.is_some_and(|kind| kind != Kind::Hook) || name.base.starts_with('@') {
            return Err(Error::invalid(format!("{} is not a hook: use SetOption", name.base)));
        }
        let line = self.command.as_ref().map(Command::to_request).transpose()?;
        let step = self.scope.step("set-hook", Access::Change).flag_if(self.append, "-a");
        let step = step.flag_if(line.is_none(), "-u").arg(name.arg());
        // An error repeats a word of the command, in which an escape may stand for LF.
        Ok(self.scope.change(step.args(line.map(|request| request.line)).unruly()))
    }
}

action!(SetHook, SET_HOOK);

/// One command of a hook.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Hook {
    /// The hook's name.
    pub name: String,
    /// The command's place among the hook's commands.
    pub index: u32,
    /// The command, in tmux's own syntax.
    pub command: String,
}

/// Lists the hooks that are set at a scope. [`Scope::Global`] gives every global one.
#[derive(Clone, Copy, Debug)]
pub struct ListHooks(pub Scope);

impl Operation for ListHooks {
    type Output = Vec<Hook>;
    const SPEC: &'static Spec = &catalogue::LIST_HOOKS;

    fn plan(&self, _: Version) -> Result<Plan> {
        let show = |scope: Scope| scope.step("show-hooks", Access::Read);
        match self.0 {
            Scope::Server => Err(Error::invalid("the server has no hooks: use Scope::Global")),
            Scope::Global => Ok(Line::from([Scope::Global, Scope::GlobalWindow].map(show)).into()),
            scope => Ok(show(scope).into()),
        }
    }

    fn decode(self, answer: Answer) -> Result<Vec<Hook>> {
        let hook = |(name, command): (String, &[u8])| {
            let (name, index) = name.strip_suffix(']')?.split_once('[')?;
            let command = command.to_str_lossy().into_owned();
            Some(Hook { name: name.to_owned(), index: index.parse().ok()?, command })
        };
        Ok(entries(&answer.printed()?).filter_map(hook).collect())
    }
}
