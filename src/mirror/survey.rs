//! Keeps the hub's topology true.
//!
//! Notifications are too incomplete to build on, so each only prompts a new listing. What has none
//! at all (a death, a title, a split in another session) changes the value of a subscription.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::Topology;
use super::hub::Hub;
use super::listing::{Listing, Watch};
use crate::connection::MIRROR_SUBSCRIPTION;
use crate::{Client, Listener, PaneId, Result};

const RETRY_AFTER: Duration = Duration::from_millis(250);
/// tmux can call a pane dead before it has the status, and may never have one.
const STATUS_PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Surveyor {
    hub: Hub,
    client: Client,
    _listener: Listener,
    subscription: String,
    /// The connection that holds the subscription.
    watcher: Option<(Client, Option<Listener>)>,
    /// Since when each of these panes' programs has been dead with no status.
    dying: HashMap<(PaneId, u32), Instant>,
    retry: Option<Instant>,
}

impl Surveyor {
    pub(super) fn new(hub: &Hub, client: Client) -> Result<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Ok(Self {
            hub: hub.clone(),
            _listener: client.connection().listen(hub.listener(None))?,
            client,
            subscription: format!("{MIRROR_SUBSCRIPTION}{}", NEXT.fetch_add(1, Ordering::Relaxed)),
            watcher: None,
            dying: HashMap::new(),
            retry: None,
        })
    }

    /// Lists again if there is cause. Returns when it must even without any.
    pub(super) fn update(&mut self) -> Option<Instant> {
        let outdated = mem::take(&mut self.hub.lock().outdated);
        if (outdated || self.retry.is_some_and(|retry| retry <= Instant::now()))
            && let Err(error) = self.survey()
        {
            log::debug!("the mirror could not list the panes: {:?}", error.kind());
            self.retry = Some(Instant::now() + RETRY_AFTER);
        }
        self.retry
    }

    pub(super) fn survey(&mut self) -> Result<Arc<Topology>> {
        let mut topology = self.hub.wait(self.client.send(Listing))?;
        let old = self.hub.lock().topology.clone();
        // A policy can hide the session that the client is attached to.
        let choices = [self.client.attached_session()].into_iter().chain(old.attached);
        let mut choices = choices.chain(topology.sessions.keys().copied());
        topology.attached = choices.find(|session| topology.sessions.contains_key(session));
        self.await_statuses(&mut topology, &old);

        let changed = *old != topology;
        let topology = if changed { Arc::new(topology) } else { old };
        self.hub.lock().topology = topology.clone();
        if changed || self.watcher.as_ref().is_none_or(|(watcher, _)| watcher.is_closed()) {
            self.watch(&topology)?;
        }
        Ok(topology)
    }

    /// Keeps a pane alive for a moment if its status may yet come.
    fn await_statuses(&mut self, topology: &mut Topology, old: &Topology) {
        let (now, before) = (Instant::now(), mem::take(&mut self.dying));
        self.retry = None;
        for (&id, pane) in topology.panes.iter_mut().filter(|it| it.1.dead && it.1.status.is_none())
        {
            let since = before.get(&(id, pane.pid)).copied().unwrap_or(now);
            self.dying.insert((id, pane.pid), since);
            let announced = old.panes.get(&id).is_some_and(|was| was.dead && was.pid == pane.pid);
            if now < since + STATUS_PATIENCE && !announced {
                pane.dead = false;
                self.retry = Some(now + RETRY_AFTER);
            }
        }
    }

    /// Subscribing anew makes tmux report once more, which catches a change that was undone
    /// between two of its looks.
    fn watch(&mut self, topology: &Topology) -> Result<()> {
        let Some(session) = topology.attached else { return Ok(()) };
        let fits = |watcher: &Client| !watcher.is_closed() && watcher.attached_session() == session;
        if !self.watcher.as_ref().is_some_and(|(watcher, _)| fits(watcher)) {
            self.unwatch();
            let watcher = self.client.attached_to(session)?;
            let is_other = !std::ptr::eq(watcher.connection(), self.client.connection());
            let listener = is_other.then(|| watcher.connection().listen(self.hub.listener(None)));
            self.watcher = Some((watcher, listener.transpose()?));
        }
        let window = topology.sessions[&session].windows.values().next().copied();
        if let Some((watcher, _)) = &self.watcher {
            drop(watcher.send(Watch { name: self.subscription.clone(), window }));
        }
        Ok(())
    }

    fn unwatch(&mut self) {
        if let Some((watcher, _)) = self.watcher.take() {
            drop(watcher.send(Watch { name: self.subscription.clone(), window: None }));
        }
    }
}

impl Drop for Surveyor {
    fn drop(&mut self) {
        self.unwatch();
    }
}
