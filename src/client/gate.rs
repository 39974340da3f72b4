//! The one way from an operation to tmux, and back.

use super::{Client, Pending};
use crate::command::Answer;
use crate::connection::Ticket;
use crate::protocol::Request;
use crate::{Operation, Result};

impl Client {
    /// The lines to send for an operation.
    pub(super) fn admit<O: Operation>(&self, operation: &O) -> Result<Vec<Request>> {
        log::trace!("sending {}", O::SPEC.name());
        operation.plan(self.version())?.render()
    }

    pub(super) fn pending<O: Operation>(&self, operation: O, ticket: Ticket) -> Pending<O::Output> {
        let version = self.version();
        Pending::new(ticket, move |replies| operation.decode(Answer::new(replies, version)))
    }
}
