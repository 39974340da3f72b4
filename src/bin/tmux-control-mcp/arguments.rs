//! Arguments that several tools take.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, de};
use tmux_control::{PaneId, Pattern, SessionId, WindowId};

use crate::failure::{Failure, Outcome};

/// One of the library's types, given as the text that it parses from.
#[derive(Clone, Copy)]
pub struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map(Self).map_err(de::Error::custom)
    }
}

impl<T> JsonSchema for Parsed<T> {
    fn schema_name() -> Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
pub struct Seconds(Option<u64>);

impl Seconds {
    pub fn limit(self) -> Duration {
        Duration::from_secs(self.0.unwrap_or(30).clamp(1, 600))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OnePane {
    pub pane: Parsed<PaneId>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OneWindow {
    pub window: Parsed<WindowId>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OneSession {
    pub session: String,
}

pub fn pattern(text: &str, regex: bool, match_case: bool) -> Outcome<Pattern> {
    if !(1..=4096).contains(&text.len()) {
        return Err(Failure::invalid("a pattern is 1 to 4,096 bytes long"));
    }
    Ok(match (regex, match_case) {
        (true, true) => Pattern::regex(text)?,
        (true, false) => Pattern::regex(&format!("(?i){text}"))?,
        (false, true) => text.into(),
        (false, false) => Pattern::ignoring_case(text)?,
    })
}

/// An argument that looks like an id is taken as one, so such a name would lead to another session.
pub fn session_name(name: &str) -> Outcome<&str> {
    match name.parse::<SessionId>() {
        Ok(_) => Err(Failure::invalid("a session's name cannot look like an id")),
        Err(_) => Ok(name),
    }
}

pub fn at_most<T>(most: usize, name: &str, items: &[T]) -> Outcome<()> {
    match items.len() <= most {
        true => Ok(()),
        false => Err(Failure::invalid(format!("{name} is limited to {most} items"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_takes_30_seconds_by_default_and_from_1_to_600() {
        let limits =
            [None, Some(0), Some(5), Some(u64::MAX)].map(|given| Seconds(given).limit().as_secs());
        assert_eq!(limits, [30, 1, 5, 600]);
    }
}
