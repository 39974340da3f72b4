//! `tmux-control-mcp`, driven by the official MCP client against real tmux.

mod agent;
mod arranging;
mod input;
mod policy;
mod reading;
mod servers;
mod surface;
mod waits;
