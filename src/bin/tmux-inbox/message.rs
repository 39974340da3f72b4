//! Repositories and the messages between them.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use serde::Serialize;

/// A repository's name. It is safe in an address, as a window's name and on a terminal.
#[derive(Clone, PartialEq, Eq)]
pub struct Name(String);

impl Name {
    const LONGEST: usize = 64;

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        ensure!(
            !text.starts_with('-')
                && (1..=Self::LONGEST).contains(&text.chars().count())
                && text.chars().all(|letter| letter.is_alphanumeric() || "._-".contains(letter)),
            "a name is 1 to {} letters, digits, `.`, `_` or `-`, and does not start with `-`",
            Self::LONGEST
        );
        Ok(Self(text.into()))
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.0)
    }
}

pub struct Repository {
    pub name: String,
    pub path: PathBuf,
    pub pending: i64,
}

/// `@NAME: text`, not yet stored.
#[derive(Clone)]
pub struct Draft {
    pub to: Name,
    pub text: String,
}

impl FromStr for Draft {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let addressed = line.trim_start().strip_prefix('@').and_then(|rest| rest.split_once(':'));
        let (to, text) = addressed.context("write '@NAME: text', in quotes")?;
        ensure!(!text.trim().is_empty(), "the message is empty");
        Ok(Self { to: to.parse()?, text: text.strip_prefix(' ').unwrap_or(text).into() })
    }
}

#[derive(Serialize)]
pub struct Message {
    pub id: i64,
    /// `None` if it was sent from outside any repository's shell.
    pub from: Option<String>,
    pub to: String,
    pub sent: String,
    pub text: String,
}
