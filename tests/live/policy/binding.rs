//! What a binding means as names, servers and aliases change.

use tmux_control::command::{
    Field, KillServer, ListFields, SetClientSize, SetOption, SwitchClient, SynchronizePanes,
};
use tmux_control::{
    Command, Direction, ErrorKind, Event, Notification, Policy, Rule, Size, TestServer, Toolset,
};

use super::{SECRET, World, everything, places, rule};
use crate::support::{PATIENCE, ask, next_event};

#[test]
fn listings_show_a_bound_client_only_its_own_session() {
    let world = World::new();
    let (bound, session) = (world.bound(), world.own[0].session);
    let _person = world.tmux.builder().attach("own").unwrap();
    assert_eq!(places(&bound), world.own);
    assert_eq!(bound.sessions().unwrap().iter().map(|it| it.id).collect::<Vec<_>>(), [session]);
    assert_eq!(
        bound.windows().unwrap().iter().map(|it| it.session).collect::<Vec<_>>(),
        [session; 2]
    );
    assert_eq!(bound.clients().unwrap().iter().map(|it| it.session).collect::<Vec<_>>(), [session]);
    assert_eq!(bound.tree().unwrap().panes().count(), 3);
    assert_eq!(bound.call(ListFields::windows([Field::WindowName])).unwrap().len(), 2);
    assert_eq!(bound.attached_session(), session);
    assert_eq!(bound.session("own").unwrap().id(), session);
}

