//! The byte stream between this process and tmux.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

use super::thread;
use crate::{Error, Result};

/// How the bytes travel between this process and tmux.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Transport {
    /// `tmux -CC` on a raw pseudo-terminal.
    #[default]
    Pty,
    /// `tmux -C` on pipes. It is faster, and needs no terminal device.
    Pipes,
}

/// This process's end. It never blocks.
pub(super) enum Wire {
    Pty(OwnedFd),
    Pipes {
        from_tmux: PipeReader,
        to_tmux: PipeWriter,
        /// While this is open, no write can raise SIGPIPE in the host program.
        _tmuxs_end: PipeReader,
    },
    Socket(UnixStream),
}

impl Wire {
    /// This end, and tmux's standard input and output.
    pub(super) fn pair(transport: Transport) -> Result<(Self, [OwnedFd; 2])> {
        match transport {
            Transport::Pty => pty().map_err(|cause| Error::io("open a pty", cause)),
            Transport::Pipes => pipes().map_err(|cause| Error::io("make a pipe", cause)),
        }
    }

    /// Joins a caller's blocking reader and writer to a socket, with a thread for each.
    pub(super) fn bridge(
        mut reader: impl Read + Send + 'static,
        writer: impl Write + Send + 'static,
    ) -> Result<Self> {
        let (wire, far) = socket()?;
        let inward = std::sync::Arc::new(far);
        let outward = inward.clone();
        // Either thread's failure shows as the end of the stream.
        thread::spawn("tmux-stream-in", move || {
            let _ = io::copy(&mut reader, &mut &*inward);
            let _ = inward.shutdown(Shutdown::Write);
        })?;
        thread::spawn("tmux-stream-out", move || {
            if io::copy(&mut &*outward, &mut Flushing(writer)).is_err() {
                let _ = outward.shutdown(Shutdown::Both);
            }
        })?;
        Ok(wire)
    }

    pub(super) fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(rustix::io::read(self.ends()[0], buffer)?)
    }

    pub(super) fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            // Unlike a plain write, this raises no SIGPIPE.
            Self::Socket(socket) => Write::write(&mut &*socket, bytes),
            _ => Ok(rustix::io::write(self.ends()[1], bytes)?),
        }
    }

    /// Turns off the CRLF conversion that the tmux client turns on as it starts. The parser copes
    /// with either, but the kernel is much slower with it.
    pub(super) fn make_raw(&self) {
        if let Self::Pty(master) = self
            && let Err(error) = make_raw(master.as_fd())
        {
            log::debug!("cannot make the pty raw again: {error}");
        }
    }

    /// Tells the other end that nothing more will be written.
    pub(super) fn finish(&self) {
        if let Self::Socket(socket) = self {
            let _ = socket.shutdown(Shutdown::Write);
        }
    }

    /// For use once the reader thread has ended.
    pub(super) fn blocking_clone(&self) -> Option<UnixStream> {
        let Self::Socket(socket) = self else { return None };
        socket.set_nonblocking(false).and_then(|()| socket.try_clone()).ok()
    }

    /// The descriptors to read and to write.
    pub(super) fn ends(&self) -> [BorrowedFd<'_>; 2] {
        match self {
            Self::Pty(master) => [master.as_fd(); 2],
            Self::Pipes { from_tmux, to_tmux, .. } => [from_tmux.as_fd(), to_tmux.as_fd()],
            Self::Socket(socket) => [socket.as_fd(); 2],
        }
    }
}

/// A round trip on pipes is about a sixth quicker than on a socket pair.
fn pipes() -> io::Result<(Wire, [OwnedFd; 2])> {
    let ((stdin, to_tmux), (from_tmux, stdout)) = (io::pipe()?, io::pipe()?);
    rustix::io::ioctl_fionbio(&from_tmux, true)?;
    rustix::io::ioctl_fionbio(&to_tmux, true)?;
    let wire = Wire::Pipes { from_tmux, to_tmux, _tmuxs_end: stdin.try_clone()? };
    Ok((wire, [stdin.into(), stdout.into()]))
}

pub(super) fn socket_pair() -> Result<(UnixStream, UnixStream)> {
    UnixStream::pair().map_err(|cause| Error::io("make a socket pair", cause))
}

fn socket() -> Result<(Wire, UnixStream)> {
    let pair = UnixStream::pair().and_then(|(near, far)| {
        near.set_nonblocking(true)?;
        Ok((Wire::Socket(near), far))
    });
    pair.map_err(|cause| Error::io("make a socket pair", cause))
}

/// Both ends close on exec, or a tmux server that this process starts would keep them for ever.
fn pty() -> io::Result<(Wire, [OwnedFd; 2])> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY;
    #[cfg(target_os = "linux")]
    let master = openpt(flags | OpenptFlags::CLOEXEC)?;
    #[cfg(not(target_os = "linux"))]
    let master = openpt(flags)?;
    rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC)?;
    grantpt(&master)?;
    unlockpt(&master)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let slave = rustix::fs::open(ptsname(&master, Vec::new())?, flags, Mode::empty())?;
    make_raw(slave.as_fd())?;
    rustix::io::ioctl_fionbio(&master, true)?;
    Ok((Wire::Pty(master), [slave.try_clone()?, slave]))
}

fn make_raw(terminal: BorrowedFd<'_>) -> rustix::io::Result<()> {
    let mut settings = tcgetattr(terminal)?;
    settings.make_raw();
    tcsetattr(terminal, OptionalActions::Now, &settings)
}

/// A request must not sit in a caller's buffered writer.
struct Flushing<W>(W);

impl<W: Write> Write for Flushing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(bytes)?;
        self.flush().map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
