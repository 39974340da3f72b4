//! What an agent is told when a tool fails.

use std::fmt::Display;

use schemars::JsonSchema;
use serde::Serialize;
use tmux_control::{Error, ErrorKind};

pub type Outcome<T> = Result<T, Failure>;

/// A message can quote an argument or a screen, of any size.
const LONGEST_MESSAGE: usize = 4000;

#[derive(Serialize, JsonSchema)]
pub struct Failure {
    #[schemars(with = "String")]
    pub kind: ErrorKind,
    pub message: String,
    pub retry_safe: bool,
    pub partial_effect: bool,
}

impl Failure {
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string().chars().take(LONGEST_MESSAGE).collect();
        Self { kind, message, retry_safe: true, partial_effect: false }
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    /// The failure of a later step, when an earlier one has taken effect.
    pub fn midway(error: impl Into<Self>) -> Self {
        Self { retry_safe: false, partial_effect: true, ..error.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let failure = Self::new(error.kind(), &error);
        if error.may_have_run() { Self::midway(failure) } else { failure }
    }
}
