//! The binding's check and the action are one step inside tmux.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use tmux_control::command::{GetOption, SetOption};
use tmux_control::{Client, Result, Rule};

use super::{Place, World, rule};
use crate::support::{ask, rounds};

/// Rows that the pane has only while it is outside.
const TALL: usize = 40;
const KINDS: usize = 7;

/// Keeps moving a pane out of the first session and back while `work` runs, and counts what was
/// done to the pane while it was out.
fn touches_while_moving(world: &World, work: impl FnOnce()) -> usize {
    let (inside, pane, outside) = (world.own[0].pane, world.own[1].pane, world.foreign[2]);
    let count = "'set -ga @touches x'";
    world.tell(format!("resizew -t {} -x 80 -y {TALL}", outside.window));
    world.tell(format!("respawnp -k -t {pane} 'stty raw -echo; exec cat >/dev/null'"));
    for hook in ["after-send-keys", "after-paste-buffer"] {
        world.tell(format!("set-hook -g {hook} \"if -F -t {pane} '#{{@out}}' {count}\""));
    }
    let out = format!(
        "joinp -dh -s {pane} -t {} ; set -p -t {pane} @out 1 ; selectp -t {pane} -T clean ; \
         set -p -t {pane} allow-rename off",
        outside.pane
    );
    let back = format!(
        "if -F -t {pane} '#{{!=:#{{pane_title}}#{{allow-rename}},clean0}}' {count} ; \
         joinp -dh -s {pane} -t {inside} ; set -pu -t {pane} @out"
    );
    let (mover, done) = (world.tmux.builder().attach("own").unwrap(), AtomicBool::new(false));
    thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Relaxed) {
                ask(&mover, &out);
                ask(&mover, &back);
            }
        });
        let _stop = Stop(&done);
        work();
    });
    world.tell("show -gqv @touches").len()
}

/// Ends the mover even if the test fails.
struct Stop<'a>(&'a AtomicBool);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// One of several kinds of call. True if what it read shows that the pane was outside.
fn read_outside(client: &Client, Place { pane, window, .. }: Place, kind: usize) -> Result<bool> {
    let handle = client.pane(pane);
    match kind {
        0 => handle.capture().map(|screen| screen.matches('\n').count() >= TALL - 1),
        1 => handle.info().map(|info| info.window != window),
        2 => client.call(GetOption::new(pane, "@out")).map(|out| out.is_some()),
        3 => client.call(SetOption::new(pane, "allow-rename", "on")).map(|()| false),
        4 => handle.set_title("touched").map(|()| false),
        5 => handle.send_text("x").map(|()| false),
        _ => handle.paste("x").map(|()| false),
    }
}

#[test]
fn soak_no_call_reads_or_touches_a_pane_while_it_is_outside() {
    let world = World::new();
    let bound = world.bound();
    let (mut calls, mut allowed, mut refused) = (0, [false; KINDS], [false; KINDS]);
    let touches = touches_while_moving(&world, || {
        while calls < rounds(700, 10_000) || allowed.contains(&false) || refused.contains(&false) {
            let kind = calls % KINDS;
            let outcome = read_outside(&bound, world.own[1], kind);
            if let Ok(outside) = outcome {
                assert!(!outside, "kind {kind}");
                allowed[kind] = true;
            } else {
                assert_eq!(rule(outcome), Rule::Outside);
                refused[kind] = true;
            }
            calls += 1;
            assert!(calls < 1_000_000, "the calls never met the pane on both sides");
        }
    });
    assert_eq!(touches, 0);
}

#[test]
fn the_race_catches_each_kind_of_call_from_a_client_with_no_binding() {
    for kind in 0..KINDS {
        let world = World::new();
        touches_while_moving(&world, || {
            let caught = |_| {
                read_outside(world.host(), world.own[1], kind).unwrap()
                    || !world.tell("show -gqv @touches").is_empty()
            };
            assert!((0..100_000).any(caught), "kind {kind}");
        });
    }
}
