//! Code that runs on the reader thread for each event.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use super::Shared;
use crate::protocol::{Notification, Position};
use crate::{Error, PaneId};

/// An event, lent.
#[derive(Clone, Copy)]
pub(crate) enum Heard<'a> {
    Output {
        pane: PaneId,
        bytes: &'a [u8],
    },
    Notification(&'a Notification),
    /// The last thing that a listener hears.
    Closed(&'a Error),
}

/// What a listener wants after a turn of the reader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wish {
    Events,
    /// Another turn before long, even if nothing happens.
    Reminder,
    Removal,
}

/// A listener. It must not block.
pub(crate) trait Listen: Send + 'static {
    fn hear(&mut self, heard: &Heard<'_>, position: Position);

    fn after_turn(&mut self) -> Wish {
        Wish::Events
    }
}

impl<F: FnMut(&Heard<'_>, Position) + Send + 'static> Listen for F {
    fn hear(&mut self, heard: &Heard<'_>, position: Position) {
        self(heard, position);
    }
}

/// Keeps a callback running. Dropping it stops the callback, though a call under way finishes.
#[must_use = "the callback stops when this is dropped"]
pub struct Listener {
    active: Option<Arc<AtomicBool>>,
    shared: Weak<Shared>,
}

impl Listener {
    /// False once the callback has panicked or the connection has closed.
    pub fn is_active(&self) -> bool {
        self.active.as_ref().is_some_and(|active| active.load(Ordering::Acquire))
    }

    /// Lets the callback run for as long as the connection lasts. If the callback owns a clone of
    /// the client, that is until tmux ends it.
    pub fn detach(mut self) {
        self.active = None;
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let (Some(active), Some(shared)) = (&self.active, self.shared.upgrade()) {
            active.store(false, Ordering::Release);
            // The reader drops the callback, which may own the last handle to the client.
            shared.bell.ring();
        }
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listener").field("active", &self.is_active()).finish()
    }
}

/// The reader's side of a listener.
pub(super) struct Entry {
    listen: Box<dyn Listen>,
    active: Arc<AtomicBool>,
}

impl Entry {
    pub(super) fn new(listen: impl Listen, shared: &Arc<Shared>) -> (Self, Listener) {
        let active = Arc::new(AtomicBool::new(true));
        let listener = Listener { active: Some(active.clone()), shared: Arc::downgrade(shared) };
        (Self { listen: Box::new(listen), active }, listener)
    }

    pub(super) fn hear(&mut self, heard: &Heard<'_>, position: Position) {
        if self.active.load(Ordering::Acquire)
            && catch_unwind(AssertUnwindSafe(|| self.listen.hear(heard, position))).is_err()
        {
            log::error!("a callback panicked, and was removed");
            self.active.store(false, Ordering::Release);
        }
    }

    pub(super) fn after_turn(&mut self) -> Wish {
        if self.active.load(Ordering::Acquire) { self.listen.after_turn() } else { Wish::Removal }
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.active.store(false, Ordering::Release);
    }
}
