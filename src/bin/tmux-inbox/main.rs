//! Shells in tmux for named repositories, and durable messages between them.

#![forbid(unsafe_code)]

mod cli;
mod database;
mod message;
mod show;
mod start;
mod store;

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use cli::{Action, Cli};
use message::{Draft, Message, Name};
use store::Store;

/// The variable that tells a shell which repository it belongs to.
const REPO: &str = "TMUX_INBOX_REPO";

/// How often `--wait` looks. A signal from the sender would be lost if it died just after its commit.
const LOOK_EVERY: Duration = Duration::from_millis(100);

fn main() -> ExitCode {
    let reader_left = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match run(Cli::parse().action) {
        Err(error) if !error.downcast_ref().is_some_and(reader_left) => {
            eprintln!("tmux-inbox: {}", show::inert(&format!("{error:#}")));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(action: Action) -> Result<()> {
    let store = Store::open()?;
    let mut out = BufWriter::new(io::stdout());
    match action {
        Action::Register { name, path } => register(&store, &name, &path)?,
        Action::Start { command, names } => start::start(&store, &names, command.as_deref())?,
        Action::Send { draft } => return send(&store, &draft),
        Action::Inbox { repo, json, wait } => {
            let whose = || format!("{REPO} is not set: say whose inbox with `--repo NAME`");
            let messages = read(&store, &or_own(repo)?.with_context(whose)?, wait)?;
            if json {
                show::json(&mut out, &messages)
            } else {
                show::messages(&mut out, &messages)
            }?;
        }
        Action::Ack { repo, id } => store.acknowledge(id, or_own(repo)?.as_ref())?,
        Action::Status => show::status(&mut out, &store.repositories()?)?,
    }
    Ok(out.flush()?)
}

/// The given repository, or else this shell's.
fn or_own(given: Option<Name>) -> Result<Option<Name>> {
    match env::var_os(REPO).filter(|own| given.is_none() && !own.is_empty()) {
        Some(own) => own.to_string_lossy().parse().map(Some).context(REPO),
        None => Ok(given),
    }
}

fn register(store: &Store, name: &Name, path: &Path) -> Result<()> {
    let path = path.canonicalize().with_context(|| format!("cannot find {}", path.display()))?;
    ensure!(path.is_dir(), "{} is not a folder", path.display());
    let before = store.find(name)?;
    store.register(name, &path)?;
    if let Some(before) = before.filter(|before| *before != path) {
        eprintln!(
            "{name} has moved from {}. A window that is open stays there.",
            show::path(&before)
        );
    }
    Ok(())
}

fn send(store: &Store, draft: &Draft) -> Result<()> {
    let id = store.send(or_own(None)?.as_ref(), draft)?;
    // A failure now would have the sender try again, and the message arrive twice.
    if let Err(error) = writeln!(io::stdout(), "{id}") {
        let _ = writeln!(
            io::stderr(),
            "tmux-inbox: stored message {id}, but cannot print that: {error}"
        );
    }
    Ok(())
}

fn read(store: &Store, repo: &Name, wait: bool) -> Result<Vec<Message>> {
    loop {
        let messages = store.pending(repo)?;
        if !wait || !messages.is_empty() {
            return Ok(messages);
        }
        thread::sleep(LOOK_EVERY);
    }
}
