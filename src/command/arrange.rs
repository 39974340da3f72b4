//! Sizes and layouts.

use std::str::FromStr;

use super::operation::action;
use super::program::check_size;
use super::{Access, Direction, Line, Size, Slot, Step};
use crate::protocol::Layout;
use crate::{Error, PaneId, Result, Version, WindowId};

/// Fixes a window's size, whatever its clients' sizes. A front end wants
/// [`SetClientSize`](super::SetClientSize) instead.
#[derive(Clone, Copy, Debug)]
pub struct ResizeWindow(WindowId, u16, u16);

impl ResizeWindow {
    /// Each of `cols` and `rows` is from 1 to 10,000.
    pub fn new(window: WindowId, cols: u16, rows: u16) -> Self {
        Self(window, cols, rows)
    }

    fn lines(&self, _: Version) -> Result<Step> {
        let Self(window, cols, rows) = *self;
        check_size(cols, rows)?;
        let step = Step::on("resize-window", window, Access::Arrange);
        Ok(step.number("-x", Some(cols)).number("-y", Some(rows)))
    }
}

action!(ResizeWindow, RESIZE_WINDOW);

/// Resizes a pane, as far as its window and its neighbours allow.
#[derive(Clone, Copy, Debug)]
pub struct ResizePane(PaneId, Resize);

#[derive(Clone, Copy, Debug)]
enum Resize {
    To(&'static str, Size),
    By(Direction, u16),
}

impl ResizePane {
    /// Sets its width.
    pub fn width(pane: PaneId, width: Size) -> Self {
        Self(pane, Resize::To("-x", width))
    }

    /// Sets its height.
    pub fn height(pane: PaneId, height: Size) -> Self {
        Self(pane, Resize::To("-y", height))
    }

    /// Moves its border by some cells.
    pub fn by(pane: PaneId, direction: Direction, cells: u16) -> Self {
        Self(pane, Resize::By(direction, cells))
    }

    fn lines(&self, _: Version) -> Result<Step> {
        let step = Step::on("resize-pane", self.0, Access::Arrange);
        Ok(match self.1 {
            Resize::To(flag, size) => step.option(flag, size.checked()?),
            Resize::By(direction, cells) => {
                step.flag(direction.flag()).arg(Size::Cells(cells).checked()?)
            }
        })
    }
}

action!(ResizePane, RESIZE_PANE);

/// Makes a pane fill its window, or gives the window its layout back. It never toggles.
#[derive(Clone, Copy, Debug)]
pub struct ZoomPane(PaneId, bool);

impl ZoomPane {
    /// Zooming also makes the pane active. A pane that is alone stays as it is.
    pub fn new(pane: PaneId, zoomed: bool) -> Self {
        Self(pane, zoomed)
    }

    fn lines(&self, _: Version) -> Result<Line> {
        let slot = Slot::new(self.0, Access::Arrange);
        let toggle_if = |condition: &str| {
            Step::branch(
                Some(slot),
                condition,
                Step::new("resize-pane").target(slot).flag("-Z"),
                None,
            )
        };
        Ok(match self.1 {
            false => toggle_if("#{window_zoomed_flag}").into(),
            true => Line::from([
                toggle_if("#{?pane_active,0,#{window_zoomed_flag}}"),
                toggle_if("#{?window_zoomed_flag,0,1}"),
            ]),
        })
    }
}

action!(ZoomPane, ZOOM_PANE);

/// A way to lay out a window's panes. It parses from tmux's names and layout strings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arrangement {
    /// Side by side, equally wide.
    EvenHorizontal,
    /// Stacked, equally high.
    EvenVertical,
    /// One large pane on top, the others side by side below.
    MainHorizontal,
    /// One large pane on the left, the others stacked on the right.
    MainVertical,
    /// A grid.
    Tiled,
    /// A layout read earlier. The window's panes fill its cells in order, whatever ids it holds.
    Exact(Layout),
}

impl Arrangement {
    const NAMED: [(&str, Self); 5] = [
        ("even-horizontal", Self::EvenHorizontal),
        ("even-vertical", Self::EvenVertical),
        ("main-horizontal", Self::MainHorizontal),
        ("main-vertical", Self::MainVertical),
        ("tiled", Self::Tiled),
    ];

    fn text(&self) -> String {
        if let Self::Exact(layout) = self {
            return layout.to_string();
        }
        Self::NAMED.into_iter().filter(|(_, named)| named == self).map(|(name, _)| name).collect()
    }
}

impl From<Layout> for Arrangement {
    fn from(layout: Layout) -> Self {
        Self::Exact(layout)
    }
}

impl FromStr for Arrangement {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = Self::NAMED.into_iter().find(|(name, _)| *name == text);
        named.map(|(_, named)| named).or_else(|| text.parse().ok().map(Self::Exact)).ok_or_else(
            || {
                let names = Self::NAMED.map(|(name, _)| name).join(", ");
                Error::invalid(format!("{text:?} is neither a layout string nor one of {names}"))
            },
        )
    }
}

/// Lays out a window's panes.
#[derive(Clone, Debug)]
pub struct SelectLayout(WindowId, Arrangement);

impl SelectLayout {
    /// Takes an [`Arrangement`] or a [`Layout`].
    pub fn new(window: WindowId, layout: impl Into<Arrangement>) -> Self {
        Self(window, layout.into())
    }

    fn lines(&self, _: Version) -> Result<Step> {
        if let Arrangement::Exact(layout) = &self.1 {
            let mut cells = layout.panes().map(|(_, cell)| cell).chain([&layout.root]);
            cells.try_for_each(|cell| check_size(cell.cols, cell.rows))?;
        }
        Ok(Step::on("select-layout", self.0, Access::Arrange).arg(self.1.text()))
    }
}

action!(SelectLayout, SELECT_LAYOUT);
