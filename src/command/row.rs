//! Reads listings back exactly.
//!
//! Each field ends in a space, and each text goes through `#{q:..}`. That escapes spaces,
//! backslashes and `%`, so no value can end its field, pose as one of the escapes that some
//! versions add, or start a line of protocol. Unlike a substitution, it costs tmux no regex.

use std::borrow::Cow;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use super::text::{split_unescaped, unescape};
use super::{Access, Answer, Caller, Step, Target, Whereabouts, name};
use crate::{Error, PaneId, Result, Version};

/// A line of a listing.
pub(crate) trait Row: Sized {
    const FORMAT: &'static str;

    fn read(cells: &mut Cells<'_>) -> Result<Self>;
}

/// Defines a [`Row`]. Each field names the method of [`Cells`] that reads it, and its format.
macro_rules! row {
    ($(#[$meta:meta])* $vis:vis struct $row:ident {
        $($(#[$field_meta:meta])* $field:ident: $kind:ty = $read:ident $format:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        $vis struct $row {
            $($(#[$field_meta])* pub $field: $kind,)+
        }

        impl $crate::command::row::Row for $row {
            const FORMAT: &'static str = concat!($($format, " "),+);

            fn read(cells: &mut $crate::command::row::Cells<'_>) -> $crate::Result<Self> {
                Ok(Self { $($field: cells.$read()?,)+ })
            }
        }
    };
}
pub(crate) use row;

/// Prints one row for a pane, or for the active pane of a window or session. Unlike
/// `display-message`, this fails on a missing target.
pub(crate) fn describe(target: impl Into<Target>, format: impl Into<Cow<'static, str>>) -> Step {
    let target = target.into();
    let mut step = Step::on("list-panes", target, Access::Read).rows(format);
    match target {
        Target::Pane(id) => step.keep_rows(&format!("#{{==:#{{pane_id}},{id}}}")),
        _ => step.keep_rows("#{pane_active}"),
    }
    step
}

/// The fields of a reply that have not been read yet.
pub(crate) struct Cells<'a> {
    rest: &'a [u8],
    version: Version,
    whereabouts: Whereabouts,
    /// The pane of the row that is being read.
    pane: Option<PaneId>,
    runs_tmux: bool,
}

impl<'a> Cells<'a> {
    /// Reads a whole reply.
    pub(crate) fn read<T>(
        answer: Answer,
        read: impl FnOnce(&mut Cells<'_>) -> Result<T>,
    ) -> Result<T> {
        let Answer { version, whereabouts, .. } = answer;
        let printed = answer.printed()?;
        let mut cells =
            Cells { rest: &printed, version, whereabouts, pane: None, runs_tmux: false };
        let value = read(&mut cells)?;
        if cells.rest.is_empty() { Ok(value) } else { Err(unreadable()) }
    }

    pub(crate) fn all<R: Row>(answer: Answer) -> Result<Vec<R>> {
        Self::read(answer, |cells| cells.rows_from(""))
    }

    pub(crate) fn one<R: Row>(answer: Answer) -> Result<R> {
        Self::read(answer, |cells| cells.row(R::read))
    }

    /// Reads rows for as long as they begin with `start`.
    pub(crate) fn rows_from<R: Row>(&mut self, start: &str) -> Result<Vec<R>> {
        self.rows_with(start, R::read)
    }

    pub(crate) fn rows_with<R>(
        &mut self,
        start: &str,
        read: impl Fn(&mut Self) -> Result<R>,
    ) -> Result<Vec<R>> {
        let mut rows = Vec::new();
        while !self.rest.is_empty() && self.rest.starts_with(start.as_bytes()) {
            match self.rest.strip_prefix(b"\n") {
                // A hidden row.
                Some(rest) => self.rest = rest,
                None => rows.push(self.row(&read)?),
            }
        }
        Ok(rows)
    }

    pub(crate) fn row<R>(&mut self, read: impl Fn(&mut Self) -> Result<R>) -> Result<R> {
        let row = read(self)?;
        self.rest = self.rest.strip_prefix(b"\n").ok_or_else(unreadable)?;
        Ok(row)
    }

    pub(crate) fn bytes(&mut self) -> Result<Cow<'a, [u8]>> {
        let (cell, rest) = split_unescaped(self.rest, b' ').ok_or_else(unreadable)?;
        self.rest = rest;
        Ok(unescape(cell))
    }

    pub(crate) fn parse<T: FromStr>(&mut self) -> Result<T> {
        self.optional()?.ok_or_else(unreadable)
    }

    pub(crate) fn optional<T: FromStr>(&mut self) -> Result<Option<T>> {
        let cell = self.bytes()?;
        let parse = || str::from_utf8(&cell).ok()?.parse().ok();
        (!cell.is_empty()).then(|| parse().ok_or_else(unreadable)).transpose()
    }

    pub(crate) fn pane(&mut self) -> Result<PaneId> {
        let pane = self.parse()?;
        Ok(*self.pane.insert(pane))
    }

    /// Takes an empty cell, since tmux has no part in the answer.
    pub(crate) fn caller(&mut self) -> Result<Caller> {
        self.bytes()?;
        Ok(self.pane.map_or(Caller::Unknown, |pane| self.whereabouts.mark(pane)))
    }

    pub(crate) fn flag(&mut self) -> Result<bool> {
        Ok(self.parse::<u32>()? != 0)
    }

    pub(crate) fn time(&mut self) -> Result<SystemTime> {
        let seconds = Duration::from_secs(self.parse()?);
        SystemTime::UNIX_EPOCH.checked_add(seconds).ok_or_else(unreadable)
    }

    pub(crate) fn text(&mut self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?).into_owned())
    }

    pub(crate) fn name(&mut self) -> Result<String> {
        Ok(name::given(&self.bytes()?))
    }

    pub(crate) fn title(&mut self) -> Result<String> {
        if self.version.escapes_titles() { self.name() } else { self.text() }
    }

    pub(crate) fn path(&mut self) -> Result<PathBuf> {
        Ok(OsString::from_vec(self.bytes()?.into_owned()).into())
    }

    /// Reads a pane's command, and notes whether it is still a copy of the server. Until the
    /// process has its terminal, tmux names the program that it is going to run, so the first cell
    /// says whether it had one by then.
    pub(super) fn command(&mut self) -> Result<String> {
        let (has_terminal, command) = (self.flag()?, self.text()?);
        self.runs_tmux = !has_terminal || command.starts_with("tmux");
        Ok(command)
    }

    /// Reads whether a pane is untouched, its present directory and the one that it started in.
    /// Between fork and exec, a new pane's process has no directory, or still the server's.
    pub(super) fn directory(&mut self) -> Result<PathBuf> {
        let (untouched, present, start) = (!self.flag()?, self.path()?, self.path()?);
        let starting = self.runs_tmux && untouched;
        Ok(if starting || present.as_os_str().is_empty() { start } else { present })
    }
}

pub(super) fn unreadable() -> Error {
    Error::protocol("a row from tmux does not have the fields that were asked for")
}
