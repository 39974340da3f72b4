//! What is typed into each kind of shell.
//!
//! A command runs in the shell itself, so that `cd` and variables last. The price is that Ctrl-C or
//! `exit` abandons the rest of the typed line, and each shell needs its own way to print the last
//! marker even so. That is kept in functions, defined once, which do nothing outside a run.
//!
//! Markers: `K`, the functions are defined; `R` and `$0`, ready; `S`, start; `E` and the status,
//! end; `X` and the status, the shell is exiting.

use std::fmt::Write;

use crate::drive::marker::PRINTF_FORMAT;

/// A terminal that is not in raw mode drops what passes 1,024 bytes in a line, on macOS.
const MAX_LINE: usize = 700;

/// `S` clears a half-typed line in vi's command mode. In any other mode Backspace takes it away
/// again, and Ctrl-E and Ctrl-U clear the line.
const CLEAR_LINE: &str = "S\x7f\x05\x15";

/// For the length of a run the shell catches SIGURG, which nothing uses. That shows from outside,
/// and `exec` undoes it. tmux drops the last output of a pane that closes, so an exiting shell
/// lingers for a moment.
const BOURNE: &str = r#" __tc_mark() { printf MARKER "$__tc_id" "$1" >/dev/tty; };
__tc_stop() { [ "${__tc_id-}" ] || return 0; trap - URG; __tc_mark "$1$2"; unset __tc_id;
[ "$1" = E ] || command -p sleep .2; }; __tc_exit() { __tc_stop X $1; return $1; }"#;

/// Puts our trap on EXIT before the user's. Only bash would list its traps in a subshell, so the
/// list goes through a file.
const TRAPS: &str = r#" __tc_had() { case ${3-} in EXIT) __tc_own=$2;; INT) __tc_trap=1;; esac; };
if __tc_file=$(command -p mktemp); then trap >|"$__tc_file"; alias trap=__tc_had;
. "$__tc_file"; unalias trap; command -p rm -f "$__tc_file"; fi;
type TRAPEXIT >/dev/null 2>&1 || trap "__tc_exit \$? && :; ${__tc_own-}" EXIT"#;

/// In bash, a trap on INT would let `sleep 5; echo next` carry on after Ctrl-C, so a prompt hook
/// stands in for the length of the run. Its second copy outlives a command that assigns to the
/// variable, as reading `.bashrc` can. dash has no such hook, and there the trap works.
const SH: &str = r#" __tc() { __tc_id=$1; trap : URG; if [ "${BASH-}" ]; then
eval 'PROMPT_COMMAND=__tc_end${PROMPT_COMMAND:+;$PROMPT_COMMAND}; PROMPT_COMMAND[77]=__tc_end'
2>/dev/null || trap - URG; elif [ -z "${__tc_trap-}" ]; then __tc_trap=1;
trap '__tc_stop E 130; __tc_trap=; trap - INT; kill -INT $$' INT; fi; __tc_mark S; };
__tc_end() { __tc_stop E $?; [ "${BASH-}" ] || return 0; case ${PROMPT_COMMAND[*]-} in *__tc_end*)
PROMPT_COMMAND=${PROMPT_COMMAND/__tc_end;}; PROMPT_COMMAND=${PROMPT_COMMAND/__tc_end};
unset 'PROMPT_COMMAND[77]';; esac; }"#;

/// The exit hook outlives a later trap on EXIT, but zsh skips it when `set -e` ends the shell.
const ZSH: &str = r#" __tc() { __tc_id=$1; trap : URG; __tc_mark S; };
__tc_end() { __tc_stop E $((TRY_BLOCK_INTERRUPT > 0 ? 130 : $?)); };
__tc_hook() { set -- $?; ((ZSH_SUBSHELL)) || __tc_stop X $1; }; zshexit_functions+=(__tc_hook)"#;

const FISH: &str = r#" function __tc_mark; printf MARKER $__tc_id $argv >/dev/tty; end;
function __tc; set -g __tc_id $argv; __tc_mark S; end;
function __tc_stop; set -q __tc_id; or return 0; __tc_mark $argv; set -e __tc_id __tc_text; end;
function __tc_end -e fish_prompt; __tc_stop E$status; end;
function __tc_after -e fish_postexec; set -g __tc_last $status;
test $__tc_last != 130; or __tc_stop E130; end;
function __tc_exit -e fish_exit; set -q __tc_id; or return; __tc_stop X$__tc_last; sleep .2; end"#;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shell {
    /// bash, dash, or whatever `sh` is.
    Sh,
    Zsh,
    Fish,
}

