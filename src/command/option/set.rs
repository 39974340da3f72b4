//! Sets and unsets options.

use bstr::ByteSlice;

use super::{Kind, Name, Scope};
use crate::command::operation::action;
use crate::command::text::Text;
use crate::command::{Access, Arg, Format, Plan, Reach, Toolset};
use crate::{Error, ErrorKind, Result, Version};

/// Plain options that can make tmux end something or discard it.
const DESTRUCTIVE: [&str; 6] = [
    "buffer-limit",
    "destroy-unattached",
    "exit-empty",
    "exit-unattached",
    "history-limit",
    "remain-on-exit",
];

/// Plain options that can make tmux start a process or pass input on.
const EXECUTIVE: [&str; 2] = ["lock-after-time", "synchronize-panes"];

/// Sets or unsets an option. The name must be exact, and the scope one that the option has.
///
/// ```
/// use tmux_control::command::{Format, Scope, SetOption};
///
/// let plain = SetOption::new(Scope::Server, "escape-time", "10");
/// let live = SetOption::format(Scope::Global, "status-right", Format::new("#{host} %H:%M"));
/// ```
#[derive(Clone, Debug)]
pub struct SetOption {
    scope: Scope,
    name: Text,
    value: Option<Text>,
    is_format: bool,
}

impl SetOption {
    /// Sets it to this text. Where tmux would later expand some of the text, that is an error.
    /// An array takes one item at a time, as `name[2]`.
    pub fn new(scope: impl Into<Scope>, name: impl Arg, value: impl Arg) -> Self {
        Self { value: Some(Text::new(value)), ..Self::unset(scope, name) }
    }

    /// Sets it to a format, which is stored as it is for tmux to expand at each use.
    pub fn format(scope: impl Into<Scope>, name: impl Arg, format: Format) -> Self {
        Self { value: Some(format.0), is_format: true, ..Self::unset(scope, name) }
    }

    /// Makes it inherit its value again, or gives a global option its default.
    pub fn unset(scope: impl Into<Scope>, name: impl Arg) -> Self {
        Self { scope: scope.into(), name: Text::new(name), value: None, is_format: false }
    }

    fn lines(&self, version: Version) -> Result<Plan> {
        let name = Name::check(&self.name, self.scope, version)?;
        if name.kind == Some(Kind::Hook) {
            return Err(Error::invalid(format!("{} is a hook: use SetHook", name.base)));
        }
        if let Some(value) = &self.value {
            self.check_value(&name, value, version)?;
        }
        let step =
            self.scope.step("set-option", Access::Change).flag_if(self.value.is_none(), "-u");
        let step = step.arg(name.arg()).args(&self.value);
        let reach = match name.kind {
            // It sends the session's clients, with their sizes, on to another session.
            Some(Kind::Plain) if name.base == "detach-on-destroy" => Reach::Global,
            Some(Kind::Plain) => Reach::Targets,
            _ => Reach::Server,
        };
        let plan = self.scope.change(step).reaching(reach);
        let plan = plan.needing(DESTRUCTIVE.contains(&name.base), Toolset::Teardown);
        Ok(plan.needing(EXECUTIVE.contains(&name.base), Toolset::Execute))
    }

    fn check_value(&self, name: &Name<'_>, value: &[u8], version: Version) -> Result<()> {
        let base = name.base;
        let refuse = |reason: &str| Err(Error::invalid(format!("{base} {reason}")));
        // tmux reads these words without regard to case.
        let is = |word: &str| value.eq_ignore_ascii_case(word.as_bytes());
        match name.kind {
            Some(Kind::Plain) if value.is_empty() => refuse("cannot be empty"),
            Some(Kind::Array) if name.whole == base => {
                refuse("is an array: give an index, as in [0]")
            }
            Some(_) if !self.is_format && is_expanded(base, value) => {
                refuse("is a format, and this text would be expanded: use SetOption::format")
            }
            _ if base == "remain-on-exit" && !is("off") => version
                .require(Version::KEEPS_DEAD_PANES, "remain-on-exit, with no risk of a crash,"),
            _ if base == "window-size"
                && is("manual")
                && self.scope.is_global()
                && version.crashes_on_manual_size() =>
            {
                let message = "a global window-size of manual crashes tmux 3.3 to 3.6 at the next \
                               new window: it needs tmux 3.7 or later";
                Err(Error::new(ErrorKind::Unsupported, message))
            }
            _ => Ok(()),
        }
    }
}

action!(SetOption, SET_OPTION);

/// Whether tmux would read some of `value` as a format, each time that it uses the option.
fn is_expanded(name: &str, value: &[u8]) -> bool {
    let others = ["status-left", "status-right", "set-titles-string", "window-status-separator"];
    if name.ends_with("-format") || others.contains(&name) {
        return value.find_byteset("#%").is_some();
    }
    name.ends_with("-style") && (value.contains_str("#{") || value.contains_str("#("))
}
