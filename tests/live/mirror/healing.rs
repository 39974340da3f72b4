//! Pauses, slow consumers, shared connections and outages.

use rustix::process::{Signal, kill_process};
use tmux_control::{
    Change, Client, ContentScope, ErrorKind, Event, MirrorOptions, Missed, PaneId, Program,
    TestServer,
};

use super::{Front, enter, on_a_stream, window};
use crate::support::{ask, next_event, output_until, process, tmux_program};

/// The name of the connection that a mirror of `client` has opened.
fn mirrors_connection(client: &Client) -> String {
    let own = ask(client, "display -p '#{client_name}'");
    let names = ask(client, "list-clients -F '#{client_name}'");
    names.lines().find(|name| *name != own).unwrap().to_owned()
}

pub fn is_outage(change: &Change) -> bool {
    matches!(change, Change::Disconnected { .. })
}

pub fn reconnected(front: &mut Front) -> (Client, bool) {
    front.next(|change| is_outage(change).then_some(()));
    front.until(|front| front.changes.iter().any(|it| matches!(it, Change::Reconnected { .. })));
    let found = front.changes.iter().find_map(|change| match change {
        Change::Reconnected { client, restarted } => Some((client.clone(), *restarted)),
        _ => None,
    });
    found.unwrap()
}

#[test]
fn a_pane_that_tmux_pauses_resumes_with_a_fresh_seed() {
    let tmux = TestServer::start().unwrap();
    let (client, script) = (tmux.client(), "read x; seq 20000; read x; echo end");
    let pane = window(client, (40, 9), script);
    let mut front = Front::of(client);
    front.until_seeded(pane);
    let own = mirrors_connection(client);
    ask(client, &format!("send-keys -t {pane} Enter ; refresh-client -t {own} -A '{pane}:pause'"));
    front.until_shown(pane, "20000");
    assert!(front.seeds(pane) > 1);
    enter(client, pane);
    front.until_shown(pane, "20000\nend");
    front.assert_exact(client, &[pane]);
}

#[test]
fn a_consumer_that_stops_reading_costs_bounded_memory_and_is_healed() {
    const BUDGET: usize = 64 << 10;
    let tmux = TestServer::start().unwrap();
    let (client, events) = (tmux.client(), tmux.client().events().unwrap());
    let pane = window(client, (40, 9), "read x; seq 200000; echo end");
    let mut front = Front::with(client, MirrorOptions::new().budget(BUDGET).history(10));
    front.until_seeded(pane);
    enter(client, pane);
    output_until(&events, pane, b"end");
    (0..20).for_each(|n| drop(ask(client, &format!("rename-window -t {pane} name{n}"))));
    front.until_shown(pane, "200000\nend");
    let first = front.panes[&pane].runs[0].len();
    assert!(first < 4 * BUDGET && front.seeds(pane) > 1, "{first} bytes before the second seed");
    front.next(|it| {
        matches!(it, Change::WindowRenamed { name, .. } if name == "name19").then_some(())
    });
    front.assert_exact(client, &[pane]);
}

#[test]
fn seeding_costs_other_subscribers_no_output() {
    let tmux = TestServer::start().unwrap();
    let (client, events) = (tmux.client(), tmux.client().events().unwrap());
    let pane = window(client, (40, 9), "seq 100000; echo end");
    let mut front = Front::of(client);
    for seeds in 1..5 {
        front.until(|front| front.seeds(pane) >= seeds);
        front.mirror.reseed(pane);
    }
    let wanted: String = (1..=100_000).map(|line| format!("{line}\r\n")).collect();
    assert!(output_until(&events, pane, b"end").starts_with(wanted.as_bytes()));
}

#[test]
fn with_no_second_connection_subscribers_get_a_gap_and_the_mirror_is_still_exact() {
    let tmux = TestServer::start().unwrap();
    let (client, mut child) = on_a_stream(&tmux);
    let events = client.events().unwrap();
    let front = Front::of(&client);
    next_event(&events, |it| {
        matches!(it, Event::Gap { missed: Missed::Paused { .. }, .. }).then_some(())
    });
    let reconnecting = MirrorOptions::new().content(ContentScope::Nothing).reconnect(true);
    for refused in [client.mirror(), client.mirror_with(reconnecting)] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::Unsupported);
    }
    drop(front);
    ask(&client, "send-keys -t %0 'echo $((6*7))' Enter");
    output_until(&events, PaneId::new(0), b"42");
    drop(events);
    super::exactness::attach_to_a_counter(&tmux, &client, 2);
    drop(tmux);
    child.wait().unwrap();
}

#[test]
fn a_resize_or_a_trip_through_another_session_leaves_the_content_exact() {
    let tmux = TestServer::start().unwrap();
    let client = tmux.client();
    let pane = window(client, (40, 9), "while read x; do seq -s ' ' 60; done");
    ask(client, "new-session -d -s away -n w cat");
    let mut front = Front::of(client);
    front.until_seeded(pane);
    for trip in [
        "resizew -t % -x 25",
        "resizew -t % -x 33 -y 5",
        "movew -s % -t away:",
        "movew -s % -t test:",
    ] {
        ask(client, &trip.replace('%', &pane.to_string()));
        enter(client, pane);
        if !trip.contains("away") {
            front.assert_exact(client, &[pane]);
        }
    }
}

