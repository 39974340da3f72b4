//! Every test that needs a real tmux. `TMUX_CONTROL_BIN` chooses which.

mod support;

mod replies;
