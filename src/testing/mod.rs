//! Tests terminal programs under a private tmux.

mod server;

pub use server::TestServer;
