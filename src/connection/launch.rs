//! How to reach one tmux server: the program, the socket and the way there.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use nix::unistd::Pid;

use super::child::Invocation;
use super::{Child, Launcher, Transport, Wire};
use crate::Result;

/// How long a link to another machine may stay silent by default.
const KEEPALIVE: Duration = Duration::from_secs(15);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) enum Socket {
    #[default]
    Default,
    Path(PathBuf),
    Name(OsString),
}

impl Socket {
    fn options(&self) -> Vec<OsString> {
        match self {
            Self::Default => Vec::new(),
            Self::Path(path) => vec!["-S".into(), path.into()],
            Self::Name(name) => vec!["-L".into(), name.clone()],
        }
    }
}

/// The socket that `$TMUX` names, read as tmux reads it.
fn enclosing_socket() -> Option<PathBuf> {
    let variable = env::var_os("TMUX")?.into_vec();
    let path = variable.split(|&byte| byte == b',').next().filter(|path| !path.is_empty())?;
    Some(OsString::from_vec(path.into()).into())
}

#[derive(Clone, Default)]
pub(crate) struct Launch {
    pub(crate) program: Option<OsString>,
    pub(crate) socket: Socket,
    pub(crate) config: Option<PathBuf>,
    pub(crate) transport: Option<Transport>,
    pub(crate) launcher: Option<Launcher>,
    pub(crate) keepalive: Option<Duration>,
    /// Replaces this process's environment.
    pub(crate) environment: Option<Vec<(OsString, OsString)>>,
}

impl Launch {
    pub(crate) fn is_remote(&self) -> bool {
        self.launcher.is_some()
    }

    pub(super) fn keepalive(&self) -> Option<Duration> {
        self.keepalive.or(self.is_remote().then_some(KEEPALIVE))
    }

    pub(crate) fn stream_keepalive(&self) -> Option<Duration> {
        self.keepalive.or(Some(KEEPALIVE))
    }

    pub(crate) fn program(&self) -> OsString {
        let local_choice =
            || env::var_os("TMUX_CONTROL_BIN").filter(|bin| !bin.is_empty() && !self.is_remote());
        self.program.clone().or_else(local_choice).unwrap_or_else(|| "tmux".into())
    }

    pub(super) fn spawn_control(&self, commands: &[Vec<u8>]) -> Result<(Wire, Child)> {
        let usual = if self.is_remote() { Transport::Pipes } else { Transport::Pty };
        let transport = self.transport.unwrap_or(usual);
        let mode = if transport == Transport::Pty { "-CC" } else { "-C" };
        let (wire, far) = Wire::pair(transport)?;
        let words = [&[mode.into()], commands].concat();
        Ok((
            wire,
            Child::spawn(self.invocation(&words, transport), far.each_ref().map(AsFd::as_fd))?,
        ))
    }

    /// `words` follow the options that choose the server.
    pub(super) fn invocation(&self, words: &[Vec<u8>], transport: Transport) -> Invocation {
        // Without `-u`, tmux turns tabs and non-ASCII text into `_` unless the locale is UTF-8.
        let mut argv = vec![self.program(), "-u".into()];
        argv.extend(self.socket.options());
        argv.extend(self.config.iter().flat_map(|config| ["-f".into(), config.into()]));
        argv.extend(words.iter().cloned().map(OsString::from_vec));
        let mut environment = self.environment.clone().unwrap_or_else(|| env::vars_os().collect());
        // A control client draws nothing, yet tmux refuses a terminal type that it cannot look up.
        environment.retain(|(name, _)| name != "TERM");
        match &self.launcher {
            Some(launcher) => {
                Invocation { argv: launcher.wrap(argv, transport), environment, group: None }
            }
            None => Invocation { argv, environment, group: Some(Pid::from_raw(0)) },
        }
    }

    /// A command for a person's terminal, which needs this process's own `TERM` and locale.
    pub(crate) fn on_terminal(&self, words: &[&str]) -> Command {
        let mut argv = vec![self.program()];
        argv.extend(self.socket.options().into_iter().chain(words.iter().map(OsString::from)));
        if let Some(launcher) = &self.launcher {
            argv = launcher.wrap(argv, Transport::Pty);
        }
        let mut command = Command::new(argv.remove(0));
        command.args(argv);
        command
    }

    /// The socket that a local tmux would choose.
    pub(crate) fn local_socket(&self) -> PathBuf {
        let named = |name: &OsStr| {
            let chosen = env::var_os("TMUX_TMPDIR").map(PathBuf::from).filter(|dir| dir.exists());
            let own = format!("tmux-{}", rustix::process::getuid().as_raw());
            chosen.unwrap_or_else(|| "/tmp".into()).join(own).join(name)
        };
        match &self.socket {
            Socket::Default => enclosing_socket().unwrap_or_else(|| named("default".as_ref())),
            Socket::Path(path) => path.clone(),
            Socket::Name(name) => named(name),
        }
    }

    /// Whether this process runs in a pane of the server.
    pub(crate) fn is_around_us(&self) -> bool {
        let enclosing = enclosing_socket().and_then(|socket| socket.canonicalize().ok());
        !self.is_remote()
            && enclosing.is_some()
            && enclosing == self.local_socket().canonicalize().ok()
    }
}

/// A word for tmux's own command line, where a final `;` would start another command.
pub(crate) fn argument(word: &[u8]) -> Vec<u8> {
    word.strip_suffix(b";").map_or_else(|| word.to_vec(), |start| [start, br"\;"].concat())
}
