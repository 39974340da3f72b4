use std::sync::mpsc;
use std::time::{Duration, Instant};

use futures_lite::future::block_on;
use tmux_control::{Cancel, ErrorKind, Pane, Screen, Task, TestServer, Until};

use super::{Shown, elsewhere, script, window};
use crate::support::{PATIENCE, ask};

/// A wait for `text` that has had its first look at the screen.
fn waiting_for(pane: &Pane, text: &'static str) -> Task<Screen> {
    let (looked, look) = mpsc::channel();
    let until = Until::screen(text, move |screen| {
        let _ = looked.send(());
        screen.contains(text)
    });
    let task = pane.wait_for_async(until, PATIENCE);
    look.recv_timeout(PATIENCE).unwrap();
    task
}

#[test]
fn a_wait_sees_text_come_and_go_in_another_session() {
    let tmux = TestServer::start().unwrap();
    let pane =
        elsewhere(&tmux, &["sh", "-c", r"read x; echo busy 42; read x; printf '\033[2J'; cat"]);
    let task = waiting_for(&pane, "busy");
    pane.send_text("\r").unwrap();
    assert_eq!(block_on(task).shown().text(), "\nbusy 42");
    #[cfg(feature = "regex")]
    pane.wait_for(tmux_control::Pattern::regex(r"^busy \d+$").unwrap(), Duration::MAX).shown();
    pane.send_text("\r").unwrap();
    assert_eq!(pane.wait_for(Until::gone("busy"), PATIENCE).shown().text(), "");
    assert_eq!(ask(tmux.client(), "list-clients -F x"), "x\nx");
}

#[test]
fn a_timeout_shows_the_screen_and_what_was_expected_but_not_in_debug() {
    let tmux = TestServer::start().unwrap();
    let pane = script(&tmux, "echo ready; cat");
    let error = pane.wait_for("absent", Duration::from_millis(20)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Timeout);
    assert_eq!(error.screen().unwrap().text(), "ready");
    let (display, debug) = (error.to_string(), format!("{error:?} {:?}", error.screen()));
    assert!(display.contains("|ready") && display.contains("\"absent\""), "{display}");
    assert!(!debug.contains("ready") && !debug.contains("absent"), "{debug}");
}

#[test]
fn a_wait_can_be_cancelled_by_a_switch_or_by_dropping_its_task() {
    let tmux = TestServer::start().unwrap();
    let pane = script(&tmux, "echo ready; cat");
    let cancel = Cancel::new();
    let task = pane.wait_for_async("absent", cancel.or_after(Duration::MAX));
    cancel.cancel();
    assert_eq!(block_on(task).unwrap_err().kind(), ErrorKind::Cancelled);

    let (held, released) = mpsc::channel::<()>();
    let until = Until::screen("nothing", move |_| held.clone().send(()).is_err());
    let task = pane.wait_for_async(until, Duration::MAX);
    released.recv_timeout(PATIENCE).unwrap();
    drop(task);
    while released.recv_timeout(PATIENCE).is_ok() {}
    assert_eq!(released.try_recv(), Err(mpsc::TryRecvError::Disconnected));
}

#[test]
fn a_pane_that_dies_ends_the_wait_however_it_goes() {
    let tmux = TestServer::start().unwrap();
    let argv = ["sh", "-c", "stty -echo; echo ready; read x"];
    let [alone, split, remaining] = [(); 3].map(|()| window(&tmux, &argv));
    ask(tmux.client(), &format!("split-window -d -t {} cat", split.id()));
    ask(tmux.client(), &format!("set-option -p -t {} remain-on-exit on", remaining.id()));
    for pane in [alone, split, remaining, elsewhere(&tmux, &argv)] {
        pane.wait_for("ready", PATIENCE).shown();
        let task = waiting_for(&pane, "absent");
        pane.send_text("\r").unwrap();
        let error = block_on(task).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::PaneUnavailable, "{error}");
        assert!(error.screen().is_some());
    }
}

#[test]
fn a_wait_follows_its_pane_into_another_session() {
    let tmux = TestServer::start().unwrap();
    let (pane, host) = (script(&tmux, "echo ready; cat"), elsewhere(&tmux, &["cat"]));
    let task = waiting_for(&pane, "moved");
    ask(tmux.client(), &format!("join-pane -d -s {} -t {}", pane.id(), host.id()));
    pane.send_text("moved").unwrap();
    block_on(task).shown();
}

#[test]
fn a_wait_still_sees_a_pane_whose_output_is_paused() {
    let tmux = TestServer::start().unwrap();
    let pane = script(&tmux, "echo ready; cat");
    let task = waiting_for(&pane, "typed");
    ask(tmux.client(), &format!("refresh-client -A '{}:pause'", pane.id()));
    pane.send_text("typed").unwrap();
    block_on(task).shown();
}

#[test]
fn a_quiet_pane_is_not_looked_at_again_and_again() {
    let tmux = TestServer::start().unwrap();
    let pane = script(&tmux, "echo ready; cat");
    pane.wait_for(Until::quiet(Duration::from_millis(50)), PATIENCE).shown();
    let mut looks = 0;
    let never = Until::screen("nothing", |_| (looks += 1, false).1);
    pane.wait_for(never, Duration::from_millis(600)).unwrap_err();
    assert!(looks <= 3, "{looks}");
}

#[test]
fn a_flood_is_not_captured_once_for_each_event() {
    let tmux = TestServer::start().unwrap();
    let pane = script(&tmux, "echo ready; read x; seq 200000; echo done; cat");
    pane.send_text("\r").unwrap();
    let (mut looks, began) = (0, Instant::now());
    let done = Until::screen("done", |screen| (looks += 1, screen.contains("done")).1);
    pane.wait_for(done, PATIENCE).shown();
    assert!(looks <= 40 + began.elapsed().as_millis() / 25, "{looks}");
}

#[test]
fn output_starts_the_quiet_span_again_even_while_it_is_paused() {
    let tmux = TestServer::start().unwrap();
    let count = "echo ready; read x; for n in $(seq 30); do echo $n; sleep .1; done; cat";
    let [heard, paused] = [(); 2].map(|()| script(&tmux, count));
    let tasks = [&heard, &paused].map(|pane| {
        let task = pane.wait_for_async(Until::quiet(Duration::from_millis(2500)), PATIENCE);
        pane.send_text("\r").unwrap();
        task
    });
    paused.wait_for("2", PATIENCE).shown();
    ask(tmux.client(), &format!("refresh-client -A '{}:pause'", paused.id()));
    for screen in tasks.map(|task| block_on(task).shown()) {
        assert!(screen.text().ends_with("30"), "{screen}");
    }
}
