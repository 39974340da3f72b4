//! The hand-over of replies from the reader thread to one caller.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use super::thread::{block_on, lock};
use super::{Shared, Timer};
use crate::protocol::Reply;
use crate::{Error, ErrorKind, Result};

const QUEUED: u8 = 0;
const SENT: u8 = 1;
const WITHDRAWN: u8 = 2;

type Replies = Vec<Result<Reply>>;

/// Where the replies to one submission gather. It outlives a caller who has given up, so that
/// a late reply reaches nobody else.
pub(super) struct Slot {
    expected: usize,
    phase: AtomicU8,
    full: AtomicBool,
    state: Mutex<(Replies, Option<Waker>)>,
}

impl Slot {
    pub(super) fn new(expected: usize) -> Arc<Self> {
        Arc::new(Self {
            expected,
            phase: AtomicU8::new(QUEUED),
            full: AtomicBool::new(expected == 0),
            state: Mutex::new((Vec::with_capacity(expected), None)),
        })
    }

    /// Commits to sending the whole submission, unless its caller has withdrawn it.
    pub(super) fn claim(&self) -> bool {
        self.settle_phase(SENT) == SENT
    }

    pub(super) fn was_sent(&self) -> bool {
        self.phase.load(Ordering::Acquire) == SENT
    }

    /// Whether its replies have come and been taken.
    pub(super) fn is_spent(&self) -> bool {
        self.full.load(Ordering::Acquire) && lock(&self.state).0.is_empty()
    }

    pub(super) fn fill(&self, reply: Result<Reply>) {
        let mut state = lock(&self.state);
        state.0.push(reply);
        if state.0.len() == self.expected {
            let waker = state.1.take();
            drop(state);
            self.full.store(true, Ordering::Release);
            waker.into_iter().for_each(Waker::wake);
        }
    }

    /// The first of sending and withdrawing wins.
    fn settle_phase(&self, wanted: u8) -> u8 {
        let swap = self.phase.compare_exchange(QUEUED, wanted, Ordering::AcqRel, Ordering::Acquire);
        swap.map_or_else(|settled| settled, |_| wanted)
    }

    pub(super) fn poll(&self, waker: &Waker) -> Poll<Replies> {
        let mut state = lock(&self.state);
        if state.0.len() == self.expected {
            return Poll::Ready(std::mem::take(&mut state.0));
        }
        state.1 = Some(waker.clone());
        Poll::Pending
    }
}

/// A claim on the replies to one submission, one for each request.
pub(crate) struct Ticket {
    slot: Arc<Slot>,
    shared: Weak<Shared>,
    timeout: Duration,
    deadline: Option<Instant>,
    timer: Option<Timer>,
    /// Stops the work when dropped, for work that is not on the connection.
    _work: Option<Box<dyn Send + Sync>>,
}

impl Ticket {
    pub(super) fn new(slot: Arc<Slot>, shared: &Arc<Shared>, timeout: Duration) -> Self {
        let deadline = Instant::now().checked_add(timeout);
        Self { slot, shared: Arc::downgrade(shared), timeout, deadline, timer: None, _work: None }
    }

    pub(super) fn owning(self, work: impl Send + Sync + 'static) -> Self {
        Self { _work: Some(Box::new(work)), ..self }
    }

    pub(crate) fn wait(self) -> Result<Replies> {
        let is_full = || self.slot.full.load(Ordering::Acquire);
        let sleep = || {
            if is_full()
                && let Poll::Ready(replies) = self.slot.poll(Waker::noop())
            {
                return Some(replies);
            }
            block_on(self.deadline, |context| self.slot.poll(context.waker()))
        };
        let replies = match self.shared.upgrade().filter(|_| !is_full()) {
            Some(shared) => {
                shared.ensure_may_block().map_err(|error| error.with_may_have_run(true))?;
                shared.yielding.before(is_full, sleep)
            }
            None => sleep(),
        };
        replies.ok_or_else(|| self.give_up())
    }

    pub(crate) fn poll(&mut self, context: &mut Context<'_>) -> Poll<Result<Replies>> {
        if let Poll::Ready(replies) = self.slot.poll(context.waker()) {
            self.timer = None;
            return Poll::Ready(Ok(replies));
        }
        match (self.deadline, self.shared.upgrade()) {
            (Some(deadline), _) if Instant::now() >= deadline => {
                return Poll::Ready(Err(self.give_up()));
            }
            (Some(deadline), Some(shared)) => {
                self.timer = Some(Timer::set(&shared, deadline, context.waker()))
            }
            _ => {}
        }
        Poll::Pending
    }

    fn give_up(&self) -> Error {
        let sent = self.slot.settle_phase(WITHDRAWN) == SENT;
        let fate = if sent { "may have run, or may yet" } else { "was not sent, and will not be" };
        let message = format!("tmux did not answer within {:?}: the command {fate}", self.timeout);
        Error::new(ErrorKind::Timeout, message).with_may_have_run(sent)
    }
}
