//! The live tree and its changes.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::process::ExitStatusExt;

use tmux_control::{
    Change, Client, Command, ContentScope, Event, MirrorOptions, PaneId, TestServer, Version,
};

use super::{Front, enter, window};
use crate::support::{ask, dice, next_event, rounds};

fn without_content(client: &Client) -> Front {
    Front::with(client, MirrorOptions::new().content(ContentScope::Nothing))
}

/// What a consumer knows from the changes alone: a value for each subject and property.
fn facts_from(changes: &[Change]) -> BTreeMap<(String, &'static str), String> {
    let mut facts = BTreeMap::new();
    let mut places = BTreeSet::new();
    for change in changes {
        let mut set = |subject: &dyn ToString, property, value: String| {
            facts.insert((subject.to_string(), property), value);
        };
        let mut ended = None;
        match change {
            Change::SessionAdded { session, name } | Change::SessionRenamed { session, name } => {
                set(session, "name", name.clone());
            }
            Change::WindowAdded { window, to, name } => {
                if !places.iter().any(|(known, _)| known == window) {
                    set(window, "zoomed", "false".into());
                }
                set(window, "name", name.clone());
                assert!(places.insert((*window, *to)));
            }
            Change::WindowMoved { window, from, to } => {
                assert!(places.remove(&(*window, *from)) && places.insert((*window, *to)));
            }
            Change::WindowRemoved { window, from } => {
                assert!(places.remove(&(*window, *from)));
                ended = places.iter().all(|(kept, _)| kept != window).then(|| window.to_string());
            }
            Change::WindowRenamed { window, name } => set(window, "name", name.clone()),
            Change::WindowResized { window, cols, rows } => {
                set(window, "size", format!("{cols}x{rows}"))
            }
            Change::WindowFocused { session, window } => set(session, "active", window.to_string()),
            Change::WindowZoomed { window, zoomed } => set(window, "zoomed", zoomed.to_string()),
            Change::LayoutChanged { window, layout } => set(window, "layout", layout.to_string()),
            Change::PaneAdded { pane, node } => {
                set(pane, "at", format!("{} {},{}", node.window, node.x, node.y));
                set(pane, "size", format!("{}x{}", node.cols, node.rows));
                set(pane, "title", node.title.clone());
            }
            Change::PaneMoved { pane, window, x, y } => {
                set(pane, "at", format!("{window} {x},{y}"))
            }
            Change::PaneResized { pane, cols, rows } => set(pane, "size", format!("{cols}x{rows}")),
            Change::PaneRenamed { pane, title } => set(pane, "title", title.clone()),
            Change::PaneFocused { window, pane } => set(window, "active", pane.to_string()),
            Change::PaneRemoved { pane } => ended = Some(pane.to_string()),
            Change::SessionRemoved { session } => ended = Some(session.to_string()),
            _ => {}
        }
        facts.retain(|(subject, _), _| Some(subject) != ended.as_ref());
    }
    for (window, place) in places {
        facts.insert((format!("{}:{}", place.session, place.index), "holds"), window.to_string());
    }
    facts
}

fn facts_from_tmux(client: &Client) -> BTreeMap<(String, &'static str), String> {
    const FACTS: [(&str, &str, &str); 11] = [
        ("#{session_id}", "name", "#{session_name}"),
        ("#{session_id}", "active", "#{W:,#{window_id}}"),
        ("#{session_id}:#{window_index}", "holds", "#{window_id}"),
        ("#{window_id}", "name", "#{window_name}"),
        ("#{window_id}", "size", "#{window_width}x#{window_height}"),
        ("#{window_id}", "zoomed", "#{?window_zoomed_flag,true,false}"),
        ("#{window_id}", "layout", "#{window_layout}"),
        ("#{window_id}", "active", "#{P:,#{pane_id}}"),
        ("#{pane_id}", "at", "#{window_id} #{pane_left},#{pane_top}"),
        ("#{pane_id}", "size", "#{pane_width}x#{pane_height}"),
        ("#{pane_id}", "title", "#{pane_title}"),
    ];
    let mut facts = BTreeMap::new();
    for (subject, property, value) in FACTS {
        for row in ask(client, &format!("list-panes -a -F '{subject}={value}'")).lines() {
            let (subject, value) = row.split_once('=').unwrap();
            facts.insert((subject.to_owned(), property), value.to_owned());
        }
    }
    facts
}

