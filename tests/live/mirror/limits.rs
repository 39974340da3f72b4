//! Extreme sizes and settings, and what a mirror leaves behind.

use tmux_control::{ContentScope, MirrorOptions, PaneId, Policy, TestServer, Toolset};

use super::{Front, enter, on_a_stream, window};
use crate::support::{ask, process, rounds};

#[test]
fn the_smallest_and_largest_settings_give_the_same_content() {
    let tmux = TestServer::start().unwrap();
    let client = tmux.client();
    let script = r"while read x; do seq 30; printf 'a\tb'; done";
    let panes = [(2, 2), (2000, 3), (3, 2000)].map(|size| window(client, size, script));
    let speck = window(client, (1, 1), r"while read x; do printf '中\ta\033[?1049hb'; done");
    for (history, budget) in [(usize::MAX, 0), (0, usize::MAX)] {
        let mut front = Front::with(client, MirrorOptions::new().history(history).budget(budget));
        // The emulator cannot place a wide character in a single column.
        front.floods.insert(speck);
        panes.iter().chain([&speck]).for_each(|&pane| enter(client, pane));
        front.assert_exact(client, &panes);
        let seeds = front.seeds(speck);
        front.mirror.reseed(speck);
        front.until(|front| front.seeds(speck) > seeds);
    }
}

#[test]
fn many_panes_are_all_seeded_soak() {
    let (tmux, count) = (TestServer::start().unwrap(), rounds(30, 200));
    let line = "new-window -d -n w -P -F '#{pane_id}' 'echo $TMUX_PANE.; exec cat'";
    let panes: Vec<PaneId> =
        (0..count).map(|_| ask(tmux.client(), line).parse().unwrap()).collect();
    let mut front = Front::with(tmux.client(), MirrorOptions::new().budget(1024));
    panes.into_iter().for_each(|pane| front.until_shown(pane, &format!("{pane}.")));
}

#[test]
fn a_mirror_outlives_its_client_and_takes_both_connections_with_it() {
    let tmux = TestServer::start().unwrap();
    let pane = window(tmux.client(), (40, 9), "read x; echo later");
    let mut front = Front::of(&tmux.builder().attach("test").unwrap());
    front.until_seeded(pane);
    enter(tmux.client(), pane);
    front.until_shown(pane, "later");
    drop(front);
    assert_eq!(ask(tmux.client(), "list-clients").lines().count(), 1);
}

#[test]
fn a_size_given_through_a_callers_stream_ends_with_the_mirror() {
    let tmux = TestServer::start().unwrap();
    let (client, mut child) = on_a_stream(&tmux);
    let mut front = Front::of(&client);
    front.mirror.set_size(50, 10).unwrap();
    front.until(|front| front.mirror.topology().panes[&PaneId::new(0)].cols == 50);
    drop(front);
    assert!(ask(&client, "display -p '#{client_flags}'").contains("ignore-size"));
    drop(tmux);
    child.wait().unwrap();
}

#[test]
fn a_session_that_a_callers_stream_cannot_reach_holds_up_no_other() {
    let tmux = TestServer::start().unwrap();
    let (client, mut child) = on_a_stream(&tmux);
    let mut front = Front::with(&client, MirrorOptions::new().content(ContentScope::All));
    ask(&client, "new-session -d -s next -n w 'echo here; exec cat' ; switch-client -t next");
    front.until_shown(PaneId::new(1), "here");
    drop(tmux);
    child.wait().unwrap();
}

#[test]
fn tmux_keeps_no_output_for_a_pane_that_has_left_the_mirrored_sessions() {
    const FLOOD_KIB: u64 = 24 << 10;
    for bound in [true, false] {
        let tmux = TestServer::start().unwrap();
        let client = tmux.client();
        let flood = format!("head -c {} /dev/zero", FLOOD_KIB << 10);
        let script = format!(r"read x; echo seen; read x; {flood}; printf '\033]2;done\007'");
        let pane = window(client, (40, 9), &script);
        ask(client, "new-session -d -s also -n w cat ; new-session -d -s away -n w cat");
        ask(client, &format!("linkw -d -s {pane} -t also:9 ; linkw -d -s {pane} -t away:9"));
        let sessions = ["test", "also"].map(|name| client.session(name).unwrap().id());
        let policy = Policy::new().allow([Toolset::Inspect]).bind(sessions[0]);
        let viewer = if bound { client.restrict(policy) } else { client.clone() };
        let scope = ContentScope::Sessions(sessions.into());
        let mut front = Front::with(&viewer, MirrorOptions::new().content(scope));
        front.until_seeded(pane);
        enter(client, pane);
        front.until_shown(pane, "seen");
        ask(client, "unlink-window -t test:1 ; unlink-window -t also:9");
        front.until(|front| front.mirror.topology().sessions[&sessions[0]].windows.len() == 1);

        let server = process(client, "#{pid}").as_raw_nonzero().to_string();
        let resident = || -> u64 {
            let ps = std::process::Command::new("ps").args(["-o", "rss=", "-p", &server]).output();
            String::from_utf8(ps.unwrap().stdout).unwrap().trim().parse().unwrap()
        };
        let mut watcher = Front::with(client, MirrorOptions::new().content(ContentScope::Nothing));
        let before = resident();
        enter(client, pane);
        watcher.until(|it| it.mirror.topology().panes[&pane].title == "done");
        let grown = resident().saturating_sub(before);
        assert!(grown < FLOOD_KIB / 2, "tmux grew by {grown} KiB, bound: {bound}");
    }
}
