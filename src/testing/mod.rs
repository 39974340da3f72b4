//! Tests terminal programs under a private tmux.

mod janitor;
mod launch;
mod mouse;
mod server;
mod terminal;

pub use mouse::{Button, Scroll};
pub use server::TestServer;
pub use terminal::Terminal;
