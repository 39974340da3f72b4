//! A front end with no display.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU16;
use std::time::{Duration, Instant};

use tmux_control::{Change, Client, Mirror, MirrorOptions, PaneId};

use crate::support::{PATIENCE, ask};

pub struct Front {
    pub mirror: Mirror,
    pub panes: HashMap<PaneId, Replica>,
    /// Every change but content.
    pub changes: Vec<Change>,
    /// Panes whose output is only counted, since an emulator without optimisation is slow.
    pub floods: HashSet<PaneId>,
}

pub struct Replica {
    pub terminal: vt100::Parser,
    /// Each seed, with the output that followed it.
    pub runs: Vec<Vec<u8>>,
    pub output: usize,
}

pub fn emulator(cols: u16, rows: u16) -> vt100::Parser {
    let size = |cells| NonZeroU16::new(cells).unwrap();
    vt100::Parser::new(size(rows), size(cols), 100_000)
}

impl Front {
    pub fn of(client: &Client) -> Self {
        Self::with(client, MirrorOptions::new())
    }

    pub fn with(client: &Client, options: MirrorOptions) -> Self {
        let mirror = client.mirror_with(options).unwrap();
        Self { mirror, panes: HashMap::new(), changes: Vec::new(), floods: HashSet::new() }
    }

    fn take(&mut self, change: Change) {
        match change {
            Change::Seed { pane, cols, rows, bytes, .. } => {
                let mut runs = self.panes.remove(&pane).map_or(Vec::new(), |old| old.runs);
                let mut terminal = emulator(cols, rows);
                if !self.floods.contains(&pane) {
                    terminal.process(&bytes);
                }
                runs.push(bytes);
                self.panes.insert(pane, Replica { terminal, runs, output: 0 });
            }
            Change::Output { pane, bytes, .. } => {
                let replica = self.panes.get_mut(&pane).expect("output comes after a seed");
                replica.output += bytes.len();
                if !self.floods.contains(&pane) {
                    replica.terminal.process(&bytes);
                    replica.runs.last_mut().unwrap().extend(bytes);
                }
            }
            Change::PaneRemoved { pane } => {
                self.panes.remove(&pane);
                self.changes.push(change);
            }
            _ => self.changes.push(change),
        }
    }

    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !done(self) {
            match self.mirror.recv_deadline(deadline) {
                Ok(change) if Instant::now() < deadline => self.take(change),
                _ => panic!("gave up after {:?}\n{:?}", self.changes, self.screens()),
            }
        }
    }

    fn screens(&self) -> Vec<(PaneId, String)> {
        self.panes.keys().map(|&pane| (pane, self.text(pane))).collect()
    }

    /// The first change for which `pick` gives something. It and those before it are forgotten.
    #[track_caller]
    pub fn next<T>(&mut self, pick: impl Fn(&Change) -> Option<T>) -> T {
        self.until(|front| front.changes.iter().any(|change| pick(change).is_some()));
        let at = self.changes.iter().position(|change| pick(change).is_some()).unwrap();
        pick(&self.changes.drain(..=at).next_back().unwrap()).unwrap()
    }

    pub fn seeds(&self, pane: PaneId) -> usize {
        self.panes.get(&pane).map_or(0, |replica| replica.runs.len())
    }

    pub fn screen(&self, pane: PaneId) -> &vt100::Screen {
        self.panes[&pane].terminal.screen()
    }

    pub fn text(&self, pane: PaneId) -> String {
        self.panes.get(&pane).map_or(String::new(), |it| it.terminal.screen().contents())
    }

    #[track_caller]
    pub fn until_seeded(&mut self, pane: PaneId) {
        self.until(|front| front.seeds(pane) > 0);
    }

    #[track_caller]
    pub fn until_shown(&mut self, pane: PaneId, text: &str) {
        self.until(|front| front.text(pane).contains(text));
    }

    /// Takes changes until none has come for longer than the mirror waits before a last seed.
    pub fn until_quiet(&mut self) {
        while let Ok(change) = self.mirror.recv_timeout(Duration::from_millis(350)) {
            self.take(change);
        }
    }

    /// Fails unless each emulator comes to rest equal to tmux's own screen, cell by cell.
    #[track_caller]
    pub fn assert_exact(&mut self, client: &Client, panes: &[PaneId]) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.until_quiet();
            let Some(fault) = panes.iter().find_map(|&pane| self.difference(client, pane)) else {
                return;
            };
            assert!(Instant::now() < deadline, "{fault}");
        }
    }

    fn difference(&self, client: &Client, pane: PaneId) -> Option<String> {
        let Some(ours) = self.panes.get(&pane).map(|replica| replica.terminal.screen()) else {
            return Some(format!("{pane} has no seed"));
        };
        let format = "#{pane_height} #{pane_width} #{cursor_y} #{cursor_x} #{alternate_on}";
        let said =
            ask(client, &format!("display -p -t {pane} '{format}' ; capturep -peN -t {pane}"));
        let (state, rows) = said.split_once('\n').unwrap();
        let ((height, width), (y, x)) = (ours.size(), ours.cursor_position());
        let our_state = format!("{height} {width} {y} {x} {}", u8::from(ours.alternate_screen()));
        if our_state != state {
            return Some(format!("{pane} is at {our_state}, not {state}:\n{}", ours.contents()));
        }
        let mut theirs = emulator(width.get(), height.get());
        for (y, row) in rows.split('\n').enumerate() {
            theirs.process(format!("\x1b[{}H{row}", y + 1).as_bytes());
        }
        let theirs = theirs.screen();
        let mut cells = (0..height.get()).flat_map(|y| (0..width.get()).map(move |x| (y, x)));
        let (y, x) = cells.find(|&(y, x)| look(ours, y, x) != look(theirs, y, x))?;
        let (got, wanted) = (look(ours, y, x), look(theirs, y, x));
        Some(format!("{pane} at {y},{x}: {got}, not {wanted}\n{}\n--\n{rows}", ours.contents()))
    }
}

/// All that shows of a cell. An erased cell shows only its background.
fn look(screen: &vt100::Screen, y: u16, x: u16) -> String {
    let cell = screen.cell(y, x).unwrap();
    let marks = (cell.underline(), cell.inverse());
    if !cell.has_contents() || (cell.contents() == " " && marks == (false, false)) {
        return format!("{:?}", cell.bgcolor());
    }
    let font = (cell.bold(), cell.dim(), cell.italic());
    format!("{:?}", (cell.contents(), cell.fgcolor(), cell.bgcolor(), marks, font))
}
