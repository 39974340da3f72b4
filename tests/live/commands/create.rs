use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;

use tmux_control::Workspace;
use tmux_control::command::{KillServer, RespawnPane, RespawnWindow, SetClientSize};
use tmux_control::{Client, Direction, ErrorKind, NewSession, NewWindow, Program, Size, Split};

use super::{Bench, idle, kind, sh};
use crate::support::{PATIENCE, ask, output_until, rounds};

#[test]
fn a_new_session_has_its_name_window_directory_size_and_variables() {
    let bench = Bench::new();
    let new = NewSession::named("build").window_name("main").dir(bench.path("")).env("CI", "1");
    let session = bench.client.new_session(new.size(100, 30).program(idle())).unwrap();
    let (info, window) = (session.info().unwrap(), session.window("main").unwrap().info().unwrap());
    assert_eq!((&*info.name, info.path, info.attached), ("build", bench.path(""), 0));
    assert_eq!((window.cols, window.rows), (100, 30));
    assert_eq!(ask(&bench.client, "show-environment -t build CI"), "CI=1");
    assert_eq!(bench.client.attached_session(), bench.session.id());
    assert_eq!(kind(bench.client.new_session("build")), ErrorKind::AlreadyExists);
}

#[test]
fn a_new_session_has_its_size_though_another_client_has_one() {
    let bench = Bench::new();
    bench.client.call(SetClientSize::new(50, 10)).unwrap();
    let session = bench.client.new_session(NewSession::new().size(100, 30)).unwrap();
    let (info, window) =
        (session.info().unwrap(), session.active_window().unwrap().info().unwrap());
    assert_eq!((window.cols, window.rows, info.name), (100, 30, info.id.number().to_string()));
    assert_eq!(ask(&bench.client, &format!("show -wAv -t {} window-size", window.id)), "latest");
}

#[test]
fn a_name_that_tmux_would_rewrite_is_refused() {
    let bench = Bench::new();
    for name in ["a.b:c", "", "tab\t", "a#{pane_id}b", "#(true)", "nul\0"] {
        assert_eq!(kind(bench.client.new_session(name)), ErrorKind::InvalidInput, "{name}");
    }
    assert_eq!(bench.client.sessions().unwrap().len(), 1);
}

