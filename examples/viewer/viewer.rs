//! The viewer's state, and the loop that keeps it.

use std::collections::HashMap;
use std::num::NonZeroU16;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, at, never, select_biased, unbounded};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event};
use tmux_control::mirror::{SessionNode, WindowNode};
use tmux_control::{Change, Client, ErrorKind, Mirror, MirrorOptions, PaneId, Pending, Topology};

use crate::{Result, draw};

const HISTORY: usize = 2000;
/// During a flood, drawing more often than this would only slow the emulators.
const FRAME: Duration = Duration::from_millis(16);

pub struct Viewer {
    pub client: Client,
    mirror: Mirror,
    observe: bool,
    pub topology: Arc<Topology>,
    pub terminals: HashMap<PaneId, vt100::Parser>,
    /// Why the link is down, while it is.
    pub outage: Option<String>,
    /// What went wrong with the last key.
    pub notice: Option<String>,
    pub after_prefix: bool,
    /// Where typing goes until the mirror has caught up with a change of focus made here.
    pub expected_focus: Option<(PaneId, Instant)>,
    /// Input is never waited for, so that typing keeps its pace on a slow link.
    pub unconfirmed: Sender<Pending<()>>,
    failures: Receiver<tmux_control::Error>,
    pub farewell: Option<String>,
}

impl Viewer {
    pub fn new(client: Client, observe: bool) -> Result<Self> {
        let mirror = client.mirror_with(MirrorOptions::new().history(HISTORY).reconnect(true))?;
        let ((unconfirmed, sent), (failed, failures)) = (unbounded::<Pending<()>>(), unbounded());
        thread::spawn(move || {
            sent.iter().filter_map(|input| input.wait().err()).try_for_each(|it| failed.send(it))
        });
        Ok(Self {
            client,
            topology: mirror.topology(),
            mirror,
            observe,
            terminals: HashMap::new(),
            outage: None,
            notice: None,
            after_prefix: false,
            expected_focus: None,
            unconfirmed,
            failures,
            farewell: None,
        })
    }

    /// Returns why it ended.
    pub fn run(mut self, terminal: &mut DefaultTerminal) -> Result<String> {
        let (typed, events) = unbounded();
        thread::spawn(move || while typed.send(event::read()).is_ok() {});
        let size = terminal.size()?;
        self.resize(size.width, size.height)?;

        let (mut drawn, mut frame) = (Instant::now(), Some(at(Instant::now())));
        loop {
            select_biased! {
                recv(events) -> event => match event?? {
                    Event::Resize(cols, rows) => self.resize(cols, rows)?,
                    event => self.act_on(event, terminal.get_frame().area()),
                },
                recv(frame.as_ref().unwrap_or(&never())) -> _ => {
                    terminal.draw(|frame| draw::viewer(&self, frame))?;
                    (drawn, frame) = (Instant::now(), None);
                    continue;
                },
                recv(self.failures) -> failure => self.notice = Some(failure?.to_string()),
                recv(self.mirror) -> change => self.apply(change?),
            }
            if let Some(farewell) = self.farewell {
                return Ok(farewell);
            }
            frame.get_or_insert_with(|| at(drawn + FRAME));
        }
    }

    /// The last row holds the tabs.
    fn resize(&self, cols: u16, rows: u16) -> Result<()> {
        if !self.observe {
            self.mirror.set_size(cols.max(1), rows.max(2) - 1)?;
        }
        Ok(())
    }

    fn apply(&mut self, change: Change) {
        match change {
            Change::Seed { pane, cols, rows, bytes, .. } => {
                // vt100 cannot place a wide character in a single column.
                let size = |cells: u16| NonZeroU16::MIN.saturating_add(cells - 1);
                let mut terminal = vt100::Parser::new(size(rows), size(cols.max(2)), HISTORY);
                terminal.process(&bytes);
                let place = self.terminals.get(&pane).map_or(0, |old| old.screen().scrollback());
                terminal.screen_mut().set_scrollback(place);
                self.terminals.insert(pane, terminal);
            }
            Change::Output { pane, bytes, .. } => {
                self.terminals.entry(pane).and_modify(|terminal| terminal.process(&bytes));
                return;
            }
            Change::PaneRemoved { pane } => drop(self.terminals.remove(&pane)),
            Change::Disconnected { reason } if reason.kind() != ErrorKind::NotFound => {
                self.outage = Some(reason.to_string());
            }
            Change::Disconnected { .. } => self.farewell = Some("the session has ended".into()),
            Change::Closed { reason } => self.farewell = Some(reason.to_string()),
            Change::Reconnected { client, .. } => {
                (self.client, self.outage, self.notice) = (client, None, None);
                self.expected_focus = None;
            }
            _ => {}
        }
        self.topology = self.mirror.topology();
    }

    pub fn session(&self) -> Option<&SessionNode> {
        self.topology.sessions.get(&self.topology.attached?)
    }

    pub fn window(&self) -> Option<&WindowNode> {
        self.topology.windows.get(&self.session()?.active?)
    }

    /// The panes on show, from back to front.
    pub fn visible_panes(&self) -> Vec<PaneId> {
        let Some(window) = self.window() else { return Vec::new() };
        let shown = |pane: &PaneId| !window.zoomed || window.active == Some(*pane);
        let mut panes: Vec<_> = window.panes.iter().copied().filter(shown).collect();
        panes.sort_by_key(|&pane| (self.floats(pane), window.active == Some(pane)));
        panes
    }

    pub fn floats(&self, pane: PaneId) -> bool {
        let layout = self.window().and_then(|window| window.layout.as_ref());
        let content = tmux_control::protocol::Content::Pane(pane);
        layout.is_some_and(|layout| layout.floating.iter().any(|cell| cell.content == content))
    }
}
