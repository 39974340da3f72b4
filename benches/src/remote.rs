//! Calls through a real ssh and sshd on loopback. Every entry pays for the same link.

#[expect(dead_code, reason = "only the tests cut the link")]
#[path = "../../tests/live/sshd.rs"]
mod sshd;

use std::process::Stdio;

use tmux_control::{Capture, Command, Program};

use crate::contest::{Contest, Outcome};
use crate::peers::{Floor, Tmuxctl, control_client};
use crate::stage::{self, PATIENCE, Sink, filled, log};
use crate::{capture, input};
use sshd::Sshd;

const LINE: &str = "display-message -p x";

pub fn run(report: &mut dyn FnMut(Outcome)) {
    let (tmux, sshd) = (stage::server(60_000), Sshd::start());
    let ssh = || {
        let far = control_client(&tmux, "-C", "test");
        let mut ssh = std::process::Command::new("ssh");
        ssh.args(sshd.options("user")).args(["-T", "127.0.0.1"]).stderr(Stdio::null());
        ssh.arg(far.get_program()).args(far.get_args());
        ssh
    };
    let client = sshd.builder(&tmux).attach("test").unwrap();
    let (mut floor, peer) = (Floor::spawn(ssh()), Tmuxctl::spawn(ssh()));
    let mut report = |contest: Contest<'_>| {
        let outcome = contest.run().versus_any("ssh launcher", "tmuxctl", None);
        report(outcome.versus_any("ssh launcher", "floor", None));
    };

    report(
        Contest::new("Over ssh, a round trip")
            .on(&tmux)
            .rounds(15, 100)
            .entry("ssh launcher", || {
                assert_eq!(client.call(Command::script(LINE)).unwrap().bytes(), b"x\n")
            })
            .entry("tmuxctl", || assert_eq!(peer.client.command(LINE).unwrap().lines, ["x"]))
            .entry("floor", || floor.call(LINE)),
    );

    let text = log(50_000);
    let pane = filled(&stage::session(&tmux, "logs", Program::new("cat")), &tmux, &text).id();
    let line = capture::bare(pane);
    report(
        Contest::new("Over ssh, capture 50,000 lines")
            .on(&tmux)
            .rounds(9, 1)
            .entry("ssh launcher", || {
                assert!(client.call(Capture::history(pane)).unwrap().starts_with(&text))
            })
            .entry("tmuxctl", || {
                assert_eq!(peer.client.command(line.trim_end()).unwrap().lines.len(), 50_001)
            })
            .entry("floor", || assert!(floor.pipeline(line.as_bytes(), 1) > text.len())),
    );

    let (sink, text) = (Sink::new(&tmux), input::text(1_000_000));
    let (lines, blocks) = input::pastes(&tmux, sink.pane, text.as_bytes());
    report(
        Contest::new("Over ssh, 1 MB of input")
            .on(&tmux)
            .rounds(9, 1)
            .entry("ssh launcher", || {
                (client.pane(sink.pane).send_text(&text).unwrap(), sink.expect(text.as_bytes()))
            })
            .entry("floor", || {
                (floor.pipeline(lines.as_bytes(), blocks), sink.expect(text.as_bytes()))
            }),
    );

    // The floor would leave this pane's output unread.
    drop(floor);
    let shell = client.session("test").unwrap().active_pane().unwrap();
    report(
        Contest::new("Over ssh, a trivial shell command")
            .on(&tmux)
            .rounds(15, 5)
            .entry("ssh launcher", || {
                assert_eq!(shell.run("echo x", PATIENCE).unwrap().text(), "x\n")
            }),
    );
}
