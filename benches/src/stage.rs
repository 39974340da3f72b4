//! Panes and servers for the work to be done on.

use std::fs::{self, File};
use std::io::Read;
use std::time::Duration;

use nix::sys::stat::Mode;
use tmux_control::command::{NewWindow, Scope, SetOption};
use tmux_control::{Direction, NewSession, Pane, PaneId, Program, Session, Split, TestServer};

use crate::parse::{log_line, text};

pub const PATIENCE: Duration = Duration::from_secs(120);

/// A server that keeps this many lines of history for each pane.
pub fn server(history: usize) -> TestServer {
    let tmux = TestServer::start().unwrap();
    let limit = SetOption::new(Scope::Global, "history-limit", history.to_string());
    tmux.client().call(limit).unwrap();
    tmux
}

/// A session that is wide enough for a line of the log.
pub fn session(tmux: &TestServer, name: &str, program: Program) -> Session {
    tmux.client().new_session(NewSession::named(name).size(140, 40).program(program)).unwrap()
}

pub fn window(session: &Session, program: Program) -> Pane {
    let window = session.new_window(NewWindow::named("window").program(program)).unwrap();
    window.active_pane().unwrap()
}

/// Adds sessions of five windows of four panes, until there are this many panes.
pub fn grow(tmux: &TestServer, panes: usize) {
    let (client, cat) = (tmux.client(), || Program::new("cat"));
    for index in client.panes().unwrap().len()..panes {
        let latest = || client.sessions().unwrap().iter().map(|session| session.id).max().unwrap();
        match (index % 20, index % 4) {
            (0, _) => drop(session(tmux, &format!("session {index}"), cat())),
            (_, 0) => drop(window(&client.session_by_id(latest()), cat())),
            _ => {
                let before = client.pane(PaneId::new(index as u32 - 1));
                before.split(Split::new(Direction::Right).program(cat())).unwrap();
            }
        }
    }
}

/// This many lines of a log, each with LF and with no space at its end.
pub fn log(lines: usize) -> String {
    let text = text(log_line);
    text.lines().cycle().take(lines).flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// A program that prints `text`, then `END`, and stays.
pub fn printer(tmux: &TestServer, text: &str) -> Program {
    let file = tmux.home().join(format!("text-{}", text.len()));
    fs::write(&file, text).unwrap();
    Program::new("sh").args(["-c", r#"cat "$0"; printf END; exec cat"#]).arg(file)
}

/// A pane that holds `text`.
pub fn filled(session: &Session, tmux: &TestServer, text: &str) -> Pane {
    let pane = window(session, printer(tmux, text));
    pane.wait_for("END", PATIENCE).unwrap();
    pane
}

/// A pane whose program passes its input to us, so that we see when and whether it arrived.
pub struct Sink {
    pub pane: PaneId,
    fifo: File,
}

impl Sink {
    pub fn new(tmux: &TestServer) -> Self {
        let path = tmux.home().join("sink");
        nix::unistd::mkfifo(&path, Mode::S_IRWXU).unwrap();
        let program = Program::new("sh").args(["-c", r#"stty raw -echo; exec cat >"$0""#]);
        let pane = window(&tmux.client().session("test").unwrap(), program.arg(&path)).id();
        Self { pane, fifo: File::open(path).unwrap() }
    }

    pub fn expect(&self, input: &[u8]) {
        let mut buffer = [0; 16 << 10];
        for piece in input.chunks(buffer.len()) {
            (&self.fifo).read_exact(&mut buffer[..piece.len()]).unwrap();
            assert!(buffer.starts_with(piece), "the program got other input");
        }
    }
}

/// A number with commas between its thousands.
pub fn count(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}
