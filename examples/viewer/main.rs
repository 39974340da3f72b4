//! A tmux front end: window tabs, panes in their layout, colours, typing and resizing.
//!
//! ```text
//! cargo run --release --example viewer -- work
//! cargo run --release --example viewer -- work --ssh build-host
//! ```

mod draw;
mod input;
mod viewer;

use std::error::Error;
use std::io::stdout;
use std::process::ExitCode;

use ratatui::crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use ratatui::crossterm::execute;
use tmux_control::{Client, Launcher};

use viewer::Viewer;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "\
usage: viewer [-S SOCKET | -L NAME] [--tmux PROGRAM] [--observe] SESSION [--ssh HOST [OPTION...]]

Shows SESSION, making it if need be. With --observe it must exist, and keeps its size.
What follows HOST goes to ssh.";

fn main() -> ExitCode {
    match run() {
        Ok(farewell) => println!("{farewell}"),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn run() -> Result<String> {
    let (mut builder, mut session, mut observe) = (Client::builder(), None, false);
    let mut args = std::env::args_os().skip(1);
    while let Some(arg) = args.next() {
        let mut value = || args.next().ok_or(USAGE);
        match arg.to_str().ok_or(USAGE)? {
            "-S" => builder = builder.socket(value()?),
            "-L" => builder = builder.socket_name(value()?),
            "--tmux" => builder = builder.program(value()?),
            "--ssh" => builder = builder.launcher(Launcher::ssh(value()?).args(&mut args)),
            "--observe" => observe = true,
            "-h" | "--help" => return Ok(format!("{USAGE}\n\n{}", input::HELP)),
            name if session.is_none() && !name.starts_with('-') => session = Some(name.to_owned()),
            _ => return Err(USAGE.into()),
        }
    }
    let session = session.ok_or(USAGE)?;
    let client =
        if observe { builder.attach(session) } else { builder.attach_or_create(&*session) };
    let viewer = Viewer::new(client?, observe)?;

    let mut terminal = ratatui::try_init()?;
    execute!(stdout(), EnableMouseCapture, EnableBracketedPaste)?;
    let farewell = viewer.run(&mut terminal);
    execute!(stdout(), DisableMouseCapture, DisableBracketedPaste)?;
    ratatui::try_restore()?;
    farewell
}
