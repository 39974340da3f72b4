//! Events and callbacks.

use crossbeam_channel::Receiver;

use super::Client;
use crate::command::{Field, ListFields, catalogue};
use crate::connection::{Heard, Listen, Subscriber, Wish};
use crate::policy::{Sight, View};
use crate::{
    Error, ErrorKind, Events, Listener, PaneId, Position, Refusal, Result, Rule, WindowId,
};

impl Client {
    /// Subscribes to all that happens from now on: notifications, and the output of the attached
    /// session's panes.
    ///
    /// Each subscriber has its own channel. One that falls behind stalls nothing: past its
    /// [budget](crate::Builder::event_budget) it gets an [`Event::Gap`](crate::Event::Gap).
    ///
    /// A bound client gets those of its own part, through a further connection. They end with its
    /// session.
    pub fn events(&self) -> Result<Events> {
        let (subscriber, events) = Subscriber::new(self.event_budget());
        self.listen_within_policy(subscriber)?.detach();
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
        self.listen_within_policy(move |heard: &Heard<'_>, _| {
            if let Heard::Output { pane, bytes } = *heard {
                callback(pane, bytes);
            }
        })
    }

    fn listen_within_policy(&self, listen: impl Listen) -> Result<Listener> {
        let Some(authority) = self.authority() else { return self.listen(listen) };
        let inside = self.enter(&catalogue::EVENTS, None)?;
        let begin = || {
            // The caller's connection can be switched, and while a hook runs, tmux sends the next
            // session's output before it announces that.
            let home = self.find_home()?;
            let client = home.map_or_else(|| Ok(inside.clone()), |it| inside.kept_sibling(it))?;
            let (listing, listed) = crossbeam_channel::bounded(1);
            let sight = Some(Sight::new(authority));
            let listener = client.listen(Filtered { listen, sight, listed })?;
            if let Some(session) = authority.bounds.session {
                let mut panes = Vec::new();
                for row in client.call(ListFields::panes([Field::WindowId, Field::PaneId]))? {
                    panes.push((row.parse(Field::WindowId)?, row.parse(Field::PaneId)?));
                }
                // The listener does not know of a move that came before it was added.
                if client.link.session() != session {
                    return Err(Refusal::new(&catalogue::EVENTS, Rule::Uncertain).into());
                }
                // It fails only if the listener has ended already.
                let _ = listing.send(panes);
            }
            Ok(listener)
        };
        begin().map_err(|error| self.disguise(&catalogue::EVENTS, error))
    }

    /// Adds a listener that no policy filters, and returns once tmux is sending output.
    pub(crate) fn listen(&self, listen: impl Listen) -> Result<Listener> {
        // On a caller's stream a mirror may share the connection, and must control every pause.
        if self.link.launched {
            self.connection().mind_strays();
        }
        self.listen_and_pause_by_hand(listen)
    }

    /// The same, for a listener that itself pauses the panes that leave.
    pub(crate) fn listen_and_pause_by_hand(&self, listen: impl Listen) -> Result<Listener> {
        let listener = self.connection().listen(listen)?;
        self.connection().start_output(self.timeout)?;
        Ok(listener)
    }

    pub(crate) fn event_budget(&self) -> usize {
        self.link.builder.event_budget
    }
}

/// A restricted client's listener.
struct Filtered<L> {
    listen: L,
    /// `None` once the listener has heard `Closed`.
    sight: Option<Sight>,
    listed: Receiver<Vec<(WindowId, PaneId)>>,
}

impl<L: Listen> Listen for Filtered<L> {
    fn hear(&mut self, heard: &Heard<'_>, position: Position) {
        let Some(sight) = &mut self.sight else { return };
        match *heard {
            Heard::Output { pane, .. } if !sight.shows_output(pane) => {}
            Heard::Output { .. } | Heard::Closed(_) => self.listen.hear(heard, position),
            Heard::Notification(notification) => {
                self.listed.try_iter().for_each(|panes| sight.complete(panes));
                match sight.view(notification) {
                    View::Shown(shown) => self.listen.hear(&Heard::Notification(&shown), position),
                    View::Hidden => {}
                    View::Ended => {
                        self.sight = None;
                        let reason = "the connection has left the bound session";
                        let reason = Error::new(ErrorKind::Disconnected, reason);
                        self.listen.hear(&Heard::Closed(&reason), position);
                    }
                }
            }
        }
    }

    fn after_turn(&mut self) -> Wish {
        if self.sight.is_some() { self.listen.after_turn() } else { Wish::Removal }
    }
}
