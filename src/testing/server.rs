//! A tmux server of a test's own.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fmt, fs};

use tempfile::TempDir;

use super::Terminal;
use super::janitor::Janitor;
use crate::connection::Launch;
use crate::{Builder, Client, Command, Error, Program, Result};

/// A private tmux server that ignores the user's configuration and environment.
///
/// It starts with one session, `test`, running `/bin/sh`. The server, its panes' processes and its
/// socket are gone after a drop, a panic, or the death of the test process. With
/// `TMUX_CONTROL_KEEP=1`, a failed test keeps its server and prints the command that attaches to it.
///
/// ```
/// use tmux_control::{Key, Program, TestServer};
///
/// let tmux = TestServer::start()?;
/// let script = "printf 'Name? '; read name; echo Hello, $name; exit 3";
/// let program = tmux.spawn(Program::new("sh").args(["-c", script]).size(40, 5))?;
/// program.wait_for("Name?")?;
/// program.send_text("world")?;
/// program.press(Key::Enter)?;
/// assert_eq!(program.wait_exit()?.code(), Some(3));
/// assert_eq!(program.screen()?.text(), "Name? world\nHello, world");
/// # Ok::<(), tmux_control::Error>(())
/// ```
pub struct TestServer {
    client: Client,
    builder: Builder,
    program: OsString,
    socket: PathBuf,
    home: PathBuf,
    janitor: Arc<Janitor>,
}

impl TestServer {
    /// Starts a server, and attaches to it.
    pub fn start() -> Result<Self> {
        // A socket's path is limited to about 100 bytes, and `$TMPDIR` can be longer than that.
        let folder = TempDir::with_prefix_in("tmux-control-", "/tmp")
            .map_err(|cause| Error::io("make a folder for the socket", cause))?;
        let program = Launch::default().program();
        let janitor = Arc::new(Janitor::start(&program, folder.path())?);
        // The socket is no part of the home, where a program may list or delete what it likes.
        let home = folder.path().join("home");
        fs::create_dir(&home).map_err(|cause| {
            janitor.dismiss("finish");
            Error::io("make a home folder", cause)
        })?;
        let socket = folder.keep().join("socket");
        let environment = vec![
            ("PATH".into(), env::var_os("PATH").unwrap_or_default()),
            ("HOME".into(), home.clone().into()),
            ("SHELL".into(), "/bin/sh".into()),
            (
                "LANG".into(),
                if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }.into(),
            ),
        ];
        let builder = Client::builder()
            .socket(&socket)
            .config("/dev/null")
            .environment(environment)
            .timeout(Duration::from_secs(30));
        let client = builder.create("test").inspect_err(|_| janitor.dismiss("finish"))?;
        janitor.order(&format!("server {}", client.server_identity().pid));
        Ok(Self { client, builder, program, socket, home, janitor })
    }

    /// Starts a program in a terminal of its own, 80 by 24 unless it has another
    /// [`size`](Program::size). A program that does not exist is an error that names it.
    ///
    /// The program ends with the server, so keep this for as long as the [`Terminal`].
    pub fn spawn(&self, program: Program) -> Result<Terminal> {
        Terminal::spawn(&self.client, &program, Arc::clone(&self.janitor))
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

    /// The folder that programs get as `HOME`. It starts empty, and is deleted with the server.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The server's and its live panes', if it answers promptly. That saves the janitor a process.
    fn process_ids(&self) -> Result<String> {
        let question = Command::script("list-pane -a -F '#{?pane_dead,,#{pane_pid}}'");
        let panes = self.client.with_timeout(Duration::from_millis(100)).call(question)?;
        Ok(format!("{} {}", self.client.server_identity().pid, panes.text().replace('\n', " ")))
    }
}

impl Drop for TestServer {
    fn drop(&mut self) {
        if !self.janitor.keeps() {
            return self
                .janitor
                .dismiss(&format!("finish {}", self.process_ids().unwrap_or_default()));
        }
        self.janitor.dismiss("keep");
        let tmux = format!("{} -S {}", self.program.display(), self.socket.display());
        eprintln!("The test's server is still running.\n  See it: {tmux} attach");
        let folder = self.home.parent().unwrap_or(&self.home);
        eprintln!("  End it: {tmux} kill-server; rm -r {}", folder.display());
    }
}

impl fmt::Debug for TestServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TestServer").field("socket", &self.socket).finish_non_exhaustive()
    }
}
