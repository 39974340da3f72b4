//! Tabs, borders and panes.

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Modifier, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Widget};
use tmux_control::PaneId;
use tmux_control::mirror::{PaneNode, WindowNode};

use crate::input::HELP;
use crate::viewer::Viewer;

const BAR: Style = Style::new().fg(Color::Indexed(252)).bg(Color::Indexed(238));

pub struct Tab {
    pub index: u32,
    pub area: Rect,
    label: Span<'static>,
}

pub fn viewer(viewer: &Viewer, frame: &mut Frame<'_>) {
    let Some(bar) = frame.area().rows().next_back() else { return };
    if let Some(window) = viewer.window() {
        let area = Rect::new(0, 0, window.cols.min(bar.width), window.rows.min(bar.y));
        borders(viewer, window, area, frame.buffer_mut());
        for id in viewer.visible_panes() {
            pane(viewer, id, window.active == Some(id), area, frame);
        }
    }
    status(viewer, bar, frame);
}

/// The part of the window that a pane covers.
pub fn place(pane: &PaneNode) -> Rect {
    let span = |start: i32, cells: u16| {
        (start.max(0) as u16, (i32::from(cells) + start.min(0)).max(0) as u16)
    };
    let ((x, width), (y, height)) = (span(pane.x, pane.cols), span(pane.y, pane.rows));
    Rect { x, y, width, height }
}

fn with_border(area: Rect) -> Rect {
    let (x, y) = (area.x.saturating_sub(1), area.y.saturating_sub(1));
    Rect::new(x, y, area.right() + 1 - x, area.bottom() + 1 - y)
}

/// A border is whatever no tiled pane covers, joined up with the borders next to it.
fn borders(viewer: &Viewer, window: &WindowNode, area: Rect, buffer: &mut Buffer) {
    const BY_NEIGHBOURS: [char; 16] =
        ['│', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];
    let place = |pane: PaneId| place(&viewer.topology.panes[&pane]);
    let tiled = viewer.visible_panes().into_iter().filter(|&pane| !viewer.floats(pane));
    let (tiles, active): (Vec<_>, _) = (tiled.map(place).collect(), window.active.map(place));
    let is_border = |at: Position| area.contains(at) && !tiles.iter().any(|tile| tile.contains(at));
    for at @ Position { x, y } in area.positions().filter(|&at| is_border(at)) {
        let sides = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
        let joins =
            sides.iter().fold(0, |bits, &side| bits << 1 | usize::from(is_border(side.into())));
        let lit = active.is_some_and(|active| with_border(active).contains(at));
        buffer[at].set_char(BY_NEIGHBOURS[joins]).set_fg(border_colour(lit));
    }
}

fn border_colour(active: bool) -> Color {
    if active { Color::Green } else { Color::DarkGray }
}

fn pane(viewer: &Viewer, id: PaneId, active: bool, window: Rect, frame: &mut Frame<'_>) {
    let node = &viewer.topology.panes[&id];
    let area = place(node).intersection(window);
    if viewer.floats(id) {
        let border = Block::bordered().style(Style::reset().fg(border_colour(active)));
        frame.render_widget(border, with_border(area).intersection(window));
    }
    let Some(screen) = viewer.terminals.get(&id).map(vt100::Parser::screen) else { return };
    for at in area.positions() {
        let target = &mut frame.buffer_mut()[at];
        target.reset();
        let (row, column) = (i32::from(at.y) - node.y, i32::from(at.x) - node.x);
        if let Some(cell) = screen.cell(row as u16, column as u16) {
            target.set_style(style(cell));
            if cell.has_contents() {
                target.set_symbol(cell.contents());
            }
        }
    }

    let (row, column) = screen.cursor_position();
    let x = node.x + i32::from(column.min(node.cols - 1));
    let cursor = Position::new(x as u16, (node.y + i32::from(row)) as u16);
    if screen.scrollback() > 0 {
        let mark = format!("[{}/{}]", screen.scrollback(), screen.scrollback_len());
        Line::from(mark.black().on_yellow()).right_aligned().render(area, frame.buffer_mut());
    } else if active && !screen.hide_cursor() && area.contains(cursor) {
        frame.set_cursor_position(cursor);
    }
}

fn style(cell: &vt100::Cell) -> Style {
    let colour = |colour| match colour {
        vt100::Color::Default => Color::Reset,
        vt100::Color::Idx(index) => Color::Indexed(index),
        vt100::Color::Rgb(red, green, blue) => Color::Rgb(red, green, blue),
    };
    let modifiers = [
        (cell.bold(), Modifier::BOLD),
        (cell.dim(), Modifier::DIM),
        (cell.italic(), Modifier::ITALIC),
        (cell.underline(), Modifier::UNDERLINED),
        (cell.inverse(), Modifier::REVERSED),
    ];
    // vt100 leaves attributes on an erased cell, where terminals show only the background.
    let modifiers = modifiers.into_iter().filter(|(on, _)| *on && cell.has_contents());
    let style = Style::new().fg(colour(cell.fgcolor())).bg(colour(cell.bgcolor()));
    style.add_modifier(modifiers.map(|(_, modifier)| modifier).collect())
}

/// The tabs in the last row of `area`, shifted left if the current one would not fit.
pub fn tabs(viewer: &Viewer, area: Rect) -> Vec<Tab> {
    let Some(session) = viewer.session() else { return Vec::new() };
    let (mut labels, mut current_end, mut end) = (Vec::new(), 0, 0);
    for (&index, id) in &session.windows {
        let window = &viewer.topology.windows[id];
        let zoom = if window.zoomed { " (zoomed)" } else { "" };
        let mut label = Span::styled(format!(" {index} {}{zoom} ", window.name), BAR);
        let start = end;
        end += label.width();
        if session.active == Some(*id) {
            (label, current_end) = (label.black().on_green().bold(), end);
        }
        labels.push((index, start, label));
    }
    let shift = current_end.saturating_sub(area.width.into());
    let tab = |(index, start, label): (u32, usize, Span<'static>)| {
        let x = start.checked_sub(shift)?.try_into().ok()?;
        let place = Rect::new(x, area.bottom().checked_sub(1)?, label.width() as u16, 1);
        Some(Tab { index, area: place.intersection(area), label })
    };
    labels.into_iter().filter_map(tab).collect()
}

fn status(viewer: &Viewer, bar: Rect, frame: &mut Frame<'_>) {
    let outage = viewer.outage.as_ref().map(|reason| format!("reconnecting: {reason}"));
    let help = viewer.after_prefix.then(|| HELP.to_owned());
    if let Some(message) = outage.or(viewer.notice.clone()).or(help) {
        return frame.render_widget(Line::from(message).black().on_yellow(), bar);
    }
    let session = viewer.session().map_or("", |session| &session.name);
    frame.render_widget(
        Line::styled(format!("{session} · C-b for keys "), BAR).right_aligned(),
        bar,
    );
    for tab in tabs(viewer, bar) {
        frame.render_widget(tab.label, tab.area);
    }
}
