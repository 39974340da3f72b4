use tmux_control::command::*;
use tmux_control::{ErrorKind, Event, PaneId, Result, SessionId, WindowId};

use super::{Bench, idle, kind};
use crate::support::{ask, next_event, rounds};

#[test]
fn what_is_killed_is_gone_and_nothing_else() {
    let bench = Bench::new();
    let (session, pane) = (bench.client.new_session("other").unwrap(), bench.pane());
    let (window, sibling) = (pane.window().unwrap(), pane.split(Direction::Down).unwrap());
    pane.kill().unwrap();
    assert_eq!(kind(pane.info()), ErrorKind::NotFound);
    assert_eq!(sibling.info().unwrap().rows, 24);
    window.kill().unwrap();
    session.kill().unwrap();
    assert_eq!(bench.client.panes().unwrap().len(), 1);
    assert_eq!(bench.client.attached_session(), bench.session.id());
}

#[test]
fn a_zoomed_window_ends_without_a_crash() {
    let bench = Bench::new();
    for whole_session in [true, false] {
        let session = bench.client.new_session(NewSession::new().program(idle())).unwrap();
        let window = session.new_window(NewWindow::new().program(idle())).unwrap();
        for pane in [session.active_pane(), window.active_pane()] {
            pane.unwrap().split(Direction::Down).unwrap().zoom(true).unwrap();
        }
        if whole_session { session.kill() } else { window.kill() }.unwrap();
        assert_eq!(kind(window.info()), ErrorKind::NotFound);
    }
}

#[test]
fn the_client_lives_on_however_it_ends_its_own_session() {
    type End = fn(&tmux_control::Pane, &tmux_control::Pane) -> Result<()>;
    let ends: [End; 7] = [
        |own, _| own.session()?.kill(),
        |own, _| own.window()?.kill(),
        |own, _| own.kill(),
        |own, other| own.window()?.move_to(other.session()?.id()),
        |own, other| own.join(Direction::Left, other.id()),
        |own, other| own.break_into(other.session()?.id()).map(drop),
        |own, other| {
            let (home, window) = (own.session()?.id(), own.window()?);
            window.link_to(other.session()?.id())?;
            window.unlink_from(home)
        },
    ];
    let bench = Bench::new();
    for end in ends {
        let doomed = bench.client.new_session(NewSession::new().program(idle())).unwrap();
        bench.client.call(SwitchClient(doomed.id())).unwrap();
        end(&doomed.active_pane().unwrap(), &bench.session.active_pane().unwrap()).unwrap();
        assert_eq!(kind(doomed.info()), ErrorKind::NotFound);
        assert_eq!(bench.client.attached_session(), bench.session.id());
    }
}

#[test]
fn a_session_that_ends_when_unattached_does_not_take_the_target_with_it() {
    let bench = Bench::new();
    let doomed = || {
        let session = bench.client.new_session(NewSession::new().program(idle())).unwrap();
        bench.client.call(SwitchClient(session.id())).unwrap();
        bench.client.call(SetOption::new(session.id(), "destroy-unattached", "on")).unwrap();
        session
    };
    doomed().kill().unwrap();
    let window = doomed().active_window().unwrap();
    window.move_to(bench.session.id()).unwrap();
    assert_eq!(window.info().unwrap().session, bench.session.id());
}

#[test]
fn a_move_that_fails_leaves_the_client_and_its_session_as_they_were() {
    let bench = Bench::new();
    let (home, away) = (bench.session.id(), bench.client.new_session("away").unwrap().id());
    let window = bench.session.active_window().unwrap();
    for setting in ["", "destroy-unattached on"] {
        ask(&bench.client, &format!("if -F '{setting}' 'set -t test {setting}'"));
        let taken = bench.client.call(MoveWindow::new(window.id(), away).index(0));
        assert_eq!(kind(taken), ErrorKind::AlreadyExists);
        assert_eq!(kind(window.unlink_from(home)), ErrorKind::InvalidInput);
        assert_eq!(ask(&bench.client, "show -t test"), setting);
        assert_eq!(bench.client.attached_session(), home);
    }
}

#[test]
fn a_session_that_holds_only_one_window_twice_ends_without_a_crash() {
    type End = fn(&tmux_control::Pane, PaneId) -> Result<()>;
    let ends: [End; 3] = [
        |own, _| own.window()?.kill(),
        |own, _| own.kill(),
        |own, other| own.join(Direction::Left, other),
    ];
    let bench = Bench::new();
    for end in ends {
        let session = bench.client.new_session(NewSession::new().program(idle())).unwrap();
        ask(&bench.client, &format!("link-window -d -s '{0}:' -t '{0}:'", session.id()));
        bench.client.call(SwitchClient(session.id())).unwrap();
        end(&session.active_pane().unwrap(), bench.pane().id()).unwrap();
        assert_eq!(kind(session.info()), ErrorKind::NotFound);
    }
}

