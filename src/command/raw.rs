//! Any tmux command, untyped.

use std::fmt;

use super::text::quote;
use super::{Answer, Arg, Operation, Plan, Spec, catalogue};
use crate::protocol::{Reply, Request};
use crate::{Error, Result, Version};

/// Any tmux command, for what the typed ones do not cover.
///
/// Each argument reaches the command as one word, unchanged. What the command then does with it is
/// tmux's affair: it may read the word as a flag, a format or a prefix of a name.
///
/// ```
/// use tmux_control::Command;
///
/// let one = Command::new("display-message").arg("-p").arg("#{version}");
/// let two = Command::script("new-window -d ; list-windows");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Command {
    line: Vec<u8>,
    bad_name: bool,
}

impl Command {
    /// The command or alias with this name.
    pub fn new(name: impl Arg) -> Self {
        let name = name.to_arg();
        let mut line = Vec::with_capacity(64);
        quote(&name, &mut line);
        // Even in quotes, `A=b` sets a variable.
        Self { line, bad_name: name.is_empty() || name.contains(&b'=') }
    }

    /// One line in tmux's own syntax, sent as it is. It may hold several commands.
    pub fn script(line: impl Arg) -> Self {
        Self { line: line.to_arg().into_owned(), bad_name: false }
    }

    /// Adds one argument. tmux cannot take NUL, so a call with one fails.
    #[must_use]
    pub fn arg(mut self, arg: impl Arg) -> Self {
        self.line.push(b' ');
        quote(&arg.to_arg(), &mut self.line);
        self
    }

    /// Adds several arguments.
    #[must_use]
    pub fn args(self, args: impl IntoIterator<Item: Arg>) -> Self {
        args.into_iter().fold(self, Self::arg)
    }

    /// The checked line, for a program that drives the protocol itself.
    pub fn to_request(&self) -> Result<Request> {
        if self.bad_name {
            return Err(Error::invalid("a command's name cannot be empty or hold `=`"));
        }
        Request::new(self.line.clone())
    }
}

impl Operation for Command {
    type Output = Reply;
    const SPEC: &'static Spec = &catalogue::COMMAND;

    fn plan(&self, _: Version) -> Result<Plan> {
        self.to_request().map(Plan::raw)
    }

    fn decode(self, answer: Answer) -> Result<Reply> {
        answer.unexplained()
    }
}

impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Command({} bytes)", self.line.len())
    }
}
