use std::time::Duration;

use tmux_control::command::*;
use tmux_control::{ErrorKind, Event, Notification};

use super::{Bench, kind};
use crate::support::{ask, next_event};

fn next_value(bench: &Bench) -> (String, String) {
    next_event(&bench.events, |event| match event {
        Event::Notification {
            notification: Notification::SubscriptionChanged { name, value, .. },
            ..
        } => Some((name, String::from_utf8_lossy(value.as_ref()).into_owned())),
        _ => None,
    })
}

#[test]
fn ending_a_subscription_before_any_was_made_leaves_the_server_alive() {
    let tmux = tmux_control::TestServer::start().unwrap();
    tmux.client().call(Unsubscribe::named("never")).unwrap();
    assert_eq!(tmux.client().sessions().unwrap().len(), 1);
}

#[test]
fn a_subscription_reports_changes_until_it_ends() {
    let bench = Bench::new();
    let pane = bench.pane();
    pane.set_title("one").unwrap();
    bench.client.call(Subscribe::field("title", pane.id(), Field::PaneTitle)).unwrap();
    assert_eq!(next_value(&bench), ("title".into(), "one".into()));
    bench.client.call(Unsubscribe::named("title")).unwrap();
    pane.set_title("two").unwrap();
    let window = pane.info().unwrap().window;
    bench.client.call(Subscribe::format("z", window, Format::new("<#{pane_title}>"))).unwrap();
    assert_eq!(next_value(&bench), ("z".into(), "<two>".into()));
}

#[test]
fn a_subscription_that_would_stay_silent_or_could_crash_tmux_is_refused() {
    let bench = Bench::new();
    let foreign = bench.client.new_session("other").unwrap().active_pane().unwrap().id();
    let subscribe = |watch| bench.client.call(Subscribe::field("s", watch, Field::SessionName));
    assert_eq!(kind(subscribe(Watch::Pane(foreign))), ErrorKind::NotFound);
    for watch in [Watch::Session, Watch::AllWindows, Watch::AllPanes] {
        if bench.since(7) {
            subscribe(watch).unwrap();
            assert_eq!(next_value(&bench).1, "test");
        } else {
            assert_eq!(kind(subscribe(watch)), ErrorKind::Unsupported);
        }
    }
}

#[test]
fn this_clients_size_counts_once_it_is_given_and_fixes_no_window() {
    let bench = Bench::new();
    let window = bench.session.active_window().unwrap();
    let size = || window.info().map(|info| (info.cols, info.rows)).unwrap();
    bench.client.call(SetClientSize::new(100, 30)).unwrap();
    assert_eq!(size(), (100, 30));
    match bench.client.call(SetClientSize::new(70, 22).window(window.id())) {
        Ok(()) => assert_eq!(size(), (70, 22)),
        Err(error) => assert!(!bench.since(3) && error.kind() == ErrorKind::Unsupported),
    }
    assert_eq!(ask(&bench.client, "show -wAv window-size"), "latest");
}

#[test]
fn a_paused_pane_runs_on_and_its_output_is_not_sent() {
    let bench = Bench::new();
    let (pane, watcher) = (bench.pane(), bench.tmux.builder().attach("test").unwrap());
    let watched = watcher.events().unwrap();
    bench.client.call(PauseOutput(pane.id())).unwrap();
    pane.send_text("lost").unwrap();
    crate::support::output_until(&watched, pane.id(), b"lost");
    bench.client.call(ResumeOutput(pane.id())).unwrap();
    pane.send_text("kept").unwrap();
    assert_eq!(bench.until(&pane, "kept"), b"kept");
}

#[test]
fn a_wait_for_a_channel_holds_up_no_other_call() {
    let bench = Bench::new();
    let channel = "-a $b;";
    let waiting = bench.client.send(WaitForChannel::named(channel));
    assert_eq!(bench.client.sessions().unwrap().len(), 1);
    bench.client.call(SignalChannel::named(channel)).unwrap();
    futures_lite::future::block_on(waiting).unwrap();
}

#[test]
fn a_wait_that_timed_out_or_was_dropped_does_not_swallow_the_next_signal() {
    let bench = Bench::new();
    let hasty = bench.client.with_timeout(Duration::from_millis(200));
    assert_eq!(kind(hasty.call(WaitForChannel::named("late"))), ErrorKind::Timeout);
    drop(bench.client.send(WaitForChannel::named("dropped")));
    let channels = ["late", "dropped"];
    channels.iter().for_each(|name| bench.client.call(SignalChannel::named(name)).unwrap());
    for waiting in bench.client.batch(channels.map(WaitForChannel::named)) {
        waiting.wait().unwrap();
    }
    assert_eq!(kind(hasty.call(WaitForChannel::named("late"))), ErrorKind::Timeout);
}

#[test]
fn the_end_of_the_server_is_no_signal() {
    let bench = Bench::new();
    let hasty = bench.client.with_timeout(Duration::from_millis(200));
    assert_eq!(kind(hasty.call(WaitForChannel::named("never"))), ErrorKind::Timeout);
    let waiting = bench.client.send(WaitForChannel::named("never"));
    bench.client.call(KillServer).unwrap();
    assert_eq!(kind(waiting.wait()), ErrorKind::Disconnected);
}
