//! Directions and sizes.

use super::Step;
use crate::{Error, Result};

/// A side of a pane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Direction {
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
    /// Towards the first row.
    Up,
    /// Towards the last row.
    Down,
}

/// A pane's width or height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Size {
    /// Columns or rows.
    Cells(u16),
    /// A share of the space, from 1 to 100.
    Percent(u8),
}

impl Direction {
    pub(super) fn flag(self) -> &'static str {
        ["-L", "-R", "-U", "-D"][self as usize]
    }

    /// Puts the pane of a split or a join on this side.
    pub(super) fn place(self, step: Step, size: Option<Size>) -> Result<Step> {
        let size = size.map(Size::checked).transpose()?;
        Ok(step.flag(["-hb", "-h", "-vb", "-v"][self as usize]).number("-l", size))
    }
}

impl Size {
    pub(super) fn checked(self) -> Result<String> {
        match self {
            Self::Cells(cells @ 1..) => Ok(cells.to_string()),
            Self::Percent(percent @ 1..=100) => Ok(format!("{percent}%")),
            _ => Err(Error::invalid("a size is at least one cell, or from 1 to 100 percent")),
        }
    }
}
