//! The reader thread.

use std::io::ErrorKind::{Interrupted, WouldBlock};
use std::ops::ControlFlow::{self, Break, Continue};
use std::os::fd::AsFd;
use std::sync::Arc;
use std::task::Waker;
use std::time::{Duration, Instant};

use super::audience::Audience;
use super::ending::Ending;
use super::keepalive::{Keepalive, Verdict};
use super::thread::lock;
use super::{Child, Heard, Shared, Slot, readiness};
use crate::protocol::trace::Record;
use crate::protocol::{Incoming, Matcher, Request};

/// How soon to look again at a subscriber that is owed a gap, or a process that seems to have gone.
const SECOND_LOOK: Duration = Duration::from_millis(100);

pub(super) struct Reader {
    shared: Arc<Shared>,
    matcher: Matcher<Arc<Slot>>,
    audience: Audience,
    /// `None` on a caller's stream.
    child: Option<Child>,
    /// When to check that the process is gone. A stopped server keeps the stream open after it.
    post_mortem: Option<Instant>,
    keepalive: Option<Keepalive>,
}

impl Reader {
    pub(super) fn of_child(
        shared: Arc<Shared>,
        child: Child,
        attached: Arc<Slot>,
        keepalive: Option<Duration>,
    ) -> Self {
        let mut reader = Self::of_stream(shared, keepalive);
        (reader.child, reader.audience.opening) = (Some(child), Some(attached));
        reader
    }

    pub(super) fn of_stream(shared: Arc<Shared>, keepalive: Option<Duration>) -> Self {
        let audience = Audience::default();
        Self {
            shared,
            matcher: Matcher::new(),
            audience,
            child: None,
            post_mortem: None,
            keepalive: keepalive.map(Keepalive::new),
        }
    }

    pub(super) fn run(mut self) {
        self.shared.reader.get_or_init(|| std::thread::current().id());
        let mut buffer = vec![0; 256 << 10];
        let ending = loop {
            if let Break(ending) = self.turn(&mut buffer) {
                break ending;
            }
        };
        self.finish(ending);
    }

    fn turn(&mut self, buffer: &mut [u8]) -> ControlFlow<Ending> {
        let now = Instant::now();
        let reminder = self.audience.after_turn().then(|| now + SECOND_LOOK);
        let (alarm, probe) = (self.ring_alarms(now), self.mind_link(now)?);
        let (writing, kill_time) = {
            let mut outbox = lock(&self.shared.outbox);
            outbox.flush(&self.shared.wire, self.shared.trace.as_ref());
            (outbox.is_stuck(), outbox.kill_time())
        };
        if kill_time.is_some_and(|time| time <= now) {
            return Break(Ending::Abandoned);
        }
        let wake =
            [reminder, alarm, probe, kill_time, self.post_mortem].into_iter().flatten().min();

        let ([wire, writer], bell) = (self.shared.wire.ends(), self.shared.bell.as_fd());
        let stderr = self.child.as_ref().and_then(|child| child.stderr.as_ref());
        let watched = [wire, bell, stderr.map_or(bell, AsFd::as_fd)];
        let timeout = wake.map(|wake| wake.saturating_duration_since(now));
        let [readable, rung, complains] =
            match readiness::wait(watched, writing.then_some(writer), timeout) {
                Ok(ready) => ready,
                Err(cause) => {
                    return Break(Ending::Failed(crate::Error::io("wait for tmux", cause)));
                }
            };
        if rung {
            self.shared.bell.silence();
            self.admit_listeners();
        }
        if readable {
            return self.read(buffer);
        }
        self.mind_child(complains)
    }

