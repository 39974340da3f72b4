//! A channel that can be selected on or awaited, and whose sender knows how far behind it is.

use std::collections::VecDeque;
use std::fmt;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use crossbeam_channel::{Receiver, RecvError, TryRecvError};

use super::thread::lock;

/// The receiving end of a stream of events or changes.
///
/// It dereferences to a crossbeam [`Receiver`], so it has `recv`, `recv_timeout`, `try_recv` and
/// `iter`, and works in `select!`.
pub struct Feed<T> {
    receiver: Receiver<T>,
    wakers: Arc<Wakers>,
}

/// Each waiting task, with the future that it waits through, or 0 for `poll_recv`.
type Wakers = Mutex<Vec<(u64, Waker)>>;

/// Forgets a future's waker when the future is dropped. On a quiet feed they would pile up.
struct Waiting<'a>(u64, &'a Wakers);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        // A waker can own a task, so it is dropped after the lock is.
        let own: Vec<_> = lock(self.1).extract_if(.., |(future, _)| *future == self.0).collect();
        drop(own);
    }
}

impl<T> Feed<T> {
    /// Waits for the next item, on any async runtime. Dropping the future loses nothing.
    pub async fn recv_async(&self) -> Result<T, RecvError> {
        static FUTURES: AtomicU64 = AtomicU64::new(1);
        let waiting = Waiting(FUTURES.fetch_add(1, Ordering::Relaxed), &self.wakers);
        std::future::poll_fn(|context| self.poll_for(waiting.0, context)).await
    }

    /// The next item, for writing a `Stream`.
    pub fn poll_recv(&self, context: &mut Context<'_>) -> Poll<Result<T, RecvError>> {
        self.poll_for(0, context)
    }

    fn poll_for(&self, future: u64, context: &mut Context<'_>) -> Poll<Result<T, RecvError>> {
        // Held across the look, so that a send cannot slip in before the waker does.
        let mut wakers = lock(&self.wakers);
        match self.receiver.try_recv() {
            Err(TryRecvError::Empty) => {
                if !wakers
                    .iter()
                    .any(|(of, waker)| *of == future && waker.will_wake(context.waker()))
                {
                    wakers.push((future, context.waker().clone()));
                }
                Poll::Pending
            }
            outcome => Poll::Ready(outcome.or(Err(RecvError))),
        }
    }
}

impl<T> Deref for Feed<T> {
    type Target = Receiver<T>;

    fn deref(&self) -> &Receiver<T> {
        &self.receiver
    }
}

impl<T> IntoIterator for Feed<T> {
    type Item = T;
    type IntoIter = crossbeam_channel::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.receiver.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Feed<T> {
    type Item = T;
    type IntoIter = crossbeam_channel::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.receiver.iter()
    }
}

impl<T> fmt::Debug for Feed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Feed").field("waiting", &self.receiver.len()).finish()
    }
}

/// The sending end. It never blocks.
pub(crate) struct Sender<T> {
    sender: crossbeam_channel::Sender<T>,
    /// Declared after the sender, so that tasks are woken once the channel has closed.
    wakers: WakeOnDrop,
    /// The size of each item that was waiting at the last look, oldest first.
    sizes: VecDeque<usize>,
    backlog: usize,
}

struct WakeOnDrop(Arc<Wakers>);

pub(crate) fn channel<T>() -> (Sender<T>, Feed<T>) {
    let (sender, receiver) = crossbeam_channel::unbounded();
    let feed = Feed { receiver, wakers: Arc::default() };
    let wakers = WakeOnDrop(feed.wakers.clone());
    (Sender { sender, wakers, sizes: VecDeque::new(), backlog: 0 }, feed)
}

impl<T> Sender<T> {
    /// Sends an item that owns `heap` bytes. False if nobody can receive it any more.
    pub(crate) fn send(&mut self, item: T, heap: usize) -> bool {
        /// What the allocator and the channel add to each item, roughly.
        const OVERHEAD: usize = 48;
        let size = heap + size_of::<T>() + OVERHEAD;
        self.backlog = self.backlog() + size;
        self.sizes.push_back(size);
        let received = self.sender.send(item).is_ok();
        self.wakers.wake();
        received
    }

    /// The memory that unreceived items take up. A receive inside `select!` runs no code of ours,
    /// so it is worked out from the channel's length.
    pub(crate) fn backlog(&mut self) -> usize {
        let received = self.sizes.len().saturating_sub(self.sender.len());
        self.backlog -= self.sizes.drain(..received).sum::<usize>();
        self.backlog
    }
}

impl WakeOnDrop {
    fn wake(&self) {
        let wakers = std::mem::take(&mut *lock(&self.0));
        wakers.into_iter().for_each(|(_, waker)| waker.wake());
    }
}

impl Drop for WakeOnDrop {
    fn drop(&mut self) {
        self.wake();
    }
}

#[cfg(test)]
mod tests {
    use std::task::Wake;

    use super::*;

    #[derive(Default)]
    struct Task(AtomicU64);

    impl Wake for Task {
        fn wake(self: Arc<Self>) {
            self.0.fetch_add(1, Ordering::Relaxed);
        }
    }

    #[test]
    fn a_dropped_future_lets_go_of_its_task_and_leaves_the_tasks_other_futures_waiting() {
        let ((mut sender, feed), task) = (channel(), Arc::<Task>::default());
        let waker = Waker::from(task.clone());
        let mut futures = [Box::pin(feed.recv_async()), Box::pin(feed.recv_async())];
        for future in &mut futures {
            assert!(future.as_mut().poll(&mut Context::from_waker(&waker)).is_pending());
        }
        let [dropped, _kept] = futures;
        drop((dropped, waker));
        assert_eq!(Arc::strong_count(&task), 2);
        sender.send((), 0);
        assert_eq!(task.0.load(Ordering::Relaxed), 1);
    }
}
