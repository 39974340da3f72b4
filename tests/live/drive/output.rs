use std::time::Duration;

use tmux_control::{ErrorKind, Expect, OutputCursor, Pane, TestServer, Version};

use super::{Shown, elsewhere, in_each_shell, script, window};
use crate::support::{PATIENCE, ask};

in_each_shell!(
    the_echo_of_a_command_is_no_match_but_its_output_is,
    the_echo_of_a_message_of_several_lines_is_no_match,
);

fn the_echo_of_a_message_of_several_lines_is_no_match(pane: &Pane, _: &str) {
    pane.run("true", PATIENCE).shown();
    let cursor = pane.output_cursor().unwrap();
    pane.send_message("true FAILED\ntrue x FAILED\necho DO''NE", PATIENCE).shown();
    let expect = Expect::from("DONE").stop_at(["FAILED"]).since(cursor);
    let found = pane.wait_for_output(expect, PATIENCE).shown();
    assert_eq!(found.wanted(), Some(0), "{}", found.output().bytes().escape_ascii());
}

fn the_echo_of_a_command_is_no_match_but_its_output_is(pane: &Pane, _: &str) {
    // The first is typed ahead of a shell that is starting, and the last wraps.
    for padding in [0, 1, 30] {
        let cursor = pane.output_cursor().unwrap();
        let padding = "pad ".repeat(padding);
        pane.send_text(format!("true {padding}|| echo FAILED; echo DONE\r")).unwrap();
        let expect = Expect::any(["never", "DONE\n"]).stop_at(["FAILED"]).since(cursor);
        let found = pane.wait_for_output(expect, PATIENCE).shown();
        let bytes = found.output().bytes().escape_ascii();
        assert_eq!((found.wanted(), found.matched()), (Some(1), "DONE\n"), "{bytes}");
    }
}

#[test]
fn input_from_before_the_first_wait_is_discounted_too() {
    let tmux = TestServer::start().unwrap();
    let pane = script(&tmux, "mkfifo ~/go; echo ready; read line; cat ~/go; echo $line; cat");
    pane.send_text("hello\r").unwrap();
    let error = pane.wait_for_output("hello", Duration::from_millis(100)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Timeout);
    let cursor = pane.output_cursor().unwrap();
    std::fs::write(tmux.home().join("go"), "\n").unwrap();
    let found = pane.wait_for_output(Expect::from("hello").since(cursor), PATIENCE).shown();
    assert_eq!(found.wanted(), Some(0));
}

#[test]
fn a_line_that_scrolls_away_in_a_flood_is_found_and_the_earliest_pattern_wins() {
    let tmux = TestServer::start().unwrap();
    let flood = r"read x; seq 200000; printf 'ne\033[1medle\nstop\n'; seq 9000; cat";
    let pane = elsewhere(&tmux, &["sh", "-c", flood]);
    let cursor = pane.output_cursor().unwrap();
    let task = pane
        .wait_for_output_async(Expect::from("needle").stop_at(["stop"]).since(cursor), PATIENCE);
    pane.send_text("\r").unwrap();
    let found = futures_lite::future::block_on(task).shown();
    assert_eq!((found.wanted(), found.stopped()), (Some(0), None));
    assert!(found.output().text().contains("\n200000\nneedle"));
}

#[test]
fn what_was_printed_before_the_wait_is_no_match() {
    let tmux = TestServer::start().unwrap();
    let pane = script(&tmux, "echo ready; read x; echo old; read x; echo new; cat");
    let cursor = pane.output_cursor().unwrap();
    pane.send_text("\r").unwrap();
    let old = pane.wait_for_output(Expect::from("old\n").since(cursor), PATIENCE).shown();
    pane.send_text("\r").unwrap();
    pane.wait_for("new", PATIENCE).shown();
    let again = Expect::any(["ready", "old"]).since(old.output().cursor());
    let error = pane.wait_for_output(again, Duration::from_millis(20)).unwrap_err();
    assert_eq!((error.kind(), error.printed().unwrap().text().trim()), (ErrorKind::Timeout, "new"));
    let anything = Expect::any([""; 0]).since(old.output().cursor());
    assert_eq!(pane.wait_for_output(anything, PATIENCE).shown().matched().trim(), "new");
}

#[test]
fn a_cursor_travels_as_text_and_never_splits_a_character() {
    let tmux = TestServer::start().unwrap();
    let parts = r"stty -echo; echo ready; read x; printf 'a\342\202'; read x; printf '\254b'; cat";
    let pane = script(&tmux, parts);
    let mut cursor = pane.output_cursor().unwrap().to_string();
    for (shown, expected) in [("\na", "a"), ("€b", "€b")] {
        pane.send_text("\r").unwrap();
        pane.wait_for(shown, PATIENCE).shown();
        let new = pane.read_since(cursor.parse().unwrap()).unwrap();
        assert_eq!((new.text().as_str(), new.missed(), new.closed()), (expected, false, false));
        cursor = new.cursor().to_string();
    }
}

#[test]
fn a_reading_says_when_output_was_missed() {
    let tmux = TestServer::start().unwrap();
    let pane = script(&tmux, "echo ready; read x; seq 200000; echo done; cat");
    let cursor = pane.output_cursor().unwrap();
    pane.send_text("\r").unwrap();
    pane.wait_for("done", PATIENCE).shown();
    let overrun = pane.read_since(cursor).unwrap();
    assert!(overrun.missed() && overrun.text().contains("200000\ndone"));
    assert!(!pane.read_since(overrun.cursor()).unwrap().missed());

    ask(tmux.client(), &format!("refresh-client -A '{0}:pause' -A '{0}:continue'", pane.id()));
    assert!(pane.read_since(overrun.cursor()).unwrap().missed());
    let foreign: OutputCursor = "c1-1-ffffffffffffffff-0".parse().unwrap();
    assert!(pane.read_since(foreign).unwrap().missed());
    assert!(
        pane.wait_for_output(Expect::from("done").since(foreign), PATIENCE)
            .shown()
            .output()
            .missed()
    );
}

#[test]
fn the_output_of_a_pane_that_has_gone_can_still_be_read() {
    let tmux = TestServer::start().unwrap();
    let pane = script(&tmux, "echo ready; cat");
    let cursor = pane.output_cursor().unwrap();
    pane.send_text("last").unwrap();
    pane.wait_for("last", PATIENCE).shown();
    pane.kill().unwrap();
    let rest = pane.read_since(cursor).unwrap();
    assert!(rest.closed() && rest.text().ends_with("last"));
}

#[test]
fn the_last_commands_output_is_found_by_its_prompt_marks() {
    let tmux = TestServer::start().unwrap();
    let marks =
        r"A='\033]133;A\007$ \n' C='\033]133;C\007'; printf $A${C}old'\n'$A$C'%090d\ntwo\n'$A 1";
    let pane = window(&tmux, &["sh", "-c", &format!("IFS=; {marks}; echo ready; cat")]);
    pane.wait_for("ready", PATIENCE).shown();
    if tmux.client().version() < Version::new(3, 7) {
        assert_eq!(pane.last_output().unwrap_err().kind(), ErrorKind::Unsupported);
    } else {
        assert_eq!(pane.last_output().unwrap(), Some(format!("{:090}\ntwo", 1)));
        assert_eq!(script(&tmux, "echo ready; cat").last_output().unwrap(), None);
    }
}
