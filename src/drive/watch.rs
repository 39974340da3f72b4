//! Follows one pane for the length of a wait, in whichever session it is.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crossbeam_channel::Receiver;

use super::feed::{Feed, Reader};
use super::look::{Look, Vitals};
use super::{Deadline, OutputCursor, Printed, Screen, Unmet};
use crate::command::{Spec, catalogue};
use crate::{Client, Error, ErrorKind, Pane, PaneId, Result, SessionId};

/// How often to ask about a pane of which tmux would send no news: one that is paused, or that
/// would remain after its death.
const PULSE: Duration = Duration::from_millis(250);

/// What a watch needs of the pane's output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Needs {
    /// Only that there was some.
    News,
    Bytes,
    /// The bytes, kept after the watch has ended.
    Journal,
}

pub(super) struct Watch {
    /// The caller's client, inside the operation.
    home: Client,
    spec: &'static Spec,
    /// The client that the output comes through. Its replies never overtake earlier output.
    pub(super) client: Client,
    pub(super) pane: PaneId,
    pub(super) vitals: Vitals,
    pub(super) deadline: Deadline,
    pub(super) feed: Arc<Feed>,
    /// How far the output has been taken.
    pub(super) cursor: OutputCursor,
    needs: Needs,
    reader: Arc<Reader>,
    woken: Receiver<()>,
    upheavals: u64,
    /// A bound client is not told whether the pane has ended or left its session.
    barred: bool,
}

impl Watch {
    /// Begins the operation `spec`. Output from before the call is not seen.
    pub(super) fn open(
        pane: &Pane,
        spec: &'static Spec,
        needs: Needs,
        deadline: Deadline,
    ) -> Result<Self> {
        let (home, pane) = (pane.client().enter(spec, pane.id())?, pane.id());
        // A stopped server must not hold a short wait for the client's whole timeout.
        let home =
            home.with_timeout(home.timeout().min(deadline.left().max(Duration::from_secs(5))));
        let known = home.journals().get(pane).map(|feed| feed.session);
        let vitals = locate(&home, pane, known.unwrap_or(home.attached_session()))?;
        let (client, feed) = tune_in(&home, spec, pane, vitals.session, needs)?;
        let (wake, woken) = crossbeam_channel::bounded(1);
        let reader = Arc::new(Reader { wake, needs: AtomicU64::new(u64::MAX) });
        let (cursor, upheavals) = (OutputCursor::start_of(0), 0);
        let mut watch = Self {
            home,
            spec,
            client,
            pane,
            vitals,
            deadline,
            feed,
            cursor,
            needs,
            reader,
            woken,
            upheavals,
            barred: false,
        };
        watch.join();
        // The pane may have gone or moved before we listened.
        watch.check_on()?;
        Ok(watch)
    }

    /// Sleeps until something happens to the pane, or gives false if nothing has within `patience`.
    pub(super) fn wait(&mut self, patience: Duration) -> Result<bool, Unmet> {
        let began = self.deadline.elapsed();
        loop {
            self.check_alive()?;
            let paused = self.feed.tape().paused;
            let left = patience.saturating_sub(self.deadline.elapsed() - began);
            let pulse = (paused || self.vitals.remains) && PULSE < left;
            let woken = self.deadline.receive(&self.woken, if pulse { PULSE } else { left })?;
            if (pulse && !woken) || self.feed.tape().upheavals != self.upheavals {
                self.check_on()?;
            }
            if woken || paused || self.vitals.dead || !pulse {
                return Ok(woken || pulse);
            }
        }
    }

    pub(super) fn check_alive(&self) -> Result<(), Unmet> {
        if self.barred {
            let message = format!("pane {} has died, or left the client's reach", self.pane);
            return Err(Error::new(ErrorKind::PaneUnavailable, message).into());
        }
        if self.vitals.dead { Err(Unmet::Died) } else { Ok(()) }
    }

    /// The output since the last call.
    pub(super) fn take(&mut self) -> Printed {
        let tape = self.feed.tape();
        let (printed, end) = (tape.since(self.cursor), tape.end);
        drop(tape);
        self.seek(end);
        printed
    }

    pub(super) fn seek(&mut self, cursor: OutputCursor) {
        self.cursor = cursor;
        if self.needs != Needs::News {
            self.reader.needs.store(cursor.offset, Relaxed);
        }
    }

    pub(super) fn screen(&self) -> Result<Screen> {
        // The connection to another session ends with that session's last pane.
        self.client.pane(self.pane).screen().or_else(|error| match error.kind() {
            ErrorKind::Disconnected => self.home.pane(self.pane).screen(),
            _ => Err(error),
        })
    }

    /// The screen for the error of an operation that types. The right to type is no right to look.
    pub(super) fn screen_if_allowed(&self) -> Option<Screen> {
        self.home.allows(&catalogue::SCREEN).then(|| self.screen().ok()).flatten()
    }

    fn join(&mut self) {
        let feed = Arc::clone(&self.feed);
        let mut tape = feed.tape();
        tape.add(&self.reader);
        self.seek(tape.end);
    }

    /// Finds out whether the pane lives, and follows it if it has moved.
    fn check_on(&mut self) -> Result<()> {
        loop {
            let tape = self.feed.tape();
            let stale = tape.stale;
            self.upheavals = tape.upheavals;
            drop(tape);
            match locate(&self.home, self.pane, self.feed.session) {
                Ok(vitals) => self.vitals = vitals,
                // The caller's connection ends with its own session, which need not be the pane's.
                Err(error) if error.kind() == ErrorKind::Disconnected => {
                    self.home = self.home.survivor().ok_or(error)?;
                    continue;
                }
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Refused) => {
                    self.vitals.dead = true;
                    self.barred = error.kind() == ErrorKind::Refused;
                }
                Err(error) => return Err(error),
            }
            if self.vitals.dead || !stale && self.vitals.session == self.feed.session {
                return Ok(());
            }
            let cursor = self.cursor;
            (self.client, self.feed) =
                tune_in(&self.home, self.spec, self.pane, self.vitals.session, self.needs)?;
            self.join();
            // A cursor of the old feed makes the next reading report the gap.
            self.cursor = cursor;
        }
    }
}

/// A window can be in several sessions, so `likely` is tried first and the choice stays the same.
fn locate(client: &Client, pane: PaneId, likely: SessionId) -> Result<Vitals> {
    let look = |within| client.call(Look { pane, within, screen: false }).map(|(vitals, _)| vitals);
    look(Some(likely)).or_else(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::Refused => look(None),
        _ => Err(error),
    })
}

fn tune_in(
    home: &Client,
    spec: &Spec,
    pane: PaneId,
    session: SessionId,
    needs: Needs,
) -> Result<(Client, Arc<Feed>)> {
    let client = home.attached_to(session).map_err(|error| home.disguise(spec, error))?;
    let feed = Feed::open(&client, pane, session)?;
    // Sharing a journal that exists makes the watch's cursors good for later reads.
    let kept =
        needs == Needs::Journal || needs == Needs::Bytes && home.journals().get(pane).is_some();
    let feed = if kept { home.journals().keep(pane, feed) } else { feed.into() };
    Ok((client, feed))
}
