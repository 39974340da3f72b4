//! Stored text as it is printed. None of it can act on the reader's terminal.

use std::io::{self, Write};
use std::path::Path;

use crate::message::{Message, Repository};

/// Every line of a text is indented, so that none can pass for another message's heading.
pub fn messages(out: &mut impl Write, messages: &[Message]) -> io::Result<()> {
    for Message { id, from, sent, text, .. } in messages {
        writeln!(out, "{id}  from {}  {sent}", from.as_deref().unwrap_or("(outside)"))?;
        for line in text.split_terminator('\n') {
            writeln!(out, "    {}", inert(line))?;
        }
    }
    Ok(())
}

/// JSON itself escapes only the characters below a space.
pub fn json(out: &mut impl Write, messages: &[Message]) -> io::Result<()> {
    let json = serde_json::to_string(messages)?;
    writeln!(out, "{}", escape(&json, |acting| format!("\\u{:04x}", u32::from(acting))))
}

pub fn status(out: &mut impl Write, repositories: &[Repository]) -> io::Result<()> {
    let widths = repositories.iter().map(|repository| repository.name.chars().count());
    let width = widths.fold("NAME".len(), usize::max);
    writeln!(out, "{:width$}  PENDING  PATH", "NAME")?;
    for Repository { name, path: folder, pending } in repositories {
        let missing = if folder.is_dir() { "" } else { " (missing)" };
        writeln!(out, "{name:width$}  {pending:7}  {}{missing}", path(folder))?;
    }
    Ok(())
}

pub fn path(path: &Path) -> String {
    inert(&path.to_string_lossy())
}

pub fn inert(text: &str) -> String {
    escape(text, |acting| acting.escape_default().to_string())
}

fn escape(text: &str, spell: impl Fn(char) -> String) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if acts(character) { escaped.push_str(&spell(character)) } else { escaped.push(character) }
    }
    escaped
}

/// Control characters but the tab, and those that break a line or reorder it.
fn acts(character: char) -> bool {
    character.is_control() && character != '\t'
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
