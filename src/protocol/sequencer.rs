//! The sending half: decides when each request goes out, and where the sentinels stand.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};

use super::waiter::Waiter;
use super::{Framing, Request};

/// The most requests that share a sentinel. None of them resolves before it.
const GROUP_REQUESTS: usize = 128;

/// A flight takes no more requests once it is this long, so that the rest can still be withdrawn.
const FLIGHT_BYTES: usize = 32 << 10;

/// A made-up command name. tmux's complaint about it comes in queue order, fires no hook, and
/// cannot be guessed by a pane.
pub(super) type Sentinel = [u8; 18];

/// Requests that were written in a row, and the sentinel that follows them.
pub(crate) struct Group<T> {
    pub(super) waiters: Vec<Waiter<T>>,
    pub(super) sentinel: Sentinel,
}

/// Queues requests and lets them out in flights, each one write.
///
/// While enough flights are unanswered to keep tmux busy, new requests gather for the next. So
/// under load they share system calls and sentinels, and a lone request never waits.
pub(crate) struct Sequencer<T> {
    queue: VecDeque<(T, Request)>,
    queued_bytes: usize,
    /// How many groups of each flight are unanswered.
    flights: VecDeque<usize>,
    pub(crate) max_flights: usize,
    last_was_alone: bool,
    sentinel_key: RandomState,
    sentinels: u64,
}

impl<T> Sequencer<T> {
    pub(crate) fn new(max_flights: usize) -> Self {
        Self {
            queue: VecDeque::new(),
            queued_bytes: 0,
            flights: VecDeque::new(),
            max_flights,
            last_was_alone: false,
            sentinel_key: RandomState::new(),
            sentinels: 0,
        }
    }

    pub(crate) fn push(&mut self, token: T, request: Request) {
        self.queued_bytes += request.line.len();
        self.queue.push_back((token, request));
    }

    /// How much has not been sent.
    pub(crate) fn queued_bytes(&self) -> usize {
        self.queued_bytes
    }

    pub(crate) fn is_answered(&self) -> bool {
        self.flights.is_empty()
    }

    /// Appends the next flight to `wire`, if one may go. Requests that are no longer `wanted` are
    /// dropped unsent.
    pub(crate) fn launch(
        &mut self,
        wire: &mut Vec<u8>,
        sent: &mut VecDeque<Group<T>>,
        wanted: impl Fn(&T) -> bool,
    ) {
        let (full, groups_before) = (wire.len() + FLIGHT_BYTES, sent.len());
        let mut first = true;
        let mut sharing = Vec::new();
        while wire.len() < full
            && let Some((token, request)) = self.next(first)
        {
            if !wanted(&token) {
                continue;
            }
            (first, self.last_was_alone) = (false, request.alone);
            let shares = matches!(request.framing, Framing::Counted(_));
            if !shares {
                self.seal(&mut sharing, wire, sent);
            }
            wire.extend_from_slice(&request.line);
            wire.push(b'\n');
            sharing.push(Waiter::new(token, request));
            if !shares || sharing.len() == GROUP_REQUESTS {
                self.seal(&mut sharing, wire, sent);
            }
        }
        self.seal(&mut sharing, wire, sent);
        if !first {
            self.flights.push_back(sent.len() - groups_before);
        }
    }

    /// Notes that the oldest group's sentinel has come back.
    pub(crate) fn group_answered(&mut self) {
        match self.flights.front_mut() {
            Some(groups @ 2..) => *groups -= 1,
            _ => drop(self.flights.pop_front()),
        }
    }

    /// Takes out every request that has not been sent.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = T> {
        self.queued_bytes = 0;
        self.queue.drain(..).map(|(token, _)| token)
    }

    fn next(&mut self, first_of_flight: bool) -> Option<(T, Request)> {
        let (_, request) = self.queue.front()?;
        let may_go = if request.alone || self.last_was_alone {
            first_of_flight && self.flights.is_empty()
        } else {
            self.flights.len() < self.max_flights
        };
        if !may_go {
            return None;
        }
        self.queued_bytes -= request.line.len();
        self.queue.pop_front()
    }

    fn seal(
        &mut self,
        waiters: &mut Vec<Waiter<T>>,
        wire: &mut Vec<u8>,
        sent: &mut VecDeque<Group<T>>,
    ) {
        if waiters.is_empty() {
            return;
        }
        self.sentinels += 1;
        let random = self.sentinel_key.hash_one(self.sentinels);
        let sentinel: Sentinel = std::array::from_fn(|at| match at.checked_sub(2) {
            Some(nibble) => b'a' + (random >> (4 * nibble) & 15) as u8,
            None => b'z',
        });
        wire.extend_from_slice(&sentinel);
        wire.push(b'\n');
        sent.push_back(Group { waiters: std::mem::take(waiters), sentinel });
    }
}
