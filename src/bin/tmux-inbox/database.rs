//! The store's file: where it is, who may read it, and its format.

use std::env;
use std::fs::{self, DirBuilder, File, Permissions};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, TransactionBehavior};

const APPLICATION: i32 = i32::from_be_bytes(*b"tmxi");
const FORMAT: i32 = 1;

/// How long to queue behind other writers.
const PATIENCE: Duration = Duration::from_secs(60);

/// `$XDG_DATA_HOME`, unless it is empty or relative, which the XDG specification says to ignore.
pub fn data_home() -> Result<PathBuf> {
    let chosen = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let default = || Some(env::home_dir()?.join(".local/share"));
    chosen.or_else(default).context("set HOME or XDG_DATA_HOME")
}

pub fn folder() -> Result<PathBuf> {
    Ok(data_home()?.join("tmux-inbox"))
}

/// Opens the user's store, making it on first use.
pub fn open() -> Result<Connection> {
    let folder = folder()?;
    let file = folder.join("inbox.db");
    open_at(&folder, &file).with_context(|| format!("cannot open {}", file.display()))
}

fn open_at(folder: &Path, file: &Path) -> Result<Connection> {
    if !file.exists() {
        create(folder, file)?;
    }
    let mut database = Connection::open(file)?;
    database.busy_timeout(PATIENCE)?;
    // If a newer format keeps a write-ahead log, closing would otherwise merge it into the file.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    // A commit is the removal of the journal. Only EXTRA makes that outlast a power cut.
    database.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")?;
    if is_blank(&database)? {
        let first_use = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if is_blank(&first_use)? {
            first_use.execute_batch(include_str!("schema.sql"))?;
            first_use.pragma_update(None, "application_id", APPLICATION)?;
            first_use.pragma_update(None, "user_version", FORMAT)?;
        }
        first_use.commit()?;
    }
    // A store restored from a backup can come back readable by others.
    keep_private(folder)?;
    keep_private(file)?;
    Ok(database)
}

/// SQLite would make the file readable by all. Its journal takes the file's mode.
fn create(folder: &Path, file: &Path) -> Result<()> {
    let missing = folder.ancestors().take_while(|folder| !folder.exists()).count();
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    File::options().append(true).create(true).mode(0o600).open(file)?;
    // SQLite syncs its own folder, but not the entries that lead to it.
    for parent in folder.ancestors().skip(1).take(missing) {
        File::open(parent)?.sync_all()?;
    }
    Ok(())
}

fn keep_private(path: &Path) -> Result<()> {
    let mode = fs::metadata(path)?.permissions().mode();
    if mode & 0o077 != 0 {
        fs::set_permissions(path, Permissions::from_mode(mode & 0o700))?;
    }
    Ok(())
}

/// Whether the file has yet to be set up. One that this release must not write to is an error.
fn is_blank(database: &Connection) -> Result<bool> {
    let identity = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                    FROM pragma_application_id, pragma_user_version";
    match database.query_row(identity, [], |row| <(i32, i32, i64)>::try_from(row))? {
        (0, 0, 0) => Ok(true),
        (APPLICATION, FORMAT, _) => Ok(false),
        (APPLICATION, newer, _) if newer > FORMAT => {
            bail!("its format is version {newer}, newer than {FORMAT}: upgrade tmux-inbox")
        }
        _ => bail!("it is not a tmux-inbox store"),
    }
}
