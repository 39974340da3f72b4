//! Typed commands, sent without waiting for each reply.

use futures_lite::future::block_on;
use tmux_control::Transport::{Pipes, Pty};
use tmux_control::command::{Field, Fields, ListFields, SendText, SetPaneTitle};
use tmux_control::{Operation, PaneId, TestServer};

use crate::contest::{Contest, Outcome};
use crate::peers::{Floor, ours};
use crate::stage::{Sink, count};
use crate::wiretap;

const GOAL: f64 = 0.75;

pub fn run(report: &mut dyn FnMut(Outcome)) {
    let tmux = TestServer::start().unwrap();
    let (pane, sink) = (PaneId::new(0), Sink::new(&tmux));
    let width = tmux.client().pane(pane).info().unwrap().cols;

    for size in [100, 2_000, 20_000] {
        let read = Work {
            what: "reads of a pane's width",
            typed: ListFields::of(pane, [Field::PaneWidth]),
            bare: format!("display-message -p -t {pane} '#{{pane_width}}'\n"),
            is_right: &|rows: Vec<Fields>| rows[0].parse::<u16>(Field::PaneWidth).unwrap() == width,
            finish: &|_| (),
        };
        report(read.contest(&tmux, size, (size == 2_000).then_some(GOAL)));
    }
    let title = Work {
        what: "titles",
        typed: SetPaneTitle::new(pane, "a title"),
        bare: format!("select-pane -t {pane} -T 'a title'\n"),
        is_right: &|()| true,
        finish: &|_| assert_eq!(tmux.client().pane(pane).info().unwrap().title, "a title"),
    };
    report(title.contest(&tmux, 2_000, Some(GOAL)));
    let key = Work {
        what: "keys",
        typed: SendText::new(sink.pane, "x"),
        bare: format!("send-keys -t {} -l x\n", sink.pane),
        is_right: &|()| true,
        finish: &|keys| sink.expect(&b"x".repeat(keys)),
    };
    report(key.contest(&tmux, 2_000, Some(GOAL)));
}

struct Work<'a, O: Operation> {
    what: &'a str,
    typed: O,
    /// The least that tmux can be told for the same effect, with no check of the target.
    bare: String,
    is_right: &'a dyn Fn(O::Output) -> bool,
    /// Checks the effect of so many.
    finish: &'a dyn Fn(usize),
}

impl<O: Operation + Clone> Work<'_, O> {
    fn contest(&self, tmux: &TestServer, size: usize, goal: Option<f64>) -> Outcome {
        let (pipes, pty) = (ours(tmux, Pipes, "test"), ours(tmux, Pty, "test"));
        let operations = || std::iter::repeat_n(self.typed.clone(), size);
        let check = |results: &mut dyn Iterator<Item = tmux_control::Result<O::Output>>| {
            assert_eq!(
                results
                    .map(|result| (self.is_right)(result.unwrap()))
                    .filter(|&right| right)
                    .count(),
                size
            );
            (self.finish)(size);
        };
        let batch = |client: &tmux_control::Client| {
            check(&mut client.batch(operations()).into_iter().map(|pending| pending.wait()));
        };
        let lines = self.bare.repeat(size);
        let bare = |mut floor: Floor| {
            let lines = lines.as_bytes();
            move || (floor.pipeline(lines, size), (self.finish)(size))
        };
        let mut replay = wiretap::replay(tmux, size, |client| {
            drop(client.call(self.typed.clone()).unwrap());
            (self.finish)(1);
        });
        Contest::new(format!("{} pipelined {}", count(size), self.what))
            .on(tmux)
            .rounds(if size > 2_000 { 5 } else { 15 }, 1)
            .entry("batch, pipes", || batch(&pipes))
            .entry("send and await, pipes", || {
                let sent: Vec<_> = operations().map(|operation| pipes.send(operation)).collect();
                check(&mut sent.into_iter().map(block_on));
            })
            .entry("batch, pty", || batch(&pty))
            .entry("floor, pipes", bare(Floor::attach(tmux, Pipes, "test")))
            .entry("floor, pty", bare(Floor::attach(tmux, Pty, "test")))
            .entry(wiretap::NAME, || (replay(), (self.finish)(size)))
            .run()
            .versus("batch, pipes", "floor, pipes", goal)
            .versus("batch, pipes", wiretap::NAME, None)
            .versus("send and await, pipes", "floor, pipes", None)
            .versus("batch, pty", "floor, pty", None)
    }
}
