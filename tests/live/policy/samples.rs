//! A call of every operation, with each of its targets drawn from a source.

use std::fmt::Debug;
use std::time::Duration;

use tmux_control::command::*;
use tmux_control::{Client, Operation, Pane, PaneId, Result, SessionId, Until, WindowId};

use super::Place;

pub struct Probe<'a> {
    pub client: &'a Client,
    pub draw: &'a mut dyn FnMut() -> Place,
    /// Only asks for the verdict.
    pub dry: bool,
}

impl Probe<'_> {
    fn session(&mut self) -> SessionId {
        (self.draw)().session
    }

    fn window(&mut self) -> WindowId {
        (self.draw)().window
    }

    fn pane(&mut self) -> PaneId {
        (self.draw)().pane
    }

    fn handle(&mut self) -> Pane {
        self.client.pane(self.pane())
    }

    fn call<O: Operation<Output: Debug>>(&self, name: &str, operation: O) -> Result<String> {
        assert_eq!(O::SPEC.name(), name);
        match self.dry {
            true => self.client.check(&operation).map(|()| String::new()),
            false => self.client.call(operation).map(|output| format!("{output:?}")),
        }
    }
}

/// An operation's name, and a call that gives its output as text.
pub type Sample = (&'static str, fn(&mut Probe<'_>) -> Result<String>);

macro_rules! commands {
    ($probe:ident: $($name:literal $operation:expr,)+) => {
        &[$(($name, |$probe| {
            let operation = $operation;
            $probe.call($name, operation)
        })),+]
    };
}

