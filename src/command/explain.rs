//! Turns the failure of one of our own checks into the error that it stands for.

use crate::{Error, ErrorKind};

/// The kinds of error that an assertion can stand for.
pub(super) const ASSERTED: [ErrorKind; 6] = [
    ErrorKind::PaneUnavailable,
    ErrorKind::NotFound,
    ErrorKind::AlreadyExists,
    ErrorKind::InvalidInput,
    ErrorKind::Refused,
    ErrorKind::Unsupported,
];

/// Follows a directory in the path that tests for it.
pub(super) const DIRECTORY_MARK: &str = "/././..";

pub(crate) fn explain(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Tmux => {}
        // tmux looks for its targets before it does anything.
        ErrorKind::NotFound | ErrorKind::AlreadyExists => return error.with_may_have_run(false),
        _ => return error,
    }
    let words = error.to_string();
    let Some((kind, message)) = assertion(&words).or_else(|| other_check(&words)) else {
        return error;
    };
    Error::new(kind, message).with_detail(error.reply().cloned().unwrap_or_default())
}

fn assertion(words: &str) -> Option<(ErrorKind, String)> {
    let (name, message) = words.strip_prefix("unknown command: !")?.split_once(' ')?;
    let kind = ASSERTED.into_iter().find(|kind| format!("{kind:?}") == name)?;
    Some((kind, message.to_owned()))
}

fn other_check(words: &str) -> Option<(ErrorKind, String)> {
    if words.starts_with("create window failed: index") {
        return Some((ErrorKind::AlreadyExists, words.to_owned()));
    }
    if ["invalid session name", "invalid window name", "invalid buffer name"]
        .iter()
        .any(|start| words.starts_with(start))
    {
        return Some((ErrorKind::InvalidInput, words.to_owned()));
    }
    // The reason stands before the path in some versions, and after it in others.
    let (directory, _) = words[words.find('/')?..].rsplit_once(DIRECTORY_MARK)?;
    let directory =
        String::from_utf8_lossy(&super::text::unescape(directory.as_bytes())).into_owned();
    Some((ErrorKind::NotFound, format!("the tmux server cannot enter a directory {directory:?}")))
}
