use std::fs;
use std::thread;
use std::time::Duration;

use futures_lite::future::{block_on, zip};
use tmux_control::{Cancel, Delivery, Ending, ErrorKind, Expect, Pane, Printed, TestServer, Until};

use super::{Shown, elsewhere, in_each_shell, script, window};
use crate::support::{PATIENCE, ask, rounds};

#[track_caller]
fn run(pane: &Pane, command: &str) -> (Option<i32>, String) {
    let output = pane.run(command, PATIENCE).shown();
    (output.code(), output.text())
}

#[track_caller]
fn text(pane: &Pane, command: &str) -> String {
    let (code, text) = run(pane, command);
    assert_eq!(code, Some(0), "{text}");
    text
}

in_each_shell!(
    a_run_gives_exactly_its_output_and_status,
    state_lasts_from_one_run_to_the_next,
    a_syntax_error_is_a_failed_run,
    a_long_command_arrives_whole,
    ctrl_c_stops_the_whole_command,
    exit_ends_the_run_with_its_status_and_last_words,
    a_busy_pane_is_refused_and_gets_no_input,
    a_half_typed_line_is_no_part_of_the_command,
    the_shells_own_settings_do_not_disturb_a_run,
    a_message_can_answer_a_command_that_is_being_run,
);

/// fish has no `set -e`, `exec >file` or traps of this kind.
mod bourne {
    use super::*;

    in_each_shell!(
        bourne:
        set_e_ends_the_run_with_its_status_and_last_words,
        a_users_exit_trap_still_runs_and_sees_the_status,
        a_redirected_shell_gets_nothing_of_ours_in_its_file,
    );

    #[cfg(target_os = "linux")]
    mod linux {
        use super::*;

        in_each_shell!(bourne: a_run_is_never_the_answer_to_one_that_was_given_up);

        fn a_run_is_never_the_answer_to_one_that_was_given_up(pane: &Pane, _: &str) {
            for (question, input, answer) in
                [("read x", "yes\r", "yes\n"), ("x=$(head -n1)", "no\r", "no\n")]
            {
                let task =
                    pane.run_async(format!("echo {answer:.1}$((6*7)); {question}"), PATIENCE);
                pane.wait_for(format!("{answer:.1}42"), PATIENCE).shown();
                drop(task);
                let error = pane.run("true", PATIENCE).unwrap_err();
                assert!(error.to_string().contains("busy with an earlier run"), "{error}");
                let ended = Expect::any([""; 0]).since(pane.output_cursor().unwrap());
                pane.send_text(input).unwrap();
                let _prompt = pane.wait_for_output(ended, PATIENCE).shown();
                assert_eq!(text(pane, "echo $x"), answer);
            }
        }
    }

    fn set_e_ends_the_run_with_its_status_and_last_words(pane: &Pane, _: &str) {
        let output = pane.run("set -e\necho bye\nsh -c 'exit 5'\necho never", PATIENCE).shown();
        assert_eq!((output.ending(), output.code()), (Ending::ShellExited, Some(5)));
        assert_eq!((output.text().as_str(), output.truncated()), ("bye\n", false));
    }

    fn a_users_exit_trap_still_runs_and_sees_the_status(pane: &Pane, _: &str) {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        let path = pipe.display();
        let setup =
            format!("mkfifo {path}; trap 'echo \"mine $?\" >{path}' EXIT; echo $((6*7))up\r");
        pane.send_text(setup).unwrap();
        pane.wait_for("42up", PATIENCE).shown();
        assert_eq!(text(pane, "trap >~/traps; grep -c mine ~/traps"), "1\n");
        assert_eq!(run(pane, "exit 4").0, Some(4));
        assert_eq!(fs::read_to_string(&pipe).unwrap(), "mine 4\n");
    }

    fn a_redirected_shell_gets_nothing_of_ours_in_its_file(pane: &Pane, _: &str) {
        text(pane, "exec 3>&1 >~/log");
        assert_eq!(text(pane, "echo logged"), "");
        assert_eq!(text(pane, "exec >&3; wc -c <~/log").trim(), "7");
    }
}

