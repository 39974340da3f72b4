//! tmux behind a launcher, or on a stream that the caller supplies.

use std::io::Read;
use std::process::Stdio;
use std::time::Duration;

use tmux_control::{Command, ErrorKind, Event, Launcher, PaneId, TestServer, Transport};

use crate::sshd::Sshd;
use crate::support::*;

const AWKWARD: &str = "it's \"a b\" `id` (x) ~ *! &|";

#[test]
#[ignore = "needs sshd"]
fn calls_events_and_awkward_names_pass_through_ssh_and_its_banners() {
    let (sshd, tmux) = (Sshd::start(), TestServer::start().unwrap());
    for transport in [Transport::Pipes, Transport::Pty] {
        let client = sshd.builder(&tmux).transport(transport).attach_or_create(AWKWARD).unwrap();
        assert_eq!(ask(&client, "display -p '#S' ; display -p é"), format!("{AWKWARD}\né"));
        let events = client.events().unwrap();
        assert_eq!(
            output_until(&events, run_in_window(&client, r"printf '\377end'"), b"end"),
            b"\xffend"
        );
        // With a pty, ssh would take this for its own order to hang up.
        assert_eq!(client.call(Command::script("~.")).unwrap_err().kind(), ErrorKind::Tmux);
        client.call(Command::new("set-buffer").args(["-b", "big", &"x".repeat(1 << 20)])).unwrap();
        assert_eq!(ask(&client, "list-buffers -F '#{buffer_size}'"), "1048576");
    }
}

#[test]
#[ignore = "needs sshd"]
fn a_command_runs_and_a_megabyte_of_input_arrives_whole_through_ssh() {
    let (sshd, tmux) = (Sshd::start(), TestServer::start().unwrap());
    let mut random = dice(6);
    let input: Vec<_> = (0..1 << 20).map(|_| random(256) as u8).collect();
    for transport in [Transport::Pipes, Transport::Pty] {
        let client = sshd.builder(&tmux).transport(transport).timeout(PATIENCE);
        let client = client.attach("test").unwrap();
        let shell = client.pane(PaneId::new(0));
        let output = shell.run("echo é; echo '~.'; (exit 3)", PATIENCE).unwrap();
        assert_eq!((output.code(), output.text().as_str()), (Some(3), "é\n~.\n"));

        let file = tmux.socket().with_file_name("input");
        let copy = format!("head -c {} > '{}'", input.len(), file.display());
        let script = format!("stty raw -echo -iexten; echo ready; {copy}; echo copied");
        let reader = client.pane(run_in_window(&client, &script));
        reader.wait_for("ready", PATIENCE).unwrap();
        reader.send_bytes(&input).unwrap();
        reader.wait_for("copied", PATIENCE).unwrap();
        assert!(std::fs::read(file).unwrap() == input, "on {transport:?}");
    }
}

#[test]
#[ignore = "needs sshd"]
fn a_failed_login_and_a_missing_remote_tmux_give_their_real_messages() {
    let (sshd, tmux) = (Sshd::start(), TestServer::start().unwrap());
    for transport in [Transport::Pipes, Transport::Pty] {
        let builder = sshd.builder(&tmux).transport(transport);
        let stranger = Launcher::ssh("127.0.0.1").args(sshd.options("stranger"));
        let cases = [
            (builder.clone().launcher(stranger).attach("test"), "Permission denied"),
            (builder.clone().program("no-such-tmux").attach("test"), "no-such-tmux"),
            (builder.attach("absent"), "can't find session: absent"),
        ];
        for (outcome, words) in cases {
            let error = outcome.unwrap_err().to_string();
            assert!(error.contains(words), "{error}");
        }
    }
}

#[test]
#[ignore = "needs sshd"]
fn a_cut_link_fails_the_calls_under_way_and_the_session_lives() {
    let (sshd, tmux) = (Sshd::start(), TestServer::start().unwrap());
    let client = sshd.builder(&tmux).attach("test").unwrap();
    let blocked = client.send(Command::script("wait-for never"));
    sshd.cut();
    assert_eq!(blocked.wait().unwrap_err().kind(), ErrorKind::Disconnected);
    sshd.mend();
    assert_eq!(ask(&sshd.builder(&tmux).attach("test").unwrap(), "display -p '#S'"), "test");
}

