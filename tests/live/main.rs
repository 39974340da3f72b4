//! Every test that needs a real tmux. `TMUX_CONTROL_BIN` chooses which.

mod support;

mod closing;
mod commands;
mod connecting;
mod drive;
mod events;
mod faults;
mod harness;
mod host;
mod large;
mod late;
mod mirror;
mod policy;
mod remote;
mod replies;
mod sshd;
