//! Runs a command in a pane's shell.

mod foreground;
mod result;
mod shell;

use std::time::Duration;

pub use result::{Ending, RunOutput};

use super::marker::Markers;
use super::turn::{Part, Turn};
use super::watch::{Needs, Watch};
use super::{Deadline, Printed, Task, Timeout, Unmet};
use crate::command::{Arg, catalogue};
use crate::{Error, ErrorKind, Pane, Result};
use foreground::Foreground;
use shell::Shell;

const MAX_COMMAND: usize = 1 << 20;
/// How long another program may have the terminal, as one does while a prompt is made.
const GRACE: Duration = Duration::from_millis(500);
/// How long a shell may take to start, or to answer.
const START_UP: Duration = Duration::from_secs(15);
/// How long the first greeting waits for its answer. Each later one waits twice as long.
const FIRST_RETRY: Duration = Duration::from_millis(250);

struct Run {
    watch: Watch,
    markers: Markers,
    /// The command's output, once it has started.
    printed: Option<Printed>,
    typed: bool,
}

impl Run {
    fn run(&mut self, command: &[u8]) -> Result<(Ending, Option<i32>), Unmet> {
        let _shell = Turn::wait(&self.watch, Part::Shell)?;
        let mut keyboard = Some(Turn::wait(&self.watch, Part::Keyboard)?);
        let (shell, prepared) = self.greet()?;
        let definitions = if prepared { String::new() } else { shell.definitions() };
        self.watch.deadline.check()?;
        self.send(definitions + &shell.invocation(self.markers.id(), command))
            .inspect_err(|error| self.typed = error.may_have_run())?;
        self.typed = true;
        loop {
            let word = match self.next_marker(Duration::MAX) {
                Err(Unmet::Died) => {
                    // The shell did not linger, so tmux may have dropped its last output.
                    self.printed.get_or_insert_default().gap = true;
                    return Ok((Ending::ShellExited, None));
                }
                word => word?.unwrap_or_default(),
            };
            match word.split_at_checked(1) {
                Some(("S", _)) => {
                    self.printed = Some(Printed::default());
                    // The command may ask a question that a message is to answer.
                    keyboard.take();
                }
                Some(("E", "130")) => return Ok((Ending::Interrupted, Some(130))),
                Some(("E", code)) => return Ok((Ending::Finished, code.parse().ok())),
                Some(("X", code)) => return Ok((Ending::ShellExited, code.parse().ok())),
                // The answer to a greeting that was sent again.
                _ => {}
            }
        }
    }

    /// Makes sure that a shell is reading commands, so that the real one is typed only once. Gives
    /// its kind, and whether it has our functions.
    fn greet(&mut self) -> Result<(Shell, bool), Unmet> {
        let began = self.watch.deadline.elapsed();
        let (mut patience, mut prepared) = (FIRST_RETRY, false);
        while self.watch.deadline.elapsed() - began < START_UP {
            self.await_shell()?;
            self.send(Shell::greeting(self.markers.id()))?;
            while let Some(word) = self.next_marker(patience)? {
                match word.strip_prefix('R') {
                    Some(zero) => return Ok((Shell::answering(zero), prepared)),
                    None => prepared = true,
                }
            }
            patience *= 2;
        }
        Err(self.unavailable("has a shell that does not answer; it may be busy, or in mid-command"))
    }

    fn await_shell(&mut self) -> Result<(), Unmet> {
        let began = self.watch.deadline.elapsed();
        loop {
            self.watch.check_alive()?;
            let Foreground::Other { name, starting } = Foreground::of(&self.watch)? else {
                return Ok(());
            };
            let waited = self.watch.deadline.elapsed() - began;
            // Nothing announces that the foreground has changed hands.
            let rest = (waited / 4).clamp(Duration::from_millis(1), Duration::from_millis(50));
            if waited > if starting { START_UP } else { GRACE }
                || self.watch.deadline.left() < 2 * rest
            {
                return Err(
                    self.unavailable(&format!("is busy with {name}, not at a shell's prompt"))
                );
            }
            self.watch.deadline.pause(rest)?;
        }
    }

