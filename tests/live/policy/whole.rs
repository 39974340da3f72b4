//! Runs, waits and mirrors, each of which is one operation of many commands.

use tmux_control::command::KillServer;
use tmux_control::{
    Change, Client, ContentScope, ErrorKind, Mirror, MirrorOptions, Policy, Rule, Toolset,
};

use super::{SECRET, World, everything, places, rule};
use crate::support::PATIENCE;

fn only(world: &World, operation: &str) -> Client {
    let policy = Policy::new().allow_operations([operation]).unwrap();
    world.host().restrict(policy.bind(world.own[0].session))
}

#[track_caller]
fn next_change<T>(mirror: &Mirror, mut pick: impl FnMut(Change) -> Option<T>) -> T {
    loop {
        if let Some(picked) = pick(mirror.recv_timeout(PATIENCE).unwrap()) {
            return picked;
        }
    }
}

#[test]
fn an_operation_allowed_by_name_needs_none_of_the_commands_that_it_is_made_of() {
    let world = World::new();
    let pane = |operation| only(&world, operation).pane(world.own[0].pane);
    let cursor = pane("read_since").output_cursor().unwrap();
    assert_eq!(pane("run").run("echo $((6 * 7))", PATIENCE).unwrap().text(), "42\n");
    pane("send_message").send_message("echo $((7 * 8))", PATIENCE).unwrap();
    pane("wait_for").wait_for("56", PATIENCE).unwrap();
    let since = tmux_control::Expect::any(["56"]).since(cursor);
    assert_eq!(pane("wait_for_output").wait_for_output(since, PATIENCE).unwrap().matched(), "56");
    assert!(pane("read_since").read_since(cursor).unwrap().text().contains("42"));
    assert_eq!(rule(pane("run").send_text("x")), Rule::Toolset(Toolset::Execute));
}

#[test]
fn a_client_bound_to_a_pane_can_run_in_it() {
    let world = World::new();
    let pane = world.own[1].pane;
    let bound = world.host().restrict(Policy::new().allow([Toolset::Execute]).bind(pane));
    assert_eq!(bound.pane(pane).run("echo here", PATIENCE).unwrap().text(), "here\n");
}

#[test]
fn a_cursor_of_the_hosts_does_not_open_a_foreign_pane() {
    let world = World::new();
    let foreign = world.foreign[0].pane;
    let cursor = world.host().pane(foreign).output_cursor().unwrap();
    assert_eq!(rule(world.bound().pane(foreign).read_since(cursor)), Rule::Outside);
}

#[test]
fn a_wait_ends_when_its_pane_leaves_the_binding_and_shows_nothing_from_outside() {
    let world = World::new();
    let (pane, (sender, looked)) = (world.own[1].pane, std::sync::mpsc::channel());
    let until = tmux_control::Until::screen("the secret", move |screen| {
        sender.send(()).unwrap();
        screen.contains(SECRET)
    });
    let wait = world.bound().pane(pane).wait_for_async(until, PATIENCE);
    looked.recv_timeout(PATIENCE).unwrap();
    world
        .tell(format!("joinp -d -s {pane} -t {} ; send -t {pane} {SECRET}", world.foreign[0].pane));
    let error = futures_lite::future::block_on(wait).unwrap_err();
    assert!([ErrorKind::PaneUnavailable, ErrorKind::Refused].contains(&error.kind()), "{error}");
    assert!(!error.to_string().contains(SECRET));
}

#[test]
fn a_mirror_holds_only_what_is_inside_the_binding() {
    let world = World::new();
    let own = world.own[0];
    let to_pane = world.host().restrict(everything().bind(own.pane));
    for (client, mark) in [(only(&world, "mirror"), b'~'), (to_pane, b'^')] {
        let inside: Vec<_> = match mark {
            b'~' => world.own.iter().map(|place| place.pane).collect(),
            _ => vec![own.pane],
        };
        let sessions = ContentScope::Sessions(vec![own.session, world.foreign[0].session]);
        for options in [MirrorOptions::new(), MirrorOptions::new().content(sessions)] {
            let mirror = client.mirror_with(options).unwrap();
            let topology = mirror.topology();
            assert_eq!(topology.panes.keys().copied().collect::<Vec<_>>(), inside);
            assert_eq!(topology.sessions.keys().collect::<Vec<_>>(), [&own.session]);
            let mut seeded = false;
            next_change(&mirror, |change| {
                let (Change::Seed { pane, bytes, .. } | Change::Output { pane, bytes, .. }) =
                    change
                else {
                    return None;
                };
                assert!(inside.contains(&pane));
                if pane == own.pane && !std::mem::replace(&mut seeded, true) {
                    for place in [world.foreign[0], world.own[1], own] {
                        world.host().pane(place.pane).send_bytes([mark]).unwrap();
                    }
                    return None;
                }
                (pane == own.pane && bytes.contains(&mark)).then_some(())
            });
        }
    }
}

#[test]
fn a_mirror_sets_a_size_only_if_its_client_may() {
    let world = World::new();
    let mirror = only(&world, "mirror").mirror().unwrap();
    assert_eq!(rule(mirror.set_size(50, 12)), Rule::Toolset(Toolset::Manage));
    let mirror = world.bound().mirror().unwrap();
    mirror.set_size(50, 12).unwrap();
    next_change(&mirror, |it| matches!(it, Change::WindowResized { cols: 50, .. }).then_some(()));
}

#[test]
fn a_mirror_that_reconnects_keeps_its_policy_and_gives_up_on_a_restarted_server() {
    let world = World::new();
    let policy = Policy::new().allow([Toolset::Inspect]).bind(world.own[0].session);
    let client = world.tmux.builder().attach("own").unwrap().restrict(policy);
    let mirror = client.mirror_with(MirrorOptions::new().reconnect(true)).unwrap();
    world.tell("detach -s own");
    let again = next_change(&mirror, |change| match change {
        Change::Reconnected { client, .. } => Some(client),
        _ => None,
    });
    assert_eq!(places(&again), world.own);
    assert_eq!(rule(again.pane(world.own[0].pane).kill()), Rule::Toolset(Toolset::Teardown));

    std::fs::remove_file(world.tmux.socket()).unwrap();
    let restarted = world.tmux.builder().create("first").unwrap();
    assert_eq!(restarted.new_session("own").unwrap().id(), world.own[0].session);
    world.host().call(KillServer).unwrap();
    let reason = next_change(&mirror, |change| match change {
        Change::Closed { reason } => Some(reason),
        Change::Reconnected { .. } => panic!("it took the new session for the bound one"),
        _ => None,
    });
    assert_eq!(rule(Err::<(), _>(reason)), Rule::OtherServer);
    restarted.call(KillServer).unwrap();
}
