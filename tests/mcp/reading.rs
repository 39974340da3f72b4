//! The tools that list and read.

use serde_json::json;
use tmux_control::{Command, Version};

use crate::agent::{Agent, PATIENCE, assert_has, each, text};

#[test]
fn listings_and_descriptions_agree() {
    let agent = Agent::start(&[]);
    agent.ok("create_session", json!({"name": "work", "start_directory": "/usr"}));
    agent.ok("rename_window", json!({"window": "@0", "name": "main"}));
    agent.shell("%0", "true");

    let session = agent.ok("get_session_info", json!({"session": "work"}));
    assert_eq!(session, json!({"id": "$0", "name": "work", "windows": 1, "attached": false}));
    let window = agent.ok("get_window_info", json!({"window": "@0"}));
    assert_has(&window, json!({"session_id": "$0", "index": 0, "name": "main", "panes": 1}));
    let pane = agent.ok("get_pane_info", json!({"pane": "%0"}));
    assert_has(&pane, json!({"window_id": "@0", "path": "/usr", "active": true}));

    assert_eq!(agent.ok("list_sessions", json!({})), json!({"sessions": [session]}));
    assert_eq!(each(&agent.ok("list_windows", json!({}))["windows"], "name"), json!(["main"]));
    assert_eq!(agent.ok("list_panes", json!({})), json!({"panes": [pane]}));
    let server = agent.ok("get_server_info", json!({}));
    assert_eq!(server["version"], agent.tmux().version().to_string());
    assert_eq!(server["sessions"][0]["windows"][0]["panes"], json!([pane]));

    agent.fails("get_session_info", json!({"session": "wor"}), "not_found");
    agent.fails("get_pane_info", json!({"pane": "%9"}), "not_found");
}

#[test]
fn each_corner_has_its_pane() {
    let agent = Agent::at_work();
    agent.ok("split_window", json!({"pane": "%0", "direction": "right", "percent": 20}));
    agent.ok("split_window", json!({"pane": "%0", "percent": 80}));
    agent.ok("split_window", json!({"pane": "%1", "direction": "above"}));
    let corners = || {
        ["top-left", "top-right", "bottom-left", "bottom-right"].map(|corner| {
            agent.ok("find_pane_by_position", json!({"window": "@0", "corner": corner}))["id"]
                .take()
        })
    };
    assert_eq!(corners(), ["%0", "%3", "%2", "%1"]);
    agent.pane("%2").zoom(true).unwrap();
    assert_eq!(corners(), ["%2"; 4]);
}

/// Leaves `command`'s output as the last thing in `%0`, with the cursor on the row below.
fn show(agent: &Agent, command: &str, last: &str) {
    let line = format!("{command}; exec cat");
    agent.ok("send_keys", json!({"pane": "%0", "text": line, "enter": true}));
    let ends = |screen: &tmux_control::Screen| screen.text().ends_with(last);
    agent.pane("%0").wait_for(tmux_control::Until::screen(last, ends), PATIENCE).unwrap();
}

#[test]
fn a_capture_reads_the_screen_a_range_or_the_history() {
    let agent = Agent::at_work();
    show(&agent, "seq 100", "99\n100");
    let screen = agent.ok("capture_pane", json!({"pane": "%0"}));
    assert_has(&screen, json!({"pane": "%0", "lines": 23, "dropped": 0, "marks": "not_asked"}));
    assert!(text(&screen["text"]).starts_with("78\n") && text(&screen["text"]).ends_with("\n100"));
    assert_eq!(
        agent.ok("capture_pane", json!({"pane": "%0", "start": -1, "end": 1}))["text"],
        "77\n78\n79"
    );
    let history = agent.ok("capture_pane", json!({"pane": "%0", "history": true}));
    assert!(text(&history["text"]).contains("1\n2\n3\n"));

    let snapshot = agent.ok("snapshot_pane", json!({"pane": "%0", "max_lines": 2}));
    assert_has(&snapshot, json!({"content": "99\n100", "lines": 2, "dropped": 21, "dead": false}));
    assert_has(&snapshot, json!({"width": 80, "height": 24, "cursor_x": 0, "cursor_y": 23}));

    agent.ok("clear_pane_scrollback", json!({"pane": "%0"}));
    assert_eq!(agent.ok("capture_pane", json!({"pane": "%0", "history": true})), screen);
}

#[test]
fn a_long_capture_keeps_the_newest_lines_and_counts_the_rest() {
    let agent = Agent::at_work();
    show(&agent, "seq -f %079g 1500", "01500");
    let whole = agent.tmux().call(tmux_control::Capture::history("%0".parse().unwrap())).unwrap();
    let capture = json!({"pane": "%0", "history": true});
    let kept = agent.ok("capture_pane", capture.clone());
    assert_has(&kept, json!({"lines": 819, "dropped": whole.trim_end().lines().count() - 819}));
    assert!(whole.trim_end().ends_with(text(&kept["text"])));

    let operations = vec![json!({"tool": "capture_pane", "arguments": capture}); 16];
    let batch = agent.ok("call_read_tools_batch", json!({"operations": operations}));
    assert_has(&batch, json!({"succeeded": 3, "stopped_at": 3}));
    assert_eq!(batch["results"][3]["error"]["kind"], "too_large");
}