#[test]
fn losing_the_mirrors_own_connection_is_no_outage() {
    let tmux = TestServer::start().unwrap();
    let (client, pane) = (tmux.client(), window(tmux.client(), (40, 9), "read x; echo later"));
    let mut front = Front::of(client);
    front.until_seeded(pane);
    ask(client, &format!("detach-client -t {}", mirrors_connection(client)));
    enter(client, pane);
    front.until_shown(pane, "later");
    assert!(!front.changes.iter().any(|it| matches!(it, Change::Disconnected { .. })));
}

#[test]
fn after_an_outage_the_mirror_seeds_again_and_nothing_is_sent_twice() {
    let tmux = TestServer::start().unwrap();
    let (other, client) = (tmux.client(), tmux.builder().attach("test").unwrap());
    let pane = window(other, (40, 9), "");
    let mut front = Front::with(&client, MirrorOptions::new().reconnect(true));
    front.mirror.set_size(61, 17).unwrap();
    client.pane(pane).send_text("before\r").unwrap();
    front.until_shown(pane, "before");
    ask(other, "rename-session renamed");
    kill_process(process(&client, "#{client_pid}"), Signal::KILL).unwrap();
    other.pane(pane).send_text("during\r").unwrap();

    let (new, restarted) = reconnected(&mut front);
    assert!(!restarted);
    assert_eq!(client.pane(pane).send_text("lost\r").unwrap_err().kind(), ErrorKind::Disconnected);
    new.pane(pane).send_text("after\r").unwrap();
    front.until_shown(pane, "after");
    front.assert_exact(other, &[pane]);
    assert_eq!(front.text(pane).trim_end(), "before\nduring\nafter");
    assert_eq!(ask(other, "list-clients -F '#{client_width}'").matches("61").count(), 1);
    assert!(!front.changes.iter().any(|it| matches!(it, Change::PaneRemoved { .. })));
}

#[test]
fn the_ids_of_a_restarted_server_are_not_taken_for_the_old_ones() {
    let tmux = TestServer::start().unwrap();
    let (client, pane) = (tmux.client(), PaneId::new(0));
    let chosen = ContentScope::Sessions(vec![client.attached_session()]);
    let mut front = Front::with(client, MirrorOptions::new().reconnect(true).content(chosen));
    front.until_seeded(pane);
    let stranger = super::Restarted::after_killing(&tmux, "stranger", &mut front);
    ask(&stranger.0, "new-session -d -s test -n w 'echo reborn; exec cat'");
    front.next(|it| matches!(*it, Change::PaneRemoved { pane: old } if old == pane).then_some(()));
    let new = front.next(|change| match change {
        Change::Reconnected { client, restarted: true } => Some(client.clone()),
        _ => None,
    });
    front.until_shown(PaneId::new(1), "reborn");
    assert_eq!(ask(&new, "display -p '#{session_name}'"), "test");
    assert_eq!(front.seeds(pane), 0);
    assert_eq!(client.pane(pane).kill().unwrap_err().kind(), ErrorKind::Disconnected);
}

#[test]
fn an_idle_mirror_asks_tmux_nothing() {
    let tmux = TestServer::start().unwrap();
    let client = tmux.client();
    let count = "set -gF @asked '#{e|+:#{@asked},1}'";
    for command in ["list-panes", "capture-pane", "refresh-client"] {
        ask(client, &format!("set -g @asked 0 ; set-hook -g after-{command} {{ {count} }}"));
    }
    let mut front = Front::of(client);
    front.until_seeded(PaneId::new(0));
    let asked = || ask(client, "show -gv @asked");
    // tmux looks at subscriptions once a second, so an idle spell must outlast two looks.
    let idle_spell = |_| {
        let before = asked();
        std::thread::sleep(std::time::Duration::from_millis(2200));
        before != "0" && before == asked()
    };
    assert!((0..10).any(idle_spell));
}

#[test]
fn the_server_survives_the_end_of_a_mirrored_session() {
    let tmux = TestServer::start().unwrap();
    ask(tmux.client(), "new-session -d -s doomed -n w cat");
    let client = tmux.builder().attach("doomed").unwrap();
    let mut front = Front::of(&client);
    front.until_seeded(PaneId::new(1));
    // A client that is slow to leave is still there, with no session, when tmux next looks at its
    // subscriptions. It does that once a second.
    let slow = process(&client, "#{client_pid}");
    kill_process(slow, Signal::STOP).unwrap();
    ask(tmux.client(), "kill-session -t doomed");
    std::thread::sleep(std::time::Duration::from_millis(1200));
    kill_process(slow, Signal::CONT).unwrap();
    front.next(|change| matches!(change, Change::Closed { .. }).then_some(()));
    assert_eq!(tmux.client().sessions().unwrap().len(), 1);
}

#[test]
fn an_observer_leaves_a_persons_terminal_its_size() {
    let (display, tmux) = (TestServer::start().unwrap(), TestServer::start().unwrap());
    let attach = Program::new(tmux_program()).arg("-S").arg(tmux.socket()).arg("attach");
    let person = display.spawn(attach.size(111, 31)).unwrap();
    person.wait_for("[test]").unwrap();
    let (mut front, pane) = (Front::of(tmux.client()), PaneId::new(0));
    front.until_seeded(pane);
    assert_eq!(ask(tmux.client(), "display -p '#{pane_width}x#{pane_height}'"), "111x30");
    person.resize(55, 21).unwrap();
    front.until(|front| front.mirror.topology().panes[&pane].cols == 55);
    front.assert_exact(tmux.client(), &[pane]);
}
