//! The error of a wait that did not get what it waited for.

use std::fmt::{Display, Write};

use super::{GaveUp, Printed, Screen};
use crate::{Error, ErrorKind, PaneId};

/// Why a wait ended without its result.
pub(crate) enum Unmet {
    GaveUp(GaveUp),
    Died,
    Failed(Error),
}

impl From<GaveUp> for Unmet {
    fn from(why: GaveUp) -> Self {
        Self::GaveUp(why)
    }
}

impl From<Error> for Unmet {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

struct Scene {
    screen: Option<Screen>,
    printed: Option<Printed>,
}

impl Unmet {
    pub(crate) fn explain(
        self,
        pane: PaneId,
        expected: impl Display,
        screen: Option<Screen>,
        printed: Option<Printed>,
    ) -> Error {
        let error = match self {
            Self::GaveUp(GaveUp::TimedOut(limit)) => {
                Error::new(ErrorKind::Timeout, format!("pane {pane} timed out after {limit:?}"))
            }
            Self::GaveUp(GaveUp::Cancelled) => {
                Error::new(ErrorKind::Cancelled, format!("the wait on pane {pane} was cancelled"))
            }
            Self::Died => Error::new(ErrorKind::PaneUnavailable, format!("pane {pane} has died")),
            Self::Failed(error) => error,
        };
        let mut appendix = format!("\nexpected: {expected}");
        if let Some(screen) = &screen {
            let ((cols, rows), (x, y)) = (screen.size(), screen.cursor());
            let _ = write!(appendix, "\nscreen ({cols}x{rows}, cursor at {x},{y}):");
            for row in screen.text().split('\n') {
                let _ = write!(appendix, "\n  |{row}");
            }
        }
        error.with_appendix(appendix).with_detail(Scene { screen, printed })
    }
}

impl Error {
    /// What the pane last showed, if this is the error of a wait, a run or a message. The last two
    /// have it only if the client's policy allows `screen`.
    pub fn screen(&self) -> Option<&Screen> {
        self.detail::<Scene>()?.screen.as_ref()
    }

    /// What had been printed, if this is the error of a wait for output or of a run that had begun.
    pub fn printed(&self) -> Option<&Printed> {
        self.detail::<Scene>()?.printed.as_ref()
    }
}
