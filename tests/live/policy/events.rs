//! What a restricted client hears.

use tmux_control::command::{Field, PauseOutput, Subscribe, SwitchClient, Unsubscribe};
use tmux_control::{Event, Events, Format, Missed, Notification, Policy, Rule, Toolset};

use super::{SECRET, World, everything, rule};
use crate::support::{PATIENCE, next_event, output_until, tmux_program};

/// Every notification before the first one for which `last` is true.
#[track_caller]
fn notifications_until(events: &Events, last: impl Fn(&Notification) -> bool) -> Vec<Notification> {
    let mut heard = Vec::new();
    next_event(events, |event| match event {
        Event::Notification { notification, .. } if last(&notification) => Some(()),
        Event::Notification { notification, .. } => {
            heard.push(notification);
            None
        }
        _ => None,
    });
    heard
}

#[test]
fn without_inspect_there_are_no_events() {
    let world = World::new();
    let client = world.host().restrict(Policy::new().allow([Toolset::Manage]));
    assert_eq!(rule(client.events()), Rule::Toolset(Toolset::Inspect));
    assert_eq!(rule(client.on_output(|_, _| {})), Rule::Toolset(Toolset::Inspect));
}

#[test]
fn a_bound_client_hears_its_own_output_whichever_session_is_attached() {
    let world = World::new();
    let (own, sibling, foreign) = (world.own[0].pane, world.own[1].pane, world.foreign[0].pane);
    let to_pane = world.host().restrict(everything().bind(own));
    for (client, unheard) in [(world.bound(), foreign), (to_pane, sibling)] {
        let (events, (sender, printers)) = (client.events().unwrap(), std::sync::mpsc::channel());
        let _listener = client.on_output(move |pane, _| sender.send(pane).unwrap()).unwrap();
        world.host().pane(unheard).send_text("noise").unwrap();
        world.host().pane(unheard).wait_for("noise", PATIENCE).unwrap();
        client.pane(own).send_text("~").unwrap();
        next_event(&events, |event| match event {
            Event::Output { pane, bytes, .. } => {
                assert_ne!(pane, unheard);
                bytes.contains(&b'~').then_some(())
            }
            _ => None,
        });
        assert!(printers.iter().take_while(|pane| *pane != own).all(|pane| pane != unheard));
    }
}

#[test]
fn a_bound_client_hears_of_its_own_session_and_of_no_other() {
    use Notification::*;
    let world = World::new();
    let events = world.bound().events().unwrap();
    let until_renamed = |name: &str| {
        world.tell(format!("rename -t '{}' {name}", world.own[0].session));
        notifications_until(
            &events,
            |it| matches!(it, SessionRenamed { name: it, .. } if it == name),
        )
    };
    let stir = |places: &[super::Place]| {
        let (second, last) = (places[1], places[2]);
        world.tell(format!(
            "selectp -t {0} ; copy-mode -t {0} ; selectw -t {1}",
            second.pane, last.window
        ));
        world.tell(format!("renamew -t {} name", last.window));
        world.tell(format!("killw -t {}", last.window));
    };
    until_renamed("start");

    stir(&world.foreign);
    world.tell(format!("rename -t {SECRET} other ; new -d -s third ; setb text"));
    drop(world.tmux.builder().attach("third").unwrap());
    assert_eq!(until_renamed("quiet"), []);

    stir(&world.own);
    let (heard, second, last) = (until_renamed("stirred"), world.own[1], world.own[2]);
    for expected in [
        WindowPaneChanged { window: second.window, pane: second.pane },
        PaneModeChanged { pane: second.pane },
        SessionWindowChanged { session: last.session, window: last.window },
        WindowRenamed { window: last.window, name: "name".into(), linked: true },
        WindowClosed { window: last.window, linked: false },
    ] {
        assert!(heard.contains(&expected), "{expected:?} in {heard:?}");
    }

    world.tell(format!("neww -d -t stirred: ; movew -d -s {} -t third:", second.window));
    until_renamed("moved");
    world.tell(format!("selectp -t {0} ; copy-mode -t {0}", world.own[0].pane));
    assert_eq!(until_renamed("end"), []);
}

#[test]
fn a_bound_client_hears_no_other_session_while_a_hook_delays_the_news_of_a_switch() {
    let world = World::new();
    let (host, own, foreign) = (world.host(), world.own[0], world.foreign[0]);
    host.call(SwitchClient(own.session)).unwrap();
    let (events, all) = (world.bound().events().unwrap(), host.events().unwrap());
    let wait = format!("{} -S #{{socket_path}} wait-for held", tmux_program().display());
    world.tell(format!("set-hook -g window-renamed {{ run-shell '{wait}' }}"));
    host.window(own.window).rename("name").unwrap();
    host.call(SwitchClient(foreign.session)).unwrap();
    host.pane(foreign.pane).send_text("noise").unwrap();
    output_until(&all, foreign.pane, b"noise");
    host.pane(own.pane).send_text("^").unwrap();
    next_event(&events, |event| match event {
        Event::Output { pane, bytes, .. } => {
            assert_ne!(pane, foreign.pane);
            bytes.contains(&b'^').then_some(())
        }
        _ => None,
    });
    world.tell("wait-for -S held");
}

#[test]
fn events_end_when_tmux_moves_their_connection_out_of_the_bound_session() {
    let world = World::new();
    let events = world.bound().events().unwrap();
    world.tell("set -t own: detach-on-destroy off ; kill-session -t own");
    world.host().pane(world.foreign[0].pane).send_text("noise").unwrap();
    next_event(&events, |event| match event {
        Event::Output { pane, .. } if pane == world.foreign[0].pane => panic!("{event:?}"),
        _ => matches!(event, Event::Closed { .. }).then_some(()),
    });
}

#[test]
fn a_restricted_client_neither_hears_nor_ends_the_subscriptions_of_others() {
    let world = World::new();
    let (host, pane) = (world.host(), world.foreign[1].pane);
    let client = host.restrict(everything());
    let (theirs, ours) = (host.events().unwrap(), client.events().unwrap());
    host.call(Subscribe::format("name", pane, Format::new("#{TOKEN}"))).unwrap();
    client.call(Unsubscribe::named("name")).unwrap();
    let next_value = |events| {
        next_event(events, |event| match event {
            Event::Notification {
                notification: Notification::SubscriptionChanged { name, value, .. },
                ..
            } => Some((name, String::from_utf8(value).unwrap())),
            _ => None,
        })
    };
    assert_eq!(next_value(&theirs), ("name".into(), SECRET.into()));
    client.call(Subscribe::field("name", pane, Field::PaneId)).unwrap();
    assert_eq!(next_value(&ours), ("name".into(), pane.to_string()));
}

#[test]
fn a_bound_clients_subscriptions_and_pauses_act_where_its_events_come_from() {
    let world = World::new();
    let (bound, pane) = (world.bound(), world.own[0].pane);
    let events = bound.events().unwrap();
    bound.call(Subscribe::field("id", pane, Field::PaneId)).unwrap();
    notifications_until(&events, |it| matches!(it, Notification::SubscriptionChanged { .. }));
    bound.call(PauseOutput(pane)).unwrap();
    let missed = next_event(&events, |event| match event {
        Event::Gap { missed, .. } => Some(missed),
        _ => None,
    });
    assert_eq!(missed, Missed::Paused { pane });
}
