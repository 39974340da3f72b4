//! Each request gets its own reply, whatever tmux and its panes do.

use std::thread;
use std::time::Duration;

use futures_lite::future::block_on;
use tmux_control::{Client, Command, ErrorKind, Event, Notification, Version};

use crate::support::*;

fn echo(text: &str) -> Command {
    Command::new("display-message").arg("-p").arg(text)
}

#[track_caller]
fn assert_in_step(client: &Client) {
    assert_eq!(client.call(echo("next")).unwrap().bytes(), b"next\n");
}

#[test]
fn a_reply_has_lf_line_ends_and_keeps_its_own_bytes() {
    on_each_transport(|_, client| {
        let reply =
            client.call(Command::script(r#"display -p "é\t中" ; display -p "a\nb""#)).unwrap();
        assert_eq!(reply.text(), "é\t中\na\nb\n");
        assert_eq!(reply.lines().collect::<Vec<_>>(), ["é\t中".as_bytes(), b"a", b"b"]);
        assert_eq!(reply.blocks().collect::<Vec<_>>(), ["é\t中\n".as_bytes(), b"a\nb\n"]);
        assert_eq!(reply.clone().into_bytes(), reply.bytes());
    });
}

#[test]
fn lists_branches_comments_and_aliases_each_resolve_once() {
    on_each_transport(|_, client| {
        ask(&client, "set -s command-alias[90] 'two=display -p 1 ; display -p 2'");
        let cases = [
            ("if -F 1 'display -p x'", "x"),
            ("if 'true' 'display -p y ; display -p z'", "y\nz"),
            ("if -b 'true' 'display -p background'", ""),
            ("# comment", ""),
            ("   ", ""),
            ("A=b", ""),
            ("two", "1\n2"),
        ];
        for (line, printed) in cases {
            assert_eq!(ask(&client, line), printed, "{line}");
            assert_in_step(&client);
        }
    });
}

#[test]
fn a_failure_carries_tmuxs_words_and_what_came_before() {
    on_each_transport(|_, client| {
        let error = client
            .call(Command::script("display -p a ; kill-pane -t %99 ; display -p c"))
            .unwrap_err();
        assert_eq!(
            (error.kind(), error.to_string().as_str()),
            (ErrorKind::NotFound, "can't find pane: %99")
        );
        assert_eq!(error.reply().unwrap().text(), "a\ncan't find pane: %99\n");
        assert!(error.may_have_run());

        let error = client.call(Command::new("bogus")).unwrap_err();
        assert_eq!(error.to_string(), "parse error: unknown command: bogus");
        assert!(!error.may_have_run());
        assert_in_step(&client);
    });
}

#[test]
fn what_a_hook_prints_is_nobodys_reply() {
    on_each_transport(|_, client| {
        ask(&client, "split-window ; set-hook -g after-select-pane 'display -p hook'");
        ask(&client, "set-hook -g window-renamed 'display -p renamed'");
        for round in 0..50 {
            let lines = [
                format!("select-pane -t :.{}", round % 2),
                format!("rename-window w{round}"),
                "display -p mine".into(),
            ];
            let replies = client.batch(lines.map(Command::script)).into_iter();
            let printed: Vec<_> = replies.map(|reply| reply.wait().unwrap().into_bytes()).collect();
            assert_eq!(printed, [&b""[..], b"", b"mine\n"]);
        }
    });
}

#[test]
fn a_command_that_fails_after_its_block_is_a_failure() {
    on_each_transport(|tmux, client| {
        let file = tmux.socket().with_file_name("bad.conf");
        std::fs::write(&file, "bogus\n").unwrap();
        ask(
            &client,
            "set-buffer x ; set -s command-alias[90] keep=save-buffer ; set -s command-alias[91] again=source-file",
        );
        let cases = [
            (Command::new("source-file").arg(&file), "unknown command: bogus"),
            (Command::new("again").arg(&file), "unknown command: bogus"),
            (Command::new("save-buffer").arg("/missing/folder/file"), "No such file or directory"),
            (Command::new("keep").arg("/missing/folder/file"), "No such file or directory"),
            (Command::script("if true bogus"), "unknown command: bogus"),
        ];
        for (command, words) in cases {
            let error = client.call(command).unwrap_err().to_string();
            assert!(error.contains(words), "{error}");
            assert_in_step(&client);
        }
    });
}

#[test]
fn what_run_shell_prints_reaches_its_caller_where_tmux_sends_it() {
    on_each_transport(|_, client| {
        let shown_in_the_pane =
            (Version::new(3, 3)..Version::new(3, 5)).contains(&client.version());
        let printed = ask(&client, r#"run-shell 'echo hi; echo %exit; echo "%end 1 2 1"'"#);
        let failure =
            client.call(Command::script("run-shell 'exit 3'")).err().map(|e| e.to_string());
        if shown_in_the_pane {
            assert_eq!((printed.as_str(), failure), ("", None));
        } else {
            assert_eq!(printed, "hi\n%exit\n%end 1 2 1");
            assert_eq!(failure.unwrap(), "'exit 3' returned 3");
        }
        let _ = client.call(Command::script("run-shell 'echo %begin 1 2 1'"));
        assert_in_step(&client);
    });
}

#[test]
fn lines_that_look_like_protocol_are_body_text() {
    on_each_transport(|_, client| {
        let events = client.events().unwrap();
        let pane =
            run_in_window(&client, r"printf '%%end 1 2 1\n%%exit\n%%output %%7 fake\nshown'");
        output_until(&events, pane, b"shown");
        let screen = ask(&client, &format!("capture-pane -p -t {pane}"));
        assert_eq!(screen.trim_end(), "%end 1 2 1\n%exit\n%output %7 fake\nshown");
        assert_eq!(ask(&client, "list-panes -a -F '#{pane_id}'"), format!("%0\n{pane}"));
    });
}

#[test]
fn a_pane_that_shows_the_true_terminator_is_captured_whole() {
    on_each_transport(|_, client| {
        let events = client.events().unwrap();
        ask(&client, "set -g history-limit 100000");
        // Every terminator that this server can write in the next minute or so.
        let pane = run_in_window(
            &client,
            r#"awk -v now=$(date +%s) 'BEGIN { for (t = now; t < now + 60; t++) for (n = 200; n < 500; n++)
                printf "%%end %d %d 1\n%%output %%77 fake\n", t, n; print "shown" }'"#,
        );
        output_until(&events, pane, b"shown");
        let capture = format!("capture-pane -p -S - -t {pane}");
        for line in [capture.clone(), format!("has-session ; {capture} ; has-session")] {
            let screen = ask(&client, &line);
            assert_eq!(screen.trim_end().lines().count(), 2 * 60 * 300 + 1);
            assert_in_step(&client);
        }
        let forged =
            |event: &Event| matches!(event, Event::Output { pane, .. } if pane.number() == 77);
        assert_eq!(events.try_iter().find(forged), None);
    });
}

#[test]
fn a_late_reply_does_not_reach_the_next_caller() {
    on_each_transport(|tmux, client| {
        let hasty = client.with_timeout(Duration::from_millis(100));
        assert_eq!(hasty.timeout(), Duration::from_millis(100));
        for line in ["wait-for ch", "display -p late"] {
            let error = hasty.call(Command::script(line)).unwrap_err();
            assert_eq!((error.kind(), error.may_have_run()), (ErrorKind::Timeout, true));
        }
        let error = block_on(hasty.send(Command::script("set -g @unsent yes"))).unwrap_err();
        assert_eq!((error.kind(), error.may_have_run()), (ErrorKind::Timeout, false));

        ask(tmux.client(), "wait-for -S ch");
        assert_in_step(&client);
        assert_eq!(ask(&client, "display -p '#{@unsent}'"), "");
    });
}

#[test]
fn output_flows_while_a_command_blocks() {
    on_each_transport(|tmux, client| {
        let events = client.events().unwrap();
        let waiting = client.send(Command::script("wait-for capture"));
        output_until(&events, run_in_window(tmux.client(), "echo flowing"), b"flowing");
        ask(tmux.client(), "wait-for -S capture");
        assert_eq!(waiting.wait().unwrap().bytes(), b"");
    });
}

#[test]
fn concurrent_callers_each_get_their_own() {
    on_each_transport(|_, client| {
        thread::scope(|scope| {
            for caller in 0..8 {
                let client = &client;
                scope.spawn(move || {
                    for round in 0..100 {
                        let text = format!("{caller}-{round}");
                        let reply = match round % 3 {
                            0 => client.call(echo(&text)),
                            1 => block_on(client.send(echo(&text))),
                            _ => {
                                client.call(Command::script(format!("if -F 1 'display -p {text}'")))
                            }
                        };
                        assert_eq!(reply.unwrap().text().trim(), text);
                    }
                });
            }
        });
    });
}

#[test]
fn a_bad_command_in_a_batch_fails_alone() {
    on_each_transport(|_, client| {
        let commands = [echo("a"), echo("n\0l"), Command::new("bogus"), echo("b")];
        let outcomes = client.batch(commands).into_iter().map(|pending| {
            pending.wait().map(|reply| reply.text().into_owned()).map_err(|error| error.kind())
        });
        let expected = [
            Ok("a\n".into()),
            Err(ErrorKind::InvalidInput),
            Err(ErrorKind::Tmux),
            Ok("b\n".into()),
        ];
        assert_eq!(outcomes.collect::<Vec<_>>(), expected);
    });
}

#[test]
fn no_argument_becomes_a_second_command_or_closes_the_connection() {
    on_each_transport(|tmux, client| {
        let file = tmux.socket().with_file_name("saved");
        let every_byte: Vec<u8> = (1..=255).collect();
        let awkward = [
            "a\nkill-server",
            "\n\n",
            "\r\n",
            "$HOME",
            "~",
            "-x",
            "a;",
            ";",
            "\" ; kill-server \"",
            "%if",
            "#",
            "{",
        ];
        for value in awkward.map(str::as_bytes).into_iter().chain([&every_byte[..]]) {
            client.call(Command::new("set-buffer").args(["-b", "b", "--"]).arg(value)).unwrap();
            client.call(Command::new("save-buffer").args(["-b", "b"]).arg(&file)).unwrap();
            assert_eq!(std::fs::read(&file).unwrap(), value);
        }
        let too_long =
            client.call(Command::script(vec![b'#'; tmux_control::protocol::MAX_LINE + 1]));
        assert_eq!(too_long.unwrap_err().kind(), ErrorKind::TooLarge);
        for command in [
            Command::script(""),
            Command::script("a\nb"),
            Command::script("a\r"),
            Command::new("A=b"),
            echo("\0"),
        ] {
            assert_eq!(client.call(command).unwrap_err().kind(), ErrorKind::InvalidInput);
        }
        assert_in_step(&client);
    });
}

#[test]
fn a_position_tells_which_events_came_before_a_reply() {
    on_each_transport(|_, client| {
        let events = client.events().unwrap();
        let pane = run_in_window(&client, "echo early");
        let early = next_event(&events, |event| {
            matches!(event, Event::Output { pane: from, .. } if from == pane)
                .then(|| event.position())
        });
        let (reply, position) =
            client.send(Command::script("rename-window late")).with_position().wait().unwrap();
        let late = next_event(&events, |event| match event {
            Event::Notification {
                notification: Notification::WindowRenamed { name, .. },
                position,
            } => (name == "late").then_some(position),
            _ => None,
        });
        assert_eq!(reply.position(), position);
        assert!(early < position && position <= late);
        assert!(late < client.call(Command::script("# no block")).unwrap().position());
    });
}
