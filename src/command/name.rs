//! Names and titles: what tmux can keep exactly, and how it stores them.

use bstr::{ByteSlice, ByteVec};

use super::text::{escape_format, escape_operand, starts_variable, unescape};
use super::{Line, Step};
use crate::{Error, ErrorKind, Result, Version};

/// Refuses what tmux would rewrite or drop.
pub(super) fn check_text<'a>(what: &str, text: &'a [u8]) -> Result<&'a str> {
    let text = str::from_utf8(text).ok().filter(|text| !text.contains(char::is_control));
    text.ok_or_else(|| Error::invalid(format!("{what} must be UTF-8 with no control character")))
}

/// Also refuses what tmux would run when a person next edits the name.
pub(super) fn check_name<'a>(what: &str, name: &'a [u8]) -> Result<&'a str> {
    let name = check_text(what, name)?;
    if name.contains("#(") || name.contains("#{") {
        let reason = "cannot hold `#(` or `#{`, which tmux may later expand";
        return Err(Error::invalid(format!("{what} {reason}")));
    }
    Ok(name)
}

/// tmux's choosers, menus and prompts put a name between quotes, unescaped, and run the result.
pub(super) fn check_quotable<'a>(what: &str, name: &'a [u8]) -> Result<&'a str> {
    let name = check_name(what, name)?;
    if name.contains(['\'', '"']) && name.contains([';', '#', '$', '\\']) {
        let reason = r"cannot hold a quote with `;`, `#`, `$` or `\`, which tmux may later run";
        return Err(Error::invalid(format!("{what} {reason}")));
    }
    Ok(name)
}

pub(super) fn session_name(name: &[u8]) -> Result<&str> {
    let name = check_quotable("a session's name", name)?;
    if name.is_empty() || name.contains(['.', ':']) {
        return Err(Error::invalid("a session's name cannot be empty, or hold `.` or `:`"));
    }
    Ok(name)
}

pub(super) fn window_name(name: &[u8]) -> Result<&str> {
    check_quotable("a window's name", name)
}

/// The format for `-n` that stores a name as `rename-window` would.
pub(super) fn new_window_name(name: &[u8]) -> Result<Vec<u8>> {
    let backslash = format!(r"#{{?{},\\,\}}", Version::STORES_NEW_NAMES_RAW);
    Ok(escape_format(window_name(name)?.as_bytes()).replace(r"\", backslash))
}

/// Both ways in which a name may be stored: up to 3.4, a backslash can precede a variable.
pub(super) fn stored_forms(name: &[u8]) -> [Vec<u8>; 2] {
    let plain = name.replace(r"\", r"\\");
    let mut escaped = Vec::with_capacity(plain.len());
    for (at, &byte) in plain.iter().enumerate() {
        escaped.extend(starts_variable(&plain[at..]).then_some(b'\\').into_iter().chain([byte]));
    }
    [plain, escaped]
}

/// Refuses text with a character that the server's C library does not know. tmux would drop such
/// a title without a word, and store such a name in a form that no target matches.
pub(super) fn known_characters(what: &str, text: &str) -> Option<Step> {
    let odd = text.replace(|character: char| character.is_ascii(), "");
    // Trimming to a width leaves out what has no width that tmux knows of.
    let unknown = format!("#{{!=:#{{l;={}:{odd}}},{odd}}}", odd.len());
    let reason = format!("{what} holds a character that this tmux does not know");
    (!odd.is_empty()).then(|| Step::refuse_if(None, unknown, ErrorKind::InvalidInput, reason))
}

/// Aims commands at a session whose id cannot be known before the line has run.
pub(super) fn aim_by_name(name: &[u8], version: Version) -> Result<impl Fn(Step) -> Step + use<>> {
    if session_name(name)?.starts_with('$') {
        return Err(Error::invalid("this session's name cannot start with `$`, which marks an id"));
    }
    let [plain, escaped] = stored_forms(name);
    let stored = if version.stores_dollars_escaped() { escaped } else { plain };
    let target = [b"=", &stored[..], b":"].concat();
    Ok(move |step: Step| step.option("-t", &target))
}

/// Runs `make` if no session has this name, and `otherwise` if one does.
pub(super) fn unless_session(name: &[u8], make: Line, otherwise: Option<Line>) -> Result<Line> {
    let name = session_name(name)?;
    let choice = Step::branch(None, lacks('s', name), make, otherwise);
    Ok(Line::from(known_characters("the session's name", name)).then(choice))
}

/// A format that is true if no session (`s`) or window (`w`) has this name.
pub(super) fn lacks(kind: char, name: &str) -> Vec<u8> {
    let has = |stored: Vec<u8>| {
        [format!("#{{N/{kind}:").as_bytes(), &escape_operand(&stored), b"}"].concat()
    };
    [&b"#{==:00,"[..], &stored_forms(name.as_bytes()).map(has).concat(), b"}"].concat()
}

/// The name that was given. Escapes such as `\t` stay, since `-n` may have stored them as typed.
pub(crate) fn given(stored: &[u8]) -> String {
    let (mut name, mut rest) = (Vec::with_capacity(stored.len()), stored);
    while !rest.is_empty() {
        let length = match rest {
            [b'\\', b'\\' | b'$', ..] => 2,
            [b'\\', b'2' | b'3', b'0'..=b'7', b'0'..=b'7', ..] => 4,
            _ => 1,
        };
        name.extend_from_slice(&unescape(&rest[..length]));
        rest = &rest[length..];
    }
    name.into_string_lossy()
}
