//! Arbitrary text through every text argument: it reads back the same or is refused, and never runs.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tmux_control::command::*;
use tmux_control::{ErrorKind, Result};

use super::{Bench, idle, sh};
use crate::support::{ask, rounds};

/// Pieces that mean something to tmux's parser, to formats, to targets, to globs or to a shell.
const PIECES: &str = r###"a|Z|0|_| |-|--|-t|;|\;| ; |"|'|`|\|\\|\n|\377|$|$HOME|${a}|$1|~|#|##|#[|#[fg=red]|#H|#,|,|{|}|[|]|*|?|=|:|.|%|%%|%Y|%1|@1|é|中|😀|^|&|(|)"###;
const CONTROLS: [&[u8]; 9] =
    [b"\n", b"\r", b"\t", b"\x1b", b"\x7f", b"\xff", b"\xcd\xb8", b"\n%end 1 1 1\n", b"\n%exit\n"];

/// Checks `property` for seeded texts, and then that none of them ran.
fn for_any_text(cases: usize, property: impl Fn(&Bench, &[u8])) {
    let bench = Bench::new();
    let trap = bench.path("ran");
    let touch = format!("touch {}", trap.display());
    let traps = [
        format!("#({touch})"),
        format!("$({touch})"),
        format!("\" ; run-shell '{touch}' ; \""),
        format!("' ; run-shell \"{touch}\" ; '"),
        "#{pid}".into(),
    ];
    let pick = |pieces: Vec<Vec<u8>>| prop::sample::select(pieces);
    let piece = prop_oneof![
        16 => pick(PIECES.split('|').map(Vec::from).collect()),
        2 => pick(CONTROLS.map(Vec::from).into()),
        2 => pick(traps.map(Vec::from).into()),
        1 => any::<u8>().prop_map(|byte| vec![byte]),
    ];
    let texts = prop::collection::vec(piece, 0..6).prop_map(|pieces| pieces.concat());
    let config = Config {
        cases: rounds(cases, cases * 20) as u32,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let checked = TestRunner::new(config).run(&texts, |text| {
        property(&bench, &text);
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(why, text)) = checked {
        panic!("for {}: {why}", text.escape_ascii());
    }
    // A job that a format started earlier has ended by the time that this one has.
    ask(&bench.client, "run-shell 'sh -c true'");
    assert!(!trap.exists());
}

/// The result, unless the text was refused. Ordinary text must not be.
#[track_caller]
fn unless_refused<T>(text: &[u8], also_refusable: &[u8], result: Result<T>) -> Option<T> {
    let odd = |byte: &u8| !(b' '..=b'~').contains(byte) || also_refusable.contains(byte);
    let live = text.windows(2).any(|pair| matches!(pair, b"#(" | b"#{"));
    let holds = |bytes: &[u8]| text.iter().any(|byte| bytes.contains(byte));
    let unquotable = holds(b"'\"") && holds(br";#$\");
    let refusable = text.is_empty() || live || unquotable || text.iter().any(odd);
    match result {
        Ok(value) => Some(value),
        Err(error) if refusable && error.kind() == ErrorKind::InvalidInput => None,
        Err(error) => panic!("{error:?}"),
    }
}

/// The result for an argument that takes any text but NUL.
#[track_caller]
fn unless_nul<T>(text: &[u8], result: Result<T>) -> Option<T> {
    let refusal = result.as_ref().err().map(|error| (error.kind(), error.to_string()));
    assert_eq!(
        refusal.as_ref().map(|(kind, _)| *kind),
        text.contains(&0).then_some(ErrorKind::InvalidInput),
        "{refusal:?}"
    );
    result.ok()
}

#[test]
fn soak_session_names_stay_text() {
    for_any_text(100, |bench, text| {
        let client = &bench.client;
        let made = client.new_session(NewSession::named(text).window_name(text).program(idle()));
        let Some(session) = unless_refused(text, b".:", made) else { return };
        assert_eq!(session.window(text).unwrap().info().unwrap().name.as_bytes(), text);
        assert_eq!(client.session(text).unwrap().id(), session.id());
        session.rename("other").and_then(|()| session.rename(text)).unwrap();
        assert_eq!(session.info().unwrap().name.as_bytes(), text);
        session.kill().unwrap();
    });
}

#[test]
fn soak_window_names_and_titles_stay_text() {
    for_any_text(100, |bench, text| {
        let made = bench.session.new_window(NewWindow::named(text).program(idle()));
        let Some(window) = unless_refused(text, b"", made) else { return };
        let name = |window| bench.client.window(window).info().unwrap().name.into_bytes();
        assert_eq!(name(window.id()), text);
        window.rename("other").and_then(|()| window.rename(text)).unwrap();
        assert_eq!(bench.session.window(text).unwrap().id(), window.id());

        let pane =
            window.active_pane().unwrap().split(Split::new(Direction::Up).program(idle())).unwrap();
        if unless_refused(text, b"", pane.set_title(text)).is_some() {
            assert_eq!(pane.info().unwrap().title.as_bytes(), text);
        }
        let broken = bench.client.call(BreakPane::new(pane.id(), bench.session.id()).name(text));
        assert_eq!(name(broken.unwrap().window), text);
        pane.kill().and(window.kill()).unwrap();
    });
}

#[test]
fn soak_a_workspace_finds_its_own_names_again() {
    for_any_text(60, |bench, text| {
        let window = |name: &[u8]| NewWindow::named(name).program(idle());
        let workspace =
            Workspace::named(text).window(window(text)).window(window(&[text, b"2"].concat()));
        let refusable: &[u8] = if text.starts_with(b"$") { b"$" } else { b".:" };
        let Some(first) = unless_refused(text, refusable, bench.client.call(workspace.clone()))
        else {
            return;
        };
        bench.client.window(first.windows[0].id).rename(text).unwrap();
        let second = bench.client.call(workspace).unwrap();
        assert_eq!((first.created.len(), second.created.len(), second.windows.len()), (2, 0, 2));
        assert_eq!(bench.tmux.builder().attach(text).unwrap().attached_session(), first.session);
        bench.client.call(KillSession(first.session)).unwrap();
    });
}

#[test]
fn soak_directories_arguments_and_variables_of_programs_stay_text() {
    for_any_text(40, |bench, text| {
        let name: Vec<u8> = text.iter().copied().filter(|byte| !b"/\0".contains(byte)).collect();
        // macOS takes only UTF-8 in a file's name.
        let name = if cfg!(target_os = "linux") { name } else { name.escape_ascii().collect() };
        let (dir, out) =
            (bench.path(OsStr::from_bytes(&[b"d", &name[..]].concat())), bench.path("out"));
        fs::create_dir_all(&dir).unwrap();
        let script = r#"printf '%s|%s' "$1" "$V" >"$0"; echo written; exec cat"#;
        let program = sh(script).arg(&out).arg(text).env("V", text).dir(&dir);
        let check = |pane: &tmux_control::Pane| {
            bench.until(pane, "written");
            assert_eq!(fs::read(&out).unwrap(), [text, b"|", text].concat());
            assert_eq!(pane.info().unwrap().path, dir);
        };
        let made = bench.session.new_window(NewWindow::new().program(program.clone()));
        let Some(window) = unless_nul(text, made) else { return };
        let pane = window.active_pane().unwrap();
        check(&pane);
        check(&pane.split(Split::new(Direction::Up).program(program.clone())).unwrap());
        pane.respawn(program.clone()).unwrap();
        check(&pane);
        window.respawn(program.clone()).unwrap();
        check(&window.active_pane().unwrap());
        window.kill().unwrap();

        let session =
            bench.client.new_session(NewSession::new().program(idle()).dir(&dir)).unwrap();
        assert_eq!(session.info().unwrap().path, dir);
        session.kill().unwrap();
    });
}

#[test]
fn soak_options_variables_hooks_and_buffers_stay_text() {
    for_any_text(300, |bench, text| {
        let (client, session) = (&bench.client, bench.session.id());
        let get = |name: &[u8]| client.call(GetOption::new(session, name)).unwrap().unwrap();
        for name in ["@value", "word-separators"] {
            if unless_nul(text, client.call(SetOption::new(session, name, text))).is_some() {
                assert_eq!(get(name.as_bytes()).as_bytes(), text);
                assert_eq!(client.call(ListOptions::new(session)).unwrap()[name].as_bytes(), text);
            }
        }
        let name = [b"@", text].concat();
        if unless_refused(text, br" [\*$", client.call(SetOption::new(session, &name, "x")))
            .is_some()
        {
            assert_eq!(get(&name), "x");
            assert!(
                client
                    .call(ListOptions::new(session))
                    .unwrap()
                    .keys()
                    .any(|key| key.as_bytes() == name)
            );
            client.call(SetOption::unset(session, &name)).unwrap();
        }
        if unless_refused(text, b"#%", client.call(SetOption::new(session, "status-right", text)))
            .is_some()
        {
            assert_eq!(get(b"status-right").as_bytes(), text);
            let unchanged = Format::new("#{==:#{T:status-right},#{status-right}}");
            assert_eq!(client.call(Expand::new(unchanged)).unwrap(), "1");
        }
        if unless_refused(text, b"", client.call(SetStatus::left(session, text))).is_some() {
            let drawn = client.call(Expand::new(Format::new("#{T:status-left}"))).unwrap();
            assert!(!text.is_ascii() || drawn.replace("##", "#").as_bytes() == text, "{drawn}");
        }

        let hook = Command::new("set-option").args(["--", "@hooked"]).arg(text);
        if unless_nul(text, client.call(SetHook::new(session, "after-rename-session", hook)))
            .is_some()
        {
            bench.session.rename("test").unwrap();
            assert_eq!(get(b"@hooked").as_bytes(), text);
        }
        check_variables_and_buffers(bench, text);
    });
}

fn check_variables_and_buffers(bench: &Bench, text: &[u8]) {
    let (client, session) = (&bench.client, bench.session.id());
    let value_of = |name: &[u8]| {
        let variables = client.call(ListEnvironment(Some(session))).unwrap();
        variables.into_iter().find(|variable| variable.name.as_bytes() == name).unwrap().value
    };
    if unless_nul(text, client.call(SetEnvironment::new(session, "V", text))).is_some() {
        assert_eq!(value_of(b"V"), Some(OsStr::from_bytes(text).into()));
    }
    if unless_refused(text, b" =", client.call(SetEnvironment::new(session, text, "x"))).is_some() {
        assert_eq!(value_of(text), Some("x".into()));
        client.call(SetEnvironment::unset(session, text)).unwrap();
    }
    if !text.is_empty() && unless_nul(text, client.call(SetBuffer::new("b", text))).is_some() {
        assert_eq!(client.call(GetBuffer::named("b")).unwrap(), text);
    }
    if unless_refused(text, br"\", client.call(SetBuffer::new(text, "x"))).is_some() {
        assert_eq!(client.call(ListBuffers).unwrap()[0].name.as_bytes(), text);
        assert_eq!(client.call(GetBuffer::named(text)).unwrap(), b"x");
        client.call(DeleteBuffer::named(text)).unwrap();
    }
}

#[test]
fn soak_channels_and_subscription_names_stay_text() {
    for_any_text(40, |bench, text| {
        if unless_nul(text, bench.client.call(SignalChannel::named(text))).is_some() {
            bench.client.call(WaitForChannel::named(text)).unwrap();
        }
        let subscribe = Subscribe::field(text, tmux_control::PaneId::new(0), Field::PaneId);
        let is_plain = !text.is_empty()
            && text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte));
        assert_eq!(bench.client.call(subscribe).is_ok(), is_plain);
        assert_eq!(bench.client.call(Unsubscribe::named(text)).is_ok(), is_plain);
    });
}

#[test]
fn soak_input_stays_text() {
    for_any_text(30, |bench, text| {
        let (long, typed) = (text.repeat(50), String::from_utf8_lossy(text));
        let pasted: Vec<u8> =
            text.iter().copied().filter(|byte| !b"\0\x1b\r\n".contains(byte)).collect();
        let expected = [text, &long, typed.as_bytes(), &pasted].concat();
        super::input::assert_reads(bench, "", &expected, |pane| {
            pane.send_bytes(text).and(pane.send_bytes(&long)).unwrap();
            pane.send_text(&typed).and(pane.paste(&pasted)).unwrap();
        });
    });
}

#[test]
fn debug_output_holds_no_argument() {
    let (pane, secret) = (tmux_control::PaneId::new(0), "secret");
    let program = Program::new(secret).env(secret, secret).dir(secret);
    let shown = format!(
        "{:?}",
        (
            Workspace::named(secret).window(NewWindow::named(secret).program(program)),
            (SendText::new(pane, secret), Paste::new(pane, secret), Press::new(pane, [Key::F7])),
            SetOption::new(pane, secret, secret),
            SetHook::new(pane, secret, Command::new(secret)),
            SetEnvironment::new(None, secret, secret),
        )
    );
    assert!(!shown.contains(secret) && !shown.contains("115") && !shown.contains("F7"), "{shown}");
}
