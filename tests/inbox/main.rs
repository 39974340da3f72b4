//! `tmux-inbox`, run as a user runs it.

mod durability;
mod format;
mod messages;
mod user;
mod windows;
