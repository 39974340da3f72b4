//! How a connection is described and opened.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;

use super::{Client, Link};
use crate::command::explain::explain;
use crate::command::{Line, Plan, startup};
use crate::connection::{Connection, Launch, Socket, argument};
use crate::{Arg, Error, ErrorKind, Launcher, NewSession, Operation, Result, SessionId};
use crate::{Transport, Version, Workspace};

/// Describes a connection. It can be cloned, and used more than once.
#[derive(Clone)]
#[must_use]
pub struct Builder {
    pub(super) launch: Launch,
    pub(super) timeout: Duration,
    pub(super) event_budget: usize,
}

impl Default for Builder {
    fn default() -> Self {
        Self { launch: Launch::default(), timeout: Duration::from_secs(10), event_budget: 64 << 20 }
    }
}

impl Builder {
    /// The tmux to run. The default is `$TMUX_CONTROL_BIN`, or else `tmux` on `PATH`. Behind a
    /// launcher it is always `tmux`.
    pub fn program(mut self, program: impl AsRef<OsStr>) -> Self {
        self.launch.program = Some(program.as_ref().into());
        self
    }

    /// The server's socket, as with `tmux -S`. The default is the one that plain `tmux` would use.
    pub fn socket(mut self, path: impl AsRef<Path>) -> Self {
        self.launch.socket = Socket::Path(path.as_ref().into());
        self
    }

    /// The server's socket by name, as with `tmux -L`.
    pub fn socket_name(mut self, name: impl AsRef<OsStr>) -> Self {
        self.launch.socket = Socket::Name(name.as_ref().into());
        self
    }

    /// The configuration file, as with `tmux -f`. Only a server that this client starts reads it.
    pub fn config(mut self, path: impl AsRef<Path>) -> Self {
        self.launch.config = Some(path.as_ref().into());
        self
    }

    /// The default is [`Transport::Pty`], or [`Transport::Pipes`] behind a launcher.
    pub fn transport(mut self, transport: Transport) -> Self {
        self.launch.transport = Some(transport);
        self
    }

    /// Runs tmux through `ssh`, `docker exec` or the like. Paths are then the other side's.
    pub fn launcher(mut self, launcher: Launcher) -> Self {
        self.launch.launcher = Some(launcher);
        self
    }

    /// How long the handshake, and each call, may take. The default is 10 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Closes the connection when tmux has answered no probe for this long. The default is 15
    /// seconds behind a launcher or on a caller's stream. A local connection is not probed.
    pub fn keepalive(mut self, limit: Duration) -> Self {
        self.launch.keepalive = Some(limit);
        self
    }

    /// How much memory each subscriber's unread events may take up. The default is 64 MiB.
    pub fn event_budget(self, bytes: usize) -> Self {
        Self { event_budget: bytes, ..self }
    }

    /// Attaches to the session with exactly this name. It never starts a server.
    pub fn attach(&self, name: impl Arg) -> Result<Client> {
        let name = name.to_arg();
        self.launch_with(&in_argv(&["-N"], &startup::attach(&name)?.into())?, Some(&name))
    }

    /// Attaches to the session with this id. It never starts a server.
    pub fn attach_id(&self, session: SessionId) -> Result<Client> {
        // `-E` leaves the session's environment alone.
        let words =
            ["-N", "attach-sessio", "-E", "-f", startup::FLAGS, "-t", &format!("{session}:")];
        self.launch_with(&words.map(Vec::from), None)
    }

    /// Makes a session and attaches to it, starting the server if need be. Takes a name or a
    /// [`NewSession`], of which tmux's command line holds about 16 KB.
    pub fn create(&self, session: impl Into<NewSession>) -> Result<Client> {
        self.start(startup::create(&session.into())?)
    }

    /// Attaches to the session with this name, making it first if there is none.
    pub fn attach_or_create(&self, session: impl Into<NewSession>) -> Result<Client> {
        self.start(startup::attach_or_create(&session.into())?)
    }

    /// Attaches to a workspace, making first whatever is missing: windows, the session, the server.
    pub fn ensure_workspace(&self, workspace: Workspace) -> Result<Client> {
        workspace.plan(Version::OLDEST)?.render()?;
        let client = self.start(startup::open_workspace(&workspace)?)?;
        let ensured = client.call(workspace);
        // There may be none, or the session may end with it because every program has.
        let _ = client.call(startup::remove_scaffold(client.attached_session()));
        ensured.map(|_| client)
    }

    /// Takes over a stream on which `tmux -CC` or `tmux -C` is running, as a terminal emulator
    /// does when its user has typed that.
    ///
    /// A thread blocks on `reader` until that ends. [`Client::remainder`] gives back what follows
    /// control mode. Such a client cannot open further connections to its server.
    pub fn connect(
        &self,
        reader: impl Read + Send + 'static,
        writer: impl Write + Send + 'static,
    ) -> Result<Client> {
        let connection = Connection::over(reader, writer, self.launch.stream_keepalive())?;
        Ok(self.client(Link::greet(connection, self.clone(), false)?.0))
    }

    /// Replaces the environment that tmux is started in.
    pub(crate) fn environment(mut self, variables: Vec<(OsString, OsString)>) -> Self {
        self.launch.environment = Some(variables);
        self
    }

    fn start(&self, plan: Plan) -> Result<Client> {
        plan.check_place(!self.launch.is_remote())?;
        self.launch_with(&in_argv(&[], &plan.lines[0])?, None).map_err(explain)
    }

    pub(super) fn launch_with(&self, words: &[Vec<u8>], name: Option<&[u8]>) -> Result<Client> {
        let connection = Connection::open(&self.launch, words, self.timeout)?;
        let (link, stored_name) = Link::greet(connection, self.clone(), true)?;
        // With no session of that name, tmux tries the names of clients. It stores names escaped.
        if let Some(name) =
            name.filter(|name| name.replace("\\", "") != stored_name.replace("\\", ""))
        {
            return Err(Error::new(
                ErrorKind::NotFound,
                format!("can't find session: {}", name.as_bstr()),
            ));
        }
        Ok(self.client(link))
    }

    fn client(&self, link: Link) -> Client {
        Client {
            link: Arc::new(link),
            restriction: None,
            entered: false,
            timeout: self.timeout,
            journals: Arc::default(),
        }
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut builder = f.debug_struct("Builder");
        builder.field("transport", &self.launch.transport).field("launcher", &self.launch.launcher);
        builder.field("timeout", &self.timeout).finish_non_exhaustive()
    }
}

/// Arguments that run `line`. Without `-N`, `start-server` starts the server if need be.
fn in_argv(options: &[&str], line: &Line) -> Result<Vec<Vec<u8>>> {
    let words = options.iter().copied().chain(["start-serve", ";", "if-shel", "-F", "1"]);
    Ok(words.map(Vec::from).chain([argument(&line.render()?.line)]).collect())
}
