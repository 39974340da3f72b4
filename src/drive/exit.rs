//! Waits for the end of a pane's own program.

use std::time::Duration;

use super::watch::{Needs, Watch};
use super::{Deadline, Task, Timeout, Unmet};
use crate::command::{Access, Answer, Operation, Plan, Slot, Spec, Step, catalogue};
use crate::id::decimal;
use crate::{Client, ErrorKind, Pane, PaneId, Result, Version};

/// The rest between two looks, in a flood or while tmux has yet to learn the status.
const REST: Duration = Duration::from_millis(50);

/// True between the close of a pane's terminal and the news of how its program ended.
const UNSETTLED: &str = "#{==:#{pane_dead}#{pane_dead_status}#{pane_dead_signal},1}";

/// Reads a dead pane's status, or gives `None` if tmux does not know it yet.
struct Status(PaneId);

impl Operation for Status {
    type Output = Option<Option<i32>>;
    const SPEC: &'static Spec = &catalogue::WAIT_FOR;

    fn plan(&self, _: Version) -> Result<Plan> {
        let slot = Slot::new(self.0, Access::Read);
        // A tmux built with libutempter can miss a child's end until the next child ends.
        let nudge = Step::branch(Some(slot), UNSETTLED, Step::new("run-shell").arg(":"), None);
        let show = Step::new("display-message").target(slot).flag("-p");
        Ok([nudge, show.data(format!("{UNSETTLED}#{{pane_dead_status}}"))].into())
    }

    fn decode(self, answer: Answer) -> Result<Self::Output> {
        let can_tell = answer.version.reports_signals();
        Ok(match answer.reply()?.bytes().trim_ascii_end().strip_prefix(b"0") {
            Some(status) => Some(decimal(status)),
            None => (!can_tell).then_some(None),
        })
    }
}

impl Pane {
    /// Waits for the pane's own program to end, and gives its exit status.
    ///
    /// tmux keeps a status only under the option `remain-on-exit`. Without that, the pane goes
    /// with its program and the result is `None`, as it is when a signal ended the program.
    pub fn wait_exit(&self, timeout: impl Into<Timeout>) -> Result<Option<i32>> {
        let client = self.client().enter(&catalogue::WAIT_FOR, self.id())?;
        let deadline = Deadline::start(timeout);
        let mut watch = Watch::open(self, &catalogue::WAIT_FOR, Needs::News, deadline)?;
        status(&client, &mut watch).map_err(|unmet| {
            unmet.explain(self.id(), "its program to end", watch.screen().ok(), None)
        })
    }

    /// [`wait_exit`](Self::wait_exit), as a future.
    pub fn wait_exit_async(&self, timeout: impl Into<Timeout>) -> Task<Option<i32>> {
        let pane = self.clone();
        Task::spawn(timeout, move |timeout| pane.wait_exit(timeout))
    }
}

fn status(client: &Client, watch: &mut Watch) -> Result<Option<i32>, Unmet> {
    while !watch.vitals.dead {
        watch.wait(Duration::MAX)?;
        if !watch.vitals.dead {
            watch.deadline.pause(REST)?;
        }
    }
    loop {
        match client.call(Status(watch.pane)) {
            Ok(Some(status)) => return Ok(status),
            Ok(None) => watch.deadline.pause(REST)?,
            // A bound client is not told that a pane has gone.
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Refused) => {
                return Ok(None);
            }
            Err(error) => return Err(error.into()),
        }
    }
}
