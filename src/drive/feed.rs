//! One pane's output, kept for whoever has yet to read it.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;

use super::{OutputCursor, Printed, Screen};
use crate::command::text::nonce;
use crate::connection::Heard;
use crate::connection::thread::lock;
use crate::protocol::Notification;
use crate::{Client, Listener, PaneId, Result, SessionId};

/// How much of a pane's latest output a journal keeps for cursors.
const JOURNAL_BYTES: usize = 1 << 20;
/// How many panes have a journal. The one used longest ago makes room.
const MAX_JOURNALS: usize = 256;
/// How long, how often and how much of our input is remembered, to tell its echo.
const ECHO_AGE: Duration = Duration::from_secs(60);
const ECHO_INPUTS: usize = 1024;
const ECHO_BYTES: usize = 128 << 10;

/// Listens to one pane on a connection that is attached to its session.
pub(super) struct Feed {
    pub(super) session: SessionId,
    tape: Arc<Mutex<Tape>>,
    _listener: Listener,
}

pub(super) struct Tape {
    bytes: VecDeque<u8>,
    /// What to keep when every reader has passed it.
    keep: usize,
    readers: Vec<Weak<Reader>>,
    pub(super) end: OutputCursor,
    pub(super) typed: Inputs,
    pub(super) unheard: Unheard,
    /// Counts the events after which the pane may be gone, moved or resized.
    pub(super) upheavals: u64,
    pub(super) paused: bool,
    /// The connection has ended or left the session.
    pub(super) stale: bool,
}

/// Echo that may have come before a journal began.
#[derive(Clone)]
pub(super) enum Unheard {
    Nothing,
    /// There had been input, and nobody has looked at the screen yet.
    Unknown,
    Shown(Screen),
}

pub(super) struct Reader {
    pub(super) wake: Sender<()>,
    /// The first byte that it still needs.
    pub(super) needs: AtomicU64,
}

impl Feed {
    pub(super) fn open(client: &Client, pane: PaneId, session: SessionId) -> Result<Self> {
        let tape = Arc::new(Mutex::new(Tape {
            bytes: VecDeque::new(),
            keep: 0,
            readers: Vec::new(),
            end: OutputCursor::start_of(nonce()),
            typed: Inputs::default(),
            unheard: Unheard::Nothing,
            upheavals: 0,
            paused: false,
            stale: false,
        }));
        let theirs = Arc::clone(&tape);
        let _listener = client.listen(move |heard: &Heard<'_>, _| match heard {
            Heard::Output { pane: from, bytes } if *from == pane => lock(&theirs).append(bytes),
            Heard::Output { .. } => {}
            Heard::Notification(notification) => lock(&theirs).hear(notification, pane, session),
            Heard::Closed(_) => lock(&theirs).upset(|tape| tape.stale = true),
        })?;
        Ok(Self { session, tape, _listener })
    }

    pub(super) fn tape(&self) -> MutexGuard<'_, Tape> {
        lock(&self.tape)
    }
}

impl Tape {
    pub(super) fn add(&mut self, reader: &Arc<Reader>) {
        self.readers.retain(|reader| reader.strong_count() > 0);
        self.readers.push(Arc::downgrade(reader));
    }

    /// The oldest byte still held.
    pub(super) fn start(&self) -> u64 {
        self.end.offset - self.bytes.len() as u64
    }

    /// Whether `cursor` is a place in this feed.
    pub(super) fn issued(&self, cursor: OutputCursor) -> bool {
        cursor.feed == self.end.feed && cursor.offset <= self.end.offset
    }

    /// What came after `cursor`. One from another feed gets all that is held.
    pub(super) fn since(&self, cursor: OutputCursor) -> Printed {
        let ours = self.issued(cursor);
        let from = if ours { cursor.offset } else { self.start() };
        let skip = from.saturating_sub(self.start()) as usize;
        Printed {
            bytes: self.bytes.range(skip..).copied().collect(),
            total: self.end.offset - from,
            gap: !ours || self.paused || cursor.gaps != self.end.gaps,
        }
    }

    fn append(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
        self.end.offset += bytes.len() as u64;
        let unread = self.end.offset.saturating_sub(self.wake());
        let keep = (unread.min(Printed::LIMIT as u64) as usize).max(self.keep);
        self.bytes.drain(..self.bytes.len().saturating_sub(keep));
        if self.bytes.capacity() > 4 * keep.max(JOURNAL_BYTES) {
            self.bytes.shrink_to_fit();
        }
    }

