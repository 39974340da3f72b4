//! What each command of a line may do besides printing one block.

use std::ops::BitOr;

use bstr::ByteSlice;

use super::syntax::{Words, commands, unquote};

/// How deep to look into the branches of `if-shell`. Below that, anything may run.
const DEPTH: usize = 8;

/// tmux's commands. Their short names are here unless they begin a long one.
const BUILT_IN: &str = " attach-session bind-key break-pane breakp choose-buffer choose-client \
    choose-session choose-tree choose-window clear-history clear-prompt-history clearhist \
    clearphist clock-mode copy-mode customize-mode delete-buffer deleteb detach-client \
    find-window findw has-session info join-pane joinp kill-pane kill-server kill-session \
    kill-window killp killw last-pane last-window lastp link-window linkw list-buffers \
    list-clients list-commands list-keys list-panes list-sessions list-windows lock-client \
    lock-server lock-session lockc locks lsb lscm lsk lsp lsw move-pane move-window movep movew \
    new-pane new-session new-window newp neww next-layout next-window nextl paste-buffer pasteb \
    pipe-pane pipep previous-layout previous-window prevl rename-session rename-window renamew \
    resize-pane resize-window resizep resizew respawn-pane respawn-window respawnp respawnw \
    rotate-window rotatew select-layout select-pane select-window selectl selectp selectw \
    send-keys send-prefix server-access server-info set-buffer set-environment set-hook \
    set-option set-window-option setb setenv setw show-environment show-hooks show-messages \
    show-options show-prompt-history show-window-options showenv showmsgs showphist showw \
    split-pane split-window splitp splitw start-server suspend-client suspendc swap-pane \
    swap-window swapp swapw switch-client switchc unbind-key unlink-window unlinkw";

/// A set of things that a command may do.
#[derive(Clone, Copy, Default)]
pub(super) struct Habits(u8);

impl Habits {
    const NONE: Self = Self(0);
    /// Keeps tmux's queue waiting.
    pub(super) const WAITS: Self = Self(1);
    /// Prints a pane or a buffer, and so any text at all.
    pub(super) const SHOWS: Self = Self(1 << 1);
    /// Runs further commands, each with a block of its own.
    const BRANCHES: Self = Self(1 << 2);
    /// Prints after its block when all is well.
    pub(super) const PRINTS_LATE: Self = Self(1 << 3);
    /// Parses commands after its block.
    pub(super) const PARSES_LATE: Self = Self(1 << 4);
    /// Opens a file after its block.
    pub(super) const OPENS_LATE: Self = Self(1 << 5);
    /// Puts `%pause` or `%continue` in its block.
    pub(super) const PAUSES: Self = Self(1 << 6);
    /// Puts `%message` in its block.
    pub(super) const MESSAGES: Self = Self(1 << 7);

    /// Those of commands that cannot be seen, as behind an alias or in a file.
    const HIDDEN: Self =
        Self(Self::BRANCHES.0 | Self::PRINTS_LATE.0 | Self::PARSES_LATE.0 | Self::OPENS_LATE.0);

    pub(super) fn has(self, habit: Self) -> bool {
        self.0 & habit.0 != 0
    }

    /// Those of all the commands of a line.
    pub(super) fn of_line(line: &[u8]) -> Self {
        Self::of_text(line, 0)
    }

    fn of_text(text: &[u8], depth: usize) -> Self {
        if depth > DEPTH {
            return Self::HIDDEN | Self::SHOWS;
        }
        commands(text).fold(Self::NONE, |all, command| all | Self::of_command(command, depth))
    }

