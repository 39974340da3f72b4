//! What can be asked of the store. Each change is one statement, and on disk when it returns.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rusqlite::{Connection, OptionalExtension, Row};

use crate::database;
use crate::message::{Draft, Message, Name, Repository};

pub struct Store(Connection);

impl Store {
    pub fn open() -> Result<Self> {
        database::open().map(Self)
    }

    pub fn register(&self, name: &Name, path: &Path) -> Result<()> {
        self.0.execute(
            "INSERT INTO repositories VALUES (?1, ?2) ON CONFLICT DO UPDATE SET path = ?2",
            (name.as_str(), path.as_os_str().as_bytes()),
        )?;
        Ok(())
    }

    pub fn find(&self, name: &Name) -> Result<Option<PathBuf>> {
        let query = "SELECT path FROM repositories WHERE name = ?";
        Ok(self.0.query_row(query, [name.as_str()], path).optional()?)
    }

    /// Like `find`, but an unknown name is an error.
    pub fn path(&self, name: &Name) -> Result<PathBuf> {
        let unknown = || format!("{name} is not registered: `tmux-inbox status` lists the names");
        self.find(name)?.with_context(unknown)
    }

    pub fn repositories(&self) -> Result<Vec<Repository>> {
        let mut query = self.0.prepare(
            "SELECT path, name, (SELECT count(*) FROM messages INDEXED BY pending
                                 WHERE recipient = name AND acknowledged IS NULL)
             FROM repositories ORDER BY name",
        )?;
        let rows = query.query_map([], |row| {
            Ok(Repository { path: path(row)?, name: row.get(1)?, pending: row.get(2)? })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Gives the new message's id.
    pub fn send(&self, from: Option<&Name>, draft: &Draft) -> Result<i64> {
        self.path(&draft.to)?;
        from.map(|from| self.path(from)).transpose().context("the sender is unknown")?;
        self.0.execute(
            "INSERT INTO messages (sender, recipient, text, sent) VALUES (?, ?, ?, unixepoch())",
            (from.map(Name::as_str), draft.to.as_str(), &draft.text),
        )?;
        Ok(self.0.last_insert_rowid())
    }

    pub fn pending(&self, to: &Name) -> Result<Vec<Message>> {
        self.path(to)?;
        let mut query = self.0.prepare(
            "SELECT id, sender, recipient, strftime('%Y-%m-%dT%H:%M:%SZ', sent, 'unixepoch'), text
             FROM messages INDEXED BY pending
             WHERE recipient = ? AND acknowledged IS NULL ORDER BY id",
        )?;
        let rows = query.query_map([to.as_str()], |row| {
            let (id, from, to, sent, text) = row.try_into()?;
            Ok(Message { id, from, to, sent, text })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// A mistyped id must not hide a message from another `reader`.
    pub fn acknowledge(&self, id: i64, reader: Option<&Name>) -> Result<()> {
        let query = "SELECT recipient FROM messages WHERE id = ?";
        let to: Option<String> = self.0.query_row(query, [id], |row| row.get(0)).optional()?;
        let to = to.with_context(|| format!("there is no message {id}"))?;
        if let Some(reader) = reader.filter(|reader| reader.as_str() != to) {
            bail!("message {id} is for {to}, not {reader}: add `--repo {to}` if you mean it");
        }
        self.0.execute(
            "UPDATE messages SET acknowledged = unixepoch() WHERE id = ? AND acknowledged IS NULL",
            [id],
        )?;
        Ok(())
    }
}

/// The first column of a row.
fn path(row: &Row<'_>) -> rusqlite::Result<PathBuf> {
    Ok(OsString::from_vec(row.get(0)?).into())
}
