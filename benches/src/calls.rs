//! Round trips, throughput and connecting.

use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use futures_lite::future::block_on;
use tmux_control::Transport::{Pipes, Pty};
use tmux_control::{Command, TestServer};

use crate::contest::{Contest, Outcome};
use crate::peers::{Floor, Tmuxctl, ours};

const LINE: &str = "display-message -p x";

pub fn run(report: &mut dyn FnMut(Outcome)) {
    let tmux = TestServer::start().unwrap();
    round_trips(&tmux, report);
    report(threads(&tmux));
    report(connect(&tmux));
}

fn round_trips(tmux: &TestServer, report: &mut dyn FnMut(Outcome)) {
    let (pipes, pty) = (ours(tmux, Pipes, "test"), ours(tmux, Pty, "test"));
    let peer = Tmuxctl::attach(tmux, "test");
    let (mut floor_pipes, mut floor_pty) =
        (Floor::attach(tmux, Pipes, "test"), Floor::attach(tmux, Pty, "test"));
    let (mut floor_paired, paired) =
        (Floor::attach(tmux, Pipes, "test"), format!("{LINE}\nzzsentinel\n"));
    let mut contest = |contest: Contest<'static>| {
        let contest: Contest<'_> = contest;
        contest
            .on(tmux)
            .entry("pipes", || pipes.call(Command::script(LINE)).unwrap())
            .entry("pipes, awaited", || block_on(pipes.send(Command::script(LINE))).unwrap())
            .entry("pty", || pty.call(Command::script(LINE)).unwrap())
            .entry("tmuxctl", || peer.client.command(LINE).unwrap())
            .entry("floor, pipes", || floor_pipes.call(LINE))
            .entry("floor with a sentinel, pipes", || floor_paired.pipeline(paired.as_bytes(), 1))
            .entry("floor, pty", || floor_pty.call(LINE))
            .run()
    };
    report(
        contest(Contest::new("Round trip").rounds(30, 200))
            .versus("pipes", "tmuxctl", 2.5)
            .versus("pipes", "floor, pipes", None)
            .versus("floor, pipes", "tmuxctl", None)
            .versus("pipes, awaited", "tmuxctl", None)
            .versus("pty", "tmuxctl", 1.4)
            .versus("pty", "floor, pty", None),
    );
    report(
        contest(
            Contest::new("Round trip after 1 ms idle")
                .rounds(15, 20)
                .idle(Duration::from_millis(1)),
        )
        .versus("pipes", "floor, pipes", 0.8)
        .versus("pty", "floor, pty", 0.8),
    );
}

fn threads(tmux: &TestServer) -> Outcome {
    fn from_8_threads<T>(call: impl Fn() -> T + Sync) {
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| (0..500).for_each(|_| drop(call())));
            }
        });
    }
    let (pipes, pty) = (ours(tmux, Pipes, "test"), ours(tmux, Pty, "test"));
    // Its client is not `Sync`, so threads can share it only behind a lock.
    let peer = Mutex::new(Tmuxctl::attach(tmux, "test"));
    Contest::new("4,000 calls from 8 threads")
        .on(tmux)
        .entry("pipes", || from_8_threads(|| pipes.call(Command::script(LINE)).unwrap()))
        .entry("pty", || from_8_threads(|| pty.call(Command::script(LINE)).unwrap()))
        .entry("tmuxctl", || from_8_threads(|| peer.lock().unwrap().client.command(LINE).unwrap()))
        .run()
        .versus("pipes", "tmuxctl", 4.0)
        .versus("pty", "tmuxctl", None)
}

fn connect(tmux: &TestServer) -> Outcome {
    Contest::new("Connect, call once and leave")
        .rounds(40, 2)
        .entry("pipes", || ours(tmux, Pipes, "test").call(Command::script(LINE)).unwrap())
        .entry("pty", || ours(tmux, Pty, "test").call(Command::script(LINE)).unwrap())
        .entry("tmuxctl", || Tmuxctl::attach(tmux, "test"))
        .entry("floor, pipes", || Floor::attach(tmux, Pipes, "test").call(LINE))
        .entry("floor, pty", || Floor::attach(tmux, Pty, "test").call(LINE))
        .run()
        .versus("pipes", "floor, pipes", 1.0 / 1.2)
        .versus("pty", "floor, pty", 1.0 / 1.2)
}
