//! Opening the state file: the lock on its folder, its format version, and what to do when it is damaged.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::clock::{self, Change};
use super::piece_errors::PieceErrors;
use super::{Entry, Filter, Owner, ledger, migration, pieces};
use crate::model::{Piece, Time};

pub const NAME: &str = "lagwatch.db";
pub const FORMAT: u32 = 2;
const CACHED_PAGES: u32 = 64;
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
/// How long a write waits for an operator's own transaction.
const BUSY_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("another lagwatch is using the folder {0}; give each its own --storage.path")]
    InUse(PathBuf),
    #[error(
        "{0} has format {1}, and this lagwatch reads up to format {FORMAT}; run a newer one, or use another --storage.path"
    )]
    Newer(PathBuf, u32),
    #[error("there is no {0}; pass the daemon's --storage.path")]
    Absent(PathBuf),
    #[error("{0} is damaged: {1}")]
    Damaged(PathBuf, String),
    #[error("cannot migrate {0}, which is unchanged: {1}; it needs free space of about four times its size")]
    Migration(PathBuf, io::Error),
    #[error("cannot use {0}: {1}")]
    Folder(PathBuf, io::Error),
    #[error("cannot use {0}: {1}")]
    Database(PathBuf, rusqlite::Error),
}

impl Error {
    fn from_sqlite(path: &Path, error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                Self::Damaged(path.to_owned(), error.to_string())
            }
            _ => Self::Database(path.to_owned(), error),
        }
    }

    /// Whether it takes a change of rights or of the path, rather than free space, to put it right.
    pub(super) fn is_misconfiguration(&self) -> bool {
        match self {
            Self::Folder(_, cause) => {
                !matches!(cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
            }
            _ => false,
        }
    }
}

/// Creates the folder, and holds it until the result is dropped.
pub fn lock(folder: &Path) -> Result<File, Error> {
    let refuse = |cause| Error::Folder(folder.to_owned(), cause);
    let lock = fs::create_dir_all(folder).and_then(|()| File::open(folder)).map_err(refuse)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(Error::InUse(folder.to_owned())),
        Err(TryLockError::Error(cause)) => Err(refuse(cause)),
    }
}

/// Brings an older file up to date. Sets a damaged one aside, and starts a new one.
pub fn open(folder: &Path, errors: &PieceErrors, now: Time) -> Result<Connection, Error> {
    let path = folder.join(NAME);
    match open_whole(&path, errors) {
        Err(damage @ Error::Damaged(..)) => {
            let aside = format!("{NAME}.damaged-{}", now.0);
            for suffix in ["-wal", "-shm", ""] {
                let moved = fs::rename(folder.join(format!("{NAME}{suffix}")), folder.join(format!("{aside}{suffix}")));
                if let Some(cause) = moved.err().filter(|cause| cause.kind() != io::ErrorKind::NotFound) {
                    return Err(Error::Folder(folder.to_owned(), cause));
                }
            }
            tracing::warn!(kept_as = aside, "{damage}; starting with a new one");
            open_whole(&path, errors)
        }
        result => result,
    }
}

/// Works while the daemon runs. Newest first.
pub fn read_events(folder: &Path, filter: &Filter) -> Result<Vec<Entry>, Error> {
    peek(folder, |database, _| ledger::read(database, filter))
}

/// Works while the daemon runs, even an older one. Empty if this cluster has none. Its times are on this process's clock.
pub fn read_checkpoint(folder: &Path, owner: &Owner) -> Result<Vec<(Piece, Vec<u8>)>, Error> {
    let rows = peek(folder, |database, format| {
        // The pieces and their clock must come from the same write.
        let snapshot = database.unchecked_transaction()?;
        let (rows, change) = (pieces::read(&snapshot, owner)?, Change::find(&snapshot, Time::now())?);
        let update = |row| if format == FORMAT { change.applied_to(row) } else { migration::upgrade(row) };
        Ok(rows.into_iter().map(update).collect())
    })?;
    Ok(PieceErrors::default().readable(rows))
}

