use std::sync::Barrier;
use std::{fs, thread};

use tmux_control::command::{KillServer, SwitchClient};
use tmux_control::{Client, ErrorKind, NewWindow, Workspace};

use super::{Bench, idle, kind, sh};
use crate::support::{ask, output_until, rounds};

fn names(client: &Client, session: &str) -> Vec<String> {
    client.session(session).unwrap().windows().unwrap().into_iter().map(|row| row.name).collect()
}

/// Two shells, each with a directory and a variable of its own.
fn shells(bench: &Bench) -> Workspace {
    ["a,}", "b#[$x\\"].iter().zip(["A", "B"]).fold(
        Workspace::named("w,}\\#$x"),
        |workspace, (name, variable)| {
            fs::create_dir_all(bench.path(name)).unwrap();
            workspace.window(NewWindow::named(name).dir(bench.path(name)).env(variable, "set"))
        },
    )
}

fn assert_each_shell_has_only_its_own(bench: &Bench, client: &Client) {
    let (session, events) = (client.session("w,}\\#$x").unwrap(), client.events().unwrap());
    session.new_window(NewWindow::named("later").dir(bench.path("a,}"))).unwrap();
    for (name, dir, variables) in
        [("a,}", "a,}", "<set|>"), ("b#[$x\\", "b#[$x\\", "<|set>"), ("later", "a,}", "<|>")]
    {
        let pane = session.window(name).unwrap().active_pane().unwrap();
        pane.send_text("echo \"<$A|$B>\" $((6 * 7))\r").unwrap();
        let printed = output_until(&events, pane.id(), b"> 42");
        assert!(String::from_utf8_lossy(&printed).contains(variables), "{name}");
        assert_eq!(pane.info().unwrap().path, bench.path(dir));
    }
}

#[test]
fn each_window_is_a_shell_in_its_own_directory_with_its_own_variables() {
    let bench = Bench::new();
    let session = bench.client.ensure_workspace(shells(&bench)).unwrap();
    bench.client.call(SwitchClient(session.id())).unwrap();
    assert_each_shell_has_only_its_own(&bench, &bench.client);
}

#[test]
fn the_builder_starts_a_server_with_a_workspace_and_nothing_else() {
    let bench = Bench::new();
    let builder = Client::builder().socket(bench.path("socket")).config(bench.path("conf"));
    fs::write(bench.path("conf"), "set -g default-shell /bin/sh").unwrap();
    let client = builder.ensure_workspace(shells(&bench)).unwrap();
    let seen = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        assert_eq!(builder.ensure_workspace(shells(&bench)).unwrap().panes().unwrap().len(), 2);
        assert_each_shell_has_only_its_own(&bench, &client);
    }));
    client.call(KillServer).unwrap();
    seen.unwrap();
}

#[test]
fn only_missing_windows_are_made_and_run_their_program() {
    let bench = Bench::new();
    let kept = bench.session.active_window().unwrap();
    kept.rename("$kept").unwrap();
    let pid = kept.active_pane().unwrap().info().unwrap().pid;
    let window = |name| NewWindow::named(name).program(sh("echo started; cat"));
    let workspace = Workspace::named("test").window(window("$k")).window(window("$kept"));

    let first = bench.client.call(workspace.clone()).unwrap();
    assert_eq!((first.session, first.windows[1].id), (bench.session.id(), kept.id()));
    assert_eq!(first.created, [first.windows[0].id]);
    bench.until(&bench.client.pane(first.windows[0].active_pane), "started");
    assert_eq!(bench.client.call(workspace).unwrap().created, []);
    assert_eq!(kept.active_pane().unwrap().info().unwrap().pid, pid);
}

#[test]
fn a_bad_workspace_makes_nothing() {
    let bench = Bench::new();
    let base = Workspace::named("w").window(NewWindow::named("a"));
    for (workspace, expected) in [
        (Workspace::named("w"), ErrorKind::InvalidInput),
        (base.clone().window(NewWindow::named("a")), ErrorKind::InvalidInput),
        (base.clone().window(NewWindow::new()), ErrorKind::InvalidInput),
        (base.window(NewWindow::named("b").dir(bench.path("missing"))), ErrorKind::NotFound),
    ] {
        assert_eq!(kind(bench.client.call(workspace.clone())), expected);
        assert_eq!(kind(bench.tmux.builder().ensure_workspace(workspace)), expected);
    }
    assert_eq!(bench.client.sessions().unwrap().len(), 1);
}

#[test]
fn soak_callers_at_once_make_no_duplicates_even_under_a_hook_that_waits() {
    let bench = Bench::new();
    ask(&bench.client, "set-hook -g after-new-window 'run-shell true'");
    let clients = [(); 3].map(|()| bench.tmux.builder().attach("test").unwrap());
    for round in 0..rounds(5, 200) {
        let name = format!("w{round}");
        let window = |name| NewWindow::named(name).dir("/").program(idle());
        let workspace = ["a", "b", "c"]
            .map(window)
            .into_iter()
            .fold(Workspace::named(&name), Workspace::window);
        let start = Barrier::new(clients.len());
        let ensure = |client: &Client| {
            start.wait();
            client.call(workspace.clone()).unwrap().created.len()
        };
        let made: usize = thread::scope(|scope| {
            let callers = clients.each_ref().map(|client| scope.spawn(|| ensure(client)));
            callers.map(|caller| caller.join().unwrap()).iter().sum()
        });
        assert_eq!(
            (made, names(&bench.client, &name)),
            (3, ["a", "b", "c"].map(String::from).into())
        );
        bench.client.session(&name).unwrap().kill().unwrap();
    }
}
