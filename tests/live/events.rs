//! Subscribers and callbacks.

use std::sync::mpsc;
use std::thread;

use futures_lite::future::block_on;
use tmux_control::{Command, ErrorKind, Event, Missed, Notification, TestServer};

use crate::support::*;

#[test]
fn output_is_exact_bytes_even_when_a_character_is_split() {
    on_each_transport(|_, client| {
        let events = client.events().unwrap();
        let pane =
            run_in_window(&client, r"stty -echo; printf '\342\202'; read _; printf '\254\377\\'");
        assert_eq!(output_until(&events, pane, b"\x82"), b"\xe2\x82");
        ask(&client, &format!("send-keys -t {pane} Enter"));
        assert_eq!(output_until(&events, pane, b"\\"), b"\xac\xff\\");
    });
}

#[test]
fn every_subscriber_hears_everything_by_select_or_await() {
    on_each_transport(|_, client| {
        let (selected, awaited) = (client.events().unwrap(), client.events().unwrap());
        let is_rename = |event: &Event| matches!(event, Event::Notification { notification: Notification::SessionRenamed { name, .. }, .. } if name == "new");
        let task = thread::spawn(move || {
            block_on(async { while !is_rename(&awaited.recv_async().await.unwrap()) {} })
        });
        ask(&client, "rename-session new");
        loop {
            crossbeam_channel::select! {
                recv(selected) -> event => if is_rename(&event.unwrap()) { break },
                default(PATIENCE) => panic!("no rename came"),
            }
        }
        task.join().unwrap();
    });
}

#[test]
fn output_is_off_until_the_first_listener_and_then_stays_on() {
    on_each_transport(|_, client| {
        let is_off = || ask(&client, "display -p '#{client_flags}'").contains("no-output");
        assert!(is_off());
        drop(client.events().unwrap());
        assert!(!is_off());
    });
}

#[test]
fn output_that_came_before_a_reply_is_delivered_before_it() {
    on_each_transport(|_, client| {
        let events = client.events().unwrap();
        let pane = run_in_window(&client, "seq 20000; echo done");
        // Whatever a capture shows, tmux had queued for this client before it.
        let capture =
            || client.call(Command::script(format!("capture-pane -p -t {pane}"))).unwrap();
        let reply =
            std::iter::repeat_with(capture).find(|reply| reply.text().contains("done")).unwrap();
        let earlier = events.try_iter().filter(|event| event.position() < reply.position());
        let output = earlier.flat_map(|event| match event {
            Event::Output { pane: from, bytes, .. } if from == pane => bytes,
            _ => Vec::new(),
        });
        assert!(String::from_utf8(output.collect()).unwrap().contains("20000\r\ndone"));
    });
}

#[test]
fn soak_a_subscriber_that_stops_reading_stalls_nothing_and_is_told_what_it_missed() {
    const BUDGET: usize = 256 << 10;
    let size = rounds(3 << 20, 1 << 30);
    let tmux = TestServer::start().unwrap();
    let client = tmux.builder().event_budget(BUDGET).attach("test").unwrap();
    // With a second client attached, tmux would let the pane outrun this one without bound.
    ask(tmux.client(), "detach-client");
    let stalled = client.events().unwrap();
    let (ended, end) = mpsc::channel();
    let on_output = move |_, bytes: &[u8]| {
        if bytes.ends_with(b"!") {
            ended.send(()).unwrap();
        }
    };
    let _listener = client.on_output(on_output).unwrap();
    let flooding =
        run_in_window(&client, &format!(r"head -c {size} /dev/zero | tr '\0' x; printf !"));
    while end.recv_timeout(std::time::Duration::from_millis(50)).is_err() {
        assert_eq!(ask(&client, "display -p answered"), "answered");
    }

    let (mut delivered, mut counted) = (0, 0);
    while delivered + counted < size + 1 {
        match stalled.recv_timeout(PATIENCE).unwrap() {
            Event::Output { pane, bytes, .. } if pane == flooding => delivered += bytes.len(),
            Event::Gap { missed: Missed::Output { pane, bytes }, .. } if pane == flooding => {
                counted += bytes as usize
            }
            _ => {}
        }
    }
    assert_eq!(delivered + counted, size + 1);
    assert!((BUDGET / 100..=BUDGET).contains(&delivered), "{delivered}");
    ask(&client, "kill-server");
    next_event(&stalled, |event| matches!(event, Event::Closed { .. }).then_some(()));
}