/// A command on targets that exist. The first pane stays, and with it the attached session.
fn random_change(client: &Client, dice: &mut impl FnMut(u64) -> u64) -> String {
    let mut number = |below: usize| dice(below as u64) as usize;
    let listed = ask(
        client,
        "list-panes -a -f '#{!=:#{window_id},@0}' -F '#{session_id}:#{window_index}.#{pane_id}'",
    );
    let places: Vec<_> = listed.lines().collect();
    let n = number(1000);
    if places.len() < 2 {
        return format!("new-window -d -n w{n} -t '$0:' cat");
    }
    let (a, b) = (places[number(places.len())], places[number(places.len())]);
    let (window, session) = (a.split('.').next().unwrap(), b.split(':').next().unwrap());
    let zoomed = ask(client, "list-windows -a -f '#{window_zoomed_flag}' -F '#{window_id}'");
    let zoomed = zoomed.lines().next().filter(|_| client.version() == Version::new(3, 4));
    match number(if places.len() > 14 { 17 } else { 23 }) {
        0 | 1 => format!("kill-pane -t '{a}'"),
        // tmux 3.4 crashes when a zoomed window is destroyed.
        2 | 3 if zoomed.is_some() => format!("resize-pane -Z -t {}", zoomed.unwrap()),
        2 => format!("unlink-window -k -t '{window}'"),
        3 if session != "$0" => format!("kill-session -t '{session}'"),
        3 | 4 => format!("rename-session -t '{session}' s{n}"),
        5 => format!("rename-window -t '{window}' 'w {n}'"),
        6 => format!("select-pane -t '{a}' -T 'title {n}'"),
        7 => format!("select-pane -t '{a}'"),
        8 => format!("select-window -t '{window}'"),
        9 => format!("resize-pane -Z -t '{a}'"),
        10 => format!("resize-pane -t '{a}' -x {} -y {}", n % 30 + 2, n % 10 + 2),
        11 => format!("resize-window -t '{window}' -x {} -y {}", n % 40 + 60, n % 20 + 20),
        12 => format!("swap-pane -s '{a}' -t '{b}'"),
        13 => format!("join-pane -s '{a}' -t '{b}'"),
        14 => format!("move-window -s '{window}' -t '{session}:{}'", n % 20 + 1),
        15 => format!("rotate-window -t '{window}'"),
        16 => format!("break-pane -d -n b{n} -s '{a}' -t '{session}:'"),
        17 => format!("link-window -d -s '{window}' -t '{session}:'"),
        18 => format!("new-session -d -s n{n} -n first cat"),
        19 => format!("new-window -n w{n} -t '{session}:' cat"),
        _ => format!("split-window {} -t '{a}' cat", ["-h", "-v"][n % 2]),
    }
}

#[test]
fn after_random_changes_by_another_client_the_changes_add_up_to_a_fresh_listing_soak() {
    for seed in 0..rounds(2, 20) {
        let tmux = TestServer::start().unwrap();
        let other = tmux.client();
        ask(other, "set -g automatic-rename off");
        let mut front = Front::of(&tmux.builder().attach("test").unwrap());
        let mut random = dice(seed as u64);
        for _ in 0..rounds(4, 10) {
            for _ in 0..25 {
                let change = random_change(other, &mut random);
                // Some cannot be done, such as a split with no room.
                let _ = other.call(Command::script(&change));
                assert!(!other.is_closed(), "seed {seed}: {change}");
            }
            let wanted = facts_from_tmux(other);
            front.until(|front| facts_from(&front.changes) == wanted);
            let tree = other.tree().unwrap();
            let listed: BTreeSet<_> = tree.panes().map(|it| (it.id, it.window, it.cols)).collect();
            let live = front.mirror.topology();
            assert_eq!(
                listed,
                live.panes.iter().map(|(id, it)| (*id, it.window, it.cols)).collect()
            );
        }
        let shown = ask(other, "list-panes -s -F '#{pane_id}'");
        front.assert_exact(other, &shown.lines().map(|id| id.parse().unwrap()).collect::<Vec<_>>());
    }
}

fn exits(front: &Front, pane: PaneId) -> Vec<Option<(Option<i32>, Option<i32>)>> {
    let exit = |change: &Change| match *change {
        Change::PaneExited { pane: ended, status } if ended == pane => {
            Some(status.map(|status| (status.code(), status.signal())))
        }
        _ => None,
    };
    front.changes.iter().filter_map(exit).collect()
}

#[test]
fn a_programs_exit_is_one_event_alone_in_a_split_or_kept() {
    let tmux = TestServer::start().unwrap();
    let client = tmux.client();
    let [alone, kept, killed] = ["exit 3", "exit 4", "kill -9 $$"]
        .map(|end| window(client, (40, 9), &format!("read x; {end}")));
    let split = ask(client, "split-window -P -F '#{pane_id}' 'read x'").parse().unwrap();
    ask(
        client,
        &format!("set -p -t {kept} remain-on-exit on ; set -p -t {killed} remain-on-exit on"),
    );
    let mut front = Front::of(client);
    let panes = [alone, split, kept, killed];
    for pane in panes {
        front.until_seeded(pane);
        enter(client, pane);
        front.until(|front| !exits(front, pane).is_empty());
    }
    front.assert_exact(client, &[kept]);

    // Some builds of tmux now and then lose a status, so what it has kept is the measure.
    let kept_by_tmux =
        |pane, field| ask(client, &format!("display -p -t {pane} '#{{{field}}}'")).parse().ok();
    let signal = kept_by_tmux(killed, "pane_dead_signal");
    let (code, signals) = (exits(&front, kept)[0], client.version() >= Version::new(3, 3));
    assert!(
        code == Some((Some(4), None)) || client.version() < Version::new(3, 4) && code.is_none()
    );
    assert!(signal == Some(9) || !signals || client.version() < Version::new(3, 4));
    ask(client, &format!("kill-pane -t {kept} ; kill-pane -t {killed}"));
    front.until(|front| panes.iter().all(|pane| !front.panes.contains_key(pane)));
    let signalled = signal.map(|signal| (None, Some(signal)));
    assert_eq!(panes.map(|pane| exits(&front, pane)), [[None], [None], [code], [signalled]]);
}

