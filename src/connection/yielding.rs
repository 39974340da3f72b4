//! A caller's short stay awake before it sleeps.
//!
//! Waking a thread takes about as long as a quick reply does. But on a busy machine a yield gives
//! the processor away for longer than a sleep would, and for a slow reply it only burns time. So
//! each miss doubles the number of calls that go straight to sleep.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

const LIMIT: Duration = Duration::from_micros(150);
const LONGEST_REST: u32 = 256;

/// Callers share this without a lock. A lost update only shifts the next attempt.
#[derive(Default)]
pub(super) struct Yielding {
    rest: AtomicU32,
    calls_to_skip: AtomicU32,
    waiters: AtomicU32,
}

impl Yielding {
    /// Runs `sleep`, but first yields until `done` if no other caller waits. Among several, the
    /// yielding would only take the processor from tmux.
    pub(super) fn before<T>(&self, done: impl Fn() -> bool, sleep: impl FnOnce() -> T) -> T {
        if self.waiters.fetch_add(1, Relaxed) == 0 {
            self.until(done);
        }
        let outcome = sleep();
        self.waiters.fetch_sub(1, Relaxed);
        outcome
    }

    /// Yields for a moment or until `done`, if that has lately been worth it.
    fn until(&self, done: impl Fn() -> bool) {
        if self.calls_to_skip.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok() {
            return;
        }
        let (start, rest) = (Instant::now(), self.rest.load(Relaxed));
        while start.elapsed() < LIMIT {
            if done() {
                return self.rest.store(rest / 2, Relaxed);
            }
            std::thread::yield_now();
        }
        self.rest.store((2 * rest + 1).min(LONGEST_REST), Relaxed);
        self.calls_to_skip.store(rest, Relaxed);
    }
}
