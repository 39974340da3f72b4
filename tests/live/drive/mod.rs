//! Driving a pane: runs, waits, cursors, messages and screens.

mod message;
mod output;
mod restricted;
mod run;
mod screen;
mod waits;

use tmux_control::{Command, Pane, TestServer};

use crate::support::PATIENCE;

/// A pane of a session that the server's client is not attached to, which runs `argv`.
fn elsewhere(tmux: &TestServer, argv: &[&str]) -> Pane {
    open(tmux, "new-session", argv)
}

/// A pane of the attached session, which runs `argv`.
fn window(tmux: &TestServer, argv: &[&str]) -> Pane {
    open(tmux, "new-window", argv)
}

fn open(tmux: &TestServer, command: &str, argv: &[&str]) -> Pane {
    let command = Command::new(command).args(["-dPF", "#{pane_id}", "env"]).args(argv);
    tmux.client().pane(tmux.client().call(command).unwrap().text().trim().parse().unwrap())
}

/// A pane that runs a `sh` script, once that has printed `ready`.
fn script(tmux: &TestServer, script: &str) -> Pane {
    let pane = window(tmux, &["sh", "-c", script]);
    pane.wait_for("ready", PATIENCE).unwrap();
    pane
}

/// Without these folders, a first start spends seconds on making completions.
const FISH: &str = "mkdir -p ~/.cache/fish/generated_completions \
                    ~/.local/share/fish/generated_completions; exec fish";

/// Runs each test function in each shell.
macro_rules! in_each_shell {
    (bourne: $($test:ident),+ $(,)?) => {
        in_each_shell!(@shell bash ["bash", "--norc"] {} $($test)+);
        in_each_shell!(@shell dash ["dash"] {} $($test)+);
        in_each_shell!(@shell zsh ["zsh", "-f"] {ignore = "needs zsh"} $($test)+);
    };
    ($($test:ident),+ $(,)?) => {
        in_each_shell!(bourne: $($test),+);
        in_each_shell!(@shell fish ["sh", "-c", $crate::drive::FISH] {ignore = "needs fish"} $($test)+);
    };
    (@shell $shell:ident $argv:tt $attribute:tt $($test:ident)+) => {
        mod $shell {
            $($crate::drive::in_each_shell!(@one $shell $argv $attribute $test);)+
        }
    };
    (@one $shell:ident $argv:tt {$($attribute:meta)?} $test:ident) => {
        #[test]
        $(#[$attribute])?
        fn $test() {
            let tmux = tmux_control::TestServer::start().unwrap();
            super::$test(&$crate::drive::window(&tmux, &$argv), stringify!($shell));
        }
    };
}
use in_each_shell;

/// Unwraps with the error's `Display`, which shows the screen.
trait Shown<T> {
    fn shown(self) -> T;
}

impl<T> Shown<T> for tmux_control::Result<T> {
    #[track_caller]
    fn shown(self) -> T {
        match self {
            Ok(value) => value,
            Err(error) => panic!("{error}"),
        }
    }
}
