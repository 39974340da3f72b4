use std::fs;

use tmux_control::command::{Command, Press, SendBytes, SynchronizePanes};
use tmux_control::{Direction, ErrorKind, Key, Pane, Split};

use super::{Bench, kind, sh};
use crate::support::{ask, rounds};

/// Checks that a program in raw mode, having first printed `modes`, reads `expected` and no more.
#[track_caller]
pub fn assert_reads(bench: &Bench, modes: &str, expected: &[u8], send: impl FnOnce(&Pane)) {
    let (file, length) = (bench.path("input"), expected.len() + 1);
    let script = format!(
        r#"stty raw -echo -iexten; printf '{modes}ready'; head -c {length} >"$0"; echo done; cat"#
    );
    let pane = bench.start(sh(&script).arg(&file));
    bench.until(&pane, "ready");
    send(&pane);
    // Enough to fill the count, so that a shortfall shows as a difference.
    pane.send_text(".".repeat(length.min(200))).unwrap();
    bench.until(&pane, "done");
    let read = fs::read(file).unwrap();
    let start = read.iter().zip(expected).take_while(|(a, b)| a == b).count().saturating_sub(20);
    let part = |bytes: &[u8]| bytes[start..bytes.len().min(start + 80)].escape_ascii().to_string();
    assert_eq!(part(&read), part(&[expected, b"."].concat()), "from byte {start}");
    assert_eq!(ask(&bench.client, "list-buffers"), "");
    assert_eq!(ask(&bench.client, "show-environment -gh"), "");
}

/// Seeded bytes of every value.
fn noise(length: usize) -> Vec<u8> {
    let next = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(7), next).map(|state| (state >> 56) as u8).take(length).collect()
}

#[test]
fn all_byte_values_arrive_exactly_even_with_extended_keys_on() {
    let bench = Bench::new();
    ask(&bench.client, "set -s extended-keys on");
    let all: Vec<u8> = (0..=255).collect();
    assert_reads(&bench, r"\033[>4;2m\033[?2004h", &all.repeat(2), |pane| {
        pane.send_bytes(&all).unwrap();
        let singly = all.iter().map(|&byte| SendBytes::new(pane.id(), [byte]));
        bench.client.batch(singly).into_iter().for_each(|sent| sent.wait().unwrap());
    });
}

#[test]
fn soak_large_input_arrives_whole() {
    let bench = Bench::new();
    let size = rounds(1 << 20, 10 << 20);
    let text = "a line of text, é\n".repeat(size / 19).into_bytes();
    for bytes in [text, noise(size), vec![0; size], b"w\0".repeat(10_000)] {
        assert_reads(&bench, "", &bytes, |pane| pane.send_bytes(&bytes).unwrap());
    }
}

#[test]
fn text_is_never_taken_for_a_key_or_a_flag() {
    let bench = Bench::new();
    let words = ["Enter", "C-c", "-l", ";", "", "0x41", "#{pid}", "$HOME", "~", "é\n"];
    assert_reads(&bench, "", words.concat().as_bytes(), |pane| {
        words.iter().for_each(|word| pane.send_text(word).unwrap());
    });
}

#[test]
fn keys_follow_the_programs_modes() {
    let bench = Bench::new();
    let keys = "Enter Escape Tab BTab BSpace Space Up C-Left M-x M-Enter C-c C-Space C-[ C-\\ C-] C-^ C-_ \
                ; é M-- F1 F12 S-F5 Home End PageUp PageDown Insert Delete";
    let sent = "\r\x1b\t\x1b[Z\x7f \x1b[A\x1b[1;5D\x1bx\x1b\r\x03\0\x1b\x1c\x1d\x1e\x1f;é\x1b-\x1bOP\
                \x1b[24~\x1b[15;2~\x1b[1~\x1b[4~\x1b[5~\x1b[6~\x1b[2~\x1b[3~";
    assert_reads(&bench, "", sent.as_bytes(), |pane| {
        let keys = keys.split(' ').map(|name| name.parse().unwrap());
        bench.client.call(Press::new(pane.id(), keys)).unwrap();
    });
    assert_reads(&bench, r"\033[?1h", b"\x1bOA", |pane| pane.press(Key::Up).unwrap());
}

#[test]
fn no_key_is_typed_as_its_name_or_dropped() {
    let bench = Bench::new();
    let (mut keys, mut expected) = (Vec::new(), Vec::new());
    for key in (' '..='~').map(Key::char) {
        let typed = if key == Key::Space { b' ' } else { key.to_string().as_bytes()[0] };
        keys.extend([key, key.with_alt()]);
        expected.extend([typed, 0x1b, typed]);
        if typed.is_ascii_alphabetic() || b" @[\\]^_?".contains(&typed) {
            let code = if typed == b'?' { 0x7f } else { typed & 0x1f };
            keys.extend([key.with_ctrl(), key.with_ctrl().with_alt()]);
            expected.extend([code, 0x1b, code]);
        }
    }
    assert_reads(&bench, "", &expected, |pane| {
        for key in [Key::Enter.with_shift(), Key::ctrl('1'), Key::Tab.with_ctrl()] {
            assert_eq!(kind(pane.press(key)), ErrorKind::Unsupported);
        }
        bench.client.call(Press::new(pane.id(), keys)).unwrap();
    });
}

