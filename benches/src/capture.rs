//! A pane's screen and history, as text.

use tmux_control::Transport::{Pipes, Pty};
use tmux_control::{Capture, Client, PaneId, Program};

use crate::contest::{Contest, Outcome};
use crate::memory;
use crate::peers::{Floor, Tmuxctl, ours};
use crate::stage::{self, count, filled, log};

pub fn run(report: &mut dyn FnMut(Outcome)) {
    let tmux = stage::server(600_000);
    let session = stage::session(&tmux, "logs", Program::new("cat"));
    for (lines, rounds, repeats) in [(39, 15, 50), (50_000, 15, 1), (500_000, 3, 1)] {
        let text = log(lines);
        let pane = filled(&session, &tmux, &text).id();
        let line = bare(pane);
        let typed = |client: Client| {
            let text = &text;
            move || assert!(client.call(Capture::history(pane)).unwrap().starts_with(text))
        };
        let floor = |transport| {
            let (mut floor, line, size) =
                (Floor::attach(&tmux, transport, "test"), &line, text.len());
            move || assert!(floor.pipeline(line.as_bytes(), 1) > size)
        };
        let peer = Tmuxctl::attach(&tmux, "test");
        let goal = (lines == 50_000).then_some(1.0 / 1.1);
        let outcome = Contest::new(format!("Capture {} lines", count(lines)))
            .on(&tmux)
            .rounds(rounds, repeats)
            .entry("pipes", typed(ours(&tmux, Pipes, "test")))
            .entry("pty", typed(ours(&tmux, Pty, "test")))
            .entry("tmuxctl", || {
                assert_eq!(peer.client.command(line.trim_end()).unwrap().lines.len(), lines + 1);
            })
            .entry("floor, pipes", floor(Pipes))
            .entry("floor, pty", floor(Pty))
            .run()
            .versus("pipes", "floor, pipes", goal)
            .versus("pipes", "tmuxctl", None)
            .versus("pty", "floor, pty", goal);
        report(outcome.noting("pipes", memory::peak(&tmux, "capture", &pane.to_string())));
    }
}

pub fn bare(pane: PaneId) -> String {
    format!("capture-pane -p -S - -t {pane}\n")
}
