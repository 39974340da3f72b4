//! Registering, sending, reading and acknowledging.

use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixDatagram;

use crate::user::{User, fail, printed, succeed};

#[test]
fn a_message_stays_pending_until_it_is_acknowledged() {
    let user = User::with_repos();
    assert_eq!(succeed(&mut user.inbox_in("api", &["send", "@web: ready: see #4"])), "1\n");
    assert_eq!(user.run(&["send", "@web: two\nlines"]), "2\n");

    let [first, second] = &user.pending("web")[..] else { panic!() };
    assert_eq!((&first["from"], &first["to"]), (&"api".into(), &"web".into()));
    let [sent, then] = [first, second].map(|message| message["sent"].as_str().unwrap());
    assert_eq!(
        succeed(&mut user.inbox_in("web", &["inbox"])),
        format!(
            "1  from api  {sent}\n    ready: see #4\n2  from (outside)  {then}\n    two\n    lines\n"
        )
    );
    assert_eq!(user.run(&["inbox", "--repo", "api"]), "");

    for _twice in 0..2 {
        succeed(&mut user.inbox_in("web", &["ack", "1"]));
        assert_eq!(user.texts("web"), ["two\nlines"]);
    }
}

#[test]
fn a_mistyped_id_does_not_hide_a_message_from_another_repository() {
    let user = User::with_repos();
    user.run(&["send", "@web: yours"]);
    fail(&mut user.inbox_in("api", &["ack", "1"]), 1, "is for web, not api");
    fail(&mut user.inbox_in("web", &["ack", "2"]), 1, "there is no message 2");
    assert_eq!(user.texts("web"), ["yours"]);
    succeed(&mut user.inbox_in("api", &["ack", "--repo", "web", "1"]));
    assert!(user.pending("web").is_empty());
}

#[test]
fn bad_input_names_its_cause_and_stores_nothing() {
    let user = User::with_repos();
    fs::write(user.path("file"), "").unwrap();
    let before = fs::read(user.store()).unwrap();
    for (args, status, cause) in [
        (&["send", "@nobody: hello"][..], 1, "nobody is not registered"),
        (&["send", "@we: hello"], 1, "we is not registered"),
        (&["send", "@web:"], 2, "the message is empty"),
        (&["send", "@web: \n\t"], 2, "the message is empty"),
        (&["send", "web: hello"], 2, "write '@NAME: text'"),
        (&["send", "@: hello"], 2, "a name is 1 to 64"),
        (&["register", "new", "missing"], 1, "cannot find missing"),
        (&["register", "new", "file"], 1, "is not a folder"),
        (&["register", "a b", "api"], 2, "a name is 1 to 64"),
        (&["register", "#(true)", "api"], 2, "a name is 1 to 64"),
        (&["register", &"n".repeat(65), "api"], 2, "a name is 1 to 64"),
        (&["inbox"], 1, "TMUX_INBOX_REPO is not set"),
        (&["inbox", "--wait", "--repo", "nobody"], 1, "nobody is not registered"),
        (&["ack", "first"], 2, "invalid value"),
    ] {
        fail(&mut user.inbox(args), status, cause);
    }
    fail(&mut user.inbox_in("nobody", &["send", "@web: hello"]), 1, "the sender is unknown");
    assert!(fs::read(user.store()).unwrap() == before);
}

#[test]
fn text_is_kept_exactly_and_cannot_act_on_the_terminal() {
    let user = User::with_repos();
    let controls: String = ('\u{1}'..='\u{a0}').chain(['\u{202e}', '\u{2066}']).collect();
    let text = format!("'); DROP TABLE messages; -- \x1b[2J é\n9  from api  now\n{controls}");
    user.run(&["send", &format!("@web: {text}")]);
    user.register("odd", "\x1b]0;title\x07\n");
    assert_eq!(user.texts("web"), [text]);

    let shown = user.run(&["inbox", "--repo", "web"]);
    assert!(shown.contains(r"\u{1b}[2J é"), "{shown}");
    assert_eq!(shown.lines().filter(|line| !line.starts_with("    ")).count(), 1);
    for output in [shown, user.run(&["inbox", "--repo", "web", "--json"]), user.run(&["status"])] {
        let acts =
            |c: char| c.is_control() && !"\n\t".contains(c) || "\u{202e}\u{2066}".contains(c);
        assert!(!output.contains(acts), "{output:?}");
    }
}

#[test]
fn waiting_ends_with_the_first_message_for_this_inbox() {
    let user = User::with_repos();
    let waiter = user.inbox_in("web", &["inbox", "--wait"]).spawn().unwrap();
    user.run(&["send", "@api: not for the waiter"]);
    user.run(&["send", "@web: at last"]);
    let shown = printed(waiter.wait_with_output().unwrap());
    assert!(shown.starts_with("2  from") && shown.ends_with("\n    at last\n"), "{shown}");
    assert_eq!(succeed(&mut user.inbox_in("web", &["inbox", "--wait"])), shown);
}

#[test]
fn status_counts_pending_messages_and_follows_a_moved_repository() {
    let user = User::with_repos();
    user.run(&["send", "@web: one"]);
    user.run(&["send", "@web: two"]);
    user.run(&["ack", "1"]);
    fs::rename(user.path("web"), user.path("site")).unwrap();
    assert!(user.run(&["status"]).ends_with("/web (missing)\n"));

    user.run(&["register", "web", "api/../site/"]);
    let (api, site) = (user.path("api"), user.path("site"));
    let (api, site) = (api.display(), site.display());
    assert_eq!(
        user.run(&["status"]),
        format!("NAME  PENDING  PATH\napi         0  {api}\nweb         1  {site}\n")
    );
}

#[test]
fn help_shows_examples_and_makes_no_store() {
    let user = User::new();
    assert!(user.run(&["--help"]).contains("Examples:\n  tmux-inbox register"));
    fail(&mut user.inbox(&[]), 2, "Usage:");
    assert!(!user.store().exists());
}

#[test]
fn a_send_that_stored_its_message_succeeds_even_if_it_cannot_print_the_id() {
    let user = User::with_repos();
    // Writing to a socket with no peer is an error, and not that of a closed pipe.
    let broken = OwnedFd::from(UnixDatagram::unbound().unwrap());
    let output = user.inbox(&["send", "@web: once"]).stdout(broken).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("stored message 1"), "{output:?}");
    assert_eq!(user.texts("web"), ["once"]);
}
