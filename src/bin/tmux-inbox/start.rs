//! Opens the repositories' windows. This is all that the program does with tmux.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::unix::process::CommandExt;

use anyhow::{Context, Result, ensure};
use tmux_control::{Client, NewWindow, Program, Workspace};

use crate::message::Name;
use crate::store::Store;
use crate::{REPO, database};

const SESSION: &str = "tmux-inbox";

pub fn start(store: &Store, names: &[Name], command: Option<&OsStr>) -> Result<()> {
    let mut workspace = Workspace::named(SESSION);
    for (at, name) in names.iter().enumerate() {
        if !names[..at].contains(name) {
            workspace = workspace.window(window(store, name, command)?);
        }
    }
    // Up to 3.6a, tmux crashes if a window opens while another control client is arriving.
    let turn = File::open(database::folder()?)?;
    turn.lock().context("cannot lock the store's folder")?;
    let tmux = Client::builder();
    let client = tmux.ensure_workspace(workspace)?;
    if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        return Ok(());
    }
    let session = client.session_by_id(client.attached_session());
    let first = session.windows()?.into_iter().find(|window| window.name == names[0].as_str());
    let mut show = match first {
        Some(window) => tmux.terminal_command(window.id),
        None => tmux.terminal_command(session.id()),
    };
    drop((session, client, turn));
    Err(show.exec()).context("cannot run tmux")
}

fn window(store: &Store, name: &Name, command: Option<&OsStr>) -> Result<NewWindow> {
    let path = store.path(name)?;
    ensure!(path.is_dir(), "{name}'s folder {} is gone: register it again", path.display());
    let program = command.map_or_else(Program::default, Program::shell);
    let window =
        NewWindow::named(name.as_str()).program(program).dir(path).env(REPO, name.as_str());
    // The server may have started with another, and its shells would then use another store.
    Ok(window.env("XDG_DATA_HOME", database::data_home()?))
}
