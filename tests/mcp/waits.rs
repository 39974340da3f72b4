//! The tools that wait.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::agent::{Agent, PATIENCE, assert_has, text};

fn run(agent: &Agent, command: &str) -> Value {
    agent.ok(
        "run_shell_command",
        json!({"pane": "%0", "command": command, "suppress_history": true}),
    )
}

fn enter(agent: &Agent, line: &str) {
    agent.ok("send_keys", json!({"pane": "%0", "text": line, "enter": true}));
}

#[test]
fn a_run_gives_the_status_and_the_newest_output() {
    let agent = Agent::at_work();
    assert_eq!(
        run(&agent, "cd /usr; echo out; echo err >&2; (exit 3)"),
        json!({"pane": "%0", "outcome": "completed", "exit_status": 3, "output": "out\nerr\n",
               "dropped": 0, "bytes": 10, "truncated": false})
    );
    assert_eq!(run(&agent, "pwd")["output"], "/usr\n");

    let long = run(&agent, "seq -f %07g 20000");
    assert_has(&long, json!({"truncated": true, "dropped": 20000 - 8192, "bytes": 20000 * 9}));
    assert!(text(&long["output"]).ends_with("\n0020000\n"));
    assert_has(&run(&agent, "exit 4"), json!({"outcome": "pane_closed", "exit_status": 4}));
}

#[test]
fn a_run_that_passes_its_deadline_goes_on() {
    let agent = Agent::at_work();
    let arguments =
        json!({"pane": "%0", "command": "echo begun; head -n 1; echo ended", "seconds": 3});
    let ran = agent.ok("run_shell_command", arguments);
    assert_has(&ran, json!({"outcome": "deadline", "exit_status": null, "output": "begun\n"}));

    let busy = agent.fails(
        "run_shell_command",
        json!({"pane": "%0", "command": "true"}),
        "pane_unavailable",
    );
    assert_has(&busy, json!({"retry_safe": true, "partial_effect": false}));
    enter(&agent, "go");
    assert_eq!(
        agent.ok("wait_for_text", json!({"pane": "%0", "patterns": ["ended"]}))["outcome"],
        "matched"
    );
}

#[test]
fn a_wait_sees_an_answer_that_came_before_it_began_but_only_once() {
    let agent = Agent::at_work();
    enter(&agent, "echo Answer $((6 * 7))");
    // A prompt after the answer means that its line is complete.
    let pane = agent.pane("%0");
    pane.wait_for("Answer 42\n$", PATIENCE).unwrap();
    let wait =
        json!({"pane": "%0", "patterns": ["never", r"answer \d+"], "regex": true, "seconds": 1});
    let found = agent.ok("wait_for_text", wait.clone());
    assert_has(
        &found,
        json!({"outcome": "matched", "matched_index": 1, "matched_pattern": r"answer \d+"}),
    );
    assert!(text(&found["text"]).contains("Answer 42"));
    assert_eq!(found["printed_earlier"], true);
    assert_has(
        &agent.ok("wait_for_text", wait),
        json!({"outcome": "deadline", "matched_index": null}),
    );
}

#[test]
fn a_wait_after_a_run_sees_its_background_job_and_not_its_own_output() {
    let agent = Agent::at_work();
    agent.shell("%0", "mkfifo gate; echo old; (cat gate; echo later) &");
    agent.progress.try_iter().for_each(drop);
    let wait = agent.begin("wait_for_text", json!({"pane": "%0", "patterns": ["old", "later"]}));
    agent.progress.recv_timeout(PATIENCE).unwrap();
    std::fs::write(agent.home.path("gate"), "").unwrap();
    let found = agent.finish(wait).unwrap();
    assert_has(&found, json!({"matched_pattern": "later", "printed_earlier": false}));
}

#[test]
fn the_echo_of_input_is_no_match_and_a_stop_ends_the_wait() {
    let agent = Agent::at_work();
    enter(&agent, "false && echo built || echo failed");
    let found =
        agent.ok("wait_for_text", json!({"pane": "%0", "patterns": ["built"], "stop": ["failed"]}));
    assert_has(
        &found,
        json!({"outcome": "stopped", "matched_index": 0, "matched_pattern": "failed"}),
    );
}

#[test]
fn a_wait_reports_progress_holds_up_nothing_and_ends_with_its_pane() {
    let agent = Agent::at_work();
    agent.ok("split_window", json!({"pane": "%0"}));
    let wait = agent
        .begin("wait_for_text", json!({"pane": "%1", "patterns": ["never"], "seconds": u64::MAX}));
    let [first, second] = [(); 2].map(|()| agent.progress.recv_timeout(PATIENCE).unwrap());
    assert!(first < second);
    assert_eq!(agent.shell("%0", "echo meanwhile"), "meanwhile\n");
    agent.ok("kill_pane", json!({"pane": "%1"}));
    assert_eq!(agent.finish(wait).unwrap()["outcome"], "pane_closed");
}

#[test]
fn a_cancelled_run_gives_up_its_turn_at_the_pane() {
    let agent = Agent::at_work();
    // Before 3.7, tmux crashes if a client arrives while the run causes a notification.
    let pane = agent.pane("%0");
    let endless = agent.begin(
        "run_shell_command",
        json!({"pane": "%0", "command": "echo be''gun; cat", "seconds": 600}),
    );
    pane.wait_for("begun", PATIENCE).unwrap();
    agent.block_on(endless.cancel(None)).unwrap();
    // With the first run still waiting, this one would queue behind it until its own deadline.
    agent.fails("run_shell_command", json!({"pane": "%0", "command": "true"}), "pane_unavailable");
}

