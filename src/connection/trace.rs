//! Records a connection to the file that `TMUX_CONTROL_TRACE` names.

use std::fs::{File, OpenOptions, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::UNIX_EPOCH;
use std::{env, process};

use crate::protocol::trace::{HEADER, Record};
use crate::{Error, Result};

pub(super) struct Trace {
    file: File,
    connection: String,
}

impl Trace {
    pub(super) fn from_environment() -> Result<Option<Self>> {
        static CONNECTIONS: AtomicU64 = AtomicU64::new(0);
        let Some(path) = env::var_os("TMUX_CONTROL_TRACE").filter(|path| !path.is_empty()) else {
            return Ok(None);
        };
        let file = open(path.as_ref())
            .map_err(|cause| Error::io(format!("trace to {}", path.display()), cause))?;
        let connection =
            format!("{}.{}", process::id(), CONNECTIONS.fetch_add(1, Ordering::Relaxed));
        Ok(Some(Self { file, connection }))
    }

    /// One appending write for each record, so that connections and processes can share a file.
    pub(super) fn record<T>(&self, record: Record<'_, T>) {
        let line = record.to_line(&self.connection, UNIX_EPOCH.elapsed().unwrap_or_default());
        if let Err(error) = (&self.file).write_all(line.as_bytes()) {
            log::warn!("cannot write the trace: {error}");
        }
    }
}

fn open(path: &Path) -> io::Result<File> {
    let mut file =
        OpenOptions::new().read(true).append(true).create(true).mode(0o600).open(path)?;
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    file.lock()?;
    let (header, mut start) = (format!("{HEADER}\n"), Vec::new());
    (&file).take(header.len() as u64).read_to_end(&mut start)?;
    if start.is_empty() {
        file.write_all(header.as_bytes())?;
    } else if start != header.as_bytes() {
        return Err(io::Error::other("it holds something other than a trace of this version"));
    }
    file.set_permissions(Permissions::from_mode(0o600))?;
    file.unlock()?;
    Ok(file)
}
