//! Some commands report `%end` and fail afterwards, in a line of plain text. A hook or a shell
//! command can print in the same place, so the wording must tell.

use std::io;
use std::sync::LazyLock;

use bstr::ByteSlice;

use super::habits::Habits;

/// Whether `line` reports the failure of a command with these habits.
pub(super) fn is_complaint(line: &[u8], habits: Habits) -> bool {
    let prints = habits.has(Habits::PRINTS_LATE);
    prints && is_of_a_shell(line)
        || habits.has(Habits::PARSES_LATE) && is_of_the_parser(without_place(line).unwrap_or(line))
        || habits.has(Habits::OPENS_LATE)
            && file_faults(line).any(|reason| !prints || is_os_error(reason))
}

/// Whether `line` reports a syntax error in a file.
pub(super) fn is_config_error(line: &[u8]) -> bool {
    without_place(line).is_some_and(is_of_the_parser)
}

fn is_of_a_shell(line: &[u8]) -> bool {
    let before_number = line.trim_end_with(|c| c.is_ascii_digit());
    before_number.ends_with(b"' returned ")
        || before_number.ends_with(b"' terminated by signal ")
        || line.starts_with(b"failed to run command: ")
}

fn is_of_the_parser(words: &[u8]) -> bool {
    const STARTS: [&str; 12] = [
        "unknown command: ",
        "ambiguous command: ",
        "no command",
        "usage: ",
        "syntax error",
        "invalid octal escape",
        "invalid \\",
        "invalid environment variable",
        "environment variable is too long",
        "user name is too long",
        "yacc stack overflow",
        "memory exhausted",
    ];
    let after_name = words.strip_prefix(b"command ").and_then(|rest| rest.split_once_str(" "));
    after_name.is_some_and(|(name, _)| name.ends_with(b":"))
        || STARTS.iter().any(|start| words.starts_with_str(start))
}

/// What follows `FILE:LINE: `.
fn without_place(line: &[u8]) -> Option<&[u8]> {
    let is_place = |&at: &usize| line[..at].trim_end_with(|c| c.is_ascii_digit()).ends_with(b":");
    line.find_iter(": ").find(is_place).map(|at| &line[at + 2..])
}

/// The reason in `PATH: REASON`, as tmux writes it up to 3.5a, or in `REASON: PATH`.
fn file_faults(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let readings = [line.rsplit_once_str(": "), line.split_once_str(": ").map(|(a, b)| (b, a))];
    let is_path = |path: &[u8]| path.starts_with(b"/") || path == b"-";
    readings.into_iter().flatten().filter_map(move |(path, reason)| is_path(path).then_some(reason))
}

fn is_os_error(reason: &[u8]) -> bool {
    static TEXTS: LazyLock<Vec<String>> = LazyLock::new(|| {
        (1..=133).map(|code| io::Error::from_raw_os_error(code).to_string()).collect()
    });
    let is_reason = |text: &String| {
        text.as_bytes().strip_prefix(reason).is_some_and(|rest| rest.starts_with(b" (os error"))
    };
    TEXTS.iter().any(is_reason)
}
