//! Builds a development workspace for a folder, with typed calls alone.
//!
//!     cargo run --example workspace -- [FOLDER]
//!
//! It uses a server of its own. Run it again, and it reuses all that is there.

use std::path::PathBuf;
use std::process::ExitCode;

use tmux_control::command::SetStatus;
use tmux_control::{Client, Direction, NewWindow, Program, Result, Size, Split, Workspace};

const SOCKET_NAME: &str = "workspace-example";

fn main() -> ExitCode {
    let folder = std::env::args_os().nth(1).map_or_else(|| ".".into(), PathBuf::from);
    match build(&folder) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("workspace: {error}");
            ExitCode::FAILURE
        }
    }
}

fn build(folder: &std::path::Path) -> Result<()> {
    let workspace = Workspace::named("dev")
        .window(NewWindow::named("code").dir(folder))
        .window(NewWindow::named("tests").dir(folder).env("RUST_BACKTRACE", "1"))
        .window(NewWindow::named("load").program(Program::new("top")));
    let client = Client::builder().socket_name(SOCKET_NAME).ensure_workspace(workspace)?;

    let session = client.session("dev")?;
    let code = session.window("code")?;
    if code.info()?.panes == 1 {
        let below = Split::new(Direction::Down).size(Size::Percent(30)).dir(folder);
        code.active_pane()?.split(below)?.set_title("scratch")?;
    }
    client.call(SetStatus::right(session.id(), "built by tmux-control"))?;

    for window in client.tree()?.windows() {
        println!("{} {}", window.info.id, window.info.name);
        for pane in &window.panes {
            println!("  {} {}x{} in {}", pane.id, pane.cols, pane.rows, pane.path.display());
        }
    }
    println!("\nenter it with:  tmux -L {SOCKET_NAME} attach");
    println!("end it with:    tmux -L {SOCKET_NAME} kill-server");
    Ok(())
}
