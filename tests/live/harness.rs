//! `TestServer` and the programs that it runs.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use rustix::process::{Pid, Signal, kill_process_group};
use tmux_control::{Button, ErrorKind, Key, Program, Scroll, Terminal, TestServer, Until};

use crate::support::{PATIENCE, ask, own_process, rounds, tmux_program};

fn sh(tmux: &TestServer, script: &str) -> Terminal {
    tmux.spawn(Program::new("sh").args(["-c", script])).unwrap().with_timeout(PATIENCE)
}

#[test]
fn a_program_has_its_exact_size_from_its_first_instant() {
    let tmux = TestServer::start().unwrap();
    let sized = tmux.builder().attach("test").unwrap();
    for (cols, rows) in [(60, 12), (300, 100), (8, 2), (80, 24)] {
        let stty = tmux.spawn(Program::new("stty").args(["size"]).size(cols, rows)).unwrap();
        stty.wait_exit().unwrap();
        let screen = stty.screen().unwrap();
        assert_eq!((screen.text(), screen.size()), (format!("{rows} {cols}"), (cols, rows)));
        ask(&sized, "refresh-client -f !ignore-size ; refresh-client -C 33x11");
    }
    for (cols, rows) in [(0, 5), (5, u16::MAX)] {
        let error = tmux.spawn(Program::new("true").size(cols, rows)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
    }
}

#[test]
fn a_resize_reaches_the_program() {
    let tmux = TestServer::start().unwrap();
    let program =
        sh(&tmux, "trap 'stty size' WINCH; echo ready; while :; do sleep 600 & wait; done");
    program.wait_for("ready").unwrap();
    program.resize(50, 10).unwrap();
    assert_eq!(program.wait_for("10 50").unwrap().size(), (50, 10));
}

#[test]
fn a_program_gets_its_arguments_folder_and_variables_and_none_of_the_users() {
    let tmux = TestServer::start().unwrap();
    let script = r#"echo "$1|$PWD|$GIVEN|${CARGO_PKG_NAME-none}|$HOME""#;
    let program = Program::new("sh").args(["-c", script, "sh", "a b;$x#{pid}"]);
    let program = tmux.spawn(program.dir("/usr").env("GIVEN", "yes")).unwrap();
    program.wait_for(format!("a b;$x#{{pid}}|/usr|yes|none|{}", tmux.home().display())).unwrap();
}

#[test]
fn the_home_starts_empty() {
    let tmux = TestServer::start().unwrap();
    assert_eq!(fs::read_dir(tmux.home()).unwrap().count(), 0);
}

#[test]
fn a_terminal_that_has_outlived_its_server_says_so() {
    let orphan = sh(&TestServer::start().unwrap(), "cat");
    for error in [orphan.wait_for("x").unwrap_err(), orphan.send_text("x").unwrap_err()] {
        assert!(error.to_string().contains("TestServer was dropped"), "{error}");
    }
}

#[test]
fn the_status_is_as_a_shell_gives_it_and_the_screen_is_the_programs_alone() {
    let tmux = TestServer::start().unwrap();
    let endings =
        [("exit 255", 255), ("kill -KILL $$", 137), ("kill -SEGV $$", 139), ("kill 0", 143)];
    for (ending, code) in endings {
        let program = sh(&tmux, &format!("ulimit -c 0; echo out; echo err >&2; {ending}"));
        assert_eq!(program.wait_exit().unwrap().code(), Some(code));
        assert_eq!(program.wait_exit().unwrap().code(), Some(code));
        assert_eq!(program.screen().unwrap().text(), "out\nerr");
    }
    let sleeper = tmux.spawn(Program::new("sleep").args(["600"])).unwrap();
    sleeper.press("C-c".parse::<Key>().unwrap()).unwrap();
    assert_eq!(sleeper.wait_exit().unwrap().code(), Some(130));
}

#[test]
fn soak_a_program_that_prints_and_exits_at_once_leaves_its_status_and_last_line() {
    let tmux = TestServer::start().unwrap();
    for round in 0..rounds(20, 1000) {
        let code = round as i32 % 100;
        let program =
            sh(&tmux, &format!("seq {}; echo last {round}; exit {code}", round % 2 * 3000));
        assert_eq!(program.wait_exit().unwrap().code(), Some(code));
        assert!(program.screen().unwrap().text().ends_with(&format!("last {round}")));
    }
}

#[test]
fn a_missing_program_or_folder_is_an_error_that_names_it() {
    let tmux = TestServer::start().unwrap();
    for name in ["no-such-program", "/no/such/program", "/usr", "/etc/passwd"] {
        let error = tmux.spawn(Program::new(name)).unwrap_err();
        assert!(error.kind() == ErrorKind::NotFound && error.to_string().contains(name), "{error}");
    }
    let error = tmux.spawn(Program::new("true").dir("/no/such/folder")).unwrap_err();
    assert!(error.to_string().contains("/no/such/folder"), "{error}");
}

#[test]
fn a_failed_wait_shows_the_screen_even_through_unwrap() {
    let tmux = TestServer::start().unwrap();
    let program = sh(&tmux, "echo crashed; read x; exit 3");
    program.wait_for("crashed").unwrap();
    let program = program.with_timeout(Duration::from_millis(20));
    let timeout = program.wait_exit().unwrap_err();
    assert!(timeout.kind() == ErrorKind::Timeout && format!("{timeout:?}").contains("|crashed"));

    let program = program.with_timeout(Duration::MAX);
    program.press(Key::Enter).unwrap();
    for error in [program.wait_for("absent").unwrap_err(), program.send_text("x").unwrap_err()] {
        let debug = format!("{error:?}");
        assert!(debug.contains("exited with status 3") && debug.contains("|crashed"), "{debug}");
    }
    program.wait_for(Until::quiet(Duration::from_millis(1))).unwrap();
}

#[test]
fn output_is_searched_from_the_programs_start_and_then_from_the_last_match() {
    let tmux = TestServer::start().unwrap();
    let program =
        sh(&tmux, "seq 500; echo first; echo second; seq 500; echo ready; read x; echo third");
    program.wait_for("ready").unwrap();
    program.paste("first\n").unwrap();
    assert_eq!(program.wait_exit().unwrap().code(), Some(0));
    let any = || program.wait_for_output(tmux_control::Expect::any(["first", "second", "third"]));
    assert_eq!([(); 3].map(|()| any().unwrap().wanted()), [Some(0), Some(1), Some(2)]);
    assert_eq!(any().unwrap_err().kind(), ErrorKind::PaneUnavailable);
}

#[test]
fn the_mouse_speaks_the_encoding_that_the_program_asked_for() {
    let tmux = TestServer::start().unwrap();
    let encodings =
        [("1000;1006", "^[[<2;5;2M^[[<2;5;2m^[[<65;1;1M"), ("1000", "^[[M\"%\"^[[M#%\"^[[Ma!!")];
    for (modes, expected) in encodings {
        let program = sh(&tmux, &format!(r"printf '\033[?{modes}hready\n'; cat"));
        program.wait_for("ready").unwrap();
        program.click(Button::Right, (4, 1)).unwrap();
        program.scroll(Scroll::Down, (0, 0)).unwrap();
        program.wait_for(expected).unwrap();
        assert_eq!(
            program.click(Button::Left, (80, 0)).unwrap_err().kind(),
            ErrorKind::InvalidInput
        );
    }
    let error = sh(&tmux, "cat").click(Button::Left, (0, 0)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::PaneUnavailable);
}

#[test]
fn soak_many_servers_run_side_by_side() {
    thread::scope(|scope| {
        for index in 0..32 {
            scope.spawn(move || {
                for _ in 0..rounds(1, 20) {
                    let tmux = TestServer::start().unwrap();
                    let program = sh(&tmux, "read code; echo got $code; exit $code");
                    program.send_text(format!("{index}\r")).unwrap();
                    program.wait_for(format!("got {index}")).unwrap();
                    assert_eq!(program.wait_exit().unwrap().code(), Some(index));
                }
            });
        }
    });
}

/// What a server has to leave behind: its folder, and processes that ignore SIGHUP.
struct Traces {
    folder: PathBuf,
    pids: Vec<String>,
}

impl Traces {
    fn make(tmux: &TestServer) -> (Self, Terminal) {
        let job = if cfg!(target_os = "linux") { "set -m;" } else { "" };
        let program =
            sh(tmux, &format!("trap '' HUP TERM; {job} sleep 600 & echo $$ $! ready; wait"));
        let text = program.wait_for("ready").unwrap().text().replace("ready", "");
        let text = text + &ask(tmux.client(), "list-panes -a -F '#{pid} #{pane_pid}'");
        let pids = text.split_whitespace().map(str::to_owned).collect();
        (Self { folder: tmux.socket().parent().unwrap().into(), pids }, program)
    }

    fn running(&self) -> usize {
        let ps =
            Command::new("ps").args(["-o", "stat=", "-p", &self.pids.join(",")]).output().unwrap();
        ps.stdout.lines().filter(|state| !state.as_ref().unwrap().contains('Z')).count()
    }

    /// The folder is renamed before it is deleted.
    fn has_folder(&self) -> bool {
        self.folder.exists() || self.folder.with_extension("x").exists()
    }

    fn vanish(&self) {
        eventually(&self.pids.join(" "), || self.running() == 0 && !self.has_folder());
    }
}

/// The end of a process that is not our child sends no event.
fn eventually(what: &str, gone: impl Fn() -> bool) {
    let began = Instant::now();
    while !gone() {
        assert!(began.elapsed() < PATIENCE, "some of {what} is left");
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn nothing_is_left_after_a_drop_even_of_a_stopped_server() {
    let tmux = TestServer::start().unwrap();
    let (traces, _program) = Traces::make(&tmux);
    assert_eq!(traces.running(), 5);
    rustix::process::kill_process(crate::support::process(tmux.client(), "#{pid}"), Signal::STOP)
        .unwrap();
    drop(tmux);
    assert!(!traces.has_folder());
    traces.vanish();
}

/// Runs the test `name` again in a process of its own, where this makes a server and panics when
/// its input ends.
fn victim(name: &str, keep: &str) -> (Child, Traces) {
    if env::var_os("VICTIM").is_some() {
        let tmux = TestServer::start().unwrap();
        let (traces, _program) = Traces::make(&tmux);
        println!("\ntraces {} {}", traces.folder.display(), traces.pids.join(" "));
        std::io::stdin().lines().for_each(drop);
        panic!("as planned");
    }
    let mut child = Command::new(env::current_exe().unwrap())
        .args(["--exact", &format!("harness::{name}"), "--nocapture"])
        .envs([("VICTIM", "1"), ("TMUX_CONTROL_KEEP", keep)])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let line = lines.find(|line| line.starts_with("traces ")).unwrap();
    let mut words = line.split(' ').skip(1).map(str::to_owned);
    let traces = Traces { folder: words.next().unwrap().into(), pids: words.collect() };
    assert_eq!(traces.running(), 5);
    (child, traces)
}

#[test]
fn nothing_is_left_after_a_panic() {
    let (child, traces) = victim("nothing_is_left_after_a_panic", "0");
    assert!(!child.wait_with_output().unwrap().status.success());
    traces.vanish();
}

#[test]
fn nothing_is_left_after_sigkill() {
    let (mut child, traces) = victim("nothing_is_left_after_sigkill", "1");
    kill_process_group(Pid::from_child(&child), Signal::KILL).unwrap();
    child.wait().unwrap();
    traces.vanish();
}

#[test]
fn soak_nothing_is_left_after_sigkill_while_a_server_starts() {
    let Some(mut child) = own_process() else { return drop(TestServer::start()) };
    let folder = tempfile::tempdir().unwrap();
    let (slow, note) = (folder.path().join("tmux"), folder.path().join("note"));
    // It kills the test, and starts the server while the clean-up is under way.
    let script = format!(
        "#!/bin/sh\ncase $* in *-CC*) echo \"$*\" >{note:?}; kill -KILL $PPID;; esac\n\
         exec {:?} \"$@\"\n",
        tmux_program()
    );
    fs::write(&slow, script).unwrap();
    fs::set_permissions(&slow, fs::Permissions::from_mode(0o755)).unwrap();
    for _ in 0..rounds(10, 200) {
        assert_eq!(child.env("TMUX_CONTROL_BIN", &slow).output().unwrap().status.signal(), Some(9));
        let words = fs::read_to_string(&note).unwrap();
        let socket = words.split(' ').find(|word| word.ends_with("/socket")).unwrap();
        let ps = || Command::new("ps").args(["-Awwo", "args="]).output().unwrap().stdout;
        let folder = Path::new(socket).parent().unwrap().to_str().unwrap();
        eventually(socket, || !String::from_utf8_lossy(&ps()).contains(folder));
    }
}

#[test]
fn a_failed_tests_server_is_kept_on_request() {
    let (child, traces) = victim("a_failed_tests_server_is_kept_on_request", "1");
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    let socket = Path::join(&traces.folder, "socket");
    let client = tmux_control::Client::builder().socket(&socket).attach("test").unwrap();
    let screen = ask(&client, "capture-pane -p");
    Command::new("kill").arg("-KILL").args(&traces.pids).stderr(Stdio::null()).status().unwrap();
    fs::remove_dir_all(&traces.folder).unwrap();
    assert!(said.contains(&format!("-S {} attach", socket.display())), "{said}");
    assert!(screen.contains("ready"), "{screen}");
}

#[test]
#[ignore = "needs vim"]
fn an_editor_can_be_driven_to_its_exit() -> tmux_control::Result<()> {
    let tmux = TestServer::start()?;
    let vi = tmux.spawn(Program::new("vi").args(["-u", "NONE"]).size(60, 12))?;
    vi.wait_for("~")?;
    vi.send_text("ihello")?;
    vi.press(Key::Escape)?;
    assert!(vi.wait_for("hello")?.text().starts_with("hello"));
    vi.send_text(":cq 3\r")?;
    assert_eq!(vi.wait_exit()?.code(), Some(3));
    Ok(())
}
