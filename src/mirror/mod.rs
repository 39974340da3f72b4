//! A live copy of a server's topology and of its panes' content, for front ends.

mod change;
mod content;
mod diff;
mod follower;
mod hub;
mod link;
mod listing;
mod options;
mod survey;
mod topology;
mod worker;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

pub use change::Change;
pub use options::{ContentScope, MirrorOptions};
pub use topology::{PaneNode, Place, SessionNode, Topology, WindowNode};

use crate::command::{SetClientSize, catalogue};
use crate::connection::{feed, thread};
use crate::{Client, Feed, PaneId, Result};
use follower::Follower;
use hub::Hub;
use worker::Worker;

/// How long a drop waits for the mirror's connections to close. Only a dead link takes longer.
const CLOSING: Duration = Duration::from_secs(2);

/// The [`Change`]s that keep a front end's copy of tmux exact.
///
/// It dereferences to a [`Feed`], so it has `recv`, `recv_timeout`, `try_iter` and `recv_async`,
/// and works in crossbeam's `select!`. Input goes through the [`Client`], as usual. The mirror keeps
/// that client's connection open, and closes its own when dropped.
///
/// ```
/// use tmux_control::{Change, TestServer};
///
/// let tmux = TestServer::start()?;
/// let mirror = tmux.client().mirror()?;
/// let mut terminal = Vec::new();
/// for change in &mirror {
///     match change {
///         Change::PaneAdded { pane, .. } => tmux.client().pane(pane).send_text("echo $((6*7))\r")?,
///         Change::Seed { bytes, .. } => terminal = bytes,
///         Change::Output { bytes, .. } => terminal.extend(bytes),
///         _ => {}
///     }
///     if String::from_utf8_lossy(&terminal).contains("42") {
///         break;
///     }
/// }
/// # Ok::<(), tmux_control::Error>(())
/// ```
pub struct Mirror {
    changes: Feed<Change>,
    hub: Hub,
    /// For its policy, which outlasts its connection.
    client: Client,
    /// Closes when the worker has ended.
    done: Receiver<()>,
}

impl Client {
    /// Starts a mirror of the whole topology, with the content of the attached session's panes.
    pub fn mirror(&self) -> Result<Mirror> {
        self.mirror_with(MirrorOptions::new())
    }

    /// Starts a mirror with other settings.
    pub fn mirror_with(&self, options: MirrorOptions) -> Result<Mirror> {
        self.connection().ensure_may_block()?;
        if options.reconnect {
            drop(self.reconnector()?);
        }
        let (sender, changes) = feed::channel();
        let hub = Hub::new(sender, options.budget);
        let follower = Follower::start(&hub, self.clone(), options.clone(), Arc::default())
            .map_err(|error| self.disguise(&catalogue::MIRROR, error))?;
        let worker = Worker { hub: hub.clone(), client: self.clone(), options };
        let (running, done) = crossbeam_channel::bounded::<()>(0);
        thread::spawn("tmux-mirror", move || {
            let _running = running;
            worker.run(follower);
        })?;
        Ok(Mirror { changes, hub, client: self.clone(), done })
    }
}

impl Mirror {
    /// The latest topology, which can be ahead of the changes that have been received.
    pub fn topology(&self) -> Arc<Topology> {
        self.hub.lock().topology.clone()
    }

    /// Offers the front end's size to the sessions that have content, as a terminal client does.
    ///
    /// tmux's `window-size` option decides between clients, and the outcome arrives as changes.
    /// The size lasts as long as the mirror, across reconnections. A mirror that never calls this
    /// changes nobody's size.
    pub fn set_size(&self, cols: u16, rows: u16) -> Result<()> {
        self.client.check(&SetClientSize::new(cols, rows))?;
        let mut state = self.hub.lock();
        state.size = Some((cols, rows));
        state.wake();
        Ok(())
    }

    /// Asks for a fresh seed, as after `clear-history`, of which tmux tells nobody. It does nothing
    /// for a pane without content.
    pub fn reseed(&self, pane: PaneId) {
        let mut state = self.hub.lock();
        state.each([&pane], |track| track.outdate(Instant::now()));
        state.wake();
    }
}

impl Deref for Mirror {
    type Target = Feed<Change>;

    fn deref(&self) -> &Feed<Change> {
        &self.changes
    }
}

impl<'a> IntoIterator for &'a Mirror {
    type Item = Change;
    type IntoIter = crossbeam_channel::Iter<'a, Change>;

    fn into_iter(self) -> Self::IntoIter {
        self.changes.iter()
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        self.hub.lock().end();
        let _ = self.done.recv_timeout(CLOSING);
    }
}

impl fmt::Debug for Mirror {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mirror").field("changes", &self.changes).finish_non_exhaustive()
    }
}
