//! Starts a program under a shell that outlives it.
//!
//! tmux drops the last output of a pane whose process exits, and reports no status. So the pane's
//! process is a wrapper, which prints the status after the program's output and then stays.

use std::env;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::command::text::Text;
use crate::command::{NewWindow, ResizeWindow, check_size};
use crate::drive::marker::{Markers, PRINTF_FORMAT};
use crate::drive::{Cancel, OutputCursor};
use crate::{Client, Error, ErrorKind, Listener, Pane, Program, Result, WindowId};

/// It waits for end of file, typed once the size is right and we are listening. Its traps keep it
/// alive, and leave the program's signals as they were. Its own words, such as `Killed`, go
/// nowhere. A late Ctrl-C can discard the last marker, so a signal has that printed again.
const WRAPPER: &str = r#"trap : INT QUIT TERM USR1 USR2
exec 9>&2 2>/dev/null
(read -r _; printf '\r\033[K'; printf MARKER S; exec "$@" 2>&9 9>&-)
set -- $?
while printf MARKER $1; command -p sleep 2000000000; [ $? -gt 128 ]; do :; done"#;

/// The default differs between versions of tmux, and macOS knew no `tmux-256color` before 14.
const TERM: &str = if cfg!(target_os = "macos") { "screen-256color" } else { "tmux-256color" };

pub(super) struct Launched {
    pub(super) pane: Pane,
    pub(super) window: WindowId,
    /// Before the program's first byte.
    pub(super) start: OutputCursor,
    pub(super) code: Arc<OnceLock<i32>>,
    /// Thrown when `code` is set.
    pub(super) exited: Cancel,
    _listener: Listener,
}

pub(super) fn launch(client: &Client, program: &Program) -> Result<Launched> {
    let (cols, rows) = program.size.unwrap_or((80, 24));
    check_size(cols, rows)?;
    let mut markers = Markers::new();
    let script = WRAPPER.replace("MARKER", &format!("{PRINTF_FORMAT} {}", markers.id()));
    let wrapper = Program::new("/bin/sh").args(["-c", &script, "sh"]).args(argv(program)?);
    let mut wrapper = Program { dir: program.dir.clone(), ..wrapper.env("TERM", TERM) };
    wrapper.env.extend_from_slice(&program.env);

    let window = NewWindow::new().in_session(client.attached_session()).program(wrapper);
    let placed = client.call(window)?;
    let pane = client.pane(placed.pane);
    let resized = client.send(ResizeWindow::new(placed.window, cols, rows));
    let (code, exited) = (Arc::new(OnceLock::new()), Cancel::new());
    let (started, has_started) = crossbeam_channel::bounded(1);
    let _listener = client.on_output({
        let (code, exited) = (Arc::clone(&code), exited.clone());
        move |pane, bytes| {
            if pane != placed.pane {
                return;
            }
            markers.feed(bytes);
            while let Some(word) = markers.next(|_| {}) {
                match word.parse() {
                    Ok(status) => code.set(status).into_iter().for_each(|()| exited.cancel()),
                    Err(_) => drop(started.try_send(())),
                }
            }
        }
    })?;
    let start = pane.output_cursor()?;
    resized.wait()?;
    pane.send_bytes(b"\x04")?;
    // Until then, input would go to the wrapper.
    let late = |_| Error::new(ErrorKind::Timeout, "the program's wrapper, /bin/sh, did not start");
    has_started.recv_timeout(client.timeout()).map_err(late)?;
    Ok(Launched { pane, window: placed.window, start, code, exited, _listener })
}

/// The words to execute, once the first is known to exist.
fn argv(program: &Program) -> Result<Vec<Text>> {
    let name = match &program.argv[..] {
        [] => return Ok(vec![Text::new("/bin/sh")]),
        [line] if program.is_shell_line => {
            return Ok(vec![Text::new("/bin/sh"), Text::new("-c"), line.clone()]);
        }
        _ if program.is_shell_line => {
            return Err(Error::invalid("a shell line takes no arguments"));
        }
        [name, ..] => name,
    };
    let dir = Path::new(program.dir.as_ref().map_or(OsStr::new(""), os));
    let own_path = program.env.iter().rfind(|(variable, _)| **variable == *b"PATH");
    let path = own_path.map(|(_, path)| os(path).to_owned()).or_else(|| env::var_os("PATH"));
    let path = path.filter(|_| !name.contains(&b'/')).unwrap_or_default();
    let is_program = |file: &Path| {
        file.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    if env::split_paths(&path).any(|folder| is_program(&dir.join(folder).join(os(name)))) {
        return Ok(program.argv.clone());
    }
    let message = format!("cannot find a program {:?} that can be executed", os(name));
    Err(Error::new(ErrorKind::NotFound, message))
}

fn os(text: &Text) -> &OsStr {
    OsStr::from_bytes(text)
}