fn a_message_can_answer_a_command_that_is_being_run(pane: &Pane, _: &str) {
    let task = pane.run_async("sh -c 'echo $((6*7))up; read x; echo got $x'", PATIENCE);
    pane.wait_for("42up", PATIENCE).shown();
    assert_eq!(pane.send_message("yes", PATIENCE).shown(), Delivery::Reacted);
    assert_eq!(block_on(task).shown().text(), "42up\nyes\ngot yes\n");
}

fn a_run_gives_exactly_its_output_and_status(pane: &Pane, _: &str) {
    assert_eq!(run(pane, "echo out; sh -c 'echo err >&2; exit 7'"), (Some(7), "out\nerr\n".into()));
    assert_eq!(text(pane, ""), "");
    assert_eq!(text(pane, "echo 'a!b\t%s' # note\n\nprintf 'é中'"), "a!b\t%s\né中");
    assert_eq!(text(pane, "echo \"wow\"!"), "wow!\n");
    let output = pane.run(r"env printf '\033[1m\377\000\n'", PATIENCE).shown();
    assert_eq!((output.bytes(), output.truncated()), (&b"\x1b[1m\xff\0\r\n"[..], false));
    let lines: String = (1..=20_000).map(|number| format!("{number}\n")).collect();
    assert!(text(pane, "seq 20000") == lines);
    assert_eq!(run(pane, "sh -c 'kill -TERM $$'").0, Some(143));
}

fn state_lasts_from_one_run_to_the_next(pane: &Pane, shell: &str) {
    text(pane, if shell == "fish" { "cd /usr\nset x kept" } else { "cd /usr\nx=kept; set -u" });
    assert_eq!(text(pane, "echo $PWD $x"), "/usr kept\n");
}

fn a_syntax_error_is_a_failed_run(pane: &Pane, _: &str) {
    for broken in ["if (", "echo 'open", "echo )"] {
        let (code, complaint) = run(pane, broken);
        assert!(code.is_some_and(|code| code != 0) && !complaint.is_empty(), "{broken}");
    }
    assert_eq!(text(pane, "echo fine"), "fine\n");
}

fn a_long_command_arrives_whole(pane: &Pane, _: &str) {
    let word = "0123456789é".repeat(rounds(500, 9000));
    assert!(text(pane, &format!("printf %s {word}")) == word);
}

fn ctrl_c_stops_the_whole_command(pane: &Pane, shell: &str) {
    let spin = if shell == "fish" { "while true; end" } else { "while true; do true; done" };
    let commands = ["sh -c 'echo started; exec sleep 600'", &format!("echo started; {spin}")];
    for command in commands {
        let cursor = pane.output_cursor().unwrap();
        let task = pane.run_async(format!("{command}; echo next\necho last"), PATIENCE);
        let started = Expect::from("started\n").since(cursor);
        assert_eq!(pane.wait_for_output(started, PATIENCE).shown().wanted(), Some(0));
        pane.send_bytes(b"\x03").unwrap();
        let output = block_on(task).shown();
        assert_eq!((output.ending(), output.code()), (Ending::Interrupted, Some(130)));
        assert_eq!(output.text().trim_end(), "started");
    }
    assert_eq!(text(pane, "echo after"), "after\n");
}

fn exit_ends_the_run_with_its_status_and_last_words(pane: &Pane, _: &str) {
    let output = pane.run("echo bye; exit 4", PATIENCE).shown();
    assert_eq!((output.ending(), output.code()), (Ending::ShellExited, Some(4)));
    assert!(output.text().starts_with("bye\n"));
}

fn a_busy_pane_is_refused_and_gets_no_input(pane: &Pane, _: &str) {
    text(pane, "true");
    pane.send_text("sh -c 'echo $((6*7))up; exec cat'\r").unwrap();
    pane.wait_for("42up", PATIENCE).shown();
    let before = pane.screen().unwrap();
    let error = pane.run("echo never", PATIENCE).unwrap_err();
    assert_eq!((error.kind(), error.may_have_run()), (ErrorKind::PaneUnavailable, false));
    assert!(error.to_string().contains("busy with cat"), "{error}");
    assert_eq!(pane.screen().unwrap(), before);
}

fn a_half_typed_line_is_no_part_of_the_command(pane: &Pane, _: &str) {
    text(pane, "true");
    pane.send_text("echo 'half").unwrap();
    assert_eq!(text(pane, "echo whole"), "whole\n");
}

