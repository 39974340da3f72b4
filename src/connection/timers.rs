//! Deadlines for awaited calls. There is no runtime to keep them, so the reader thread does.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::task::Waker;
use std::time::Instant;

use super::Shared;
use super::thread::lock;

type Key = (Instant, u64);

#[derive(Default)]
pub(super) struct Timers {
    wakers: BTreeMap<Key, Waker>,
    issued: u64,
    /// When the reader will look next. It stays set after its timer is dropped, so that a run of
    /// quick calls wakes the reader once and not once each.
    pub(super) alarm: Option<Instant>,
}

impl Timers {
    /// Takes out the wakers whose time has come.
    pub(super) fn due(&mut self, now: Instant) -> Vec<Waker> {
        if self.alarm.is_none_or(|alarm| now < alarm) {
            return Vec::new();
        }
        let later = self.wakers.split_off(&(now, u64::MAX));
        self.alarm = later.keys().next().map(|(deadline, _)| *deadline);
        std::mem::replace(&mut self.wakers, later).into_values().collect()
    }
}

/// One pending wake-up, cancelled when dropped.
pub(super) struct Timer {
    shared: Weak<Shared>,
    key: Key,
}

impl Timer {
    pub(super) fn set(shared: &Arc<Shared>, deadline: Instant, waker: &Waker) -> Self {
        let mut timers = lock(&shared.timers);
        timers.issued += 1;
        let key = (deadline, timers.issued);
        timers.wakers.insert(key, waker.clone());
        if timers.alarm.is_none_or(|alarm| deadline < alarm) {
            timers.alarm = Some(deadline);
            shared.bell.ring();
        }
        Self { shared: Arc::downgrade(shared), key }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // The waker is dropped after the lock is, since it may own the task that owns a timer.
        let waker =
            self.shared.upgrade().and_then(|shared| lock(&shared.timers).wakers.remove(&self.key));
        drop(waker);
    }
}
