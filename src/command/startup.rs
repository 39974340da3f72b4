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
    Program::checked([&session.program], start(session)?)
}

pub(crate) fn attach_or_create(session: &NewSession) -> Result<Plan> {
    let name = session.name.as_deref().unwrap_or_default();
    Program::checked([&session.program], unless_present(name, start(session)?)?)
}

/// Makes only the first window, since a command line is limited to about 16 KB.
pub(crate) fn open_workspace(workspace: &Workspace) -> Result<Plan> {
    const CHECKED_FIRST: usize = 24;

    let (session, forget_variables) = workspace.first_window()?;
    let line = unless_present(&workspace.name, start(&session)?.then(forget_variables))?;
    Program::checked(workspace.programs().take(CHECKED_FIRST), line)
}

fn unless_present(name: &[u8], start: Line) -> Result<Line> {
    unless_session(name, start, Some(attach(name)?.into()))
}

/// Makes a session and attaches to it.
fn start(session: &NewSession) -> Result<Line> {
    let (step, program) =
        (session.named_by(Step::new("new-session").option("-f", FLAGS))?, &session.program);
    let resize = session.insist_on_size(|step| step);
    if !program.env.iter().any(|(name, _)| **name == *b"PATH") {
        return Ok(Line::from(program.start(step)?).then(resize));
    }
    // Until a client is attached, tmux gives new panes that client's PATH in place of any other.
    let mut stand_in = program.clone();
    if !program.argv.is_empty() {
        stand_in =
            Program { argv: Program::new("/bin/cat").argv, is_shell_line: false, ..stand_in };
    }
    let real = Program { size: None, ..program.clone() };
    let respawn = real.start(Step::new("respawn-pane").flag("-k"))?;
    Ok(Line::from(stand_in.start(step)?).then(resize).then(respawn))
}
