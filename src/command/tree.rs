//! Every session, window and pane, at one instant.

use std::collections::HashMap;

use super::row::{Cells, Row};
use super::{Answer, Operation, PaneInfo, Plan, SessionInfo, Spec, WindowInfo, catalogue, list};
use crate::{Result, Version};

/// Reads the whole tree in one step inside tmux.
///
/// [`ListFields`](super::ListFields) is several times faster where a few fields are enough.
#[derive(Clone, Copy, Debug)]
pub struct GetTree;

/// Every session, window and pane. A linked window stands under each of its sessions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tree {
    /// The sessions, in tmux's order.
    pub sessions: Vec<SessionTree>,
}

/// A session with its windows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SessionTree {
    /// The session.
    pub info: SessionInfo,
    /// Its windows, by index.
    pub windows: Vec<WindowTree>,
}

/// A window with its panes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WindowTree {
    /// The window.
    pub info: WindowInfo,
    /// Its panes, by index.
    pub panes: Vec<PaneInfo>,
}

impl Tree {
    /// The windows of every session.
    pub fn windows(&self) -> impl Iterator<Item = &WindowTree> {
        self.sessions.iter().flat_map(|session| &session.windows)
    }

    /// The panes of every window.
    pub fn panes(&self) -> impl Iterator<Item = &PaneInfo> {
        self.windows().flat_map(|window| &window.panes)
    }

    fn read(cells: &mut Cells<'_>) -> Result<Self> {
        let sessions: Vec<SessionInfo> = cells.rows_from("$")?;
        let windows: Vec<WindowInfo> = cells.rows_from("@")?;

        let mut panes_of = HashMap::<_, Vec<PaneInfo>>::with_capacity(windows.len());
        for pane in cells.rows_from::<PaneInfo>("%")? {
            let panes = panes_of.entry((pane.session, pane.window)).or_default();
            // A window that is linked twice into one session has its panes listed twice.
            if panes.last().is_none_or(|last| last.index < pane.index) {
                panes.push(pane);
            }
        }
        let mut windows_of = HashMap::<_, Vec<WindowTree>>::with_capacity(sessions.len());
        for info in windows {
            let panes = panes_of.get(&(info.session, info.id)).cloned().unwrap_or_default();
            windows_of.entry(info.session).or_default().push(WindowTree { info, panes });
        }
        let with_windows = |info: SessionInfo| SessionTree {
            windows: windows_of.remove(&info.id).unwrap_or_default(),
            info,
        };
        Ok(Self { sessions: sessions.into_iter().map(with_windows).collect() })
    }
}

impl Operation for GetTree {
    type Output = Tree;
    const SPEC: &'static Spec = &catalogue::GET_TREE;

    fn plan(&self, _: Version) -> Result<Plan> {
        Ok(Plan::from([
            list::sessions(SessionInfo::FORMAT),
            list::windows(None, WindowInfo::FORMAT),
            list::panes(None, PaneInfo::FORMAT),
        ]))
    }

    fn decode(self, answer: Answer) -> Result<Tree> {
        Cells::read(answer, Tree::read)
    }
}
