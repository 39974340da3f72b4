//! Every test that needs a real tmux. `TMUX_CONTROL_BIN` chooses which.

mod support;

mod drive;
mod harness;
mod mirror;
mod replies;