#[test]
fn the_last_command_is_read_by_its_marks_where_tmux_can() {
    let agent = Agent::at_work();
    let can = agent.tmux().version() >= "3.7".parse::<Version>().unwrap();
    let last = || agent.ok("capture_pane", json!({"pane": "%0", "last_command": true}));
    assert_eq!(last()["marks"], if can { "absent" } else { "unsupported" });
    show(&agent, r"printf 'old\n\033]133;C\007new\n\033]133;A\007prompt\n'", "\nprompt");
    match can {
        true => assert_has(&last(), json!({"marks": "present", "text": "new"})),
        false => assert!(text(&last()["text"]).ends_with("old\nnew\nprompt")),
    }
}

#[test]
fn a_cursor_gives_each_piece_of_output_once() {
    let agent = Agent::at_work();
    agent.ok("create_session", json!({"name": "other"}));
    agent.shell("%1", "echo $((1 + 1))old");
    let first = agent.ok("capture_since", json!({"pane": "%1"}));
    assert_has(&first, json!({"pane": "%1", "first": true, "missed": false, "closed": false}));

    agent.shell("%1", "echo $((1 + 1))new");
    let second = agent.ok("capture_since", json!({"pane": "%1", "cursor": first["cursor"]}));
    assert_has(&second, json!({"first": false, "missed": false}));
    assert!(text(&second["text"]).contains("2new\n") && !text(&second["text"]).contains("2old"));

    agent.shell("%1", "seq 30000");
    agent.ok("kill_pane", json!({"pane": "%1"}));
    let third = agent.ok("capture_since", json!({"pane": "%1", "cursor": second["cursor"]}));
    assert_has(&third, json!({"missed": true, "closed": true}));
    assert!(text(&third["text"]).contains("\n30000\n") && !text(&third["text"]).contains("2new"));
}

#[test]
fn a_search_finds_lines_by_text_or_pattern_within_its_scope() {
    let agent = Agent::at_work();
    agent.ok("create_session", json!({"name": "other"}));
    agent.shell("%1", "printf 'Need%s a.c\\n' le");
    show(&agent, "printf 'need%s abc\\n' le; seq -f n%g 300", "n300");
    let panes = |arguments| each(&agent.ok("search_panes", arguments)["matches"], "pane");
    assert_eq!(panes(json!({"pattern": "needle"})), json!(["%1"]));
    assert_eq!(panes(json!({"pattern": "needle", "history": true})), json!(["%1", "%0"]));
    assert_eq!(
        panes(json!({"pattern": "needle", "history": true, "match_case": true})),
        json!(["%0"])
    );
    assert_eq!(panes(json!({"pattern": "needle a.c", "history": true})), json!(["%1"]));
    assert_eq!(
        panes(json!({"pattern": "LE a.c$", "history": true, "regex": true, "session": "work"})),
        json!(["%0"])
    );
    assert_eq!(panes(json!({"pattern": "needle", "history": true, "window": "@1"})), json!(["%1"]));

    let many =
        agent.ok("search_panes", json!({"pattern": r"^n\d+$", "regex": true, "history": true}));
    assert_eq!((many["matches"].as_array().unwrap().len(), &many["capped"]), (100, &json!(true)));
    assert_has(&many["matches"][0], json!({"window_id": "@0", "text": "n300"}));
}

#[test]
fn variables_options_and_hooks_are_read() {
    let agent = Agent::at_work();
    let script =
        "set -t work @mine 'a b' ; set -p -t %0 @pane p ; set-hook -t work alert-bell 'display hi'";
    agent.tmux().call(Command::script(script)).unwrap();
    assert_eq!(
        agent.ok(
            "get_tmux_variables",
            json!({"names": ["session_name", "pane_width"], "pane": "%0"})
        ),
        json!({"pane": "%0", "values": {"session_name": "work", "pane_width": "80"}})
    );
    for (arguments, value) in [
        (json!({"name": "history-limit"}), json!("2000")),
        (json!({"name": "exit-empty", "scope": "server"}), json!("on")),
        (json!({"name": "remain-on-exit", "scope": "global-window"}), json!("off")),
        (json!({"name": "@mine", "scope": "session", "target": "work"}), json!("a b")),
        (json!({"name": "@pane", "scope": "pane", "target": "%0"}), json!("p")),
        (json!({"name": "@pane", "scope": "window", "target": "@0"}), json!(null)),
    ] {
        assert_eq!(agent.ok("show_option", arguments)["value"], value);
    }
    assert_eq!(
        agent.ok("show_hooks", json!({"session": "$0"}))["hooks"],
        json!([{"name": "alert-bell", "index": 0, "command": "display-message hi"}])
    );
    assert_eq!(agent.ok("show_hooks", json!({}))["hooks"], json!([]));
}
