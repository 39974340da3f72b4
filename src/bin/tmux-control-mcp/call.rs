//! What a tool has to work with. A tool runs on a thread of its own, and may block.

use std::sync::Arc;
use std::time::Duration;

use tmux_control::{Cancel, Client, ErrorKind, Operation, Pane, PaneId, Session, SessionId};
use tmux_control::{Timeout, Window, WindowId};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use crate::arguments::Parsed;
use crate::failure::{Failure, Outcome};
use crate::surface::Surface;
use crate::tmux::Tmux;

#[derive(Clone)]
pub struct Call {
    pub surface: Arc<Surface>,
    pub tmux: Arc<Tmux>,
    /// These two are thrown together: one ends the library's waits, the other any future.
    pub cancel: Cancel,
    pub cancelled: CancellationToken,
}

impl Call {
    pub fn client(&self) -> Outcome<Client> {
        let nothing = || Failure::new(ErrorKind::NotFound, "tmux has no session yet");
        self.tmux.client()?.ok_or_else(nothing)
    }

    pub fn send<O: Operation>(&self, operation: O) -> Outcome<O::Output> {
        Ok(self.client()?.call(operation)?)
    }

    /// With no server there is nothing to list, which is no failure.
    pub fn list<T, O: Operation<Output = Vec<T>>>(&self, listing: O) -> Outcome<Vec<T>> {
        Ok(self.tmux.client()?.map_or(Ok(Vec::new()), |client| client.call(listing))?)
    }

    pub fn pane(&self, id: Parsed<PaneId>) -> Outcome<Pane> {
        Ok(self.client()?.pane(id.0))
    }

    pub fn window(&self, id: Parsed<WindowId>) -> Outcome<Window> {
        Ok(self.client()?.window(id.0))
    }

    pub fn session(&self, id_or_name: &str) -> Outcome<Session> {
        let client = self.client()?;
        Ok(match id_or_name.parse() {
            Ok(id) => client.session_by_id(id),
            Err(_) => client.session(id_or_name)?,
        })
    }

    pub fn optional_session(&self, id_or_name: Option<String>) -> Outcome<Option<SessionId>> {
        id_or_name.map(|session| Ok(self.session(&session)?.id())).transpose()
    }

    pub fn timeout(&self, limit: Duration) -> Timeout {
        self.cancel.or_after(limit)
    }

    pub fn unless_cancelled<T>(&self, work: impl Future<Output = T>) -> Outcome<T> {
        let done = Handle::current().block_on(self.cancelled.run_until_cancelled(work));
        done.ok_or_else(|| Failure::new(ErrorKind::Cancelled, "the call was cancelled"))
    }
}
