//! A program that is started, awaited, restarted and killed in one pane.

use std::time::Duration;

use futures_lite::future::block_on;
use tmux_control::command::SetOption;
use tmux_control::{ErrorKind, Policy, Toolset};

use super::{Bench, idle, kind, sh};
use crate::support::{PATIENCE, rounds};

#[test]
fn soak_a_kept_pane_gives_the_status_of_each_program_however_soon_it_ends() {
    let bench = Bench::new();
    let pane = bench.pane();
    let kept = bench.client.call(SetOption::new(pane.id(), "remain-on-exit", "on"));
    if !bench.since(3) {
        return assert_eq!(kind(kept), ErrorKind::Unsupported);
    }
    let reader = bench.client.restrict(Policy::new().allow([Toolset::Inspect]).bind(pane.id()));
    for status in (0..=255).take(rounds(12, 256)) {
        pane.respawn(sh(&format!("echo hello; exit {status}"))).unwrap();
        assert_eq!(block_on(pane.wait_exit_async(PATIENCE)).unwrap(), Some(status));
        assert_eq!(reader.pane(pane.id()).wait_exit(PATIENCE).unwrap(), Some(status));
    }
    pane.respawn(sh("kill -9 $$")).unwrap();
    assert_eq!(pane.wait_exit(PATIENCE).unwrap(), None);
}

#[test]
fn a_wait_for_an_exit_times_out_while_the_program_runs_and_ends_with_the_pane() {
    let bench = Bench::new();
    let pane = bench.start(idle());
    assert_eq!(kind(pane.wait_exit(Duration::from_millis(100))), ErrorKind::Timeout);
    assert_eq!(bench.dead_pane().wait_exit(PATIENCE).unwrap(), Some(3));

    let waiting = pane.wait_exit_async(PATIENCE);
    pane.send_bytes(b"\x04").unwrap();
    // The wait's thread may begin after the pane has gone.
    let outcome = block_on(waiting).map_err(|error| error.kind());
    assert!(matches!(outcome, Ok(None) | Err(ErrorKind::NotFound)), "{outcome:?}");
    assert_eq!(kind(pane.wait_exit(PATIENCE)), ErrorKind::NotFound);
}
