//! One tmux command of a plan.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::Write;

use super::explain::ASSERTED;
use super::text::{escape_format, quote};
use super::{Access, Arg, Line, Slot, Target};
use crate::ErrorKind;

/// One command. Give its flags before its positional arguments.
#[derive(Clone)]
pub(crate) struct Step {
    pub(crate) name: &'static str,
    /// `-t`
    pub(crate) target: Option<Slot>,
    /// `-s`
    pub(crate) source: Option<Slot>,
    /// The branches of an `if-shell`.
    pub(crate) branches: Vec<Line>,
    pub(crate) listing: Option<Listing>,
    /// It may give any number of blocks, or text in which a foreign string starts a line.
    pub(super) unruly: bool,
    /// `-B`, which starts with the subscription's name.
    pub(crate) subscription: Option<Vec<u8>>,
    /// It is right whatever a missing target makes tmux fall back on.
    unchecked: bool,
    words: Vec<u8>,
    positional: bool,
}

/// What a `list-*` command prints.
#[derive(Clone)]
pub(crate) struct Listing {
    format: Cow<'static, str>,
    filter: Option<String>,
}

impl Step {
    pub(crate) fn new(name: &'static str) -> Self {
        Self {
            name,
            target: None,
            source: None,
            branches: Vec::new(),
            listing: None,
            unruly: false,
            subscription: None,
            unchecked: false,
            words: Vec::new(),
            positional: false,
        }
    }

    /// Cancels the rest of the line if the target is missing.
    pub(crate) fn exists(slot: Slot) -> Self {
        Self::new("has-session").target(slot)
    }

    /// A command with this `-t`.
    pub(crate) fn on(name: &'static str, target: impl Into<Target>, access: Access) -> Self {
        Self::new(name).target(Slot::new(target, access))
    }

    /// Cancels the rest of the line with this error, if the format `condition` is true.
    ///
    /// The branch is one word that names no command, so tmux fails with it and `explain` reads
    /// it back.
    pub(crate) fn refuse_if(
        target: Option<Slot>,
        condition: impl Arg,
        kind: ErrorKind,
        message: impl Arg,
    ) -> Self {
        debug_assert!(ASSERTED.contains(&kind));
        let mut branch = Vec::new();
        quote(&[format!("!{kind:?} ").as_bytes(), &message.to_arg()].concat(), &mut branch);
        let step = Self::test(target).data(condition).arg(branch);
        Self { unruly: step.unruly || message.to_arg().contains(&b'\n'), ..step }
    }

    /// Cancels the rest of the line with `Refused`, unless the format `condition` is true. So it
    /// also refuses when tmux gives up on the format.
    pub(crate) fn refuse_unless(target: Option<Slot>, condition: &str, rule: &str) -> Self {
        Self::test(target).data(condition).arg("").arg(format!("'!Refused {rule}'"))
    }

    /// Runs one branch or the other. A failure in a branch cancels only the rest of that branch.
    pub(crate) fn branch(
        target: Option<Slot>,
        condition: impl Arg,
        then: impl Into<Line>,
        otherwise: Option<Line>,
    ) -> Self {
        Self::test(target).branches(condition, then, otherwise)
    }

    /// Completes an `if-shell -F`.
    pub(super) fn branches(
        self,
        condition: impl Arg,
        then: impl Into<Line>,
        otherwise: Option<Line>,
    ) -> Self {
        let branches = [then.into()].into_iter().chain(otherwise).collect();
        Self { branches, ..self.data(condition).unruly() }
    }

    fn test(target: Option<Slot>) -> Self {
        let target = target.map(|slot| Slot { access: Access::Read, ..slot });
        Self { target, ..Self::new("if-shell") }.flag("-F")
    }

    pub(crate) fn target(self, slot: Slot) -> Self {
        Self { target: Some(slot), ..self }
    }

    pub(crate) fn source(self, slot: Slot) -> Self {
        Self { source: Some(slot), ..self }
    }

    pub(crate) fn flag(mut self, flag: &'static str) -> Self {
        self.words.push(b' ');
        self.words.extend_from_slice(flag.as_bytes());
        self
    }

    pub(crate) fn flag_if(self, wanted: bool, flag: &'static str) -> Self {
        if wanted { self.flag(flag) } else { self }
    }

    /// A flag with a value that tmux does not expand.
    pub(crate) fn option(self, flag: &'static str, value: impl Arg) -> Self {
        self.flag(flag).echoed(&value.to_arg())
    }

    /// A flag with a value that tmux expands as a format, and that must arrive literally.
    pub(crate) fn literal(self, flag: &'static str, value: impl Arg) -> Self {
        self.option(flag, escape_format(&value.to_arg()))
    }

