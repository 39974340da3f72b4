//! Attaching to panes that are printing.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use tmux_control::{Change, Client, MirrorOptions, PaneId, TestServer};

use super::front::emulator;
use super::{Front, enter, window};
use crate::support::{ask, rounds};

/// Each Enter prints twenty more numbers, in pieces that end in the middle of things.
const COUNTER: &str = r"n=0; while read x; do for i in $(seq 20); do n=$((n+1))
    printf '\033[3'; printf '%dm%d\342' $((n%7+1)) $n; printf '\202\254\033[m\n'; done; done";

/// Each Enter starts or stops it.
pub const FLOOD: &str = "while read x; do yes flooding-flooding-flooding & read x; kill $!; done";

/// Fails unless the first seed and its output alone hold consecutive numbers.
fn assert_consecutive(front: &Front, counter: PaneId) {
    let mut terminal = emulator(30, 10);
    terminal.process(&front.panes[&counter].runs[0]);
    let screen = terminal.screen_mut();
    let mut rows: Vec<String> = screen.rows(0, 30).collect();
    for back in 1..=screen.scrollback_len() {
        screen.set_scrollback(back);
        rows.insert(0, screen.rows(0, 30).next().unwrap());
    }
    // A character that the seed cut in half is missing, and the last row may be unfinished.
    let whole = rows.iter().rposition(|row| row.ends_with('€')).map_or(0, |last| last + 1);
    let number = |row: &String| row.trim_end_matches('€').parse::<u64>().expect(row);
    let numbers: Vec<_> = rows[..whole].iter().map(number).collect();
    assert!(numbers.len() > 20 && numbers.windows(2).all(|it| it[0] + 1 == it[1]), "{numbers:?}");
}

/// Attaches again and again while `keys` are being typed into `panes`, and a flood runs.
fn attach_while_printing(
    tmux: &TestServer,
    client: &Client,
    mut panes: Vec<(PaneId, &[&str])>,
    times: usize,
) {
    let typist = tmux.client();
    let (flood, counter) = (window(typist, (80, 24), FLOOD), window(typist, (30, 10), COUNTER));
    panes.push((counter, &["Enter"]));
    let ids: Vec<_> = panes.iter().map(|(pane, _)| *pane).collect();
    for _ in 0..times {
        let stop = AtomicBool::new(false);
        enter(typist, flood);
        let mut front = thread::scope(|scope| {
            scope.spawn(|| {
                for turn in (0..20_000).take_while(|_| !stop.load(Ordering::Relaxed)) {
                    for (pane, keys) in &panes {
                        ask(typist, &format!("send-keys -t {pane} {}", keys[turn % keys.len()]));
                    }
                    // The pace of a fast typist, not a wait.
                    thread::sleep(Duration::from_millis(5));
                }
            });
            let mut front = Front::with(client, MirrorOptions::new().history(200));
            front.floods.insert(flood);
            let output = |front: &Front, pane| front.panes.get(pane).map_or(0, |it| it.output);
            front.until(|front| output(front, &flood) > 0 && output(front, &counter) > 600);
            front.until(|front| ids.iter().all(|pane| output(front, pane) > 0));
            stop.store(true, Ordering::Relaxed);
            front
        });
        enter(typist, flood);
        front.assert_exact(typist, &ids);
        assert_consecutive(&front, counter);
    }
}

pub fn attach_to_a_counter(tmux: &TestServer, client: &Client, times: usize) {
    attach_while_printing(tmux, client, Vec::new(), times);
}

#[test]
fn every_attach_to_a_printing_pane_is_exact_soak() {
    let tmux = TestServer::start().unwrap();
    attach_to_a_counter(&tmux, tmux.client(), rounds(3, 200));
}

#[test]
#[ignore = "needs vim, less and top"]
fn every_attach_to_vim_less_and_top_is_exact_soak() {
    let tmux = TestServer::start().unwrap();
    let start = |script: &str| window(tmux.client(), (80, 24), script);
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src/protocol/layout.rs");
    let vim = start(&format!("vim -u NONE -i NONE -nR -N -c 'syntax on | set nu ls=2' '{source}'"));
    let less = start(&format!("grep --color=always -E 'fn |' '{source}' | less -R"));
    let top = start("top -d 3600");
    let panes = vec![
        (vim, &["C-d", "C-e", "G", "C-y", "C-u", "g g"][..]),
        (less, &["j", "d", "k", "G", "u", "g"]),
        (top, &["Space", "", "", ""]),
    ];
    let mut front = Front::of(tmux.client());
    [(vim, "layout.rs"), (less, "layout string"), (top, "PID")]
        .into_iter()
        .for_each(|(pane, text)| front.until_shown(pane, text));
    drop(front);
    attach_while_printing(&tmux, tmux.client(), panes, rounds(3, 200));
}

#[test]
fn a_pane_that_another_client_splits_off_shows_each_byte_once() {
    let tmux = TestServer::start().unwrap();
    let mut front = Front::of(tmux.builder().attach("test").as_ref().unwrap());
    for _ in 0..5 {
        let pane = ask(tmux.client(), "split-window -P -F '#{pane_id}' 'seq 8; exec cat'");
        let pane: PaneId = pane.parse().unwrap();
        front.next(|it| {
            matches!(*it, Change::PaneAdded { pane: new, .. } if new == pane).then_some(())
        });
        front.until_shown(pane, "8");
        assert_eq!(front.text(pane).trim_end(), "1\n2\n3\n4\n5\n6\n7\n8");
        ask(tmux.client(), &format!("kill-pane -t {pane}"));
    }
}
