//! Outcomes as a Markdown table.

use crate::contest::{Outcome, Ratio};

pub const HEADING: &str = "| Work | Through | Time | CPU | Speed |\n|---|---|--:|--:|---|";

pub fn rows(outcome: &Outcome) -> String {
    let titles = std::iter::once(outcome.title.as_str()).chain(std::iter::repeat(""));
    let rows = outcome.scores.iter().zip(titles).map(|(score, title)| {
        let ratios = outcome.ratios.iter().filter(|ratio| ratio.ours == score.name);
        let speed = ratios.map(describe).collect::<Vec<_>>().join("; ");
        format!("| {title} | {} | {:.1?} | {:.1?} | {speed} |\n", score.name, score.time, score.cpu)
    });
    rows.collect()
}

fn describe(Ratio { other, measured, goal, .. }: &Ratio) -> String {
    match goal {
        Some(goal) if measured < goal => format!("{measured:.2}× {other} (**misses** {goal:.2})"),
        Some(goal) => format!("{measured:.2}× {other} (goal {goal:.2})"),
        None => format!("{measured:.2}× {other}"),
    }
}