#[test]
fn soak_a_new_pane_reports_its_directory_at_once_whatever_the_name_holds() {
    let bench = Bench::new();
    let dir = bench.path("a\tb\r\n%end 1 1 1\n$HOME \\n #{pid} [*]? é ");
    fs::create_dir(&dir).unwrap();
    for _ in 0..rounds(20, 500) {
        let session = bench.client.new_session(NewSession::new().dir(&dir)).unwrap();
        let path = session.active_pane().unwrap().info().unwrap().path;
        assert!(path == dir || !bench.since(3) && path.as_os_str().is_empty(), "{path:?}");
        assert_eq!(session.info().unwrap().path, dir);
        session.kill().unwrap();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_directory_need_not_be_utf8() {
    let bench = Bench::new();
    let dir = bench.path(OsStr::from_bytes(b"\xff\\377"));
    fs::create_dir(&dir).unwrap();
    let pane = bench.start(sh("echo up; exec cat").dir(&dir));
    bench.until(&pane, "up");
    assert_eq!(pane.info().unwrap().path, dir);
}

#[test]
fn a_missing_start_directory_is_an_error_and_starts_nothing() {
    let bench = Bench::new();
    let pane = bench.pane();
    let before = (bench.client.panes().unwrap().len(), pane.info().unwrap().pid);
    fs::write(bench.path("file"), "").unwrap();
    fs::create_dir(bench.path("ab")).unwrap();
    for dir in ["missing", "file", "a*"].map(|name| bench.path(name)) {
        let errors = [
            bench.client.new_session(NewSession::new().dir(&dir)).unwrap_err(),
            bench.session.new_window(NewWindow::new().dir(&dir)).unwrap_err(),
            pane.split(Split::new(Direction::Up).dir(&dir)).unwrap_err(),
            pane.respawn(idle().dir(&dir)).unwrap_err(),
            bench.tmux.builder().create(NewSession::new().dir(&dir)).unwrap_err(),
        ];
        for error in errors {
            assert_eq!((error.kind(), error.may_have_run()), (ErrorKind::NotFound, false));
            assert!(error.to_string().ends_with(&format!("{dir:?}")), "{error}");
        }
    }
    assert_eq!((bench.client.panes().unwrap().len(), pane.info().unwrap().pid), before);
}

#[test]
fn a_relative_directory_counts_from_this_process() {
    let bench = Bench::new();
    let session = bench.client.new_session(NewSession::new().dir("src")).unwrap();
    assert_eq!(session.info().unwrap().path, std::env::current_dir().unwrap().join("src"));
}

#[test]
fn a_program_of_one_word_meets_no_shell() {
    let bench = Bench::new();
    for name in ["a b;$HOME", "x=y"] {
        let path = bench.path(name);
        std::os::unix::fs::symlink("/bin/sh", &path).unwrap();
        let pane = bench.start(Program::new(&path).env("PS1", "ready>"));
        bench.until(&pane, "ready>");
    }
}

#[test]
fn a_shell_line_is_expanded_and_takes_no_arguments() {
    let bench = Bench::new();
    bench.until(&bench.start(Program::shell("echo $((6 * $N)); cat").env("N", "7")), "42");
    let refused = [Program::shell("ls").arg("-l"), idle().env("SHELL", "x"), idle().size(9, 9)];
    for program in refused {
        let window = NewWindow::new().program(program);
        assert_eq!(kind(bench.session.new_window(window)), ErrorKind::InvalidInput);
    }
}

#[test]
fn a_new_window_takes_the_index_asked_for_and_the_focus_only_if_asked() {
    let bench = Bench::new();
    let quiet = bench.session.new_window(NewWindow::named("q").index(7)).unwrap().info().unwrap();
    assert_eq!((quiet.index, quiet.active), (7, false));
    assert_eq!(kind(bench.session.new_window(NewWindow::new().index(7))), ErrorKind::AlreadyExists);
    let loud = bench.session.new_window(NewWindow::new().select()).unwrap();
    assert_eq!(bench.session.active_window().unwrap().id(), loud.id());
    assert_eq!(kind(bench.client.call(NewWindow::new())), ErrorKind::InvalidInput);
}

#[test]
fn a_split_lands_on_the_side_and_at_the_size_asked_for() {
    let bench = Bench::new();
    let pane = bench.pane();
    let split = |split: Split| pane.split(split.program(idle())).unwrap().info().unwrap();
    let left = split(Split::new(Direction::Left).size(Size::Cells(10)));
    assert_eq!((left.x, left.cols, left.active), (0, 10, false));
    let top = split(Split::new(Direction::Up).size(Size::Percent(25)).whole_window().select());
    assert_eq!((top.x, top.y, top.cols, top.rows, top.active), (0, 0, 80, 6, true));
    let (right, below) = (split(Direction::Right.into()), split(Direction::Down.into()));
    let old = pane.info().unwrap();
    assert!(right.x > old.x && below.y > old.y);
    assert_eq!(
        kind(pane.split(Split::new(Direction::Up).size(Size::Percent(0)))),
        ErrorKind::InvalidInput
    );
}

#[test]
fn a_respawn_kills_only_when_asked_and_keeps_the_id() {
    let bench = Bench::new();
    let (pane, dead) = (bench.pane(), bench.dead_pane());
    let window = pane.window().unwrap();
    assert_eq!(kind(bench.client.call(RespawnPane::new(pane.id()))), ErrorKind::PaneUnavailable);
    assert_eq!(
        kind(bench.client.call(RespawnWindow::new(window.id()))),
        ErrorKind::PaneUnavailable
    );

    bench
        .client
        .call(RespawnPane::new(dead.id()).program(sh("echo $A; cat")).env("A", "risen"))
        .unwrap();
    bench.until(&dead, "risen");
    pane.respawn(sh("echo second; cat")).unwrap();
    bench.until(&pane, "second");
    pane.split(Direction::Down).unwrap();
    window.respawn(sh("echo third; cat")).unwrap();
    bench.until(&pane, "third");
    assert_eq!(window.panes().unwrap().len(), 1);
}

#[test]
fn a_respawned_window_keeps_its_first_pane_and_no_trace_of_the_others() {
    let bench = Bench::new();
    let pane = bench.pane();
    let window = pane.window().unwrap();
    ask(&bench.client, "set -g pane-base-index 1");
    pane.split(Direction::Down).unwrap().zoom(true).unwrap();
    window.respawn(idle()).unwrap();
    let info = window.info().unwrap();
    let panes: Vec<_> = info.layout.unwrap().panes().map(|(id, _)| id).collect();
    assert_eq!((info.zoomed, panes), (false, vec![pane.id()]));
    let last = bench.client.call(tmux_control::command::SelectPane::last(window.id()));
    assert_eq!(last.unwrap_err().to_string(), "no last pane");
    let heir = pane.split(Direction::Down).unwrap();
    pane.kill().unwrap();
    assert_eq!(window.active_pane().unwrap().id(), heir.id());
}

#[test]
fn the_first_pane_of_a_session_gets_the_terminal_type_asked_for() {
    let bench = Bench::new();
    let program = || sh("echo \"[$TERM]\"; cat").env("TERM", "vt100");
    let window = NewWindow::named("w").program(program());
    let made = bench.tmux.builder().create(NewSession::new().program(program())).unwrap();
    let sessions = [
        bench.client.new_session(NewSession::new().program(program())).unwrap(),
        bench.client.new_session(NewSession::named("a$b").program(program())).unwrap(),
        bench.client.ensure_workspace(Workspace::named("w").window(window)).unwrap(),
        made.session_by_id(made.attached_session()),
    ];
    for session in sessions {
        let screen = session.active_pane().unwrap().wait_for("]", PATIENCE).unwrap();
        assert_eq!(screen.text(), "[vt100]");
    }
}

#[test]
fn soak_respawning_a_flooding_pane_spares_the_server_though_a_client_is_behind() {
    let bench = Bench::new();
    let (sender, held) = std::sync::mpsc::channel::<()>();
    let slow = bench.tmux.builder().attach("test").unwrap();
    let _stall = slow.on_output(move |_, _| held.recv().unwrap_or(())).unwrap();
    // Declared last, so that a failure frees the client before dropping it.
    let release = sender;
    // A terminal's client cannot be paused, and must not spoil the result.
    ask(&bench.client, "set-hook -g client-attached 'wait-for -S person'");
    bench.client.new_session(NewSession::new().program(bench.person("test"))).unwrap();
    ask(&bench.client, "wait-for person");

    let flood = || sh("seq 60000; echo flooded; seq 60000; exec cat");
    let pane = bench.start(flood());
    for round in 0..rounds(4, 50) {
        bench.until(&pane, "flooded");
        match round % 2 {
            0 => pane.respawn(flood()).unwrap(),
            _ => pane.window().unwrap().respawn(flood()).unwrap(),
        }
    }
    drop(release);
    assert_eq!(slow.sessions().unwrap().len(), 2);
}

#[test]
fn the_builder_starts_a_server_whose_only_session_is_the_one_asked_for() {
    let bench = Bench::new();
    let tool = bench.path("tool");
    fs::write(&tool, "#!/bin/sh\nread go; echo \"[$PATH] [$(pwd)] [$(stty size)]\"; cat").unwrap();
    fs::set_permissions(&tool, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:/usr/bin:/bin", bench.path("").display());
    let builder = Client::builder().socket(bench.path("socket")).config("/dev/null");
    let first = NewSession::named(r"a\b $HOME").window_name(r"w\x").dir("/").size(90, 20);
    let first = first.env("PATH", &path).program(Program::new("tool"));

    let client = builder.attach_or_create(first.clone()).unwrap();
    let seen = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let (events, session) = (client.events().unwrap(), client.session(r"a\b $HOME").unwrap());
        let pane = session.window(r"w\x").unwrap().active_pane().unwrap();
        pane.send_text("\r").unwrap();
        let printed = output_until(&events, pane.id(), b"]\r\n");
        assert_eq!(String::from_utf8_lossy(&printed).trim(), format!("[{path}] [/] [20 90]"));
        assert_eq!(
            builder.attach_or_create(first.clone()).unwrap().attached_session(),
            session.id()
        );
        assert_eq!(builder.attach(r"a\b $HOME").unwrap().attached_session(), session.id());
        assert_eq!(kind(builder.create(first)), ErrorKind::AlreadyExists);
        assert_eq!(client.panes().unwrap().len(), 1);
    }));
    client.call(KillServer).unwrap();
    seen.unwrap();
}
