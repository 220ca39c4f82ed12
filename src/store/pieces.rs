//! The tables of the checkpoint.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use crate::model::{Name, Piece, Time};
use crate::stored::PieceError;

/// How long the state of a cluster that is no longer watched is kept, in case it was a slip in the configuration.
const KEEP_UNUSED: Duration = Duration::from_hours(30 * 24);

/// One row of the checkpoint.
pub type Stored = std::result::Result<(Piece, Vec<u8>), PieceError>;

/// Whose state it is. One name can lead to several clusters over time, and each keeps its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    pub name: Name,
    pub cluster_id: Option<String>,
}

impl Owner {
    fn id(&self) -> &str {
        self.cluster_id.as_deref().unwrap_or_default()
    }
}

/// The most recently saved first.
pub fn owners(database: &Connection) -> Result<Vec<Owner>> {
    let mut query = database.prepare("SELECT name, nullif(cluster_id, '') FROM clusters ORDER BY last_saved DESC")?;
    let owners = query.query_map([], |row| Ok(Owner { name: row.get(0)?, cluster_id: row.get(1)? }))?;
    owners.collect()
}

pub fn read(database: &Connection, owner: &Owner) -> Result<Vec<Stored>> {
    let mut query = database.prepare(
        "SELECT kind, checkpoint.name, state FROM checkpoint JOIN clusters ON key = cluster \
         WHERE clusters.name = ? AND cluster_id = ?",
    )?;
    let pieces = query.query_map([&owner.name, owner.id()], from_row)?;
    pieces.collect()
}

/// Hands over every piece of every cluster with its row id. One at a time, since a large cluster's pieces would not all
/// fit in its memory limit.
pub fn rewrite(database: &Connection, mut change: impl FnMut(i64, Stored) -> Result<()>) -> Result<()> {
    let next = |after: i64| {
        let sql = "SELECT kind, name, state, rowid FROM checkpoint WHERE rowid > ? ORDER BY rowid LIMIT 1";
        database.prepare_cached(sql)?.query_one([after], |row| Ok((row.get(3)?, from_row(row)?))).optional()
    };
    let mut last = 0;
    while let Some((id, row)) = next(last)? {
        change(id, row)?;
        last = id;
    }
    Ok(())
}

pub fn replace(database: &Connection, id: i64, state: &[u8]) -> Result<()> {
    database.prepare_cached("UPDATE checkpoint SET state = ? WHERE rowid = ?")?.execute(params![state, id]).map(drop)
}

/// The row begins with the kind, the name and the state.
fn from_row(row: &Row<'_>) -> Result<Stored> {
    let piece = match row.get_ref(0)?.as_str()? {
        "cluster" => Piece::Cluster,
        "topic" => Piece::Topic(row.get(1)?),
        "group" => Piece::Group(row.get(1)?),
        other => return Ok(Err(PieceError::UnknownKind(other.to_owned()))),
    };
    Ok(Ok((piece, row.get(2)?)))
}

pub fn write<'a>(
    database: &Connection,
    owner: &Owner,
    pieces: impl Iterator<Item = (&'a Piece, &'a Option<Vec<u8>>)>,
    now: Time,
) -> Result<()> {
    let mut touch = database.prepare_cached(
        "INSERT INTO clusters (name, cluster_id, last_saved) VALUES (?1, ?2, ?3) \
         ON CONFLICT DO UPDATE SET last_saved = ?3 RETURNING key",
    )?;
    let key: i64 = touch.query_one(params![owner.name, owner.id(), now.0], |row| row.get(0))?;
    let mut put = database
        .prepare_cached("INSERT INTO checkpoint VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET state = ?4")?;
    let mut delete = database.prepare_cached("DELETE FROM checkpoint WHERE cluster = ? AND kind = ? AND name = ?")?;
    for (piece, state) in pieces {
        let (kind, name) = match piece {
            Piece::Cluster => ("cluster", ""),
            Piece::Topic(name) => ("topic", &**name),
            Piece::Group(name) => ("group", &**name),
        };
        match state {
            Some(state) => put.execute(params![key, kind, name, state])?,
            None => delete.execute(params![key, kind, name])?,
        };
    }
    Ok(())
}

pub fn prune(database: &Connection, now: Time) -> Result<()> {
    database.execute("DELETE FROM clusters WHERE last_saved < ?", [(now - KEEP_UNUSED).0]).map(drop)
}