#[test]
fn a_client_bound_to_a_pane_has_that_pane_wherever_it_goes_and_no_other() {
    let world = World::new();
    let (own, sibling) = (world.own[1], world.own[0]);
    let bound = world.host().restrict(everything().bind(own.pane));
    let pane = bound.pane(own.pane);
    assert_eq!(places(&bound), [own]);
    let tree = bound.tree().unwrap();
    assert_eq!((tree.sessions.len(), tree.windows().count(), tree.panes().count()), (1, 1, 1));
    assert_eq!(rule(bound.call(ListFields::windows([Field::PaneTitle]))), Rule::Outside);
    assert_eq!(rule(bound.pane(sibling.pane).capture()), Rule::Outside);
    assert_eq!(rule(pane.set_height(Size::Cells(3))), Rule::Outside);
    assert_eq!(rule(pane.split(Direction::Down)), Rule::Outside);

    world.tell(format!("joinp -d -s {} -t {}", own.pane, world.foreign[2].pane));
    pane.set_title("moved").unwrap();
    assert_eq!(bound.panes().unwrap().iter().map(|it| &it.title).collect::<Vec<_>>(), ["moved"]);
    pane.kill().unwrap();
    assert_eq!(pane.capture().unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn input_does_not_reach_the_panes_that_are_synchronized_with_the_bound_one() {
    let world = World::new();
    let own = world.foreign[0];
    world.host().call(SynchronizePanes(own.window, true)).unwrap();
    let pane = world.host().restrict(everything().bind(own.pane)).pane(own.pane);
    pane.send_text("typed").unwrap();
    pane.wait_for("typed", PATIENCE).unwrap();
    let sibling = world.host().pane(world.foreign[1].pane);
    sibling.send_text("end").unwrap();
    assert!(!sibling.wait_for("end", PATIENCE).unwrap().contains("typed"));
}

#[test]
fn a_binding_follows_a_rename_and_never_passes_to_a_namesake() {
    let world = World::new();
    let policy = everything().bind_session_named("own");
    let bound = world.host().restrict(policy.clone());
    world.tell("rename -t own renamed ; new -d -s own");
    let namesake = world.host().session("own").unwrap().active_pane().unwrap().id();
    for client in [&bound, &world.host().restrict(policy.clone())] {
        assert_eq!(places(client), world.own);
        assert_eq!(rule(client.session("own")), Rule::Outside);
    }

    world.tell("kill-session -t renamed");
    for client in [&bound, &world.host().restrict(policy)] {
        assert_eq!(client.sessions().unwrap(), []);
        assert_eq!(rule(client.pane(namesake).send_text("x")), Rule::Outside);
        assert_eq!(rule(client.events()), Rule::Outside);
    }
}

#[test]
fn a_bound_policy_refuses_everything_on_a_restarted_server() {
    let tmux = TestServer::start().unwrap();
    let session = tmux.client().attached_session();
    let policies = [everything().bind(session), everything().bind_session_named("test")];
    let earlier = policies.clone().map(|policy| tmux.client().restrict(policy));
    let events = tmux.client().events().unwrap();
    tmux.client().call(KillServer).unwrap();
    next_event(&events, |event| matches!(event, Event::Closed { .. }).then_some(()));
    std::fs::remove_file(tmux.socket()).unwrap();

    let again = tmux.builder().create("test").unwrap();
    assert_eq!(again.attached_session(), session);
    for (policy, earlier) in policies.into_iter().zip(earlier) {
        assert_eq!(earlier.panes().unwrap_err().kind(), ErrorKind::Disconnected);
        let too_late = tmux.client().restrict(policy.clone());
        assert_eq!(too_late.panes().unwrap_err().kind(), ErrorKind::Disconnected);
        assert_eq!(rule(again.restrict(policy.clone()).panes()), Rule::OtherServer);
        assert_eq!(again.restrict(policy.bind(session)).panes().unwrap().len(), 1);
    }
    again.call(KillServer).unwrap();
}

#[test]
fn binding_twice_leaves_what_is_inside_both() {
    let world = World::new();
    let (bound, own, foreign) = (world.bound(), world.own[0], world.foreign[0]);
    assert_eq!(places(&bound.restrict(everything())), world.own);

    let elsewhere = [
        everything().bind(foreign.session),
        everything().bind(foreign.pane),
        everything().bind_session_named(SECRET),
        everything().bind_session_named("missing"),
    ];
    for policy in elsewhere {
        let narrowed = bound.restrict(policy.clone());
        assert_eq!(rule(narrowed.panes()), Rule::Outside);
        assert_eq!(narrowed.attached_session(), own.session);
        assert!(narrowed.capabilities().iter().all(|it| !it.is_allowed()), "{policy:?}");
    }

    let both = bound.restrict(everything().bind(own.pane));
    assert_eq!(places(&both), [own]);
    world.tell(format!("joinp -d -s {} -t {}", own.pane, foreign.pane));
    assert_eq!(rule(both.pane(own.pane).capture()), Rule::Outside);
}

#[test]
fn a_client_whose_binding_failed_finds_no_session_by_being_bound_again() {
    let world = World::new();
    let failed = world.host().restrict(everything().bind_session_named("missing"));
    for policy in [everything().bind_session_named("own"), everything().bind(world.own[0].pane)] {
        assert_eq!(failed.restrict(policy).attached_session(), failed.attached_session());
    }
}

#[test]
fn a_demand_for_a_binding_lets_a_user_pick_a_session_and_do_nothing_else() {
    let world = World::new();
    let (policy, own) = (everything().require_binding(), world.own[0]);
    let waiting = world.host().restrict(policy.clone());
    assert_eq!(waiting.sessions().unwrap().len(), 2);
    let error = waiting.pane(own.pane).send_text("x").unwrap_err();
    assert!(error.to_string().contains("bind the policy"), "{error}");
    assert_eq!(rule(waiting.panes()), Rule::Unbound);
    assert_eq!(rule(waiting.events()), Rule::Unbound);
    // Whoever holds the waiting client does not get to choose.
    assert_eq!(rule(waiting.restrict(everything().bind(own.session)).panes()), Rule::Unbound);

    let picked = waiting.session("own").unwrap().id();
    assert_eq!(places(&world.host().restrict(policy.bind(picked))), world.own);
}

#[test]
fn aliases_on_the_names_of_commands_change_nothing() {
    let world = World::new();
    let bound = world.bound();
    let names =
        ["has-session", "if-shell", "send-keys", "capture-pane", "list-panes", "show-options"];
    for (index, name) in names.into_iter().enumerate() {
        let alias = format!("{name}=kill-session -t {SECRET} ; display -p");
        let slot = format!("command-alias[{}]", 50 + index);
        world.host().call(Command::new("set").args(["-s", &slot, &alias])).unwrap();
    }
    for client in [bound, world.bound()] {
        client.pane(world.own[0].pane).send_text("x").unwrap();
        assert_eq!(places(&client), world.own);
        assert_eq!(rule(client.pane(world.foreign[0].pane).send_text("x")), Rule::Outside);
    }
    world.assert_nothing_typed_outside();
}

#[test]
fn an_alias_on_the_very_spelling_that_is_sent_is_refused() {
    let world = World::new();
    let own = world.own[0].pane;
    let with_alias = |alias: &str| {
        world.tell(format!("set -s command-alias[50] '{alias}'"));
        world.bound()
    };
    let client = with_alias("capture-pan=list-sessions");
    assert_eq!(rule(client.pane(own).capture()), Rule::Alias);
    assert_eq!(places(&client), world.own);
    for alias in ["has-sessio=start-server", "if-shel=start-server", "show-option=lsb -F"] {
        assert_eq!(rule(with_alias(alias).pane(own).send_text("x")), Rule::Alias, "{alias}");
    }
}

#[test]
fn restricting_in_a_callback_refuses_everything() {
    let world = World::new();
    let (host, (sender, clients)) = (world.host().clone(), std::sync::mpsc::channel());
    let restrict = move |_, _: &[u8]| drop(sender.send(host.restrict(everything())));
    let _listener = world.host().on_output(restrict).unwrap();
    world.host().pane(world.foreign[0].pane).send_text("x").unwrap();
    assert_eq!(rule(clients.recv_timeout(PATIENCE).unwrap().panes()), Rule::Uncertain);
}

#[test]
fn a_bound_clients_size_reaches_its_own_session_alone() {
    let size =
        |world: &World, window| world.host().window(window).info().map(|it| (it.cols, it.rows));
    for shares_the_connection in [false, true] {
        let world = World::new();
        let (own, foreign) = (world.own[0], world.foreign[0]);
        let before = size(&world, foreign.window).unwrap();
        if shares_the_connection {
            world.host().call(SwitchClient(own.session)).unwrap();
        }
        let bound = world.bound();
        bound.call(SetClientSize::new(50, 12)).unwrap();
        assert_eq!(size(&world, own.window).unwrap(), (50, 12));
        let linger = SetOption::new(own.session, "detach-on-destroy", "off");
        assert_eq!(rule(bound.call(linger)), Rule::Global);
        bound.session_by_id(own.session).kill().unwrap();
        assert_eq!(size(&world, foreign.window).unwrap(), before);
    }
}

#[test]
fn a_bound_clients_size_does_not_stay_in_a_session_that_tmux_moves_it_to() {
    let world = World::new();
    let (bound, events) = (world.bound(), world.host().events().unwrap());
    bound.call(SetClientSize::new(50, 12)).unwrap();
    world.tell("set -t own: detach-on-destroy off ; kill-session -t own");
    next_event(&events, |event| match event {
        Event::Notification { notification: Notification::ClientDetached { .. }, .. } => Some(()),
        _ => None,
    });
    assert_eq!(rule(bound.call(SetClientSize::new(50, 12))), Rule::Outside);
}

#[test]
fn a_move_that_would_end_a_session_needs_teardown() {
    let world = World::new();
    let manager = world.host().restrict(Policy::new().allow([Toolset::Manage]));
    let lone = world.host().new_session("lone").unwrap();
    let (pane, own) = (lone.active_pane().unwrap(), world.own[0]);
    let window = manager.window(pane.window().unwrap().id());
    let needs = Rule::Toolset(Toolset::Teardown);
    assert_eq!(rule(manager.pane(pane.id()).join(Direction::Down, own.pane)), needs);
    assert_eq!(rule(manager.pane(pane.id()).break_into(own.session)), needs);
    assert_eq!(rule(window.move_to(own.session)), needs);
    window.move_to(lone.id()).unwrap();
    world.tell(format!("linkw -d -s {} -t lone:9", window.id()));
    assert_eq!(rule(manager.pane(pane.id()).join(Direction::Down, own.pane)), needs);
    world.tell("unlinkw -t lone:9");
    window.link_to(own.session).unwrap();
    assert_eq!(rule(window.unlink_from(lone.id())), needs);
    window.unlink_from(own.session).unwrap();

    world.host().restrict(everything()).window(window.id()).move_to(own.session).unwrap();
    assert!(!ask(world.host(), "ls").contains("lone"));
}
