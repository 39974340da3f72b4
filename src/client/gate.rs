//! The one way from an operation to tmux, and back.

use super::{Client, Pending};
use crate::command::{Answer, Plan, Spec, catalogue};
use crate::connection::Ticket;
use crate::policy::Authority;
use crate::protocol::Request;
use crate::{Capability, Error, Operation, PaneId, Refusal, Result, Rule};

/// How an operation reaches tmux.
pub(super) enum Route {
    /// As lines on the connection.
    Lines(Vec<Request>),
    /// Through a process or a connection other than the client's own. It is under way.
    Apart(Ticket),
}

impl Client {
    /// The verdict on an operation, with no round trip, so that a user interface can disable a
    /// control and say why.
    ///
    /// What only tmux knows, such as which session a pane is in, can still refuse the call.
    ///
    /// ```
    /// use tmux_control::command::KillPane;
    /// use tmux_control::{PaneId, Policy, Rule, TestServer, Toolset};
    ///
    /// let tmux = TestServer::start()?;
    /// let reader = tmux.client().restrict(Policy::new().allow([Toolset::Inspect]));
    /// let error = reader.check(&KillPane(PaneId::new(0))).unwrap_err();
    /// assert_eq!(error.refusal().unwrap().rule(), Rule::Toolset(Toolset::Teardown));
    /// # Ok::<(), tmux_control::Error>(())
    /// ```
    pub fn check<O: Operation>(&self, operation: &O) -> Result<()> {
        self.judge(operation)?.render().map(drop)
    }

    /// Every operation, with this client's verdict on it.
    pub fn capabilities(&self) -> Vec<Capability> {
        Capability::list(|spec| self.authority()?.judge(spec).err())
    }

    /// Whether the client's policies allow some calls of an operation.
    pub(crate) fn allows(&self, spec: &Spec) -> bool {
        self.authority().is_none_or(|authority| authority.judge(spec).is_ok())
    }

    /// Begins an operation that is made of several commands and waits, and gives the client to run
    /// them on. That keeps the binding and the caller guard, and must never reach a user.
    pub(crate) fn enter(&self, spec: &Spec, pane: impl Into<Option<PaneId>>) -> Result<Self> {
        log::trace!("entering {}", spec.name());
        if let Some(authority) = self.authority().filter(|_| !self.entered) {
            authority
                .judge_whole(spec, pane.into())
                .map_err(|rule| logged(self.refusal(spec, rule)))?;
        }
        Ok(Self { entered: true, ..self.clone() })
    }

    pub(super) fn admit<O: Operation>(&self, operation: &O) -> Result<Route> {
        let plan = self.judge(operation).map_err(logged)?;
        log::trace!("sending {}", O::SPEC.name());
        if let Some((pane, input)) = &plan.typed {
            self.journals.typed(*pane, input);
        }
        if plan.waits {
            let line = plan.render()?.pop().ok_or_else(|| Error::invalid("nothing to wait for"))?;
            let command = [b"if-shel".into(), b"-F".into(), b"1".into(), line.line];
            return self.run_plain(&command).map(Route::Apart);
        }
        let mut steps = plan.lines.iter().flat_map(|line| &line.steps);
        if steps.any(|step| step.name == "refresh-client")
            && let Some(home) = self.home()
        {
            // A subscription or a pause belongs on the connection that the events come through.
            let is_size = *O::SPEC == catalogue::SET_CLIENT_SIZE;
            let carrier = if is_size { self.sizer(home) } else { self.kept_sibling(home) };
            let carrier = carrier.map_err(|error| self.disguise(O::SPEC, error))?;
            return Ok(Route::Apart(carrier.connection().submit(plan.render()?, self.timeout)));
        }
        plan.render().map(Route::Lines)
    }

    pub(super) fn pending<O: Operation>(&self, operation: O, ticket: Ticket) -> Pending<O::Output> {
        let (version, whereabouts) = (self.version(), self.link.whereabouts);
        let restriction = self.restriction.clone();
        Pending::new(ticket, move |replies| {
            let authority = restriction.as_ref().map(|restriction| &restriction.authority);
            let shown_variables = authority.map(|authority| authority.environment.clone());
            let answer = Answer { replies, version, whereabouts, shown_variables };
            operation.decode(answer).map_err(|error| disguise(authority, O::SPEC, error))
        })
    }

    /// What this client may be told of a failure of the operation `spec`.
    pub(crate) fn disguise(&self, spec: &Spec, error: Error) -> Error {
        disguise(self.authority(), spec, error)
    }

    /// The operation's plan, guarded.
    fn judge<O: Operation>(&self, operation: &O) -> Result<Plan> {
        let (authority, refused) = (self.authority(), |rule| self.refusal(O::SPEC, rule));
        if let Some(authority) = authority.filter(|_| !self.entered) {
            authority.judge(O::SPEC).map_err(refused)?;
        }
        let mut plan = operation.plan(self.version())?;
        if let Some(authority) = authority {
            authority.guard(O::SPEC, &mut plan, self.version()).map_err(refused)?;
        }
        plan.check_place(self.link.launched && !self.link.builder.launch.is_remote())?;
        Ok(plan)
    }

    /// A client that was restricted after its connection had ended must not blame its policy.
    fn refusal(&self, spec: &Spec, rule: Rule) -> Error {
        let closed = self.connection().closed().filter(|_| rule == Rule::Uncertain);
        closed.unwrap_or_else(|| Refusal::new(spec, rule).into())
    }
}

fn disguise(authority: Option<&Authority>, spec: &Spec, error: Error) -> Error {
    let Some(authority) = authority else { return error };
    match authority.broken_rule(spec, &error) {
        Some((rule, partway)) => logged(Refusal::new(spec, rule).into()).with_may_have_run(partway),
        // Earlier blocks can hold what a decoder would have withheld.
        None if error.reply().is_some() => error.with_detail(()),
        None => error,
    }
}

fn logged(error: Error) -> Error {
    if let Some(refusal) = error.refusal() {
        log::warn!("{refusal}");
    }
    error
}
