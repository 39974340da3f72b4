//! The commands that read a topology, and watch for changes that tmux does not announce.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use nix::sys::signal::Signal;

use super::{PaneNode, Topology};
use crate::command::row::{Cells, Row, row};
use crate::command::{Answer, Plan, Spec, Step, catalogue};
use crate::protocol::Layout;
use crate::{Operation, PaneId, Result, SessionId, Version, WindowId};

row! {
    /// A pane with its window and session, so that a policy need only hide whole rows.
    struct PaneRow {
        session: SessionId = parse "#{session_id}",
        session_name: String = name "#{q:session_name}",
        window: WindowId = parse "#{window_id}",
        index: u32 = parse "#{window_index}",
        window_active: bool = flag "#{window_active}",
        window_name: String = name "#{q:window_name}",
        window_cols: u16 = parse "#{window_width}",
        window_rows: u16 = parse "#{window_height}",
        zoomed: bool = flag "#{window_zoomed_flag}",
        layout: Option<Layout> = optional "#{?pane_active,#{window_layout},}",
        pane: PaneId = parse "#{pane_id}",
        active: bool = flag "#{pane_active}",
        x: i32 = parse "#{pane_left}",
        y: i32 = parse "#{pane_top}",
        cols: u16 = parse "#{pane_width}",
        rows: u16 = parse "#{pane_height}",
        title: String = title "#{q:pane_title}",
        pid: i64 = parse "#{pane_pid}",
        dead: bool = flag "#{pane_dead}",
        code: Option<i32> = optional "#{pane_dead_status}",
        signal: String = text "#{pane_dead_signal}",
    }
}

/// Text that changes whenever the listing would. It holds no line end, and nobody reads it.
const DIGEST: &str = "#{S:#{session_id}#{s/\n//:session_name}\
    #{W:#{window_id} #{window_index}#{window_active}#{window_zoomed_flag}#{window_layout}#{s/\n//:window_name}\
    #{P:#{pane_id} #{pane_top} #{pane_width} #{pane_height} #{pane_pid} #{pane_active}\
    #{pane_dead}#{pane_dead_status}#{pane_title}}}}";

pub(super) struct Listing;

impl Operation for Listing {
    type Output = Topology;
    const SPEC: &'static Spec = &catalogue::MIRROR;

    fn plan(&self, _: Version) -> Result<Plan> {
        Ok(Step::new("list-panes").flag("-a").rows(PaneRow::FORMAT).into())
    }

    fn decode(self, answer: Answer) -> Result<Topology> {
        let mut topology = Topology::default();
        Cells::all::<PaneRow>(answer)?.into_iter().for_each(|row| row.add_to(&mut topology));
        for window in topology.windows.values_mut() {
            let shown =
                |layout: &Layout| layout.panes().all(|it| topology.panes.contains_key(&it.0));
            window.layout = window.layout.take().filter(shown);
        }
        Ok(topology)
    }
}

impl PaneRow {
    fn add_to(self, topology: &mut Topology) {
        let status = self.status();
        let Self { window, x, y, cols, rows, title, dead, .. } = self;
        let session = topology.sessions.entry(self.session).or_default();
        session.name = self.session_name;
        session.windows.insert(self.index, window);
        session.active = self.window_active.then_some(window).or(session.active);

        let pid = self.pid.try_into().unwrap_or(0);
        let pane = PaneNode { window, x, y, cols, rows, title, pid, dead, status };
        // A linked window is listed once for each of its places.
        if topology.panes.insert(self.pane, pane).is_none() {
            let node = topology.windows.entry(window).or_default();
            (node.name, node.zoomed) = (self.window_name, self.zoomed);
            (node.cols, node.rows) = (self.window_cols, self.window_rows);
            node.panes.push(self.pane);
            if self.active {
                (node.active, node.layout) = (Some(self.pane), self.layout);
            }
        }
    }

    /// tmux gives a signal's name where the C library has one, and its number elsewhere.
    fn status(&self) -> Option<ExitStatus> {
        let named = || format!("SIG{}", self.signal.to_uppercase()).parse::<Signal>().ok();
        let signal = || self.signal.parse().ok().or_else(|| named().map(|signal| signal as i32));
        let raw = self.code.map(|code| code << 8).or_else(signal);
        raw.filter(|_| self.dead).map(ExitStatus::from_raw)
    }
}

/// Subscribes to the digest through a window of the attached session, or with none, unsubscribes.
///
/// A subscription to the session or to all panes would crash tmux before 3.7, if the session ended.
pub(super) struct Watch {
    pub(super) name: String,
    pub(super) window: Option<WindowId>,
}

impl Operation for Watch {
    type Output = ();
    const SPEC: &'static Spec = &catalogue::MIRROR;

    fn plan(&self, _: Version) -> Result<Plan> {
        let what = self.window.map(|window| format!(":{window}:{DIGEST}")).unwrap_or_default();
        Ok(Step::new("refresh-client").option("-B", format!("{}{what}", self.name)).into())
    }

    fn decode(self, answer: Answer) -> Result<()> {
        answer.done()
    }
}
