//! One live control client: its process, its reader thread, and the queues on either side.
//!
//! Callers write their own requests and never block on tmux. The reader thread alone reads; it also
//! finishes any write that did not fit.

mod audience;
mod child;
mod diagnosis;
mod ending;
mod event;
pub(crate) mod feed;
mod keepalive;
mod launch;
mod launcher;
mod listener;
mod outbox;
mod parked;
mod plain;
mod reader;
mod readiness;
mod strays;
mod subscriber;
pub(crate) mod thread;
mod ticket;
mod timers;
mod trace;
mod turnstile;
mod watchdog;
mod wire;
mod yielding;

use std::io::{Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, Once, OnceLock};
use std::thread::{JoinHandle, ThreadId};
use std::time::Duration;

pub use event::{Event, Events, Missed};
pub use feed::Feed;
pub use launcher::Launcher;
pub use listener::Listener;
pub use wire::Transport;

pub(crate) use launch::{Launch, Socket, argument};
pub(crate) use listener::{Heard, Listen, Wish};
pub(crate) use subscriber::Subscriber;
pub(crate) use ticket::Ticket;

use crate::protocol::{Framing, Request};
use crate::{Error, Result, SessionId};
use child::Child;
use listener::Entry;
use outbox::Outbox;
use reader::Reader;
use readiness::Bell;
use strays::Strays;
use thread::lock;
use ticket::Slot;
use timers::{Timer, Timers};
use trace::Trace;
use turnstile::Turnstile;
use watchdog::Watchdog;
use wire::Wire;
use yielding::Yielding;

/// How the names of mirrors' subscriptions begin. They are no business of a subscriber.
pub(crate) const MIRROR_SUBSCRIPTION: &str = "tmux-control-mirror-";

/// How many writes may be unanswered before requests gather. Two keep a local tmux busy; a slow
/// link needs more.
const LOCAL_FLIGHTS: usize = 2;
const REMOTE_FLIGHTS: usize = 32;

/// How long other connections are held back for one that is opening. A login can hang, and their
/// calls must not time out on its account.
const LONGEST_QUIET: Duration = Duration::from_secs(3);

/// Closes, and waits for its process and thread, when dropped.
pub(crate) struct Connection {
    shared: Arc<Shared>,
    reader: Option<JoinHandle<()>>,
    turnstile: Option<Arc<Turnstile>>,
    parked: Arc<parked::Parked>,
    output_requested: Once,
    strays_minded: Once,
    output_flows: AtomicBool,
}

/// What callers and the reader thread both use.
struct Shared {
    wire: Wire,
    outbox: Mutex<Outbox>,
    /// Signalled while the outbox is paused, when the last request has been answered.
    answered: Condvar,
    /// Listeners that the reader has yet to take over. `None` once it has ended.
    joining: Mutex<Option<Vec<Entry>>>,
    timers: Mutex<Timers>,
    session: Mutex<Option<SessionId>>,
    bell: Bell,
    yielding: Yielding,
    trace: Option<Trace>,
    reader: OnceLock<ThreadId>,
    /// What was read past the end of control mode.
    after_end: OnceLock<Vec<u8>>,
}

impl Connection {
    /// Runs tmux with `commands` as its arguments, and waits until it is attached.
    pub(crate) fn open(launch: &Launch, commands: &[Vec<u8>], timeout: Duration) -> Result<Self> {
        let turnstile = Turnstile::of(launch);
        let turn = turnstile.enter(timeout);
        let quiet = turn.quiet();
        let trace = Trace::from_environment()?;
        let (wire, child) = launch.spawn_control(commands)?;
        let flights = if launch.is_remote() { REMOTE_FLIGHTS } else { LOCAL_FLIGHTS };
        let watchdog = (!launch.is_remote()).then(|| Watchdog::over(child.pid)).flatten();
        let attached = Slot::new(1);
        let shared = Shared::new(wire, flights, trace)?;
        let reader = Reader::of_child(shared.clone(), child, attached.clone(), launch.keepalive());
        let mut connection = Self::start(shared, reader)?;
        // It fails only if the client has ended already.
        let _ = watchdog.map(|watchdog| connection.listen(watchdog).map(Listener::detach));
        let wait = |timeout| Ticket::new(attached.clone(), &connection.shared, timeout).wait();
        let held_back = LONGEST_QUIET.min(timeout / 2);
        let outcome = wait(held_back);
        drop(quiet);
        let outcome = outcome.or_else(|_| wait(timeout - held_back));
        if let Err(error) = outcome.and_then(|mut replies| replies.remove(0)) {
            connection.shared.close(Duration::ZERO);
            drop(connection);
            return Err(diagnosis::diagnose(launch, error, timeout));
        }
        turn.admit(&connection.shared);
        connection.turnstile = Some(turnstile.clone());
        Ok(connection)
    }

    /// Speaks control mode over a stream on which somebody else has started tmux.
    pub(crate) fn over(
        reader: impl Read + Send + 'static,
        writer: impl Write + Send + 'static,
        keepalive: Option<Duration>,
    ) -> Result<Self> {
        let trace = Trace::from_environment()?;
        let shared = Shared::new(Wire::bridge(reader, writer)?, REMOTE_FLIGHTS, trace)?;
        let connection = Self::start(shared.clone(), Reader::of_stream(shared, keepalive))?;
        // Output is on already, and setting the flag again would lose tmux's place in it.
        connection.output_requested.call_once(|| {});
        Ok(connection)
    }

