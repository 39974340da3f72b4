//! What the mirror's worker, the connections' reader threads and the caller share.

use std::collections::HashMap;
use std::mem;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::Poll;
use std::thread::Thread;
use std::time::{Duration, Instant};

use super::content::Track;
use super::{Change, Topology};
use crate::connection::feed::Sender;
use crate::connection::thread::{block_on, lock};
use crate::connection::{Heard, Listen, MIRROR_SUBSCRIPTION};
use crate::protocol::{Layout, Notification};
use crate::{Error, ErrorKind, PaneId, Pending, Result, WindowId};

const SOONEST_LOOK: Duration = Duration::from_millis(20);
const LATEST_LOOK: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) struct Hub(Arc<Mutex<State>>);

pub(super) struct State {
    /// `None` once the mirror has ended.
    sender: Option<Sender<Change>>,
    budget: usize,
    /// What was unread after the last seed. A large seed must not crowd out its own output.
    allowance: usize,
    /// What a lagging consumer has left unread, and since when that has not changed.
    stall: (usize, Instant),
    pub(super) worker: Option<Thread>,
    pub(super) topology: Arc<Topology>,
    pub(super) tracks: HashMap<PaneId, Track>,
    /// The topology needs listing again.
    pub(super) outdated: bool,
    /// Something has happened that the worker has not looked at.
    woken: bool,
    pub(super) last_notified: Option<Instant>,
    pub(super) size: Option<(u16, u16)>,
}

impl Hub {
    pub(super) fn new(sender: Sender<Change>, budget: usize) -> Self {
        Self(Arc::new(Mutex::new(State {
            sender: Some(sender),
            budget,
            allowance: 0,
            stall: (0, Instant::now()),
            worker: None,
            topology: Arc::default(),
            tracks: HashMap::new(),
            outdated: false,
            woken: false,
            last_notified: None,
            size: None,
        })))
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        lock(&self.0)
    }

    /// Waits for a result, unless the mirror is dropped first.
    pub(super) fn wait<T>(&self, mut pending: Pending<T>) -> Result<T> {
        let outcome = block_on(None, |context| {
            let ended = self.lock().has_ended();
            if ended { Poll::Ready(None) } else { Pin::new(&mut pending).poll(context).map(Some) }
        });
        let dropped = || Err(Error::new(ErrorKind::Cancelled, "the mirror was dropped"));
        outcome.flatten().unwrap_or_else(dropped)
    }

    /// Sleeps until there is something to look at, or until `deadline`.
    pub(super) fn sleep(&self, deadline: Option<Instant>) {
        block_on(deadline, |_| ready_if(mem::take(&mut self.lock().woken)));
    }

    /// Sleeps until `deadline`. False if the mirror is dropped first.
    pub(super) fn rest(&self, deadline: Instant) -> bool {
        block_on(Some(deadline), |_| ready_if(self.lock().has_ended())).is_none()
    }

    /// A listener for the topology, and for the panes that `link` carries.
    pub(super) fn listener(&self, link: Option<u64>) -> impl Listen + use<> {
        let hub = self.clone();
        move |heard: &Heard<'_>, _| match *heard {
            Heard::Output { pane, bytes } => {
                link.into_iter().for_each(|link| hub.lock().output(link, pane, bytes));
            }
            Heard::Notification(notification) => hub.lock().notice(link, notification),
            Heard::Closed(_) => hub.lock().outdate(),
        }
    }
}

impl State {
    pub(super) fn wake(&mut self) {
        self.woken = true;
        self.worker.iter().for_each(Thread::unpark);
    }

    pub(super) fn end(&mut self) {
        self.sender = None;
        self.wake();
    }

    pub(super) fn has_ended(&self) -> bool {
        self.sender.is_none()
    }

    pub(super) fn send(&mut self, change: Change) {
        if let Some(sender) = &mut self.sender {
            let heap = change.heap_size();
            sender.send(change, heap);
        }
    }

    pub(super) fn send_output(&mut self, pane: PaneId, bytes: Vec<u8>) {
        if !bytes.is_empty() {
            self.send(Change::Output { pane, bytes });
        }
    }

    /// Whether the consumer is keeping up well enough for anything but output.
    pub(super) fn has_room(&mut self) -> bool {
        self.backlog() <= self.budget / 2
    }

    /// When to look whether a slow consumer has caught up, since a receive runs no code of ours.
    /// The longer it has read nothing, the later.
    pub(super) fn next_look(&mut self, now: Instant) -> Instant {
        let backlog = self.backlog();
        if backlog != self.stall.0 {
            self.stall = (backlog, now);
        }
        now + (now.duration_since(self.stall.1) / 4).clamp(SOONEST_LOOK, LATEST_LOOK)
    }

