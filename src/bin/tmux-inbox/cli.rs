//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Parser, Subcommand};

use crate::message::{Draft, Name};

const EXAMPLES: &str = "\
Examples:
  tmux-inbox register api ~/src/api
  tmux-inbox register web ~/src/web
  tmux-inbox start api web
  tmux-inbox send '@web: /users now needs a token'    # in the window api
  tmux-inbox inbox --wait                             # in the window web
  tmux-inbox ack 1

The sender and the default inbox are $TMUX_INBOX_REPO, which `start` sets in each window.
The store is $XDG_DATA_HOME/tmux-inbox/inbox.db, by default under ~/.local/share.
Exit status: 0 on success, 1 on failure, 2 for a wrong command line.";

/// Shells in tmux for named repositories, and durable messages between them
#[derive(Parser)]
#[command(name = "tmux-inbox", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub action: Action,
}

#[derive(Subcommand)]
pub enum Action {
    /// Give a folder a name, or move a name to another folder
    Register { name: Name, path: PathBuf },
    /// Open or reuse a tmux window for each name, and go there if this is a terminal
    Start {
        /// A shell command line that each new window runs in place of your shell
        #[arg(long, value_name = "CMD", allow_hyphen_values = true)]
        command: Option<OsString>,
        #[arg(value_name = "NAME", required = true)]
        names: Vec<Name>,
    },
    /// Store a message, and print its id
    Send {
        #[arg(value_name = "@NAME: text")]
        draft: Draft,
    },
    /// Show pending messages, oldest first. They stay pending
    Inbox {
        /// Whose inbox [default: $TMUX_INBOX_REPO]
        #[arg(long, value_name = "NAME")]
        repo: Option<Name>,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
        /// If nothing is pending, wait until something is
        #[arg(long)]
        wait: bool,
    },
    /// Acknowledge a message, so that it is no longer pending
    Ack {
        /// The inbox that must hold it [default: $TMUX_INBOX_REPO, or else any]
        #[arg(long, value_name = "NAME")]
        repo: Option<Name>,
        id: i64,
    },
    /// List the repositories, with the number of messages pending for each
    Status,
}
