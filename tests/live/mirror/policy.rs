//! The mirror of a restricted client.

use rustix::process::{Signal, kill_process};
use tmux_control::{
    Change, Client, ContentScope, ErrorKind, MirrorOptions, PaneId, Policy, SessionId, TestServer,
    Toolset,
};

use super::Front;
use super::healing::reconnected;
use crate::support::{ask, process};

const OUTSIDE: PaneId = PaneId::new(0);

fn reader() -> Policy {
    Policy::new().allow([Toolset::Inspect])
}

/// A second session with two panes, each running `cat`.
fn inner_session(client: &Client) -> (SessionId, [PaneId; 2]) {
    ask(client, "new-session -d -s inner -n w cat ; split-window -t inner: cat");
    (client.session("inner").unwrap().id(), [1, 2].map(PaneId::new))
}

fn names_nothing_of(front: &Front, ids: &[&str]) {
    let told =
        format!("{:?} {:?} {:?}", front.changes, front.mirror.topology(), front.panes.keys());
    assert!(ids.iter().all(|id| !told.contains(id)), "{told}");
}

#[test]
fn a_mirror_needs_inspect_and_a_size_needs_manage() {
    let tmux = TestServer::start().unwrap();
    let excluded = reader().exclude_operations(["mirror"]).unwrap();
    for policy in [Policy::new().allow([Toolset::Execute]), excluded, reader().require_binding()] {
        let refused = tmux.client().restrict(policy).mirror().unwrap_err();
        assert_eq!(refused.refusal().unwrap().operation(), "mirror");
    }
    let mut front = Front::of(&tmux.client().restrict(reader()));
    front.until_seeded(OUTSIDE);
    assert_eq!(front.mirror.set_size(50, 10).unwrap_err().kind(), ErrorKind::Refused);
}

#[test]
fn a_client_bound_to_a_session_mirrors_that_session_alone() {
    let tmux = TestServer::start().unwrap();
    let (client, (session, [stays, leaves])) = (tmux.client(), inner_session(tmux.client()));
    let bound = client.restrict(reader().allow([Toolset::Manage]).bind(session));
    let mut front = Front::with(&bound, MirrorOptions::new().content(ContentScope::All));
    front.mirror.set_size(50, 12).unwrap();
    front.until(|front| front.seeds(leaves) > 0 && front.screen(leaves).size().1.get() == 50);
    assert_eq!(front.mirror.topology().attached, Some(session));

    ask(client, &format!("join-pane -s {leaves} -t {OUTSIDE} ; send-keys -t {leaves} secret"));
    ask(client, &format!("send-keys -t {stays} public ; select-pane -t {stays} -T titled"));
    front.until(|front| {
        assert!(!front.text(leaves).contains("secret"));
        front.text(stays).contains("public") && front.seeds(leaves) == 0
    });
    names_nothing_of(&front, &["$0", "@0", "%0"]);
    ask(client, "kill-session -t inner");
    front.next(|change| matches!(change, Change::SessionRemoved { .. }).then_some(()));
    names_nothing_of(&front, &["$0", "@0", "%0"]);
}

#[test]
fn a_client_bound_to_a_pane_learns_nothing_of_its_neighbours_and_follows_it() {
    let tmux = TestServer::start().unwrap();
    let (client, (_, [neighbour, pane])) = (tmux.client(), inner_session(tmux.client()));
    let mut front = Front::of(&client.restrict(reader().bind(pane)));
    ask(client, &format!("send-keys -t {neighbour} secret ; send-keys -t {pane} one"));
    front.until_shown(pane, "one");
    assert!(front.mirror.topology().windows.values().all(|window| window.layout.is_none()));
    ask(client, &format!("join-pane -s {pane} -t {OUTSIDE} ; send-keys -t {pane} two"));
    front.until_shown(pane, "onetwo");
    names_nothing_of(&front, &["%0", "%1", "LayoutChanged"]);
}

#[test]
fn a_policy_outlasts_an_outage_and_a_binding_ends_with_its_server() {
    let tmux = TestServer::start().unwrap();
    let (session, [pane, _]) = inner_session(tmux.client());
    let client = tmux.builder().attach("test").unwrap();
    let bound = client.restrict(reader().bind(session));
    let mut front = Front::with(&bound, MirrorOptions::new().reconnect(true));
    front.until_seeded(pane);
    kill_process(process(&client, "#{client_pid}"), Signal::KILL).unwrap();
    let (new, _) = reconnected(&mut front);
    assert!(new.pane(pane).capture().is_ok());
    assert_eq!(new.pane(pane).kill().unwrap_err().kind(), ErrorKind::Refused);
    assert_eq!(new.pane(OUTSIDE).capture().unwrap_err().kind(), ErrorKind::Refused);

    front.changes.clear();
    let _restarted = super::Restarted::after_killing(&tmux, "inner", &mut front);
    let end = front.next(|change| match change {
        Change::Closed { reason } => Some(reason.kind()),
        Change::Reconnected { .. } => panic!("the binding was taken to a new server"),
        _ => None,
    });
    assert_eq!(end, ErrorKind::Refused);
}
