//! What it costs to have nothing to do.

use std::thread;
use std::time::Duration;

use tmux_control::{Cancel, ErrorKind, Program, TestServer};

use crate::contest::{Contest, Outcome};
use crate::stage::{self, PATIENCE, window};
use crate::usage;

/// Longer than any of the library's or tmux's timers takes to run down.
const SETTLE: Duration = Duration::from_secs(2);
const SECOND: Duration = Duration::from_secs(1);

pub fn run(report: &mut dyn FnMut(Outcome)) {
    let tmux = stage::server(2_000);
    let pane = window(&tmux.client().session("test").unwrap(), Program::new("cat"));

    let events = tmux.client().events().unwrap();
    report(idle(&tmux, "client with a subscriber"));
    drop(events);

    let cancel = Cancel::new();
    let wait = pane.wait_for_async("never", cancel.or_after(PATIENCE));
    report(idle(&tmux, "wait on a quiet pane"));
    cancel.cancel();
    assert_eq!(futures_lite::future::block_on(wait).unwrap_err().kind(), ErrorKind::Cancelled);

    let _mirror = tmux.client().mirror().unwrap();
    report(idle(&tmux, "mirror"));
}

/// The CPU time includes this thread's own sleep and its reading of the clocks.
fn idle(tmux: &TestServer, name: &'static str) -> Outcome {
    let contest = Contest::new("An idle second").on(tmux).rounds(2, 1);
    thread::sleep(SETTLE);
    let before = usage::sleeps_of_other_threads();
    let outcome = contest.entry(name, || thread::sleep(SECOND)).run();
    outcome.noting(name, format!("{} wake-ups in 3 s", usage::sleeps_of_other_threads() - before))
}
