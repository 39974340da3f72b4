//! The ratios that have a goal, as bars on a logarithmic scale.

use std::fmt::Write;

use crate::contest::{Outcome, Ratio};
use crate::report::three_digits;

const WIDTH: usize = 960;
const ROW: usize = 22;
/// Where the labels end, and where the scale begins and ends.
const LABELS: f64 = 440.0;
const SCALE: (f64, f64) = (455.0, 850.0);

const MET: &str = "#2a78b8";
const MISSED: &str = "#e08a1e";
const GREY: &str = "#666";

pub fn draw(outcomes: &[Outcome]) -> String {
    let all = outcomes
        .iter()
        .flat_map(|outcome| outcome.ratios.iter().map(move |ratio| (outcome, ratio)));
    let (floors, peers): (Vec<_>, Vec<_>) = all
        .filter(|(_, ratio)| ratio.goal.is_some())
        .partition(|(_, ratio)| ratio.goal < Some(1.0));
    let mut chart = Chart { body: String::new(), y: 0 };
    chart.legend();
    chart.panel(
        "Speed as a multiple of a peer's",
        &[0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0],
        &peers,
    );
    chart.panel(
        "Speed as a share of the floor's, or of an unrestricted call's",
        &[0.1, 0.2, 0.5, 1.0, 2.0, 4.0],
        &floors,
    );
    let Chart { body, y } = chart;
    let height = y + ROW;
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' \
         viewBox='0 0 {WIDTH} {height}' font-family='sans-serif' font-size='12' fill='#222'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{body}</svg>\n"
    )
}

struct Chart {
    body: String,
    /// The baseline of the row that is being drawn.
    y: usize,
}

impl Chart {
    fn legend(&mut self) {
        self.y += ROW;
        for (x, colour, meaning) in
            [(SCALE.0, MET, "meets its goal"), (SCALE.0 + 140.0, MISSED, "misses it")]
        {
            self.bar(x, x + 20.0, colour);
            self.text(x + 26.0, "", meaning);
        }
        self.goal(SCALE.0 + 260.0);
        self.text(SCALE.0 + 268.0, "", "the goal");
    }

    fn panel(&mut self, title: &str, ticks: &[f64], rows: &[(&Outcome, &Ratio)]) {
        let (least, most) = (ticks[0], ticks[ticks.len() - 1]);
        let x = |ratio: f64| {
            SCALE.0 + (SCALE.1 - SCALE.0) * (ratio.clamp(least, most) / least).log(most / least)
        };
        self.y += ROW * 3 / 2;
        self.text(12.0, "font-size='14' font-weight='bold'", title);
        self.y += ROW;
        for &tick in ticks {
            self.text(x(tick), &format!("text-anchor='middle' fill='{GREY}'"), &format!("{tick}×"));
            let (x, top, height) = (x(tick), self.y + 5, rows.len() * ROW + 3);
            let colour = if tick == 1.0 { GREY } else { "#e4e4e4" };
            writeln!(self.body, "<path d='M{x:.1} {top}v{height}' stroke='{colour}'/>").unwrap();
        }
        for (outcome, Ratio { ours, other, measured, goal }) in rows {
            let goal = goal.unwrap();
            self.y += ROW;
            self.text(
                LABELS,
                "text-anchor='end'",
                &format!("{} <tspan fill='{GREY}'>({ours})</tspan>", outcome.title),
            );
            self.bar(x(1.0), x(*measured), if *measured < goal { MISSED } else { MET });
            self.goal(x(goal));
            let peer = if goal < 1.0 { "" } else { other };
            let value = format!("{}× <tspan fill='{GREY}'>{peer}</tspan>", three_digits(*measured));
            self.text(x(measured.max(goal).max(1.0)) + 7.0, "", &value);
        }
    }

    fn text(&mut self, x: f64, style: &str, markup: &str) {
        writeln!(self.body, "<text x='{x:.1}' y='{}' {style}>{markup}</text>", self.y).unwrap();
    }

    fn bar(&mut self, from: f64, to: f64, colour: &str) {
        let (x, y, width) = (from.min(to), self.y - 11, (to - from).abs().max(2.0));
        writeln!(
            self.body,
            "<rect x='{x:.1}' y='{y}' width='{width:.1}' height='14' fill='{colour}'/>"
        )
        .unwrap();
    }

    fn goal(&mut self, x: f64) {
        writeln!(
            self.body,
            "<path d='M{x:.1} {}v18' stroke='#111' stroke-width='2'/>",
            self.y - 13
        )
        .unwrap();
    }
}
