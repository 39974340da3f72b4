//! Keys, pastes and the mouse.

use std::time::{Duration, Instant};

use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind as Mouse,
};
use ratatui::layout::{Position, Rect};
use tmux_control::command::{Paste, Press, SelectPane, SelectWindow, SendBytes, ZoomPane};
use tmux_control::{Direction, Key, NewWindow, Operation, PaneId, Result, Split};
use vt100::{MouseProtocolEncoding, MouseProtocolMode};

use crate::draw;
use crate::viewer::Viewer;

const PREFIX: Key = Key::ctrl('b');
pub const HELP: &str = "C-b then: c new, n p 0-9 window, % \" split, arrows pane, z zoom, \
                        PgUp PgDn scroll, q leave copy mode, d quit";

/// How long the mirror may take to report a change of focus.
const FOCUS_LAG: Duration = Duration::from_secs(2);

impl Viewer {
    pub fn act_on(&mut self, event: Event, area: Rect) {
        let shown = self.window().and_then(|window| window.active);
        self.expected_focus.take_if(|(pane, at)| shown == Some(*pane) || at.elapsed() > FOCUS_LAG);
        let Some(pane) = self.expected_focus.map(|(pane, _)| pane).or(shown) else { return };
        let outcome = match event {
            Event::Key(key) => self.key(key, pane),
            Event::Paste(text) => return self.type_into(pane, Paste::new(pane, text)),
            Event::Mouse(mouse) => self.mouse(mouse, area),
            _ => Ok(()),
        };
        if let Err(error) = outcome {
            self.notice = Some(error.to_string());
        }
    }

    fn key(&mut self, event: KeyEvent, pane: PaneId) -> Result<()> {
        let Some(key) = tmux_key(event) else { return Ok(()) };
        let after_prefix = self.after_prefix;
        (self.after_prefix, self.notice) = (key == PREFIX && !after_prefix, None);
        match (after_prefix, key == PREFIX) {
            (true, false) => return self.command(event.code, pane),
            (false, true) => {}
            _ => self.type_into(pane, Press::new(pane, [key])),
        }
        Ok(())
    }

    fn command(&mut self, code: KeyCode, pane: PaneId) -> Result<()> {
        let (Some(session), Some(window)) = (self.topology.attached, self.window()) else {
            return Ok(());
        };
        let (page, zoomed) = (window.rows as isize / 2, window.zoomed);
        let split = |side| Split::new(side).of(pane).select();
        match code {
            KeyCode::Char('c') => self.refocus(NewWindow::new().in_session(session).select())?,
            KeyCode::Char('n') => self.refocus(SelectWindow::next(session))?,
            KeyCode::Char('p') => self.refocus(SelectWindow::previous(session))?,
            KeyCode::Char(digit @ '0'..='9') => self.open_tab(digit as u32 - '0' as u32)?,
            KeyCode::Char('%') => self.refocus(split(Direction::Right))?,
            KeyCode::Char('"') => self.refocus(split(Direction::Down))?,
            KeyCode::Left => self.refocus(SelectPane::beside(pane, Direction::Left))?,
            KeyCode::Right => self.refocus(SelectPane::beside(pane, Direction::Right))?,
            KeyCode::Up => self.refocus(SelectPane::beside(pane, Direction::Up))?,
            KeyCode::Down => self.refocus(SelectPane::beside(pane, Direction::Down))?,
            KeyCode::Char('z') => self.refocus(ZoomPane::new(pane, !zoomed))?,
            KeyCode::Char('q') => self.client.pane(pane).leave_mode()?,
            KeyCode::PageUp => self.scroll(pane, page),
            KeyCode::PageDown => self.scroll(pane, -page),
            KeyCode::Char('d') => self.farewell = Some("detached".into()),
            _ => {}
        }
        Ok(())
    }

    /// Waits for the command, so that keys typed ahead reach the pane that it selects.
    fn refocus(&mut self, command: impl Operation) -> Result<()> {
        let client = self.client.with_timeout(FOCUS_LAG);
        client.call(command)?;
        let active = client.session_by_id(client.attached_session()).active_pane()?;
        self.expected_focus = Some((active.id(), Instant::now()));
        Ok(())
    }

    fn open_tab(&mut self, index: u32) -> Result<()> {
        let window = self.session().and_then(|session| session.windows.get(&index).copied());
        match self.topology.attached.zip(window) {
            Some((session, window)) => self.refocus(SelectWindow::in_session(session, window)),
            None => Ok(()),
        }
    }

