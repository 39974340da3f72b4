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

/// Holds one token while no run is under way.
struct Queue {
    pane: (ServerIdentity, PaneId),
    give: Sender<()>,
    take: Receiver<()>,
}

pub(super) struct Turn(Arc<Queue>);

impl Turn {
    pub(super) fn wait(watch: &Watch) -> Result<Self, GaveUp> {
        let pane = (watch.client.server_identity().clone(), watch.pane);
        let mut queues = lock(&QUEUES);
        queues.retain(|queue| queue.strong_count() > 0);
        let Some(queue) = queues.iter().filter_map(Weak::upgrade).find(|queue| queue.pane == pane)
        else {
            let (give, take) = crossbeam_channel::bounded(1);
            let queue = Arc::new(Queue { pane, give, take });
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
