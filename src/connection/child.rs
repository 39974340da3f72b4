//! A process that this library started.
//!
//! `std::process` would pass on the calling thread's blocked signals, and a tmux server that
//! inherits them neither reaps its panes nor obeys `kill-server`.

use std::ffi::{CString, OsString};
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use nix::spawn::{PosixSpawnAttr, PosixSpawnFileActions, PosixSpawnFlags, posix_spawnp};
use nix::sys::signal::{SigSet, Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;

use crate::{Error, Result};

/// How much of a process's standard error is kept for a message. The end says the most.
const KEPT_COMPLAINT: usize = 8 << 10;

/// What to start.
pub(super) struct Invocation {
    pub(super) argv: Vec<OsString>,
    pub(super) environment: Vec<(OsString, OsString)>,
    /// The process group to join, or 0 for a new one, out of reach of the terminal's Ctrl-Z.
    /// `None` stays in this one, where a launcher can prompt for a password.
    pub(super) group: Option<Pid>,
}

/// Killed and reaped when dropped.
pub(super) struct Child {
    pub(super) pid: Pid,
    /// Its standard error, until that ends.
    pub(super) stderr: Option<UnixStream>,
    pub(super) complaint: Vec<u8>,
    status: Option<nix::Result<WaitStatus>>,
}

impl Child {
    /// Starts a process with `stdio` as its standard input and output.
    pub(super) fn spawn(invocation: Invocation, stdio: [BorrowedFd<'_>; 2]) -> Result<Self> {
        let program = invocation
            .argv
            .first()
            .map(|program| program.display().to_string())
            .unwrap_or_default();
        let variables = invocation.environment.into_iter().map(|(mut name, value)| {
            name.extend(["=".into(), value]);
            name
        });
        let (argv, variables) = (c_strings(invocation.argv)?, c_strings(variables)?);
        let spawn = || {
            let (stderr, far) = UnixStream::pair()?;
            let mut actions = PosixSpawnFileActions::init()?;
            for (from, to) in stdio.into_iter().chain([far.as_fd()]).zip(0..) {
                actions.add_dup2(from.as_raw_fd(), to)?;
            }
            let program = argv.first().ok_or(io::ErrorKind::NotFound)?;
            let pid =
                posix_spawnp(program, &actions, &attributes(invocation.group)?, &argv, &variables)?;
            io::Result::Ok(Self { pid, stderr: Some(stderr), complaint: Vec::new(), status: None })
        };
        spawn().map_err(|cause| Error::io(format!("start `{program}`"), cause))
    }

    /// Reads standard error once, and drops it at its end.
    pub(super) fn read_stderr(&mut self) {
        let mut buffer = [0; 4096];
        match self.stderr.as_mut().map(|stderr| stderr.read(&mut buffer)) {
            Some(Ok(count @ 1..)) => self.complaint.extend_from_slice(&buffer[..count]),
            Some(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => self.stderr = None,
        }
        self.complaint.drain(..self.complaint.len().saturating_sub(KEPT_COMPLAINT));
    }

    pub(super) fn has_exited(&mut self) -> bool {
        if self.status.is_none() {
            let status = waitpid(self.pid, Some(WaitPidFlag::WNOHANG));
            self.status = (status != Ok(WaitStatus::StillAlive)).then_some(status);
        }
        self.status.is_some()
    }

    /// Lets a process that is on its way out say its last words, then makes sure that it is gone.
    pub(super) fn finish(&mut self) -> Option<WaitStatus> {
        const LAST_WORDS: Duration = Duration::from_millis(500);
        if let Some(stderr) = &self.stderr {
            // This fails on macOS once the other end has closed, when no read can block.
            let _ = stderr.set_read_timeout(Some(LAST_WORDS));
        }
        let start = std::time::Instant::now();
        while self.stderr.is_some() && start.elapsed() < LAST_WORDS {
            self.read_stderr();
        }
        self.kill()
    }

    /// The status is unknown if the host program reaps its children itself.
    pub(super) fn kill(&mut self) -> Option<WaitStatus> {
        let pid = self.pid;
        let reap = move || {
            let mut attempts = std::iter::repeat_with(|| waitpid(pid, None));
            attempts.find(|status| *status != Err(nix::Error::EINTR))
        };
        if !self.has_exited() {
            self.status = match kill(pid, Signal::SIGKILL) {
                // It has become another user's, as `sudo` does, and may take any time to end.
                Err(refusal @ nix::Error::EPERM) => {
                    drop(super::thread::spawn("tmux-reaper", reap));
                    Some(Err(refusal))
                }
                _ => reap(),
            };
        }
        self.status?.ok()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

fn attributes(group: Option<Pid>) -> nix::Result<PosixSpawnAttr> {
    let mut attributes = PosixSpawnAttr::init()?;
    let mut flags =
        PosixSpawnFlags::POSIX_SPAWN_SETSIGMASK | PosixSpawnFlags::POSIX_SPAWN_SETSIGDEF;
    attributes.set_sigmask(&SigSet::empty())?;
    attributes.set_sigdefault(&(Signal::SIGPIPE | Signal::SIGCHLD))?;
    if let Some(group) = group {
        flags |= PosixSpawnFlags::POSIX_SPAWN_SETPGROUP;
        attributes.set_pgroup(group)?;
    }
    attributes.set_flags(flags)?;
    Ok(attributes)
}

fn c_strings(words: impl IntoIterator<Item = OsString>) -> Result<Vec<CString>> {
    let convert = |word: OsString| CString::new(word.into_vec());
    let words: Result<_, _> = words.into_iter().map(convert).collect();
    words.map_err(|_| Error::invalid("a program's arguments and environment cannot hold NUL"))
}
