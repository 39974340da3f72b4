//! Every session, window and pane.

use tmux_control::TestServer;
use tmux_control::Transport::{Pipes, Pty};
use tmux_control::command::{Field, ListFields};
use tmux_interface::{ListPanes, PanesCtl, SessionsCtl, Tmux, TmuxCommand, WindowsCtl};

use crate::contest::{Contest, Outcome};
use crate::peers::{Floor, ours};
use crate::stage::{count, grow};
use crate::{memory, wiretap};

const GEOMETRY: [Field; 7] = [
    Field::SessionId,
    Field::WindowId,
    Field::PaneId,
    Field::PaneLeft,
    Field::PaneTop,
    Field::PaneWidth,
    Field::PaneHeight,
];

pub fn run(report: &mut dyn FnMut(Outcome)) {
    let tmux = TestServer::start().unwrap();
    for panes in [4, 200, 2_000] {
        grow(&tmux, panes);
        report(contest(&tmux, panes).noting("whole, pipes", memory::peak(&tmux, "tree", "")));
    }
}

fn contest(tmux: &TestServer, panes: usize) -> Outcome {
    let (pipes, pty) = (ours(tmux, Pipes, "test"), ours(tmux, Pty, "test"));
    let mut floor = Floor::attach(tmux, Pipes, "test");
    let format = GEOMETRY.map(|field| format!("#{{{field}}}")).join(" ");
    let line = format!("list-panes -a -F '{format}'\n");
    let socket = tmux.socket().to_str().unwrap();
    let invoke =
        |command: TmuxCommand<'_>| Tmux::with_command(command).socket_path(socket).output();
    let goal = |goal| (panes == 200).then_some(goal);
    Contest::new(format!("The tree of {} panes", count(panes)))
        .on(tmux)
        .rounds(if panes > 200 { 5 } else { 25 }, 1)
        .entry("whole, pipes", || assert_eq!(pipes.tree().unwrap().panes().count(), panes))
        .entry("whole, pty", || assert_eq!(pty.tree().unwrap().panes().count(), panes))
        .entry("ids and geometry, pipes", || {
            let rows = pipes.call(ListFields::panes(GEOMETRY)).unwrap();
            let widths = rows.iter().flat_map(|row| row.parse::<u16>(Field::PaneWidth));
            assert_eq!(widths.count(), panes);
        })
        .entry("tmux_interface", || {
            let sessions = SessionsCtl::with_invoker(&invoke).get_all().unwrap();
            let windows = WindowsCtl::with_invoker(&invoke).get_all().unwrap();
            let rows = PanesCtl::with_invoker(&invoke).get_all().unwrap();
            let counts = (sessions.0.len(), windows.0.len(), rows.0.len());
            assert_eq!(counts, (panes.div_ceil(20), panes / 4, panes));
        })
        .entry("tmux_interface, ids and geometry as text", || {
            let printed = invoke(ListPanes::new().all().format(&format).build()).unwrap();
            assert_eq!(printed.to_string().lines().count(), panes);
        })
        .entry("floor, ids and geometry", || {
            assert!(floor.pipeline(line.as_bytes(), 1) > 16 * panes)
        })
        .entry(wiretap::NAME, wiretap::replay(tmux, 1, |client| drop(client.tree().unwrap())))
        .run()
        .versus("whole, pipes", "tmux_interface", goal(1.5))
        .versus("whole, pipes", wiretap::NAME, None)
        .versus("whole, pty", "tmux_interface", None)
        .versus("ids and geometry, pipes", "tmux_interface", goal(5.0))
        .versus("ids and geometry, pipes", "tmux_interface, ids and geometry as text", None)
        .versus("ids and geometry, pipes", "floor, ids and geometry", None)
}