#[test]
#[ignore = "needs sshd"]
fn a_silent_link_is_noticed_but_a_blocked_command_is_not_taken_for_one() {
    let (sshd, tmux) = (Sshd::start(), TestServer::start().unwrap());
    let client = sshd.builder(&tmux).keepalive(Duration::from_secs(2)).attach("test").unwrap();
    let events = client.events().unwrap();
    ask(&client, "run-shell 'sleep 3'");
    sshd.silence();
    let reason = next_event(&events, |event| match event {
        Event::Closed { reason, .. } => Some(reason),
        _ => None,
    });
    assert_eq!(reason, "the link to tmux was silent for 2s");
}

/// No container engine runs in CI. The script checks the arguments, and runs the rest as one would.
#[test]
fn docker_and_kubectl_get_their_own_options_and_then_tmuxs_words_unquoted() {
    let tmux = TestServer::start().unwrap();
    let cases = [
        (Launcher::docker("-box").args(["-u", "me"]), "exec -i -u me -- -box"),
        (Launcher::kubectl("web").args(["-n", "ns"]), "exec -i -n ns web --"),
    ];
    for (launcher, expected) in cases {
        let engine = tmux.socket().with_file_name("engine");
        let script = format!(
            "#!/bin/sh\n[ \"$1 $2 $3 $4 $5 $6\" = '{expected}' ] && shift 6 && exec \"$@\"\n"
        );
        // Written by another process, or a parallel test's fork could hold it open as it is run.
        let written = std::process::Command::new("sh")
            .args(["-c", r#"printf %s "$1" >"$0"; chmod +x "$0""#])
            .arg(&engine)
            .arg(script)
            .status();
        assert!(written.unwrap().success());
        let builder = tmux.builder().launcher(launcher.program(engine)).program(tmux_program());
        assert_eq!(ask(&builder.attach_or_create(AWKWARD).unwrap(), "display -p '#S'"), AWKWARD);
    }
}

#[test]
fn a_callers_stream_works_and_is_handed_back_afterwards() {
    let tmux = TestServer::start().unwrap();
    // What a terminal would carry when its user runs tmux and then returns to the shell.
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"printf '\033P1000p'; "$0" -uCS "$1" attach; printf '\033\\prompt$ '"#]);
    let mut shell = shell
        .arg(tmux_program())
        .arg(tmux.socket())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let buffered = std::io::BufWriter::new(shell.stdin.take().unwrap());
    let client = tmux.builder().connect(shell.stdout.take().unwrap(), buffered).unwrap();

    let events = client.events().unwrap();
    output_until(&events, run_in_window(&client, "echo hi"), b"hi");
    assert!(client.remainder().is_none());
    ask(&client, "detach-client");
    next_event(&events, |event| matches!(event, Event::Closed { .. }).then_some(()));
    let mut rest = String::new();
    client.remainder().unwrap().read_to_string(&mut rest).unwrap();
    assert_eq!(rest, "prompt$ ");
    assert!(shell.wait().unwrap().success());
}

/// A real link cannot be made to die at a chosen byte.
#[test]
fn a_link_that_goes_silent_in_the_middle_of_a_reply_is_noticed() {
    let tmux = TestServer::start().unwrap();
    let script = r#""$@" | while IFS= read -r line; do
        printf '%s\n' "$line"; [ "$line" != cut ] || exec cat 3>&1 >/dev/null; done"#;
    let builder = tmux.builder().launcher(Launcher::prefix("sh").args(["-c", script, "sh"]));
    let client =
        builder.program(tmux_program()).keepalive(Duration::from_secs(2)).attach("test").unwrap();
    let error = client.call(Command::script("display -p cut")).unwrap_err();
    assert_eq!(error.to_string(), "the link to tmux was silent for 2s");
}
