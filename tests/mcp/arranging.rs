//! The tools that make, change and kill.

use serde_json::json;
use tmux_control::command::{GetOption, Scope};

use crate::agent::{Agent, assert_has, each};

#[test]
fn new_shells_start_in_the_folder_asked_for_or_not_at_all() {
    let agent = Agent::start(&[]);
    agent.fails("create_session", json!({"name": "a", "start_directory": "/no/such"}), "not_found");
    let session = agent.ok("create_session", json!({"name": "a"}));
    agent.fails("create_session", json!({"name": "a"}), "already_exists");
    let window = agent
        .ok("create_window", json!({"session": "a", "name": "logs", "start_directory": "/usr"}));
    let pane = agent.ok("split_window", json!({"pane": window["pane"], "start_directory": "/dev"}));
    agent.fails("split_window", json!({"pane": "%0", "start_directory": "/no/such"}), "not_found");

    assert_has(&session, json!({"id": "$0", "pane": "%0"}));
    assert_eq!(window, json!({"id": "@1", "session_id": "$0", "pane": "%1"}));
    assert_eq!(pane, json!({"id": "%2", "window_id": "@1"}));
    let home = format!("{}\n", agent.home.path("").canonicalize().unwrap().display());
    assert_eq!(
        ["%0", "%1", "%2"].map(|pane| agent.shell(pane, "pwd")),
        [&home, "/usr\n", "/dev\n"]
    );
}

#[test]
fn names_and_titles_stay_text() {
    let agent = Agent::at_work();
    let name = "a #b; $HOME `c`";
    agent.ok("rename_session", json!({"session": "work", "name": name}));
    agent.ok("rename_window", json!({"window": "@0", "name": name}));
    agent.ok("set_pane_title", json!({"pane": "%0", "title": name}));
    agent.fails("rename_window", json!({"window": "@0", "name": "#(touch ran)"}), "invalid_input");
    assert_eq!(agent.ok("get_session_info", json!({"session": name}))["id"], "$0");
    assert_eq!(agent.ok("get_window_info", json!({"window": "@0"}))["name"], name);
    assert_eq!(agent.ok("snapshot_pane", json!({"pane": "%0"}))["title"], name);
}

#[test]
fn panes_are_sized_laid_out_swapped_and_selected() {
    let agent = Agent::at_work();
    agent.ok("resize_window", json!({"window": "@0", "width": 92, "height": 30}));
    agent.ok("split_window", json!({"pane": "%0"}));
    agent.ok("split_window", json!({"pane": "%1", "direction": "left"}));
    let even = agent.ok("select_layout", json!({"window": "@0", "layout": "even-horizontal"}));
    assert_eq!(
        agent.ok("resize_pane", json!({"pane": "%0", "direction": "right", "cells": 5})),
        json!({"pane": "%0", "width": 35, "height": 30})
    );
    assert_eq!(agent.ok("select_layout", json!({"window": "@0", "layout": even["layout"]})), even);

    agent.ok("swap_pane", json!({"source_pane": "%1", "target_pane": "%2"}));
    assert_eq!(each(&agent.ok("list_panes", json!({}))["panes"], "id"), json!(["%0", "%1", "%2"]));
    for (from, direction, to) in [
        ("%1", None, "%1"),
        ("%1", Some("left"), "%0"),
        ("%1", Some("right"), "%2"),
        ("%1", Some("last"), "%0"),
        ("%0", Some("previous"), "%2"),
        ("%0", Some("next"), "%1"),
    ] {
        assert_eq!(
            agent.ok("select_pane", json!({"pane": from, "direction": direction}))["id"],
            to
        );
    }
}

#[test]
fn windows_are_selected_and_moved() {
    let agent = Agent::at_work();
    agent.ok("create_window", json!({"session": "work"}));
    agent.ok("create_window", json!({"session": "work"}));
    for (from, direction, to) in [
        ("@1", None, "@1"),
        ("@2", Some("next"), "@0"),
        ("@0", Some("previous"), "@2"),
        ("@1", Some("last"), "@0"),
    ] {
        assert_eq!(
            agent.ok("select_window", json!({"window": from, "direction": direction}))["id"],
            to
        );
    }
    agent.ok("create_session", json!({"name": "other"}));
    let to =
        |index| json!({"window": "@1", "destination_session": "other", "destination_index": index});
    agent.fails("move_window", to(0), "already_exists");
    agent.ok("move_window", to(7));
    assert_has(
        &agent.ok("get_window_info", json!({"window": "@1"})),
        json!({"session_id": "$1", "index": 7}),
    );
}

#[test]
fn settings_reach_the_scope_that_is_named() {
    let agent = Agent::at_work();
    agent.ok("set_mouse_enabled", json!({"enabled": true, "session": "work"}));
    agent.ok("set_history_limit", json!({"limit": 77}));
    agent.ok("set_synchronize_panes", json!({"window": "@0", "enabled": true}));
    let tmux = agent.tmux();
    for (scope, name, value) in [
        (Scope::Session("$0".parse().unwrap()), "mouse", "on"),
        (Scope::Global, "mouse", "off"),
        (Scope::Global, "history-limit", "77"),
        (Scope::Window("@0".parse().unwrap()), "synchronize-panes", "on"),
    ] {
        assert_eq!(tmux.call(GetOption::new(scope, name)).unwrap().unwrap(), value);
    }
}

#[test]
fn a_live_pane_is_respawned_only_when_asked_to_kill() {
    let agent = Agent::at_work();
    let before = agent.shell("%0", "echo $$");
    agent.fails("respawn_pane", json!({"pane": "%0"}), "pane_unavailable");
    assert_eq!(agent.shell("%0", "echo $$"), before);
    agent.ok("respawn_pane", json!({"pane": "%0", "kill_first": true}));
    assert_ne!(agent.shell("%0", "echo $$"), before);
}

#[test]
fn each_kill_takes_its_target_alone() {
    let agent = Agent::at_work();
    agent.ok("create_session", json!({"name": "other"}));
    agent.ok("create_window", json!({"session": "other"}));
    agent.ok("split_window", json!({"pane": "%1"}));
    let left = |tool, arguments| {
        agent.ok(tool, arguments);
        each(&agent.ok("list_panes", json!({}))["panes"], "id")
    };
    assert_eq!(left("kill_pane", json!({"pane": "%1"})), json!(["%3", "%2", "%0"]));
    assert_eq!(left("kill_window", json!({"window": "@2"})), json!(["%3", "%0"]));
    assert_eq!(left("kill_session", json!({"session": "work"})), json!(["%3"]));
    agent.fails("kill_pane", json!({"pane": "%1"}), "not_found");
}

#[test]
fn no_session_gets_a_name_that_would_lead_to_another() {
    let agent = Agent::at_work();
    agent.fails("create_session", json!({"name": "$0"}), "invalid_input");
    agent.fails("rename_session", json!({"session": "work", "name": "$1"}), "invalid_input");
    assert_eq!(agent.ok("create_session", json!({"name": "$1x"}))["id"], "$1");
}
