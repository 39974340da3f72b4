use std::time::Duration;

use tmux_control::{Delivery, ErrorKind, TestServer};

use super::{Shown, script, window};
use crate::support::{PATIENCE, ask};

/// Takes an Enter within 120 ms of other input for part of a paste, as some coding agents do.
const AGENT: &str = r"
import os, sys, time, tty
tty.setraw(0)
os.write(1, sys.argv[1].encode() + b'ready\r\n')
text, last, count = b'', 0, 0
while True:
    burst = os.read(0, 65536)
    if burst == b'\r' and time.monotonic() - last > 0.12:
        text, count = text.replace(b'\x1b[200~', b'<').replace(b'\x1b[201~', b'>'), count + 1
        os.write(1, b'\r\n%d: %s\r\n' % (count, b'|'.join(text.splitlines())))
        text = b''
    else:
        text, last = text + burst, time.monotonic()
        os.write(1, b'.')
";

#[test]
#[ignore = "needs python3"]
fn a_message_of_several_lines_is_submitted_once_to_a_program_that_watches_for_bursts() {
    let tmux = TestServer::start().unwrap();
    for (modes, expected) in [("\x1b[?2004h", ["1: <a|b>", "2: <c>"]), ("", ["1: a|b", "2: c"])] {
        let pane = window(&tmux, &["python3", "-c", AGENT, modes]);
        pane.wait_for("ready", PATIENCE).shown();
        assert_eq!(pane.send_message("a\r\nb\n", PATIENCE).shown(), Delivery::Reacted);
        let second = futures_lite::future::block_on(pane.send_message_async("c", PATIENCE));
        assert_eq!(second.shown(), Delivery::Reacted);
        let screen = pane.wait_for("2: ", PATIENCE).shown();
        assert_eq!(screen.rows().filter(|row| row.contains(':')).collect::<Vec<_>>(), expected);
    }
    assert_eq!(ask(tmux.client(), "list-buffers"), "");
}

#[test]
fn a_message_of_a_megabyte_arrives_whole_with_one_enter() {
    let tmux = TestServer::start().unwrap();
    let message = "0123456789é\n".repeat(80_000) + "end";
    let count = message.len() + 1;
    let reader = format!("stty raw -echo; echo ready; head -c {count} >~/got; echo done; cat");
    let pane = script(&tmux, &reader);
    pane.send_message(&message, PATIENCE).shown();
    pane.wait_for("done", PATIENCE).shown();
    assert!(std::fs::read_to_string(tmux.home().join("got")).unwrap() == message + "\r");
}

#[test]
fn the_terminals_own_echo_is_not_taken_for_a_reaction() {
    let tmux = TestServer::start().unwrap();
    let deaf = script(&tmux, "echo ready; sleep 600").send_message_async("hi", PATIENCE);
    let mute = script(&tmux, "stty -echo; echo ready; sleep 600").send_message("hi", PATIENCE);
    assert_eq!(futures_lite::future::block_on(deaf).shown(), Delivery::Shown);
    assert_eq!(mute.shown(), Delivery::Unconfirmed);
}

#[test]
fn a_pane_in_copy_mode_is_an_error_that_says_so() {
    let tmux = TestServer::start().unwrap();
    let pane = window(&tmux, &["sh"]);
    ask(tmux.client(), &format!("copy-mode -t {}", pane.id()));
    for error in
        [pane.send_message("hi", PATIENCE).unwrap_err(), pane.run("true", PATIENCE).unwrap_err()]
    {
        assert_eq!((error.kind(), error.may_have_run()), (ErrorKind::PaneUnavailable, false));
        assert!(error.to_string().contains("mode"), "{error}");
    }
}

#[test]
fn a_message_that_would_act_as_keys_is_refused() {
    let tmux = TestServer::start().unwrap();
    let pane = script(&tmux, "echo ready; cat");
    for message in ["", "\n", "a\x1b[201~b", "a\x03"] {
        assert_eq!(
            pane.send_message(message, PATIENCE).unwrap_err().kind(),
            ErrorKind::InvalidInput
        );
    }
    assert!(!pane.send_message("late", Duration::ZERO).unwrap_err().may_have_run());
    assert_eq!(pane.screen().unwrap().text(), "ready");
}
