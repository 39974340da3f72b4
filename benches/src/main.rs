//! Measures the library, its peers and the floor in one run. Arguments choose groups by name.

mod calls;
mod contest;
mod flood;
mod parse;
mod peers;
mod report;

use contest::Outcome;

type Group = fn(&mut dyn FnMut(Outcome));

const GROUPS: &[(&str, Group)] = &[("parse", parse::run), ("calls", calls::run), ("flood", flood::run)];

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    println!("{}", report::HEADING);
    for (name, run) in GROUPS {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            run(&mut |outcome| print!("{}", report::rows(&outcome)));
        }
    }
}
