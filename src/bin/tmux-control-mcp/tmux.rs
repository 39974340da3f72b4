//! The connection, made when a call needs one. No unrestricted client leaves this file.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tmux_control::{Builder, Client, ErrorKind, NewSession, OutputCursor, PaneId, Policy};
use tmux_control::{Operation, Result, ServerInfo, SessionId};

pub struct Tmux {
    builder: Builder,
    policy: Policy,
    /// Takes the place of `policy` on a server that this process started.
    own_policy: Option<Policy>,
    state: Mutex<State>,
    /// Where the next wait for each pane's output begins.
    marks: Mutex<HashMap<PaneId, OutputCursor>>,
}

#[derive(Default)]
struct State {
    connection: Option<Client>,
    restricted: Option<Client>,
    own_server: Option<ServerInfo>,
}

impl Tmux {
    pub fn new(builder: Builder, policy: Policy, own_policy: Option<Policy>) -> Self {
        Self { builder, policy, own_policy, state: Mutex::default(), marks: Mutex::default() }
    }

    /// Gives `None` while there is no session to attach to.
    pub fn client(&self) -> Result<Option<Client>> {
        self.connect(&mut lock(&self.state))
    }

    /// Gives the session and its pane, and starts the server if need be.
    pub fn new_session(&self, session: &NewSession) -> Result<(SessionId, PaneId)> {
        let mut state = lock(&self.state);
        match self.create(&mut state, session) {
            // The server was exiting. The session's name keeps a second try from making two.
            Err(error) if error.kind() == ErrorKind::Disconnected => {
                self.create(&mut state, session)
            }
            created => created,
        }
    }

    pub fn marks(&self) -> MutexGuard<'_, HashMap<PaneId, OutputCursor>> {
        lock(&self.marks)
    }

    fn connect(&self, state: &mut State) -> Result<Option<Client>> {
        if let Some(survivor) = state.connection.as_ref().and_then(Client::survivor) {
            (state.connection, state.restricted) = (Some(survivor), None);
        } else if state.connection.as_ref().is_none_or(Client::is_closed) {
            self.adopt(state, self.builder.attach_any()?);
        }
        let (None, Some(connection)) = (&state.restricted, &state.connection) else {
            return Ok(state.restricted.clone());
        };
        let policy = match (&self.own_policy, &state.own_server) {
            (Some(policy), Some(own)) if connection.server()? == *own => policy,
            _ => &self.policy,
        };
        let client = connection.restrict(policy.clone());
        // A client whose session has yet to be made refuses everything for good, so it is not kept.
        if client.capabilities().iter().any(|capability| capability.refusal.is_none()) {
            state.restricted = Some(client.clone());
        }
        Ok(Some(client))
    }

    fn create(&self, state: &mut State, session: &NewSession) -> Result<(SessionId, PaneId)> {
        if let Some(client) = self.connect(state)? {
            return client.call(session.clone()).map(|made| (made.session, made.pane));
        }
        self.policy.check(NewSession::SPEC.name())?;
        let client = self.builder.create(session.clone())?;
        let session = client.session_by_id(client.attached_session());
        // Whoever made a server's first session started it.
        if session.id() == "$0".parse()? {
            state.own_server = Some(client.server()?);
        }
        self.adopt(state, Some(client));
        Ok((session.id(), session.active_pane()?.id()))
    }

    fn adopt(&self, state: &mut State, connection: Option<Client>) {
        (state.connection, state.restricted) = (connection, None);
        self.marks().clear();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
