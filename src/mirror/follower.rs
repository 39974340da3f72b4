//! Keeps the mirror in step with one server, for as long as one client lasts.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::content::{self, MAX_PANES_AT_ONCE, Track};
use super::hub::Hub;
use super::link::Link;
use super::survey::Surveyor;
use super::{Change, MirrorOptions, Topology, diff};
use crate::command::catalogue;
use crate::{Client, Error, ErrorKind, PaneId, Result, SessionId};

const RETRY_AFTER: Duration = Duration::from_secs(1);
/// Before 3.7, a connection that opens while tmux sends a notification crashes the server. So a
/// new one waits for a lull this long, though no longer than `LULL_PATIENCE`.
const LULL: Duration = Duration::from_millis(100);
const LULL_PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Follower {
    hub: Hub,
    options: MirrorOptions,
    /// The caller's client, with the caller's authority.
    caller: Client,
    /// The same, let in as the mirror.
    client: Client,
    surveyor: Surveyor,
    links: BTreeMap<SessionId, Link>,
    /// What the consumer has been told. It lags while the consumer does.
    announced: Arc<Topology>,
    /// Since when a session has lacked its link.
    unlinked_since: Option<Instant>,
    next_attempt: Instant,
}

impl Follower {
    /// Lists the topology and opens the links, so that a failure of either reaches the caller.
    pub(super) fn start(
        hub: &Hub,
        caller: Client,
        options: MirrorOptions,
        announced: Arc<Topology>,
    ) -> Result<Self> {
        let client = caller.enter(&catalogue::MIRROR, None)?;
        let mut surveyor = Surveyor::new(hub, client.clone())?;
        let topology = surveyor.survey()?;
        let mut links = BTreeMap::new();
        for session in options.content.sessions(&topology) {
            match Link::open(hub, &client, session) {
                Err(error) if error.kind() == ErrorKind::NotFound => hub.lock().outdate(),
                link => drop(links.insert(session, link?)),
            }
        }
        let (hub, next_attempt) = (hub.clone(), Instant::now());
        let unlinked_since = None;
        Ok(Self {
            hub,
            options,
            caller,
            client,
            surveyor,
            links,
            announced,
            unlinked_since,
            next_attempt,
        })
    }

    /// Works until the client closes or the mirror is dropped. Returns what the consumer has been
    /// told, and why the client closed.
    pub(super) fn run(mut self) -> (Arc<Topology>, Option<Error>) {
        while !self.hub.lock().has_ended() && !self.caller.is_closed() {
            let deadlines = [self.surveyor.update(), self.relink(), self.announce(), self.seed()];
            self.hub.sleep(deadlines.into_iter().flatten().min());
        }
        self.hub.lock().tracks.clear();
        (self.announced, self.caller.connection().closed())
    }

    /// Brings the links in line with the topology and the size. Returns when to try again.
    fn relink(&mut self) -> Option<Instant> {
        let (topology, size) = {
            let state = self.hub.lock();
            (state.topology.clone(), state.size)
        };
        let mut wanted = self.options.content.sessions(&topology);
        if self.client.reconnector().is_err() {
            wanted.retain(|&session| session == self.client.attached_session());
        }
        self.links.retain(|session, link| wanted.contains(session) && link.carries(*session));
        let mut missing = wanted.into_iter().filter(|session| !self.links.contains_key(session));
        let again = match missing.next() {
            Some(session) => Some(self.open_link(session)),
            None => self.unlinked_since.take().and(None),
        };
        for (&session, link) in &mut self.links {
            link.set_panes(topology.panes_of(session).collect());
            size.into_iter().for_each(|size| link.set_size(size));
        }
        again
    }

    fn open_link(&mut self, session: SessionId) -> Instant {
        let now = Instant::now();
        let impatient = *self.unlinked_since.get_or_insert(now) + LULL_PATIENCE;
        let lull = self.hub.lock().last_notified.map_or(now, |last| last + LULL);
        let ready = lull.min(impatient).max(self.next_attempt);
        if ready > now {
            return ready;
        }
        match Link::open(&self.hub, &self.client, session) {
            Ok(link) => drop(self.links.insert(session, link)),
            Err(error) => {
                log::warn!("the mirror could not attach to {session}: {:?}", error.kind());
                self.next_attempt = Instant::now() + RETRY_AFTER;
            }
        }
        self.hub.lock().outdate();
        now
    }

    /// Tells the consumer what has changed, and gives each pane to a link.
    fn announce(&mut self) -> Option<Instant> {
        let mut state = self.hub.lock();
        let topology = state.topology.clone();
        let behind = !Arc::ptr_eq(&topology, &self.announced);
        if behind && state.has_room() {
            for change in diff::changes(&self.announced, &topology) {
                let now = Instant::now();
                match change {
                    Change::PaneRespawned { pane, .. } => state.each([&pane], |it| it.lose(now)),
                    // tmux can lose a program's last output, and writes a notice of its own.
                    Change::PaneResized { pane, .. } | Change::PaneExited { pane, .. } => {
                        state.each([&pane], |track| track.outdate(now));
                    }
                    _ => {}
                }
                state.send(change);
            }
            self.announced = topology.clone();
        }

        let mut carriers = HashMap::new();
        for (&session, link) in &self.links {
            for pane in self.announced.panes_of(session) {
                let keeps = state.tracks.get(&pane).is_some_and(|track| track.link == link.id);
                let carrier = carriers.entry(pane).or_insert(link.id);
                *carrier = if keeps { link.id } else { *carrier };
            }
        }
        state.tracks.retain(|pane, track| carriers.get(pane) == Some(&track.link));
        for (pane, link) in carriers {
            state.tracks.entry(pane).or_insert_with(|| Track::new(link, Instant::now()));
        }
        (!Arc::ptr_eq(&topology, &self.announced)).then(|| state.next_look(Instant::now()))
    }

    /// Seeds the panes that are due. Returns when the next will be.
    fn seed(&self) -> Option<Instant> {
        for (&session, link) in &self.links {
            let due = self.due(session, link);
            if !due.is_empty() {
                content::seed(&self.hub, link, &due, self.options.history);
            }
        }
        let mut state = self.hub.lock();
        let next = state.tracks.values().filter_map(Track::due).min()?;
        Some(if state.has_room() { next } else { next.max(state.next_look(Instant::now())) })
    }

    fn due(&self, session: SessionId, link: &Link) -> Vec<PaneId> {
        let (mut state, now, mut seen) = (self.hub.lock(), Instant::now(), HashSet::new());
        // A seed would resume a pane that has left since.
        if !state.has_room() || !Arc::ptr_eq(&state.topology, &self.announced) {
            return Vec::new();
        }
        let is_due =
            |track: &Track| track.link == link.id && track.due().is_some_and(|at| at <= now);
        let panes = self.announced.panes_of(session);
        let due =
            panes.filter(|pane| state.tracks.get(pane).is_some_and(is_due) && seen.insert(*pane));
        due.take(MAX_PANES_AT_ONCE).collect()
    }
}
