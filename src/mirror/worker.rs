//! The mirror's thread: one follower after another.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::follower::Follower;
use super::hub::Hub;
use super::listing::Listing;
use super::{Change, ContentScope, MirrorOptions, Topology, diff};
use crate::client::means_nothing_is_there;
use crate::command::catalogue;
use crate::{Client, Error, ErrorKind, Result, Rule, SessionId};

const FIRST_DELAY: Duration = Duration::from_millis(100);
const LONGEST_DELAY: Duration = Duration::from_secs(5);

pub(super) struct Worker {
    pub(super) hub: Hub,
    pub(super) client: Client,
    pub(super) options: MirrorOptions,
}

impl Worker {
    pub(super) fn run(mut self, mut follower: Follower) {
        self.hub.lock().worker = Some(std::thread::current());
        while let (announced, Some(reason)) = follower.run() {
            let next =
                if self.options.reconnect { self.recover(announced, reason) } else { Err(reason) };
            match next {
                Ok(next) => follower = next,
                Err(reason) => return self.hub.lock().send(Change::Closed { reason }),
            }
        }
    }

    /// Fails only if the mirror is dropped, or its policy does not hold on the new server.
    fn recover(&mut self, announced: Arc<Topology>, mut reason: Error) -> Result<Follower> {
        let (last_seen, mut reported, mut delay) =
            (self.hub.lock().topology.clone(), None, FIRST_DELAY);
        loop {
            // A policy is uncertain when the link fails again before it has been settled.
            let refused = reason.refusal().is_some_and(|it| it.rule() != Rule::Uncertain);
            if refused || self.hub.lock().has_ended() {
                return Err(reason);
            }
            let wake = Instant::now() + delay;
            if !self.hub.lock().has_room() {
                let look = self.hub.lock().next_look(Instant::now());
                self.hub.rest(look);
                continue;
            }
            if reported.replace(reason.to_string()) != Some(reason.to_string()) {
                self.hub.lock().send(Change::Disconnected { reason: reason.clone() });
            }
            if self.hub.rest(wake) {
                delay = LONGEST_DELAY.min(delay * 2);
                match self.attempt(&announced, &last_seen) {
                    Ok(follower) => return Ok(follower),
                    Err(error) => reason = error,
                }
            }
        }
    }

    fn attempt(&mut self, announced: &Arc<Topology>, last_seen: &Topology) -> Result<Follower> {
        let client = self.attach(last_seen)?.with_authority_of(&self.client);
        let restarted = client.server_identity() != self.client.server_identity();
        let (mut options, mut told) = (self.options.clone(), announced.clone());
        if restarted {
            if let ContentScope::Sessions(sessions) = &mut options.content {
                *sessions = namesakes(&client, sessions, last_seen)?;
            }
            told = Arc::default();
        }
        let follower = Follower::start(&self.hub, client.clone(), options.clone(), told.clone())?;
        let mut state = self.hub.lock();
        diff::changes(announced, &told).into_iter().for_each(|change| state.send(change));
        state.send(Change::Reconnected { client: client.clone(), restarted });
        (self.client, self.options) = (client, options);
        Ok(follower)
    }

    /// An id survives a rename, and a name survives a restart.
    fn attach(&self, last_seen: &Topology) -> Result<Client> {
        let builder = self.client.reconnector()?;
        let session = last_seen.attached.unwrap_or(self.client.attached_session());
        let missing = match builder.attach_id(session) {
            Ok(client) if client.server_identity() == self.client.server_identity() => {
                return Ok(client);
            }
            Ok(_) => Error::new(ErrorKind::NotFound, "the tmux server was restarted"),
            Err(error) if error.kind() == ErrorKind::NotFound => error,
            Err(error) if means_nothing_is_there(&error) => {
                return Err(Error::new(ErrorKind::NotFound, error.to_string()));
            }
            Err(error) => return Err(error),
        };
        builder.attach(&last_seen.sessions.get(&session).ok_or(missing)?.name)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.hub.lock().end();
    }
}

/// The sessions of a restarted server that have the names of `sessions`.
fn namesakes(client: &Client, sessions: &[SessionId], old: &Topology) -> Result<Vec<SessionId>> {
    let names: Vec<_> =
        sessions.iter().filter_map(|id| Some(&old.sessions.get(id)?.name)).collect();
    let new = client.enter(&catalogue::MIRROR, None)?.call(Listing)?;
    Ok(new
        .sessions
        .into_iter()
        .filter(|(_, new)| names.contains(&&new.name))
        .map(|it| it.0)
        .collect())
}
