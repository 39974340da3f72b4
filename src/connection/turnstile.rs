//! Lets this process's connections to one server open and close one at a time.
//!
//! Before 3.7, a server crashes if it sends a notification while a control client is arriving.
//! Commands, arrivals and departures all cause notifications.

use std::sync::{Arc, Condvar, Mutex, Weak};
use std::time::{Duration, Instant};

use super::thread::lock;
use super::{Launch, Launcher, Shared, Socket};

/// How long to wait for requests under way. One that takes longer is most likely blocked.
const SETTLING: Duration = Duration::from_millis(500);

pub(super) struct Turnstile {
    server: (Option<Launcher>, Socket),
    occupants: Mutex<usize>,
    vacated: Condvar,
    connections: Mutex<Vec<Weak<Shared>>>,
}

impl Turnstile {
    pub(super) fn of(launch: &Launch) -> Arc<Self> {
        static ALL: Mutex<Vec<Weak<Turnstile>>> = Mutex::new(Vec::new());
        let server = (launch.launcher.clone(), launch.socket.clone());
        let mut all = lock(&ALL);
        all.retain(|turnstile| turnstile.strong_count() > 0);
        let known = all.iter().filter_map(Weak::upgrade).find(|known| known.server == server);
        known.unwrap_or_else(|| {
            let new = Arc::new(Self {
                server,
                occupants: Mutex::new(0),
                vacated: Condvar::new(),
                connections: Mutex::default(),
            });
            all.push(Arc::downgrade(&new));
            new
        })
    }

    /// Waits for a turn. After `patience` it goes in anyway, since whoever is inside is stuck.
    pub(super) fn enter(&self, patience: Duration) -> Turn<'_> {
        let waited =
            self.vacated.wait_timeout_while(lock(&self.occupants), patience, |inside| *inside > 0);
        *waited.unwrap_or_else(|poison| poison.into_inner()).0 += 1;
        Turn(self)
    }
}

pub(super) struct Turn<'a>(&'a Turnstile);

impl Turn<'_> {
    /// Holds back the requests of every other connection, once those under way are answered.
    pub(super) fn quiet(&self) -> Quiet {
        let others: Vec<_> = lock(&self.0.connections).iter().filter_map(Weak::upgrade).collect();
        others.iter().for_each(|other| lock(&other.outbox).pauses += 1);
        let start = Instant::now();
        for other in &others {
            let left = SETTLING.saturating_sub(start.elapsed());
            drop(other.answered.wait_timeout_while(lock(&other.outbox), left, |outbox| {
                !outbox.sequencer.is_answered() && outbox.closed.is_none()
            }));
        }
        Quiet(others)
    }

    pub(super) fn admit(&self, connection: &Arc<Shared>) {
        let mut connections = lock(&self.0.connections);
        connections.retain(|connection| connection.strong_count() > 0);
        connections.push(Arc::downgrade(connection));
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *lock(&self.0.occupants) -= 1;
        self.0.vacated.notify_one();
    }
}

pub(super) struct Quiet(Vec<Arc<Shared>>);

impl Drop for Quiet {
    fn drop(&mut self) {
        for other in &self.0 {
            let mut outbox = lock(&other.outbox);
            outbox.pauses -= 1;
            other.flush(&mut outbox);
        }
    }
}
