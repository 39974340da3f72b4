//! Finds out what is running, for a program that has no session of its own to name.

use std::os::unix::net::UnixStream;

use super::{Builder, Client};
use crate::command::startup::FLAGS;
use crate::{Error, ErrorKind, Result};

impl Builder {
    /// Attaches to a session of tmux's choice, or gives `None` if there is no server or it has no
    /// session. It never starts a server.
    ///
    /// ```
    /// let tmux = tmux_control::TestServer::start()?;
    /// assert!(tmux.builder().attach_any()?.is_some());
    /// assert!(tmux.builder().socket(tmux.socket().with_file_name("other")).attach_any()?.is_none());
    /// # Ok::<(), tmux_control::Error>(())
    /// ```
    pub fn attach_any(&self) -> Result<Option<Client>> {
        match self.launch_with(&["-N", "attach-sessio", "-E", "-f", FLAGS].map(Vec::from), None) {
            Err(error) if means_nothing_is_there(&error) => Ok(None),
            attached => attached.map(Some),
        }
    }

    /// Whether a server listens on the socket. This runs no tmux, so behind a launcher it gives
    /// [`Unsupported`](ErrorKind::Unsupported).
    ///
    /// ```
    /// let tmux = tmux_control::TestServer::start()?;
    /// assert!(tmux.builder().server_is_running()?);
    /// assert!(!tmux.builder().socket(tmux.socket().with_file_name("other")).server_is_running()?);
    /// # Ok::<(), tmux_control::Error>(())
    /// ```
    pub fn server_is_running(&self) -> Result<bool> {
        use std::io::ErrorKind::{ConnectionRefused, NotFound};

        if self.launch.is_remote() {
            let message = "the socket is on another machine: try attach_any";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let socket = self.launch.local_socket();
        match UnixStream::connect(&socket) {
            Ok(_) => Ok(true),
            Err(cause) if matches!(cause.kind(), NotFound | ConnectionRefused) => Ok(false),
            Err(cause) => Err(Error::io(format_args!("connect to {}", socket.display()), cause)),
        }
    }
}

/// Whether an attach failed for want of a server, or of any session.
pub(crate) fn means_nothing_is_there(error: &Error) -> bool {
    error.to_string().lines().any(|words| {
        words == "no sessions"
            || words.starts_with("no server running")
            || words.starts_with("error connecting")
                && words.ends_with("(No such file or directory)")
    })
}
