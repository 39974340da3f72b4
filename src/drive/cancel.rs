//! How long a wait may last, and how to end it sooner.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Select, Sender, TryRecvError};

use crate::connection::thread::lock;

/// Ends waits from another thread. Clones share one switch, which never goes back.
///
/// ```
/// use std::time::Duration;
/// use tmux_control::{Cancel, ErrorKind, TestServer};
///
/// let tmux = TestServer::start()?;
/// let pane = tmux.client().session("test")?.active_pane()?;
/// let cancel = Cancel::new();
/// let timeout = cancel.or_after(Duration::from_secs(600));
/// let waiter = std::thread::spawn(move || pane.wait_for("never", timeout));
/// cancel.cancel();
/// assert_eq!(waiter.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), tmux_control::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cancel {
    /// Never sends. Dropping it wakes every receiver, now and later.
    switch: Arc<Mutex<Option<Sender<()>>>>,
    cancelled: Receiver<()>,
}

impl Cancel {
    /// A switch that has not been thrown.
    pub fn new() -> Self {
        let (switch, cancelled) = crossbeam_channel::bounded(0);
        Self { switch: Arc::new(Mutex::new(Some(switch))), cancelled }
    }

    /// Ends each wait that was given this switch, with [`Cancelled`](crate::ErrorKind::Cancelled).
    pub fn cancel(&self) {
        lock(&self.switch).take();
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.try_recv() == Err(TryRecvError::Disconnected)
    }

    /// A timeout that this switch can also end.
    pub fn or_after(&self, duration: Duration) -> Timeout {
        Timeout::from(duration).or(self)
    }
}

impl Default for Cancel {
    fn default() -> Self {
        Self::new()
    }
}

/// When a wait gives up: a plain [`Duration`], or one from [`Cancel::or_after`].
#[derive(Clone, Debug)]
pub struct Timeout {
    duration: Duration,
    cancels: Vec<Cancel>,
}

impl Timeout {
    pub(crate) fn or(mut self, cancel: &Cancel) -> Self {
        self.cancels.push(cancel.clone());
        self
    }
}

impl From<Duration> for Timeout {
    fn from(duration: Duration) -> Self {
        Self { duration, cancels: Vec::new() }
    }
}

/// A timeout whose clock is running.
pub(crate) struct Deadline {
    timeout: Timeout,
    started: Instant,
}

/// Why a wait gave up.
#[derive(Clone, Copy)]
pub(crate) enum GaveUp {
    TimedOut(Duration),
    Cancelled,
}

impl Deadline {
    pub(crate) fn start(timeout: impl Into<Timeout>) -> Self {
        Self { timeout: timeout.into(), started: Instant::now() }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub(super) fn left(&self) -> Duration {
        self.timeout.duration.saturating_sub(self.elapsed())
    }

    pub(super) fn check(&self) -> Result<(), GaveUp> {
        if self.timeout.cancels.iter().any(Cancel::is_cancelled) {
            Err(GaveUp::Cancelled)
        } else if self.left().is_zero() {
            Err(GaveUp::TimedOut(self.timeout.duration))
        } else {
            Ok(())
        }
    }

    /// Takes a message from `channel`, or gives false if none came within `patience`.
    pub(super) fn receive(
        &self,
        channel: &Receiver<()>,
        patience: Duration,
    ) -> Result<bool, GaveUp> {
        let began = Instant::now();
        loop {
            self.check()?;
            if channel.try_recv().is_ok() {
                return Ok(true);
            }
            let patience = patience.saturating_sub(began.elapsed());
            if patience.is_zero() {
                return Ok(false);
            }
            let mut select = Select::new();
            select.recv(channel);
            for cancel in &self.timeout.cancels {
                select.recv(&cancel.cancelled);
            }
            // Whatever ended the sleep, the next turn finds it.
            let _ = select.ready_timeout(patience.min(self.left()));
        }
    }

    pub(crate) fn pause(&self, duration: Duration) -> Result<(), GaveUp> {
        self.receive(&crossbeam_channel::never(), duration).map(drop)
    }
}
