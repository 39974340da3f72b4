//! The parser on what real programs print. They are recorded afresh in each run, so nothing can be
//! tuned to them.

use std::sync::mpsc;

use tmux_control::{Program, TestServer};

use crate::contest::Outcome;
use crate::parse::{as_output, contest};

const SIZE: usize = 4 << 20;

/// Each runs in the library's source folder.
const PROGRAMS: [(&str, &str); 4] = [
    (
        "vim, paging through Rust",
        r#"cat */*.rs >"$HOME/all.rs"
           vim -u NONE -i NONE -N -c 'syntax on | set number' "$HOME/all.rs" \
               -c 'for page in range(150) | exe "normal \<C-F>" | redraw | endfor | quit'"#,
    ),
    ("top", "top -c -d 0.01 -n 100"),
    ("ls --color", "ls -lR --color=always /usr/bin /usr/lib | head -n 20000"),
    ("grep --color", r"grep -rn --color=always -E 'self|\bfn\b|let' ."),
];

pub fn run(report: &mut dyn FnMut(Outcome)) {
    for (name, line) in PROGRAMS {
        let recording = record(line);
        assert!(recording.len() > 20_000, "{name} printed little: is it installed?");
        let stream = recording.repeat(SIZE.div_ceil(recording.len()));
        report(contest(&format!("a recording of {name}"), &stream, None));
    }
}

/// The program's output as tmux sent it, in the same pieces.
fn record(line: &str) -> Vec<u8> {
    let tmux = TestServer::start().unwrap();
    let (sender, pieces) = mpsc::channel();
    let record = move |_, bytes: &[u8]| sender.send(as_output(bytes, usize::MAX)).unwrap();
    let _listener = tmux.client().on_output(record).unwrap();
    let program = Program::shell(line).dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../src"));
    assert!(tmux.spawn(program.size(160, 50)).unwrap().wait_exit().unwrap().success(), "{line}");
    pieces.try_iter().flatten().collect()
}
