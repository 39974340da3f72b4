//! What a pane runs, where, and with which variables.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::explain::DIRECTORY_MARK;
use super::text::Text;
use super::{Arg, Line, Plan, Step};
use crate::{Error, Result};

/// What to start in a pane. The default is the user's ordinary shell.
///
/// ```
/// use tmux_control::Program;
///
/// let exact = Program::new("grep").args(["-r", "$HOME; not a command"]).dir("/etc");
/// let pipeline = Program::shell("make 2>&1 | less").env("CC", "clang");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    pub(crate) argv: Vec<Text>,
    /// The first word is a command line for the user's shell.
    pub(crate) is_shell_line: bool,
    pub(crate) dir: Option<Text>,
    pub(crate) env: Vec<(Text, Text)>,
    pub(crate) size: Option<(u16, u16)>,
}

impl Program {
    /// Starts this program with no shell in between. The server looks for it on the pane's `PATH`,
    /// and if it is not there the pane exits at once.
    pub fn new(program: impl Arg) -> Self {
        Self::default().arg(program)
    }

    /// Has the user's shell run this command line, with all the expansion that it does.
    pub fn shell(line: impl Arg) -> Self {
        Self { is_shell_line: true, ..Self::new(line) }
    }

    /// Adds one argument.
    #[must_use]
    pub fn arg(mut self, arg: impl Arg) -> Self {
        self.argv.push(Text::new(arg));
        self
    }

    /// Adds several arguments.
    #[must_use]
    pub fn args(self, args: impl IntoIterator<Item: Arg>) -> Self {
        args.into_iter().fold(self, Self::arg)
    }

    /// Starts in this directory, which must exist on the server. A relative path counts from this
    /// process's working directory, so it suits only a local server.
    #[must_use]
    pub fn dir(self, dir: impl AsRef<Path>) -> Self {
        Self { dir: Some(Text::new(dir.as_ref())), ..self }
    }

    /// Sets an environment variable. tmux keeps `SHELL` and `TMUX_PANE` for itself.
    #[must_use]
    pub fn env(mut self, name: impl Arg, value: impl Arg) -> Self {
        self.env.push((Text::new(name), Text::new(value)));
        self
    }

    /// Sets the size of the program's own new session. Elsewhere the layout decides, and a size is
    /// an error.
    #[must_use]
    pub fn size(self, cols: u16, rows: u16) -> Self {
        Self { size: Some((cols, rows)), ..self }
    }

    /// This program, with the settings of `earlier` where it has none of its own.
    pub(super) fn over(self, earlier: Self) -> Self {
        let env = [earlier.env, self.env].concat();
        Self { dir: self.dir.or(earlier.dir), size: self.size.or(earlier.size), env, ..self }
    }

    pub(super) fn sets_any(&self, variables: &[&str]) -> bool {
        self.env.iter().any(|(name, _)| variables.iter().any(|known| **name == *known.as_bytes()))
    }

    /// A plan whose one line checks the programs' directories, and then runs `line`.
    pub(super) fn checked<'a>(
        programs: impl IntoIterator<Item = &'a Self>,
        line: impl Into<Line>,
    ) -> Result<Plan> {
        let (mut checks, mut local_only) = (Line::default(), false);
        for program in programs {
            checks = checks.then(program.absolute_dir()?.as_deref().map(check_directory));
            local_only |= program.dir.as_ref().is_some_and(|dir| !dir.starts_with(b"/"));
        }
        let mut plan = Plan::from(checks.then(line));
        plan.local_only = local_only;
        Ok(plan)
    }

    /// Completes a command that starts a pane.
    pub(super) fn start(&self, mut step: Step) -> Result<Step> {
        if let Some((cols, rows)) = self.size {
            if step.name != "new-session" {
                return Err(Error::invalid("only a new session can be given a size"));
            }
            check_size(cols, rows)?;
            step = step.number("-x", Some(cols)).number("-y", Some(rows));
        }
        step = step.with(self.absolute_dir()?, |step, dir| step.literal("-c", dir));
        for (name, value) in &self.env {
            if matches!(check_variable(name)?, b"SHELL" | b"TMUX_PANE") {
                return Err(Error::invalid("tmux overwrites SHELL and TMUX_PANE in every pane"));
            }
            step = step.option("-e", [name, &b"="[..], value].concat());
        }
        // tmux gives a lone word to the shell, so something else has to start it.
        let starter: &[&str] = match (&self.argv[..], self.is_shell_line) {
            ([_, _, ..], true) => return Err(Error::invalid("a shell line takes no arguments")),
            ([name, ..], false) if name.is_empty() => {
                return Err(Error::invalid("a program's name cannot be empty"));
            }
            ([name], false) if name.contains(&b'=') || **name == *b"-" => {
                &["/usr/bin/env", "nice", "-n", "0", "--"]
            }
            ([_], false) => &["/usr/bin/env", "--"],
            _ => &[],
        };
        Ok(step.args(starter).args(&self.argv))
    }

    fn absolute_dir(&self) -> Result<Option<PathBuf>> {
        let absolute = |dir: &Text| {
            std::path::absolute(std::ffi::OsStr::from_bytes(dir))
                .map_err(|cause| Error::invalid(format!("bad start directory: {cause}")))
        };
        self.dir.as_ref().map(absolute).transpose()
    }
}

/// tmux would start the pane in the home directory instead. A path that climbs from `dir` to
/// `/dev/null` exists only if the server can enter `dir`, and reading it needs no shell.
fn check_directory(dir: &Path) -> Step {
    let mut pattern = Vec::new();
    for &byte in dir.as_os_str().as_bytes() {
        if b"[]*?\\".contains(&byte) {
            pattern.push(b'\\');
        }
        pattern.push(byte);
    }
    let climb = "/..".repeat(dir.components().count() + 48);
    pattern.extend_from_slice(format!("{DIRECTORY_MARK}{climb}/dev/null").as_bytes());
    Step::new("source-file").flag("-n").arg(pattern).unruly()
}

pub(super) fn check_variable(name: &[u8]) -> Result<&[u8]> {
    if name.is_empty() || name.iter().any(|&byte| byte == b'=' || !byte.is_ascii_graphic()) {
        return Err(Error::invalid(
            "a variable's name must be printable ASCII, with no space or `=`",
        ));
    }
    Ok(name)
}

pub(crate) fn check_size(cols: u16, rows: u16) -> Result<()> {
    if [cols, rows].iter().all(|cells| (1..=10_000).contains(cells)) {
        return Ok(());
    }
    Err(Error::invalid("tmux takes sizes from 1 to 10,000 cells"))
}

/// Gives a command with a `program` field the methods that fill it in.
macro_rules! starts_a_program {
    ($command:ty) => {
        impl $command {
            /// Starts this program.
            #[must_use]
            pub fn program(self, program: Program) -> Self {
                Self { program: program.over(self.program), ..self }
            }

            /// Starts in this directory. See [`Program::dir`].
            #[must_use]
            pub fn dir(self, dir: impl AsRef<std::path::Path>) -> Self {
                Self { program: self.program.dir(dir), ..self }
            }

            /// Sets an environment variable. See [`Program::env`].
            #[must_use]
            pub fn env(self, name: impl Arg, value: impl Arg) -> Self {
                Self { program: self.program.env(name, value), ..self }
            }
        }
    };
}
pub(super) use starts_a_program;
