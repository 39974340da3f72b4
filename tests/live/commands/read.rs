use std::os::unix::ffi::OsStrExt;

use tmux_control::command::{Expand, Field, FindWindow, KillServer, ListFields};
use tmux_control::{Capture, Client, Direction, ErrorKind, Format, NewWindow, PaneId};

use super::{Bench, idle, kind};
use crate::support::ask;

#[test]
fn a_name_matches_exactly_or_not_at_all() {
    let bench = Bench::new();
    let (bee, like_an_id) =
        (bench.client.new_session("Bee").unwrap(), bench.client.new_session("$0").unwrap());
    assert_eq!(bench.client.session("$0").unwrap().id(), like_an_id.id());
    for name in
        ["Be", "B*", "bee", "=Bee", "Bee:", "$1", "", &bench.client.clients().unwrap()[0].name]
    {
        assert_eq!(kind(bench.client.session(name)), ErrorKind::NotFound, "{name}");
    }
    let window = bee.new_window(NewWindow::named("0")).unwrap();
    assert_eq!(bee.window("0").unwrap().id(), window.id());
    assert_eq!(kind(bench.session.window("0")), ErrorKind::NotFound);
    bee.new_window(NewWindow::named("0")).unwrap();
    assert_eq!(kind(bench.client.call(FindWindow::named(bee.id(), "0"))), ErrorKind::InvalidInput);
}

#[test]
fn a_window_name_reads_back_or_is_refused_and_is_never_expanded() {
    let bench = Bench::new();
    let window = bench.session.active_window().unwrap();
    window.rename("a#b, 100%").unwrap();
    assert_eq!(kind(window.rename("a#{pane_id}b")), ErrorKind::InvalidInput);
    assert_eq!(window.info().unwrap().name, "a#b, 100%");
    assert_eq!(ask(&bench.client, "display -p '#W'"), "a#b, 100%");
}

#[test]
fn the_server_and_its_clients_are_described() {
    let bench = Bench::new();
    let server = bench.client.server().unwrap();
    assert_eq!((server.version, &*server.socket), (bench.client.version(), bench.tmux.socket()));
    assert_eq!(server.pid.to_string(), ask(&bench.client, "display -p '#{pid}'"));
    assert!(server.started <= bench.session.info().unwrap().created);
    let own = bench.client.clients().unwrap().pop().unwrap();
    assert_eq!((own.session, own.control_mode, own.read_only), (bench.session.id(), true, false));
}

#[test]
fn the_tree_agrees_with_the_listings_though_windows_are_linked() {
    let bench = Bench::new();
    let (other, pane) = (bench.client.new_session("other").unwrap(), bench.run("true"));
    pane.split(Direction::Right).unwrap();
    let shared = pane.window().unwrap();
    shared.link_to(other.id()).unwrap();
    ask(&bench.client, &format!("link-window -d -s {} -t other:", shared.id()));

    let tree = bench.client.tree().unwrap();
    let shape: Vec<Vec<usize>> = (tree.sessions.iter())
        .map(|session| session.windows.iter().map(|window| window.panes.len()).collect())
        .collect();
    assert_eq!(shape, [vec![1, 2, 2], vec![1, 2]]);
    assert_eq!(tree.sessions[1].info, bench.session.info().unwrap());
    assert_eq!(tree.windows().count(), bench.client.windows().unwrap().len());
    assert_eq!(tree.panes().filter(|row| row.id == pane.id()).count(), 3);
    assert_eq!((bench.client.panes().unwrap().len(), other.panes().unwrap().len()), (4, 3));
    assert_eq!(other.windows().unwrap().len(), 3);
    #[cfg(feature = "serde")]
    assert_eq!(tree, serde_json::from_str(&serde_json::to_string(&tree).unwrap()).unwrap());
}

#[test]
fn a_dead_pane_shows_its_status() {
    let bench = Bench::new();
    let info = bench.dead_pane().info().unwrap();
    assert_eq!((info.dead, info.exit_status), (true, Some(3)));
}

#[test]
fn rows_are_the_same_with_no_locale() {
    let bench = Bench::new();
    let bare = bench.path("tmux");
    let tmux = crate::support::tmux_program();
    let launcher = tmux_control::Launcher::prefix("env")
        .args(["-u", "LANG", "-u", "LC_ALL", "-u", "LC_CTYPE"]);
    let builder =
        Client::builder().launcher(launcher).program(tmux).socket(bare).config("/dev/null");
    let client = builder.create(tmux_control::NewSession::named("é").program(idle())).unwrap();
    let titled = client.pane(PaneId::new(0)).set_title("中 é \\ $a");
    let rows = (client.panes(), client.sessions());
    client.call(KillServer).unwrap();
    titled.unwrap();
    assert_eq!((&*rows.0.unwrap()[0].title, &*rows.1.unwrap()[0].name), ("中 é \\ $a", "é"));
}

