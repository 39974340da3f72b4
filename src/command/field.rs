//! The closed set of format variables that can be asked for by name.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result, Version};

/// Each entry is a variant, tmux's name for it, and the tmux 3.x that brought it.
macro_rules! fields {
    ($($field:ident $name:literal $minor:literal,)+) => {
        /// One of tmux's format variables. It parses from and displays as tmux's name for it.
        ///
        /// None of them reads the environment, a paste buffer or another session.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Field {
            $(#[doc = concat!("`#{", $name, "}`")] $field,)+
        }

        impl Field {
            /// Every field.
            pub const ALL: &[Self] = &[$(Self::$field),+];

            const TABLE: &[(&str, u16)] = &[$(($name, $minor)),+];
        }
    };
}

fields! {
    Pid "pid" 2, SocketPath "socket_path" 2, StartTime "start_time" 2, Version "version" 2,
    Host "host" 2, HostShort "host_short" 2, SessionId "session_id" 2,
    SessionName "session_name" 2, SessionPath "session_path" 2,
    SessionWindows "session_windows" 2, SessionAttached "session_attached" 2,
    SessionCreated "session_created" 2, SessionActivity "session_activity" 2,
    SessionLastAttached "session_last_attached" 2, SessionGrouped "session_grouped" 2,
    SessionAlerts "session_alerts" 2, WindowId "window_id" 2, WindowIndex "window_index" 2,
    WindowName "window_name" 2, WindowActive "window_active" 2, WindowWidth "window_width" 2,
    WindowHeight "window_height" 2, WindowPanes "window_panes" 2, WindowLayout "window_layout" 2,
    WindowVisibleLayout "window_visible_layout" 2, WindowZoomedFlag "window_zoomed_flag" 2,
    WindowLinked "window_linked" 2, WindowFlags "window_flags" 2,
    WindowActivity "window_activity" 2, WindowActivityFlag "window_activity_flag" 2,
    WindowBellFlag "window_bell_flag" 2, WindowSilenceFlag "window_silence_flag" 2,
    WindowLastFlag "window_last_flag" 2, WindowStartFlag "window_start_flag" 2,
    WindowEndFlag "window_end_flag" 2, PaneId "pane_id" 2, PaneIndex "pane_index" 2,
    PaneTitle "pane_title" 2, PaneActive "pane_active" 2, PaneLast "pane_last" 2,
    PaneLeft "pane_left" 2, PaneTop "pane_top" 2, PaneRight "pane_right" 2,
    PaneBottom "pane_bottom" 2, PaneWidth "pane_width" 2, PaneHeight "pane_height" 2,
    PaneAtLeft "pane_at_left" 2, PaneAtTop "pane_at_top" 2, PaneAtRight "pane_at_right" 2,
    PaneAtBottom "pane_at_bottom" 2, PanePid "pane_pid" 2, PaneTty "pane_tty" 2,
    PaneCurrentCommand "pane_current_command" 2, PaneCurrentPath "pane_current_path" 2,
    PanePath "pane_path" 2, PaneStartCommand "pane_start_command" 2,
    PaneStartPath "pane_start_path" 3, PaneDead "pane_dead" 2,
    PaneDeadStatus "pane_dead_status" 2, PaneDeadSignal "pane_dead_signal" 3,
    PaneDeadTime "pane_dead_time" 3, PaneInMode "pane_in_mode" 2, PaneMode "pane_mode" 2,
    PaneInputOff "pane_input_off" 2, PaneMarked "pane_marked" 2, PanePipe "pane_pipe" 2,
    PaneSynchronized "pane_synchronized" 2, PaneTabs "pane_tabs" 2, PaneKeyMode "pane_key_mode" 5,
    HistorySize "history_size" 2, HistoryLimit "history_limit" 2, HistoryBytes "history_bytes" 2,
    CursorX "cursor_x" 2, CursorY "cursor_y" 2, CursorFlag "cursor_flag" 2,
    CursorCharacter "cursor_character" 2, AlternateOn "alternate_on" 2,
    ScrollRegionUpper "scroll_region_upper" 2, ScrollRegionLower "scroll_region_lower" 2,
    InsertFlag "insert_flag" 2, OriginFlag "origin_flag" 2, WrapFlag "wrap_flag" 2,
    KeypadFlag "keypad_flag" 2, KeypadCursorFlag "keypad_cursor_flag" 2,
    MouseAnyFlag "mouse_any_flag" 2, MouseStandardFlag "mouse_standard_flag" 2,
    MouseButtonFlag "mouse_button_flag" 2, MouseAllFlag "mouse_all_flag" 2,
    MouseSgrFlag "mouse_sgr_flag" 2, MouseUtf8Flag "mouse_utf8_flag" 2,
    BracketPasteFlag "bracket_paste_flag" 7,
}

impl Field {
    /// tmux's name for it, such as `pane_id`.
    pub fn name(self) -> &'static str {
        Self::TABLE[self as usize].0
    }

    /// An older tmux would look for the name in the environment.
    pub(super) fn name_in(self, version: Version) -> Result<&'static str> {
        let (name, minor) = Self::TABLE[self as usize];
        version.require(Version::new(3, minor), name).map(|()| name)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().copied().find(|field| field.name() == name);
        found.ok_or_else(|| Error::invalid(format!("{name:?} is not a field such as pane_id")))
    }
}

#[cfg(feature = "serde")]
crate::id::serde_as_text!(Field);