fn the_shells_own_settings_do_not_disturb_a_run(pane: &Pane, shell: &str) {
    if shell == "fish" {
        run(pane, "fish_vi_key_bindings");
    } else {
        assert_eq!(text(pane, "(exit 3); echo $?; x=$(exit 4); echo $?"), "3\n4\n");
        assert!(!text(pane, "set -x; true").contains("__tc"));
        text(pane, "set +x; set -eu -o vi");
    }
    for _ in 0..2 {
        assert_eq!(text(pane, "echo one\necho two"), "one\ntwo\n");
        pane.send_text("echo half\x1b").unwrap();
        // Escape counts as a key of its own only when nothing follows it.
        pane.wait_for(Until::quiet(Duration::from_millis(600)), PATIENCE).shown();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_shell_script_is_not_taken_for_a_prompt() {
    let tmux = TestServer::start().unwrap();
    let pane = script(&tmux, "echo ready; read answer; echo got");
    let error = pane.run("echo never", PATIENCE).unwrap_err();
    assert!(error.to_string().contains("busy with a sh script"), "{error}");
    assert_eq!(pane.screen().unwrap().text(), "ready");
    assert_eq!(ask(tmux.client(), "list-buffers"), "");
}

#[test]
fn the_first_command_runs_once_in_a_shell_that_discards_input_while_it_starts() {
    let tmux = TestServer::start().unwrap();
    let rc = tmux.home().join("rc");
    fs::write(&rc, "read -r discarded\n").unwrap();
    let pane = window(&tmux, &["bash", "--rcfile", rc.to_str().unwrap()]);
    assert_eq!(text(&pane, "count=$((count + 1)); echo $count"), "1\n");
    assert_eq!(text(&pane, "echo $count ${discarded:+discarded}"), "1 discarded\n");
}

#[test]
fn a_slow_program_in_a_shells_start_up_is_waited_for() {
    let tmux = TestServer::start().unwrap();
    let rc = tmux.home().join("rc");
    fs::write(&rc, "echo banner; sleep 2; true\n").unwrap();
    let pane = window(&tmux, &[&format!("ENV={}", rc.display()), "dash", "-i"]);
    pane.wait_for("banner", PATIENCE).shown();
    assert_eq!(text(&pane, "echo first"), "first\n");
}

#[test]
fn a_users_prompt_hook_is_left_as_it_was_and_no_other_shell_inherits_ours() {
    let tmux = TestServer::start().unwrap();
    let rc = tmux.home().join("rc");
    fs::write(&rc, "export PROMPT_COMMAND='n=$((n+1))'\n").unwrap();
    let pane = window(&tmux, &["bash", "--rcfile", rc.to_str().unwrap()]);
    assert!(!text(&pane, "bash --norc -i </dev/null").contains("__tc"));
    pane.send_text("echo \"<${PROMPT_COMMAND[*]}>\"\r").unwrap();
    pane.wait_for("<n=$((n+1))>", PATIENCE).shown();
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "needs bash 5.1")]
fn ctrl_c_ends_a_run_that_has_replaced_the_prompt_hook() {
    let tmux = TestServer::start().unwrap();
    let pane = window(&tmux, &["bash", "--norc"]);
    let command = "PROMPT_COMMAND=true; sh -c 'echo $((6*7))up; exec sleep 600'";
    let task = pane.run_async(command, PATIENCE);
    pane.wait_for("42up", PATIENCE).shown();
    pane.send_bytes(b"\x03").unwrap();
    assert_eq!(block_on(task).shown().ending(), Ending::Interrupted);
    assert_eq!(text(&pane, "echo after"), "after\n");
}

#[test]
fn a_cancelled_run_gives_its_output_so_far_and_leaves_the_command_running() {
    let tmux = TestServer::start().unwrap();
    let pane = elsewhere(&tmux, &["bash", "--norc"]);
    let cancel = Cancel::new();
    let task = pane.run_async("echo $((6*7))up; sleep 600", cancel.or_after(Duration::MAX));
    pane.wait_for("42up", PATIENCE).shown();
    // This reply comes after the output, on the connection that carries both.
    pane.output_cursor().unwrap();
    cancel.cancel();
    let error = block_on(task).unwrap_err();
    assert_eq!((error.kind(), error.may_have_run()), (ErrorKind::Cancelled, true));
    assert_eq!(error.printed().unwrap().text(), "42up\n");
    assert_eq!(pane.run("true", PATIENCE).unwrap_err().kind(), ErrorKind::PaneUnavailable);
}

#[test]
fn a_run_that_takes_too_long_is_an_error_with_the_screen() {
    let tmux = TestServer::start().unwrap();
    let pane = window(&tmux, &["sh"]);
    text(&pane, "echo earlier");
    let error = pane.run("sleep 600", Duration::from_millis(200)).unwrap_err();
    assert!(error.kind() == ErrorKind::Timeout && error.screen().unwrap().contains("earlier"));
}

#[test]
fn a_shell_that_is_killed_ends_the_run_without_a_status() {
    let tmux = TestServer::start().unwrap();
    let pane = elsewhere(&tmux, &["sh"]);
    let task = pane.run_async("echo $((6*7))up; read x; kill -KILL $$", PATIENCE);
    pane.wait_for("42up", PATIENCE).shown();
    pane.send_text("\r").unwrap();
    let output = block_on(task).shown();
    assert_eq!((output.ending(), output.code()), (Ending::ShellExited, None));
    assert!(output.truncated());
    let replaced = window(&tmux, &["sh"]).run("exec true", PATIENCE).shown();
    assert_eq!((replaced.ending(), replaced.code()), (Ending::ShellExited, None));
}

#[test]
fn exit_from_a_nested_shell_ends_the_run() {
    let tmux = TestServer::start().unwrap();
    let pane = window(&tmux, &["sh"]);
    text(&pane, "outer=yes");
    pane.send_text("PS1=inner\\> bash --norc\r").unwrap();
    pane.wait_for("inner>", PATIENCE).shown();
    assert_eq!(pane.run("exit 9", PATIENCE).shown().code(), Some(9));
    assert_eq!(text(&pane, "echo $outer"), "yes\n");
}

#[test]
fn soak_runs_from_several_clients_on_one_pane_take_turns() {
    let tmux = TestServer::start().unwrap();
    let id = window(&tmux, &["bash", "--norc"]).id();
    let clients = [(); 3].map(|()| tmux.builder().attach("test").unwrap());
    thread::scope(|scope| {
        for (index, client) in clients.iter().enumerate() {
            scope.spawn(move || {
                for round in 0..rounds(10, 500) {
                    let echo = text(&client.pane(id), &format!("echo {index} {round}"));
                    assert_eq!(echo, format!("{index} {round}\n"));
                }
            });
        }
    });
}

#[test]
fn runs_in_two_sessions_can_be_awaited_together() {
    let tmux = TestServer::start().unwrap();
    let (writer, reader) = (window(&tmux, &["sh"]), elsewhere(&tmux, &["sh"]));
    text(&writer, "mkfifo ~/pipe");
    let both = zip(
        reader.run_async("cat ~/pipe", PATIENCE),
        writer.run_async("echo hi >~/pipe", PATIENCE),
    );
    let (read, written) = block_on(both);
    assert!(written.shown().success());
    assert_eq!(read.shown().text(), "hi\n");
}

#[test]
fn a_command_that_no_shell_can_take_is_refused() {
    let tmux = TestServer::start().unwrap();
    let pane = window(&tmux, &["sh"]);
    assert_eq!(pane.run("a\0b", PATIENCE).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(pane.run("x".repeat(2 << 20), PATIENCE).unwrap_err().kind(), ErrorKind::TooLarge);
    let error = pane.run("echo late", Duration::ZERO).unwrap_err();
    assert!(!error.may_have_run(), "{error}");
}

#[test]
fn soak_output_is_whole_up_to_the_limit_and_says_so_past_it() {
    let tmux = TestServer::start().unwrap();
    let size = rounds(3 << 20, Printed::LIMIT + (1 << 20));
    let command = format!("head -c {size} /dev/zero | tr '\\0' x; printf end");
    let output = window(&tmux, &["sh"]).run(command, 10 * PATIENCE).shown();
    assert_eq!(output.total_bytes(), size as u64 + 3);
    assert_eq!(output.bytes().len(), (size + 3).min(Printed::LIMIT));
    assert!(output.bytes().ends_with(b"xend") && output.truncated() == (size > Printed::LIMIT));
}