    fn of_command(mut words: Words<'_>, depth: usize) -> Self {
        let name = unquote(words.next().unwrap_or_default());
        let is = |long: &str, short: &str| {
            long.as_bytes().starts_with(&name) || *name == *short.as_bytes()
        };
        let run = |words: Words<'_>| {
            words.fold(Self::BRANCHES, |all, word| all | Self::of_text(&unquote(word), depth + 1))
        };
        // `display` and `show` are short names, though they begin several long ones.
        if is("display-message", "display") {
            Self::MESSAGES.unless(words.flags(b"cdFt").contains(&b'p'))
        } else if is("capture-pane", "capturep") || is("show-buffer", "showb") {
            Self::SHOWS.unless(*name == *b"show")
        } else if is("if-shell", "if") {
            let flags = words.flags(b"t");
            words.next();
            match flags.contains(&b'F') {
                true => run(words),
                false => {
                    (Self::WAITS | Self::PARSES_LATE | run(words)).unless(flags.contains(&b'b'))
                }
            }
        } else if is("run-shell", "run") {
            let flags = words.flags(b"cdst");
            // A format can write the commands, as it does to pause a pane for every client.
            let late = match flags.contains(&b'C') {
                true => Self::PARSES_LATE | Self::PAUSES | run(words),
                false => Self::PRINTS_LATE,
            };
            (Self::WAITS | late).unless(flags.contains(&b'b'))
        } else if is("source-file", "source") {
            let flags = words.flags(b"t");
            let only_checks = flags.contains(&b'n') && !flags.contains(&b'v');
            let contents = (Self::HIDDEN | Self::PAUSES | Self::MESSAGES).unless(only_checks);
            Self::WAITS | Self::PARSES_LATE | Self::OPENS_LATE | contents
        } else if is("load-buffer", "loadb") || is("save-buffer", "saveb") {
            Self::WAITS | Self::OPENS_LATE
        } else if is("refresh-client", "refresh") {
            Self::PAUSES
        } else if is("wait-for", "wait") {
            Self::WAITS.unless(words.flags(b"").find_byteset("SU").is_some())
        } else if is("display-popup", "popup")
            || is("display-menu", "menu")
            || is("display-panes", "displayp")
            || is("confirm-before", "confirm")
            || is("command-prompt", "")
        {
            Self::WAITS
        } else {
            let names = BUILT_IN.as_bytes();
            let built_in = names.find_iter(&name).any(|at| names[..at].ends_with(b" "));
            // An assertion fails by naming a sentence as its command. That is no alias.
            Self::HIDDEN.unless(built_in || name.contains(&b' '))
        }
    }

    fn unless(self, condition: bool) -> Self {
        if condition { Self::NONE } else { self }
    }
}

impl BitOr for Habits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Which command of a line each block belongs to, as far as that can be known.
pub(super) struct Outline {
    commands: Vec<Habits>,
    /// The first command that may give several blocks, and the habits from there on.
    branching: (usize, Habits),
}

impl Outline {
    pub(super) fn new(line: &[u8]) -> Self {
        let commands: Vec<_> = commands(line).map(|words| Habits::of_command(words, 0)).collect();
        let first = commands.iter().take_while(|habits| !habits.has(Habits::BRANCHES)).count();
        let rest = commands[first..].iter().copied().fold(Habits::NONE, BitOr::bitor);
        Self { commands, branching: (first, rest) }
    }

    /// All that the command behind a block may do.
    pub(super) fn possible(&self, block: usize) -> Habits {
        let (first, rest) = self.branching;
        if block > first { rest } else { self.in_order(block) }
    }

    /// Whether a block that reads as a notification is one, and no text of a pane's.
    pub(super) fn notifies(&self, block: usize, habit: Habits) -> bool {
        let only = |habits: Habits| habits.has(habit) && !habits.has(Habits::SHOWS);
        only(self.possible(block)) || only(self.in_order(block))
    }

    /// The habits behind a block if no branch was taken, as none is when assertions hold.
    fn in_order(&self, block: usize) -> Habits {
        self.commands.get(block).copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn only_a_word_in_the_place_of_a_command_counts() {
        let cases = [
            ("wait-for x", true),
            (r#""wait" "x""#, true),
            ("has;wai x", true),
            ("if -F -t wait 1 { has ; if -F 1 'wait x' }", true),
            (r#""if" "-Ft" "%1" "1" "has\012\042wait\042 x""#, true),
            (r#"send 'it"s' "a\"b" ; run x"#, true),
            ("send wait run if", false),
            (r#"send ';' wait "; wait" \; wait"#, false),
            ("has # ; wait x", false),
            ("bind x { has ; wait x }", false),
            ("if -F wait has", false),
            ("run -b x ; wait -S x", false),
        ];
        for (line, waits) in cases {
            assert_eq!(Habits::of_line(line.as_bytes()).has(Habits::WAITS), waits, "{line}");
        }
    }

    #[test]
    fn a_line_of_any_depth_is_read_without_running_out_of_stack() {
        let line = "if -F 1 { ".repeat(20_000) + &"} ".repeat(20_000);
        assert!(Habits::of_line(line.as_bytes()).has(Habits::SHOWS));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn no_tail_hides_the_first_command(tail in r#"(if|run|-C|-t|--|\\042|[ ;{}'"\\#\n-]){0,30}"#) {
            let line = format!("wait x ; {tail}");
            prop_assert!(Outline::new(line.as_bytes()).possible(0).has(Habits::WAITS));
        }
    }
}
