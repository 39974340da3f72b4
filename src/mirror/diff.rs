//! The changes that lead from one topology to another.

use std::collections::{BTreeMap, BTreeSet};

use super::{Change, PaneNode, Place, Topology, WindowNode};
use crate::{PaneId, WindowId};

/// Nothing is named before it has been added, or after it has been removed.
pub(super) fn changes(old: &Topology, new: &Topology) -> Vec<Change> {
    let mut out = Vec::new();
    for (&session, node) in &new.sessions {
        let name = node.name.clone();
        match old.sessions.get(&session) {
            None => out.push(Change::SessionAdded { session, name }),
            Some(was) if was.name != name => out.push(Change::SessionRenamed { session, name }),
            Some(_) => {}
        }
    }
    let unlinked = relink(old, new, &mut out);
    for (&pane, node) in &new.panes {
        pane_changes(pane, old.panes.get(&pane), node, &mut out);
    }
    for (&pane, was) in old.panes.iter().filter(|(pane, _)| !new.panes.contains_key(pane)) {
        out.extend((!was.dead).then_some(Change::PaneExited { pane, status: None }));
        out.push(Change::PaneRemoved { pane });
    }
    for (&window, node) in &new.windows {
        window_changes(window, old.windows.get(&window), node, &mut out);
    }
    for (&session, node) in &new.sessions {
        let was = old.sessions.get(&session).and_then(|was| was.active);
        out.extend(newly(was, node.active).map(|window| Change::WindowFocused { session, window }));
    }
    out.extend(newly(old.attached, new.attached).map(|session| Change::SessionFocused { session }));
    out.extend(unlinked);
    let ended = old.sessions.keys().filter(|session| !new.sessions.contains_key(session));
    out.extend(ended.map(|&session| Change::SessionRemoved { session }));
    out
}

fn newly<T: PartialEq>(was: Option<T>, now: Option<T>) -> Option<T> {
    if was == now { None } else { now }
}

/// Adds the windows' new places to `out`, and returns the places that they have left for good.
fn relink(old: &Topology, new: &Topology, out: &mut Vec<Change>) -> Vec<Change> {
    let mut places = BTreeMap::<WindowId, [BTreeSet<Place>; 2]>::new();
    for (age, topology) in [old, new].into_iter().enumerate() {
        for (&session, node) in &topology.sessions {
            for (&index, &window) in &node.windows {
                places.entry(window).or_default()[age].insert(Place { session, index });
            }
        }
    }
    let mut unlinked = Vec::new();
    for (window, [was, now]) in places {
        let mut left = was.difference(&now);
        for &to in now.difference(&was) {
            out.push(match left.next() {
                Some(&from) => Change::WindowMoved { window, from, to },
                None => Change::WindowAdded { window, to, name: new.windows[&window].name.clone() },
            });
        }
        unlinked.extend(left.map(|&from| Change::WindowRemoved { window, from }));
    }
    unlinked
}

fn window_changes(
    window: WindowId,
    was: Option<&WindowNode>,
    now: &WindowNode,
    out: &mut Vec<Change>,
) {
    if was.is_some_and(|was| was.name != now.name) {
        out.push(Change::WindowRenamed { window, name: now.name.clone() });
    }
    if was.is_none_or(|was| (was.cols, was.rows) != (now.cols, now.rows)) {
        out.push(Change::WindowResized { window, cols: now.cols, rows: now.rows });
    }
    if let Some(layout) = newly(was.and_then(|was| was.layout.as_ref()), now.layout.as_ref()) {
        out.push(Change::LayoutChanged { window, layout: Box::new(layout.clone()) });
    }
    let focused = newly(was.and_then(|was| was.active), now.active);
    out.extend(focused.map(|pane| Change::PaneFocused { window, pane }));
    if was.is_some_and(|was| was.zoomed) != now.zoomed {
        out.push(Change::WindowZoomed { window, zoomed: now.zoomed });
    }
}

fn pane_changes(pane: PaneId, was: Option<&PaneNode>, now: &PaneNode, out: &mut Vec<Change>) {
    let &PaneNode { window, x, y, cols, rows, status, .. } = now;
    let exited = now.dead.then_some(Change::PaneExited { pane, status });
    let Some(was) = was else {
        out.push(Change::PaneAdded { pane, node: now.clone() });
        return out.extend(exited);
    };
    if (was.window, was.x, was.y) != (window, x, y) {
        out.push(Change::PaneMoved { pane, window, x, y });
    }
    if (was.cols, was.rows) != (cols, rows) {
        out.push(Change::PaneResized { pane, cols, rows });
    }
    if was.title != now.title {
        out.push(Change::PaneRenamed { pane, title: now.title.clone() });
    }
    let respawned = was.pid != now.pid;
    if respawned {
        out.extend((!was.dead).then_some(Change::PaneExited { pane, status: None }));
        out.push(Change::PaneRespawned { pane, pid: now.pid });
    }
    out.extend(exited.filter(|_| respawned || !was.dead));
}