    /// A flag with a number, if there is one.
    pub(crate) fn number(mut self, flag: &'static str, value: Option<impl Display>) -> Self {
        if let Some(value) = value {
            // Writing to a vector cannot fail.
            let _ = write!(self.words, " {flag} '{value}'");
        }
        self
    }

    /// Applies `add` if there is a value.
    pub(crate) fn with<T>(self, value: Option<T>, add: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => add(self, value),
            None => self,
        }
    }

    /// A positional argument.
    pub(crate) fn arg(self, arg: impl Arg) -> Self {
        self.end_flags().echoed(&arg.to_arg())
    }

    pub(crate) fn args(self, args: impl IntoIterator<Item: Arg>) -> Self {
        args.into_iter().fold(self, Self::arg)
    }

    /// A positional argument that tmux never repeats in an error.
    pub(crate) fn data(self, arg: impl Arg) -> Self {
        self.end_flags().word(&arg.to_arg())
    }

    /// The format of a `list-*` command, in which every text field goes through `#{q:..}`.
    pub(crate) fn rows(self, format: impl Into<Cow<'static, str>>) -> Self {
        Self { listing: Some(Listing { format: format.into(), filter: None }), ..self }
    }

    /// Narrows a listing to the rows for which the format `condition` is true.
    pub(crate) fn keep_rows(&mut self, condition: &str) {
        if let Some(Listing { filter, .. }) = &mut self.listing {
            *filter = Some(match filter {
                Some(earlier) => format!("#{{&&:{earlier},{condition}}}"),
                None => condition.to_owned(),
            });
        }
    }

    /// Marks a command that prints pane content, unescaped values or late text.
    pub(crate) fn unruly(self) -> Self {
        Self { unruly: true, ..self }
    }

    pub(super) fn subscription(self, value: Vec<u8>) -> Self {
        Self { subscription: Some(value), ..self }
    }

    pub(crate) fn unchecked_if(self, unchecked: bool) -> Self {
        Self { unchecked, ..self }
    }

    /// Whether it changes nothing and fires no hook.
    pub(crate) fn only_checks(&self) -> bool {
        self.name == "has-session" || self.name == "if-shell" && self.branches.is_empty()
    }

    /// Itself, or the first command of its first branch.
    pub(super) fn first_action(&self) -> &Self {
        self.branches.first().and_then(|branch| branch.steps.first()).unwrap_or(self)
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.source.iter().chain(&self.target)
    }

    pub(crate) fn slots_mut(&mut self) -> impl Iterator<Item = &mut Slot> {
        self.source.iter_mut().chain(&mut self.target)
    }

    /// Whether tmux would carry on with another target when this one is missing.
    pub(super) fn is_lenient(&self) -> bool {
        !self.unchecked
            && matches!(
                self.name,
                "if-shell"
                    | "display-message"
                    | "set-option"
                    | "show-options"
                    | "set-hook"
                    | "show-hooks"
                    | "set-environment"
                    | "show-environment"
            )
    }

    pub(super) fn write(&self, line: &mut Vec<u8>) {
        // An alias matches only a whole word, and tmux takes any unique prefix of a real name.
        line.extend_from_slice(&self.name.as_bytes()[..self.name.len() - 1]);
        for (flag, slot) in [("-s", &self.source), ("-t", &self.target)] {
            slot.iter().for_each(|slot| slot.write(flag, line));
        }
        let mut option = |flag: &[u8], value: &str| {
            line.extend_from_slice(flag);
            quote(value.as_bytes(), line);
        };
        match &self.listing {
            // This listing has no filter before 3.4, so a hidden row is an empty line.
            Some(Listing { format, filter: Some(filter) }) if self.name == "list-clients" => {
                option(b" -F ", &format!("#{{?{filter},{format},}}"));
            }
            Some(Listing { format, filter }) => {
                option(b" -F ", format);
                filter.iter().for_each(|filter| option(b" -f ", filter));
            }
            None => {}
        }
        if let Some(subscription) = &self.subscription {
            line.extend_from_slice(b" -B ");
            quote(subscription, line);
        }
        line.extend_from_slice(&self.words);
        for branch in &self.branches {
            line.push(b' ');
            quote(&branch.to_bytes(), line);
        }
    }

    fn end_flags(self) -> Self {
        let first = !self.positional;
        Self { positional: true, ..self }.flag_if(first, "--")
    }

    fn echoed(mut self, word: &[u8]) -> Self {
        self.unruly |= word.contains(&b'\n');
        self.word(word)
    }

    fn word(mut self, word: &[u8]) -> Self {
        self.words.push(b' ');
        quote(word, &mut self.words);
        self
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
