//! What the policy keeps from an agent.

use std::fs;

use serde_json::{Value, json};
use tmux_control::{NewSession, TestServer};

use crate::agent::{Agent, Home, PATIENCE, assert_has, each};

/// `test` holds `%0` and `@0`; `private` holds `%1` and `@1`.
fn two_sessions() -> TestServer {
    let tmux = TestServer::start().unwrap();
    let private = NewSession::named("private").env("SHOWN", "yes").env("TOKEN", "hunter2");
    let pane = tmux.client().new_session(private).unwrap().active_pane().unwrap();
    pane.run("echo classified", PATIENCE).unwrap();
    tmux
}

fn on(tmux: &TestServer, options: &[&str]) -> Agent {
    Agent::start(&[&["--socket", tmux.socket().to_str().unwrap()], options].concat())
}

#[test]
fn a_bound_agent_neither_sees_nor_touches_another_session() {
    let tmux = two_sessions();
    let agent = on(&tmux, &["--bind-session=test", "--toolsets=inspect,manage,execute,teardown"]);
    assert!(!agent.offers("create_session") && !agent.offers("signal_channel"));
    assert_eq!(each(&agent.ok("list_panes", json!({}))["panes"], "id"), json!(["%0"]));
    assert_eq!(each(&agent.ok("get_server_info", json!({}))["sessions"], "name"), json!(["test"]));
    assert_eq!(agent.ok("search_panes", json!({"pattern": "classified"}))["matches"], json!([]));
    assert_eq!(agent.ok("get_tmux_variables", json!({"names": ["pid"]}))["pane"], "%0");

    for (tool, arguments) in [
        ("capture_pane", json!({"pane": "%1"})),
        ("capture_pane", json!({"pane": "%99"})),
        ("capture_since", json!({"pane": "%1"})),
        ("wait_for_text", json!({"pane": "%1"})),
        ("send_keys", json!({"pane": "%1", "text": "intruder"})),
        ("send_message", json!({"pane": "%1", "message": "intruder"})),
        ("run_shell_command", json!({"pane": "%1", "command": "intruder"})),
        ("swap_pane", json!({"source_pane": "%0", "target_pane": "%1"})),
        ("create_window", json!({"session": "private"})),
        ("kill_window", json!({"window": "@1"})),
        ("kill_session", json!({"session": "$1"})),
        ("set_mouse_enabled", json!({"enabled": true})),
    ] {
        assert_eq!(agent.fails(tool, arguments, "refused")["partial_effect"], false, "{tool}");
    }
    assert!(!tmux.client().pane("%1".parse().unwrap()).capture().unwrap().contains("intruder"));
    assert_eq!(agent.shell("%0", "echo mine"), "mine\n");
}

#[test]
fn a_binding_waits_for_its_session_and_never_passes_to_a_namesake() {
    let tmux = TestServer::start().unwrap();
    let agent = on(&tmux, &["--bind-session", "later"]);
    agent.fails("list_panes", json!({}), "refused");
    let later = tmux.client().new_session("later").unwrap();
    assert_eq!(each(&agent.ok("list_panes", json!({}))["panes"], "id"), json!(["%1"]));

    later.kill().unwrap();
    tmux.client().new_session("later").unwrap();
    agent.fails("capture_pane", json!({"pane": "%2"}), "refused");
}

#[test]
fn environment_values_are_withheld_unless_allowed() {
    let tmux = two_sessions();
    let agent = on(&tmux, &["--env-values", "SHOWN"]);
    let shown = agent.ok("show_environment", json!({"session": "private"}));
    let entry = |name: &str| -> &Value {
        shown["entries"].as_array().unwrap().iter().find(|entry| entry["name"] == name).unwrap()
    };
    assert_has(entry("SHOWN"), json!({"state": "set", "value": "yes", "withheld": false}));
    assert_has(entry("TOKEN"), json!({"state": "set", "value": null, "withheld": true}));
    assert_has(entry("DISPLAY"), json!({"state": "removed", "withheld": false}));
    agent.fails("get_tmux_variables", json!({"names": ["TOKEN"], "pane": "%1"}), "invalid_input");
    agent.fails("get_tmux_variables", json!({"names": ["buffer_sample"]}), "invalid_input");

    let global = Agent::at_work().ok("show_environment", json!({})).to_string();
    assert!(global.contains("SECRET") && !global.contains("hunter2"));
}

