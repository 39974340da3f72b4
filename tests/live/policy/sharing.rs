//! Windows that the bound session shares with another.

use tmux_control::command::{RenameWindow, SetClientSize, SetHistoryLimit};
use tmux_control::{Client, Command, Direction, ErrorKind, NewWindow, Policy, Rule, Toolset};

use super::{NOWHERE, Place, SECRET, World, rule};
use crate::support::tmux_program;

#[track_caller]
fn assert_read_only(bound: &Client, place: Place) {
    let (window, pane) = (bound.window(place.window), bound.pane(place.pane));
    assert_eq!(pane.info().unwrap().session, place.session);
    window.select().unwrap();
    assert_eq!(rule(window.kill()), Rule::Shared);
    assert_eq!(rule(window.rename("name")), Rule::Shared);
    assert_eq!(rule(pane.kill()), Rule::Shared);
    assert_eq!(rule(pane.zoom(true)), Rule::Shared);
    assert_eq!(rule(pane.split(Direction::Down)), Rule::Shared);
    assert_eq!(rule(pane.send_text("x")), Rule::Shared);
    assert_eq!(rule(pane.paste("x")), Rule::Shared);
    assert_eq!(rule(bound.call(SetHistoryLimit(Some(place.session), 1))), Rule::Shared);
    assert_eq!(rule(bound.call(SetClientSize::new(20, 5))), Rule::Shared);
}

#[test]
fn a_linked_window_can_be_read_and_unlinked_and_not_changed() {
    let world = World::new();
    let (bound, linked, foreign) = (world.bound(), world.own[0], world.foreign[0]);
    world.tell(format!("linkw -d -s {} -t {SECRET}:", linked.window));
    let before = world.state_of(foreign.session);
    assert_read_only(&bound, linked);
    assert_eq!(rule(bound.pane(world.own[2].pane).swap(linked.pane)), Rule::Shared);
    // The shared window is the current one, on which tmux falls back.
    for stray in [foreign, NOWHERE] {
        assert_eq!(rule(bound.pane(stray.pane).set_title("title")), Rule::Outside);
        assert_eq!(rule(bound.window(stray.window).rename("name")), Rule::Outside);
    }
    bound.window(world.own[2].window).rename("name").unwrap();
    bound.window(linked.window).unlink_from(linked.session).unwrap();
    assert_eq!(rule(bound.pane(linked.pane).capture()), Rule::Outside);
    assert_eq!(world.state_of(foreign.session), before);
}

#[test]
fn a_session_in_a_group_can_change_nothing_that_the_group_shares() {
    let world = World::new();
    let (bound, own) = (world.bound(), world.own[0]);
    let twin = world.tell("new -dP -F '#{session_id}' -s twin -t own").parse().unwrap();
    let (before, session) = (world.state_of(twin), bound.session_by_id(own.session));
    assert_read_only(&bound, own);
    assert_eq!(rule(session.new_window(NewWindow::new())), Rule::Shared);
    assert_eq!(rule(bound.window(own.window).move_to(own.session)), Rule::Shared);
    assert_eq!(rule(bound.window(own.window).unlink_from(own.session)), Rule::Shared);
    session.rename("renamed").unwrap();
    assert_eq!(world.state_of(twin), before);

    world.tell("kill-session -t twin");
    session.new_window(NewWindow::new()).unwrap().rename("name").unwrap();
}

#[test]
fn a_window_is_not_taken_for_shared_because_of_a_pending_notification() {
    let world = World::new();
    let (bound, own) = (world.bound(), world.own[0]);
    for pending in bound.batch((0..20).map(|n| RenameWindow::new(own.window, format!("name{n}")))) {
        pending.wait().unwrap();
    }
}

#[test]
fn a_link_counts_whatever_the_other_session_is_named() {
    let world = World::new();
    let (bound, foreign) = (world.bound(), world.foreign[0]);
    world.tell(format!("linkw -d -s {} -t own:", foreign.window));
    for name in ["own,own", "0", ""] {
        // Some versions refuse an empty name.
        let rename = Command::new("rename").args(["-t", &foreign.session.to_string(), name]);
        assert!(world.host().call(rename).is_ok() || name.is_empty());
        assert_eq!(rule(bound.pane(foreign.pane).send_text("x")), Rule::Shared, "{name}");
    }
}

#[test]
fn input_that_is_refused_part_of_the_way_through_says_that_some_was_sent() {
    let world = World::new();
    let own = world.own[0];
    world
        .tell(format!("set-hook -g after-paste-buffer 'linkw -d -s {} -t {SECRET}:9'", own.window));
    let error = world.bound().pane(own.pane).send_bytes([b'\n'; 40_000]).unwrap_err();
    assert!(error.may_have_run());
    assert_eq!(rule(Err::<(), _>(error)), Rule::Shared);
    assert_eq!(world.tell("lsb -F '#{buffer_name}'"), "copied");
}

#[test]
fn killing_the_bound_session_leaves_a_linked_window_as_it_was() {
    let world = World::new();
    let (own, foreign) = (world.own[0], world.foreign[0]);
    world.tell(format!("linkw -d -s {} -t own: ; resizep -Z -t {}", foreign.window, foreign.pane));
    world.tell(format!("resizep -Z -t {}", own.pane));
    let before = world.state_of(foreign.session);
    world.bound().session_by_id(own.session).kill().unwrap();
    assert_eq!(world.state_of(foreign.session), before);
}

#[test]
fn unlinking_does_not_destroy_a_window_whose_notification_is_pending() {
    let world = World::new();
    let own = world.own[0];
    let manager = world.host().restrict(Policy::new().allow([Toolset::Manage]).bind(own.session));
    let wait = format!("{} -S #{{socket_path}} wait-for held", tmux_program().display());
    world.tell(format!("set-hook -w -t {} window-renamed {{ run-shell '{wait}' }}", own.window));
    let window = manager.window(own.window);
    window.rename("first").and_then(|()| window.rename("second")).unwrap();
    assert_eq!(window.unlink_from(own.session).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(world.host().window(own.window).info().unwrap().name, "second");
    world.tell(format!("set-hook -wu -t {} window-renamed ; wait-for -S held", own.window));
}
