//! A tmux that dies or stops, and a client that is dropped.

use std::time::Duration;

use futures_lite::future::block_on;
use rustix::process::{Signal, kill_process, test_kill_process};
use tmux_control::{Client, Command, ErrorKind, Event, Notification, TestServer};

use crate::support::*;

/// Ends the connection in mid-command, and gives the reason that everyone was told.
fn reason_after(client: &Client, end: impl FnOnce()) -> String {
    let client = client.with_timeout(Duration::MAX);
    let subscribers = [client.events().unwrap(), client.events().unwrap()];
    let waiters = ["wait-for never", "display -p a", "display -p b"]
        .map(|line| client.send(Command::script(line)));
    end();
    let [blocked, sent, unsent] = waiters;
    let errors =
        [blocked.wait(), block_on(sent), unsent.wait(), client.call(Command::script("has"))]
            .map(Result::unwrap_err);
    assert_eq!(errors.each_ref().map(|error| error.kind()), [ErrorKind::Disconnected; 4]);
    assert_eq!(errors.each_ref().map(|error| error.may_have_run()), [true, true, false, false]);
    assert!(client.is_closed() && client.events().is_err());
    for events in subscribers {
        let from_closed =
            events.into_iter().skip_while(|event| !matches!(event, Event::Closed { .. }));
        let [Event::Closed { reason, .. }] = &from_closed.collect::<Vec<_>>()[..] else {
            panic!("one, and last")
        };
        assert_eq!(*reason, errors[0].to_string());
    }
    errors[0].to_string()
}

#[test]
fn a_killed_client_fails_every_waiter_even_while_the_server_is_stopped() {
    for server_signal in [Signal::CONT, Signal::STOP] {
        on_each_transport(|tmux, client| {
            let (server, own) = (process(&client, "#{pid}"), process(&client, "#{client_pid}"));
            let reason = reason_after(&client, || {
                kill_process(server, server_signal).unwrap();
                kill_process(own, Signal::KILL).unwrap();
            });
            assert_eq!(reason, "the tmux client was killed by SIGKILL");
            kill_process(server, Signal::CONT).unwrap();
            assert_eq!(ask(tmux.client(), "display -p lives"), "lives");
        });
    }
}

#[test]
fn a_killed_server_fails_every_waiter() {
    on_each_transport(|_, client| {
        let server = process(&client, "#{pid}");
        let reason = reason_after(&client, || kill_process(server, Signal::KILL).unwrap());
        assert_eq!(reason, "server exited unexpectedly");
    });
}

#[test]
fn a_call_times_out_when_tmux_has_stopped_reading_and_its_line_stays_whole() {
    on_each_transport(|_, client| {
        let (server, text) = (process(&client, "#{pid}"), "x".repeat(2 << 20));
        let hasty = client.with_timeout(Duration::from_millis(100));
        kill_process(server, Signal::STOP).unwrap();
        let errors = ["begun", "withdrawn"].map(|name| {
            hasty.call(Command::new("set-buffer").args(["-b", name, &text])).unwrap_err()
        });
        kill_process(server, Signal::CONT).unwrap();
        assert_eq!(
            errors.map(|error| (error.kind(), error.may_have_run())),
            [(ErrorKind::Timeout, true), (ErrorKind::Timeout, false)]
        );
        assert_eq!(
            ask(&client, "list-buffers -F '#{buffer_name} #{buffer_size}'"),
            format!("begun {}", text.len())
        );
    });
}

#[test]
fn dropping_finishes_what_was_sent_and_leaves_the_session() {
    on_each_transport(|tmux, client| {
        let (own, events) = (process(&client, "#{client_pid}"), client.events().unwrap());
        run_in_window(&client, "yes");
        let last = (0..500)
            .map(|_| client.send(Command::script("set -ga @count x")))
            .fold(None, |_, pending| Some(pending));
        drop(client);
        assert!(test_kill_process(own).is_err());
        assert_eq!(last.unwrap().wait().unwrap().bytes(), b"");
        assert_eq!(ask(tmux.client(), "display -p '#{n:@count} #S'"), "500 test");
        assert!(
            matches!(events.iter().last(), Some(Event::Closed { reason, .. }) if reason == "the client was dropped")
        );
    });
}

#[test]
fn dropping_finishes_a_command_that_makes_tmux_wait_and_those_behind_it() {
    on_each_transport(|tmux, client| {
        client.send(Command::script("if 'sleep 0.05' 'set -ga @done a'"));
        client.send(Command::script("set -ga @done b"));
        drop(client);
        assert_eq!(ask(tmux.client(), "display -p '#{@done}'"), "ab");
    });
}

#[test]
fn events_that_wait_behind_a_blocked_hook_arrive_when_the_server_dies() {
    on_each_transport(|tmux, client| {
        let (server, events) = (process(&client, "#{pid}"), client.events().unwrap());
        ask(&client, "set-hook -g after-rename-session 'wait-for -S hooked ; wait-for never'");
        let blocked = client.send(Command::script("rename-session new"));
        ask(tmux.client(), "wait-for hooked");
        // After two more turns of its loop, tmux has written all that it had.
        (0..2).for_each(|_| drop(ask(tmux.client(), "has-session")));
        kill_process(server, Signal::KILL).unwrap();
        assert_eq!(blocked.wait().unwrap_err().to_string(), "server exited unexpectedly");
        next_event(&events, |event| match event {
            Event::Notification { notification: Notification::SessionRenamed { .. }, .. } => {
                Some(())
            }
            _ => None,
        });
    });
}

#[test]
fn dropping_does_not_wait_for_a_blocked_command_or_a_stopped_server() {
    for signal in [Signal::CONT, Signal::STOP] {
        let tmux = TestServer::start().unwrap();
        let client = tmux.builder().attach("test").unwrap();
        let (server, own) = (process(&client, "#{pid}"), process(&client, "#{client_pid}"));
        let blocked = client.send(Command::script("wait-for never"));
        kill_process(server, signal).unwrap();
        drop(client);
        kill_process(server, Signal::CONT).unwrap();
        assert!(test_kill_process(own).is_err());
        assert_eq!(blocked.wait().unwrap_err().kind(), ErrorKind::Disconnected);
        assert_eq!(ask(tmux.client(), "display -p lives"), "lives");
    }
}
