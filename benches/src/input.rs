//! Input, timed until the pane's program has read all of it.

use tmux_control::Transport::{Pipes, Pty};
use tmux_control::{Client, PaneId, TestServer};

use crate::contest::{Contest, Outcome};
use crate::memory;
use crate::peers::{Floor, Tmuxctl, ours};
use crate::stage::{Sink, log};

/// tmux takes quadratic time over the words of a command. tmuxctl is fastest with about this many.
const KEYS: usize = 128;
const PASTE: usize = 32 << 10;

pub fn run(report: &mut dyn FnMut(Outcome)) {
    let tmux = TestServer::start().unwrap();
    let sink = Sink::new(&tmux);
    for (size, name) in [(100, "100 bytes"), (1_000_000, "1 MB"), (10_000_000, "10 MB")] {
        let text = text(size);
        let memory = memory::peak(&tmux, "input", &format!("{} {size}", sink.pane));
        sink.expect(text.as_bytes());
        let goal = (size == 1_000_000).then_some(30.0);
        let outcome = contest(&tmux, &sink, &format!("{name} of text"), text.as_bytes(), goal);
        report(outcome.noting("pipes", memory));
    }
    let mut random = 1u64;
    let bytes = std::iter::repeat_with(|| {
        random = random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (random >> 56) as u8
    });
    let bytes: Vec<u8> = bytes.take(200_000).collect();
    report(contest(&tmux, &sink, "200 KB of random bytes", &bytes, None));
}

pub fn text(size: usize) -> String {
    let mut text = log(size / 40 + 1);
    text.truncate(size);
    text
}

/// The floor's lines for `text`, and how many blocks they give.
pub fn pastes(tmux: &TestServer, pane: PaneId, text: &[u8]) -> (String, usize) {
    let unchanged = if tmux.client().version() >= "3.7".parse().unwrap() { "-rS" } else { "-r" };
    let lines = text.chunks(PASTE).map(|piece| {
        let piece = String::from_utf8_lossy(piece).replace('\n', r"\n");
        format!("set-buffer -b in -- \"{piece}\" ; paste-buffer -d {unchanged} -b in -t {pane}\n")
    });
    (lines.collect(), 2 * text.len().div_ceil(PASTE))
}

fn contest(tmux: &TestServer, sink: &Sink, what: &str, input: &[u8], goal: Option<f64>) -> Outcome {
    let typed = |client: Client| {
        move || (client.pane(sink.pane).send_bytes(input).unwrap(), sink.expect(input))
    };
    let peer = (input.len() <= 1_000_000).then(|| Tmuxctl::attach(tmux, "test"));
    let peer_pane = tmuxctl::PaneId(sink.pane.to_string()[1..].parse().unwrap());
    // A buffer cannot hold NUL.
    let bare = (!input.contains(&0)).then(|| pastes(tmux, sink.pane, input));
    let (rounds, repeats) = match input.len() {
        ..1_000 => (15, 50),
        1_000..=1_000_000 => (11, 1),
        _ => (5, 1),
    };
    Contest::new(format!("Input, {what}"))
        .on(tmux)
        .rounds(rounds, repeats)
        .entry("pipes", typed(ours(tmux, Pipes, "test")))
        .entry("pty", typed(ours(tmux, Pty, "test")))
        .with(peer, |contest, peer| {
            contest.slow_entry("tmuxctl", move || {
                let peer = &peer;
                input.chunks(KEYS).for_each(|keys| peer.client.send_keys(peer_pane, keys).unwrap());
                sink.expect(input);
            })
        })
        .with(bare, |contest, (lines, blocks)| {
            let mut floor = Floor::attach(tmux, Pipes, "test");
            contest.entry("floor, pipes", move || {
                floor.pipeline(lines.as_bytes(), blocks);
                sink.expect(input);
            })
        })
        .run()
        .versus_any("pipes", "tmuxctl", goal)
        .versus_any("pipes", "floor, pipes", None)
        .versus_any("pty", "tmuxctl", None)
}
