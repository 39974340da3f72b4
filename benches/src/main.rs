//! Measures the library, its peers and the floor in one run. `scripts/bench` builds and starts it.

mod calls;
mod capture;
mod chart;
mod contest;
mod drive;
mod flood;
mod idle;
mod input;
mod mcp;
mod memory;
mod mirror;
mod parse;
mod peers;
mod pipeline;
mod policy;
mod recordings;
mod remote;
mod report;
mod stage;
mod tree;
mod usage;
mod wiretap;

use std::process::ExitCode;

use contest::Outcome;
// The tests' sshd looks for tmux under this name.
use peers as support;

type Group = (&'static str, &'static str, fn(&mut dyn FnMut(Outcome)));

const GROUPS: &[Group] = &[
    ("parse", "Parsing", parse::run),
    ("recordings", "Parsing real programs", recordings::run),
    ("calls", "Calls", calls::run),
    ("flood", "A flood", flood::run),
    ("pipeline", "Pipelined typed commands", pipeline::run),
    ("tree", "The tree", tree::run),
    ("input", "Input", input::run),
    ("capture", "Captures", capture::run),
    ("policy", "Policies", policy::run),
    ("drive", "Driving programs", drive::run),
    ("mirror", "The mirror", mirror::run),
    ("idle", "Doing nothing", idle::run),
    ("remote", "Over ssh", remote::run),
    ("mcp", "The MCP server", mcp::run),
];

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let find = |name: &&str| GROUPS.iter().find(|group| group.0 == *name).copied();
    match words[..] {
        [] => drop(run(GROUPS)),
        ["--write"] => {
            let (page, outcomes) = run(GROUPS);
            report::publish(&page, &chart::draw(&outcomes));
        }
        [memory::FLAG, ..] => memory::measure(&words[1..]),
        _ => match words.iter().map(find).collect::<Option<Vec<_>>>() {
            Some(groups) => drop(run(&groups)),
            None => {
                let names: Vec<_> = GROUPS.iter().map(|group| group.0).collect();
                eprintln!("Usage: scripts/bench [GROUP... | --write]\nGroups: {}", names.join(" "));
                return ExitCode::from(2);
            }
        },
    }
    ExitCode::SUCCESS
}

/// Prints the tables as they fill, and also gives them.
fn run(groups: &[Group]) -> (String, Vec<Outcome>) {
    let (mut page, mut outcomes) = (String::new(), Vec::new());
    let mut print = |text: String| {
        print!("{text}");
        page += &text;
    };
    print(report::setting());
    for (name, title, run) in groups {
        print(format!("\n### {title} (`{name}`)\n\n{}\n", report::HEADING));
        run(&mut |outcome| {
            print(report::rows(&outcome));
            outcomes.push(outcome);
        });
    }
    (page, outcomes)
}