    /// The next marker's word, or `None` if there is none within `patience`.
    fn next_marker(&mut self, patience: Duration) -> Result<Option<String>, Unmet> {
        let began = self.watch.deadline.elapsed();
        let mut waited = Ok(true);
        loop {
            let new = self.watch.take();
            self.markers.feed(&new.bytes);
            self.printed.iter_mut().for_each(|printed| printed.note_missing(&new));
            let keep =
                |bytes: &[u8]| self.printed.iter_mut().for_each(|printed| printed.push(bytes));
            if let Some(word) = self.markers.next(keep) {
                return Ok(Some(word));
            }
            waited?;
            if self.watch.feed.tape().paused {
                return Err(self.unavailable("has its output paused on this connection"));
            }
            let left = patience.saturating_sub(self.watch.deadline.elapsed() - began);
            if left.is_zero() {
                return Ok(None);
            }
            waited = self.watch.wait(left);
        }
    }

    fn send(&self, text: String) -> Result<()> {
        self.watch.client.pane(self.watch.pane).send_bytes(text)
    }

    fn unavailable(&self, why: &str) -> Unmet {
        Error::new(ErrorKind::PaneUnavailable, format!("pane {} {why}", self.watch.pane)).into()
    }
}

impl Pane {
    /// Runs `command` in the pane's shell as if typed, and gives its status and all of its output.
    ///
    /// The shell can be bash, dash, zsh or fish. `cd` and variables last from one run to the next.
    /// Runs on one pane take turns. A pane that is busy with another program is refused, with
    /// [`PaneUnavailable`](ErrorKind::PaneUnavailable). A command can be up to 1 MiB long.
    ///
    /// A timeout or a cancellation leaves the command running, and the error offers the output so
    /// far as [`Error::printed`]. To stop the command, send Ctrl-C.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tmux_control::TestServer;
    ///
    /// let tmux = TestServer::start()?;
    /// let pane = tmux.client().session("test")?.active_pane()?;
    /// let timeout = Duration::from_secs(30);
    /// pane.run("cd /usr", timeout)?;
    /// let output = pane.run("pwd; false", timeout)?;
    /// assert_eq!((output.code(), output.text()), (Some(1), "/usr\n".to_owned()));
    /// # Ok::<(), tmux_control::Error>(())
    /// ```
    pub fn run(&self, command: impl Arg, timeout: impl Into<Timeout>) -> Result<RunOutput> {
        let command = command.to_arg();
        if command.contains(&0) {
            return Err(Error::invalid("a shell command cannot hold NUL"));
        }
        if command.len() > MAX_COMMAND {
            return Err(Error::new(ErrorKind::TooLarge, "a shell command is limited to 1 MiB"));
        }
        let watch = Watch::open(self, &catalogue::RUN, Needs::Bytes, Deadline::start(timeout))?;
        let mut run = Run { watch, markers: Markers::new(), printed: None, typed: false };
        let outcome = run.run(&command);
        let printed = run.printed.map(Printed::finish);
        match outcome {
            Ok((ending, code)) => {
                let mut cursor = run.watch.cursor;
                cursor.offset = cursor.offset.saturating_sub(run.markers.unread() as u64);
                Ok(RunOutput { ending, code, printed: printed.unwrap_or_default(), cursor })
            }
            Err(unmet) => {
                let expected =
                    if run.typed { "the command to end" } else { "a shell at its prompt" };
                let error =
                    unmet.explain(self.id(), expected, run.watch.screen_if_allowed(), printed);
                Err(error.with_may_have_run(run.typed))
            }
        }
    }

    /// [`run`](Self::run), as a future.
    pub fn run_async(&self, command: impl Arg, timeout: impl Into<Timeout>) -> Task<RunOutput> {
        let (pane, command) = (self.clone(), command.to_arg().into_owned());
        Task::spawn(timeout, move |timeout| pane.run(command, timeout))
    }
}
