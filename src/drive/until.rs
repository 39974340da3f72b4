//! Waits on what a pane shows.

use std::fmt;
use std::time::Duration;

use super::look::Look;
use super::watch::{Needs, Watch};
use super::{Deadline, OutputCursor, Pattern, Screen, Task, Timeout, Unmet};
use crate::command::catalogue;
use crate::{ErrorKind, Pane, Result};

/// The longest rest between two captures while output keeps coming.
const MAX_REST: Duration = Duration::from_millis(25);

/// What a screen wait waits for. A text or a [`Pattern`] converts into a wait for it to show.
pub struct Until<'a>(Kind<'a>);

enum Kind<'a> {
    Shown(Pattern),
    Gone(Pattern),
    Quiet(Duration),
    Holds(String, Box<dyn FnMut(&Screen) -> bool + Send + 'a>),
}

impl<'a> Until<'a> {
    /// The screen does not show `pattern`.
    pub fn gone(pattern: impl Into<Pattern>) -> Self {
        Self(Kind::Gone(pattern.into()))
    }

    /// The pane has printed nothing for this long.
    pub fn quiet(span: Duration) -> Self {
        Self(Kind::Quiet(span))
    }

    /// The screen meets `predicate`. A failed wait says that it expected `description`.
    pub fn screen(
        description: impl Into<String>,
        predicate: impl FnMut(&Screen) -> bool + Send + 'a,
    ) -> Self {
        Self(Kind::Holds(description.into(), Box::new(predicate)))
    }

    pub(crate) fn is_quiet(&self) -> bool {
        matches!(self.0, Kind::Quiet(_))
    }

    fn is_met(&mut self, screen: &Screen) -> bool {
        match &mut self.0 {
            Kind::Shown(pattern) => pattern.is_on(screen),
            Kind::Gone(pattern) => !pattern.is_on(screen),
            Kind::Holds(_, predicate) => predicate(screen),
            Kind::Quiet(_) => false,
        }
    }

    /// A failed wait leaves the latest screen in `last`.
    fn wait(&mut self, watch: &mut Watch, last: &mut Option<Screen>) -> Result<Screen, Unmet> {
        if let Kind::Quiet(span) = self.0 {
            let quiet = watch.until_quiet(span, Duration::MAX);
            quiet.inspect_err(|_| *last = watch.screen().ok())?;
            return Ok(watch.screen()?);
        }
        let mut waited = Ok(());
        loop {
            let captured = watch.deadline.elapsed();
            match watch.screen() {
                Ok(screen) if self.is_met(&screen) => return Ok(screen),
                Ok(screen) => *last = Some(screen),
                Err(error) if error.kind() == ErrorKind::NotFound => return Err(Unmet::Died),
                Err(error) => return watch.check_alive().and(Err(error.into())),
            }
            waited?;
            // However the wait ends, the screen gets one more look.
            waited = watch.wait(Duration::MAX).and_then(|_| {
                // The rest grows with the wait, so it is never much of the time taken.
                let due = captured + (captured / 4).min(MAX_REST);
                Ok(watch.deadline.pause(due.saturating_sub(watch.deadline.elapsed()))?)
            });
        }
    }
}

impl<T: Into<Pattern>> From<T> for Until<'_> {
    fn from(pattern: T) -> Self {
        Self(Kind::Shown(pattern.into()))
    }
}

impl fmt::Display for Until<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Shown(pattern) => write!(f, "{pattern} on the screen"),
            Kind::Gone(pattern) => write!(f, "{pattern} to leave the screen"),
            Kind::Quiet(span) => write!(f, "no output for {span:?}"),
            Kind::Holds(description, _) => f.write_str(description),
        }
    }
}

impl fmt::Debug for Until<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Until").finish_non_exhaustive()
    }
}

impl Watch {
    /// What changes when the pane prints. While tmux sends none of that, only the screen can tell.
    fn progress(&self) -> Result<(OutputCursor, Option<Screen>)> {
        let tape = self.feed.tape();
        let (end, paused) = (tape.end, tape.paused);
        drop(tape);
        Ok((end, paused.then(|| self.screen()).transpose()?))
    }

    /// Waits for `span` with no output, or gives false if there is still output after `patience`.
    pub(super) fn until_quiet(
        &mut self,
        span: Duration,
        patience: Duration,
    ) -> Result<bool, Unmet> {
        let began = self.deadline.elapsed();
        let (mut heard, mut end) = (began, self.progress()?);
        loop {
            let now = self.deadline.elapsed();
            let latest = self.progress()?;
            if latest != end {
                (heard, end) = (now, latest);
                // There is no need to hear each event of a flood.
                self.deadline.pause((span / 8).min(MAX_REST))?;
            } else if now - heard >= span {
                return Ok(true);
            } else {
                self.wait(span - (now - heard))?;
            }
            if now - began > patience {
                return Ok(false);
            }
        }
    }
}

impl Pane {
    /// What the pane shows now.
    pub fn screen(&self) -> Result<Screen> {
        Ok(self.client().call(Look { pane: self.id(), within: None, screen: true })?.1)
    }

    /// Waits for the screen to show a text or a [`Pattern`], or to meet another [`Until`], and gives
    /// the screen that did.
    ///
    /// The screen includes what was there before and the echo of input; for new output alone, use
    /// [`wait_for_output`](Self::wait_for_output). On a timeout, a cancellation or the pane's death,
    /// the error shows the screen and offers it as [`Error::screen`](crate::Error::screen).
    ///
    /// ```
    /// use std::time::Duration;
    /// use tmux_control::{TestServer, Until};
    ///
    /// let tmux = TestServer::start()?;
    /// let pane = tmux.client().session("test")?.active_pane()?;
    /// let timeout = Duration::from_secs(30);
    /// pane.send_text("echo $((6 * 7))\r")?;
    /// pane.wait_for("42", timeout)?;
    /// pane.send_text("printf '\\033[2J'\r")?;
    /// pane.wait_for(Until::gone("42"), timeout)?;
    /// # Ok::<(), tmux_control::Error>(())
    /// ```
    pub fn wait_for<'a>(
        &self,
        until: impl Into<Until<'a>>,
        timeout: impl Into<Timeout>,
    ) -> Result<Screen> {
        let mut until = until.into();
        let deadline = Deadline::start(timeout);
        let mut watch = Watch::open(self, &catalogue::WAIT_FOR, Needs::News, deadline)?;
        let mut last = None;
        let outcome = until.wait(&mut watch, &mut last);
        outcome.map_err(|unmet| unmet.explain(self.id(), until, last, None))
    }

    /// [`wait_for`](Self::wait_for), as a future.
    pub fn wait_for_async(
        &self,
        until: impl Into<Until<'static>>,
        timeout: impl Into<Timeout>,
    ) -> Task<Screen> {
        let (pane, until) = (self.clone(), until.into());
        Task::spawn(timeout, move |timeout| pane.wait_for(until, timeout))
    }
}
