//! Which clock the file's times are on. Each run has a steady clock of its own, and moves the whole file onto it.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Result};

use super::ledger;
use super::pieces::{self, Stored};
use crate::model::Time;
use crate::stored::shifted;

/// A longer stop may be a clock that was set forward meanwhile, and nothing is pruned on the strength of it.
const LONGEST_SURE_STOP: Duration = Duration::from_hours(24);

/// From the clock of the last write to the present one, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Change {
    /// What is known to be a step. It is added to the checkpoint's times.
    step: i64,
    /// What may be one, and so makes nothing older for pruning.
    leap: i64,
}

impl Change {
    /// None for a file that has no reading of its clock.
    pub fn find(database: &Connection, now: Time) -> Result<Self> {
        if !database.table_exists(None, "clock")? {
            return Ok(Self::default());
        }
        let reading = database.query_row("SELECT steady, wall FROM clock", [], |row| row.try_into()).optional()?;
        Ok(reading.map_or(Self::default(), |(steady, wall): (i64, i64)| {
            // A last write in the future means a step back since. How long the stop took is then unknown, and taken as 0.
            let step = wall.min(now.0).saturating_sub(steady);
            let step = if step.unsigned_abs() < Time::SMALLEST_STEP { 0 } else { step };
            Self { step, leap: if now - Time(wall) > LONGEST_SURE_STOP { now.0.saturating_sub(steady) } else { step } }
        }))
    }

    /// For a piece that is read before the change is written.
    pub fn applied_to(self, row: Stored) -> Stored {
        match row {
            Ok((piece, bytes)) if self.step != 0 => shifted(&piece, &bytes, self.step).map(|bytes| (piece, bytes)),
            row => row,
        }
    }

    /// Call it in the transaction of the first `record`, so that a crash leaves the file wholly on one clock.
    pub fn write(self, database: &Connection) -> Result<()> {
        if self.step != 0 {
            // A piece that cannot be read stays, and is reported when it is restored.
            pieces::rewrite(database, |id, row| match self.applied_to(row) {
                Ok((_, state)) => pieces::replace(database, id, &state),
                Err(_) => Ok(()),
            })?;
        }
        if self.leap != 0 {
            database.execute("UPDATE clusters SET last_saved = CAST(last_saved + ? AS INTEGER)", [self.leap])?;
            database.execute("INSERT INTO leaps VALUES (?, ?)", [ledger::last_id(database)?, self.leap])?;
        }
        Ok(())
    }
}

pub fn create_tables(database: &Connection) -> Result<()> {
    database.execute_batch(include_str!("clock.sql"))
}

pub fn record(database: &Connection, now: Time) -> Result<()> {
    let mut put = database.prepare_cached("REPLACE INTO clock (rowid, steady, wall) VALUES (1, ?, ?)")?;
    put.execute([now.0, now.on_wall_clock().0]).map(drop)
}
