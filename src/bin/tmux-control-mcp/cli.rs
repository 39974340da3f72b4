//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Parser;
use tmux_control::{Builder, Client, Toolset, Transport};

use crate::tools;

const OWN_SOCKET: &str = "tmux-control-mcp";

const EXAMPLES: &str = "\
Examples:
  tmux-control-mcp
      A tmux server of its own. Watch with: tmux -L tmux-control-mcp attach
  tmux-control-mcp --socket-name default --toolsets inspect
      Read your usual server, and change nothing.
  tmux-control-mcp --socket-name default --bind-session work --exclude-tools respawn_pane
      Work in one session of it.

Exit status: 0 when the client leaves, 1 on failure, 2 for a wrong command line.";

/// An MCP server on standard input and output that lets an AI agent drive tmux within a policy
#[derive(Parser)]
#[command(name = "tmux-control-mcp", version, after_help = EXAMPLES)]
pub struct Cli {
    /// Use the tmux server at this socket, as with `tmux -S`
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,

    /// Use the tmux server with this socket name, as with `tmux -L`
    #[arg(long, value_name = "NAME", conflicts_with = "socket")]
    socket_name: Option<OsString>,

    /// Offer these of inspect, manage, execute and teardown
    /// [default: all, but teardown only on a server that this program starts]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub toolsets: Vec<Toolset>,

    /// Offer these tools: as well as the given toolsets, or else alone
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = tool_name)]
    pub tools: Vec<String>,

    /// Never offer these tools
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = tool_name)]
    pub exclude_tools: Vec<String>,

    /// Confine every tool to the session with this name or id
    #[arg(long, value_name = "SESSION")]
    pub bind_session: Option<String>,

    /// Show the values of these environment variables; all others are withheld
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub env_values: Vec<String>,

    /// Offer the tools that this TOML policy allows
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["toolsets", "tools", "bind_session", "env_values"])]
    pub policy: Option<PathBuf>,
}

impl Cli {
    pub fn builder(&self) -> Builder {
        let builder = Client::builder().transport(Transport::Pipes);
        match (&self.socket, &self.socket_name) {
            (Some(path), _) => builder.socket(path),
            (None, Some(name)) => builder.socket_name(name),
            (None, None) => builder.socket_name(OWN_SOCKET).config("/dev/null"),
        }
    }

    pub fn selects_tools(&self) -> bool {
        !self.toolsets.is_empty() || !self.tools.is_empty() || self.policy.is_some()
    }

    /// Whether it names no server, session or selection of tools.
    pub fn leaves_all_to_defaults(&self) -> bool {
        let names_a_server = self.socket.is_some() || self.socket_name.is_some();
        !names_a_server && self.bind_session.is_none() && !self.selects_tools()
    }
}

fn tool_name(name: &str) -> Result<String, String> {
    let names: Vec<_> = tools::all().map(|tool| tool.name).collect();
    match names.contains(&name) {
        true => Ok(name.into()),
        false => Err(format!("no tool has this name: choose from {}", names.join(", "))),
    }
}
