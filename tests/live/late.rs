//! Text outside a block: whose it is, and whether it reports a failure.

use std::fs;

use tmux_control::{Client, Command, Event, Notification, TestServer, Version};

use crate::support::*;

/// tmux 3.3 and 3.4 show it in the pane instead.
fn sends_shell_output(client: &Client) -> bool {
    !(Version::new(3, 3)..Version::new(3, 5)).contains(&client.version())
}

#[test]
fn a_late_failure_is_one_whatever_words_the_arguments_hold() {
    let tmux = TestServer::start().unwrap();
    let (client, beside) = (tmux.client(), |name| tmux.socket().with_file_name(name));
    let (good, bad) = (beside("good.conf"), beside("run.conf"));
    fs::write(&good, "set -g @a b\n").unwrap();
    fs::write(&bad, "bogus\n").unwrap();
    ask(client, "set-buffer x ; set -s command-alias[90] set-theme=source-file");
    ask(client, "set-hook -g after-set-option 'has-session'");
    let cases = [
        (Command::new("source-file").arg(&bad), "unknown command: bogus"),
        (Command::new("source-file").arg(&good).arg(&bad), "unknown command: bogus"),
        (Command::new("set-theme").arg(&bad), "unknown command: bogus"),
        (Command::new("save-buffer").arg("/missing/run/file"), "No such file or directory"),
        (Command::script("run true ; loadb /missing/file"), "No such file or directory"),
        (Command::script("if 'true running' bogus"), "unknown command: bogus"),
        (Command::script("if true 'kill-pane -Z'"), "kill-pane"),
        (Command::script("if true 'kill'"), "ambiguous command"),
        (Command::script("if true 'a }'"), "syntax error"),
        (Command::script("run-shell -C bogus"), "unknown command: bogus"),
    ];
    let outcomes = cases.map(|(command, words)| (client.call(command), words));
    let right = outcomes.each_ref().map(|(outcome, words)| {
        outcome.as_ref().is_err_and(|error| error.to_string().contains(words))
    });
    assert_eq!(right, [true; 10], "{outcomes:?}");
}

#[test]
fn a_sourced_file_may_print_and_still_succeed() {
    let tmux = TestServer::start().unwrap();
    let (client, file) = (tmux.client(), tmux.socket().with_file_name("plugins.conf"));
    fs::write(&file, "run-shell 'echo notes:1: loaded'\n").unwrap();
    let printed = if sends_shell_output(client) { "notes:1: loaded\n" } else { "" };
    assert_eq!(client.call(Command::new("source-file").arg(&file)).unwrap().text(), printed);
    let listing = client.call(Command::new("source-file").arg("-nv").arg(&file)).unwrap();
    // Later versions ignore `-v` from a control client.
    let listed = listing.text().contains("plugins.conf:1: run-shell");
    assert_eq!(listed, client.version() < Version::new(3, 6));
}

#[test]
fn what_a_shell_command_prints_is_no_failure_of_its_neighbour() {
    let tmux = TestServer::start().unwrap();
    let words = "/x: No such file or directory";
    let line = format!("set-buffer x ; run 'echo {words}' ; save-buffer /dev/null");
    let printed = if sends_shell_output(tmux.client()) { words } else { "" };
    assert_eq!(ask(tmux.client(), &line), printed);
}

#[test]
fn a_hook_that_prints_or_fails_while_a_command_waits_is_no_part_of_its_reply() {
    let tmux = TestServer::start().unwrap();
    let client = tmux.client();
    ask(client, "set-buffer x ; set-hook -g session-renamed 'display -p hook ; has -t absent'");
    for line in [
        "rename-session a ; if true 'display -p mine'",
        "rename-session b ; save-buffer /dev/null ; display -p mine",
        "rename-session run ; if true { display -p mine }",
    ] {
        assert_eq!(ask(client, line), "mine", "{line}");
    }
}

#[test]
fn a_message_is_an_event_whatever_it_says() {
    let tmux = TestServer::start().unwrap();
    let (client, events) = (tmux.client(), tmux.client().events().unwrap());
    assert_eq!(ask(client, "display -pt %0 '%%message printed'"), "%message printed");
    assert_eq!(ask(client, "display 'show the list' ; display -p a"), "a");
    let messages = events.try_iter().filter_map(|event| match event {
        Event::Notification { notification: Notification::Message { text }, .. } => Some(text),
        _ => None,
    });
    let sent = (client.version() >= Version::new(3, 4)).then_some("show the list");
    assert_eq!(messages.collect::<Vec<_>>(), Vec::from_iter(sent));
}
