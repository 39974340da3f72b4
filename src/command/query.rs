//! Chosen fields, and free formats.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::row::{Cells, describe};
use super::{Access, Answer, Field, Format, Operation, Plan, Reach, Slot, Spec, Step, Target};
use super::{catalogue, list};
use crate::{Error, Result, Version};

/// Lists only the fields that are asked for, which spares tmux most of the work of a full row.
///
/// ```
/// use tmux_control::command::{Field, ListFields};
/// # let tmux = tmux_control::TestServer::start()?;
/// # let client = tmux.client();
///
/// for row in client.call(ListFields::panes([Field::PaneId, Field::PaneWidth]))? {
///     assert!(row.parse::<u16>(Field::PaneWidth)? > 0);
/// }
/// # Ok::<(), tmux_control::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ListFields {
    each: Each,
    fields: Arc<[Field]>,
}

#[derive(Clone, Copy, Debug)]
enum Each {
    Session,
    Window,
    Pane(Option<Target>),
    Only(Target),
}

impl ListFields {
    /// A row for each session.
    pub fn sessions(fields: impl IntoIterator<Item = Field>) -> Self {
        Self::new(Each::Session, fields)
    }

    /// A row for each window of each session.
    pub fn windows(fields: impl IntoIterator<Item = Field>) -> Self {
        Self::new(Each::Window, fields)
    }

    /// A row for each pane of each window of each session, which is the whole tree.
    pub fn panes(fields: impl IntoIterator<Item = Field>) -> Self {
        Self::new(Each::Pane(None), fields)
    }

    /// A row for each pane of one session or window.
    pub fn panes_of(target: impl Into<Target>, fields: impl IntoIterator<Item = Field>) -> Self {
        Self::new(Each::Pane(Some(target.into())), fields)
    }

    /// One row, for a pane, or for the active pane of a window or session.
    pub fn of(target: impl Into<Target>, fields: impl IntoIterator<Item = Field>) -> Self {
        Self::new(Each::Only(target.into()), fields)
    }

    fn new(each: Each, fields: impl IntoIterator<Item = Field>) -> Self {
        Self { each, fields: fields.into_iter().collect() }
    }
}

impl Operation for ListFields {
    type Output = Vec<Fields>;
    const SPEC: &'static Spec = &catalogue::LIST_FIELDS;

    fn plan(&self, version: Version) -> Result<Plan> {
        if self.fields.is_empty() {
            return Err(Error::invalid("ask for at least one field"));
        }
        // The dash keeps a value that starts with LF from looking like a hidden row.
        let mut format = String::from("- ");
        for field in &*self.fields {
            format.extend(["#{q:", field.name_in(version)?, "} "]);
        }
        // The row of a session or window can hold the fields of its active pane.
        Ok(match self.each {
            Each::Session => Plan::from(list::sessions(format)).reaching(Reach::Session),
            Each::Window => Plan::from(list::windows(None, format)).reaching(Reach::Session),
            Each::Pane(of) => list::panes(of, format).into(),
            Each::Only(target) => describe(target, format).into(),
        })
    }

    fn decode(self, answer: Answer) -> Result<Vec<Fields>> {
        Cells::read(answer, |cells| cells.rows_with("", |cells| Fields::read(&self.fields, cells)))
    }
}

/// The fields of one row.
#[derive(Clone, PartialEq, Eq)]
pub struct Fields {
    fields: Arc<[Field]>,
    /// Each value, followed by NUL, which none can hold.
    values: Vec<u8>,
}

impl Fields {
    /// A field's exact value, if it was asked for. It is empty where it does not apply.
    pub fn bytes(&self, field: Field) -> Option<&[u8]> {
        self.iter().find(|(known, _)| *known == field).map(|(_, value)| value)
    }

    /// A field's value as text, with U+FFFD for what is not UTF-8.
    pub fn text(&self, field: Field) -> Option<Cow<'_, str>> {
        self.bytes(field).map(String::from_utf8_lossy)
    }

    /// A field's value as a number, an id or any other type that parses from text.
    pub fn parse<T: FromStr>(&self, field: Field) -> Result<T> {
        let text =
            self.text(field).ok_or_else(|| Error::invalid(format!("{field} was not asked for")))?;
        let wanted = std::any::type_name::<T>;
        text.parse().map_err(|_| Error::invalid(format!("{field} does not hold a {}", wanted())))
    }

    /// Each field with its value, in the order asked for.
    pub fn iter(&self) -> impl Iterator<Item = (Field, &[u8])> {
        self.fields.iter().copied().zip(self.values.split(|&byte| byte == 0))
    }

    fn read(fields: &Arc<[Field]>, cells: &mut Cells<'_>) -> Result<Self> {
        let mut values = Vec::with_capacity(fields.len() * 8);
        cells.bytes()?;
        for field in &**fields {
            match field {
                Field::SessionName | Field::WindowName => values.extend(cells.name()?.bytes()),
                Field::PaneTitle => values.extend(cells.title()?.bytes()),
                _ => values.extend_from_slice(&cells.bytes()?),
            }
            values.push(0);
        }
        Ok(Self { fields: Arc::clone(fields), values })
    }
}

impl fmt::Debug for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fields").field(&self.fields).finish()
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Fields {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.iter().map(|(field, value)| (field, String::from_utf8_lossy(value))))
    }
}

/// Expands a format as the status line would, with its `%` time codes.
///
/// tmux 3.4 and 3.5a write control bytes in the result as escapes. [`ListFields`] is exact.
#[derive(Clone, Debug)]
pub struct Expand {
    format: Format,
    target: Option<Target>,
}

impl Expand {
    /// Expands it for the attached session.
    pub fn new(format: Format) -> Self {
        Self { format, target: None }
    }

    /// Expands it for this session, window or pane.
    #[must_use]
    pub fn at(self, target: impl Into<Target>) -> Self {
        Self { target: Some(target.into()), ..self }
    }
}

impl Operation for Expand {
    type Output = String;
    const SPEC: &'static Spec = &catalogue::EXPAND;

    fn plan(&self, _: Version) -> Result<Plan> {
        let slot = self.target.map(|target| Slot::new(target, Access::Read));
        let step = Step::new("display-message").with(slot, Step::target);
        Ok(step.flag("-p").data(&self.format.0).unruly().into())
    }

    fn decode(self, answer: Answer) -> Result<String> {
        let printed = answer.printed()?;
        Ok(String::from_utf8_lossy(printed.strip_suffix(b"\n").unwrap_or(&printed)).into_owned())
    }
}
