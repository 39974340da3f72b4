//! A connection that carries the content of one session.

use std::collections::HashSet;
use std::mem;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::content::Flow;
use super::hub::Hub;
use crate::command::SetClientSize;
use crate::connection::thread::lock;
use crate::{Client, Error, ErrorKind, Listener, PaneId, Result, SessionId};

/// How many seconds a pane's output may wait in tmux before it is skipped with a seed.
const PAUSE_AFTER: u32 = 2;

/// The callers' connections on which some mirror is seeding, by address.
static BORROWED: Mutex<Vec<usize>> = Mutex::new(Vec::new());

pub(super) struct Link {
    pub(super) id: u64,
    pub(super) client: Client,
    /// The size that tmux was last given on this connection.
    size: Option<(u16, u16)>,
    /// The panes that its session had at the last look.
    panes: HashSet<PaneId>,
    _listener: Listener,
    loan: Option<Loan>,
}

impl Link {
    /// Opens a connection, or failing that borrows the caller's if it has the right session.
    pub(super) fn open(hub: &Hub, caller: &Client, session: SessionId) -> Result<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let (client, loan) = match caller.sibling(session) {
            Ok(own) => {
                drop(own.send(Flow::pause_after(PAUSE_AFTER)));
                (own, None)
            }
            Err(error) if caller.attached_session() != session => return Err(error),
            Err(error) if error.kind() == ErrorKind::NotFound => return Err(error),
            Err(_) => (caller.clone(), Some(Loan::of(caller)?)),
        };
        let id = NEXT.fetch_add(1, Ordering::Relaxed);
        let _listener = client.listen_and_pause_by_hand(hub.listener(Some(id)))?;
        // A seed can take long on a slow link, and asking again would only add to the queue.
        let client = client.with_timeout(Duration::MAX);
        Ok(Self { id, client, size: None, panes: HashSet::new(), _listener, loan })
    }

    /// Whether others depend on this connection's output.
    pub(super) fn is_shared(&self) -> bool {
        self.loan.is_some()
    }

    pub(super) fn carries(&self, session: SessionId) -> bool {
        !self.client.is_closed() && self.client.attached_session() == session
    }

    pub(super) fn set_size(&mut self, size: (u16, u16)) {
        if self.size.replace(size) != Some(size) {
            drop(self.client.send(SetClientSize::new(size.0, size.1)));
        }
    }

    /// Pauses the panes that have left. tmux would keep all that they print, in case they return.
    pub(super) fn set_panes(&mut self, panes: HashSet<PaneId>) {
        let before = mem::replace(&mut self.panes, panes);
        for &pane in before.difference(&self.panes).filter(|_| !self.is_shared()) {
            drop(self.client.send(Flow::pause([pane])));
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if self.is_shared() && self.size.is_some() {
            drop(self.client.send(Flow::ignore_size()));
        }
    }
}

/// The sole right to pause panes on a caller's connection. Two mirrors on one would each take the
/// other's pauses for gaps, and seed without end.
struct Loan(Client);

impl Loan {
    fn of(client: &Client) -> Result<Self> {
        let mut borrowed = lock(&BORROWED);
        if borrowed.contains(&address(client)) {
            let message = "a second mirror with content needs a connection of its own";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        borrowed.push(address(client));
        Ok(Self(client.clone()))
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        lock(&BORROWED).retain(|&borrowed| borrowed != address(&self.0));
    }
}

fn address(client: &Client) -> usize {
    std::ptr::from_ref(client.connection()).addr()
}
