//! Events and callbacks.

use super::Client;
use crate::connection::{Heard, Listen, Subscriber};
use crate::{Events, Listener, PaneId, Result};

impl Client {
    /// Subscribes to all that happens from now on: notifications, and the output of the attached
    /// session's panes.
    ///
    /// Each subscriber has its own channel. One that falls behind stalls nothing: past its
    /// [budget](crate::Builder::event_budget) it gets an [`Event::Gap`](crate::Event::Gap).
    pub fn events(&self) -> Result<Events> {
        let (subscriber, events) = Subscriber::new(self.event_budget());
        self.listen(subscriber)?.detach();
        Ok(events)
    }

    /// Calls `callback` with the output of the attached session's panes, with no copy and no gaps.
    ///
    /// It runs on the reading thread, so every reply waits while it does. It may
    /// [`send`](Self::send), but a call that would wait for tmux fails at once. If it panics, it is
    /// removed and the connection carries on.
    pub fn on_output(
        &self,
        mut callback: impl FnMut(PaneId, &[u8]) + Send + 'static,
    ) -> Result<Listener> {
        self.listen(move |heard: &Heard<'_>, _| {
            if let Heard::Output { pane, bytes } = *heard {
                callback(pane, bytes);
            }
        })
    }

    /// Adds a listener, and returns once tmux is sending output.
    pub(crate) fn listen(&self, listen: impl Listen) -> Result<Listener> {
        let listener = self.connection().listen(listen)?;
        self.connection().start_output(self.timeout)?;
        Ok(listener)
    }

    pub(crate) fn event_budget(&self) -> usize {
        self.link.builder.event_budget
    }
}
