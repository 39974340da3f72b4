//! A pane that prints as fast as tmux will take it.

use std::sync::mpsc;

use tmux_control::Transport::{Pipes, Pty};
use tmux_control::{Client, Command, Event, TestServer};
use tmuxctl::Notification;

use crate::contest::{Contest, Outcome};
use crate::parse::{log_line, text};
use crate::peers::{Floor, Tmuxctl, ours};

/// The last byte of each flood.
const END: u8 = b'~';

pub fn run(report: &mut dyn FnMut(Outcome)) {
    let tmux = TestServer::start().unwrap();
    let file = tmux.socket().with_file_name("log");
    std::fs::write(&file, text(log_line).replace('\r', "") + "~").unwrap();
    // Each entry has a session of its own, whose pane floods once for every line it is sent.
    let session = |name: &'static str| {
        let words = ["-d", "-s", name, "sh", "-c", r#"while read _; do cat "$0"; done"#];
        tmux.client().call(Command::new("new-session").args(words).arg(&file)).unwrap();
        name
    };
    let start = "send-keys Enter";
    let by_callback = |client: Client| {
        let (ended, end) = mpsc::channel();
        let on_output = move |_, bytes: &[u8]| {
            if bytes.ends_with(&[END]) {
                ended.send(()).unwrap();
            }
        };
        client.on_output(on_output).unwrap().detach();
        move || (client.call(Command::script(start)).unwrap(), end.recv().unwrap())
    };
    let by_channel = |client: Client| {
        let events = client.events().unwrap();
        move || {
            client.call(Command::script(start)).unwrap();
            events.iter().find(
                |event| matches!(event, Event::Output { bytes, .. } if bytes.ends_with(&[END])),
            )
        }
    };
    let bare = |mut floor: Floor| {
        move || {
            floor.call(start);
            floor.read_until(&[END], 1);
        }
    };
    let mut peer = Tmuxctl::attach(&tmux, session("peer"));
    let notifications = peer.client.events().unwrap();
    let outcome = Contest::new("A flood of 4 MB").on(&tmux)
        .rounds(7, 1)
        .entry("callback, pipes", by_callback(ours(&tmux, Pipes, session("a"))))
        .entry("callback, pty", by_callback(ours(&tmux, Pty, session("b"))))
        .entry("channel, pipes", by_channel(ours(&tmux, Pipes, session("c"))))
        .entry("tmuxctl", || {
            peer.client.command(start).unwrap();
            notifications.iter().find(|heard| matches!(heard, Notification::Output { bytes, .. } if bytes.ends_with(&[END])))
        })
        .entry("floor, pipes", bare(Floor::attach(&tmux, Pipes, session("d"))))
        .entry("floor, pty", bare(Floor::attach(&tmux, Pty, session("e"))))
        .run();
    report(
        outcome
            .versus("callback, pipes", "floor, pipes", 0.9)
            .versus_cpu("callback, pipes", "tmuxctl", 3.0)
            .versus("callback, pty", "floor, pty", 0.9)
            .versus("channel, pipes", "floor, pipes", 0.9),
    );
}
