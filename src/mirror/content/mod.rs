//! Each pane's content: a seed, then output with nothing lost or doubled.

mod capture;
mod filter;
mod paint;
mod pen;
mod seed;
mod state;
mod track;
mod unrevealed;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub(super) use capture::Flow;
pub(super) use track::Track;

use super::Change;
use super::hub::Hub;
use super::link::Link;
use crate::{ErrorKind, PaneId, Pending};
use capture::{Seed, TakeSeed};

/// Enough captures under way to keep tmux busy, and few enough to bound the memory.
const IN_FLIGHT: usize = 8;
/// A command is limited to 10,000 words.
pub(super) const MAX_PANES_AT_ONCE: usize = 1000;
const RETRY_AFTER: Duration = Duration::from_millis(250);

/// Seeds `panes` in order, for as long as the consumer has room. The rest stay due.
pub(super) fn seed(hub: &Hub, link: &Link, panes: &[PaneId], history: usize) {
    let now = Instant::now();
    hub.lock().each(panes, |track| track.expect_pause(now));
    let paused = hub.wait(link.client.send(Flow::pause(panes.iter().copied())));
    let left = match paused {
        Ok(()) => capture(hub, link, panes, history),
        Err(_) => {
            hub.lock().each(panes, |track| track.outdate(Instant::now() + RETRY_AFTER));
            panes.to_vec()
        }
    };
    if link.is_shared() && !left.is_empty() {
        drop(link.client.send(Flow::resume(left)));
    }
}

/// Returns the panes that may still be paused.
fn capture(hub: &Hub, link: &Link, panes: &[PaneId], history: usize) -> Vec<PaneId> {
    let (mut waiting, mut left) = (panes.iter().copied(), Vec::new());
    let mut under_way = VecDeque::<(PaneId, Pending<Seed>)>::new();
    loop {
        while under_way.len() < IN_FLIGHT
            && hub.lock().has_room()
            && let Some(pane) = waiting.next()
        {
            let take = hub.lock().tracks.get_mut(&pane).map(|track| {
                let history = history.min(track.most_history);
                TakeSeed { pane, history, unrevealed: track.hold(Instant::now()) }
            });
            under_way.extend(take.map(|take| (pane, link.client.send(take))));
        }
        let Some((pane, pending)) = under_way.pop_front() else { break };
        match hub.wait(pending) {
            Ok(seed) => deliver(hub, pane, seed),
            Err(error) => {
                log::debug!("could not seed {pane}: {:?}", error.kind());
                let mut state = hub.lock();
                state.each([&pane], |track| {
                    track.outdate(Instant::now() + RETRY_AFTER);
                    if error.kind() == ErrorKind::TooLarge {
                        track.most_history = track.most_history.min(history).min(1 << 20) / 2;
                    }
                });
                state.outdate();
                left.push(pane);
            }
        }
    }
    left.into_iter().chain(waiting).collect()
}

fn deliver(hub: &Hub, pane: PaneId, Seed { cols, rows, bytes, filter }: Seed) {
    let mut state = hub.lock();
    let track = state.tracks.get_mut(&pane);
    if let Some(held) = track.and_then(|track| track.seeded(filter, Instant::now())) {
        state.send(Change::Seed { pane, cols, rows, bytes });
        state.send_output(pane, held);
        state.make_allowance();
    }
}
