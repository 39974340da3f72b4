//! Asks tmux how a pane is, and what it shows.

use bstr::ByteSlice;

use super::Screen;
use crate::command::{Access, Answer, Line, Operation, Plan, Slot, Spec, Step, catalogue};
use crate::id::decimal;
use crate::{Error, PaneId, Result, SessionId, Version};

const VITALS: &str = "#{session_id} #{pane_pid} #{pane_dead} #{?#{==:#{remain-on-exit},off},0,1} \
                      #{pane_width} #{cursor_x} #{cursor_y} #{cursor_flag}";

#[derive(Clone, Copy)]
pub(super) struct Vitals {
    pub(super) session: SessionId,
    pub(super) pid: u32,
    pub(super) dead: bool,
    /// The pane would outlast its program, and then tmux tells nobody of the death.
    pub(super) remains: bool,
}

/// Reads a pane's vitals and, if asked, its screen at the same instant.
pub(super) struct Look {
    pub(super) pane: PaneId,
    pub(super) within: Option<SessionId>,
    pub(super) screen: bool,
}

impl Operation for Look {
    type Output = (Vitals, Screen);

    const SPEC: &'static Spec = &catalogue::SCREEN;

    fn plan(&self, _: Version) -> Result<Plan> {
        let slot = Slot::new(self.pane, Access::Read).within(self.within);
        let vitals = Step::new("display-message").target(slot).flag("-p").data(VITALS);
        let screen = Step::new("capture-pane").target(slot).flag("-peN").unruly();
        Ok(Line::from(vitals).then(self.screen.then_some(screen)).into())
    }

    fn decode(self, answer: Answer) -> Result<Self::Output> {
        let version = answer.version;
        let reply = answer.reply()?;
        let read = || {
            let (vitals, capture) = reply.bytes().split_once_str("\n")?;
            let fields: Vec<_> = vitals.split_str(" ").collect();
            let [session, pid, dead, remains, cols, x, y, visible] = fields[..] else {
                return None;
            };
            let vitals = Vitals {
                session: SessionId::from_bytes(session)?,
                pid: decimal(pid).unwrap_or(0),
                dead: dead == b"1",
                remains: remains == b"1",
            };
            let cursor = (decimal(x)?, decimal(y)?);
            Some((vitals, Screen::new(capture, decimal(cols)?, cursor, visible == b"1", version)))
        };
        read().ok_or_else(|| Error::protocol("tmux did not describe the pane"))
    }
}
