//! Seeded sequences of typed calls, which the server and the client must both outlive.

use tmux_control::command::*;
use tmux_control::{Client, ErrorKind, Pending, Result};

use super::{Bench, idle};
use crate::support::{ask, dice, rounds};

type Sent = (&'static str, Box<dyn FnOnce() -> Result<()>>);

fn sent<T: 'static>(name: &'static str, pending: Pending<T>) -> Sent {
    (name, Box::new(|| pending.wait().map(drop)))
}

/// Sends one command about `it`, and perhaps `other`.
fn send_any(client: &Client, roll: &mut impl FnMut(u64) -> u64, panes: &[&PaneInfo]) -> Sent {
    let [it, other] = [(); 2].map(|()| panes[roll(panes.len() as u64) as usize]);
    let side = [Direction::Left, Direction::Down][roll(2) as usize];
    let cells = [1, 3, 80][roll(3) as usize];
    macro_rules! one_of {
        ($($operation:expr),+ $(,)?) => {{
            let choices: &[&dyn Fn() -> Sent] =
                &[$(&|| sent(stringify!($operation), client.send($operation))),+];
            choices[roll(choices.len() as u64) as usize]()
        }};
    }
    one_of![
        NewWindow::new().program(idle()).in_session(it.session).select(),
        Split::new(side).program(idle()).of(it.id),
        Split::new(side).program(idle()).of(it.id).whole_window().size(Size::Cells(cells)),
        Split::new(side).program(idle()).of(it.id).select(),
        ZoomPane::new(it.id, true),
        ZoomPane::new(other.id, true),
        SelectWindow::new(it.window),
        SelectPane::last(it.window),
        SelectLayout::new(it.window, Arrangement::MainVertical),
        ResizeWindow::new(it.window, cells, cells),
        ResizePane::by(it.id, side, cells),
        SwitchClient(it.session),
        SwapWindow(it.window, other.window),
        SwapPane(it.id, other.id),
        LinkWindow::new(it.window, other.session),
        UnlinkWindow(it.window, it.session),
        MoveWindow::new(it.window, other.session),
        JoinPane::new(it.id, side, other.id),
        BreakPane::new(it.id, other.session),
        RespawnPane::new(it.id).kill(),
        RespawnWindow::new(it.window).kill(),
        SendText::new(it.id, "text\r"),
        KillPane(it.id),
        KillWindow(it.window),
        KillSession(it.session),
    ]
}

#[test]
fn soak_no_sequence_of_typed_calls_ends_the_server_or_the_client() {
    outlive(&Bench::new(), 3, false);
}

#[test]
fn soak_nor_does_any_under_a_users_options_hooks_and_groups() {
    let bench = Bench::new();
    for setting in [
        "set -g base-index 1 ; set -g pane-base-index 1 ; set -g renumber-windows on",
        "set -g detach-on-destroy off ; set -g synchronize-panes on ; set -g default-command cat",
        "set-hook -g after-set-option 'display -p set' ; set-hook -g after-kill-pane 'run true'",
    ] {
        ask(&bench.client, setting);
    }
    outlive(&bench, 4, true);
}

fn outlive(bench: &Bench, seed: u64, with_groups: bool) {
    let (client, mut roll) = (&bench.client, dice(seed));
    let mut history = Vec::new();
    for _ in 0..rounds(100, 2000) {
        let tree = client.tree().unwrap_or_else(|error| panic!("{error} after {history:#?}"));
        let panes: Vec<_> = tree.panes().filter(|it| it.session != bench.session.id()).collect();
        if tree.sessions.len() < 3 {
            let session = client.new_session(NewSession::new().program(idle())).unwrap();
            if with_groups && roll(2) == 0 {
                ask(client, &format!("new-session -d -t '{}'", session.id()));
            }
            continue;
        }
        history.clear();
        for (name, wait) in [(); 3].map(|()| send_any(client, &mut roll, &panes)) {
            let outcome = wait().map_err(|error| error.kind());
            history.push((name, outcome));
            let expected = [ErrorKind::NotFound, ErrorKind::AlreadyExists, ErrorKind::Tmux];
            let last_link =
                name.starts_with("UnlinkWindow") && outcome == Err(ErrorKind::InvalidInput);
            assert!(
                last_link || outcome.err().is_none_or(|kind| expected.contains(&kind)),
                "{history:?} in {tree:?}"
            );
        }
    }
    for session in client.sessions().unwrap() {
        assert_eq!(ask(client, &format!("show-options -t '{}'", session.id)), "");
    }
}