#[test]
fn chosen_fields_come_for_each_kind_of_row() {
    let bench = Bench::new();
    let pane = bench.run("true");
    pane.split(Direction::Right).unwrap();
    let fields = [Field::PaneId, Field::PaneWidth, Field::PaneCurrentPath];
    let count = |list| bench.client.call::<ListFields>(list).unwrap().len();
    assert_eq!(
        [ListFields::sessions(fields), ListFields::windows(fields), ListFields::panes(fields)]
            .map(count),
        [1, 2, 3]
    );
    assert_eq!(count(ListFields::panes_of(pane.info().unwrap().window, fields)), 2);

    let row = bench.client.call(ListFields::of(pane.id(), fields)).unwrap().remove(0);
    assert_eq!(row.parse::<PaneId>(Field::PaneId).unwrap(), pane.id());
    assert_eq!(row.text(Field::PaneWidth).unwrap(), "40");
    assert_eq!(
        row.bytes(Field::PaneCurrentPath),
        Some(pane.info().unwrap().path.as_os_str().as_bytes())
    );
    assert_eq!(kind(row.parse::<u32>(Field::PanePid)), ErrorKind::InvalidInput);
}

#[test]
fn every_field_is_one_that_this_tmux_has_or_names_the_version_that_does() {
    let bench = Bench::new();
    for &field in Field::ALL {
        assert_eq!(field.name().parse::<Field>().unwrap(), field);
        // tmux falls back on the environment for a name that it does not know.
        ask(&bench.client, &format!("set-environment -g {field} leaked"));
        match bench.client.call(ListFields::of(bench.session.id(), [field])) {
            Ok(rows) => assert_ne!(rows[0].text(field).unwrap(), "leaked", "{field}"),
            Err(error) => assert!(error.to_string().starts_with(&format!("{field} needs tmux 3."))),
        }
    }
}

#[test]
fn a_format_is_expanded_for_its_target() {
    let bench = Bench::new();
    let pane = bench.pane().id();
    let expand = Expand::new(Format::new("#{pane_id}\n$HOME"));
    assert_eq!(bench.client.call(expand.clone()).unwrap(), "%0\n$HOME");
    assert_eq!(bench.client.call(expand.at(pane)).unwrap(), format!("{pane}\n$HOME"));
}

#[test]
fn a_capture_covers_the_screen_or_a_range_of_history() {
    let bench = Bench::new();
    let pane = bench.run("seq 100");
    let numbers =
        |range: std::ops::RangeInclusive<u32>| range.map(|n| format!("{n}\n")).collect::<String>();
    let capture = |capture: Capture| bench.client.call(capture);
    let screen = Capture::screen(pane.id());
    assert_eq!(pane.capture().unwrap(), numbers(78..=100) + "\n");
    assert_eq!(capture(Capture::history(pane.id())).unwrap(), numbers(1..=100) + "\n");
    assert_eq!(capture(screen.start(-2).end(1)).unwrap(), numbers(76..=79));
    assert_eq!(capture(screen.start(22).end(i32::MAX)).unwrap(), "100\n\n");
    assert_eq!(kind(capture(screen.start(1).end(0))), ErrorKind::InvalidInput);
    pane.clear_history().unwrap();
    assert_eq!(capture(Capture::history(pane.id())).unwrap(), numbers(78..=100) + "\n");
}

#[test]
fn a_capture_keeps_colours_and_joins_wrapped_lines_when_asked() {
    let bench = Bench::new();
    let pane = bench.run(r"printf '%0100d\n\033[31mred\033[m\n%%exit\n' 0");
    let lines = |capture: Capture| -> Vec<String> {
        bench.client.call(capture).unwrap().lines().map(|line| line.trim_end().into()).collect()
    };
    let screen = Capture::screen(pane.id());
    assert_eq!(lines(screen)[..4], ["0".repeat(80), "0".repeat(20), "red".into(), "%exit".into()]);
    assert_eq!(lines(screen.join_wrapped())[0], "0".repeat(100));
    assert!(lines(screen.colors())[2].starts_with("\x1b[31mred"));
}

#[test]
fn aliases_on_built_in_names_do_not_touch_typed_commands() {
    let bench = Bench::new();
    let pane = bench.pane();
    for (index, name) in ["has-session", "list-panes", "if-shell", "send-keys"].iter().enumerate() {
        ask(&bench.client, &format!("set -s command-alias[{}] '{name}=kill-server'", 100 + index));
    }
    pane.send_text("still here").unwrap();
    bench.until(&pane, "still here");
    assert_eq!(pane.info().unwrap().id, pane.id());
}
