//! A user with a home, a store and a default tmux server that no other test shares.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;
use tmux_control::{Builder, Client};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_tmux-inbox");

pub struct User {
    home: TempDir,
}

impl User {
    pub fn new() -> Self {
        // The home holds tmux's socket, whose path must be short.
        Self { home: TempDir::with_prefix_in("tmux-inbox-", "/tmp").unwrap() }
    }

    /// A user who has registered `api` and `web`.
    pub fn with_repos() -> Self {
        let user = Self::new();
        for name in ["api", "web"] {
            user.register(name, name);
        }
        user
    }

    pub fn register(&self, name: &str, folder: impl AsRef<Path>) -> PathBuf {
        let path = self.path(folder);
        fs::create_dir_all(&path).unwrap();
        succeed(self.inbox(&["register", name]).arg(&path));
        path
    }

    pub fn path(&self, within_home: impl AsRef<Path>) -> PathBuf {
        self.home.path().canonicalize().unwrap().join(within_home)
    }

    pub fn store(&self) -> PathBuf {
        self.path("data/tmux-inbox/inbox.db")
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.store()).unwrap()
    }

    pub fn environment(&self) -> Vec<(&'static str, String)> {
        let folder = |path: &Path| path.to_str().unwrap().to_owned();
        vec![
            ("PATH", env::var("PATH").unwrap()),
            ("HOME", folder(&self.path(""))),
            ("TMUX_TMPDIR", folder(&self.path(""))),
            ("XDG_DATA_HOME", folder(&self.path("data"))),
            ("TMUX_CONTROL_BIN", self.tmux_program()),
            ("SHELL", "/bin/sh".into()),
            ("LANG", "C.UTF-8".into()),
            // A dying bash would write its history into the home that is being removed.
            ("HISTFILE", String::new()),
        ]
    }

    pub fn tmux_program(&self) -> String {
        env::var("TMUX_CONTROL_BIN").unwrap_or_else(|_| "tmux".into())
    }

    /// Reaches the server that is this user's default.
    pub fn tmux(&self) -> Builder {
        let socket = format!("tmux-{}/default", rustix::process::getuid().as_raw());
        Client::builder().socket(self.path(socket)).timeout(Duration::from_secs(60))
    }

    pub fn attach(&self) -> Client {
        self.tmux().attach("tmux-inbox").unwrap()
    }

    pub fn inbox(&self, args: &[&str]) -> Command {
        let mut command = self.command(PROGRAM);
        command.args(args);
        command
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.environment()).current_dir(self.path(""));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The program as it runs in a repository's shell.
    pub fn inbox_in(&self, repo: &str, args: &[&str]) -> Command {
        let mut command = self.inbox(args);
        command.env("TMUX_INBOX_REPO", repo);
        command
    }

    #[track_caller]
    pub fn run(&self, args: &[&str]) -> String {
        succeed(&mut self.inbox(args))
    }

    #[track_caller]
    pub fn pending(&self, repo: &str) -> Vec<Value> {
        serde_json::from_str(&self.run(&["inbox", "--repo", repo, "--json"])).unwrap()
    }

    #[track_caller]
    pub fn texts(&self, repo: &str) -> Vec<String> {
        self.pending(repo).iter().map(|message| message["text"].as_str().unwrap().into()).collect()
    }
}

impl Drop for User {
    fn drop(&mut self) {
        let _ = self.command(self.tmux_program()).arg("kill-server").output();
    }
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    printed(command.output().unwrap())
}

#[track_caller]
pub fn printed(output: Output) -> String {
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn fail(command: &mut Command, status: i32, cause: &str) {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    assert_eq!(output.stdout, b"");
}
