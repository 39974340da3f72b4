//! The parser alone, on streams in 8 KiB reads.

use std::fmt::Write;

use tmux_control::protocol::{Frame, Parser};
use tmuxctl::{Engine, Incoming, Notification};

use crate::contest::{Contest, Outcome};

const SIZE: usize = 4 << 20;
const READ: usize = 8 << 10;

pub fn run(report: &mut dyn FnMut(Outcome)) {
    let streams = [
        ("a plain log", as_output(text(log_line), 2700), Some(6.0)),
        ("a full-screen program", as_output(text(screen_row), 2700), Some(4.5)),
        ("dense colour", as_output(text(grep_match), 2700), Some(3.0)),
        ("single keystrokes", as_output(&text(log_line)[..SIZE / 13], 1), Some(12.0)),
        ("a log, a line at a time", as_output(text(log_line), 90), None),
        (
            "a large reply",
            format!("%begin 1 1 1\n{}%end 1 1 1\n", text(log_line).replace('\r', "")).into(),
            Some(10.0),
        ),
    ];
    for (what, stream, goal) in streams {
        report(contest(what, &stream, goal));
    }
}

pub fn contest(what: &str, stream: &[u8], goal: Option<f64>) -> Outcome {
    assert_eq!(ours(stream), theirs(stream), "{what}");
    Contest::new(format!("Parse {what}, {:.1} MB", stream.len() as f64 / 1e6))
        .entry("Parser", || ours(stream))
        .entry("tmuxctl", || theirs(stream))
        .run()
        .versus("Parser", "tmuxctl", goal)
}

/// How many bytes of output and replies there are. A reply is copied out, as the peer's is.
fn ours(stream: &[u8]) -> usize {
    let (mut parser, mut total, mut reply) = (Parser::new(), 0, Vec::new());
    for read in stream.chunks(READ) {
        let fed = parser.feed(read, |frame| match frame {
            Frame::Output { bytes, .. } => total += std::hint::black_box(bytes).len(),
            Frame::Body(lines) => reply.extend_from_slice(lines),
            _ => {}
        });
        fed.unwrap();
    }
    total + std::hint::black_box(reply).len()
}

fn theirs(stream: &[u8]) -> usize {
    let mut engine = Engine::new();
    engine.register_command();
    let sizes =
        stream.chunks(READ).flat_map(|read| engine.feed(read)).map(|incoming| match incoming {
            Incoming::Notification(Notification::Output { bytes, .. }) => bytes.len(),
            Incoming::Reply { result: Ok(reply), .. } => {
                reply.lines.iter().map(|line| line.len() + 1).sum()
            }
            _ => 0,
        });
    sizes.sum()
}

/// What tmux would send for a pane that wrote `text`, in pieces of this size.
pub fn as_output(text: impl AsRef<[u8]>, piece: usize) -> Vec<u8> {
    let mut stream = Vec::new();
    for piece in text.as_ref().chunks(piece) {
        stream.extend(b"%output %1 ");
        for &byte in piece {
            match byte {
                ..b' ' | b'\\' => stream.extend(format!("\\{byte:03o}").bytes()),
                _ => stream.push(byte),
            }
        }
        stream.push(b'\n');
    }
    stream
}

pub fn text(mut piece: impl FnMut(&mut String, u64)) -> String {
    let (mut text, mut random) = (String::new(), 1u64);
    while text.len() < SIZE {
        random = random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        piece(&mut text, random >> 24);
    }
    text
}

fn words(random: u64, most: u64) -> &'static str {
    const WORDS: &str = "worker accepted a connection from the pool and wrote the cached response to its peer in time";
    &WORDS[(random % 7) as usize..][..(random / 7 % most) as usize + 1]
}

pub fn log_line(text: &mut String, random: u64) {
    write!(
        text,
        "2027-01-04T10:{:02}:07Z INFO request {} {}\r\n",
        random % 60,
        random % 99_991,
        words(random, 80)
    )
    .unwrap();
}

fn screen_row(text: &mut String, random: u64) {
    write!(
        text,
        "\x1b[{};1H\x1b[38;5;{}m{}\x1b[m {}\x1b[K",
        random % 50,
        random % 256,
        words(random, 20),
        words(random >> 9, 70)
    )
    .unwrap();
}

fn grep_match(text: &mut String, random: u64) {
    write!(text, "\x1b[01;31m\x1b[Ke\x1b[m\x1b[K{}", words(random, 6)).unwrap();
}