impl Shell {
    /// The shell that a program's name or path stands for.
    pub(super) fn named(program: &str) -> Option<Self> {
        let name = program.rsplit('/').next().unwrap_or_default();
        match name.trim_matches(|c: char| !c.is_ascii_alphabetic()) {
            "sh" | "ash" | "bash" | "dash" => Some(Self::Sh),
            "zsh" => Some(Self::Zsh),
            "fish" => Some(Self::Fish),
            _ => None,
        }
    }

    /// A harmless line that every shell answers.
    pub(super) fn greeting(id: &str) -> String {
        let print = format!("printf >/dev/tty {PRINTF_FORMAT} {id}");
        format!("{CLEAR_LINE} type __tc >/dev/null 2>&1 && {print} K; {print} \"R$0\"\n")
    }

    /// The shell that gave this `$0` in answer to the greeting. fish has no such variable.
    pub(super) fn answering(zero: &str) -> Self {
        if zero.is_empty() { Self::Fish } else { Self::named(zero).unwrap_or(Self::Sh) }
    }

    /// The lines that define the functions.
    pub(super) fn definitions(self) -> String {
        let parts: &[_] = match self {
            Self::Sh => &[BOURNE, TRAPS, SH],
            Self::Zsh => &[BOURNE, TRAPS, ZSH],
            Self::Fish => &[FISH],
        };
        let lines = parts.iter().map(|part| part.replace('\n', " ") + "\n");
        lines.collect::<String>().replace("MARKER", PRINTF_FORMAT)
    }

    /// The lines that run `command`. The leading space keeps them out of most histories.
    pub(super) fn invocation(self, id: &str, command: &[u8]) -> String {
        let is_plain = |&byte| matches!(byte, b' '..=b'~') && !b"'\\".contains(&byte);
        let mut lines = String::new();
        let word = if command.len() <= MAX_LINE && command.iter().all(is_plain) {
            format!("'{}'", command.iter().copied().map(char::from).collect::<String>())
        } else if self == Self::Fish {
            // fish draws and colours a whole entry again at each key, so keep entries short.
            lines.push_str(" set -g __tc_text\n");
            for piece in printf_pieces(command) {
                let _ = writeln!(lines, " set -a __tc_text '{piece}'");
            }
            "(printf %b $__tc_text | string collect)".to_owned()
        } else {
            format!("\"$(printf %b '{}')\"", printf_pieces(command).join("' \\\n '"))
        };
        // Under `set -x`, the trace of our own function is no part of the output.
        let end = "{ __tc_end; } 2>/dev/null";
        lines
            + &match self {
                // Without `command`, a syntax error would abandon the line in dash.
                Self::Sh => format!(" __tc {id}; command eval {word}; {end}\n"),
                Self::Zsh => format!(" __tc {id}; {{ eval {word}; }} always {{ {end}; }}\n"),
                Self::Fish => format!(" __tc {id}; eval {word}; __tc_end\n"),
            }
    }
}

/// `command` as arguments for `printf %b`, with nothing that a line editor or a quote acts on.
fn printf_pieces(command: &[u8]) -> Vec<String> {
    let mut pieces = Vec::new();
    let mut piece = String::new();
    for &byte in command {
        if piece.len() >= MAX_LINE {
            pieces.push(std::mem::take(&mut piece));
        }
        match byte {
            b'\n' => piece.push_str(r"\n"),
            b' '..=b'~' if !b"'\\!".contains(&byte) => piece.push(byte.into()),
            _ => drop(write!(piece, r"\0{byte:03o}")),
        }
    }
    pieces.push(piece);
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_printable_and_fits_a_terminal_that_is_not_raw() {
        let command: Vec<u8> = (1..=255).cycle().take(9000).collect();
        for shell in [Shell::Sh, Shell::Zsh, Shell::Fish] {
            let typed = shell.definitions() + &shell.invocation("0123456789ab", &command);
            for line in typed.lines() {
                assert!(line.len() < 1024 && line.bytes().all(|byte| matches!(byte, b' '..=b'~')));
            }
        }
    }
}
