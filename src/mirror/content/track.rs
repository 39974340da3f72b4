//! Where one pane stands between its seeds. No I/O, and the caller tells the time.

use std::mem;
use std::time::{Duration, Instant};

use super::filter::Filter;
use super::unrevealed::Unrevealed;

/// A pane is quiet when it has printed nothing for this long.
const QUIET: Duration = Duration::from_millis(250);
/// Each seed that fails to settle a pane doubles the wait for the next, up to this.
const LONGEST_QUIET: Duration = Duration::from_secs(4);

enum Phase {
    /// The consumer's copy is wrong. Output is dropped, since the next seed will hold it.
    Stale {
        retry: Instant,
    },
    /// The pane has been paused, so what comes now is newer than the seed on its way.
    Seeding {
        held: Vec<u8>,
    },
    Live {
        seeded: Instant,
    },
}

pub(in crate::mirror) struct Track {
    /// The link that carries the pane. Its window may be in other links' sessions too.
    pub(in crate::mirror) link: u64,
    phase: Phase,
    filter: Filter,
    last_output: Option<Instant>,
    /// The last seed knew nothing of the colours in force, so any output may show wrongly.
    blind: bool,
    quiet: Duration,
    /// Less than was chosen, once that much has not fitted in a reply.
    pub(super) most_history: usize,
}

impl Track {
    pub(in crate::mirror) fn new(link: u64, now: Instant) -> Self {
        let (phase, filter) = (Phase::Stale { retry: now }, Filter::default());
        Self {
            link,
            phase,
            filter,
            last_output: None,
            blind: true,
            quiet: QUIET,
            most_history: usize::MAX,
        }
    }

    /// When the pane should next be seeded.
    pub(in crate::mirror) fn due(&self) -> Option<Instant> {
        match self.phase {
            Phase::Stale { retry } => Some(retry),
            Phase::Live { .. } if self.doubted() => Some(self.last_output? + self.quiet),
            Phase::Live { .. } | Phase::Seeding { .. } => None,
        }
    }

    /// tmux changed the pane in a way that its output does not show.
    pub(in crate::mirror) fn outdate(&mut self, retry: Instant) {
        self.phase = Phase::Stale { retry };
        self.quiet = QUIET;
    }

    /// Output went missing, and with it what was learned from earlier output.
    pub(in crate::mirror) fn lose(&mut self, now: Instant) {
        *self = Self { most_history: self.most_history, ..Self::new(self.link, now) };
    }

    pub(in crate::mirror) fn paused(&mut self, now: Instant) {
        if !matches!(self.phase, Phase::Stale { .. }) {
            self.lose(now);
        }
    }

    /// Returns what the consumer should get now. It can take `room` bytes more.
    pub(in crate::mirror) fn output(
        &mut self,
        bytes: &[u8],
        room: Option<usize>,
        now: Instant,
    ) -> Vec<u8> {
        self.last_output = Some(now);
        match (&mut self.phase, room) {
            (Phase::Live { .. }, Some(_)) => return self.pass(bytes, now),
            (Phase::Seeding { held }, Some(room)) if held.len() <= room => {
                held.extend_from_slice(bytes);
            }
            // The modes that it sets must still reach the next seed.
            (Phase::Stale { .. }, Some(_)) => self.filter.feed(bytes, now, &mut Vec::new()),
            (Phase::Stale { .. }, None) => self.filter = Filter::default(),
            _ => self.lose(now),
        }
        Vec::new()
    }

    /// From here, this connection's next pause of the pane is the mirror's own.
    pub(super) fn expect_pause(&mut self, now: Instant) {
        if let Phase::Live { .. } = self.phase {
            self.phase = Phase::Stale { retry: now };
            self.quiet = LONGEST_QUIET.min(self.quiet * 2);
        }
    }

    /// The pause has been answered. Returns what the seed should carry over.
    pub(super) fn hold(&mut self, now: Instant) -> Unrevealed {
        self.phase = Phase::Seeding { held: Vec::new() };
        let mut unrevealed = self.filter.unrevealed;
        match self.last_output {
            Some(last) if now.duration_since(last) < QUIET => {
                unrevealed.pen = Default::default();
                self.blind = true;
            }
            // Nothing more can be learned from a pane that has printed and then gone quiet.
            Some(_) if self.doubted() => self.blind = false,
            _ => {}
        }
        unrevealed
    }

    /// Returns the output that follows the seed, or `None` if the seed is already out of date.
    pub(super) fn seeded(&mut self, filter: Filter, now: Instant) -> Option<Vec<u8>> {
        let Phase::Seeding { held } = &mut self.phase else { return None };
        let held = mem::take(held);
        (self.phase, self.filter) = (Phase::Live { seeded: now }, filter);
        Some(if held.is_empty() { held } else { self.pass(&held, now) })
    }

    fn pass(&mut self, bytes: &[u8], now: Instant) -> Vec<u8> {
        let just_seeded = matches!(self.phase, Phase::Live { seeded } if now < seeded + QUIET);
        self.filter.unrevealed.doubt |= self.blind || just_seeded;
        let mut out = Vec::with_capacity(bytes.len());
        self.filter.feed(bytes, now, &mut out);
        out
    }

    fn doubted(&self) -> bool {
        self.filter.unrevealed.doubt
    }
}
