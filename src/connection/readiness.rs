//! The reader thread's one place to sleep, and the way to wake it.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use crate::{Error, Result};

/// Wakes the reader.
pub(super) struct Bell {
    rope: UnixStream,
    ear: UnixStream,
}

impl Bell {
    pub(super) fn new() -> Result<Self> {
        let pair = || {
            let (rope, ear) = UnixStream::pair()?;
            rope.set_nonblocking(true)?;
            ear.set_nonblocking(true)?;
            io::Result::Ok(Self { rope, ear })
        };
        pair().map_err(|cause| Error::io("make a socket pair", cause))
    }

    pub(super) fn ring(&self) {
        // It fails only when it is full of earlier rings.
        let _ = (&self.rope).write(&[0]);
    }

    pub(super) fn silence(&self) {
        let _ = (&self.ear).read(&mut [0; 256]);
    }
}

impl AsFd for Bell {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.ear.as_fd()
    }
}

/// Sleeps until one of `readers` can be read, `writer` can be written, or the time
/// is up. Tells which can be read.
#[cfg(not(target_vendor = "apple"))]
pub(super) fn wait(
    readers: [BorrowedFd<'_>; 3],
    writer: Option<BorrowedFd<'_>>,
    timeout: Option<Duration>,
) -> io::Result<[bool; 3]> {
    use rustix::event::{PollFd, PollFlags, poll};

    let [first, second, third] = readers.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
    let last = PollFd::from_borrowed_fd(writer.unwrap_or(readers[0]), PollFlags::OUT);
    let mut polled = [first, second, third, last];
    let watched = &mut polled[..if writer.is_some() { 4 } else { 3 }];
    let timeout = timeout.and_then(|timeout| timeout.try_into().ok());
    rustix::io::retry_on_intr(|| poll(watched, timeout.as_ref()))?;
    Ok(std::array::from_fn(|index| !polled[index].revents().is_empty()))
}

/// The same through `select`, because `poll` on macOS cannot watch a terminal.
#[cfg(target_vendor = "apple")]
pub(super) fn wait(
    readers: [BorrowedFd<'_>; 3],
    writer: Option<BorrowedFd<'_>>,
    timeout: Option<Duration>,
) -> io::Result<[bool; 3]> {
    use std::os::fd::AsRawFd;

    use nix::sys::select::{FD_SETSIZE, FdSet, select};
    use nix::sys::time::TimeVal;

    if readers.iter().chain(&writer).any(|fd| fd.as_raw_fd() as usize >= FD_SETSIZE) {
        return Err(io::Error::other("too many descriptors are open for select(2)"));
    }
    let (mut readable, mut writable) = (FdSet::new(), FdSet::new());
    readers.iter().for_each(|fd| readable.insert(*fd));
    writer.iter().for_each(|fd| writable.insert(*fd));
    // macOS refuses a very long timeout. The caller waits again after a day.
    let timeout = timeout.map(|timeout| timeout.min(Duration::from_secs(86_400)));
    let mut timeout =
        timeout.map(|left| TimeVal::new(left.as_secs() as _, left.subsec_micros() as _));
    match select(None, &mut readable, &mut writable, None, timeout.as_mut()) {
        Err(nix::Error::EINTR) => Ok([false; 3]),
        outcome => Ok(outcome.map(|_| readers.map(|fd| readable.contains(fd)))?),
    }
}
