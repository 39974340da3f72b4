//! Gives a message to an interactive program.

use std::time::Duration;

use super::turn::{Part, Turn};
use super::watch::{Needs, Watch};
use super::{Deadline, Screen, Task, Timeout, Unmet};
use crate::command::text::Text;
use crate::command::{PasteLines, catalogue};
use crate::{Error, Pane, Result};

/// The silence that ends a paste. Some programs take an Enter within 120 ms of one for part of it.
const SETTLE: Duration = Duration::from_millis(200);
/// How long a program may take to show a paste, and then to stop drawing.
const SHOW: Duration = Duration::from_secs(1);
/// How long a program may take to react to Enter.
const REACT: Duration = Duration::from_secs(5);

/// What could be confirmed of a message. In each case it was pasted, and Enter was pressed once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Delivery {
    /// The pane gave no sign of either. Sending it again may submit it twice.
    Unconfirmed,
    /// The pane showed the paste, but the program gave no sign of the Enter.
    Shown,
    /// The program answered the Enter, or exited.
    Reacted,
}

/// What the program looked like just before Enter.
struct Pasted {
    shown: bool,
    /// It never stopped printing, so more output proves nothing.
    restless: bool,
    screen: Screen,
}

impl Watch {
    fn settle(&mut self, before: &Screen) -> Result<Pasted, Unmet> {
        let began = self.deadline.elapsed();
        while self.take().total == 0
            && self.wait(SHOW.saturating_sub(self.deadline.elapsed() - began))?
        {}
        let restless = !self.until_quiet(SETTLE, SHOW)?;
        let screen = self.screen()?;
        self.take();
        let shown =
            if restless { input_row(&screen) != input_row(before) } else { screen != *before };
        Ok(Pasted { shown, restless, screen })
    }

    fn reacts(&mut self, pasted: &Pasted) -> Result<bool, Unmet> {
        let began = self.deadline.elapsed();
        let mut answer = Vec::new();
        while let Some(left) = REACT.checked_sub(self.deadline.elapsed() - began) {
            self.wait(left)?;
            answer.extend(self.take().bytes.into_iter().take(3));
            // The terminal echoes Enter by itself, even for a program that is not reading.
            if b"\r\n".starts_with(&answer) {
                continue;
            }
            if !pasted.restless || input_row(&self.screen()?) != input_row(&pasted.screen) {
                return Ok(true);
            }
            self.deadline.pause(SETTLE / 8)?;
        }
        Ok(false)
    }
}

fn input_row(screen: &Screen) -> Option<&str> {
    screen.row(screen.cursor().1)
}

impl Pane {
    /// Gives `message` to an interactive program, such as a REPL or a coding agent: pastes it, lets
    /// the program settle, presses Enter once, and watches up to five seconds for a reaction.
    ///
    /// Several lines stay one message for a program that asked for bracketed paste, or that tells
    /// LF from Enter. Line ends at the end of the message are dropped.
    ///
    /// An error means that Enter was not confirmed as sent. If it
    /// [may have run](Error::may_have_run), the text may be standing in the program's input.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tmux_control::{Delivery, TestServer};
    ///
    /// let tmux = TestServer::start()?;
    /// let pane = tmux.client().session("test")?.active_pane()?;
    /// let delivery = pane.send_message("echo hello", Duration::from_secs(30))?;
    /// assert_eq!(delivery, Delivery::Reacted);
    /// # Ok::<(), tmux_control::Error>(())
    /// ```
    pub fn send_message(&self, message: &str, timeout: impl Into<Timeout>) -> Result<Delivery> {
        // A CR would submit what stands before it.
        let message = message.replace("\r\n", "\n").replace('\r', "\n");
        let message = message.trim_end_matches('\n');
        if message.is_empty() {
            return Err(Error::invalid("a message cannot be empty"));
        }
        if message.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')) {
            return Err(Error::invalid("a message cannot hold control characters but tab and LF"));
        }
        let deadline = Deadline::start(timeout);
        let mut watch = Watch::open(self, &catalogue::SEND_MESSAGE, Needs::Bytes, deadline)?;
        let fail = |unmet: Unmet, watch: &Watch| {
            unmet.explain(
                self.id(),
                "the program to take the paste",
                watch.screen_if_allowed(),
                None,
            )
        };
        let _turn = Turn::wait(&watch, Part::Keyboard).map_err(|why| fail(why.into(), &watch))?;
        let before = watch.screen()?;
        watch.take();
        watch.deadline.check().map_err(|why| fail(why.into(), &watch))?;
        watch.client.call(PasteLines(self.id(), Text::new(message)))?;
        let pasted = watch
            .settle(&before)
            .and_then(|pasted| {
                Ok(watch.client.pane(self.id()).send_bytes(b"\r").map(|()| pasted)?)
            })
            .map_err(|unmet| fail(unmet, &watch).with_may_have_run(true))?;
        Ok(match watch.reacts(&pasted) {
            Ok(true) | Err(Unmet::Died) => Delivery::Reacted,
            // It has been submitted, so from here on an error would invite a second time.
            _ if pasted.shown => Delivery::Shown,
            _ => Delivery::Unconfirmed,
        })
    }

    /// [`send_message`](Self::send_message), as a future.
    pub fn send_message_async(&self, message: &str, timeout: impl Into<Timeout>) -> Task<Delivery> {
        let (pane, message) = (self.clone(), message.to_owned());
        Task::spawn(timeout, move |timeout| pane.send_message(&message, timeout))
    }
}
