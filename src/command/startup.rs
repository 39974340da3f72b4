//! The line with which a new client finds or makes its session, before the version is known.

use super::name::{stored_forms, unless_session};
use super::text::escape_operand;
use super::{Command, Line, NewSession, Plan, Program, Step, Workspace};
use crate::{Error, Result, SessionId};

/// A new client costs no output traffic, and has no say in the size of windows.
pub(crate) const FLAGS: &str = "no-output,ignore-size";

const SCAFFOLD: &str = "tmux-control-scaffold";

/// Attaches to the session with exactly this name. `-E` leaves its environment alone.
pub(crate) fn attach(name: &[u8]) -> Result<Step> {
    // tmux would read what follows a `:` as a window, and a leading `$` as an id.
    if name.is_empty() || name.starts_with(b"$") || name.contains(&b':') {
        return Err(Error::invalid(
            "tmux cannot find a session by a name that is empty, starts with `$` or holds `:`: attach by id",
        ));
    }
    let attach = |stored: &[u8]| {
        let step = Step::new("attach-session").flag("-E").option("-f", FLAGS);
        step.option("-t", [b"=", stored, b":"].concat())
    };
    let [plain, escaped] = stored_forms(name);
    let is_escaped = [&b"#{N/s:"[..], &escape_operand(&escaped), b"}"].concat();
    Ok(Step::branch(None, is_escaped, attach(&escaped), Some(attach(&plain).into())))
}

pub(crate) fn create(session: &NewSession) -> Result<Plan> {
    Program::checked([&session.program], session.attached(FLAGS)?)
}

pub(crate) fn attach_or_create(session: &NewSession) -> Result<Plan> {
    let name = session.name.as_deref().unwrap_or_default();
    Program::checked([&session.program], unless_present(name, session.attached(FLAGS)?)?)
}

/// Makes only the session, since a command line is limited to about 16 KB. A window at a high index
/// holds it open, so that the real ones can be made in one step, however soon their programs end.
pub(crate) fn open_workspace(workspace: &Workspace) -> Result<Plan> {
    const CHECKED_FIRST: usize = 24;

    let dir = workspace.programs().next().and_then(|first| first.dir.clone());
    let idle = Program { dir, ..Program::new("/bin/cat") };
    let scaffold = NewSession::named(&workspace.name).window_name(SCAFFOLD).program(idle);
    let aside = Step::new("move-window").option("-t", ":999999");
    let line = unless_present(&workspace.name, scaffold.attached(FLAGS)?.then([aside]))?;
    Program::checked(workspace.programs().take(CHECKED_FIRST), line)
}

/// Fails with no effect if the session has no such window left by [`open_workspace`].
pub(crate) fn remove_scaffold(session: SessionId) -> Command {
    let window = format!("'{session}:={SCAFFOLD}'");
    Command::script(format!(
        "has-session -t {window} ; select-window -t '{session}:^' ; kill-window -t {window}"
    ))
}

fn unless_present(name: &[u8], start: Line) -> Result<Line> {
    unless_session(name, start, Some(attach(name)?.into()))
}
