//! What every command is: a plan for tmux, and a way to read the answer.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::explain::explain;
use super::text::starts_variable;
use super::{Plan, Spec, Whereabouts};
use crate::protocol::Reply;
use crate::{Error, Result, Version};

/// Something that a client can call, pipeline, batch or await.
///
/// Only this crate implements it.
pub trait Operation: Send + 'static {
    /// What a successful call gives.
    type Output: Send + 'static;

    /// The operation's name, toolset and effects.
    const SPEC: &'static Spec;

    #[doc(hidden)]
    fn plan(&self, version: Version) -> Result<Plan>;

    #[doc(hidden)]
    fn decode(self, answer: Answer) -> Result<Self::Output>;
}

/// What tmux said to each line of a plan.
///
/// Guards print nothing, so a reply's bytes are the same however many the gate added. Its count of
/// blocks is not.
#[derive(Debug)]
pub struct Answer {
    pub(crate) replies: Vec<Result<Reply>>,
    pub(crate) version: Version,
    pub(crate) whereabouts: Whereabouts,
    /// The only environment variables whose values may be shown, if there is a limit.
    pub(crate) shown_variables: Option<Arc<BTreeSet<String>>>,
}

impl Answer {
    /// The outcome of each line, with a failed assertion turned into the error that it stands for.
    pub(crate) fn lines(self) -> impl Iterator<Item = Result<Reply>> {
        self.replies.into_iter().map(|reply| reply.map_err(explain))
    }

    /// The outcome of the first line. Any others are clean-up.
    pub(crate) fn reply(self) -> Result<Reply> {
        self.unexplained().map_err(explain)
    }

    pub(crate) fn done(self) -> Result<()> {
        self.reply().map(drop)
    }

    /// What the first line printed, for a command that escapes its values.
    pub(crate) fn printed(self) -> Result<Vec<u8>> {
        let version = self.version;
        let printed = self.reply()?.into_bytes();
        Ok(if version.escapes_dollars() { drop_dollar_escapes(&printed) } else { printed })
    }

    pub(super) fn unexplained(self) -> Result<Reply> {
        self.replies.into_iter().next().unwrap_or_else(no_reply)
    }
}

/// Lets a fuzzer reach each operation's decoder.
#[cfg(fuzzing)]
impl From<(Reply, Version)> for Answer {
    fn from((reply, version): (Reply, Version)) -> Self {
        let whereabouts = Whereabouts::Unknown;
        Self { replies: vec![Ok(reply)], version, whereabouts, shown_variables: None }
    }
}

fn no_reply() -> Result<Reply> {
    Err(Error::protocol("tmux gave no reply"))
}

fn drop_dollar_escapes(printed: &[u8]) -> Vec<u8> {
    let added = |at: usize| printed[at] == b'\\' && starts_variable(&printed[at + 1..]);
    (0..printed.len()).filter(|&at| !added(at)).map(|at| printed[at]).collect()
}

/// Defines an operation that gives nothing but its success, which by default is the first line's.
macro_rules! action {
    ($command:ty, $spec:ident) => {
        action!($command, $spec, $crate::command::Answer::done);
    };
    ($command:ty, $spec:ident, $outcome:path) => {
        impl $crate::command::Operation for $command {
            type Output = ();
            const SPEC: &'static $crate::command::Spec = &$crate::command::catalogue::$spec;

            fn plan(&self, version: $crate::Version) -> $crate::Result<$crate::command::Plan> {
                self.lines(version).map(Into::into)
            }

            fn decode(self, answer: $crate::command::Answer) -> $crate::Result<()> {
                $outcome(answer)
            }
        }
    };
}
pub(super) use action;