    fn start(shared: Arc<Shared>, reader: Reader) -> Result<Self> {
        Ok(Self {
            shared,
            reader: Some(thread::spawn("tmux-reader", move || reader.run())?),
            turnstile: None,
            parked: Arc::default(),
            output_requested: Once::new(),
            strays_minded: Once::new(),
            output_flows: AtomicBool::new(false),
        })
    }

    /// Queues requests together. tmux gets all of them or none.
    pub(crate) fn submit(&self, requests: Vec<Request>, timeout: Duration) -> Ticket {
        let slot = Slot::new(requests.len());
        let ticket = Ticket::new(slot.clone(), &self.shared, timeout);
        self.shared.submit([(slot, requests)]);
        ticket
    }

    /// Queues several submissions, with no other caller's between them.
    pub(crate) fn submit_all(
        &self,
        submissions: Vec<Vec<Request>>,
        timeout: Duration,
    ) -> Vec<Ticket> {
        let slots: Vec<_> = submissions.iter().map(|requests| Slot::new(requests.len())).collect();
        self.shared.submit(slots.iter().cloned().zip(submissions));
        slots.into_iter().map(|slot| Ticket::new(slot, &self.shared, timeout)).collect()
    }

    /// Adds a listener, which hears all that comes after this call.
    pub(crate) fn listen(&self, listen: impl Listen) -> Result<Listener> {
        self.ensure_open()?;
        let (entry, listener) = Entry::new(listen, &self.shared);
        match &mut *lock(&self.shared.joining) {
            Some(joining) => joining.push(entry),
            None => self.ensure_open()?,
        }
        Ok(listener)
    }

    /// Keeps tmux from hoarding the output of panes that leave the attached session.
    pub(crate) fn mind_strays(&self) {
        // It fails only on a connection that has closed.
        self.strays_minded
            .call_once(|| drop(self.listen(Strays::of(&self.shared)).map(Listener::detach)));
    }

    /// Has tmux send pane output from now on. There is no way back: with a backlog, `no-output`
    /// hangs tmux.
    pub(crate) fn start_output(&self, timeout: Duration) -> Result<()> {
        let request =
            Request::framed(b"refresh-clien -f !no-output".to_vec(), Framing::Counted(1))?;
        self.output_requested.call_once(|| {
            drop(self.submit(vec![request], timeout));
        });
        if !self.output_flows.load(Ordering::Acquire) && !self.shared.is_reader() {
            self.submit(vec![Request::probe()], timeout).wait()?.remove(0)?;
            self.output_flows.store(true, Ordering::Release);
        }
        Ok(())
    }

    /// Fails on the reader thread, where a wait for tmux could never end.
    pub(crate) fn ensure_may_block(&self) -> Result<()> {
        self.shared.ensure_may_block()
    }

    /// The session that tmux last said this client is attached to.
    pub(crate) fn session(&self) -> Option<SessionId> {
        *lock(&self.shared.session)
    }

    /// Why the connection ended, if it has.
    pub(crate) fn closed(&self) -> Option<Error> {
        lock(&self.shared.outbox).closed.clone()
    }

    pub(crate) fn ensure_open(&self) -> Result<()> {
        self.closed().map_or(Ok(()), Err)
    }

    /// The rest of a caller's stream, once control mode has ended on it.
    pub(crate) fn remainder(&self) -> Option<impl Read + Send + use<>> {
        let after_end = std::io::Cursor::new(self.shared.after_end.get()?.clone());
        Some(after_end.chain(self.shared.wire.blocking_clone()?))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        /// How long tmux may go without progress before its client is killed.
        const GRACE: Duration = Duration::from_secs(1);

        // A callback can own the last handle. The reader then finishes when the callback returns.
        if self.shared.is_reader() {
            return self.shared.close(GRACE);
        }
        let _turn = self.turnstile.as_ref().map(|turnstile| turnstile.enter(GRACE));
        self.shared.close(GRACE);
        if self.reader.take().is_some_and(|reader| reader.join().is_err()) {
            log::error!("the reader thread panicked");
        }
    }
}

impl Shared {
    fn new(wire: Wire, flights: usize, trace: Option<Trace>) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            wire,
            outbox: Mutex::new(Outbox::new(flights)),
            answered: Condvar::new(),
            joining: Mutex::new(Some(Vec::new())),
            timers: Mutex::default(),
            session: Mutex::default(),
            bell: Bell::new()?,
            yielding: Yielding::default(),
            trace,
            reader: OnceLock::new(),
            after_end: OnceLock::new(),
        }))
    }

    fn submit(&self, submissions: impl IntoIterator<Item = (Arc<Slot>, Vec<Request>)>) {
        let mut outbox = lock(&self.outbox);
        for (slot, requests) in submissions {
            outbox.push(slot, requests);
        }
        self.flush(&mut outbox);
    }

    /// Writes what fits, and leaves the rest to the reader.
    fn flush(&self, outbox: &mut Outbox) {
        let was_stuck = outbox.is_stuck();
        outbox.flush(&self.wire, self.trace.as_ref());
        if outbox.is_stuck() && !was_stuck {
            self.bell.ring();
        }
    }

    fn close(&self, grace: Duration) {
        lock(&self.outbox).begin_closing(grace);
        self.bell.ring();
    }

    fn is_reader(&self) -> bool {
        self.reader.get() == Some(&std::thread::current().id())
    }

    fn ensure_may_block(&self) -> Result<()> {
        match self.is_reader() {
            true => Err(Error::invalid(
                "a callback runs on the reading thread, so it cannot wait for tmux: use `send`",
            )),
            false => Ok(()),
        }
    }
}
