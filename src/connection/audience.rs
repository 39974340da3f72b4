//! Hands the stream to those who wait for it: callers, listeners and the handshake.

use std::sync::Arc;

use super::ending::LastWords;
use super::thread::lock;
use super::{Entry, Heard, Shared, Slot, Wish};
use crate::Result;
use crate::protocol::{Incoming, Notification, Reply};

#[derive(Default)]
pub(super) struct Audience {
    pub(super) listeners: Vec<Entry>,
    /// Filled when the client is attached.
    pub(super) opening: Option<Arc<Slot>>,
    pub(super) last_words: LastWords,
    /// Kept until the outbox knows that they have come, so that a caller's next request need not wait.
    pub(super) replies: Vec<(Arc<Slot>, Result<Reply>)>,
}

impl Audience {
    #[inline]
    pub(super) fn deliver(&mut self, incoming: Incoming<'_, Arc<Slot>>, shared: &Shared) {
        let (heard, position) = match incoming {
            Incoming::Output { pane, bytes, position } => (Heard::Output { pane, bytes }, position),
            Incoming::Notification { ref notification, position } => {
                self.note(notification, shared);
                (Heard::Notification(notification), position)
            }
            Incoming::Reply { token, result } => {
                // If tmux still answers, an earlier `%exit` was some command's text.
                self.last_words.note_exit(b"");
                return self.replies.push((token, result));
            }
            Incoming::Unrequested { bytes, failed } if failed && self.opening.is_some() => {
                return self.last_words.note_failure(bytes);
            }
            Incoming::Unrequested { .. } => return,
            Incoming::Exit { reason } => return self.last_words.note_exit(reason),
        };
        self.listeners.iter_mut().for_each(|listener| listener.hear(&heard, position));
    }

    fn note(&mut self, notification: &Notification, shared: &Shared) {
        match notification {
            Notification::SessionChanged { session, .. } => {
                *lock(&shared.session) = Some(*session);
                if let Some(attached) = self.opening.take() {
                    shared.wire.make_raw();
                    attached.fill(Ok(Reply::default()));
                }
            }
            Notification::Unknown { line } if self.opening.is_some() => {
                self.last_words.note_text(line)
            }
            _ => {}
        }
    }

    /// Drops the listeners that are done. True if one wants another turn soon.
    pub(super) fn after_turn(&mut self) -> bool {
        let mut remind = false;
        self.listeners.retain_mut(|listener| {
            let wish = listener.after_turn();
            remind |= wish == Wish::Reminder;
            wish != Wish::Removal
        });
        remind
    }
}
