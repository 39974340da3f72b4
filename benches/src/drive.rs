//! Waits, shell commands and whole tests, beside libtmux.

use std::cell::Cell;
use std::time::Duration;
use std::{iter, thread};

use futures_lite::future::block_on;
use libtmux::blocking::Runtime;
use libtmux::control::{ControlEvents, ControlMode};
use libtmux::{ChannelWait, NewSessionOptions, PaneWait, Server};
use tmux_control::{Key, Pane, Policy, Program, TestServer, Toolset};

use crate::contest::{Clock, Contest, Outcome};
use crate::peers::tmux_program;
use crate::stage::{PATIENCE, window};

/// Answers each key with how many it has had.
const COUNTER: &str =
    r#"stty raw -echo; printf ready; while read -rn1; do printf '\rkey %d.' $((++n)); done"#;
/// How often libtmux looks at a screen.
const POLL: Duration = Duration::from_millis(120);
const ROUTED: &str = "libtmux, control mode";

pub fn run(report: &mut dyn FnMut(Outcome)) {
    let tmux = TestServer::start().unwrap();
    let peer = Peer::connect(&tmux);
    let session = tmux.client().session("test").unwrap();
    let counter = window(&session, Program::new("bash").args(["-c", COUNTER]));
    counter.wait_for("ready", PATIENCE).unwrap();
    let pressed = Cell::new(0);
    let answer = || format!("key {}.", pressed.replace(pressed.get() + 1) + 1);
    report(press_then_wait(&tmux, &peer, &counter, &answer));
    report(press_during_a_wait(&tmux, &peer, &counter, &answer));
    report(shell_command(&tmux, &peer, &session.active_pane().unwrap()));
    report(whole_test(&peer.runtime));
}

struct Peer {
    server: Server,
    /// libtmux has control mode from tmux 3.7.
    routed: Option<(Server, ControlEvents)>,
    runtime: Runtime,
}

impl Peer {
    fn connect(tmux: &TestServer) -> Self {
        let runtime = Runtime::new().unwrap();
        let server = Server::builder().tmux_executable(tmux_program()).socket_path(tmux.socket());
        let server = server.build().unwrap();
        let routed = (tmux.client().version() >= "3.7".parse().unwrap()).then(|| {
            runtime.run(async {
                // With no output to read, the connection is at its fastest.
                let quiet = server.new_session("quiet").await.unwrap();
                let (sender, events) =
                    ControlMode::attach(&server, quiet.id()).await.unwrap().split();
                (server.over_control_mode(&sender).await.unwrap(), events)
            })
        });
        Self { server, routed, runtime }
    }

    /// Handles on `pane` that start a process for each command, and that use control mode.
    fn handles(&self, pane: &Pane) -> (libtmux::Pane, Option<libtmux::Pane>) {
        let find = |server: &Server| {
            let panes = self.runtime.run(server.panes()).unwrap();
            panes.into_iter().find(|found| found.id().to_string() == pane.id().to_string()).unwrap()
        };
        (find(&self.server), self.routed.as_ref().map(|(server, _)| find(server)))
    }
}

fn restricted(pane: &Pane) -> Pane {
    let policy = Policy::new().allow([Toolset::Inspect, Toolset::Execute]);
    pane.client().restrict(policy.bind(pane.info().unwrap().session)).pane(pane.id())
}

async fn peer_waits(pane: &libtmux::Pane, text: &str) {
    assert_eq!(pane.wait_for_text(text, PATIENCE).await.unwrap(), PaneWait::Arrived);
}

fn press_then_wait(
    tmux: &TestServer,
    peer: &Peer,
    pane: &Pane,
    answer: &dyn Fn() -> String,
) -> Outcome {
    let key: Key = "x".parse().unwrap();
    let ours =
        |pane: Pane| move || (pane.press(key).unwrap(), pane.wait_for(answer(), PATIENCE).unwrap());
    let theirs = |pane: libtmux::Pane| {
        move || {
            peer.runtime.run(pane.send_keys("x")).unwrap();
            peer.runtime.run(peer_waits(&pane, &answer()));
        }
    };
    let (plain, routed) = peer.handles(pane);
    Contest::new("Press a key, then wait for the screen")
        .on(tmux)
        .rounds(10, 5)
        .entry("blocking", ours(pane.clone()))
        .entry("awaited", || {
            pane.press(key).unwrap();
            block_on(pane.wait_for_async(answer(), PATIENCE)).unwrap()
        })
        .entry("bound", ours(restricted(pane)))
        .entry("libtmux", theirs(plain))
        .with(routed, |contest, pane| contest.entry(ROUTED, theirs(pane)))
        .run()
        .versus("blocking", "libtmux", 50.0)
        .versus_any("blocking", ROUTED, None)
        .versus("awaited", "libtmux", None)
        .versus("bound", "libtmux", None)
}

