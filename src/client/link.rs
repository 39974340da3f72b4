//! A connection, with what was learnt about its server on arrival.

use std::env;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bstr::ByteSlice;

use super::Builder;
use crate::command::Whereabouts;
use crate::connection::Connection;
use crate::id::decimal;
use crate::protocol::Request;
use crate::{Error, PaneId, Result, SessionId, Version};

pub(super) struct Link {
    pub(super) connection: Connection,
    pub(super) builder: Builder,
    /// Whether `builder` can reach the server again. It cannot for a caller's stream.
    pub(super) launched: bool,
    pub(super) version: Version,
    pub(super) server: ServerIdentity,
    pub(super) whereabouts: Whereabouts,
    pub(super) first_session: SessionId,
    /// Connections to other sessions, kept for as long as this one.
    pub(super) siblings: Mutex<Vec<Arc<Link>>>,
}

/// Tells one run of a server from the next, which issues the same ids again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ServerIdentity {
    pub(crate) pid: u32,
    pub(crate) start_time: u64,
    pub(crate) socket: PathBuf,
}

impl ServerIdentity {
    /// Where this process is, by the variables that tmux gives to each pane.
    fn whereabouts(&self, is_local: bool) -> Whereabouts {
        let Some(tmux) = env::var_os("TMUX").filter(|tmux| !tmux.is_empty()) else {
            return Whereabouts::Unknown;
        };
        // The value is `SOCKET,PID,SESSION`, and the socket's path may hold commas.
        let mut parts = tmux.as_bytes().rsplitn_str(3, ",").skip(1);
        let (Some(pid), Some(socket)) = (parts.next(), parts.next()) else {
            return Whereabouts::Unknown;
        };
        // Another machine can have a socket of the same path.
        if socket != self.socket.as_os_str().as_bytes()
            || !is_local && decimal(pid) != Some(self.pid)
        {
            return Whereabouts::Elsewhere;
        }
        let pane = env::var_os("TMUX_PANE").and_then(|pane| PaneId::from_bytes(pane.as_bytes()));
        pane.map_or(Whereabouts::SomePane, Whereabouts::Pane)
    }
}

impl Link {
    pub(super) fn session(&self) -> SessionId {
        self.connection.session().unwrap_or(self.first_session)
    }

    /// Also gives the attached session's name, as tmux stores it.
    pub(super) fn greet(
        connection: Connection,
        builder: Builder,
        launched: bool,
    ) -> Result<(Self, Vec<u8>)> {
        const QUESTION: &str = r##"display-messag -p "#{version}\t#{pid}\t#{start_time}\t#{session_id}\t#{session_name}\t#{socket_path}""##;
        let reply =
            connection.submit(vec![Request::new(QUESTION)?], builder.timeout).wait()?.remove(0)?;
        let mut fields = reply.bytes().strip_suffix(b"\n").unwrap_or_default().splitn_str(6, "\t");
        let mut field = || fields.next().unwrap_or_default();
        let version: Version = field().to_str_lossy().parse()?;
        version.require(Version::OLDEST, "this library")?;
        let (Some(pid), Some(start_time), Some(first_session)) =
            (decimal(field()), decimal(field()), SessionId::from_bytes(field()))
        else {
            return Err(Error::protocol("tmux did not say which server and session this is"));
        };
        let session_name = field().to_vec();
        let server = ServerIdentity { pid, start_time, socket: OsStr::from_bytes(field()).into() };
        log::debug!("attached to {first_session} of tmux {version}");
        let whereabouts = server.whereabouts(launched && !builder.launch.is_remote());
        let siblings = Mutex::default();
        Ok((
            Self {
                connection,
                builder,
                launched,
                version,
                server,
                whereabouts,
                first_session,
                siblings,
            },
            session_name,
        ))
    }
}
