//! Attaching, creating, and each way in which that can fail.

use std::fs;
use std::time::Duration;

use rustix::process::{Signal, kill_process};
use tmux_control::{Builder, Client, ErrorKind, Result, TestServer, Transport};

use crate::support::*;

#[track_caller]
fn assert_fails(outcome: Result<Client>, kind: ErrorKind, words: &str) {
    let error = outcome.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

fn builders(tmux: &TestServer) -> [Builder; 2] {
    [Transport::Pty, Transport::Pipes].map(|transport| tmux.builder().transport(transport))
}

#[test]
fn a_session_is_found_by_its_exact_name_or_its_id() {
    let tmux = TestServer::start().unwrap();
    let odd = "-it's #1, 100%;";
    let made = tmux.builder().create("-its #1, 100%;").unwrap();
    // Typed commands refuse a quote in such a name, but a person can give it.
    let rename = tmux_control::Command::new("rename-session").arg("--");
    made.call(rename.arg(odd.replace('#', "##"))).unwrap();
    let a_clients_name = ask(&made, "display -p '#{client_name}'");
    for builder in builders(&tmux) {
        assert_eq!(ask(&builder.attach(odd).unwrap(), "display -p '#{session_name}'"), odd);
        assert_eq!(
            builder.attach_id(made.attached_session()).unwrap().attached_session(),
            made.attached_session()
        );
        for near_miss in ["tes", "t*", "@0", "%0", &a_clients_name] {
            assert_fails(builder.attach(near_miss), ErrorKind::NotFound, "can't find session");
        }
        for misread in ["", "$0", "test:0", "a\0b"] {
            assert_eq!(builder.attach(misread).unwrap_err().kind(), ErrorKind::InvalidInput);
        }
    }
}

#[test]
fn create_refuses_a_taken_name_and_attach_or_create_reuses_it() {
    let tmux = TestServer::start().unwrap();
    for (builder, name) in builders(&tmux).into_iter().zip(["a", "b"]) {
        let made = builder.attach_or_create(name).unwrap().attached_session();
        assert_eq!(builder.attach_or_create(name).unwrap().attached_session(), made);
        assert_fails(builder.create(name), ErrorKind::AlreadyExists, "duplicate session");
    }
    assert_eq!(ask(tmux.client(), "list-sessions -F '#{session_name}'"), "a\nb\ntest");
}

#[test]
fn a_new_server_reads_the_chosen_configuration_even_a_faulty_one() {
    let tmux = TestServer::start().unwrap();
    for (builder, text) in builders(&tmux)
        .into_iter()
        .zip(["set -g @read yes\n", "set -g @read yes\nkill-pane -t %9\n"])
    {
        let config = tmux.socket().with_file_name("config");
        fs::write(&config, text).unwrap();
        let socket = tmux.socket().with_file_name(text.len().to_string());
        let client = builder.socket(socket).config(config).create("first").unwrap();
        let (read, version) = (
            ask(&client, "list-sessions -F '#S #{@read}'"),
            ask(&client, "display -p '#{version}'"),
        );
        ask(&client, "kill-server");
        assert_eq!((read.as_str(), version), ("first yes", client.version().to_string()));
    }
}

#[test]
fn a_socket_can_be_chosen_by_name() {
    let tmux = TestServer::start().unwrap();
    let folder = tmux.socket().parent().unwrap();
    let private =
        tmux_control::Launcher::prefix("env").args([format!("TMUX_TMPDIR={}", folder.display())]);
    let client = tmux
        .builder()
        .launcher(private)
        .program(tmux_program())
        .socket_name("named")
        .create("s")
        .unwrap();
    let path = ask(&client, "display -p '#{socket_path}'");
    ask(&client, "kill-server");
    assert!(path.contains(folder.to_str().unwrap()) && path.ends_with("/named"), "{path}");
}

#[test]
fn attaching_leaves_size_environment_and_current_window_alone() {
    let tmux = TestServer::start().unwrap();
    let person = tmux.client();
    ask(
        person,
        "refresh-client -f !ignore-size -C 133x44 ; new-window ; new-window ; select-window -t :1",
    );
    ask(person, "set-environment SSH_AUTH_SOCK /agent");
    let state = || {
        ask(
            person,
            "list-windows -F '#{window_width}x#{window_height}#{window_active}' ; show-environment ; list-sessions -F '#S'",
        )
    };
    let before = state();
    for builder in builders(&tmux) {
        let clients = [builder.attach("test").unwrap(), builder.attach_or_create("test").unwrap()];
        assert_eq!(state(), before);
        drop(clients);
        assert_eq!(state(), before);
    }
}

#[test]
fn a_bad_program_or_socket_is_named() {
    let tmux = TestServer::start().unwrap();
    let beside = |name: &str| tmux.socket().with_file_name(name);
    drop(std::os::unix::net::UnixDatagram::bind(beside("stale")).unwrap());
    for builder in builders(&tmux) {
        assert_fails(
            builder.clone().program("no-such-tmux").attach("test"),
            ErrorKind::NotFound,
            "`no-such-tmux`",
        );
        let cases = [
            ("absent", "No such file or directory"),
            ("stale", "no server running"),
            (&"x".repeat(120), "too long"),
        ];
        for (name, words) in cases {
            assert_fails(
                builder.clone().socket(beside(name)).attach("test"),
                ErrorKind::Disconnected,
                words,
            );
        }
        assert!(!beside("absent").exists());
        let error = builder.socket(beside("no/folder")).create("s").unwrap_err().to_string();
        assert!(error.contains("No such file"), "{error}");
    }
}

#[test]
fn the_handshake_times_out_on_a_stopped_server() {
    let tmux = TestServer::start().unwrap();
    let server = process(tmux.client(), "#{pid}");
    kill_process(server, Signal::STOP).unwrap();
    for builder in builders(&tmux) {
        assert_fails(
            builder.timeout(Duration::from_millis(200)).attach("test"),
            ErrorKind::Timeout,
            "did not attach",
        );
    }
    kill_process(server, Signal::CONT).unwrap();
}

/// One test run has one real tmux, so a script stands in for the other version.
#[test]
fn a_tmux_of_the_wrong_version_is_named() {
    let tmux = TestServer::start().unwrap();
    let fake = |client: &str, attach: &str| {
        let script = format!(
            "case \"$*\" in *-V) echo tmux {client};; *display-message*) echo 3.3a;; *) {attach};; esac"
        );
        let launcher = tmux_control::Launcher::prefix("sh").args(["-c", &script]);
        tmux.builder().launcher(launcher).timeout(Duration::from_secs(2)).attach("test")
    };
    assert_fails(
        fake("3.1", "echo 'usage: tmux [-2CluvV]' >&2; exit 1"),
        ErrorKind::Unsupported,
        "needs tmux 3.2a or later, and this is tmux 3.1",
    );
    assert_fails(
        fake("3.6a", "read _"),
        ErrorKind::Unsupported,
        "client is version 3.6a but the server is 3.3a",
    );
}

#[test]
fn a_login_that_hangs_does_not_stop_the_calls_of_an_open_client() {
    let tmux = TestServer::start().unwrap();
    // The first login works. The second says that it has begun, and hangs until it is let go.
    let script = r#"mkdir "$0" 2>/dev/null || "$1" -S "$4" wait -S begun \; wait go; exec "$@""#;
    let mark = tmux.socket().with_file_name("logged-in");
    let launcher = tmux_control::Launcher::prefix("sh").args(["-c", script]).args([mark]);
    let builder = tmux.builder().launcher(launcher).program(tmux_program());
    let open = builder.attach("test").unwrap();
    let second = std::thread::spawn(move || builder.timeout(Duration::MAX).attach("test"));
    ask(tmux.client(), "wait-for begun");
    assert_eq!(ask(&open, "wait-for -S go ; display -p answered"), "answered");
    second.join().unwrap().unwrap();
}
