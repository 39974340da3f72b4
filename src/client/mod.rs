//! The client, and the handles that wrap it.

mod builder;
mod discover;
mod gate;
mod link;
mod listen;
mod pane;
mod pending;
mod restrict;
mod session;
mod shortcuts;
mod siblings;
mod terminal;
mod window;

use std::fmt;
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

pub use builder::Builder;
pub use pane::Pane;
pub use pending::Pending;
pub use session::Session;
pub use window::Window;

use crate::connection::Connection;
use crate::drive::Journals;
use crate::{Operation, Result, SessionId, Version};
pub(crate) use discover::means_nothing_is_there;
use gate::Route;
use link::Link;
pub(crate) use link::ServerIdentity;
use restrict::Restriction;

/// A connection to a tmux server.
///
/// Clones share the connection, and work from any number of threads. When the last clone or handle
/// is dropped, what was sent is finished, unless it blocks for a second, and the client detaches.
/// The server's sessions live on.
///
/// ```
/// use tmux_control::{Command, TestServer};
///
/// let tmux = TestServer::start()?;
/// let client = tmux.builder().attach("test")?;
/// let reply = client.call(Command::new("display-message").arg("-p").arg("#{session_name}"))?;
/// assert_eq!(reply.bytes(), b"test\n");
/// # Ok::<(), tmux_control::Error>(())
/// ```
#[derive(Clone)]
pub struct Client {
    link: Arc<Link>,
    timeout: Duration,
    journals: Arc<Journals>,
    restriction: Option<Arc<Restriction>>,
    /// Whether it carries the commands of an operation that was judged as a whole.
    entered: bool,
}

impl Client {
    /// Starts to describe a connection.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Runs an operation and waits for its result.
    pub fn call<O: Operation>(&self, operation: O) -> Result<O::Output> {
        self.connection().ensure_may_block()?;
        self.send(operation).wait()
    }

    /// Starts an operation without waiting. Operations run in the order in which they were sent.
    pub fn send<O: Operation>(&self, operation: O) -> Pending<O::Output> {
        match self.admit(&operation) {
            Ok(Route::Apart(ticket)) => self.pending(operation, ticket),
            Ok(Route::Lines(requests)) => {
                self.pending(operation, self.connection().submit(requests, self.timeout))
            }
            Err(error) => Pending::failed(error),
        }
    }

    /// Starts several operations, with no other caller's between them. Each succeeds or fails alone.
    pub fn batch<O: Operation>(
        &self,
        operations: impl IntoIterator<Item = O>,
    ) -> Vec<Pending<O::Output>> {
        let mut submissions = Vec::new();
        let admit = |operation: O| match self.admit(&operation)? {
            Route::Apart(ticket) => Ok((operation, Some(ticket))),
            Route::Lines(requests) => {
                submissions.push(requests);
                Ok((operation, None))
            }
        };
        let verdicts: Vec<Result<_>> = operations.into_iter().map(admit).collect();
        let mut tickets = self.connection().submit_all(submissions, self.timeout).into_iter();
        let pending = |verdict: Result<(O, Option<_>)>| match verdict {
            Ok((operation, own)) => Some(self.pending(operation, own.or_else(|| tickets.next())?)),
            Err(error) => Some(Pending::failed(error)),
        };
        verdicts.into_iter().filter_map(pending).collect()
    }

    /// The same connection, with another limit on how long each call may take.
    #[must_use]
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        Self { timeout, ..self.clone() }
    }

    /// How long each call may take, counted from when it is sent.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// The server's version.
    pub fn version(&self) -> Version {
        self.link.version
    }

    /// The session that this connection is attached to now. A bound client gives its own.
    pub fn attached_session(&self) -> SessionId {
        self.home().unwrap_or_else(|| self.link.session())
    }

    /// Whether the connection has ended. Every call then fails with the reason.
    pub fn is_closed(&self) -> bool {
        self.connection().closed().is_some()
    }

    /// The rest of a stream given to [`Builder::connect`], once `tmux -CC` has ended on it. A
    /// restricted client never gets it.
    pub fn remainder(&self) -> Option<impl Read + Send + use<>> {
        let may_take = self.restriction.is_none() && self.is_closed();
        may_take.then(|| self.connection().remainder()).flatten()
    }

    pub(crate) fn server_identity(&self) -> &ServerIdentity {
        &self.link.server
    }

    pub(crate) fn journals(&self) -> &Journals {
        &self.journals
    }

    pub(crate) fn connection(&self) -> &Connection {
        &self.link.connection
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut client = f.debug_struct("Client");
        client.field("version", &self.version()).field("session", &self.attached_session());
        client.finish_non_exhaustive()
    }
}
