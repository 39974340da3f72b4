//! A tmux command in a process of its own, for what would block a control client.

use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use nix::sys::wait::WaitStatus;

use super::parked::Wait;
use super::watchdog::Watchdog;
use super::wire::socket_pair;
use super::{Child, Connection, Heard, Launch, Listener, Slot, Ticket, Transport, thread};
use crate::protocol::Reply;
use crate::{Error, ErrorKind, Result};

pub(super) struct Plain {
    child: Child,
    stdio: Arc<UnixStream>,
}

impl Plain {
    pub(super) fn spawn(launch: &Launch, words: &[Vec<u8>]) -> Result<Self> {
        let (stdio, far) = socket_pair()?;
        let child = Child::spawn(launch.invocation(words, Transport::Pipes), [far.as_fd(); 2])?;
        Ok(Self { child, stdio: Arc::new(stdio) })
    }

    /// What it printed, if it succeeded before falling silent for `timeout`.
    pub(super) fn output(mut self, timeout: Option<Duration>) -> Result<Vec<u8>> {
        let mut printed = Vec::new();
        let mut read = || -> io::Result<_> {
            self.stdio.set_read_timeout(timeout)?;
            (&*self.stdio).take(1 << 20).read_to_end(&mut printed)
        };
        read().map_err(|cause| Error::io("read from tmux", cause))?;
        match self.child.finish() {
            Some(WaitStatus::Exited(_, 0)) | None => Ok(printed),
            _ if self.child.complaint.is_empty() => {
                Err(Error::new(ErrorKind::Disconnected, "tmux was stopped"))
            }
            _ => Err(Error::tmux(&self.child.complaint)),
        }
    }
}

/// Ends the process, and the thread that waits for it, when dropped.
pub(super) struct Running {
    stop: Stop,
    thread: Option<JoinHandle<()>>,
    _on_close: Listener,
    _watchdog: Option<Watchdog>,
}

#[derive(Clone)]
struct Stop([Arc<UnixStream>; 2]);

impl Stop {
    /// The waiting thread meets the end of both streams, and kills the process.
    fn now(&self) {
        self.0.iter().for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop.now();
        // The thread's own wake-up can drop the task that owns this.
        let elsewhere =
            |thread: &JoinHandle<()>| thread.thread().id() != std::thread::current().id();
        drop(self.thread.take().filter(elsewhere).map(JoinHandle::join));
    }
}

impl Connection {
    /// Runs a command, given as separate words, that waits and then prints something. The process
    /// ends with the connection.
    pub(crate) fn run_plain(
        &self,
        launch: &Launch,
        command: &[Vec<u8>],
        timeout: Duration,
    ) -> Result<Ticket> {
        let wait =
            self.parked.take(command).map_or_else(|| self.start_plain(launch, command), Ok)?;
        Ok(Ticket::new(wait.slot.clone(), &self.shared, timeout).owning(self.parked.lend(wait)))
    }

    fn start_plain(&self, launch: &Launch, command: &[Vec<u8>]) -> Result<Wait> {
        let words = command.iter().map(|word| super::argument(word));
        let plain =
            Plain::spawn(launch, &[b"-N".to_vec()].into_iter().chain(words).collect::<Vec<_>>())?;
        let _watchdog = (!launch.is_remote()).then(|| Watchdog::over(plain.child.pid)).flatten();
        let stderr = plain.child.stderr.as_ref().unwrap_or(&plain.stdio).try_clone();
        let stop = Stop([
            plain.stdio.clone(),
            Arc::new(stderr.map_err(|cause| Error::io("copy a socket", cause))?),
        ]);
        let on_close = stop.clone();
        let _on_close = self.listen(move |heard: &Heard<'_>, _| {
            if let Heard::Closed(_) = heard {
                on_close.now();
            }
        })?;
        let slot = Slot::new(1);
        slot.claim();
        let filled = slot.clone();
        let finished = |printed: Vec<u8>| match printed.is_empty() {
            true => {
                Err(Error::new(ErrorKind::Disconnected, "the tmux server ended during the wait"))
            }
            false => Ok(Reply::default()),
        };
        let wait = move || filled.fill(plain.output(None).and_then(finished));
        let thread = Some(thread::spawn("tmux-plain", wait)?);
        Ok(Wait {
            command: command.to_vec(),
            slot,
            _running: Running { stop, thread, _on_close, _watchdog },
        })
    }
}
