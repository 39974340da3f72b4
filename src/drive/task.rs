//! Any wait as a future.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use std::thread;

use super::{Cancel, Timeout};
use crate::Result;
use crate::connection::thread::{lock, spawn};

/// A wait that can be awaited on any runtime.
///
/// It is under way from the moment it is made, on a thread of its own that sleeps between events.
/// Dropping it cancels the wait.
///
/// ```
/// use std::time::Duration;
/// use tmux_control::TestServer;
///
/// let tmux = TestServer::start()?;
/// let pane = tmux.client().session("test")?.active_pane()?;
/// futures_lite::future::block_on(async {
///     let output = pane.run_async("echo hello", Duration::from_secs(60)).await?;
///     assert_eq!(output.text(), "hello\n");
///     Ok::<(), tmux_control::Error>(())
/// })?;
/// # Ok::<(), tmux_control::Error>(())
/// ```
#[must_use = "dropping a task cancels it"]
pub struct Task<T> {
    slot: Arc<Mutex<Slot<T>>>,
    cancel: Cancel,
}

struct Slot<T> {
    outcome: Option<thread::Result<Result<T>>>,
    waker: Option<Waker>,
}

impl<T: Send + 'static> Task<T> {
    pub(super) fn spawn(
        timeout: impl Into<Timeout>,
        wait: impl FnOnce(Timeout) -> Result<T> + Send + 'static,
    ) -> Self {
        let cancel = Cancel::new();
        let timeout = timeout.into().or(&cancel);
        let slot = Arc::new(Mutex::new(Slot { outcome: None, waker: None }));
        let theirs = Arc::clone(&slot);
        let started = spawn("tmux-wait", move || {
            // A caller's predicate may panic, and whoever awaits must hear of it.
            let outcome = catch_unwind(AssertUnwindSafe(|| wait(timeout)));
            lock(&theirs).outcome = Some(outcome);
            let waker = lock(&theirs).waker.take();
            waker.into_iter().for_each(Waker::wake);
        });
        if let Err(error) = started {
            lock(&slot).outcome = Some(Ok(Err(error)));
        }
        Self { slot, cancel }
    }
}

impl<T> Future for Task<T> {
    type Output = Result<T>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T>> {
        let mut slot = lock(&self.slot);
        match slot.outcome.take() {
            Some(outcome) => Poll::Ready(outcome.unwrap_or_else(|panic| resume_unwind(panic))),
            None => {
                slot.waker = Some(context.waker().clone());
                Poll::Pending
            }
        }
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").finish_non_exhaustive()
    }
}