#[test]
fn the_agents_own_pane_is_marked_and_protected() {
    let (tmux, home) = (two_sessions(), Home::new());
    let (socket, pid) = (tmux.socket().to_str().unwrap(), tmux.client().server().unwrap().pid);
    let mut program = home.program(&["--socket", socket, "--toolsets=inspect,execute,teardown"]);
    let agent =
        Agent::run(program.env("TMUX", format!("{socket},{pid},0")).env("TMUX_PANE", "%0"), &home);
    let panes = agent.ok("list_panes", json!({}));
    assert_eq!(each(&panes["panes"], "id"), json!(["%1", "%0"]));
    assert_eq!(each(&panes["panes"], "caller"), json!(["other", "self"]));

    agent.fails("send_keys", json!({"pane": "%0", "keys": ["C-c"]}), "refused");
    agent.fails("run_shell_command", json!({"pane": "%0", "command": "exit"}), "refused");
    agent.fails("kill_pane", json!({"pane": "%0"}), "refused");
    agent.fails("kill_session", json!({"session": "test"}), "refused");
    agent.ok("kill_pane", json!({"pane": "%1"}));
}

#[test]
fn a_policy_file_chooses_the_tools_and_the_session() {
    let (tmux, home) = (two_sessions(), Home::new());
    let policy = "\u{feff}version = 1\r\nbind_session = 'private'\r\n\
        allow_operations = ['capture_pane', 'list_sessions', 'kill_pane']\r\n";
    fs::write(home.path("policy.toml"), policy).unwrap();
    let socket = tmux.socket().to_str().unwrap();
    let args = ["--socket", socket, "--policy", "policy.toml", "--exclude-tools", "kill_pane"];
    let agent = Agent::run(&mut home.program(&args), &home);
    assert_eq!(agent.tool_names(), ["call_read_tools_batch", "capture_pane", "list_sessions"]);
    assert_eq!(
        agent.ok("list_sessions", json!({}))["sessions"],
        json!([{"id": "$1", "name": "private", "windows": 1, "attached": null}])
    );
    assert!(agent.ok("capture_pane", json!({"pane": "%1"})).to_string().contains("classified"));
    agent.fails("capture_pane", json!({"pane": "%0"}), "refused");
}

#[test]
fn a_toolset_works_without_the_others() {
    let tmux = two_sessions();
    let manage = on(&tmux, &["--toolsets", "manage"]);
    manage.ok("rename_session", json!({"session": "private", "name": "public"}));
    manage.ok("select_pane", json!({"pane": "%1", "direction": "next"}));
    manage.ok("select_window", json!({"window": "@1", "direction": "next"}));
    manage.ok("select_layout", json!({"window": "@1", "layout": "tiled"}));
    manage.ok("resize_pane", json!({"pane": "%1", "direction": "up", "cells": 1}));
    let execute = on(&tmux, &["--toolsets", "execute"]);
    assert_eq!(execute.ok("create_window", json!({"session": "public"}))["pane"], "%2");
    assert_eq!(execute.shell("%2", "echo $SHOWN"), "yes\n");
    execute.fails("respawn_pane", json!({"pane": "%2", "kill_first": true}), "refused");
}

#[test]
fn a_batch_is_judged_item_by_item() {
    let tmux = two_sessions();
    let agent = on(&tmux, &["--bind-session=test", "--exclude-tools=list_windows"]);
    let reads = json!([
        {"tool": "get_pane_info", "arguments": {"pane": "%0"}},
        {"tool": "capture_pane", "arguments": {"pane": "%1"}},
        {"tool": "list_windows"},
        {"tool": "send_keys", "arguments": {"pane": "%0", "text": "x"}},
        {"tool": "call_read_tools_batch", "arguments": {"operations": []}},
        {"tool": "list_panes"},
    ]);
    let stopped = agent.ok("call_read_tools_batch", json!({"operations": reads}));
    assert_has(&stopped, json!({"succeeded": 1, "failed": 1, "stopped_at": 1}));
    assert_eq!(stopped["results"][0]["result"]["id"], "%0");
    let all =
        agent.ok("call_read_tools_batch", json!({"operations": reads, "on_error": "continue"}));
    assert_has(&all, json!({"succeeded": 2, "failed": 4, "stopped_at": null}));
    let kinds = each(&each(&all["results"], "error"), "kind");
    assert_eq!(kinds, json!([null, "refused", "refused", "refused", "refused", null]));

    let keys = json!([
        {"pane": "%0", "text": "echo $((6"},
        {"pane": "%1", "text": "intruder"},
        {"pane": "%0", "keys": ["Entr"]},
        {"pane": "%0", "text": "*7))", "enter": true},
    ]);
    let sent = agent.ok("send_keys_batch", json!({"operations": keys, "on_error": "continue"}));
    let kinds = each(&each(&sent["results"], "error"), "kind");
    assert_eq!(kinds, json!([null, "refused", "invalid_input", null]));
    assert_eq!(
        agent.ok("wait_for_text", json!({"pane": "%0", "patterns": ["42"]}))["outcome"],
        "matched"
    );
}
