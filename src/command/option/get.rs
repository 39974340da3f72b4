//! Reads options. Without `-v`, tmux prints each on one line, escaped in a way that can be undone.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use bstr::ByteSlice;

use super::{Name, Scope};
use crate::command::text::{Text, unescape};
use crate::command::{Access, Answer, Arg, Operation, Plan, Spec, catalogue};
use crate::{Result, Version};

/// Reads the value of an option that is in force at a scope, set there or inherited.
///
/// It gives `None` for an unset `@option`. The items of an array are joined by LF; `name[2]` reads
/// one.
#[derive(Clone, Debug)]
pub struct GetOption(Scope, Text);

impl GetOption {
    /// The name must be exact.
    pub fn new(scope: impl Into<Scope>, name: impl Arg) -> Self {
        Self(scope.into(), Text::new(name))
    }
}

impl Operation for GetOption {
    type Output = Option<OsString>;
    const SPEC: &'static Spec = &catalogue::GET_OPTION;

    fn plan(&self, version: Version) -> Result<Plan> {
        let name = Name::check(&self.1, self.0, version)?;
        Ok(self.0.step("show-options", Access::Read).flag("-Aq").arg(name.arg()).into())
    }

    fn decode(self, answer: Answer) -> Result<Option<OsString>> {
        let printed = answer.printed()?;
        let values: Vec<_> = entries(&printed).map(|(_, value)| unquote(value)).collect();
        Ok((!values.is_empty()).then(|| OsString::from_vec(values.join(&b'\n'))))
    }
}

/// Lists options by name. Each item of an array stands alone, as `name[2]`.
#[derive(Clone, Copy, Debug)]
pub struct ListOptions {
    scope: Scope,
    inherited: bool,
}

impl ListOptions {
    /// Those that are set at this very scope.
    pub fn new(scope: impl Into<Scope>) -> Self {
        Self { scope: scope.into(), inherited: false }
    }

    /// Adds the built-in options that it inherits.
    #[must_use]
    pub fn inherited(self) -> Self {
        Self { inherited: true, ..self }
    }
}

impl Operation for ListOptions {
    type Output = BTreeMap<String, OsString>;
    const SPEC: &'static Spec = &catalogue::LIST_OPTIONS;

    fn plan(&self, _: Version) -> Result<Plan> {
        let step = self.scope.step("show-options", Access::Read).flag_if(self.inherited, "-A");
        // Another client may have put any byte in the name of an `@option`.
        Ok(step.unruly().into())
    }

    fn decode(self, answer: Answer) -> Result<Self::Output> {
        let printed = answer.printed()?;
        Ok(entries(&printed)
            .map(|(name, value)| (name, OsString::from_vec(unquote(value))))
            .collect())
    }
}

/// Each name with its value as printed. An empty array has only a name, and is left out.
pub(super) fn entries(printed: &[u8]) -> impl Iterator<Item = (String, &[u8])> {
    printed.split(|&byte| byte == b'\n').filter_map(|line| {
        let (name, value) = line.split_once_str(" ")?;
        Some((name.strip_suffix(b"*").unwrap_or(name).to_str_lossy().into_owned(), value))
    })
}

fn unquote(value: &[u8]) -> Vec<u8> {
    match value {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => unescape(inner).into_owned(),
        bare => unescape(bare).into_owned(),
    }
}
