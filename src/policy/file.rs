//! Policies in files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Deserializer, de};

use super::Policy;
use crate::{Error, ErrorKind, Result, Toolset};

const VERSION: u32 = 1;
const MAX_FILE: u64 = 1 << 20;

/// It has no ids, since a file outlasts the server that issued them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: u32,
    #[serde(default)]
    toolsets: Vec<Toolset>,
    #[serde(default)]
    allow_operations: Vec<String>,
    #[serde(default)]
    exclude_operations: Vec<String>,
    #[serde(default)]
    allow_environment: Vec<String>,
    bind_session: Option<String>,
    #[serde(default)]
    require_binding: bool,
}

impl Policy {
    /// Reads a TOML file of up to 1 MiB. Needs the `serde` feature, with which a policy can also
    /// be part of any other configuration.
    ///
    /// Only `version` is required. An unknown key, toolset or operation is an error that names it.
    ///
    /// ```toml
    /// version = 1
    /// toolsets = ["inspect", "execute"]
    /// allow_operations = ["rename_window"]
    /// exclude_operations = ["respawn_pane"]
    /// allow_environment = ["LANG"]
    /// bind_session = "build"
    /// require_binding = true
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let place = format!("the policy in {}", path.as_ref().display());
        let text = File::open(path)
            .and_then(|file| io::read_to_string(file.take(MAX_FILE + 1)))
            .map_err(|cause| Error::io(format_args!("read {place}"), cause))?;
        if text.len() as u64 > MAX_FILE {
            return Err(Error::new(ErrorKind::TooLarge, format!("{place} is over 1 MiB")));
        }
        toml::from_str::<Stored>(&text)
            .map_err(|cause| Error::invalid(cause.to_string().trim_end()))
            .and_then(Stored::into_policy)
            .map_err(|cause| Error::invalid(format!("{place} is not valid: {cause}")))
    }
}

impl<'de> Deserialize<'de> for Policy {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Stored::deserialize(from)?.into_policy().map_err(de::Error::custom)
    }
}

impl Stored {
    fn into_policy(self) -> Result<Policy> {
        if self.version != VERSION {
            let message = format!("it has version {}, and only {VERSION} is known", self.version);
            return Err(Error::invalid(message));
        }
        let policy = Policy { requires_binding: self.require_binding, ..Policy::new() }
            .allow(self.toolsets)
            .allow_operations(self.allow_operations)?
            .exclude_operations(self.exclude_operations)?
            .allow_environment(self.allow_environment);
        Ok(self.bind_session.into_iter().fold(policy, Policy::bind_session_named))
    }
}
