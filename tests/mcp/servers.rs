//! Which server is used, and connecting on demand.

use std::fs;

use serde_json::json;
use tmux_control::{Command, TestServer};

use crate::agent::{Agent, Home, assert_has, each};

#[test]
fn it_works_with_no_server_and_after_the_last_session_has_gone() {
    let agent = Agent::start(&[]);
    for _ in 0..5 {
        for (tool, list) in
            [("list_sessions", "sessions"), ("list_windows", "windows"), ("list_panes", "panes")]
        {
            assert_eq!(agent.ok(tool, json!({})), json!({list: []}));
        }
        assert_has(
            &agent.ok("get_server_info", json!({})),
            json!({"version": null, "sessions": []}),
        );
        agent.fails("capture_pane", json!({"pane": "%0"}), "not_found");
        assert!(agent.home.tmux().attach_any().unwrap().is_none());

        // The second follows the kill at once.
        for name in ["first", "second"] {
            let made = agent.ok("create_session", json!({"name": name}));
            assert_has(&made, json!({"name": name, "windows": 1, "attached": false}));
            let sessions = agent.ok("list_sessions", json!({}));
            assert_eq!(each(&sessions["sessions"], "name"), json!([name]));
            assert_eq!(agent.ok("kill_session", json!({"session": name}))["id"], made["id"]);
        }
    }
}

#[test]
fn its_own_server_ignores_the_users_configuration_and_outlives_it() {
    let home = Home::new();
    fs::write(home.path(".tmux.conf"), "set -g @configured yes").unwrap();
    let mut agent = Agent::run(&mut home.program(&[]), &home);
    agent.ok("create_session", json!({"name": "work"}));
    assert_eq!(agent.ok("show_option", json!({"name": "@configured"}))["value"], json!(null));
    assert_eq!(agent.ok("get_server_info", json!({}))["socket"], json!(home.own_socket()));

    assert!(agent.leave().success());
    assert_eq!(home.tmux().attach("work").unwrap().sessions().unwrap().len(), 1);
}

#[test]
fn teardown_is_not_the_default_on_a_server_that_another_started() {
    let home = Home::new();
    let [first, rival] = [(); 2].map(|()| Agent::run(&mut home.program(&[]), &home));
    first.ok("create_session", json!({"name": "first"}));
    rival.ok("create_session", json!({"name": "rival"}));
    rival.fails("kill_session", json!({"session": "first"}), "refused");
    rival.fails("respawn_pane", json!({"pane": "%0", "kill_first": true}), "refused");

    for args in [&[][..], &["--socket-name", "tmux-control-mcp"]] {
        let later = Agent::run(&mut home.program(args), &home);
        assert_eq!(later.tools().len(), 41);
        later.fails("kill_pane", json!({"pane": "%0"}), "refused");
        assert_eq!(each(&later.ok("list_panes", json!({}))["panes"], "id"), json!(["%0", "%1"]));
    }
    first.ok("kill_session", json!({"session": "rival"}));
}

#[test]
fn a_named_server_is_used_as_it_is() {
    let tmux = TestServer::start().unwrap();
    let agent = Agent::start(&["--socket", tmux.socket().to_str().unwrap()]);
    assert!(!agent.offers("kill_pane"));
    assert_eq!(agent.shell("%0", "echo here"), "here\n");
    assert_eq!(tmux.client().sessions().unwrap().len(), 1);
    assert!(!agent.home.own_socket().exists());
}

#[test]
fn it_connects_again_after_being_detached_and_still_owns_its_server() {
    let agent = Agent::at_work();
    agent.ok("create_session", json!({"name": "other"}));
    let outside = agent.home.tmux().attach("other").unwrap();
    outside.call(Command::script("detach-client -s work")).unwrap();
    assert_eq!(each(&agent.ok("list_panes", json!({}))["panes"], "id"), json!(["%1", "%0"]));
    agent.ok("kill_session", json!({"session": "work"}));
    assert_eq!(outside.sessions().unwrap().len(), 1);
}
