use tmux_control::command::{
    BreakPane, JoinPane, LinkWindow, MoveWindow, RenameWindow, ResizePane, SelectPane, SelectWindow,
};
use tmux_control::{Arrangement, Direction, ErrorKind, NewWindow, Pane, Size, Split};

use super::{Bench, idle, kind};

/// Two panes side by side, the left one active.
fn pair(bench: &Bench) -> (Pane, Pane) {
    let left = bench.pane();
    let right = left.split(Split::new(Direction::Right).program(idle())).unwrap();
    (left, right)
}

#[test]
fn windows_are_selected_by_id_and_by_order() {
    let bench = Bench::new();
    let session = bench.session.id();
    let first = bench.session.active_window().unwrap().id();
    let [second, third] = [(); 2].map(|()| bench.pane().window().unwrap().id());
    let steps = [
        (SelectWindow::new(third), third),
        (SelectWindow::next(session), first),
        (SelectWindow::last(session), third),
        (SelectWindow::previous(session), second),
        (SelectWindow::in_session(session, first), first),
    ];
    for (select, expected) in steps {
        bench.client.call(select).unwrap();
        assert_eq!(bench.session.info().unwrap().active_window, expected);
    }
}

#[test]
fn panes_are_selected_by_id_by_side_and_by_history() {
    let bench = Bench::new();
    let (left, right) = pair(&bench);
    let window = left.window().unwrap();
    right.select().unwrap();
    assert!(right.info().unwrap().active);
    bench.client.call(SelectPane::beside(right.id(), Direction::Left)).unwrap();
    assert_eq!(window.active_pane().unwrap().id(), left.id());
    bench.client.call(SelectPane::last(window.id())).unwrap();
    assert_eq!(window.info().unwrap().active_pane, right.id());
}

#[test]
fn windows_and_panes_take_the_size_asked_for() {
    let bench = Bench::new();
    let (left, right) = pair(&bench);
    left.window().unwrap().resize(120, 40).unwrap();
    left.set_width(Size::Percent(25)).unwrap();
    assert_eq!((left.info().unwrap().cols, left.info().unwrap().rows), (30, 40));
    bench.client.call(ResizePane::by(left.id(), Direction::Right, 5)).unwrap();
    assert_eq!(right.info().unwrap().x, 36);
    right.split(Direction::Down).unwrap();
    right.set_height(Size::Cells(7)).unwrap();
    assert_eq!(right.info().unwrap().rows, 7);
    assert_eq!(kind(left.window().unwrap().resize(0, u16::MAX)), ErrorKind::InvalidInput);
}

#[test]
fn zooming_sets_a_state_and_never_toggles() {
    let bench = Bench::new();
    let (left, right) = pair(&bench);
    for (pane, zoomed) in
        [(&left, true), (&left, true), (&right, true), (&left, false), (&left, false)]
    {
        pane.zoom(zoomed).unwrap();
        assert_eq!(left.window().unwrap().info().unwrap().zoomed, zoomed);
        assert_eq!(pane.info().unwrap().cols == 80, zoomed);
    }
}

#[test]
fn a_layout_that_was_read_can_be_restored() {
    let bench = Bench::new();
    let (left, right) = pair(&bench);
    let window = left.window().unwrap();
    left.set_width(Size::Cells(13)).unwrap();
    let saved = window.info().unwrap().layout.unwrap();
    for (name, stacked) in [
        ("even-vertical", true),
        ("even-horizontal", false),
        ("main-horizontal", true),
        ("main-vertical", false),
        ("tiled", true),
    ] {
        window.select_layout(name.parse::<Arrangement>().unwrap()).unwrap();
        assert_eq!(right.info().unwrap().x == 0, stacked, "{name}");
    }
    window.select_layout(saved.clone()).unwrap();
    assert_eq!(window.info().unwrap().layout, Some(saved.clone()));
    let mut huge = saved;
    huge.root.cols = u16::MAX;
    assert_eq!(kind(window.select_layout(huge)), ErrorKind::InvalidInput);
    assert_eq!(kind("even".parse::<Arrangement>()), ErrorKind::InvalidInput);
}

#[test]
fn swaps_leave_the_focus_where_it_was() {
    let bench = Bench::new();
    let focus = bench.session.active_pane().unwrap().id();
    let (left, right) = pair(&bench);
    left.swap(right.id()).unwrap();
    assert_eq!(right.info().unwrap().x, 0);
    let (one, other) = (left.window().unwrap(), bench.pane().window().unwrap());
    one.swap(other.id()).unwrap();
    assert_eq!((one.info().unwrap().index, other.info().unwrap().index), (2, 1));
    assert_eq!(bench.session.active_pane().unwrap().id(), focus);
}