#[test]
fn an_extended_key_reaches_a_program_that_asked_for_it_or_names_the_version_needed() {
    let bench = Bench::new();
    ask(&bench.client, "set -s extended-keys on");
    let expected = if bench.since(5) { "\x1b[27;2;13~" } else { "" };
    assert_reads(&bench, r"\033[>4;2m", expected.as_bytes(), |pane| {
        if let Err(error) = pane.press(Key::Enter.with_shift()) {
            assert!(error.to_string().contains("needs tmux 3.5"), "{error}");
        }
    });
}

#[test]
fn a_paste_is_bracketed_only_where_the_program_asked() {
    let bench = Bench::new();
    let paste = |pane: &Pane| {
        assert_eq!(kind(pane.paste("a\x1b[201~b")), ErrorKind::InvalidInput);
        assert_eq!(kind(pane.paste("a\0b")), ErrorKind::InvalidInput);
        pane.paste("one\ntwo\r\n\té\x01").unwrap();
    };
    assert_reads(&bench, "", "one\rtwo\r\té\x01".as_bytes(), paste);
    assert_reads(&bench, r"\033[?2004h", "\x1b[200~one\rtwo\r\té\x01\x1b[201~".as_bytes(), paste);
}

#[test]
fn input_that_would_vanish_is_an_error_that_says_why_and_leaves_nothing_behind() {
    let bench = Bench::new();
    let (dead, scrolled, off) = (bench.dead_pane(), bench.pane(), bench.pane());
    let setup =
        format!("copy-mode -t {} ; select-pane -d -t {} ; set-buffer own", scrolled.id(), off.id());
    ask(&bench.client, &setup);
    for (pane, why) in [(&dead, "is dead"), (&scrolled, "copy mode"), (&off, "input turned off")] {
        for outcome in [
            pane.send_text("x"),
            pane.send_bytes(noise(20_000)),
            pane.press(Key::Up),
            pane.paste("x"),
        ] {
            let error = outcome.unwrap_err();
            assert_eq!((error.kind(), error.may_have_run()), (ErrorKind::PaneUnavailable, false));
            assert!(error.to_string().contains(why), "{error}");
        }
    }
    assert_eq!(ask(&bench.client, "list-buffers -F '#{buffer_sample}' ; showenv -gh"), "own");
    scrolled.leave_mode().unwrap();
    scrolled.send_text("back").unwrap();
    assert_eq!(bench.until(&scrolled, "back"), b"back");
}

#[test]
fn nothing_more_is_delivered_once_a_part_has_failed() {
    let bench = Bench::new();
    assert_reads(&bench, "", &[b'a'; 32 << 10], |pane| {
        // The first paste turns input off, and the failure that follows turns it on again.
        let id = pane.id();
        let on = format!("if -F '#{{@second}}' 'select-pane -e -t {id}' ; set -g @second 1");
        let off = format!(
            "select-pane -d -t {id} ; set-hook -gu after-paste-buffer ; set-hook -g after-set-buffer \"{on}\""
        );
        bench
            .client
            .call(Command::new("set-hook").args(["-g", "after-paste-buffer", &off]))
            .unwrap();
        let error = pane.send_text("a".repeat(32 << 10) + &"b".repeat(2 << 20)).unwrap_err();
        assert_eq!((error.kind(), error.may_have_run()), (ErrorKind::PaneUnavailable, true));
    });
}

#[test]
fn input_does_not_reach_synchronized_siblings() {
    let bench = Bench::new();
    let bytes = noise(3000);
    for for_window in [true, false] {
        assert_reads(&bench, "", b"", |sibling| {
            let sink =
                Split::new(Direction::Down).program(sh("stty raw -echo; echo up; cat >/dev/null"));
            let pane = sibling.split(sink).unwrap();
            bench.until(&pane, "up");
            let (id, window) = (pane.id(), pane.info().unwrap().window);
            match for_window {
                true => bench.client.call(SynchronizePanes(window, true)).unwrap(),
                false => [id, sibling.id()].iter().for_each(|id| {
                    ask(&bench.client, &format!("set -p -t {id} synchronize-panes on"));
                }),
            }
            let state = || {
                ask(
                    &bench.client,
                    &format!("show -p -t {id} ; display -p -t {id} '#{{pane_synchronized}}'"),
                )
            };
            let before = state();
            pane.send_bytes(&bytes).and(pane.press(Key::Enter)).and(pane.paste("p")).unwrap();
            assert_eq!((state(), before.ends_with('1')), (before.clone(), true));
        });
    }
    assert_reads(&bench, "", &[&bytes[..], b"\r"].concat(), |pane| {
        bench.client.call(SynchronizePanes(pane.info().unwrap().window, true)).unwrap();
        pane.send_bytes(&bytes).and(pane.press(Key::Enter)).unwrap();
    });
}