    fn read(&mut self, buffer: &mut [u8]) -> ControlFlow<Ending> {
        let bytes = match self.shared.wire.read(buffer) {
            Ok(count @ 1..) => &buffer[..count],
            Err(error) if matches!(error.kind(), WouldBlock | Interrupted) => return Continue(()),
            // A pty reports its end as an error.
            _ => return Break(Ending::StreamEnded),
        };
        self.keepalive.iter_mut().for_each(Keepalive::heard);
        self.admit_listeners();
        let (shared, matcher) = (&*self.shared, &mut self.matcher);
        matcher.groups().append(&mut lock(&shared.outbox).sent);
        shared.trace.iter().for_each(|trace| trace.record(Record::<()>::Read(bytes)));

        let unanswered = matcher.groups().len();
        let deliver = &mut |incoming: Incoming<'_, _>| self.audience.deliver(incoming, shared);
        let fed = match self.child {
            // Only its exit ends our own client. Text can imitate anything else.
            Some(_) => matcher.feed(bytes, deliver).map(|()| None),
            None => matcher.feed_until_end(bytes, deliver),
        };
        if matcher.groups().len() < unanswered {
            let mut outbox = lock(&shared.outbox);
            (matcher.groups().len()..unanswered).for_each(|_| outbox.sequencer.group_answered());
            outbox.last_progress = Instant::now();
            if outbox.pauses > 0 {
                shared.answered.notify_all();
            }
        }
        self.audience.replies.drain(..).for_each(|(slot, reply)| slot.fill(reply));
        match fed {
            Ok(None) => Continue(()),
            Ok(Some(after)) => {
                shared.after_end.get_or_init(|| after.to_vec());
                Break(Ending::StreamEnded)
            }
            Err(error) => Break(Ending::Failed(error)),
        }
    }

    fn admit_listeners(&mut self) {
        lock(&self.shared.joining).iter_mut().for_each(|new| self.audience.listeners.append(new));
    }

    /// Wakes the tasks whose calls have timed out, and tells when to look again.
    fn ring_alarms(&self, now: Instant) -> Option<Instant> {
        let mut timers = lock(&self.shared.timers);
        let (due, next) = (timers.due(now), timers.alarm);
        drop(timers);
        due.into_iter().for_each(Waker::wake);
        next
    }

    /// Probes a silent link, and tells when to look again.
    fn mind_link(&mut self, now: Instant) -> ControlFlow<Ending, Option<Instant>> {
        let Some(keepalive) = self.keepalive.as_mut().filter(|_| self.audience.opening.is_none())
        else {
            return Continue(None);
        };
        let excused = || self.matcher.is_blocked() || lock(&self.shared.outbox).pauses > 0;
        let last_progress = lock(&self.shared.outbox).last_progress;
        match keepalive.check(now, last_progress) {
            Verdict::Fine => {}
            _ if excused() => keepalive.heard(),
            Verdict::Probe => self.shared.submit([(Slot::new(1), vec![Request::probe()])]),
            Verdict::Dead(silence) => return Break(Ending::Silent(silence)),
        }
        Continue(keepalive.next_check())
    }

    fn mind_child(&mut self, complains: bool) -> ControlFlow<Ending> {
        let Some(child) = &mut self.child else { return Continue(()) };
        if complains && child.stderr.is_some() {
            child.read_stderr();
            self.post_mortem = child.stderr.is_none().then(|| Instant::now() + SECOND_LOOK);
        }
        if self.post_mortem.take_if(|time| *time <= Instant::now()).is_some() && child.has_exited()
        {
            return Break(Ending::StreamEnded);
        }
        Continue(())
    }

    fn finish(mut self, ending: Ending) {
        self.matcher.finish(&mut |incoming| self.audience.deliver(incoming, &self.shared));
        let dropped = lock(&self.shared.outbox).kill_time().is_some();
        let Audience { mut listeners, opening, mut last_words, .. } = self.audience;
        last_words.note_text(self.matcher.unfinished_line());
        let reason = last_words.explain(ending, self.child.take(), opening.is_some(), dropped);
        log::debug!("the connection has closed: {:?}", reason.kind());
        self.shared.wire.finish();

        let mut outbox = lock(&self.shared.outbox);
        outbox.closed = Some(reason.clone());
        self.matcher.groups().append(&mut outbox.sent);
        let waiting: Vec<_> = self.matcher.drain().chain(outbox.sequencer.drain()).collect();
        drop(outbox);
        self.shared.answered.notify_all();
        for slot in waiting.into_iter().chain(opening) {
            slot.fill(Err(reason.clone().with_may_have_run(slot.was_sent())));
        }
        listeners.extend(lock(&self.shared.joining).take().into_iter().flatten());
        for listener in &mut listeners {
            listener.hear(&Heard::Closed(&reason), self.matcher.position());
        }
    }
}
