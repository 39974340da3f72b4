//! What is listed, and how it is chosen.

use std::collections::BTreeSet;
use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::agent::{Agent, Home, assert_has, each, text};

/// Each toolset's tools with their arguments, of which `*` marks those required.
const CONTRACT: [(&str, &str); 4] = [
    (
        "inspect",
        "call_read_tools_batch(on_error,operations*) capture_pane(end,history,last_command,pane*,start)
         capture_since(cursor,pane*) find_pane_by_position(corner*,window*) get_pane_info(pane*)
         get_server_info() get_session_info(session*) get_tmux_variables(names*,pane)
         get_window_info(window*) list_panes() list_sessions() list_windows()
         search_panes(history,match_case,pattern*,regex,session,window) show_environment(session)
         show_hooks(session) show_option(name*,scope,target) snapshot_pane(history,max_lines,pane*)
         wait_for_text(match_case,pane*,patterns,regex,seconds,stop)",
    ),
    (
        "manage",
        "move_window(destination_index*,destination_session*,window*) rename_session(name*,session*)
         rename_window(name*,window*) resize_pane(cells*,direction*,pane*)
         resize_window(height*,width*,window*) select_layout(layout*,window*)
         select_pane(direction,pane*) select_window(direction,window*)
         set_mouse_enabled(enabled*,session) set_pane_title(pane*,title*)
         signal_channel(channel*,seconds) swap_pane(source_pane*,target_pane*)
         wait_for_channel(channel*,seconds)",
    ),
    (
        "execute",
        "create_session(name*,start_directory) create_window(name,session*,start_directory)
         paste_text(enter,pane*,text*) respawn_pane(kill_first,pane*)
         run_shell_command(command*,pane*,seconds,suppress_history) send_keys(enter,keys,pane*,text)
         send_keys_batch(on_error,operations*) set_synchronize_panes(enabled*,window*)
         split_window(direction,pane*,percent,start_directory) send_message(message*,pane*)",
    ),
    (
        "teardown",
        "clear_pane_scrollback(pane*) kill_pane(pane*) kill_session(session*) kill_window(window*)
         set_history_limit(limit*,session)",
    ),
];

fn signature(tool: &rmcp::model::Tool) -> String {
    let required = tool.input_schema.get("required").and_then(|names| names.as_array());
    let star = |name: &str| required.is_some_and(|names| names.contains(&name.into()));
    let names: BTreeSet<_> = tool.input_schema["properties"].as_object().unwrap().keys().collect();
    let names = names.into_iter().map(|name| name.clone() + if star(name) { "*" } else { "" });
    format!("{}({})", tool.name, names.collect::<Vec<_>>().join(","))
}

#[test]
fn each_toolset_offers_exactly_its_tools_and_their_arguments() {
    for (toolset, contract) in CONTRACT {
        let tools = Agent::start(&["--toolsets", toolset]).tools();
        let offered: BTreeSet<_> = tools.iter().map(signature).collect();
        assert_eq!(offered, contract.split_whitespace().map(String::from).collect());
        for tool in tools {
            assert_eq!(tool.output_schema.unwrap()["type"], "object");
            assert_eq!(tool.annotations.unwrap().read_only_hint, Some(toolset == "inspect"));
        }
    }
}

#[test]
fn the_instructions_fit_in_2_kb_and_all_46_tools_in_40_kb() {
    let agent = Agent::start(&[]);
    let instructions = agent.service().peer_info().unwrap().instructions.clone().unwrap();
    assert!(instructions.len() <= 2000, "{}", instructions.len());
    let tools = agent.tools();
    assert_eq!(tools.len(), 46);
    let size = json!({"tools": tools}).to_string().len();
    assert!(size <= 40_000, "{size}");
}

#[test]
fn annotations_tell_what_can_destroy_repeat_or_reach_outside() {
    let tools = Agent::start(&[]).tools();
    for (name, destructive, idempotent, open_world) in [
        ("kill_pane", true, true, false),
        ("set_history_limit", true, true, false),
        ("respawn_pane", true, false, true),
        ("send_keys", true, false, true),
        ("run_shell_command", true, false, true),
        ("split_window", false, false, true),
        ("rename_window", false, true, false),
        ("swap_pane", false, false, false),
    ] {
        let tool = tools.iter().find(|tool| tool.name == name).unwrap();
        assert_has(
            &json!(tool.annotations),
            json!({"destructiveHint": destructive, "idempotentHint": idempotent, "openWorldHint": open_world}),
        );
    }
}

