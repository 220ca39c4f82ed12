//! Brings a file of format 1 up to date. Only the checkpoint's pieces differ.
//!
//! The copy appears whole or not at all, and then one transaction changes the pieces and the version together. After a
//! crash at any point, the file is therefore wholly in one format, and the next start does what is left.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use rusqlite::Connection;

use super::piece_errors::PieceErrors;
use super::pieces::{self, Stored};
use crate::stored::format1;

/// For going back to the older release. Unlike a copy of the file, it includes the write-ahead log.
pub fn keep_copy(database: &Connection, copy: &Path) -> io::Result<()> {
    let partial = copy.with_added_extension("partial");
    let write = || {
        // SQLite fills an empty file, and refuses what a crash may have left.
        let file = File::create(&partial)?;
        database
            .execute("VACUUM INTO CAST(? AS TEXT)", [partial.as_os_str().as_encoded_bytes()])
            .map_err(io::Error::other)?;
        file.sync_all()?;
        fs::rename(&partial, copy)?;
        copy.parent().map_or(Ok(()), |folder| File::open(folder)?.sync_all())
    };
    // On a full disk it would hold the very room that is needed.
    write().inspect_err(|_| drop(fs::remove_file(&partial)))
}

/// A piece that cannot be read is dropped, and remains in the copy.
pub fn run(database: &mut Connection, format: u32, errors: &PieceErrors) -> rusqlite::Result<()> {
    let transaction = database.transaction()?;
    pieces::rewrite(&transaction, |id, row| match upgrade(row).inspect_err(|error| errors.report(None, error)) {
        Ok((_, state)) => pieces::replace(&transaction, id, &state),
        Err(_) => transaction.execute("DELETE FROM checkpoint WHERE rowid = ?", [id]).map(drop),
    })?;
    transaction.pragma_update(None, "user_version", format)?;
    transaction.commit()
}

pub fn upgrade(row: Stored) -> Stored {
    let (piece, bytes) = row?;
    format1::migrate(&piece, &bytes).map(|bytes| (piece, bytes))
}