#[test]
fn a_channel_is_waited_for_and_signalled() {
    let agent = Agent::at_work();
    let waited = agent.ok("wait_for_channel", json!({"channel": "quiet", "seconds": 1}));
    assert_eq!(waited, json!({"channel": "quiet", "outcome": "deadline"}));

    let wait = agent.begin("wait_for_channel", json!({"channel": "a b;", "seconds": 600}));
    agent.ok("signal_channel", json!({"channel": "a b;"}));
    assert_eq!(agent.finish(wait).unwrap()["outcome"], "signalled");
}

#[test]
fn a_cancelled_wait_does_not_use_up_the_signal() {
    let agent = Agent::at_work();
    agent.progress.try_iter().for_each(drop);
    let wait = agent.begin("wait_for_channel", json!({"channel": "done", "seconds": 600}));
    agent.progress.recv_timeout(PATIENCE).unwrap();
    agent.block_on(wait.cancel(None)).unwrap();
    agent.shell("%0", "true");
    agent.ok("signal_channel", json!({"channel": "done"}));
    assert_eq!(agent.ok("wait_for_channel", json!({"channel": "done"}))["outcome"], "signalled");
}

#[test]
fn the_program_ends_with_its_client_even_in_mid_wait() {
    let mut agent = Agent::at_work();
    agent.progress.try_iter().for_each(drop);
    let _text =
        agent.begin("wait_for_text", json!({"pane": "%0", "patterns": ["never"], "seconds": 600}));
    let _signal = agent.begin("wait_for_channel", json!({"channel": "never", "seconds": 600}));
    agent.progress.recv_timeout(PATIENCE).unwrap();
    assert!(agent.leave().success());
    assert_eq!(agent.tmux().clients().unwrap().len(), 1);
}

#[test]
fn waits_and_cursors_outlast_the_session_that_the_program_was_attached_to() {
    let agent = Agent::at_work();
    agent.ok("create_session", json!({"name": "other"}));
    agent.shell("%1", "mkfifo gate; (cat gate; echo later) &");
    let cursor = agent.ok("capture_since", json!({"pane": "%1"}))["cursor"].clone();
    let wait_in = |pane| {
        agent.begin("wait_for_text", json!({"pane": pane, "patterns": ["later"], "seconds": 600}))
    };
    agent.progress.try_iter().for_each(drop);
    let [doomed, elsewhere] = ["%0", "%1"].map(wait_in);
    let signal = agent.begin("wait_for_channel", json!({"channel": "go", "seconds": 600}));
    while agent.progress.recv_timeout(PATIENCE).unwrap() < 2.0 {}

    let outside = agent.home.tmux().attach("other").unwrap();
    outside.session("work").unwrap().kill().unwrap();
    assert_eq!(agent.finish(doomed).unwrap()["outcome"], "pane_closed");
    std::fs::write(agent.home.path("gate"), "").unwrap();
    assert_eq!(agent.finish(elsewhere).unwrap()["outcome"], "matched");
    let since = agent.ok("capture_since", json!({"pane": "%1", "cursor": cursor}));
    assert!(since["missed"] == false && text(&since["text"]).contains("later"), "{since}");

    agent.progress.try_iter().for_each(drop);
    agent.progress.recv_timeout(PATIENCE).unwrap();
    agent.progress.recv_timeout(PATIENCE).unwrap();
    agent.ok("signal_channel", json!({"channel": "go"}));
    assert_eq!(agent.finish(signal).unwrap()["outcome"], "signalled");
}

#[test]
fn a_wait_on_the_servers_last_pane_says_that_it_closed() {
    let agent = Agent::at_work();
    agent.progress.try_iter().for_each(drop);
    let wait = agent.begin("wait_for_text", json!({"pane": "%0", "patterns": ["never"]}));
    agent.progress.recv_timeout(PATIENCE).unwrap();
    enter(&agent, "exit");
    assert_eq!(agent.finish(wait).unwrap()["outcome"], "pane_closed");
}

#[test]
fn what_is_printed_between_two_waits_is_not_lost() {
    let agent = Agent::at_work();
    agent.ok("split_window", json!({"pane": "%0"}));
    let wait = json!({"pane": "%1", "patterns": ["42!"], "seconds": 1});
    assert_eq!(agent.ok("wait_for_text", wait.clone())["outcome"], "deadline");
    agent.pane("%1").run("echo $((6 * 7))!", PATIENCE).unwrap();
    assert_eq!(agent.ok("wait_for_text", wait)["outcome"], "matched");
}

#[test]
fn a_killed_program_leaves_no_process_waiting_on_a_channel() {
    let agent = Agent::at_work();
    let (home, channel) = (agent.home.clone(), format!("orphan-{}", std::process::id()));
    let await_waiter = |wanted: bool| {
        let began = Instant::now();
        let list = || Command::new("ps").args(["-Aww", "-o", "args="]).output().unwrap().stdout;
        while String::from_utf8_lossy(&list()).contains(&channel) != wanted {
            assert!(began.elapsed() < PATIENCE, "a waiter was to exist: {wanted}");
            // Nothing announces the end of another's child.
            std::thread::sleep(Duration::from_millis(50));
        }
    };
    agent.progress.try_iter().for_each(drop);
    let _wait = agent.begin("wait_for_channel", json!({"channel": channel, "seconds": 600}));
    agent.progress.recv_timeout(PATIENCE).unwrap();
    await_waiter(true);
    drop(agent);
    await_waiter(false);
    assert!(home.tmux().server_is_running().unwrap());
}
