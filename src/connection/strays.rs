//! Pauses the panes that have left the attached session, until they return.
//!
//! tmux remembers how far a client has read each pane. For a pane in another session that place
//! never moves, so the server would keep all that the pane prints from then on.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};
use std::task::{Poll, Waker};

use bstr::ByteSlice;

use super::thread::lock;
use super::{Heard, Listen, Shared, Slot, Wish};
use crate::protocol::{Framing, Notification, Position, Reply, Request};
use crate::{PaneId, SessionId};

#[derive(Default)]
pub(super) struct Strays {
    shared: Weak<Shared>,
    /// The panes in which tmux keeps a place for this client.
    placed: BTreeSet<PaneId>,
    /// The panes that were paused here, and not by the caller.
    paused: BTreeSet<PaneId>,
    may_have_moved: bool,
    listing: Option<Arc<Slot>>,
}

impl Strays {
    pub(super) fn of(shared: &Arc<Shared>) -> Self {
        Self { shared: Arc::downgrade(shared), ..Self::default() }
    }

    fn reconcile(&mut self, shared: &Shared, listing: &Reply) {
        let attached = *lock(&shared.session);
        let (mut existing, mut inside) = (BTreeSet::new(), BTreeSet::new());
        for (session, pane) in listing.lines().filter_map(|row| row.split_once_str(" ")) {
            let pane = PaneId::from_bytes(pane);
            existing.extend(pane);
            inside.extend(pane.filter(|_| SessionId::from_bytes(session) == attached));
        }
        self.paused.retain(|pane| existing.contains(pane));
        for pane in &self.paused & &inside {
            self.paused.remove(&pane);
            send(shared, format!("refresh-clien -A '{pane}:continue'"));
        }
        for pane in &self.placed - &inside {
            self.placed.remove(&pane);
            if existing.contains(&pane) && self.paused.insert(pane) {
                send(shared, format!("refresh-clien -A '{pane}:pause'"));
            }
        }
    }
}

impl Listen for Strays {
    fn hear(&mut self, heard: &Heard<'_>, _: Position) {
        use Notification::*;
        match *heard {
            Heard::Output { pane, .. } => drop(self.placed.insert(pane)),
            Heard::Notification(Paused { pane }) => drop(self.placed.remove(pane)),
            Heard::Notification(Continued { pane }) => drop(self.placed.insert(*pane)),
            Heard::Notification(
                SessionChanged { .. }
                | WindowAdded { .. }
                | WindowClosed { .. }
                | LayoutChanged { .. },
            ) => self.may_have_moved |= !self.placed.is_empty() || !self.paused.is_empty(),
            _ => {}
        }
    }

    fn after_turn(&mut self) -> Wish {
        let Some(shared) = self.shared.upgrade() else { return Wish::Removal };
        if let Some(Poll::Ready(replies)) =
            self.listing.as_ref().map(|slot| slot.poll(Waker::noop()))
        {
            self.listing = None;
            replies.iter().flatten().for_each(|listing| self.reconcile(&shared, listing));
        }
        if self.listing.is_none() && std::mem::take(&mut self.may_have_moved) {
            self.listing = send(&shared, "list-pane -a -F '#{session_id} #{pane_id}'".into());
        }
        Wish::Events
    }
}

fn send(shared: &Shared, line: String) -> Option<Arc<Slot>> {
    let (slot, request) = (Slot::new(1), Request::framed(line.into(), Framing::Counted(1)).ok()?);
    shared.submit([(slot.clone(), vec![request])]);
    Some(slot)
}
