//! Outcomes as Markdown tables.

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fs, iter, thread};

use crate::contest::{Outcome, Ratio};
use crate::peers::tmux_program;
use crate::usage;

pub const HEADING: &str =
    "| Work | Through | Time | CPU | tmux's CPU | Speed |\n|---|---|--:|--:|--:|---|";

const START: &str = "<!-- scripts/bench --write replaces from here -->\n";
const END: &str = "<!-- to here -->";

/// The hardware and the versions.
pub fn setting() -> String {
    let printed = |command: &mut Command| {
        String::from_utf8(command.output().unwrap().stdout).unwrap().trim().to_owned()
    };
    let tmux = printed(Command::new(tmux_program()).arg("-V"));
    assert_eq!(tmux, printed(Command::new("tmux").arg("-V")), "some peers take tmux from PATH");
    let rustc = printed(Command::new("rustc").arg("-V"));
    format!(
        "{} cores of {}, {}, {}, {tmux}. The load average was {} at the start.\n",
        thread::available_parallelism().unwrap(),
        usage::field("/proc/cpuinfo", "model name").unwrap_or(std::env::consts::ARCH.into()),
        printed(Command::new("uname").arg("-sr")),
        rustc.split(" (").next().unwrap(),
        fs::read_to_string("/proc/loadavg").unwrap().split(' ').next().unwrap(),
    )
}

pub fn rows(outcome: &Outcome) -> String {
    let titles = iter::once(outcome.title.as_str()).chain(iter::repeat(""));
    let rows = outcome.scores.iter().zip(titles).map(|(score, title)| {
        let ratios = outcome.ratios.iter().filter(|ratio| ratio.ours == score.name);
        let speed = ratios.map(describe).chain(score.note.clone()).collect::<Vec<_>>().join("; ");
        let (time, cpu) = (duration(score.time), duration(score.cpu));
        let server_cpu = score.server_cpu.map(duration).unwrap_or_default();
        format!("| {title} | {} | {time} | {cpu} | {server_cpu} | {speed} |\n", score.name)
    });
    rows.collect()
}

/// Puts the tables and the chart into the manual.
pub fn publish(tables: &str, chart: &str) {
    let page = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/performance.md"));
    let old = fs::read_to_string(page).unwrap();
    let (before, after) =
        (old.split_once(START).expect(START).0, old.split_once(END).expect(END).1);
    let picture = "![Speed as a multiple of each peer's and the floor's](performance.svg)";
    fs::write(page, format!("{before}{START}\n{picture}\n\n{tables}\n{END}{after}")).unwrap();
    fs::write(page.with_extension("svg"), chart).unwrap();
}

pub fn three_digits(number: f64) -> String {
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    format!("{number:.decimals$}")
}

fn duration(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds @ 1.0.. => three_digits(seconds) + " s",
        seconds @ 0.001.. => three_digits(seconds * 1e3) + " ms",
        seconds => three_digits(seconds * 1e6) + " µs",
    }
}

fn describe(Ratio { other, measured, goal, .. }: &Ratio) -> String {
    let rounded = |goal: f64| (goal * 100.0).round() / 100.0;
    let verdict = match *goal {
        Some(goal) if *measured < goal => format!(" (**misses** {})", rounded(goal)),
        Some(goal) => format!(" (goal {})", rounded(goal)),
        None => String::new(),
    };
    format!("{}× {other}{verdict}", three_digits(*measured))
}
