//! The typed commands and their handles.

mod arrange;
mod attachment;
mod create;
mod input;
mod jobs;
mod kill;
mod read;
mod sequences;
mod settings;
mod text;
mod workspace;

use std::fmt::Debug;
use std::path::PathBuf;

use tempfile::TempDir;
use tmux_control::command::WaitForChannel;
use tmux_control::{Client, ErrorKind, Events, NewWindow, Pane, Program, Result, Session};
use tmux_control::{TestServer, Version};

use crate::support::{PATIENCE, ask, output_until, tmux_program};

/// A server, its one session, and a folder for the test's files.
struct Bench {
    client: Client,
    session: Session,
    events: Events,
    folder: TempDir,
    tmux: TestServer,
}

impl Bench {
    fn new() -> Self {
        let tmux = TestServer::start().unwrap();
        let client = tmux.client().with_timeout(PATIENCE);
        let (session, events) = (client.session("test").unwrap(), client.events().unwrap());
        Self { client, session, events, folder: TempDir::new().unwrap(), tmux }
    }

    fn path(&self, name: impl AsRef<std::path::Path>) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    fn since(&self, minor: u16) -> bool {
        self.client.version() >= Version::new(3, minor)
    }

    /// A pane alone in a new window.
    fn pane(&self) -> Pane {
        self.start(idle())
    }

    fn start(&self, program: Program) -> Pane {
        self.session.new_window(NewWindow::new().program(program)).unwrap().active_pane().unwrap()
    }

    /// A pane that has run `script` to its end, and lives on.
    fn run(&self, script: &str) -> Pane {
        let pane = self.start(sh(&format!("{script}\nprintf '\\033]7;ran\\007'; exec cat")));
        self.until(&pane, "\x1b]7;ran\x07");
        pane
    }

    /// A terminal's client, attached to a session of this server.
    fn person(&self, session: &str) -> Program {
        let attach = sh(r#"TMUX= exec "$0" -S "$1" attach -t "$2""#);
        attach.arg(tmux_program()).arg(self.tmux.socket()).arg(session)
    }

    fn until(&self, pane: &Pane, text: &str) -> Vec<u8> {
        output_until(&self.events, pane.id(), text.as_bytes())
    }

    /// A pane whose program has ended with status 3.
    fn dead_pane(&self) -> Pane {
        // Output that is still on its way as the pane dies would crash tmux 3.2a.
        let pane = self.start(sh("stty -echo; printf quiet; read line; exit 3"));
        self.until(&pane, "quiet");
        let id = pane.id();
        ask(&self.client, &format!("set-option -p -t {id} remain-on-exit on"));
        ask(&self.client, &format!("set-hook -p -t {id} pane-died 'wait-for -S died'"));
        pane.send_text("\r").unwrap();
        // Some builds of tmux miss a child's end until the next child ends.
        let quick = self.client.with_timeout(PATIENCE / 200);
        let died = (0..200).any(|_| {
            ask(&self.client, "run-shell true");
            quick.call(WaitForChannel::named("died")).is_ok()
        });
        assert!(died);
        pane
    }
}

fn idle() -> Program {
    Program::new("cat")
}

fn sh(script: &str) -> Program {
    Program::new("sh").args(["-c", script])
}

#[track_caller]
fn kind(result: Result<impl Debug>) -> ErrorKind {
    result.unwrap_err().kind()
}
