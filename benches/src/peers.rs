//! What the library is measured against.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::process::{Child, Command, Stdio};

use memchr::memmem;
use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};
use tmux_control::{Client, TestServer, Transport};

pub fn tmux_program() -> OsString {
    std::env::var_os("TMUX_CONTROL_BIN").unwrap_or("tmux".into())
}

pub fn control_client(tmux: &TestServer, mode: &str, session: &str) -> Command {
    let mut command = Command::new(tmux_program());
    command.env_remove("TERM").arg("-uS").arg(tmux.socket()).args([mode, "attach", "-t", session]);
    command
}

pub fn ours(tmux: &TestServer, transport: Transport, session: &str) -> Client {
    tmux.builder().transport(transport).attach(session).unwrap()
}

/// tmuxctl on pipes, as it runs itself. Its own launcher cannot be given a socket's path.
pub struct Tmuxctl {
    pub client: tmuxctl::Client,
    _child: Reaped,
}

impl Tmuxctl {
    pub fn attach(tmux: &TestServer, session: &str) -> Self {
        Self::spawn(control_client(tmux, "-C", session))
    }

    pub fn spawn(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (reader, writer) = (child.stdout.take().unwrap(), child.stdin.take().unwrap());
        let client = tmuxctl::Client::with_transport(Box::new(reader), Box::new(writer));
        client.command("has-session").unwrap();
        Self { client, _child: Reaped(child) }
    }
}

/// The floor: one thread that writes a line and blocks on the answer, with no library around it.
pub struct Floor {
    reader: File,
    writer: File,
    buffer: Vec<u8>,
    _child: Reaped,
}

impl Floor {
    pub fn attach(tmux: &TestServer, transport: Transport, session: &str) -> Self {
        if transport == Transport::Pipes {
            return Self::spawn(control_client(tmux, "-C", session));
        }
        let (master, slave) = raw_pty();
        let mut command = control_client(tmux, "-CC", session);
        let child = command.stdin(slave.try_clone().unwrap()).stdout(slave).spawn().unwrap();
        Self::new(master.try_clone().unwrap(), master, child)
    }

    pub fn spawn(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let reader = OwnedFd::from(child.stdout.take().unwrap());
        let writer = OwnedFd::from(child.stdin.take().unwrap());
        Self::new(reader.into(), writer.into(), child)
    }

    fn new(reader: File, writer: File, child: Child) -> Self {
        let mut floor = Self { reader, writer, buffer: vec![0; 256 << 10], _child: Reaped(child) };
        floor.read_until(b"%session-changed", 1);
        floor
    }

    pub fn call(&mut self, line: &str) {
        self.pipeline(format!("{line}\n").as_bytes(), 1);
    }

    /// Writes every line, then reads until `blocks` have ended well. Gives how much it read.
    pub fn pipeline(&mut self, lines: &[u8], blocks: usize) -> usize {
        self.write(lines);
        self.read_until(b"%end ", blocks)
    }

    pub fn write(&mut self, lines: &[u8]) {
        self.writer.write_all(lines).unwrap();
    }

    pub fn read_until(&mut self, mark: &[u8], mut times: usize) -> usize {
        let (mut kept, mut total) = (0, 0);
        while times > 0 {
            let count = self.reader.read(&mut self.buffer[kept..]).unwrap();
            assert!(count > 0, "tmux has gone");
            let end = kept + count;
            times = times.saturating_sub(memmem::find_iter(&self.buffer[..end], mark).count());
            kept = end.min(mark.len() - 1);
            self.buffer.copy_within(end - kept..end, 0);
            total += count;
        }
        total
    }
}

impl Drop for Floor {
    fn drop(&mut self) {
        self.writer.write_all(b"\n").unwrap();
        while matches!(self.reader.read(&mut self.buffer), Ok(1..)) {}
    }
}

fn raw_pty() -> (File, File) {
    let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC).unwrap();
    grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let slave =
        rustix::fs::open(ptsname(&master, Vec::new()).unwrap(), flags, Mode::empty()).unwrap();
    let mut settings = tcgetattr(&slave).unwrap();
    settings.make_raw();
    tcsetattr(&slave, OptionalActions::Now, &settings).unwrap();
    (master.into(), slave.into())
}

pub struct Reaped(pub Child);

impl Drop for Reaped {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}
