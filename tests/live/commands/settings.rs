use tmux_control::ErrorKind;
use tmux_control::command::*;

use super::{Bench, kind, sh};
use crate::support::ask;

fn get(bench: &Bench, scope: impl Into<Scope>, name: &str) -> Option<String> {
    bench
        .client
        .call(GetOption::new(scope, name))
        .unwrap()
        .map(|value| value.into_string().unwrap())
}

#[test]
fn an_option_is_set_read_listed_and_unset_at_every_scope() {
    let bench = Bench::new();
    let pane = bench.pane().info().unwrap();
    for (scope, name, value) in [
        (Scope::Server, "escape-time", "77"),
        (Scope::Global, "status-keys", "vi"),
        (Scope::GlobalWindow, "mode-keys", "vi"),
        (pane.session.into(), "base-index", "3"),
        (pane.window.into(), "wrap-search", "off"),
        (pane.id.into(), "window-style", "fg=#ff0000"),
    ] {
        for name in [name, "@mine"] {
            let before = get(&bench, scope, name);
            assert_eq!(before.is_none(), name == "@mine");
            bench.client.call(SetOption::new(scope, name, value)).unwrap();
            assert_eq!(get(&bench, scope, name).unwrap(), value);
            assert_eq!(bench.client.call(ListOptions::new(scope)).unwrap()[name], value);
            bench.client.call(SetOption::unset(scope, name)).unwrap();
            assert_eq!(get(&bench, scope, name), before);
        }
    }
    let own = ListOptions::new(pane.session);
    assert!(!bench.client.call(own).unwrap().contains_key("mouse"));
    assert_eq!(bench.client.call(own.inherited()).unwrap()["status"], "on");
}

#[test]
fn every_option_and_hook_of_this_tmux_is_known_at_its_scope() {
    let bench = Bench::new();
    for (scope, flags) in
        [(Scope::Server, "-s"), (bench.session.id().into(), "-g"), (Scope::GlobalWindow, "-gw")]
    {
        for line in ask(&bench.client, &format!("show-options -H {flags}")).lines() {
            bench.client.call(GetOption::new(scope, line.split(' ').next().unwrap())).unwrap();
        }
    }
}

#[test]
fn what_tmux_would_apply_elsewhere_or_expand_is_refused() {
    let bench = Bench::new();
    let (session, pane) = (bench.session.id(), bench.pane().id());
    for (set, expected) in [
        (SetOption::new(session, "default-comm", "x"), ErrorKind::NotFound),
        (SetOption::new(session, "escape-time", "1"), ErrorKind::InvalidInput),
        (SetOption::new(session, "mode-keys", "vi"), ErrorKind::InvalidInput),
        (SetOption::new(pane, "mode-keys", "vi"), ErrorKind::InvalidInput),
        (SetOption::new(session, "mouse", ""), ErrorKind::InvalidInput),
        (SetOption::new(session, "status-right", "#(true)"), ErrorKind::InvalidInput),
        (SetOption::new(session, "status-style", "#{host}"), ErrorKind::InvalidInput),
        (SetOption::new(session, "alert-bell", "ls"), ErrorKind::InvalidInput),
        (SetOption::new(session, "update-environment", "A B"), ErrorKind::InvalidInput),
        (SetOption::new(session, "mouse", "maybe\n%end 1 1 1"), ErrorKind::Tmux),
    ] {
        assert_eq!(kind(bench.client.call(set.clone())), expected, "{set:?}");
    }
    assert!(
        bench
            .client
            .call(ListOptions::new(session))
            .unwrap()
            .keys()
            .all(|name| name == "default-size")
    );
    bench.client.call(SetOption::format(session, "status-right", Format::new("#{host}"))).unwrap();
    bench.client.call(SetOption::new(session, "update-environment[4]", "A B")).unwrap();
    assert_eq!(get(&bench, session, "status-right").unwrap(), "#{host}");
    assert_eq!(get(&bench, session, "update-environment[4]").unwrap(), "A B");
}

#[test]
fn an_option_that_is_too_new_or_would_crash_this_tmux_names_the_version_needed() {
    let bench = Bench::new();
    for (name, value, minor, usable) in [
        ("allow-set-title", "off", 5, bench.since(5)),
        ("remain-on-exit", "on", 3, bench.since(3)),
        ("window-size", "manual", 7, bench.since(7) || !bench.since(3)),
    ] {
        match bench.client.call(SetOption::new(Scope::Global, name, value)) {
            Ok(()) => assert!(usable, "{name}"),
            Err(error) => {
                assert!(!usable && error.to_string().contains(&format!("needs tmux 3.{minor}")))
            }
        }
    }
    assert!(!bench.pane().info().unwrap().dead);
}