#[test]
fn the_active_pane_or_window_stays_active_when_it_changes_place() {
    let bench = Bench::new();
    let (left, right) = pair(&bench);
    let (window, other) = (left.window().unwrap(), bench.session.active_window().unwrap());
    window.select().unwrap();
    let place = || {
        let pane = bench.session.active_pane().unwrap().info().unwrap();
        assert_eq!(pane.id, left.id());
        (window.info().unwrap().index, pane.index)
    };
    assert_eq!(left.swap(right.id()).map(|()| place()).unwrap(), (1, 1));
    assert_eq!(right.swap(left.id()).map(|()| place()).unwrap(), (1, 0));
    assert_eq!(window.swap(other.id()).map(|()| place()).unwrap(), (0, 0));
    assert_eq!(other.swap(window.id()).map(|()| place()).unwrap(), (1, 0));
    bench.client.call(MoveWindow::new(window.id(), bench.session.id()).index(9)).unwrap();
    assert_eq!(place(), (9, 0));
}

#[test]
fn a_window_moves_links_and_unlinks() {
    let bench = Bench::new();
    let (home, away) = (bench.session.id(), bench.client.new_session("away").unwrap().id());
    let window = bench.session.new_window(NewWindow::named("w")).unwrap();
    let places = || -> Vec<_> {
        let links = bench.client.windows().unwrap().into_iter().filter(|row| row.id == window.id());
        links.map(|row| (row.session, row.index)).collect()
    };
    window.move_to(away).unwrap();
    let renamed = bench.client.send(RenameWindow::new(window.id(), "v"));
    assert!(!window.info().unwrap().linked && renamed.wait().is_ok());
    assert_eq!((window.session().unwrap().id(), places()), (away, vec![(away, 1)]));
    assert_eq!(
        kind(bench.client.call(MoveWindow::new(window.id(), home).index(0))),
        ErrorKind::AlreadyExists
    );
    bench.client.call(LinkWindow::new(window.id(), home).index(5)).unwrap();
    assert!(window.info().unwrap().linked);
    bench.client.call(MoveWindow::new(window.id(), home).out_of(home).index(6)).unwrap();
    assert_eq!(places(), [(away, 1), (home, 6)]);
    window.unlink_from(away).unwrap();
    assert_eq!(kind(window.unlink_from(away)), ErrorKind::NotFound);
    assert_eq!(kind(window.unlink_from(home)), ErrorKind::InvalidInput);
    window.link_to(away).unwrap();
    assert_eq!(places(), [(away, 1), (home, 6)]);
}

#[test]
fn no_session_comes_to_hold_a_window_twice() {
    let bench = Bench::new();
    let (home, away) = (bench.session.id(), bench.client.new_session("away").unwrap());
    let shared = bench.pane().window().unwrap();
    shared.link_to(away.id()).unwrap();
    assert_eq!(kind(shared.link_to(home)), ErrorKind::AlreadyExists);
    let moved = MoveWindow::new(shared.id(), home).out_of(away.id());
    assert_eq!(kind(bench.client.call(moved)), ErrorKind::AlreadyExists);
    for session in [&bench.session, &away] {
        let order = || session.windows().unwrap().iter().map(|row| row.id).collect::<Vec<_>>();
        let first = order()[0];
        shared.swap(first).unwrap();
        assert_eq!(order(), [shared.id(), first]);
    }
}

#[test]
fn a_pane_breaks_out_and_joins_again() {
    let bench = Bench::new();
    let (left, right) = pair(&bench);
    let placed =
        bench.client.call(BreakPane::new(right.id(), bench.session.id()).name("out")).unwrap();
    assert_eq!(
        (placed.pane, placed.window),
        (right.id(), bench.session.window("out").unwrap().id())
    );
    assert_eq!(right.break_into(bench.session.id()).unwrap().id(), placed.window);
    bench
        .client
        .call(JoinPane::new(right.id(), Direction::Up, left.id()).size(Size::Cells(4)))
        .unwrap();
    let joined = right.info().unwrap();
    assert_eq!((joined.window, joined.y, joined.rows), (left.info().unwrap().window, 0, 4));
    assert_eq!(kind(bench.client.window(placed.window).info()), ErrorKind::NotFound);
}
