//! Reads what a pane has printed since a cursor.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;
use std::time::Duration;

use super::{Printed, plain};
use crate::command::{Spec, catalogue};
use crate::drive::Deadline;
use crate::drive::feed::Unheard;
use crate::drive::watch::{Needs, Watch};
use crate::{Error, ErrorKind, Pane, Result};

/// A place in one pane's output. It displays as a short text and parses back from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OutputCursor {
    pub(in crate::drive) feed: u64,
    pub(in crate::drive) offset: u64,
    /// How often tmux had paused or continued the pane.
    pub(in crate::drive) gaps: u64,
}

impl OutputCursor {
    pub(in crate::drive) const fn start_of(feed: u64) -> Self {
        Self { feed, offset: 0, gaps: 0 }
    }
}

impl fmt::Display for OutputCursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "c1-{:x}-{:x}-{:x}", self.feed, self.offset, self.gaps)
    }
}

impl FromStr for OutputCursor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let mut parts = text.strip_prefix("c1-")?.splitn(3, '-');
            let mut next = || u64::from_str_radix(parts.next()?, 16).ok();
            Some(Self { feed: next()?, offset: next()?, gaps: next()? })
        };
        read().ok_or_else(|| Error::invalid("this is not an output cursor: pass one on unchanged"))
    }
}

#[cfg(feature = "serde")]
crate::id::serde_as_text!(OutputCursor);

/// What a pane has printed since a cursor. It has the methods of [`Printed`].
#[derive(Clone, Debug)]
pub struct NewOutput {
    printed: Printed,
    cursor: OutputCursor,
    closed: bool,
}

impl NewOutput {
    /// `printed` ends at `end`. Half a character or sequence is left for the next reading.
    pub(super) fn new(mut printed: Printed, end: OutputCursor, closed: bool) -> Self {
        let half =
            if closed { 0 } else { printed.bytes.len() - plain::finished_len(&printed.bytes) };
        printed.unread(half);
        let offset = end.offset.saturating_sub(half as u64);
        Self { printed, cursor: OutputCursor { offset, ..end }, closed }
    }

    /// Where to read or wait from next.
    pub fn cursor(&self) -> OutputCursor {
        self.cursor
    }

    /// Whether the pane has died, so that no more will come.
    pub fn closed(&self) -> bool {
        self.closed
    }
}

impl Deref for NewOutput {
    type Target = Printed;

    fn deref(&self) -> &Printed {
        &self.printed
    }
}

impl Pane {
    /// The present end of the pane's output.
    ///
    /// From the first such call, the client keeps the pane's last 1 MiB of output, for up to 256
    /// panes.
    pub fn output_cursor(&self) -> Result<OutputCursor> {
        Ok(self.journal(&catalogue::READ_SINCE, Deadline::start(Duration::MAX))?.cursor)
    }

    /// What the pane has printed since `cursor`, echo included. It does not wait.
    ///
    /// If some is no longer held, or the cursor is from another pane or client, the result says that
    /// output was [`missed`](Printed::missed).
    ///
    /// ```
    /// use std::time::Duration;
    /// use tmux_control::TestServer;
    ///
    /// let tmux = TestServer::start()?;
    /// let pane = tmux.client().session("test")?.active_pane()?;
    /// let cursor = pane.output_cursor()?;
    /// pane.run("echo $((6 * 7))", Duration::from_secs(30))?;
    /// let new = pane.read_since(cursor)?;
    /// assert!(new.text().contains("42\n") && !new.missed());
    /// assert!(!pane.read_since(new.cursor())?.text().contains("42\n"));
    /// # Ok::<(), tmux_control::Error>(())
    /// ```
    pub fn read_since(&self, cursor: OutputCursor) -> Result<NewOutput> {
        let (feed, closed) =
            match self.journal(&catalogue::READ_SINCE, Deadline::start(Duration::MAX)) {
                Ok(watch) => (watch.feed, watch.vitals.dead),
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    (self.client().journals().get(self.id()).ok_or(error)?, true)
                }
                Err(error) => return Err(error),
            };
        let tape = feed.tape();
        Ok(NewOutput::new(tape.since(cursor), tape.end, closed))
    }

    /// Watches the pane's journal from its present end.
    pub(super) fn journal(&self, spec: &'static Spec, deadline: Deadline) -> Result<Watch> {
        let mut watch = Watch::open(self, spec, Needs::Journal, deadline)?;
        if matches!(watch.feed.tape().unheard, Unheard::Unknown) {
            let screen = watch.screen()?;
            watch.feed.tape().unheard = Unheard::Shown(screen);
            watch.take();
        }
        Ok(watch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_parses_from_what_it_displays_and_from_nothing_else() {
        let cursor = OutputCursor { feed: u64::MAX, offset: 12, gaps: 1 };
        assert_eq!(cursor.to_string().parse::<OutputCursor>().unwrap(), cursor);
        for text in ["", "c1-1-2", "c2-1-2-3", "c1-1-2-3-4", "c1-x-2-3"] {
            assert!(text.parse::<OutputCursor>().is_err(), "{text}");
        }
    }
}
