//! Hands a session to the person at the terminal.

use std::process;

use super::Builder;
use crate::Target;

impl Builder {
    /// A plain tmux command that shows `target` on this process's terminal. It attaches, or, in a
    /// pane of the same server, switches the person's client there.
    ///
    /// Drop your own clients before you run it: tmux switches whichever client of the pane's
    /// session was active last.
    ///
    /// ```no_run
    /// use tmux_control::Client;
    ///
    /// let builder = Client::builder();
    /// let session = builder.attach_or_create("work")?.attached_session();
    /// builder.terminal_command(session).status()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn terminal_command(&self, target: impl Into<Target>) -> process::Command {
        let verb = if self.launch.is_around_us() { "switch-clien" } else { "attach-sessio" };
        self.launch.on_terminal(&["-N", verb, "-t", &target.into().to_string()])
    }
}
