//! tmux's built-in options and hooks.
//!
//! tmux takes any prefix of a name, and picks the scope from the name whatever the flags say. So
//! both are checked here, before anything is sent.

use Kind::{Array, Hook, Plain, Text};
use Level::{Pane, Server, Session, Window};

use crate::Version;

/// What an option holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A flag, number, choice, colour or key.
    Plain,
    /// Free text, which tmux may later run or expand.
    Text,
    Array,
    Hook,
}

/// The narrowest place where an option can be set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    Server,
    Session,
    Window,
    Pane,
}

/// The kind, the level and the first version of the option with exactly this name.
pub(super) fn look_up(name: &str, version: Version) -> Option<(Kind, Level, Version)> {
    let moved = MOVED.iter().filter(|(_, _, minor, _)| version >= Version::new(3, *minor));
    let (kind, level, minor, _) =
        moved.chain(TABLE).find(|(.., names)| names.split(' ').any(|known| known == name))?;
    Some((*kind, *level, Version::new(3, *minor)))
}

/// Names with their kind, their level, and the tmux 3.x from which that holds.
type Group = (Kind, Level, u16, &'static str);

const MOVED: &[Group] = &[
    (Text, Pane, 3, "pane-border-format"),
    (Text, Pane, 7, "pane-active-border-style pane-border-style"),
    (Hook, Session, 3, "window-linked window-unlinked"),
    (Hook, Window, 2, "window-linked window-unlinked"),
];

#[rustfmt::skip]
const TABLE: &[Group] = &[
    (Plain, Server, 2, "backspace buffer-limit escape-time exit-empty exit-unattached \
        extended-keys focus-events message-limit set-clipboard"),
    (Plain, Server, 3, "prompt-history-limit"),
    (Plain, Server, 5, "extended-keys-format prefix-timeout"),
    (Plain, Server, 6, "input-buffer-size variation-selector-always-wide"),
    (Plain, Server, 7, "get-clipboard"),
    (Plain, Session, 2, "activity-action assume-paste-time base-index bell-action \
        destroy-unattached detach-on-destroy display-panes-active-colour \
        display-panes-colour display-panes-time display-time history-limit \
        lock-after-time mouse prefix prefix2 renumber-windows repeat-time \
        set-titles silence-action status status-bg status-fg status-interval \
        status-justify status-keys status-left-length status-position \
        status-right-length visual-activity visual-bell visual-silence"),
    (Plain, Session, 4, "message-line"),
    (Plain, Session, 6, "initial-repeat-time prompt-cursor-colour prompt-cursor-style"),
    (Plain, Session, 7, "focus-follows-mouse prompt-command-cursor-style"),
    (Plain, Window, 2, "aggressive-resize automatic-rename clock-mode-colour clock-mode-style \
        mode-keys monitor-activity monitor-bell monitor-silence pane-base-index \
        pane-border-lines pane-border-status window-size wrap-search xterm-keys"),
    (Plain, Window, 3, "pane-border-indicators popup-border-lines"),
    (Plain, Window, 4, "menu-border-lines"),
    (Plain, Window, 6, "pane-scrollbars pane-scrollbars-position tiled-layout-max-columns"),
    (Plain, Window, 7, "copy-mode-line-numbers"),
    (Plain, Pane, 2, "allow-rename alternate-screen remain-on-exit synchronize-panes"),
    (Plain, Pane, 3, "cursor-colour cursor-style allow-passthrough scroll-on-clear"),
    (Plain, Pane, 5, "allow-set-title"),
    (Text, Server, 2, "copy-command default-terminal editor history-file"),
    (Text, Server, 6, "default-client-command"),
    (Text, Session, 2, "default-command default-shell default-size key-table lock-command \
        message-command-style message-style set-titles-string status-left \
        status-left-style status-right status-right-style status-style \
        word-separators"),
    (Text, Session, 7, "message-format"),
    (Text, Window, 2, "automatic-rename-format copy-mode-match-style \
        copy-mode-current-match-style copy-mode-mark-style main-pane-height \
        main-pane-width mode-style other-pane-height other-pane-width \
        pane-active-border-style pane-border-format pane-border-style \
        window-status-activity-style window-status-bell-style \
        window-status-current-format window-status-current-style \
        window-status-format window-status-last-style window-status-separator \
        window-status-style"),
    (Text, Window, 3, "fill-character popup-style popup-border-style"),
    (Text, Window, 4, "menu-style menu-selected-style menu-border-style"),
    (Text, Window, 6, "pane-status-current-style pane-status-style session-status-current-style \
        session-status-style copy-mode-position-style copy-mode-selection-style"),
    (Text, Window, 7, "copy-mode-current-line-number-style copy-mode-line-number-style \
        tree-mode-preview-style window-pane-current-status-format \
        window-pane-status-format"),
    (Text, Pane, 2, "window-active-style window-style"),
    (Text, Pane, 3, "remain-on-exit-format"),
    (Text, Pane, 6, "copy-mode-position-format pane-scrollbars-style"),
    (Text, Pane, 7, "tree-mode-preview-format"),
    (Array, Server, 2, "command-alias terminal-overrides terminal-features user-keys"),
    (Array, Server, 6, "codepoint-widths"),
    (Array, Session, 2, "status-format update-environment"),
    (Array, Pane, 3, "pane-colours"),
    (Hook, Session, 2, "after-bind-key after-capture-pane after-copy-mode after-display-message \
        after-display-panes after-kill-pane after-list-buffers \
        after-list-clients after-list-keys after-list-panes after-list-sessions \
        after-list-windows after-load-buffer after-lock-server after-new-session \
        after-new-window after-paste-buffer after-pipe-pane after-queue \
        after-refresh-client after-rename-session after-rename-window \
        after-resize-pane after-resize-window after-save-buffer \
        after-select-layout after-select-pane after-select-window \
        after-send-keys after-set-buffer after-set-environment after-set-hook \
        after-set-option after-show-environment after-show-messages \
        after-show-options after-split-window after-unbind-key alert-activity \
        alert-bell alert-silence client-attached client-detached client-resized \
        client-session-changed session-closed session-created session-renamed \
        session-window-changed"),
    (Hook, Session, 3, "client-active client-focus-in client-focus-out"),
    (Hook, Session, 5, "command-error"),
    (Hook, Session, 6, "client-light-theme client-dark-theme"),
    (Hook, Window, 2, "window-layout-changed window-pane-changed window-renamed"),
    (Hook, Window, 3, "window-resized"),
    (Hook, Pane, 2, "pane-died pane-exited pane-focus-in pane-focus-out pane-mode-changed \
        pane-set-clipboard pane-title-changed"),
];
