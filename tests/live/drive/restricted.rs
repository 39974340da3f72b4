use std::time::Duration;

use tmux_control::{
    Client, Delivery, Direction, ErrorKind, Expect, PaneId, Policy, TestServer, Toolset,
};

use super::{Shown, elsewhere, window};
use crate::support::PATIENCE;

/// How each operation on an idle shell ends: `None` for success.
fn outcomes(client: &Client, pane: PaneId) -> [Option<ErrorKind>; 6] {
    let pane = client.pane(pane);
    let any_cursor = "c1-0-0-0".parse().unwrap();
    [
        pane.output_cursor().err(),
        pane.screen().err(),
        pane.wait_for("", PATIENCE).err(),
        pane.read_since(any_cursor).err(),
        pane.run("true", PATIENCE).err(),
        pane.send_message("true", PATIENCE).err(),
    ]
    .map(|error| error.map(|error| error.kind()))
}

#[test]
fn each_call_is_one_operation_with_its_own_name_and_toolset() {
    let tmux = TestServer::start().unwrap();
    let pane = window(&tmux, &["sh"]).id();
    let refused = Some(ErrorKind::Refused);
    let reader = tmux.client().restrict(Policy::new().allow([Toolset::Inspect]));
    assert_eq!(outcomes(&reader, pane), [None, None, None, None, refused, refused]);
    let runner = tmux.client().restrict(Policy::new().allow_operations(["run"]).unwrap());
    assert_eq!(outcomes(&runner, pane), [refused, refused, refused, refused, None, refused]);
}

#[test]
fn a_bound_client_drives_its_own_session_and_no_other() {
    let tmux = TestServer::start().unwrap();
    let (own, foreign) = (elsewhere(&tmux, &["bash", "--norc"]), window(&tmux, &["sh"]));
    foreign.output_cursor().unwrap();
    let policy = Policy::new().allow([Toolset::Inspect, Toolset::Execute]);
    let agent = tmux.client().restrict(policy.bind(own.info().unwrap().session));
    assert_eq!(outcomes(&agent, own.id()), [None; 6]);
    assert_eq!(outcomes(&agent, foreign.id()), [Some(ErrorKind::Refused); 6]);

    let pane = agent.pane(own.id());
    let answer = Expect::from("42").since(pane.output_cursor().unwrap());
    assert_eq!(pane.send_message("echo $((6*7))", PATIENCE).shown(), Delivery::Reacted);
    assert_eq!(pane.wait_for_output(answer, PATIENCE).shown().wanted(), Some(0));
}

#[test]
fn a_bound_run_whose_pane_leaves_the_session_does_not_say_that_the_shell_exited() {
    let tmux = TestServer::start().unwrap();
    let (own, outside) = (window(&tmux, &["sh"]), elsewhere(&tmux, &["cat"]));
    let policy = Policy::new().allow([Toolset::Execute]).bind(tmux.client().attached_session());
    let agent = tmux.client().restrict(policy);
    let task = agent.pane(own.id()).run_async("echo $((6*7))up; sleep 600", PATIENCE);
    own.wait_for("42up", PATIENCE).shown();
    own.output_cursor().unwrap();
    own.join(Direction::Right, outside.id()).unwrap();
    let error = futures_lite::future::block_on(task).unwrap_err();
    assert_eq!((error.kind(), error.may_have_run()), (ErrorKind::PaneUnavailable, true));
    assert_eq!(error.printed().unwrap().text(), "42up\n");
}

#[test]
fn a_failed_run_or_message_shows_the_screen_only_to_a_client_that_may_read_it() {
    let tmux = TestServer::start().unwrap();
    let pane = window(&tmux, &["sh", "-c", "echo secret; exec cat"]);
    pane.wait_for("secret", PATIENCE).shown();
    let runner = Policy::new().allow([Toolset::Execute]);
    for (policy, shown) in [(runner.clone(), false), (runner.allow([Toolset::Inspect]), true)] {
        let pane = tmux.client().restrict(policy).pane(pane.id());
        let errors = [
            pane.run("true", Duration::ZERO).unwrap_err(),
            pane.send_message("hello", Duration::ZERO).unwrap_err(),
        ];
        for error in errors {
            assert_eq!(error.screen().is_some(), shown, "{error}");
            assert_eq!(error.to_string().contains("secret"), shown, "{error}");
        }
    }
}
