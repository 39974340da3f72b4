//! Times several ways of doing the same work, in turn, so that they share the machine's moods.

use std::hint::black_box;
use std::time::{Duration, Instant};

use tmux_control::TestServer;

use crate::usage;

/// A slow entry takes one turn in this many.
const SLOW: usize = 5;

pub struct Contest<'a> {
    title: String,
    rounds: usize,
    /// Each entry starts with a copy.
    clock: Clock,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    name: &'static str,
    stride: usize,
    turn: Box<dyn FnMut(&mut Clock) + 'a>,
}

/// Gathers one entry's samples.
#[derive(Clone, Default)]
pub struct Clock {
    repeats: usize,
    idle: Duration,
    server: Option<u32>,
    helpers: Vec<u32>,
    times: Vec<Duration>,
    cpu: Vec<Duration>,
    server_cpu: Vec<Duration>,
}

/// Medians for one repeat of the work.
pub struct Score {
    pub name: &'static str,
    pub time: Duration,
    /// The client's side: all of this process, and the processes that did the work for it.
    pub cpu: Duration,
    pub server_cpu: Option<Duration>,
    pub note: Option<String>,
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
        let clock = Clock { repeats: 1, ..Clock::default() };
        Self { title: title.into(), rounds: 15, clock, entries: Vec::new() }
    }

    /// Each entry gets `rounds` turns, and does the work `repeats` times in each.
    pub fn rounds(mut self, rounds: usize, repeats: usize) -> Self {
        (self.rounds, self.clock.repeats) = (rounds, repeats);
        self
    }

    /// An untimed rest before each repeat.
    pub fn idle(mut self, idle: Duration) -> Self {
        self.clock.idle = idle;
        self
    }

    /// Also measures this server's CPU.
    pub fn on(mut self, tmux: &TestServer) -> Self {
        self.clock.server = Some(tmux.client().server().unwrap().pid);
        self
    }

    /// Counts the CPU of these processes as the client's.
    pub fn helped_by(mut self, pids: impl IntoIterator<Item = u32>) -> Self {
        self.clock.helpers.extend(pids);
        self
    }

    pub fn entry<T>(self, name: &'static str, mut work: impl FnMut() -> T + 'a) -> Self {
        self.staged(name, move |clock| clock.time(&mut work))
    }

    /// An entry that would take too long if it had every turn.
    pub fn slow_entry<T>(self, name: &'static str, work: impl FnMut() -> T + 'a) -> Self {
        let mut contest = self.entry(name, work);
        contest.entries.last_mut().unwrap().stride = SLOW;
        contest
    }

    /// An entry that sets up and clears away in each turn, and gives the clock only the work.
    pub fn staged(mut self, name: &'static str, turn: impl FnMut(&mut Clock) + 'a) -> Self {
        self.entries.push(Entry { name, stride: 1, turn: Box::new(turn) });
        self
    }

    /// Adds more entries if `with` is something.
    pub fn with<T>(self, with: Option<T>, add: impl FnOnce(Self, T) -> Self) -> Self {
        match with {
            Some(with) => add(self, with),
            None => self,
        }
    }

    pub fn run(mut self) -> Outcome {
        for warm_up in self.entries.iter_mut().filter(|entry| entry.stride == 1) {
            (warm_up.turn)(&mut Clock { repeats: 1, ..Clock::default() });
        }
        let mut clocks = vec![self.clock; self.entries.len()];
        for round in 0..self.rounds {
            for turn in 0..self.entries.len() {
                let index = (round + turn) % self.entries.len();
                if round.is_multiple_of(self.entries[index].stride) {
                    (self.entries[index].turn)(&mut clocks[index]);
                }
            }
        }
        let scores = self.entries.iter().zip(clocks).map(|(entry, clock)| clock.score(entry.name));
        Outcome { title: self.title, scores: scores.collect(), ratios: Vec::new() }
    }
}

impl Clock {
    /// Times each repeat. CPU is read around them all, so that none is lost between two.
    pub fn time<T>(&mut self, mut work: impl FnMut() -> T) {
        let helpers = |clock: &Self| clock.helpers.iter().copied().map(usage::of).sum::<Duration>();
        let server = |clock: &Self| clock.server.map(usage::of).unwrap_or_default();
        let (server_before, helpers_before, own_before) =
            (server(self), helpers(self), usage::own());
        for _ in 0..self.repeats {
            if !self.idle.is_zero() {
                std::thread::sleep(self.idle);
            }
            let start = Instant::now();
            drop(black_box(work()));
            self.times.push(start.elapsed());
        }
        let cpu = (usage::own() - own_before) + (helpers(self) - helpers_before);
        self.cpu.push(cpu / self.repeats as u32);
        self.server_cpu.push((server(self) - server_before) / self.repeats as u32);
    }

    fn score(self, name: &'static str) -> Score {
        let server_cpu = self.server.map(|_| median(self.server_cpu));
        Score { name, time: median(self.times), cpu: median(self.cpu), server_cpu, note: None }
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

    /// Compares speed with an entry that does not run at every size, or on every tmux.
    pub fn versus_any(self, ours: &'static str, other: &str, goal: impl Into<Option<f64>>) -> Self {
        let ran = self.scores.iter().any(|score| score.name == other);
        if ran { self.versus(ours, other, goal) } else { self }
    }

    /// Adds a finding other than a time to an entry's row.
    pub fn noting(mut self, name: &str, note: String) -> Self {
        self.scores.iter_mut().find(|score| score.name == name).expect(name).note = Some(note);
        self
    }

    fn compare(
        mut self,
        ours: &'static str,
        other: &str,
        label: &str,
        goal: Option<f64>,
        cost: fn(&Score) -> Duration,
    ) -> Self {
        let of = |name| cost(self.scores.iter().find(|score| score.name == name).expect(name));
        let measured = of(other).div_duration_f64(of(ours));
        self.ratios.push(Ratio { ours, other: format!("{other}{label}"), measured, goal });
        self
    }
}

fn median(mut samples: Vec<Duration>) -> Duration {
    samples.sort();
    samples[samples.len() / 2]
}
