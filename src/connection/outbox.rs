//! Requests on their way to tmux.

use std::collections::VecDeque;
use std::io::ErrorKind::{Interrupted, WouldBlock};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Slot, Trace, Wire};
use crate::protocol::trace::Record;
use crate::protocol::{Group, Request, Sequencer};
use crate::{Error, ErrorKind};

/// The most that may wait for a tmux that is not reading, in bytes.
const MAX_QUEUED: usize = 256 << 20;

pub(super) struct Outbox {
    pub(super) sequencer: Sequencer<Arc<Slot>>,
    /// Groups that the reader has yet to take over.
    pub(super) sent: VecDeque<Group<Arc<Slot>>>,
    /// The flight that is being written. It is always finished, so tmux never joins half a line
    /// to the next.
    flight: Vec<u8>,
    written: usize,
    /// How many other connections are being opened to the same server.
    pub(super) pauses: usize,
    pub(super) closed: Option<Error>,
    /// When tmux last took bytes or answered, kept while closing or while a write is stuck.
    pub(super) last_progress: Instant,
    grace: Option<Duration>,
    said_goodbye: bool,
}

impl Outbox {
    pub(super) fn new(max_flights: usize) -> Self {
        Self {
            sequencer: Sequencer::new(max_flights),
            sent: VecDeque::new(),
            flight: Vec::new(),
            written: 0,
            pauses: 0,
            closed: None,
            last_progress: Instant::now(),
            grace: None,
            said_goodbye: false,
        }
    }

    pub(super) fn push(&mut self, slot: Arc<Slot>, requests: Vec<Request>) {
        let refusal = self.closed.clone().or_else(|| {
            let message = "tmux is not reading, and 256 MiB of commands is waiting for it already";
            (self.sequencer.queued_bytes() > MAX_QUEUED)
                .then(|| Error::new(ErrorKind::TooLarge, message))
        });
        for request in requests {
            match &refusal {
                Some(error) => slot.fill(Err(error.clone())),
                None => self.sequencer.push(slot.clone(), request),
            }
        }
    }

    /// Whether tmux has left part of a flight unread.
    pub(super) fn is_stuck(&self) -> bool {
        self.written < self.flight.len()
    }

    /// Writes all that may go and fits.
    pub(super) fn flush(&mut self, wire: &Wire, trace: Option<&Trace>) {
        while self.is_stuck() || self.load(trace) {
            match wire.write(&self.flight[self.written..]) {
                Ok(count) => self.written += count,
                Err(error) if error.kind() == Interrupted => {}
                Err(error) if error.kind() == WouldBlock => return,
                // tmux is gone. The reader meets the end of the stream, and knows the reason.
                Err(_) => self.written = self.flight.len(),
            }
            if self.is_stuck() {
                self.last_progress = Instant::now();
            }
        }
    }

    /// Sends what is queued and, once that is answered, the empty line that detaches the client.
    pub(super) fn begin_closing(&mut self, grace: Duration) {
        self.grace.get_or_insert(grace);
        self.last_progress = Instant::now();
        self.sequencer.max_flights = usize::MAX;
    }

    /// When to stop waiting for answers, and after that for an orderly exit.
    pub(super) fn kill_time(&self) -> Option<Instant> {
        self.grace.map(|grace| self.last_progress + grace)
    }

    fn load(&mut self, trace: Option<&Trace>) -> bool {
        self.flight.clear();
        self.flight.shrink_to(1 << 20);
        self.written = 0;
        if self.pauses > 0 && self.grace.is_none() || self.said_goodbye || self.closed.is_some() {
            return false;
        }
        let groups_before = self.sent.len();
        self.sequencer.launch(&mut self.flight, &mut self.sent, |slot| slot.claim());
        // tmux obeys the empty line at once, and forgets whatever stands behind a command that waits.
        if self
            .kill_time()
            .is_some_and(|time| self.sequencer.is_answered() || time <= Instant::now())
        {
            (self.said_goodbye, self.last_progress) = (true, Instant::now());
            self.flight.push(b'\n');
        }
        if let Some(trace) = trace.filter(|_| self.is_stuck()) {
            trace.record(Record::<()>::Wrote(&self.flight));
            self.sent.range(groups_before..).for_each(|group| trace.record(Record::Expects(group)));
        }
        self.is_stuck()
    }
}
