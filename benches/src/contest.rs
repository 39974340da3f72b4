//! Times several ways of doing the same work, in turn, so that they share the machine's moods.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

type Work<'a> = Box<dyn FnMut() + 'a>;

pub struct Contest<'a> {
    title: String,
    rounds: usize,
    repeats: usize,
    idle: Duration,
    entries: Vec<(&'static str, Work<'a>)>,
}

/// Medians for one repeat of the work.
pub struct Score {
    pub name: &'static str,
    pub time: Duration,
    /// This process's, on all threads. tmux's is not counted.
    pub cpu: Duration,
}

/// One entry's speed as a multiple of another's.
pub struct Ratio {
    pub ours: &'static str,
    pub other: String,
    pub measured: f64,
    pub goal: Option<f64>,
}

pub struct Outcome {
    pub title: String,
    pub scores: Vec<Score>,
    pub ratios: Vec<Ratio>,
}

impl<'a> Contest<'a> {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), rounds: 15, repeats: 1, idle: Duration::ZERO, entries: Vec::new() }
    }

    /// Each entry gets `rounds` turns, and does the work `repeats` times in each.
    pub fn rounds(self, rounds: usize, repeats: usize) -> Self {
        Self { rounds, repeats, ..self }
    }

    /// An untimed rest before each repeat.
    pub fn idle(self, idle: Duration) -> Self {
        Self { idle, ..self }
    }

    pub fn entry<T>(mut self, name: &'static str, mut work: impl FnMut() -> T + 'a) -> Self {
        self.entries.push((name, Box::new(move || drop(std::hint::black_box(work())))));
        self
    }

    pub fn run(mut self) -> Outcome {
        eprintln!("{}", self.title);
        self.entries.iter_mut().for_each(|(_, warm_up)| warm_up());
        let mut samples = vec![(Vec::new(), Vec::new()); self.entries.len()];
        for round in 0..self.rounds {
            for turn in 0..self.entries.len() {
                let index = (round + turn) % self.entries.len();
                let cpu_before = cpu_time();
                for _ in 0..self.repeats {
                    if !self.idle.is_zero() {
                        std::thread::sleep(self.idle);
                    }
                    let start = Instant::now();
                    self.entries[index].1();
                    samples[index].0.push(start.elapsed());
                }
                samples[index].1.push((cpu_time() - cpu_before) / self.repeats as u32);
            }
        }
        let scores = self.entries.iter().zip(samples);
        let scores = scores.map(|((name, _), (times, cpu))| Score { name, time: median(times), cpu: median(cpu) });
        Outcome { title: self.title, scores: scores.collect(), ratios: Vec::new() }
    }
}

impl Outcome {
    /// Compares speed. "Within 1.25 times the floor" is a goal of 0.8.
    pub fn versus(self, ours: &'static str, other: &str, goal: impl Into<Option<f64>>) -> Self {
        self.compare(ours, other, "", goal.into(), |score| score.time)
    }

    pub fn versus_cpu(self, ours: &'static str, other: &str, goal: impl Into<Option<f64>>) -> Self {
        self.compare(ours, other, " in CPU", goal.into(), |score| score.cpu)
    }

    fn compare(mut self, ours: &'static str, other: &str, label: &str, goal: Option<f64>, cost: fn(&Score) -> Duration) -> Self {
        let of = |name| cost(self.scores.iter().find(|score| score.name == name).expect(name));
        let measured = of(other).div_duration_f64(of(ours));
        self.ratios.push(Ratio { ours, other: format!("{other}{label}"), measured, goal });
        self
    }
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap()
}

fn median(mut samples: Vec<Duration>) -> Duration {
    samples.sort();
    samples[samples.len() / 2]
}
