//! What has been sent stays, whatever happens to senders.

use std::process::Child;
use std::thread;

use crate::user::{User, printed};

#[test]
fn sixty_senders_at_once_each_store_their_message_once() {
    let user = User::with_repos();
    let send = |n| user.inbox_in("api", &["send", &format!("@web: {n}")]).spawn().unwrap();
    let senders: Vec<_> = (0..60).map(send).collect();
    let id = |sender: Child| printed(sender.wait_with_output().unwrap()).trim().parse().unwrap();
    let ids: Vec<usize> = senders.into_iter().map(id).collect();

    let stored = user.pending("web");
    assert_eq!(stored.len(), 60);
    for (n, id) in ids.into_iter().enumerate() {
        let message = stored.iter().find(|message| message["id"] == id).unwrap();
        assert_eq!(message["text"], n.to_string());
    }
}

#[test]
fn many_first_uses_at_once_make_one_store() {
    let user = User::new();
    let register = |n| user.inbox(&["register", &format!("repo{n}"), "."]).spawn().unwrap();
    for child in (0..20).map(register).collect::<Vec<_>>() {
        printed(child.wait_with_output().unwrap());
    }
    assert_eq!(user.run(&["status"]).lines().count(), 1 + 20);
}

/// Kills a sender at the first moment at which `now` holds. Gives whether it had succeeded by then.
fn kill_sender_when(user: &User, text: &str, now: impl Fn() -> bool) -> bool {
    let mut sender = user.inbox(&["send", &format!("@web: {text}")]).spawn().unwrap();
    while !now() && sender.try_wait().unwrap().is_none() {
        thread::yield_now();
    }
    sender.kill().unwrap();
    sender.wait().unwrap().success()
}

#[test]
fn a_sender_killed_before_its_commit_leaves_no_trace() {
    let user = User::with_repos();
    user.run(&["send", "@web: before"]);
    // An open read holds the sender between writing its journal and committing.
    let reader = user.database();
    reader.execute_batch("BEGIN; SELECT count(*) FROM messages").unwrap();
    let journal = user.store().with_extension("db-journal");
    assert!(!kill_sender_when(&user, "lost", || journal.exists()));
    assert!(journal.exists());
    drop(reader);

    user.run(&["send", "@web: after"]);
    assert_eq!(user.texts("web"), ["before", "after"]);
}

#[test]
fn a_sender_killed_while_the_file_grows_stores_all_or_nothing() {
    let user = User::with_repos();
    let size = || user.store().metadata().unwrap().len();
    let mut kept = Vec::new();
    for round in 0..20 {
        let (text, before) = (format!("{round}{}", "x".repeat(100_000)), size());
        let returned = kill_sender_when(&user, &text, || size() > before);
        let stored = user.texts("web");
        if returned || stored.len() > kept.len() {
            kept.push(text);
        }
        assert!(stored == kept, "round {round}");

        user.run(&["send", &format!("@web: {round}")]);
        kept.push(round.to_string());
    }
    let verdict = user.database().query_row("PRAGMA integrity_check", [], |row| row.get(0));
    assert_eq!(verdict, Ok("ok".to_owned()));
}
