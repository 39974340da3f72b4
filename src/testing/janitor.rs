//! A process that clears up after a test server, even when the test process is killed.

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{env, thread};

use crate::connection::thread::lock;
use crate::{Error, Result};

/// The variable that keeps the server of a failed test.
const KEEP: &str = "TMUX_CONTROL_KEEP";

/// It acts on the order `finish`, or when the system closes our end of its input.
pub(super) struct Janitor {
    child: Mutex<Child>,
    failed: AtomicBool,
}

impl Janitor {
    pub(super) fn start(tmux: &OsStr, folder: &Path) -> Result<Self> {
        let child = Command::new("/bin/sh")
            .args(["-c", include_str!("janitor.sh"), "tmux-control-janitor"])
            .args([tmux, folder.as_os_str()])
            .env_clear()
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Ctrl-C and a test runner's timeout are sent to the test's whole group.
            .process_group(0)
            .spawn()
            .map_err(|cause| Error::io("start /bin/sh", cause))?;
        Ok(Self { child: Mutex::new(child), failed: AtomicBool::new(false) })
    }

    pub(super) fn order(&self, order: &str) {
        if let Some(input) = &mut lock(&self.child).stdin {
            // If it has been killed, there is nobody else to tell.
            let _ = input.write_all(format!("{order}\n").as_bytes());
        }
    }

    /// A test that returns an error does not panic, so the harness's own errors count as well.
    pub(super) fn note_failure(&self) {
        self.failed.store(true, Relaxed);
    }

    /// Whether the test has failed, and the user wants to look at its server.
    pub(super) fn keeps(&self) -> bool {
        (thread::panicking() || self.failed.load(Relaxed))
            && env::var_os(KEEP).is_some_and(|value| !value.is_empty() && value != "0")
    }

    pub(super) fn is_dismissed(&self) -> bool {
        // Waiting for a child closes its input.
        lock(&self.child).stdin.is_none()
    }

    /// Gives the last order, and waits until it has been carried out.
    pub(super) fn dismiss(&self, order: &str) {
        self.order(order);
        let _ = lock(&self.child).wait();
    }
}
