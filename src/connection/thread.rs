//! The library's threads, and waiting on them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, JoinHandle, Thread};
use std::time::Instant;

use nix::sys::signal::{SigSet, SigmaskHow, Signal};

use crate::{Error, Result};

/// Starts a thread that takes no signals, so that the host program gets its own.
pub(crate) fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>> {
    let failed = |cause| Error::io("start a thread", cause);
    let mut blocked = SigSet::all();
    // Rust reports a stack overflow through these.
    blocked.remove(Signal::SIGSEGV);
    blocked.remove(Signal::SIGBUS);
    let before = blocked.thread_swap_mask(SigmaskHow::SIG_BLOCK).map_err(|e| failed(e.into()))?;
    let thread = thread::Builder::new().name(name.to_owned()).spawn(work);
    before.thread_set_mask().map_err(|e| failed(e.into()))?;
    thread.map_err(failed)
}

/// Locks a mutex. No caller's code runs under the library's locks, so poison means nothing here.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Polls on this thread, sleeping in between, until there is a value or `deadline` has passed.
pub(crate) fn block_on<T>(
    deadline: Option<Instant>,
    mut poll: impl FnMut(&mut Context<'_>) -> Poll<T>,
) -> Option<T> {
    struct Unpark(Thread);

    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }

    let waker = Waker::from(Arc::new(Unpark(thread::current())));
    loop {
        if let Poll::Ready(value) = poll(&mut Context::from_waker(&waker)) {
            return Some(value);
        }
        match deadline {
            Some(deadline) => {
                thread::park_timeout(deadline.checked_duration_since(Instant::now())?)
            }
            None => thread::park(),
        }
    }
}
