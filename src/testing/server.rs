//! A tmux server of a test's own.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fmt};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::{Builder, Client, Error, Result};

/// A private tmux server that ignores the user's configuration and environment, and is gone when
/// this is dropped.
///
/// It starts with one session, `test`, running `/bin/sh`.
pub struct TestServer {
    client: Client,
    builder: Builder,
    socket: PathBuf,
    _folder: TempDir,
}

impl TestServer {
    /// Starts a server, and attaches to it.
    pub fn start() -> Result<Self> {
        // A socket's path is limited to about 100 bytes, and `$TMPDIR` can be longer than that.
        let folder = TempDir::with_prefix_in("tmux-control-", "/tmp")
            .map_err(|cause| Error::io("make a folder for the socket", cause))?;
        let socket = folder.path().join("socket");
        let environment = vec![
            ("PATH".into(), env::var_os("PATH").unwrap_or_default()),
            ("HOME".into(), folder.path().into()),
            ("SHELL".into(), "/bin/sh".into()),
            ("LANG".into(), "C.UTF-8".into()),
        ];
        let builder = Client::builder()
            .socket(&socket)
            .config("/dev/null")
            .environment(environment)
            .timeout(Duration::from_secs(30));
        Ok(Self { client: builder.create("test")?, builder, socket, _folder: folder })
    }

    /// A client that is attached to the session `test`.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// A builder for further clients of this server.
    pub fn builder(&self) -> Builder {
        self.builder.clone()
    }

    /// The path of the server's socket.
    pub fn socket(&self) -> &Path {
        &self.socket
    }
}

impl Drop for TestServer {
    fn drop(&mut self) {
        // A server that still answers on the socket has not given up its process id.
        let pid = Pid::from_raw(self.client.server_identity().pid.cast_signed());
        if let (Some(pid), Ok(_)) = (pid, std::os::unix::net::UnixStream::connect(&self.socket)) {
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

impl fmt::Debug for TestServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TestServer").field("socket", &self.socket).finish_non_exhaustive()
    }
}
