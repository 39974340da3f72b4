//! Waits whose callers have left.
//!
//! tmux cannot forget a `wait-for` waiter: if its process has gone, the next signal is spent on it
//! all the same. So the process is kept, and the next wait for the same thing takes it over.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};

use super::Slot;
use super::plain::Running;
use super::thread::lock;

/// The oldest is ended to make room.
const MOST: usize = 16;

pub(super) struct Wait {
    pub(super) command: Vec<Vec<u8>>,
    pub(super) slot: Arc<Slot>,
    pub(super) _running: Running,
}

#[derive(Default)]
pub(super) struct Parked(Mutex<VecDeque<Wait>>);

impl Parked {
    pub(super) fn take(&self, command: &[Vec<u8>]) -> Option<Wait> {
        let mut waits = lock(&self.0);
        let place = waits.iter().position(|wait| wait.command == command)?;
        waits.remove(place)
    }

    /// Parks the wait when this is dropped, unless its result has been taken.
    pub(super) fn lend(self: &Arc<Self>, wait: Wait) -> Lent {
        Lent(Some(wait), Arc::downgrade(self))
    }
}

pub(super) struct Lent(Option<Wait>, Weak<Parked>);

impl Drop for Lent {
    fn drop(&mut self) {
        let Some((wait, parked)) = self.0.take().zip(self.1.upgrade()) else { return };
        let mut waits = lock(&parked.0);
        if !wait.slot.is_spent() && waits.iter().all(|other| other.command != wait.command) {
            waits.push_back(wait);
        }
        let oldest = (waits.len() > MOST).then(|| waits.pop_front());
        drop((waits, oldest));
    }
}
