//! The store's file.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use bstr::ByteSlice;
use serde_json::json;

use crate::user::{User, fail, succeed};

fn with_store(bytes: &[u8]) -> User {
    let user = User::new();
    fs::create_dir_all(user.store().parent().unwrap()).unwrap();
    fs::write(user.store(), bytes).unwrap();
    user
}

#[track_caller]
fn assert_private(store: &Path) {
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(store.parent().unwrap()), mode(store)), (0o700, 0o600));
}

#[test]
fn the_store_is_made_on_first_use_and_is_private() {
    let user = User::new();
    user.run(&["status"]);
    assert_private(&user.store());

    succeed(user.inbox(&["status"]).env("XDG_DATA_HOME", "relative"));
    assert_private(&user.path(".local/share/tmux-inbox/inbox.db"));
}

/// Never rewrite the fixture: it stands for the stores that users have.
#[test]
fn a_version_1_store_opens() {
    let user = with_store(include_bytes!("version-1.db"));
    let sent = "2027-01-04T12:00:00Z";
    assert_eq!(
        user.pending("web"),
        [
            json!({"id": 2, "from": "api", "to": "web", "sent": sent, "text": "pending\ncafé"}),
            json!({"id": 3, "from": null, "to": "web", "sent": sent, "text": "from outside"}),
        ]
    );
    user.run(&["ack", "2"]);
    assert_eq!(user.run(&["send", "@api: new"]), "4\n");
    assert_eq!(
        user.run(&["status"]),
        "NAME  PENDING  PATH\napi         1  /\nweb         1  /usr\n"
    );
    assert_private(&user.store());
}

#[test]
fn a_newer_format_is_refused_untouched() {
    for journal in ["DELETE", "WAL"] {
        let user = User::with_repos();
        let newer = user.database();
        newer
            .set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)
            .unwrap();
        newer.pragma_update(None, "journal_mode", journal).unwrap();
        newer.pragma_update(None, "user_version", 2).unwrap();
        drop(newer);

        let files = || ["db", "db-wal"].map(|end| fs::read(user.store().with_extension(end)).ok());
        let before = files();
        for args in [&["status"][..], &["send", "@web: hello"], &["register", "new", "."]] {
            fail(&mut user.inbox(args), 1, "version 2, newer than 1");
        }
        assert!(files() == before, "{journal}");
    }
}

#[test]
fn some_other_file_is_refused_untouched() {
    let user = with_store(b"notes");
    fail(&mut user.inbox(&["status"]), 1, "not a database");
    assert_eq!(fs::read(user.store()).unwrap(), b"notes");

    let user = with_store(b"");
    user.database().execute_batch("CREATE TABLE theirs (x)").unwrap();
    let before = fs::read(user.store()).unwrap();
    fail(&mut user.inbox(&["status"]), 1, "not a tmux-inbox store");
    assert!(fs::read(user.store()).unwrap() == before);
}

/// With the old messages' pages wiped, any query whose cost grew with their number would fail.
#[test]
fn no_command_reads_the_pages_of_100_000_acknowledged_messages() {
    let user = User::with_repos();
    let fill = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
        INSERT INTO messages (recipient, text, sent, acknowledged)
        SELECT 'web', iif(i < 99000, 'long dealt with', 'recent'), 1, 2 FROM n";
    assert_eq!(user.database().execute(fill, []), Ok(100_000));
    let mut file = fs::read(user.store()).unwrap();
    let is_leaf = |page: &[u8]| page[0] == 13;
    let old = file.chunks_mut(4096).filter(|page| is_leaf(page) && page.contains_str("long dealt"));
    assert!(old.map(|page| page.fill(0)).count() > 500);
    fs::write(user.store(), file).unwrap();
    assert!(user.database().execute_batch("SELECT max(text) FROM messages").is_err());

    assert_eq!(user.run(&["send", "@web: new"]), "100001\n");
    assert_eq!(user.texts("web"), ["new"]);
    assert!(user.run(&["status"]).contains("web         1"));
    user.run(&["ack", "100001"]);
}
