//! `start`, on the user's own tmux server and in real shells.

use std::ffi::OsStr;
use std::fs;
use std::time::{Duration, Instant};

use tmux_control::command::{KillServer, ListEnvironment};
use tmux_control::{Client, NewSession, Pane, Program, TestServer};

use crate::user::{PROGRAM, User, fail, printed, succeed};

const PATIENCE: Duration = Duration::from_secs(60);

fn pane(tmux: &Client, repo: &str) -> Pane {
    tmux.session("tmux-inbox").unwrap().window(repo).unwrap().active_pane().unwrap()
}

fn window_names(tmux: &Client) -> Vec<String> {
    let windows = tmux.session("tmux-inbox").unwrap().windows().unwrap();
    windows.into_iter().map(|window| window.name).collect()
}

#[track_caller]
fn run(pane: &Pane, command: &str) -> String {
    let output = pane.run(command, PATIENCE).unwrap();
    assert!(output.success(), "{}", output.text());
    output.text()
}

#[test]
fn each_name_gets_one_shell_in_its_exact_folder() {
    let user = User::with_repos();
    let odd = user.register("odd.js", "a #(b) $c 'd';");
    assert_eq!(user.run(&["start", "api", "odd.js", "api"]), "");
    let tmux = user.attach();
    let first = pane(&tmux, "api").info().unwrap();
    user.run(&["start", "web", "api"]);

    assert_eq!(tmux.sessions().unwrap().len(), 1);
    assert_eq!(window_names(&tmux), ["api", "odd.js", "web"]);
    assert_eq!(pane(&tmux, "api").info().unwrap().pid, first.pid);
    for (repo, path) in [("api", user.path("api")), ("odd.js", odd), ("web", user.path("web"))] {
        let said = run(&pane(&tmux, repo), "echo $TMUX_INBOX_REPO; pwd");
        assert_eq!(said, format!("{repo}\n{}\n", path.display()));
    }
    for scope in [None, Some(first.session)] {
        let variables = tmux.call(ListEnvironment(scope)).unwrap();
        assert!(variables.iter().all(|variable| variable.name != "TMUX_INBOX_REPO"));
    }
}

#[test]
fn several_starts_at_once_make_no_duplicates() {
    let user = User::with_repos();
    let start = |_| user.inbox(&["start", "api", "web"]).spawn().unwrap();
    for child in [(); 4].map(start) {
        printed(child.wait_with_output().unwrap());
    }
    assert_eq!(window_names(&user.attach()), ["api", "web"]);
}

#[test]
fn a_start_leaves_tmux_alone_until_it_is_its_turn() {
    let user = User::with_repos();
    let turn = fs::File::open(user.store().parent().unwrap()).unwrap();
    turn.lock().unwrap();
    let start = user.inbox(&["start", "api"]).spawn().unwrap();
    for _ in 0..20 {
        user.run(&["send", "@web: meanwhile"]);
    }
    assert!(!user.tmux().server_is_running().unwrap());
    drop(turn);
    printed(start.wait_with_output().unwrap());
    assert_eq!(window_names(&user.attach()), ["api"]);
}

#[test]
fn a_command_runs_in_new_windows_only_and_nothing_is_typed() {
    let user = User::with_repos();
    user.run(&["start", "--command", "echo \"#{pid} $TMUX_INBOX_REPO;\"; exec cat", "api"]);
    user.run(&["start", "--command", "echo second; exec cat", "api", "web"]);
    let tmux = user.attach();
    for (repo, greeting) in [("api", "#{pid} api;"), ("web", "second")] {
        let pane = pane(&tmux, repo);
        pane.wait_for(greeting, PATIENCE).unwrap();
        pane.send_text("end").unwrap();
        assert_eq!(pane.wait_for("end", PATIENCE).unwrap().text(), format!("{greeting}\nend"));
    }
    let hooks = tmux.call(tmux_control::command::ListHooks(tmux.attached_session().into()));
    assert_eq!(hooks.unwrap(), []);
}

#[test]
fn an_unknown_name_or_a_missing_folder_opens_nothing() {
    let user = User::with_repos();
    fail(&mut user.inbox(&["start", "api", "nobody"]), 1, "nobody is not registered");
    fs::remove_dir(user.path("web")).unwrap();
    fail(&mut user.inbox(&["start", "api", "web"]), 1, "is gone");
    assert!(!user.tmux().server_is_running().unwrap());
}