    fn type_into(&mut self, pane: PaneId, input: impl Operation<Output = ()>) {
        if self.outage.is_none() {
            self.scroll(pane, isize::MIN);
            let _ = self.unconfirmed.send(self.client.send(input));
        }
    }

    fn scroll(&mut self, pane: PaneId, rows: isize) {
        if let Some(screen) = self.terminals.get_mut(&pane).map(vt100::Parser::screen_mut) {
            screen.set_scrollback(screen.scrollback().saturating_add_signed(rows));
        }
    }

    fn mouse(&mut self, mouse: MouseEvent, area: Rect) -> Result<()> {
        let at = Position::new(mouse.column, mouse.row);
        let pressed = matches!(mouse.kind, Mouse::Down(_));
        let tab = draw::tabs(self, area).into_iter().find(|tab| tab.area.contains(at));
        if let Some(tab) = tab.filter(|_| pressed) {
            return self.open_tab(tab.index);
        }
        let under = |pane: &PaneId| draw::place(&self.topology.panes[pane]).contains(at);
        let Some(pane) = self.visible_panes().into_iter().rfind(under) else { return Ok(()) };
        if pressed && self.window().is_some_and(|window| window.active != Some(pane)) {
            self.refocus(SelectPane::new(pane))?;
        }
        let node = &self.topology.panes[&pane];
        let within = (i32::from(at.x) - node.x + 1, i32::from(at.y) - node.y + 1);
        let screen = self.terminals.get(&pane).map(vt100::Parser::screen);
        match (screen.and_then(|screen| mouse_report(screen, mouse.kind, within)), mouse.kind) {
            (Some(report), _) => self.type_into(pane, SendBytes::new(pane, report)),
            (None, Mouse::ScrollUp) => self.scroll(pane, 3),
            (None, Mouse::ScrollDown) => self.scroll(pane, -3),
            (None, _) => {}
        }
        Ok(())
    }
}

/// tmux encodes the key, since it knows the program's modes.
fn tmux_key(event: KeyEvent) -> Option<Key> {
    let held = |modifier| event.modifiers.contains(modifier);
    let mut key = match event.code {
        // crossterm names the control characters after `C-z` by the digits that also type them.
        KeyCode::Char(digit @ '4'..='7') if held(KeyModifiers::CONTROL) => {
            Key::char((digit as u8 - b'4' + b'\\').into())
        }
        KeyCode::Char(character) => Key::char(character),
        KeyCode::F(number) => format!("F{number}").parse().ok()?,
        KeyCode::BackTab => Key::Tab,
        named => format!("{named:?}").parse().ok()?,
    };
    if held(KeyModifiers::CONTROL) {
        key = key.with_ctrl();
    }
    if held(KeyModifiers::ALT) {
        key = key.with_alt();
    }
    let shifted = held(KeyModifiers::SHIFT) && !matches!(event.code, KeyCode::Char(_));
    Some(if shifted { key.with_shift() } else { key })
}

/// What a terminal would send to a program that has asked for the mouse.
fn mouse_report(screen: &vt100::Screen, kind: Mouse, (x, y): (i32, i32)) -> Option<Vec<u8>> {
    use MouseProtocolMode::{AnyMotion, ButtonMotion};
    // crossterm counts left, right, middle.
    let number = |button| [0, 2, 1][button as usize];
    let code = match (kind, screen.mouse_protocol_mode()) {
        (_, MouseProtocolMode::None) => return None,
        (Mouse::Down(button) | Mouse::Up(button), _) => number(button),
        (Mouse::Drag(button), ButtonMotion | AnyMotion) => number(button) + 32,
        (Mouse::Moved, AnyMotion) => 35,
        (Mouse::ScrollUp, _) => 64,
        (Mouse::ScrollDown, _) => 65,
        _ => return None,
    };
    let released = matches!(kind, Mouse::Up(_));
    if screen.mouse_protocol_encoding() == MouseProtocolEncoding::Sgr {
        return Some(format!("\x1b[<{code};{x};{y}{}", if released { 'm' } else { 'M' }).into());
    }
    let numbers = [if released { 3 } else { code }, x, y].map(|it| u8::try_from(it + 32).ok());
    b"\x1b[M".map(Some).into_iter().chain(numbers).collect()
}
