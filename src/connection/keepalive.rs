//! Notices a link that has died without closing.

use std::time::{Duration, Instant};

/// The limit is split into this many checks. Counting them, and not reading the clock, means that
/// a process that was itself suspended still probes before it gives up.
const CHECKS: u32 = 5;

pub(super) struct Keepalive {
    limit: Duration,
    last_check: Instant,
    /// How many checks have passed since tmux was last heard.
    silent_checks: u32,
}

pub(super) enum Verdict {
    Fine,
    Probe,
    Dead(Duration),
}

impl Keepalive {
    pub(super) fn new(limit: Duration) -> Self {
        let limit = limit.max(Duration::from_millis(50));
        Self { limit, last_check: Instant::now(), silent_checks: 0 }
    }

    pub(super) fn heard(&mut self) {
        (self.last_check, self.silent_checks) = (Instant::now(), 0);
    }

    pub(super) fn next_check(&self) -> Option<Instant> {
        self.last_check.checked_add(self.limit / CHECKS)
    }

    /// A long write that keeps making progress counts as a sign of life.
    pub(super) fn check(&mut self, now: Instant, last_progress: Instant) -> Verdict {
        if self.next_check().is_none_or(|time| now < time) {
            return Verdict::Fine;
        }
        let earlier = if last_progress > self.last_check { 0 } else { self.silent_checks };
        (self.last_check, self.silent_checks) = (now, earlier + 1);
        match self.silent_checks {
            1 => Verdict::Probe,
            CHECKS.. => Verdict::Dead(self.limit),
            _ => Verdict::Fine,
        }
    }
}