#[test]
fn shells_on_a_server_that_was_running_use_the_same_store() {
    let user = User::with_repos();
    let mut elsewhere = user.command(user.tmux_program());
    succeed(elsewhere.args(["new-session", "-d"]).env("XDG_DATA_HOME", user.path("elsewhere")));
    user.run(&["start", "api"]);
    run(&pane(&user.attach(), "api"), &format!("{PROGRAM} send '@web: hello'"));
    assert_eq!(user.pending("web")[0]["from"], "api");

    let by_default = |args: &[&str]| succeed(user.inbox(args).env_remove("XDG_DATA_HOME"));
    by_default(&["register", "web", "web"]);
    by_default(&["start", "web"]);
    run(&pane(&user.attach(), "web"), &format!("{PROGRAM} send '@web: by default'"));
    assert!(by_default(&["inbox", "--repo", "web"]).ends_with("    by default\n"));
}

#[test]
fn messages_outlast_a_tmux_restart() {
    let user = User::with_repos();
    user.run(&["start", "api", "web"]);
    let tmux = user.attach();
    run(&pane(&tmux, "api"), &format!("{PROGRAM} send '@web: still here'"));
    tmux.call(KillServer).unwrap();
    while user.tmux().server_is_running().unwrap() {
        std::thread::yield_now();
    }

    user.run(&["start", "web"]);
    let shown = run(&pane(&user.attach(), "web"), &format!("{PROGRAM} inbox"));
    assert!(shown.starts_with("1  from api") && shown.ends_with("    still here\n"), "{shown}");
}

fn a_half_typed_line_is_untouched(shell: &str) {
    let user = User::with_repos();
    fs::write(user.path(".zshrc"), "").unwrap();
    let shell = succeed(user.command("sh").args(["-c", &format!("command -v {shell}")]));
    succeed(user.inbox(&["start", "api", "web"]).env("SHELL", shell.trim()));
    let tmux = user.attach();
    let [api, web] = ["api", "web"].map(|repo| pane(&tmux, repo));
    run(&web, "true");
    web.send_text("printf '<%s>' half").unwrap();
    web.wait_for("'<%s>' half", PATIENCE).unwrap();

    for n in 0..5 {
        run(&api, &format!("{PROGRAM} send '@web: intruder {n}'"));
    }
    user.run(&["start", "web"]);
    web.send_text("way\r").unwrap();
    assert!(!web.wait_for("<halfway>", PATIENCE).unwrap().contains("intruder"));
    assert_eq!(user.pending("web").len(), 5);
}

#[test]
fn a_half_typed_line_is_untouched_in_sh_and_bash() {
    ["sh", "bash"].into_iter().for_each(a_half_typed_line_is_untouched);
}

#[test]
#[ignore = "needs zsh and fish"]
fn a_half_typed_line_is_untouched_in_zsh_and_fish() {
    ["zsh", "fish"].into_iter().for_each(a_half_typed_line_is_untouched);
}

/// Runs a program as the user, on a terminal that is a pane of another server.
fn on_terminal(terminal: &TestServer, user: &User, words: &[&OsStr]) -> Pane {
    let variables = user.environment().into_iter().map(|(name, value)| format!("{name}={value}"));
    let program = Program::new("env").args(["-i", "TERM=screen"]).args(variables).args(words);
    terminal
        .client()
        .new_session(NewSession::new().program(program))
        .unwrap()
        .active_pane()
        .unwrap()
}

#[test]
fn with_a_terminal_it_attaches_to_the_first_name() {
    let (user, terminal) = (User::with_repos(), TestServer::start().unwrap());
    user.run(&["start", "api"]);
    let screen = on_terminal(&terminal, &user, &[PROGRAM, "start", "web", "api"].map(OsStr::new));
    screen.wait_for("1:web*", PATIENCE).unwrap();
}

#[test]
fn inside_tmux_it_switches_the_persons_client() {
    let (user, terminal) = (User::with_repos(), TestServer::start().unwrap());
    let tmux = user.tmux_program();
    let words = [&tmux[..], "new-session", "-s", "home"].map(OsStr::new);
    let screen = on_terminal(&terminal, &user, &words);
    screen.wait_for("[home]", PATIENCE).unwrap();
    screen.send_text(format!("{PROGRAM} start web api\r")).unwrap();
    screen.wait_for("0:web*", PATIENCE).unwrap();
    screen.send_text(format!("{PROGRAM} start api\r")).unwrap();
    screen.wait_for("1:api*", PATIENCE).unwrap();

    let clients = user.attach().clients().unwrap();
    assert_eq!(clients.iter().filter(|client| !client.control_mode).count(), 1);
}

#[test]
fn a_command_that_ends_at_once_runs_once_for_each_name() {
    for _ in 0..5 {
        let user = User::with_repos();
        user.run(&["start", "--command", "echo ran >> log", "api", "web"]);
        let began = Instant::now();
        // The server ends with the last of them.
        while user.tmux().server_is_running().unwrap() {
            assert!(began.elapsed() < PATIENCE);
            std::thread::sleep(Duration::from_millis(10));
        }
        for log in ["api/log", "web/log"] {
            assert_eq!(fs::read_to_string(user.path(log)).unwrap(), "ran\n");
        }
    }
}
