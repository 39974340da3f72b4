//! The one way from an operation to tmux, and back.

use super::{Client, Pending};
use crate::command::{Answer, Plan, Spec};
use crate::connection::Ticket;
use crate::protocol::Request;
use crate::{Error, Operation, PaneId, Result};

/// How an operation reaches tmux.
pub(super) enum Route {
    /// As lines on the connection.
    Lines(Vec<Request>),
    /// In a process of its own, which has been started.
    Apart(Ticket),
}

impl Client {
    /// Begins an operation that is made of several commands and waits, and gives the client to run
    /// them on.
    pub(crate) fn enter(&self, spec: &Spec, _pane: impl Into<Option<PaneId>>) -> Result<Self> {
        log::trace!("entering {}", spec.name());
        Ok(self.clone())
    }

    pub(super) fn admit<O: Operation>(&self, operation: &O) -> Result<Route> {
        log::trace!("sending {}", O::SPEC.name());
        self.route(operation.plan(self.version())?)
    }

    pub(super) fn pending<O: Operation>(&self, operation: O, ticket: Ticket) -> Pending<O::Output> {
        let version = self.version();
        Pending::new(ticket, move |replies| operation.decode(Answer::new(replies, version)))
    }

    fn route(&self, plan: Plan) -> Result<Route> {
        plan.check_place(self.link.launched && !self.link.builder.launch.is_remote())?;
        if let Some((pane, input)) = &plan.typed {
            self.journals.typed(*pane, input);
        }
        if !plan.waits {
            return plan.render().map(Route::Lines);
        }
        let line = plan.render()?.pop().ok_or_else(|| Error::invalid("nothing to wait for"))?.line;
        self.run_plain(&[b"if-shel".into(), b"-F".into(), b"1".into(), line]).map(Route::Apart)
    }
}