pub const COMMANDS: &[Sample] = commands! { p:
    "command" Command::script("list-panes -a"),
    "get_server" GetServer,
    "get_session" GetSession(p.session()),
    "get_window" GetWindow(p.window().into()),
    "get_window" GetWindow(p.pane().into()),
    "get_pane" GetPane(p.pane().into()),
    "get_pane" GetPane(p.session().into()),
    "get_tree" GetTree,
    "find_session" FindSession::named(if p.session().number() == 0 { super::SECRET } else { "x" }),
    "find_window" FindWindow::named(p.session(), "name"),
    "list_sessions" ListSessions,
    "list_windows" ListWindows::all(),
    "list_windows" ListWindows::of(p.session()),
    "list_panes" ListPanes::all(),
    "list_panes" ListPanes::of(p.session()),
    "list_panes" ListPanes::of(p.window()),
    "list_clients" ListClients,
    "list_fields" ListFields::of(p.pane(), [Field::PaneTitle]),
    "list_fields" ListFields::panes_of(p.window(), [Field::PaneTitle]),
    "capture_pane" Capture::history(p.pane()),
    "get_option" GetOption::new(p.pane(), "@note"),
    "get_option" GetOption::new(p.window(), "@note"),
    "get_option" GetOption::new(p.session(), "@note"),
    "list_options" ListOptions::new(p.pane()),
    "list_hooks" ListHooks(p.session().into()),
    "list_environment" ListEnvironment(Some(p.session())),
    "list_environment" ListEnvironment(None),
    "get_buffer" GetBuffer::named("copied"),
    "list_buffers" ListBuffers,
    "subscribe" Subscribe::field("title", p.pane(), Field::PaneTitle),
    "subscribe" Subscribe::field("name", p.window(), Field::WindowName),
    "unsubscribe" Unsubscribe::named("title"),
    "rename_session" RenameSession::new(p.session(), "renamed"),
    "rename_window" RenameWindow::new(p.window(), "name"),
    "set_pane_title" SetPaneTitle::new(p.pane(), "títle"),
    "select_window" SelectWindow::new(p.window()),
    "select_window" SelectWindow::in_session(p.session(), p.window()),
    "select_window" SelectWindow::next(p.session()),
    "select_pane" SelectPane::new(p.pane()),
    "select_pane" SelectPane::beside(p.pane(), Direction::Down),
    "select_layout" SelectLayout::new(p.window(), Arrangement::EvenHorizontal),
    "resize_window" ResizeWindow::new(p.window(), 90, 30),
    "resize_pane" ResizePane::by(p.pane(), Direction::Up, 2),
    "zoom_pane" ZoomPane::new(p.pane(), true),
    "swap_window" SwapWindow(p.window(), p.window()),
    "swap_pane" SwapPane(p.pane(), p.pane()),
    "move_window" MoveWindow::new(p.window(), p.session()),
    "move_window" MoveWindow::new(p.window(), p.session()).out_of(p.session()).index(20),
    "link_window" LinkWindow::new(p.window(), p.session()),
    "unlink_window" UnlinkWindow(p.window(), p.session()),
    "join_pane" JoinPane::new(p.pane(), Direction::Right, p.pane()),
    "break_pane" BreakPane::new(p.pane(), p.session()),
    "leave_mode" LeaveMode(p.pane()),
    "set_option" SetOption::new(p.pane(), "allow-rename", "on"),
    "set_option" SetOption::new(p.window(), "mode-keys", "vi"),
    "set_option" SetOption::new(p.session(), "history-limit", "50"),
    "set_option" SetOption::new(Scope::Global, "base-index", "3"),
    "set_status" SetStatus::left(p.session(), "text"),
    "set_mouse" SetMouse(Some(p.session()), true),
    "set_mouse" SetMouse(None, true),
    "set_buffer" SetBuffer::new("copied", "text"),
    "set_client_size" SetClientSize::new(50, 12),
    "switch_client" SwitchClient(p.session()),
    "pause_output" PauseOutput(p.pane()),
    "resume_output" ResumeOutput(p.pane()),
    "signal_channel" SignalChannel::named("channel"),
    "wait_for_channel" WaitForChannel::named("channel"),
    "new_session" NewSession::new(),
    "new_window" NewWindow::new().in_session(p.session()).dir("/"),
    "split_pane" Split::new(Direction::Right).of(p.pane()),
    "ensure_workspace" Workspace::named("work").window(NewWindow::named("window")),
    "respawn_window" RespawnWindow::new(p.window()).kill(),
    "respawn_pane" RespawnPane::new(p.pane()),
    "respawn_pane" RespawnPane::new(p.pane()).kill(),
    "send_bytes" SendBytes::new(p.pane(), [b':'; 100]),
    "send_text" SendText::new(p.pane(), ":"),
    "press" Press::new(p.pane(), [Key::Enter]),
    "paste" Paste::new(p.pane(), ":"),
    "synchronize_panes" SynchronizePanes(p.window(), true),
    "set_environment" SetEnvironment::new(p.session(), "NAME", "value"),
    "set_environment" SetEnvironment::new(None, "NAME", "value"),
    "set_hook" SetHook::new(p.session(), "alert-bell", Command::new("list-sessions")),
    "expand" Expand::new(Format::new("#{TOKEN}")).at(p.pane()),
    "kill_server" KillServer,
    "kill_session" KillSession(p.session()),
    "kill_window" KillWindow(p.window()),
    "kill_pane" KillPane(p.pane()),
    "clear_history" ClearHistory(p.pane()),
    "set_history_limit" SetHistoryLimit(Some(p.session()), 10),
    "delete_buffer" DeleteBuffer::named("copied"),
};

/// Long enough to begin. Whether a wait ends well is not what these calls are for.
const BRIEFLY: Duration = Duration::from_millis(50);

/// The operations that are methods, and cannot be [dry](Probe::dry).
pub const METHODS: &[Sample] = &[
    ("screen", |p| Ok(p.handle().screen()?.text())),
    ("last_output", |p| Ok(p.handle().last_output()?.unwrap_or_default())),
    ("events", |p| p.client.events().map(|_| String::new())),
    ("mirror", |p| Ok(format!("{:?}", p.client.mirror()?.topology()))),
    ("wait_for", |p| Ok(p.handle().wait_for(Until::gone("never"), BRIEFLY)?.text())),
    ("wait_for_output", |p| Ok(p.handle().wait_for_output("never", BRIEFLY)?.output().text())),
    ("read_since", |p| Ok(p.handle().output_cursor()?.to_string())),
    ("run", |p| Ok(p.handle().run(":", BRIEFLY)?.text())),
    ("send_message", |p| Ok(format!("{:?}", p.handle().send_message(":", BRIEFLY)?))),
];

pub fn all() -> impl Iterator<Item = &'static Sample> {
    COMMANDS.iter().chain(METHODS)
}
