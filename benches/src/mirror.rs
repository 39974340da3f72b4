//! What a front end waits for: its first picture, and the echo of a key.

use memchr::{memchr_iter, memmem};
use tmux_control::Transport::{Pipes, Pty};
use tmux_control::command::SendText;
use tmux_control::{Change, Client, Program, Transport};

use crate::contest::{Clock, Contest, Outcome};
use crate::peers::{Floor, ours};
use crate::stage::{self, PATIENCE, count, filled, log, printer, window};

const GOAL: f64 = 1.0 / 1.3;

pub fn run(report: &mut dyn FnMut(Outcome)) {
    report(seeding(4, 100, None));
    report(seeding(50, 2_000, Some(GOAL)));
    report(echo());
}

fn seeding(panes: usize, lines: usize, goal: Option<f64>) -> Outcome {
    let (tmux, text) = (stage::server(10_000), log(lines));
    let session = stage::session(&tmux, "logs", printer(&tmux, &text));
    let mut ids = vec![session.active_pane().unwrap().id()];
    session.active_pane().unwrap().wait_for("END", PATIENCE).unwrap();
    ids.extend((1..panes).map(|_| filled(&session, &tmux, &text).id()));

    let mirror = |client: Client| {
        move |clock: &mut Clock| {
            let mut running = None;
            clock.time(|| {
                let seeds =
                    running.insert(client.mirror().unwrap()).iter().filter_map(
                        |change| match change {
                            Change::Seed { bytes, .. } => Some(memchr_iter(b'\n', &bytes).count()),
                            _ => None,
                        },
                    );
                assert_eq!(seeds.take(panes).filter(|&rows| rows >= lines).count(), panes);
            });
        }
    };
    let captures = ids.iter().map(|pane| format!("capture-pane -peJ -S -2000 -t {pane}\n"));
    let captures: String = captures.collect();
    let floor = |transport| {
        let (mut floor, captures, size) =
            (Floor::attach(&tmux, transport, "logs"), &captures, text.len());
        move || assert!(floor.pipeline(captures.as_bytes(), panes) > panes * size)
    };
    Contest::new(format!("Seed {panes} panes of {} lines", count(lines)))
        .on(&tmux)
        .rounds(7, 1)
        .staged("mirror, pipes", mirror(ours(&tmux, Pipes, "logs")))
        .staged("mirror, pty", mirror(ours(&tmux, Pty, "logs")))
        .entry("floor, pipes", floor(Pipes))
        .entry("floor, pty", floor(Pty))
        .run()
        .versus("mirror, pipes", "floor, pipes", goal)
        .versus("mirror, pty", "floor, pty", goal)
}

/// Each entry attaches only for its turn, since a client that does not read would slow the flood.
fn echo() -> Outcome {
    let tmux = stage::server(2_000);
    let session = stage::session(&tmux, "flood", Program::new("yes").arg(log(1).trim_end()));
    let pane = window(&session, Program::shell("stty raw -echo; printf ready; exec cat"));
    pane.wait_for("ready", PATIENCE).unwrap();
    let (tmux, pane) = (&tmux, pane.id());

    let mirror = |transport: Transport| {
        move |clock: &mut Clock| {
            let client = ours(tmux, transport, "flood");
            let mirror = client.mirror().unwrap();
            // How many keys the pane shows after its next change.
            let next = |shown: usize| {
                let keys = |bytes: &[u8]| memmem::find_iter(bytes, "+").count();
                let mut changes = mirror.iter().filter_map(|change| match change {
                    Change::Seed { pane: of, bytes, .. } if of == pane => Some(keys(&bytes)),
                    Change::Output { pane: of, bytes, .. } if of == pane => {
                        Some(shown + keys(&bytes))
                    }
                    _ => None,
                });
                changes.next().unwrap()
            };
            let mut shown = next(0);
            clock.time(|| {
                let (before, sent) = (shown, client.send(SendText::new(pane, "+")));
                while shown == before {
                    shown = next(shown);
                }
                sent
            });
        }
    };
    let (key, echo) = (&format!("send-keys -t {pane} -l =\n"), &format!("%output {pane} ="));
    let floor = |transport: Transport| {
        move |clock: &mut Clock| {
            let mut floor = Floor::attach(tmux, transport, "flood");
            clock.time(|| (floor.write(key.as_bytes()), floor.read_until(echo.as_bytes(), 1)));
        }
    };
    Contest::new("A key's echo during a flood")
        .on(tmux)
        .rounds(9, 30)
        .staged("mirror, pipes", mirror(Pipes))
        .staged("mirror, pty", mirror(Pty))
        .staged("floor, pipes", floor(Pipes))
        .staged("floor, pty", floor(Pty))
        .run()
        .versus("mirror, pipes", "floor, pipes", GOAL)
        .versus("mirror, pty", "floor, pty", GOAL)
}
