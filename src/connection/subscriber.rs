//! Copies events into one subscriber's channel, within its budget.

use std::collections::BTreeMap;
use std::mem;

use super::feed::{self, Sender};
use super::{Event, Events, Heard, Listen, Missed, Wish};
use crate::PaneId;
use crate::protocol::{Notification, Position};

pub(crate) struct Subscriber {
    sender: Sender<Event>,
    budget: usize,
    missed_output: BTreeMap<PaneId, u64>,
    missed_notifications: u64,
    /// Where the unreported gap began.
    gap: Option<Position>,
    gone: bool,
}

impl Subscriber {
    pub(crate) fn new(budget: usize) -> (Self, Events) {
        let (sender, events) = feed::channel();
        let subscriber = Self {
            sender,
            budget,
            missed_output: BTreeMap::new(),
            missed_notifications: 0,
            gap: None,
            gone: false,
        };
        (subscriber, events)
    }

    /// Output stops short of the budget, so that a flood does not crowd out notifications. After
    /// a gap it waits for real room, or a slow subscriber would get little but gaps.
    fn has_room_for_output(&mut self) -> bool {
        let eighths = if self.gap.is_some() { 4 } else { 7 };
        self.sender.backlog() <= self.budget / 8 * eighths
    }

    fn report_gap(&mut self) {
        let Some(position) = self.gap.take() else { return };
        let output = mem::take(&mut self.missed_output).into_iter();
        let output = output.map(|(pane, bytes)| Missed::Output { pane, bytes });
        let count = mem::take(&mut self.missed_notifications);
        for missed in output.chain((count > 0).then_some(Missed::Notifications { count })) {
            self.send(Event::Gap { missed, position }, 0);
        }
    }

    fn send(&mut self, event: Event, heap: usize) {
        self.report_gap();
        self.gone |= !self.sender.send(event, heap);
    }
}

impl Listen for Subscriber {
    fn hear(&mut self, heard: &Heard<'_>, position: Position) {
        match *heard {
            Heard::Output { pane, bytes } if self.has_room_for_output() => {
                self.send(Event::Output { pane, bytes: bytes.to_vec(), position }, bytes.len());
            }
            Heard::Output { pane, bytes } => {
                self.gap.get_or_insert(position);
                *self.missed_output.entry(pane).or_default() += bytes.len() as u64;
            }
            Heard::Notification(Notification::SubscriptionChanged { name, .. })
                if name.starts_with(super::MIRROR_SUBSCRIPTION) => {}
            Heard::Notification(notification) if self.sender.backlog() <= self.budget => {
                let event = Event::Notification { notification: notification.clone(), position };
                self.send(event, notification.heap_size());
                if let Notification::Paused { pane } = *notification {
                    self.send(Event::Gap { missed: Missed::Paused { pane }, position }, 0);
                }
            }
            Heard::Notification(_) => {
                self.gap.get_or_insert(position);
                self.missed_notifications += 1;
            }
            Heard::Closed(reason) => {
                self.send(Event::Closed { reason: reason.to_string(), position }, 0)
            }
        }
    }

    fn after_turn(&mut self) -> Wish {
        if self.gap.is_some() && self.has_room_for_output() {
            self.report_gap();
        }
        match (self.gone, self.gap) {
            (true, _) => Wish::Removal,
            (_, Some(_)) => Wish::Reminder,
            (_, None) => Wish::Events,
        }
    }
}
