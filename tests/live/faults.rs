//! Seeded abuse. `scripts/soak` runs it at full length.

use std::thread;
use std::time::Duration;

use futures_lite::future::block_on;
use rustix::process::{Signal, kill_process};
use tmux_control::{Client, Command, ErrorKind, Event, PaneId, Result, TestServer, Transport};

use crate::support::*;

/// Sends one request of a kind that the dice choose, and checks that the answer is its own.
fn mixed_request(client: &Client, kind: u64, tag: &str, own: PaneId) -> Result<()> {
    let script = |line: String| client.send(Command::script(line));
    let (pending, expected) = match kind {
        0 => (script(format!("display -p {tag} ; display -p {tag}")), format!("{tag}\n{tag}\n")),
        1 => (script(format!("if -F 1 'display -p {tag}'")), format!("{tag}\n")),
        2 => (script(format!("# {tag}")), String::new()),
        3 => (script(format!("twice {tag}")), format!("alias\n{tag}\n")),
        4 => (script(format!("rename-window -t {own} {tag}")), String::new()),
        5 => (
            script(format!("display -p a ; has -t {tag} ; display -p c")),
            format!("can't find session: {tag}"),
        ),
        6 => (script(tag.into()), format!("parse error: unknown command: {tag}")),
        // Typed commands share sentinels.
        7..12 => return client.pane(own).info().map(|info| assert_eq!(info.id, own)),
        _ => (script(format!("display -p {tag}")), format!("{tag}\n")),
    };
    let answer = match if tag.len().is_multiple_of(2) { pending.wait() } else { block_on(pending) }
    {
        Ok(reply) => reply.text().into_owned(),
        Err(error) if error.reply().is_some() => error.to_string(),
        Err(error) => return Err(error),
    };
    assert_eq!(answer, expected);
    Ok(())
}

#[test]
fn soak_mixed_requests_from_8_threads_never_get_a_wrong_reply() {
    on_each_transport(|_, client| {
        ask(&client, "set -s command-alias[90] 'twice=display -p alias ; display -p'");
        ask(&client, "set-hook -g after-rename-window 'display -p hook ; list-windows'");
        ask(&client, "set-hook -g window-renamed 'display -p event'");
        let _unread = client.events().unwrap();
        run_in_window(&client, "while :; do seq 2000; sleep 0.01; done");
        let hasty = client.with_timeout(Duration::from_micros(200));
        let caller = |caller: u64| {
            let (mut dice, own) = (dice(caller), run_in_window(&client, ""));
            let timed_out = (0..rounds(4_000, 1_000_000) / 16).filter(|round| {
                let (patient, tag) = (dice(20) > 0, format!("t{caller}x{round}"));
                let error =
                    mixed_request(if patient { &client } else { &hasty }, dice(14), &tag, own)
                        .err();
                error
                    .inspect(|error| {
                        assert!(!patient && error.kind() == ErrorKind::Timeout, "{error:?}")
                    })
                    .is_some()
            });
            timed_out.count()
        };
        let timeouts: usize = thread::scope(|scope| {
            let callers: Vec<_> =
                (0..8).map(|number| scope.spawn(move || caller(number))).collect();
            callers.into_iter().map(|caller| caller.join().unwrap()).sum()
        });
        eprintln!("{timeouts} calls timed out");
        assert!(timeouts > 0);
    });
}

/// This process's threads, descriptors and children.
#[cfg(target_os = "linux")]
fn holdings() -> [usize; 3] {
    let list = |folder| std::fs::read_dir(folder).unwrap().flatten().map(|entry| entry.path());
    let read = |path: std::path::PathBuf| std::fs::read_to_string(path).unwrap_or_default();
    // A joined thread can stay listed for a moment, but it has given up its memory by then.
    let threads =
        list("/proc/self/task").filter(|task| read(task.join("status")).contains("VmSize"));
    let parent = format!("\nPPid:\t{}\n", std::process::id());
    let children = list("/proc").filter(|process| read(process.join("status")).contains(&parent));
    [threads.count(), list("/proc/self/fd").count(), children.count()]
}

#[cfg(target_os = "linux")]
#[test]
fn soak_killing_or_stopping_tmux_at_a_random_moment_hangs_and_leaks_nothing() {
    isolated(|| {
        let (before, mut dice) = (holdings(), dice(8));
        for round in 0..rounds(16, 1000) {
            let tmux = TestServer::start().unwrap();
            let transport = [Transport::Pty, Transport::Pipes][round % 2];
            let client = tmux.builder().transport(transport).attach("test").unwrap();
            let victim = process(&client, ["#{pid}", "#{client_pid}"][dice(2) as usize]);
            let signal = [Signal::KILL, Signal::KILL, Signal::TERM, Signal::STOP][dice(4) as usize];
            let (server, events) = (process(&client, "#{pid}"), client.events().unwrap());
            let own = run_in_window(&client, "seq 100000");
            let (hasty, moment) = (client.with_timeout(Duration::from_millis(200)), dice(40));
            let caller = |caller| {
                let call = |step| {
                    if (caller, step) == (0, moment) {
                        kill_process(victim, signal).unwrap();
                    }
                    mixed_request(
                        &hasty,
                        [1, 7, 13][step as usize % 3],
                        &format!("t{caller}x{step}"),
                        own,
                    )
                };
                if let Err(error) = (0..60).try_for_each(call) {
                    // A server that is told to end destroys its sessions first, and a client that is
                    // can write its `%exit` into the middle of the server's line.
                    use ErrorKind::{Disconnected, NotFound, Protocol, Timeout};
                    let expected = [Timeout, Disconnected, NotFound, Protocol];
                    assert!(expected.contains(&error.kind()), "{error:?}");
                }
            };
            thread::scope(|scope| {
                (0..3).for_each(|number| drop(scope.spawn(move || caller(number))))
            });
            drop((client, hasty));
            assert_eq!(
                events.iter().filter(|event| matches!(event, Event::Closed { .. })).count(),
                1
            );
            if victim == server && signal == Signal::STOP {
                kill_process(server, Signal::CONT).unwrap();
            }
        }
        assert_eq!(holdings(), before);
    });
}

#[cfg(target_os = "linux")]
#[test]
fn an_idle_connection_never_wakes() {
    isolated(|| {
        on_each_transport(|_, client| {
            let (report, threads) = std::sync::mpsc::channel();
            let _listener = client.on_output(move |_, _| {
                drop(report.send(std::fs::canonicalize("/proc/thread-self")))
            });
            run_in_window(&client, "printf x");
            let status = threads.recv_timeout(PATIENCE).unwrap().unwrap().join("status");
            let switches = || {
                std::fs::read_to_string(&status)
                    .unwrap()
                    .lines()
                    .find(|line| line.starts_with("voluntary"))
                    .unwrap()
                    .to_owned()
            };
            // Only time can show that nothing happens. tmux renames the window once, soon after.
            let quiet_second = |_| {
                let before = switches();
                thread::sleep(Duration::from_millis(1100));
                switches() == before
            };
            assert!((0..5).any(quiet_second));
        });
    });
}