#[test]
fn the_client_avoids_a_session_that_ends_with_its_own() {
    let bench = Bench::new();
    ask(&bench.client, "new-session -d -s u -t test ; new-session -d -s a -t test");
    let survivor = bench.client.new_session("m").unwrap();
    bench.session.active_window().unwrap().kill().unwrap();
    assert_eq!(bench.client.sessions().unwrap().len(), 1);
    assert_eq!(bench.client.attached_session(), survivor.id());
}

#[test]
fn killing_the_last_session_or_the_server_succeeds_and_closes_the_client() {
    for whole_server in [false, true] {
        let bench = Bench::new();
        if whole_server { bench.client.call(KillServer) } else { bench.session.kill() }.unwrap();
        next_event(&bench.events, |event| matches!(event, Event::Closed { .. }).then_some(()));
        assert_eq!(kind(bench.client.call(KillServer)), ErrorKind::Disconnected);
    }
}

#[test]
fn soak_a_selection_and_a_kill_never_reach_tmux_together() {
    let bench = Bench::new();
    for _ in 0..rounds(10, 300) {
        let session = bench.client.new_session(NewSession::new().program(idle())).unwrap();
        let [one, other] =
            [(); 2].map(|()| session.new_window(NewWindow::new().program(idle())).unwrap());
        let sent = [
            bench.client.send(SelectWindow::new(one.id())),
            bench.client.send(KillWindow(one.id())),
            bench.client.send(SelectWindow::new(other.id())),
            bench.client.send(KillSession(session.id())),
        ];
        sent.into_iter().for_each(|pending| pending.wait().unwrap());
    }
    assert_eq!(bench.client.sessions().unwrap().len(), 1);
}

#[test]
fn a_missing_target_is_not_found_and_nothing_else_is_touched() {
    let bench = Bench::new();
    let (session, window, pane) = (SessionId::new(99), WindowId::new(99), PaneId::new(99));
    let (here, real) = (bench.session.id(), bench.session.active_pane().unwrap().id());
    let state = || {
        ask(
            &bench.client,
            "list-panes -a -F '#D #S #{window_layout} #T' ; show -t test ; show -w ; show -p ; showenv ; lsb",
        )
    };
    let before = state();
    macro_rules! not_found {
        ($($operation:expr),+ $(,)?) => {$(
            let error = bench.client.call($operation).map(drop).unwrap_err();
            let outcome = (error.kind(), error.may_have_run());
            assert_eq!(outcome, (ErrorKind::NotFound, false), "{}: {error}", stringify!($operation));
        )+};
    }
    for scope in [Scope::from(session), window.into(), pane.into()] {
        not_found![
            SetOption::new(scope, "@a", "b"),
            GetOption::new(scope, "@a"),
            ListOptions::new(scope),
            ListHooks(scope)
        ];
    }
    for target in [Target::from(session), window.into(), pane.into()] {
        not_found![
            GetPane(target),
            GetWindow(target),
            ListPanes::of(target),
            ListFields::of(target, [Field::PaneId]),
            Expand::new(Format::new("x")).at(target),
        ];
    }
    not_found![
        GetSession(session),
        ListWindows::of(session),
        FindWindow::named(session, "sh"),
        RenameSession::new(session, "x"),
        KillSession(session),
        SwitchClient(session),
        NewWindow::new().in_session(session),
        SelectWindow::next(session),
        SetEnvironment::new(session, "A", "b"),
        ListEnvironment(Some(session)),
        SetStatus::left(session, "x"),
        SetMouse(Some(session), true),
        SetHistoryLimit(Some(session), 1),
        SetHook::new(session, "alert-bell", Command::new("ls")),
        BreakPane::new(real, session),
    ];
    not_found![
        RenameWindow::new(window, "x"),
        KillWindow(window),
        SelectWindow::new(window),
        ResizeWindow::new(window, 9, 9),
        SelectLayout::new(window, Arrangement::Tiled),
        SwapWindow(window, window),
        MoveWindow::new(window, here),
        LinkWindow::new(window, here),
        UnlinkWindow(window, here),
        RespawnWindow::new(window).kill(),
        SynchronizePanes(window, true),
        Subscribe::field("s", window, Field::WindowName),
        SelectPane::last(window),
    ];
    not_found![
        SetPaneTitle::new(pane, "x"),
        KillPane(pane),
        ClearHistory(pane),
        SelectPane::new(pane),
        Split::new(Direction::Up).of(pane),
        ResizePane::by(pane, Direction::Up, 1),
        ZoomPane::new(pane, true),
        SwapPane(pane, real),
        SwapPane(real, pane),
        JoinPane::new(pane, Direction::Up, real),
        JoinPane::new(real, Direction::Up, pane),
        BreakPane::new(pane, here),
        RespawnPane::new(pane),
        Capture::screen(pane),
        SendText::new(pane, "x"),
        SendBytes::new(pane, [1; 999]),
        SendText::new(pane, ""),
        Press::new(pane, [Key::Enter]),
        Paste::new(pane, "x"),
        LeaveMode(pane),
        PauseOutput(pane),
        ResumeOutput(pane),
    ];
    assert_eq!(state(), before);
}
