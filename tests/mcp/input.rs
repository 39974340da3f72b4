//! The tools that type.

use serde_json::json;
use tmux_control::Command;

use crate::agent::{Agent, PATIENCE, assert_has};

/// Starts a program in `%0` that shows each line that it reads, as `<line>`.
fn with_reader() -> Agent {
    let agent = Agent::at_work();
    let reader = r#"stty -echo; echo re""ady; while read -r line; do echo "<$line>"; done"#;
    agent.ok("send_keys", json!({"pane": "%0", "text": reader, "enter": true}));
    expect(&agent, "ready");
    agent
}

#[track_caller]
fn expect(agent: &Agent, text: &str) {
    agent.pane("%0").wait_for(text, PATIENCE).unwrap();
}

#[test]
fn text_is_literal_and_comes_before_keys_and_enter() {
    let agent = with_reader();
    let keys =
        json!({"pane": "%0", "text": "Enter C-c é;x", "keys": ["BSpace", "!"], "enter": true});
    assert_eq!(agent.ok("send_keys", keys), json!({"pane": "%0"}));
    expect(&agent, "<Enter C-c é;!>");
}

#[test]
fn calls_that_are_sent_together_type_in_order() {
    let agent = with_reader();
    let line = |n: u32| {
        agent.begin("send_keys", json!({"pane": "%0", "text": n.to_string(), "enter": true}))
    };
    for call in (0..15).map(line).collect::<Vec<_>>() {
        agent.finish(call).unwrap();
    }
    expect(&agent, &(0..15).map(|n| format!("<{n}>")).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_paste_arrives_whole_and_leaves_no_buffer() {
    let agent = with_reader();
    agent.ok("paste_text", json!({"pane": "%0", "text": "one\ntwo", "enter": true}));
    expect(&agent, "<one>\n<two>");
    assert_eq!(agent.tmux().call(Command::new("list-buffers")).unwrap().bytes(), b"");
}

#[test]
fn a_message_is_submitted_once() {
    let agent = with_reader();
    let sent = agent.ok("send_message", json!({"pane": "%0", "message": "hello\n"}));
    assert_eq!(sent, json!({"pane": "%0", "delivery": "reacted"}));
    agent.ok("send_keys", json!({"pane": "%0", "text": "next", "enter": true}));
    expect(&agent, "ready\n<hello>\n<next>");
}

#[test]
fn input_to_a_pane_in_copy_mode_fails_with_no_effect() {
    let agent = with_reader();
    agent.tmux().call(Command::script("copy-mode -t %0")).unwrap();
    let error = agent.fails(
        "send_keys",
        json!({"pane": "%0", "text": "q", "enter": true}),
        "pane_unavailable",
    );
    assert_has(&error, json!({"retry_safe": true, "partial_effect": false}));
    assert_eq!(agent.ok("snapshot_pane", json!({"pane": "%0"}))["in_mode"], true);
}

#[test]
fn a_key_that_fails_after_the_text_is_a_partial_effect() {
    let agent = with_reader();
    // Whether the program takes extended keys is known only when the key is pressed.
    let judged_late = agent.tmux().version() >= "3.5".parse().unwrap();
    let error = agent.fails(
        "send_keys",
        json!({"pane": "%0", "text": "typed", "keys": ["S-Enter"]}),
        "unsupported",
    );
    assert_has(&error, json!({"retry_safe": !judged_late, "partial_effect": judged_late}));
    agent.ok("send_keys", json!({"pane": "%0", "enter": true}));
    expect(&agent, if judged_late { "<typed>" } else { "<>" });
}
