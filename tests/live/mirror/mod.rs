//! The mirror, seen by a front end that draws with an outside emulator.

mod exactness;
mod front;
mod healing;
mod limits;
mod policy;
mod remote;
mod seeds;
mod topology;
mod viewer;

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command as Process, Stdio};

use rustix::process::{Signal, kill_process};
use tmux_control::{Change, Client, Command, ErrorKind, PaneId, TestServer};

use crate::support::{ask, process, tmux_program};
pub use front::Front;

/// Runs a `sh` script in a new window of this size, with echo off. The pane outlives the script.
fn window(client: &Client, (cols, rows): (u16, u16), script: &str) -> PaneId {
    let folder = tempfile::tempdir().unwrap();
    let ready = folder.path().join("ready");
    assert!(Process::new("mkfifo").arg(&ready).status().unwrap().success());
    let script = format!("stty -echo; : > '{}'; {script}\nexec cat", ready.display());
    let words = ["-d", "-n", "fixed", "-P", "-F", "#{pane_id}", "sh", "-c", &script];
    let pane = client.call(Command::new("new-window").args(words)).unwrap();
    let pane = pane.text().trim().parse().unwrap();
    ask(client, &format!("resize-window -t {pane} -x {cols} -y {rows}"));
    std::fs::read(ready).unwrap();
    pane
}

fn enter(client: &Client, pane: PaneId) {
    ask(client, &format!("send-keys -t {pane} Enter"));
}

/// A client that cannot open a second connection, with the process that it talks to.
fn on_a_stream(tmux: &TestServer) -> (Client, Child) {
    let (ours, theirs) = UnixStream::pair().unwrap();
    let child = Process::new(tmux_program())
        .arg("-S")
        .arg(tmux.socket())
        .args(["-u", "-N", "-C", "attach", "-t", "test"])
        .stdin(Stdio::from(OwnedFd::from(theirs.try_clone().unwrap())))
        .stdout(Stdio::from(OwnedFd::from(theirs)))
        .spawn()
        .unwrap();
    (tmux.builder().connect(ours.try_clone().unwrap(), ours).unwrap(), child)
}

/// A second server on a test's socket, killed when dropped.
struct Restarted(Client);

impl Restarted {
    fn after_killing(tmux: &TestServer, session: &str, front: &mut Front) -> Self {
        kill_process(process(tmux.client(), "#{pid}"), Signal::KILL).unwrap();
        front.next(|change| match change {
            Change::Disconnected { reason } => (reason.kind() == ErrorKind::NotFound).then_some(()),
            _ => None,
        });
        Self(tmux.builder().create(session).unwrap())
    }
}

impl Drop for Restarted {
    fn drop(&mut self) {
        let _ = self.0.call(Command::new("kill-server"));
    }
}