/// The key comes at moments that are spread evenly between two of the peer's looks.
fn press_during_a_wait(
    tmux: &TestServer,
    peer: &Peer,
    pane: &Pane,
    answer: &dyn Fn() -> String,
) -> Outcome {
    const ROUNDS: u32 = 15;
    fn entry<'a>(
        answer: &'a dyn Fn() -> String,
        press: impl Fn() + 'a,
        wait: impl Fn(&str) + Sync + 'a,
    ) -> impl FnMut(&mut Clock) + 'a {
        let mut moments = (0..ROUNDS).cycle().map(|step| POLL + POLL * step / ROUNDS);
        move |clock| {
            let text = answer();
            thread::scope(|scope| {
                let mut waiter = iter::once(scope.spawn(|| wait(&text)));
                thread::sleep(moments.next().unwrap());
                clock.time(|| (press(), waiter.next().unwrap().join().unwrap()));
            });
        }
    }
    let (plain, _) = peer.handles(pane);
    let ours = entry(
        answer,
        || pane.send_text("x").unwrap(),
        |text| drop(pane.wait_for(text, PATIENCE).unwrap()),
    );
    let theirs = entry(
        answer,
        || peer.runtime.run(plain.send_keys("x")).unwrap(),
        |text| Runtime::new().unwrap().run(peer_waits(&plain, text)),
    );
    Contest::new("Press a key during a wait for the screen")
        .on(tmux)
        .rounds(ROUNDS as usize, 1)
        .staged("blocking", ours)
        .staged("libtmux", theirs)
        .run()
        .versus("blocking", "libtmux", 50.0)
}

fn shell_command(tmux: &TestServer, peer: &Peer, pane: &Pane) -> Outcome {
    let runs = Cell::new(0);
    let next = &|| {
        let number = runs.replace(runs.get() + 1);
        (format!("echo $(({number} + 1))"), format!("{}", number + 1))
    };
    let check = |output: tmux_control::RunOutput, expected: String| {
        assert_eq!((output.code(), output.text()), (Some(0), expected + "\n"));
    };
    let ours = |pane: Pane| {
        move || {
            let (command, expected) = next();
            check(pane.run(command, PATIENCE).unwrap(), expected);
        }
    };
    // Its manual's way to wait for a command without polling. It gives no status.
    let theirs = |pane: libtmux::Pane| {
        move || {
            let (command, expected) = next();
            peer.runtime.run(async {
                pane.send_line(format!("{command}; {} wait-for -S done", tmux_program().display()))
                    .await
                    .unwrap();
                let waited = peer.server.wait_for_channel("done", PATIENCE).await.unwrap();
                assert_eq!(waited, ChannelWait::Signalled);
                let screen = pane.capture().await.unwrap();
                assert!(screen.iter().any(|line| line.to_string_lossy().ends_with(&expected)));
            });
        }
    };
    let (plain, routed) = peer.handles(pane);
    Contest::new("A trivial shell command, with its output")
        .on(tmux)
        .rounds(15, 5)
        .entry("blocking", ours(pane.clone()))
        .entry("awaited", || {
            let (command, expected) = next();
            check(block_on(pane.run_async(command, PATIENCE)).unwrap(), expected);
        })
        .entry("bound", ours(restricted(pane)))
        .entry("libtmux", theirs(plain))
        .with(routed, |contest, pane| contest.entry(ROUTED, theirs(pane)))
        .run()
        .versus("blocking", "libtmux", 5.0)
        .versus_any("blocking", ROUTED, None)
        .versus("awaited", "libtmux", None)
        .versus("bound", "libtmux", None)
}

fn whole_test(runtime: &Runtime) -> Outcome {
    const PROGRAM: &str = "echo $((6 * 7)); read _";
    Contest::new("Start a server, run a program, assert, tear down")
        .rounds(21, 1)
        .entry("TestServer", || {
            let tmux = TestServer::start().unwrap();
            tmux.spawn(Program::shell(PROGRAM)).unwrap().wait_for("42").unwrap();
        })
        .entry("libtmux", || {
            runtime.run(async {
                let tmux = libtmux::test::TestServer::builder().tmux_executable(tmux_program());
                let tmux = tmux.start().await.unwrap();
                let session = NewSessionOptions::new("test").command(PROGRAM);
                let session = tmux.server().new_session(session).await.unwrap();
                peer_waits(&session.panes().await.unwrap()[0], "42").await;
                tmux.shutdown().await.unwrap();
            });
        })
        .run()
        .versus("TestServer", "libtmux", 2.0)
}