#[test]
fn a_respawned_pane_is_reported_and_seeded_again() {
    let tmux = TestServer::start().unwrap();
    let pane = window(tmux.client(), (40, 9), "echo; echo; echo old");
    let mut front = Front::of(tmux.client());
    front.until_shown(pane, "old");
    front.until_quiet();
    ask(tmux.client(), &format!("respawn-pane -k -t {pane} 'echo new; exec cat'"));
    front.next(|change| matches!(change, Change::PaneRespawned { .. }).then_some(()));
    front.until(|front| front.text(pane).trim() == "new");
}

#[test]
fn content_comes_for_the_chosen_sessions_alone() {
    let tmux = TestServer::start().unwrap();
    let client = tmux.client();
    let new = |name: &str| -> PaneId {
        let line =
            format!("new-session -d -s {name} -n w -P -F '#{{pane_id}}' 'echo {name}; exec cat'");
        ask(client, &line).parse().unwrap()
    };
    let (first, second) = (PaneId::new(0), new("second"));
    let session = client.session("second").unwrap().id();
    let with = |scope| Front::with(client, MirrorOptions::new().content(scope));
    let mut all = with(ContentScope::All);
    let (mut chosen, mut attached) =
        (with(ContentScope::Sessions(vec![session])), Front::of(client));
    let mut nothing = without_content(client);
    let third = new("third");
    all.until_shown(third, "third");
    chosen.until_shown(second, "second");
    attached.until_seeded(first);
    let seeded = [&mut all, &mut chosen, &mut attached, &mut nothing].map(|front| {
        front.next(|it| {
            matches!(*it, Change::PaneAdded { pane, .. } if pane == third).then_some(())
        });
        front.until_quiet();
        [first, second, third].map(|pane| front.seeds(pane).min(1))
    });
    assert_eq!(seeded, [[1, 1, 1], [0, 1, 0], [1, 0, 0], [0, 0, 0]]);
    assert!(ask(client, "display -p '#{client_flags}'").contains("no-output"));

    ask(client, "switch-client -t second");
    attached.next(|it| {
        matches!(*it, Change::SessionFocused { session: to } if to == session).then_some(())
    });
    attached.until_shown(second, "second");
}

#[test]
fn a_front_end_sets_its_size_and_an_observer_changes_nobodys() {
    let tmux = TestServer::start().unwrap();
    let (client, pane) = (tmux.client(), PaneId::new(0));
    let size = || ask(client, "display -p '#{window_width}x#{window_height} #{window-size}'");
    let before = size();
    let mut front = Front::of(client);
    front.until_seeded(pane);
    assert_eq!(size(), before);
    assert!(front.mirror.set_size(0, 5).is_err());
    for cols in [100, 50] {
        front.mirror.set_size(cols, 30).unwrap();
        front.until(|front| front.screen(pane).size().1.get() == cols);
        Front::of(client).until_seeded(pane);
        assert_eq!(size(), format!("{cols}x30 latest"));
    }
}

#[test]
fn a_dropped_mirror_leaves_no_client_and_its_subscription_never_shows() {
    let tmux = TestServer::start().unwrap();
    let (client, events) = (tmux.client(), tmux.client().events().unwrap());
    let mut front = Front::of(client);
    ask(client, "select-pane -T unannounced");
    front.until(|front| front.mirror.topology().panes.values().any(|it| it.title == "unannounced"));
    drop(front);
    assert_eq!(ask(client, "list-clients").lines().count(), 1);
    ask(client, "rename-session last");
    next_event(&events, |event| {
        let Event::Notification { notification, .. } = event else { return None };
        let shown = format!("{notification:?}");
        assert!(!shown.starts_with("Subscription"));
        shown.starts_with("SessionRenamed").then_some(())
    });
}

#[test]
fn changes_can_be_awaited_and_selected_and_end_with_closed() {
    let tmux = TestServer::start().unwrap();
    let mirror = tmux.client().mirror().unwrap();
    let first = futures_lite::future::block_on(mirror.recv_async()).unwrap();
    assert!(matches!(first, Change::SessionAdded { name, .. } if name == "test"));
    crossbeam_channel::select! {
        recv(mirror) -> change => assert!(matches!(change, Ok(Change::WindowAdded { .. }))),
        default(crate::support::PATIENCE) => panic!("no second change"),
    }
    drop(tmux);
    assert!(matches!(mirror.iter().last(), Some(Change::Closed { .. })));
}
