//! A program under test, and the terminal that it runs in.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::janitor::Janitor;
use super::launch::{self, Launched};
use super::mouse::{Button, Mouse, Scroll};
use crate::command::ResizeWindow;
use crate::connection::thread::lock;
use crate::drive::{Delivery, Expect, Found, GaveUp, OutputCursor, Screen, Unmet, Until};
use crate::{Arg, Client, Command, Error, ErrorKind, Key, Pane, Program, Result};

/// A program that [`TestServer::spawn`](super::TestServer::spawn) started. Dropping this kills it.
///
/// A wait gives up after 20 seconds, or at once when the program exits. Its error shows the screen
/// in `Debug` too, so that `?` and `unwrap` print it. Places are `(column, row)`, from zero.
pub struct Terminal {
    launched: Launched,
    timeout: Duration,
    /// Where the next wait for output looks from.
    searched: Mutex<OutputCursor>,
    janitor: Arc<Janitor>,
}

impl Terminal {
    pub(super) fn spawn(client: &Client, program: &Program, janitor: Arc<Janitor>) -> Result<Self> {
        let launched = launch::launch(client, program)?;
        let searched = Mutex::new(launched.start);
        Ok(Self { launched, searched, timeout: Duration::from_secs(20), janitor })
    }

    /// Sets how long each wait may take.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// The pane, for all else that can be done with one.
    pub fn pane(&self) -> &Pane {
        &self.launched.pane
    }

    /// What the terminal shows now. It stays as it is after the program has exited.
    pub fn screen(&self) -> Result<Screen> {
        self.pane().screen()
    }

    /// Types `text`. Enter is `\r`.
    pub fn send_text(&self, text: impl AsRef<str>) -> Result<()> {
        self.running()?.send_text(text)
    }

    /// Sends exactly these bytes.
    pub fn send_bytes(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.running()?.send_bytes(bytes)
    }

    /// Presses a key, as the program's modes encode it.
    pub fn press(&self, key: Key) -> Result<()> {
        self.running()?.press(key)
    }

    /// Pastes `text`, bracketed if the program asked for that.
    pub fn paste(&self, text: &str) -> Result<()> {
        self.running()?.paste(text)
    }

    /// Pastes `message` and submits it: see [`Pane::send_message`].
    pub fn send_message(&self, message: &str) -> Result<Delivery> {
        self.running()?.send_message(message, self.timeout).map_err(|error| self.failed(error))
    }

    /// Presses and releases a mouse button. The program must have asked for mouse events.
    pub fn click(&self, button: Button, place: (u16, u16)) -> Result<()> {
        let mouse = self.mouse()?;
        let [down, up] = [true, false].map(|down| mouse.event(button as u8, down, place));
        self.send_bytes([down?, up?].concat())
    }

    /// Turns the mouse wheel by one notch. The program must have asked for mouse events.
    pub fn scroll(&self, direction: Scroll, place: (u16, u16)) -> Result<()> {
        self.send_bytes(self.mouse()?.event(direction as u8, true, place)?)
    }

    /// Gives the terminal a new size. The program gets SIGWINCH.
    pub fn resize(&self, cols: u16, rows: u16) -> Result<()> {
        self.pane().client().call(ResizeWindow::new(self.launched.window, cols, rows))
    }

    /// Waits for the screen to show a text or a [`Pattern`](crate::Pattern), or to meet another
    /// [`Until`], and gives the screen that did.
    pub fn wait_for<'a>(&self, until: impl Into<Until<'a>>) -> Result<Screen> {
        let until = until.into();
        // A program that has exited is as quiet as can be.
        let timeout = match until.is_quiet() {
            true => self.timeout.into(),
            false => self.launched.exited.or_after(self.timeout),
        };
        self.pane().wait_for(until, timeout).map_err(|error| self.failed(error))
    }

    /// Waits for a pattern in what the program prints, as [`Pane::wait_for_output`] does. It looks
    /// from the program's start, and next time from the line after the match.
    pub fn wait_for_output(&self, expect: impl Into<Expect>) -> Result<Found> {
        let timeout = self.launched.exited.or_after(self.timeout);
        let mut expect = expect.into();
        expect.since.get_or_insert(*lock(&self.searched));
        let found =
            self.pane().wait_for_output(expect, timeout).map_err(|error| self.failed(error))?;
        *lock(&self.searched) = found.output().cursor();
        Ok(found)
    }

    /// Waits for the program to exit, and for all of its output to reach the screen.
    ///
    /// The status is as a shell would give it: its code is 128+n after signal n.
    pub fn wait_exit(&self) -> Result<ExitStatus> {
        let mut code = self.code();
        if code.is_none() {
            self.wait_for(Until::screen("the program to exit", |_| {
                code = self.code();
                code.is_some()
            }))?;
        }
        Ok(ExitStatus::from_raw(code.unwrap_or_default() << 8))
    }

    fn code(&self) -> Option<i32> {
        self.launched.code.get().copied()
    }

    fn running(&self) -> Result<&Pane> {
        if self.janitor.is_dismissed() {
            return Err(server_dropped());
        }
        match self.code() {
            None => Ok(self.pane()),
            Some(_) => {
                let screen = self.screen().ok();
                let unmet = Unmet::GaveUp(GaveUp::Cancelled);
                Err(self.failed(unmet.explain(self.pane().id(), "it to take input", screen, None)))
            }
        }
    }

    /// Only the program's exit cancels a wait here.
    fn failed(&self, error: Error) -> Error {
        self.janitor.note_failure();
        match (error.kind(), self.code()) {
            (ErrorKind::Cancelled, Some(code)) => error.reworded(
                ErrorKind::PaneUnavailable,
                format!("the program has exited with status {code}"),
            ),
            _ if self.janitor.is_dismissed() => server_dropped(),
            _ => error,
        }
        .with_appendix_in_debug()
    }

    fn mouse(&self) -> Result<Mouse> {
        Ok(Mouse::parse(&self.ask("display-message", ["-p", Mouse::FORMAT])?))
    }

    fn ask(&self, command: &str, args: impl IntoIterator<Item: Arg>) -> Result<String> {
        let command = Command::new(command).arg("-t").arg(self.pane().id()).args(args);
        Ok(self.pane().client().call(command)?.text().into_owned())
    }
}

fn server_dropped() -> Error {
    Error::new(ErrorKind::Disconnected, "the TestServer was dropped while its Terminal was in use")
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.pane().client().journals().forget(self.pane().id());
        // The id is asked for afresh, since the test may have killed or respawned the pane.
        let format = "#{pane_id} #{?pane_dead,,#{pane_pid}}";
        if !self.janitor.keeps()
            && let Ok(answer) = self.ask("display-message", ["-p", format])
            && let Some(pid) = answer.strip_prefix(&format!("{} ", self.pane().id()))
            && let Ok(pid) = pid.trim().parse::<u32>()
        {
            self.janitor.order(&format!("pane {pid}"));
        } else if self.janitor.keeps() {
            // Whoever attaches should see this program.
            let _ = self.ask("select-window", [""; 0]);
        }
    }
}

impl fmt::Debug for Terminal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terminal").field("pane", &self.pane().id()).finish_non_exhaustive()
    }
}
