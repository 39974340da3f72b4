//! The viewer example, run in the test harness against a second server.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use tmux_control::{Button, Color, Key, Program, Scroll, Terminal, TestServer, Until};

use crate::support::{ask, tmux_program};

/// `cargo test` builds examples only when it runs every test.
static VIEWER: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--example", "viewer", "--message-format=json"]);
    let built = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter();
    let mut messages = messages.map(Result::<serde_json::Value, _>::unwrap);
    messages.find_map(|message| message["executable"].as_str().map(PathBuf::from)).unwrap()
});

/// Shows the session `test` of `shown` on a terminal of 60 by 16.
pub fn view(display: &TestServer, shown: &TestServer, more: &[String]) -> Terminal {
    ask(shown.client(), "rename-window first ; set -g automatic-rename off");
    let tmux = tmux_program();
    let program = Program::new(&*VIEWER).arg("-S").arg(shown.socket()).arg("--tmux").arg(tmux);
    let viewer = display.spawn(program.arg("test").args(more).size(60, 16)).unwrap();
    viewer.wait_for("0 first").unwrap();
    viewer
}

fn command(viewer: &Terminal, key: Key) {
    viewer.press(Key::ctrl('b')).unwrap();
    viewer.press(key).unwrap();
}

/// Waits until the active pane's program sees this size.
fn assert_size(viewer: &Terminal, rows_and_cols: &str) {
    let wait = format!("until [ \"$(stty size)\" = '{rows_and_cols}' ]; do sleep .1; done");
    viewer.send_text(format!("{wait}; clear; echo is $(stty size)\r")).unwrap();
    viewer.wait_for(format!("is {rows_and_cols}")).unwrap();
}

#[test]
fn a_person_can_type_split_zoom_resize_and_switch_windows() {
    let (display, tmux) = (TestServer::start().unwrap(), TestServer::start().unwrap());
    let viewer = view(&display, &tmux, &[]);
    assert_size(&viewer, "15 60");

    // Typed ahead of the split, and meant for the new pane.
    viewer.send_text("\x02%printf '\\033[1;31m%s\\033[m\\n' 中$((6*7))\r").unwrap();
    let screen = viewer.wait_for("中42").unwrap();
    let (x, y) = screen.find("中42").unwrap();
    let style = screen.cell(x + 2, y).unwrap().style();
    assert!(x > 30 && style.bold && style.foreground == Color::Indexed(1), "{}", screen.text());
    assert_eq!(screen.cell(30, 14).unwrap().text(), "│");
    command(&viewer, Key::char('"'));
    viewer.wait_for("├─").unwrap();
    assert_size(&viewer, "7 29");

    command(&viewer, Key::char('z'));
    assert!(!viewer.wait_for("(zoomed)").unwrap().contains("│"));
    viewer.resize(70, 20).unwrap();
    assert_size(&viewer, "19 70");
    command(&viewer, Key::char('z'));
    viewer.wait_for("中42").unwrap();

    command(&viewer, Key::char('c'));
    viewer.send_text("seq 1001 $((1100))\r").unwrap();
    assert!(!viewer.wait_for("1100\n").unwrap().contains("1081"));
    viewer.scroll(Scroll::Up, (5, 5)).unwrap();
    viewer.wait_for("1081").unwrap();
    viewer.click(Button::Left, (3, 19)).unwrap();
    viewer.wait_for("中42").unwrap();

    command(&viewer, Key::char('d'));
    assert!(viewer.wait_exit().unwrap().success());
    assert_eq!(tmux.client().panes().unwrap().len(), 4);
}

#[test]
fn keys_pastes_and_clicks_reach_a_program_as_its_modes_require() {
    let (display, tmux) = (TestServer::start().unwrap(), TestServer::start().unwrap());
    let viewer = view(&display, &tmux, &[]);
    let modes = r"printf '\033[?1h\033[?2004h\033[?1000h\033[?1006h%s\r\n' ready$?";
    viewer.send_text(format!("stty raw -echo; {modes}; cat -v\r")).unwrap();
    viewer.wait_for("ready0").unwrap();
    for key in [Key::Up, Key::ctrl('c'), Key::ctrl(']'), Key::alt('x'), Key::F5, Key::Backspace] {
        viewer.press(key).unwrap();
    }
    command(&viewer, Key::ctrl('b'));
    viewer.paste("a b").unwrap();
    viewer.click(Button::Right, (4, 2)).unwrap();
    viewer.wait_for("^[OA^C^]^[x^[[15~^?^B^[[200~a b^[[201~^[[<2;5;3M^[[<2;5;3m").unwrap();
}

#[test]
fn an_observer_keeps_the_size_and_leaves_when_the_session_ends() {
    let (display, tmux) = (TestServer::start().unwrap(), TestServer::start().unwrap());
    let size = ask(tmux.client(), "display -p '#{pane_height} #{pane_width}'");
    let viewer = view(&display, &tmux, &["--observe".into()]);
    assert_size(&viewer, &size);
    ask(tmux.client(), "copy-mode");
    viewer.send_text("x").unwrap();
    viewer.wait_for("mode").unwrap();
    command(&viewer, Key::char('q'));
    viewer.wait_for(Until::gone("mode")).unwrap();
    viewer.send_text("exit\r").unwrap();
    assert!(viewer.wait_exit().unwrap().success());
    assert!(viewer.screen().unwrap().contains("the session has ended"));
}
