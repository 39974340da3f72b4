//! Makes this process's runs and messages on one pane take turns, whichever client they use.

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};

use super::GaveUp;
use super::watch::Watch;
use crate::PaneId;
use crate::client::ServerIdentity;
use crate::connection::thread::lock;

static QUEUES: Mutex<Vec<Weak<Queue>>> = Mutex::new(Vec::new());

/// What of a pane a turn is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// Held for the whole of a run.
    Shell,
    /// Held for a message, and while a run types.
    Keyboard,
}

/// Holds one token while nobody has the turn.
struct Queue {
    key: (ServerIdentity, PaneId, Part),
    give: Sender<()>,
    take: Receiver<()>,
}

pub(super) struct Turn(Arc<Queue>);

impl Turn {
    pub(super) fn wait(watch: &Watch, part: Part) -> Result<Self, GaveUp> {
        let key = (watch.client.server_identity().clone(), watch.pane, part);
        let mut queues = lock(&QUEUES);
        queues.retain(|queue| queue.strong_count() > 0);
        let Some(queue) = queues.iter().filter_map(Weak::upgrade).find(|queue| queue.key == key)
        else {
            let (give, take) = crossbeam_channel::bounded(1);
            let queue = Arc::new(Queue { key, give, take });
            queues.push(Arc::downgrade(&queue));
            return Ok(Self(queue));
        };
        drop(queues);
        watch.deadline.receive(&queue.take, Duration::MAX)?;
        Ok(Self(queue))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // The channel is empty while a turn lasts.
        let _ = self.0.give.try_send(());
    }
}
