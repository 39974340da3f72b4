//! `wait-for` channels, which let a script in a pane and a client wait for each other.

use super::operation::action;
use super::text::Text;
use super::{Arg, Plan, Step};
use crate::{Result, Version};

/// Wakes all that wait on a channel. With none waiting, tmux keeps the signal for the next wait,
/// and a second signal takes the first one back.
#[derive(Clone, Debug)]
pub struct SignalChannel(Text);

impl SignalChannel {
    /// A channel's name is any text.
    pub fn named(channel: impl Arg) -> Self {
        Self(Text::new(channel))
    }

    fn lines(&self, _: Version) -> Result<Step> {
        Ok(Step::new("wait-for").flag("-S").data(&self.0))
    }
}

action!(SignalChannel, SIGNAL_CHANNEL);

/// Waits for a signal on a channel, for as long as the client's timeout. It holds up no other call.
///
/// tmux cannot forget a waiter. So after a timeout the client keeps its place, and its next wait on
/// that channel gets a signal that came in between.
#[derive(Clone, Debug)]
pub struct WaitForChannel(Text);

impl WaitForChannel {
    /// A channel's name is any text.
    pub fn named(channel: impl Arg) -> Self {
        Self(Text::new(channel))
    }

    fn lines(&self, _: Version) -> Result<Plan> {
        // An exiting server wakes every waiter too, but has no session left to print.
        let proof = Step::new("list-sessions").option("-F", "woken");
        let mut plan = Plan::from([Step::new("wait-for").data(&self.0), proof]);
        plan.waits = true;
        Ok(plan)
    }
}

action!(WaitForChannel, WAIT_FOR_CHANNEL);
