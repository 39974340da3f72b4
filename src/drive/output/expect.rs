//! Waits for a pattern in new output.

use std::fmt;

use super::search::Search;
use super::{NewOutput, OutputCursor};
use crate::command::catalogue;
use crate::drive::{Deadline, Pattern, Task, Timeout};
use crate::{Pane, Result};

/// What a wait for output waits for. A text or a [`Pattern`] converts into a wait for it alone.
#[derive(Clone, Debug)]
pub struct Expect {
    wanted: Vec<Pattern>,
    stops: Vec<Pattern>,
    pub(crate) since: Option<OutputCursor>,
}

impl Expect {
    /// Any one of `patterns`. With none, any text at all.
    pub fn any(patterns: impl IntoIterator<Item: Into<Pattern>>) -> Self {
        let wanted = patterns.into_iter().map(Into::into).collect();
        Self { wanted, stops: Vec::new(), since: None }
    }

    /// Patterns that end the wait early, such as the signs of a failure.
    pub fn stop_at(mut self, patterns: impl IntoIterator<Item: Into<Pattern>>) -> Self {
        self.stops.extend(patterns.into_iter().map(Into::into));
        self
    }

    /// Looks from `cursor` on, not from the start of the wait. Take it before you send the input, or
    /// a quick answer can come too early to be seen.
    pub fn since(self, cursor: OutputCursor) -> Self {
        Self { since: Some(cursor), ..self }
    }

    /// The match that starts first. Of two in one place, a stop wins.
    pub(super) fn first_in(&self, text: &str, start: usize) -> Option<Match> {
        let lists = [(true, &self.stops), (false, &self.wanted)];
        let found = lists.into_iter().flat_map(|(stop, patterns)| {
            let found = patterns.iter().map(|pattern| pattern.find(text, start)).enumerate();
            found.filter_map(move |(index, range)| Some((range?, Some(index), stop)))
        });
        let anything = self.wanted.is_empty() && !text[start..].trim().is_empty();
        let (range, index, stop) = found
            .min_by_key(|(range, ..)| range.start)
            .or(anything.then_some((start..text.len(), None, false)))?;
        Some(Match { index, stop, end: range.end, text: text[range].to_owned() })
    }
}

impl<T: Into<Pattern>> From<T> for Expect {
    fn from(pattern: T) -> Self {
        Self::any([pattern])
    }
}

impl fmt::Display for Expect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wanted: Vec<_> = self.wanted.iter().map(Pattern::to_string).collect();
        let wanted = if wanted.is_empty() { "any text".to_owned() } else { wanted.join(" or ") };
        write!(f, "{wanted} in new output")
    }
}

#[derive(Clone)]
pub(super) struct Match {
    index: Option<usize>,
    stop: bool,
    /// Where it ends in the text that was searched.
    pub(super) end: usize,
    text: String,
}

/// The end of a wait for output: which pattern matched, and all that was printed.
#[derive(Clone)]
#[must_use = "a stop pattern may be what matched"]
pub struct Found {
    matched: Match,
    output: NewOutput,
}

impl Found {
    /// The index of the wanted pattern that matched.
    pub fn wanted(&self) -> Option<usize> {
        self.matched.index.filter(|_| !self.matched.stop)
    }

    /// The index of the stop pattern that matched.
    pub fn stopped(&self) -> Option<usize> {
        self.matched.index.filter(|_| self.matched.stop)
    }

    /// The text that matched.
    pub fn matched(&self) -> &str {
        &self.matched.text
    }

    /// What was printed up to the end of the line that matched, echo included. Its cursor lets the
    /// next wait go on from there.
    pub fn output(&self) -> &NewOutput {
        &self.output
    }
}

impl fmt::Debug for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut found = f.debug_struct("Found");
        found.field("wanted", &self.wanted()).field("stopped", &self.stopped());
        found.field("output", &self.output).finish()
    }
}

impl Pane {
    /// Waits for a text, a [`Pattern`] or an [`Expect`] in what the pane prints, even if it scrolls
    /// away at once. The echo of this client's own input is no match.
    ///
    /// Patterns see [plain text](super::Printed::text), and a match can be up to 16 KiB long. On a
    /// timeout, a cancellation or the pane's death, the error shows the screen, and offers the
    /// output as [`Error::printed`](crate::Error::printed).
    ///
    /// ```
    /// use std::time::Duration;
    /// use tmux_control::{Expect, TestServer};
    ///
    /// let tmux = TestServer::start()?;
    /// let pane = tmux.client().session("test")?.active_pane()?;
    /// let cursor = pane.output_cursor()?;
    /// pane.send_text("false && echo built || echo failed\r")?;
    /// let expect = Expect::any(["built"]).stop_at(["failed"]).since(cursor);
    /// let found = pane.wait_for_output(expect, Duration::from_secs(30))?;
    /// assert_eq!(found.stopped(), Some(0));
    /// # Ok::<(), tmux_control::Error>(())
    /// ```
    pub fn wait_for_output(
        &self,
        expect: impl Into<Expect>,
        timeout: impl Into<Timeout>,
    ) -> Result<Found> {
        let expect = expect.into();
        let watch = self.journal(&catalogue::WAIT_FOR_OUTPUT, Deadline::start(timeout))?;
        let mut search = Search::new(&expect, watch);
        let outcome = search.run();
        let (watch, printed) = (search.watch, search.printed.finish());
        match outcome {
            Ok(matched) => {
                Ok(Found { matched, output: NewOutput::new(printed, watch.cursor, false) })
            }
            Err(unmet) => {
                Err(unmet.explain(self.id(), &expect, watch.screen().ok(), Some(printed)))
            }
        }
    }

    /// [`wait_for_output`](Self::wait_for_output), as a future.
    pub fn wait_for_output_async(
        &self,
        expect: impl Into<Expect>,
        timeout: impl Into<Timeout>,
    ) -> Task<Found> {
        let (pane, expect) = (self.clone(), expect.into());
        Task::spawn(timeout, move |timeout| pane.wait_for_output(expect, timeout))
    }
}