    pub(super) fn make_allowance(&mut self) {
        self.allowance = self.backlog();
    }

    fn backlog(&mut self) -> usize {
        self.sender.as_mut().map_or(usize::MAX, Sender::backlog)
    }

    pub(super) fn each<'a>(
        &mut self,
        panes: impl IntoIterator<Item = &'a PaneId>,
        mut change: impl FnMut(&mut Track),
    ) {
        for pane in panes {
            self.tracks.get_mut(pane).map(&mut change);
        }
    }

    pub(super) fn outdate(&mut self) {
        self.outdated = true;
        self.wake();
    }

    /// Output goes straight from the reader thread to the consumer.
    fn output(&mut self, link: u64, pane: PaneId, bytes: &[u8]) {
        let room = self.budget.saturating_add(self.allowance).checked_sub(self.backlog());
        let Some(track) = self.tracks.get_mut(&pane).filter(|it| it.link == link) else { return };
        let was_due = track.due().is_some();
        let bytes = track.output(bytes, room, Instant::now());
        if !was_due && track.due().is_some() {
            self.wake();
        }
        self.send_output(pane, bytes);
    }

    fn notice(&mut self, link: Option<u64>, notification: &Notification) {
        let (now, topology) = (Instant::now(), self.topology.clone());
        let carried = |track: &Track| Some(track.link) == link;
        let lose = |track: &mut Track| {
            if carried(track) {
                track.lose(now);
            }
        };
        match notification {
            Notification::Paused { pane } => {
                let track = self.tracks.get_mut(pane).filter(|track| carried(track));
                track.into_iter().for_each(|track| track.paused(now));
                return self.wake();
            }
            // A pane sends no output while it is outside the link's session, however briefly.
            Notification::SessionChanged { .. } => self.tracks.values_mut().for_each(lose),
            Notification::WindowAdded { window, linked: true } => {
                self.each(topology.windows.get(window).into_iter().flat_map(|it| &it.panes), lose);
            }
            Notification::LayoutChanged { window, visible, .. } => {
                let moved = displaced(&topology, *window, visible);
                self.each(&moved, |track| track.outdate(now));
            }
            Notification::SubscriptionChanged { name, .. }
                if name.starts_with(MIRROR_SUBSCRIPTION) =>
            {
                return self.outdate();
            }
            Notification::Continued { .. } | Notification::SubscriptionChanged { .. } => return,
            // Input goes through buffers, and typing must not cost a listing.
            Notification::PasteBufferChanged { .. } | Notification::PasteBufferDeleted { .. } => {
                return self.last_notified = Some(now);
            }
            _ => {}
        }
        self.last_notified = Some(now);
        self.outdate();
    }
}

/// The worker is unparked directly, so its sleeps need no waker.
fn ready_if(condition: bool) -> Poll<()> {
    if condition { Poll::Ready(()) } else { Poll::Pending }
}

/// The panes that a layout shows in another window or size than the last listing did. The next
/// listing may find them back as they were, with their content changed.
fn displaced(topology: &Topology, window: WindowId, visible: &Layout) -> Vec<PaneId> {
    let mut listed = HashMap::new();
    if let Some(node) = topology.windows.get(&window) {
        let cells = node.layout.iter().flat_map(Layout::panes);
        listed.extend(cells.map(|(pane, cell)| (pane, (cell.cols, cell.rows))));
        listed
            .extend(node.active.filter(|_| node.zoomed).map(|pane| (pane, (node.cols, node.rows))));
    }
    let cells = visible.panes().map(|(pane, cell)| (pane, (cell.cols, cell.rows)));
    cells.filter(|(pane, size)| listed.get(pane) != Some(size)).map(|(pane, _)| pane).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::connection::feed;

    #[test]
    fn a_consumer_that_has_stopped_is_looked_at_rarely_until_it_reads_again() {
        let ((sender, changes), start) = (feed::channel(), Instant::now());
        let hub = Hub::new(sender, 0);
        let mut state = hub.lock();
        (0..2).for_each(|_| state.send_output(PaneId::new(0), vec![0]));
        let later = start + Duration::from_secs(60);
        assert_eq!(state.next_look(start), start + SOONEST_LOOK);
        assert_eq!(state.next_look(later), later + LATEST_LOOK);
        changes.recv().unwrap();
        assert_eq!(state.next_look(later), later + SOONEST_LOOK);
    }
}