    /// Wakes every reader, and gives the first byte that any still needs.
    fn wake(&self) -> u64 {
        self.readers.iter().filter_map(Weak::upgrade).fold(u64::MAX, |first, reader| {
            // A full channel means that it will wake anyway.
            let _ = reader.wake.try_send(());
            first.min(reader.needs.load(Relaxed))
        })
    }

    fn hear(&mut self, notification: &Notification, ours: PaneId, home: SessionId) {
        use Notification::*;
        match *notification {
            Paused { pane } | Continued { pane } if pane == ours => self.upset(|tape| {
                tape.paused = matches!(notification, Paused { .. });
                tape.end.gaps += 1;
            }),
            SessionChanged { session, .. } if session != home => {
                self.upset(|tape| tape.stale = true)
            }
            LayoutChanged { .. } | WindowClosed { .. } | SessionsChanged => self.upset(|_| {}),
            _ => {}
        }
    }

    fn upset(&mut self, change: impl FnOnce(&mut Self)) {
        change(self);
        self.upheavals += 1;
        self.wake();
    }
}

/// Our recent input to one pane.
#[derive(Clone, Default)]
pub(super) struct Inputs {
    pub(super) list: VecDeque<Input>,
    bytes: usize,
}

#[derive(Clone)]
pub(super) struct Input {
    /// Where the pane's output stood.
    pub(super) offset: u64,
    pub(super) bytes: Arc<[u8]>,
    pub(super) at: Instant,
}

impl Inputs {
    fn push(&mut self, offset: u64, bytes: &[u8]) {
        let bytes = &bytes[..bytes.len().min(ECHO_BYTES)];
        self.bytes += bytes.len();
        self.list.push_back(Input { offset, bytes: bytes.into(), at: Instant::now() });
        self.expire();
    }

    /// Forgets what is too old or too much, and says whether any is left.
    pub(super) fn expire(&mut self) -> bool {
        while let Some(oldest) = self.list.front()
            && (self.list.len() > ECHO_INPUTS
                || self.bytes > ECHO_BYTES
                || oldest.at.elapsed() > ECHO_AGE)
        {
            self.bytes -= oldest.bytes.len();
            self.list.pop_front();
        }
        !self.list.is_empty()
    }
}

/// The feeds that outlast a call, because a cursor may point into them. A client's clones share one.
#[derive(Default)]
pub(crate) struct Journals(Mutex<Shelf>);

#[derive(Default)]
struct Shelf {
    feeds: HashMap<PaneId, (Arc<Feed>, Instant)>,
    /// Input to panes that have no journal yet.
    typed: HashMap<PaneId, Inputs>,
}

impl Journals {
    /// Notes input that is about to be sent.
    pub(crate) fn typed(&self, pane: PaneId, bytes: &[u8]) {
        let shelf = &mut *lock(&self.0);
        if let Some((feed, _)) = shelf.feeds.get(&pane) {
            let tape = &mut *feed.tape();
            return tape.typed.push(tape.end.offset, bytes);
        }
        if !shelf.typed.contains_key(&pane) {
            shelf.typed.retain(|_, inputs| inputs.expire());
        }
        shelf.typed.entry(pane).or_default().push(0, bytes);
    }

    pub(crate) fn forget(&self, pane: PaneId) {
        lock(&self.0).feeds.remove(&pane);
    }

    pub(super) fn get(&self, pane: PaneId) -> Option<Arc<Feed>> {
        let mut shelf = lock(&self.0);
        let (feed, used) = shelf.feeds.get_mut(&pane)?;
        *used = Instant::now();
        Some(Arc::clone(feed))
    }

    /// The pane's journal in this session: the one that it has, or else `fresh`.
    pub(super) fn keep(&self, pane: PaneId, fresh: Feed) -> Arc<Feed> {
        let shelf = &mut *lock(&self.0);
        if let Some((feed, _)) = shelf.feeds.get(&pane)
            && feed.session == fresh.session
            && !feed.tape().stale
        {
            return Arc::clone(feed);
        }
        if shelf.feeds.len() >= MAX_JOURNALS {
            let oldest = shelf.feeds.values().map(|(_, used)| *used).min();
            shelf.feeds.retain(|_, (_, used)| Some(*used) != oldest);
        }
        let mut tape = fresh.tape();
        tape.keep = JOURNAL_BYTES;
        tape.typed = shelf.typed.remove(&pane).unwrap_or_default();
        if tape.typed.expire() {
            tape.unheard = Unheard::Unknown;
        }
        drop(tape);
        let feed = Arc::new(fresh);
        shelf.feeds.insert(pane, (Arc::clone(&feed), Instant::now()));
        feed
    }
}