#[test]
fn the_shortcuts_set_their_options() {
    let bench = Bench::new();
    let session = bench.session.id();
    bench.client.call(SetMouse(Some(session), true)).unwrap();
    bench.client.call(SetHistoryLimit(None, 123)).unwrap();
    bench.client.call(SetStatus::visible(session, false)).unwrap();
    let read = ["mouse", "history-limit", "status"].map(|name| get(&bench, session, name).unwrap());
    assert_eq!(read, ["on", "123", "off"]);
}

#[test]
fn a_person_sees_status_text_exactly() {
    let bench = Bench::new();
    let (shown, text) =
        (bench.client.new_session("shown").unwrap(), "#[fg=red]#{pid} #(id) ## 100%d");
    bench.client.call(SetStatus::left(shown.id(), text)).unwrap();
    bench.client.call(SetStatus::right(None, "#H|end")).unwrap();
    let person = bench.start(bench.person("shown"));
    bench.until(&person, "|en");
    let screen = person.capture().unwrap();
    let status = screen.lines().last().unwrap();
    assert!(status.starts_with(text) && status.contains("#H|en"), "{status}");
}

#[test]
fn hooks_are_set_appended_listed_run_and_unset() {
    let bench = Bench::new();
    let (session, name) = (bench.session.id(), "after-rename-session");
    let note = |word: &str| Command::new("set-option").args(["-ga", "@log", word]);
    bench.client.call(SetHook::new(session, name, note("$a;"))).unwrap();
    bench.client.call(SetHook::append(session, name, note("b"))).unwrap();
    bench.client.call(SetHook::new(Scope::Global, "pane-exited", note("c"))).unwrap();
    bench.session.rename("new").unwrap();
    assert_eq!(get(&bench, Scope::Global, "@log").unwrap(), "$a;b");

    let hooks = bench.client.call(ListHooks(session.into())).unwrap();
    assert_eq!(
        (&*hooks[1].name, hooks[1].index, &*hooks[1].command),
        (name, 1, "set-option -ag @log b")
    );
    assert_eq!(bench.client.call(ListHooks(Scope::Global)).unwrap()[0].name, "pane-exited");
    bench.client.call(SetHook::unset(session, name)).unwrap();
    assert_eq!(bench.client.call(ListHooks(session.into())).unwrap(), []);
    assert_eq!(
        kind(bench.client.call(SetHook::new(session, "mouse", note("d")))),
        ErrorKind::InvalidInput
    );
}

#[test]
fn variables_reach_later_panes_until_they_are_unset_or_removed() {
    let bench = Bench::new();
    let session = bench.session.id();
    for (change, seen) in [
        (SetEnvironment::new(None, "V", "global"), "<global>"),
        (SetEnvironment::new(session, "V", "own"), "<own>"),
        (SetEnvironment::remove(session, "V"), "<>"),
        (SetEnvironment::unset(session, "V"), "<global>"),
    ] {
        bench.client.call(change).unwrap();
        assert_eq!(bench.until(&bench.start(sh(r#"printf "<$V>"; cat"#)), ">"), seen.as_bytes());
    }
    let global = bench.client.call(ListEnvironment(None)).unwrap();
    assert!(global.iter().any(|variable| variable.name == "V"));
    assert!(!format!("{global:?}").contains("global"));
    assert_eq!(
        kind(bench.client.call(SetEnvironment::new(None, "A=B", ""))),
        ErrorKind::InvalidInput
    );
}

#[test]
fn a_buffer_is_set_listed_read_and_deleted_without_touching_another() {
    let bench = Bench::new();
    ask(&bench.client, "set-buffer own");
    bench.client.call(SetBuffer::new("b", "text\n")).unwrap();
    let newest = bench.client.call(ListBuffers).unwrap().remove(0);
    assert_eq!((&*newest.name, newest.size), ("b", 5));
    assert_eq!(bench.client.call(GetBuffer::named("b")).unwrap(), b"text\n");
    bench.client.call(DeleteBuffer::named("b")).unwrap();
    assert_eq!(kind(bench.client.call(DeleteBuffer::named("b"))), ErrorKind::NotFound);
    assert_eq!(kind(bench.client.call(GetBuffer::named("b"))), ErrorKind::NotFound);
    assert_eq!(ask(&bench.client, "list-buffers -F '#{buffer_sample}'"), "own");
}

#[test]
fn a_buffer_that_holds_nul_is_read_whole_or_not_at_all() {
    let bench = Bench::new();
    std::fs::write(bench.path("nul"), b"a\0b\x001").unwrap();
    bench
        .client
        .call(Command::new("load-buffer").args(["-b", "b"]).arg(bench.path("nul")))
        .unwrap();
    let read = bench.client.call(GetBuffer::named("b")).map_err(|error| error.kind());
    assert_eq!(
        read,
        if bench.since(4) { Err(ErrorKind::Unsupported) } else { Ok(b"a\0b\x001".to_vec()) }
    );
}
