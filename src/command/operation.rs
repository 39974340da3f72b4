//! What every command is: a plan for tmux, and a way to read the answer.

use super::{Plan, Spec, step};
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
}

impl Answer {
    pub(crate) fn new(replies: Vec<Result<Reply>>, version: Version) -> Self {
        Self { replies, version }
    }

    /// The outcome of each line, with a failed assertion turned into the error that it stands for.
    pub(crate) fn lines(self) -> impl DoubleEndedIterator<Item = Result<Reply>> {
        self.replies.into_iter().map(|reply| reply.map_err(step::explain))
    }

    /// The outcome of the first line. Any others are clean-up.
    pub(crate) fn reply(self) -> Result<Reply> {
        self.unexplained().map_err(step::explain)
    }

    pub(crate) fn done(self) -> Result<()> {
        self.reply().map(drop)
    }

    pub(super) fn unexplained(self) -> Result<Reply> {
        let first = self.replies.into_iter().next();
        first.unwrap_or_else(|| Err(Error::protocol("tmux gave no reply")))
    }
}
