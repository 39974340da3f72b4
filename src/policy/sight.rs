//! Which events a restricted client is shown.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::{Authority, Bounds};
use crate::{Notification, PaneId, SessionId, WindowId};

/// What a restricted client gets of a notification.
pub(crate) enum View<'a> {
    Shown(Cow<'a, Notification>),
    Hidden,
    /// The connection has left the bound session, so nothing more on it is the client's.
    Ended,
}

/// Follows what is inside a binding, from the events of a connection that is attached to it.
pub(crate) struct Sight {
    bounds: Bounds,
    subscription_prefix: String,
    /// The panes of each window of the bound session. `None` marks a window that has left.
    windows: HashMap<WindowId, Option<Vec<PaneId>>>,
    /// Whether `windows` has been completed by a listing.
    listed: bool,
    /// Panes that have printed since the last upheaval. tmux does not announce a new window's pane.
    printing: HashSet<PaneId>,
}

impl Sight {
    pub(crate) fn new(authority: &Authority) -> Self {
        Self {
            bounds: authority.bounds,
            subscription_prefix: authority.subscription_prefix.clone(),
            windows: HashMap::new(),
            listed: authority.bounds.session.is_none(),
            printing: HashSet::new(),
        }
    }

    /// Takes in a listing made after the first event. Where events have spoken, they stand.
    pub(crate) fn complete(&mut self, listing: impl IntoIterator<Item = (WindowId, PaneId)>) {
        let mut windows = HashMap::<_, Option<Vec<_>>>::new();
        for (window, pane) in listing {
            windows.entry(window).or_default().get_or_insert_default().push(pane);
        }
        windows.extend(self.windows.drain());
        windows.retain(|_, panes| panes.is_some());
        (self.windows, self.listed) = (windows, true);
    }

    /// tmux sends only the attached session's output.
    pub(crate) fn shows_output(&mut self, pane: PaneId) -> bool {
        if self.bounds.session.is_some() {
            self.printing.insert(pane);
        }
        self.bounds.pane.is_none_or(|bound| bound == pane)
    }

    pub(crate) fn view<'a>(&mut self, notification: &'a Notification) -> View<'a> {
        use Notification::*;
        if self.bounds.session.is_some() {
            self.follow(notification);
        }
        let shown = match *notification {
            SessionChanged { session, .. } if self.bounds.session.is_some_and(|s| s != session) => {
                return View::Ended;
            }
            SubscriptionChanged { .. } => return self.subscription(notification.clone()),
            // These hold text from anywhere on the server.
            PasteBufferChanged { .. }
            | PasteBufferDeleted { .. }
            | Message { .. }
            | ConfigError { .. }
            | Unknown { .. } => false,
            SessionsChanged | ClientDetached { .. } => !self.bounds.is_bound(),
            SessionChanged { session, .. }
            | ClientSessionChanged { session, .. }
            | SessionRenamed { session, .. }
            | SessionWindowChanged { session, .. } => self.sees_session(session),
            WindowClosed { window, .. } => {
                let seen = self.sees_window(window);
                self.forget_if_gone(notification);
                seen
            }
            WindowAdded { window, .. }
            | WindowRenamed { window, .. }
            | WindowPaneChanged { window, .. }
            | LayoutChanged { window, .. } => self.sees_window(window),
            PaneModeChanged { pane } | Paused { pane } | Continued { pane } => self.sees_pane(pane),
        };
        if shown { View::Shown(Cow::Borrowed(notification)) } else { View::Hidden }
    }

    fn follow(&mut self, notification: &Notification) {
        use Notification::*;
        match *notification {
            WindowAdded { window, linked: true } | WindowRenamed { window, linked: true, .. } => {
                self.windows.entry(window).or_default().get_or_insert_default();
            }
            WindowRenamed { linked: false, .. } => self.forget_if_gone(notification),
            LayoutChanged { window, ref layout, .. } => {
                self.windows.insert(window, Some(layout.panes().map(|pane| pane.0).collect()));
                self.printing.clear();
            }
            _ => {}
        }
    }

    fn forget_if_gone(&mut self, notification: &Notification) {
        use Notification::*;
        let (WindowClosed { window, linked: false } | WindowRenamed { window, linked: false, .. }) =
            *notification
        else {
            return;
        };
        if self.windows.remove(&window).is_some() {
            self.printing.clear();
        }
        if !self.listed {
            self.windows.insert(window, None);
        }
    }

    fn subscription(&self, mut notification: Notification) -> View<'static> {
        if let Notification::SubscriptionChanged { name, session, .. } = &mut notification
            && self.bounds.session.is_none_or(|bound| bound == *session)
            && let Some(own) = name.strip_prefix(&self.subscription_prefix)
        {
            *name = own.to_owned();
            return View::Shown(Cow::Owned(notification));
        }
        View::Hidden
    }

    fn sees_session(&self, session: SessionId) -> bool {
        self.bounds.pane.is_none() && self.bounds.session.is_none_or(|bound| bound == session)
    }

    fn sees_window(&self, window: WindowId) -> bool {
        let held = || self.windows.get(&window).is_some_and(Option::is_some);
        self.bounds.pane.is_none() && (self.bounds.session.is_none() || held())
    }

    fn sees_pane(&self, pane: PaneId) -> bool {
        let held = || self.windows.values().flatten().any(|panes| panes.contains(&pane));
        self.bounds.pane.is_none_or(|bound| bound == pane)
            && (self.bounds.session.is_none() || self.printing.contains(&pane) || held())
    }
}
