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
}

impl Yielding {
    /// Yields for a moment or until `done`, if that has lately been worth it.
    pub(super) fn until(&self, done: impl Fn() -> bool) {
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
