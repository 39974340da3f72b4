//! The line with which a new client finds or makes its session, before the version is known.

use super::name::{stored_forms, unless_session};
use super::text::escape_operand;
use super::{Line, NewSession, Plan, Program, Step, Workspace};
use crate::{Error, Result};

/// A new client costs no output traffic, and has no say in the size of windows.
pub(crate) const FLAGS: &str = "no-output,ignore-size";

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

/// Makes only the first window, since a command line is limited to about 16 KB.
pub(crate) fn open_workspace(workspace: &Workspace) -> Result<Plan> {
    const CHECKED_FIRST: usize = 24;

    let (session, forget_variables) = workspace.first_window(|step| step)?;
    let line = unless_present(&workspace.name, session.attached(FLAGS)?.then(forget_variables))?;
    Program::checked(workspace.programs().take(CHECKED_FIRST), line)
}

fn unless_present(name: &[u8], start: Line) -> Result<Line> {
    unless_session(name, start, Some(attach(name)?.into()))
}
