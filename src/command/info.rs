//! What tmux knows of its server, sessions, windows, panes and clients.

use std::path::PathBuf;
use std::time::SystemTime;

use super::Caller;
use super::row::row;
use crate::protocol::Layout;
use crate::{PaneId, SessionId, Version, WindowId};

row! {
    /// The server.
    pub struct ServerInfo {
        /// Its process id.
        pid: u32 = parse "#{pid}",
        /// Its version.
        version: Version = parse "#{q:version}",
        /// Its socket, on its own machine.
        #[cfg_attr(feature = "serde", serde(serialize_with = "lossy"))]
        socket: PathBuf = path "#{q:socket_path}",
        /// When it started.
        started: SystemTime = time "#{start_time}",
    }
}

row! {
    /// A session, at one instant.
    pub struct SessionInfo {
        /// Its id.
        id: SessionId = parse "#{session_id}",
        /// Its name.
        name: String = name "#{q:session_name}",
        /// How many windows it has.
        windows: u32 = parse "#{session_windows}",
        /// Its active window.
        active_window: WindowId = parse "#{window_id}",
        /// How many clients are attached, control clients included.
        attached: u32 = parse "#{session_attached}",
        /// Whether it shares all its windows with a group.
        grouped: bool = flag "#{session_grouped}",
        /// Where its new windows start.
        #[cfg_attr(feature = "serde", serde(serialize_with = "lossy"))]
        path: PathBuf = path "#{q:session_path}",
        /// When it was made.
        created: SystemTime = time "#{session_created}",
    }
}

row! {
    /// A window as one session holds it, at one instant.
    pub struct WindowInfo {
        /// Its id.
        id: WindowId = parse "#{window_id}",
        /// The session.
        session: SessionId = parse "#{session_id}",
        /// Its number in the session.
        index: u32 = parse "#{window_index}",
        /// Its name.
        name: String = name "#{q:window_name}",
        /// Whether it is the session's active window.
        active: bool = flag "#{window_active}",
        /// Its width.
        cols: u16 = parse "#{window_width}",
        /// Its height.
        rows: u16 = parse "#{window_height}",
        /// How many panes it has.
        panes: u32 = parse "#{window_panes}",
        /// Its active pane.
        active_pane: PaneId = parse "#{pane_id}",
        /// Whether the active pane fills it.
        zoomed: bool = flag "#{window_zoomed_flag}",
        /// Whether it has more than one link, as every window of a session group has.
        // Up to 3.5a, `window_linked` is also true while a notification is pending.
        linked: bool = flag "#{!=:#{window_linked_sessions_list},#{session_name}}",
        /// Where its panes are, zoom aside. tmux gives none for several hundred panes.
        layout: Option<Layout> = optional "#{window_layout}",
    }
}

row! {
    /// A pane, at one instant.
    pub struct PaneInfo {
        /// Its id.
        id: PaneId = pane "#{pane_id}",
        /// Its window.
        window: WindowId = parse "#{window_id}",
        /// A session that holds its window.
        session: SessionId = parse "#{session_id}",
        /// Its number in the window.
        index: u32 = parse "#{pane_index}",
        /// Whether it is the window's active pane.
        active: bool = flag "#{pane_active}",
        /// Its first column in the window.
        x: i32 = parse "#{pane_left}",
        /// Its first row in the window.
        y: i32 = parse "#{pane_top}",
        /// Its width.
        cols: u16 = parse "#{pane_width}",
        /// Its height.
        rows: u16 = parse "#{pane_height}",
        /// The process that tmux started in it.
        pid: u32 = parse "#{pane_pid}",
        /// Its title.
        title: String = title "#{q:pane_title}",
        /// The name of its foreground program.
        command: String = command "#{?cursor_y,1,#{!=:#{pane_current_path},}} #{q:pane_current_command}",
        /// Its foreground program's working directory. Before one has started and after it has
        /// ended, this is the pane's start directory, or empty on tmux 3.2a.
        #[cfg_attr(feature = "serde", serde(serialize_with = "lossy"))]
        path: PathBuf = directory "#{alternate_on}#{cursor_y} #{q:pane_current_path} #{q:pane_start_path}",
        /// Whether its program has ended, and `remain-on-exit` kept it.
        dead: bool = flag "#{pane_dead}",
        /// The exit status of a dead pane's program, unless a signal ended it.
        exit_status: Option<i32> = optional "#{pane_dead_status}",
        /// Whether it is in copy mode or another mode.
        in_mode: bool = flag "#{pane_in_mode}",
        /// Whether its input is turned off.
        input_off: bool = flag "#{pane_input_off}",
        /// Whether this process runs in it.
        caller: Caller = caller "",
    }
}

row! {
    /// An attached client, at one instant.
    pub struct ClientInfo {
        /// Its terminal's path, or `client-` and its process id.
        name: String = text "#{q:client_name}",
        /// Its process id.
        pid: u32 = parse "#{client_pid}",
        /// Its session.
        session: SessionId = parse "#{session_id}",
        /// Its width.
        cols: u16 = parse "#{client_width}",
        /// Its height, which tmux does not report for a control client.
        rows: Option<u16> = optional "#{client_height}",
        /// Whether it is a program in control mode, and not a person's terminal.
        control_mode: bool = flag "#{client_control_mode}",
        /// Whether it attached read-only.
        read_only: bool = flag "#{client_readonly}",
    }
}

/// serde fails on a path that is not UTF-8, and one odd directory must not spoil a whole listing.
#[cfg(feature = "serde")]
fn lossy<S: serde::Serializer>(path: &std::path::Path, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.display())
}