#[test]
fn notifications_past_the_budget_are_counted() {
    let tmux = TestServer::start().unwrap();
    let client = tmux.builder().event_budget(2000).attach("test").unwrap();
    let stalled = client.events().unwrap();
    (0..100).for_each(|round| drop(ask(&client, &format!("rename-session s{round}"))));
    ask(&client, "has-session");
    let (mut delivered, mut counted) = (0, 0);
    while delivered + counted < 100 {
        match stalled.recv_timeout(PATIENCE).unwrap() {
            Event::Notification { .. } => delivered += 1,
            Event::Gap { missed: Missed::Notifications { count }, .. } => counted += count,
            _ => {}
        }
    }
    assert!(delivered < 30, "{delivered}");
}

#[test]
fn a_pause_is_a_gap() {
    on_each_transport(|_, client| {
        let events = client.events().unwrap();
        assert_eq!(ask(&client, "refresh-client -A '%0:pause'"), "");
        let missed = next_event(&events, |event| match event {
            Event::Gap { missed, .. } => Some(missed),
            _ => None,
        });
        assert_eq!(missed, Missed::Paused { pane: "%0".parse().unwrap() });
    });
}

/// Unless it is paused, tmux keeps all that such a pane prints.
#[test]
fn a_pane_that_leaves_the_session_is_paused_until_it_returns() {
    on_each_transport(|_, client| {
        let events = client.events().unwrap();
        let pane = run_in_window(&client, "echo here");
        output_until(&events, pane, b"here");
        ask(&client, "new-session -d -s away");
        let cases =
            [("away", Notification::Paused { pane }), ("test", Notification::Continued { pane })];
        for (session, expected) in cases {
            ask(&client, &format!("move-window -d -s {pane} -t {session}:"));
            next_event(&events, |event| {
                matches!(event, Event::Notification { notification, .. } if notification == expected).then_some(())
            });
        }
        client.pane(pane).send_text("back").unwrap();
        output_until(&events, pane, b"back");
    });
}

#[test]
fn a_callback_can_send_but_not_wait() {
    on_each_transport(|_, client| {
        let (report, outcomes) = mpsc::channel();
        let inner = client.clone();
        let listener = client.on_output(move |_, _| {
            let waited = inner.call(Command::script("set -g @waited yes"));
            let _ = report.send((waited, inner.send(Command::script("display -p sent"))));
        });
        run_in_window(&client, "echo hi");
        let (waited, sent) = outcomes.recv_timeout(PATIENCE).unwrap();
        assert_eq!(waited.unwrap_err().kind(), ErrorKind::InvalidInput);
        assert_eq!(sent.wait().unwrap().text(), "sent\n");
        assert_eq!(ask(&client, "display -p '#{@waited}'"), "");

        // The callback holds the last handle, so the client closes on its own thread.
        let events = client.events().unwrap();
        drop((client, listener));
        next_event(&events, |event| matches!(event, Event::Closed { .. }).then_some(()));
    });
}

#[test]
fn a_callback_that_panics_is_removed_and_the_rest_carry_on() {
    on_each_transport(|_, client| {
        let listener = client.on_output(|_, _| std::panic::resume_unwind(Box::new(()))).unwrap();
        let events = client.events().unwrap();
        output_until(&events, run_in_window(&client, "echo hi"), b"hi");
        assert!(!listener.is_active());
        assert_eq!(ask(&client, "display -p alive"), "alive");
    });
}

#[test]
fn debug_output_holds_no_pane_text_and_no_argument() {
    on_each_transport(|_, client| {
        let events = client.events().unwrap();
        let command = Command::new("display-message").args(["-p", "secret"]);
        let pane = run_in_window(&client, "printf secret");
        let event = next_event(&events, |event| {
            matches!(event, Event::Output { pane: from, .. } if from == pane).then_some(event)
        });
        let pending = client.send(command.clone());
        let shown = format!("{command:?} {pending:?} {event:?} {client:?} {events:?}")
            + &format!("{:?}", pending.wait());
        assert!(!shown.contains("secret") && !shown.contains("115, 101"), "{shown}");
    });
}