#[test]
fn tools_are_added_and_excluded_by_name_and_an_exclusion_wins() {
    let only = Agent::start(&["--tools", "list_panes,send_keys"]);
    assert_eq!(only.tool_names(), ["list_panes", "send_keys"]);

    let agent = Agent::start(&[
        "--toolsets=teardown",
        "--tools=list_panes,send_keys",
        "--exclude-tools=send_keys,kill_session,kill_window,set_history_limit",
    ]);
    assert_eq!(agent.tool_names(), ["clear_pane_scrollback", "kill_pane", "list_panes"]);
    let error = agent.fails("kill_session", json!({"session": "$0"}), "refused");
    assert!(text(&error["message"]).starts_with("kill_session was not selected"), "{error}");

    let unknown = agent.response(agent.begin("kill_server", json!({}))).unwrap_err();
    assert!(unknown.to_string().contains("there is no tool named"), "{unknown}");
}

#[test]
fn the_resource_gives_the_surface_without_running_tmux() {
    let home = Home::new();
    let mut program =
        home.program(&["--tools", "list_panes,create_session", "--bind-session", "a"]);
    let agent = Agent::run(program.env("TMUX_CONTROL_BIN", "/no/such/tmux"), &home);
    let listed = json!(agent.block_on(agent.service().list_all_resources()).unwrap());
    assert_eq!(each(&listed, "uri"), json!(["tmux://capabilities"]));

    let surface = agent.capabilities();
    assert_eq!(
        surface["tools"],
        json!([{"name": "list_panes", "toolset": "inspect", "operations": ["list_panes"]}])
    );
    assert_eq!(surface["not_selected"].as_object().unwrap().len(), 45);
    assert!(text(&surface["not_selected"]["create_session"]).contains("new_session"));

    let error = agent.fails("list_panes", json!({}), "not_found");
    assert!(text(&error["message"]).contains("/no/such/tmux"), "{error}");
}

#[test]
fn a_wrong_option_stops_the_start_and_is_named() {
    let home = Home::new();
    fs::write(home.path("key.toml"), "version = 1\ntoolset = ['inspect']").unwrap();
    fs::write(home.path("name.toml"), "version = 1\nexclude_operations = ['kill_pain']").unwrap();
    for (args, status, cause) in [
        ("--toolsets inspect,exec", 2, "exec"),
        ("--tools list_pains", 2, "list_pains"),
        ("--exclude-tools kill_pain", 2, "kill_pain"),
        ("--socket a --socket-name b", 2, "cannot be used with"),
        ("--policy key.toml --toolsets teardown", 2, "cannot be used with"),
        ("--policy key.toml", 1, "unknown field `toolset`"),
        ("--policy name.toml", 1, "kill_pain"),
        ("--policy missing.toml", 1, "missing.toml"),
        ("--tools list_panes --exclude-tools list_panes", 1, "no tool to offer"),
    ] {
        let args: Vec<_> = args.split(' ').collect();
        let output = home.program(&args).stdin(Stdio::null()).output().unwrap();
        assert_eq!(
            (output.status.code(), &output.stdout[..]),
            (Some(status), &b""[..]),
            "{args:?}"
        );
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
    let help = home.program(&["--help"]).output().unwrap();
    assert!(help.status.success() && String::from_utf8_lossy(&help.stdout).contains("Examples:"));
}

#[test]
fn a_wrong_argument_is_an_error_that_names_it() {
    let agent = Agent::at_work();
    for (tool, arguments, cause) in [
        ("capture_pane", json!({}), "missing field `pane`"),
        ("capture_pane", json!({"pane": "work"}), "pane: "),
        ("capture_pane", json!({"pane": "%0", "histroy": true}), "histroy"),
        ("capture_pane", json!({"pane": "%0", "start": 1e30}), "start: "),
        ("send_keys", json!({"pane": "%0", "keys": ["Enter", "Entr"]}), "keys[1]: "),
        ("send_keys", json!({"pane": "%0"}), "nothing to send"),
        ("search_panes", json!({"pattern": "(", "regex": true}), "unclosed group"),
        ("wait_for_text", json!({"pane": "%0", "patterns": [""]}), "1 to 4,096 bytes"),
        ("wait_for_text", json!({"pane": "%0", "stop": vec!["x"; 33]}), "32 items"),
        ("capture_since", json!({"pane": "%0", "cursor": "soon"}), "cursor: "),
        ("show_option", json!({"name": "mouse", "scope": "session"}), "give a target"),
        ("select_layout", json!({"window": "@0", "layout": "x".repeat(99_999)}), "layout: "),
    ] {
        let error = agent.fails(tool, arguments, "invalid_input");
        assert_has(&error, json!({"retry_safe": true, "partial_effect": false}));
        assert!(text(&error["message"]).contains(cause), "{error}");
        assert!(error.to_string().len() < 5000);
    }
}