pub fn open_reader(folder: &Path) -> Result<Connection, Error> {
    let path = folder.join(NAME);
    Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)
        .map_err(|error| Error::from_sqlite(&path, error))
}

fn peek<T>(folder: &Path, query: impl FnOnce(&Connection, u32) -> rusqlite::Result<Vec<T>>) -> Result<Vec<T>, Error> {
    let path = folder.join(NAME);
    if !path.try_exists().map_err(|cause| Error::Folder(path.clone(), cause))? {
        return Err(Error::Absent(path));
    }
    let fail = |error| Error::from_sqlite(&path, error);
    refuse_newer_header(&path)?;
    let database = open_reader(folder)?;
    match format(&database, &path)? {
        0 => Ok(Vec::new()),
        format => query(&database, format).map_err(fail),
    }
}

fn open_whole(path: &Path, errors: &PieceErrors) -> Result<Connection, Error> {
    let fail = |error| Error::from_sqlite(path, error);
    refuse_newer_header(path)?;
    // SQLite would quietly open a file that it cannot write, and says less of why it cannot create one.
    File::options().append(true).create(true).open(path).map_err(|cause| Error::Folder(path.to_owned(), cause))?;
    let mut database = Connection::open(path).map_err(fail)?;
    // Closing would otherwise write to a file that is about to be refused, or set aside.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).map_err(fail)?;
    database.busy_timeout(BUSY_TIMEOUT).map_err(fail)?;
    let format = format(&database, path)?;
    let verdict: String = database.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)).map_err(fail)?;
    let tables = ["events", "clusters", "checkpoint"].map(|table| database.table_exists(None, table) == Ok(true));
    if verdict != "ok" || tables != [format > 0; 3] {
        let cause = if verdict == "ok" { "its tables are not those of its format".to_owned() } else { verdict };
        return Err(Error::Damaged(path.to_owned(), cause));
    }
    database
        .execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16000000")
        .map_err(fail)?;
    // A piece is written and seldom read, and the system caches the file anyway.
    database.pragma_update(None, "cache_size", CACHED_PAGES).map_err(fail)?;
    match format {
        0 => create_tables(&mut database).map_err(fail)?,
        FORMAT => {}
        older => {
            let copy = path.with_file_name(format!("{NAME}.format-{older}"));
            migration::keep_copy(&database, &copy).map_err(|cause| Error::Migration(path.to_owned(), cause))?;
            migration::run(&mut database, FORMAT, errors)
                .map_err(|cause| Error::Migration(path.to_owned(), io::Error::other(cause)))?;
            tracing::info!(kept_as = %copy.display(), "the state file was migrated from format {older} to {FORMAT}");
        }
    }
    clock::create_tables(&database).map_err(fail)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false).map_err(fail)?;
    Ok(database)
}

pub fn create_tables(database: &mut Connection) -> rusqlite::Result<()> {
    let transaction = database.transaction()?;
    transaction.execute_batch(include_str!("schema.sql"))?;
    transaction.pragma_update(None, "user_version", FORMAT)?;
    transaction.commit()
}

/// Even reading through SQLite leaves files beside the database.
fn refuse_newer_header(path: &Path) -> Result<(), Error> {
    let mut header = [0; 64];
    let is_sqlite =
        File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok() && header.starts_with(SQLITE_MAGIC);
    let [.., a, b, c, d] = header;
    match u32::from_be_bytes([a, b, c, d]) {
        format if is_sqlite && format > FORMAT => Err(Error::Newer(path.to_owned(), format)),
        _ => Ok(()),
    }
}

/// Zero for a new file. Unlike the header, this sees a change that is still in the write-ahead log.
fn format(database: &Connection, path: &Path) -> Result<u32, Error> {
    match database.pragma_query_value(None, "user_version", |row| row.get(0)) {
        Ok(format @ ..=FORMAT) => Ok(format),
        Ok(format) => Err(Error::Newer(path.to_owned(), format)),
        Err(error) => Err(Error::from_sqlite(path, error)),
    }
}
