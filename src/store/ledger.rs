//! The table of events.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Result, ToSql, params};

use super::{Entry, Filter};
use crate::model::Time;

/// Losses are bounded apart, so that no storm of other events can push one out.
const BOUNDS: [(&str, Duration); 2] =
    [("kind = 'loss'", Duration::from_hours(400 * 24)), ("kind <> 'loss'", Duration::from_hours(90 * 24))];
pub const MAX_OF_EACH: i64 = 100_000;

/// The highest id ever given, even if that event has been pruned.
pub fn last_id(database: &Connection) -> Result<i64> {
    database.query_one("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'events'", [], |row| row.get(0))
}

pub fn id_of_episode(database: &Connection, cluster: &str, episode: &str) -> Result<Option<i64>> {
    let mut query = database.prepare_cached("SELECT id FROM events WHERE cluster = ? AND episode = ?")?;
    query.query_one([cluster, episode], |row| row.get(0)).optional()
}

pub fn write(database: &Connection, entry: &Entry) -> Result<()> {
    let fields = serde_json::Value::from(entry.fields.clone()).to_string();
    let [kind, group, topic] = ["kind", "group", "topic"].map(|field| entry.text(field));
    let row = params![entry.id, entry.time, entry.cluster, kind, group, topic, entry.episode, entry.summary, fields];
    database.prepare_cached("REPLACE INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(row).map(drop)
}

/// Newest first.
pub fn read(database: &Connection, filter: &Filter) -> Result<Vec<Entry>> {
    let (before, limit) = (filter.before.unwrap_or(i64::MAX), i64::try_from(filter.limit).unwrap_or(i64::MAX));
    let mut sql = String::from("SELECT id, time, cluster, summary, fields FROM events WHERE id < ?");
    let mut values: Vec<&dyn ToSql> = vec![&before];
    let wanted = [
        ("cluster", &filter.cluster),
        ("kind", &filter.kind),
        ("consumergroup", &filter.group),
        ("topic", &filter.topic),
    ];
    for (column, value) in wanted.into_iter().filter(|(_, value)| value.is_some()) {
        sql += &format!(" AND {column} = ?");
        values.push(value);
    }
    if let Some(broker) = &filter.broker {
        sql += " AND fields ->> 'broker' = ?";
        values.push(broker);
    }
    values.push(&limit);
    let mut query = database.prepare_cached(&format!("{sql} ORDER BY id DESC LIMIT ?"))?;
    let entries = query.query_map(&*values, |row| {
        let fields = serde_json::from_str(row.get_ref(4)?.as_str()?).unwrap_or_default();
        Ok(Entry {
            id: row.get(0)?,
            time: row.get(1)?,
            cluster: row.get(2)?,
            summary: row.get(3)?,
            fields,
            episode: None,
        })
    })?;
    entries.collect()
}

pub fn prune(database: &Connection, now: Time) -> Result<()> {
    for (kinds, age) in BOUNDS {
        let surplus = format!("SELECT id FROM events WHERE {kinds} ORDER BY id DESC LIMIT 1 OFFSET {MAX_OF_EACH}");
        let time = "unixepoch(time) * 1000 + (SELECT total(millis) FROM leaps WHERE last_event >= id)";
        let sql = format!("DELETE FROM events WHERE {kinds} AND ({time} < ? OR id <= ({surplus}))");
        database.execute(&sql, [(now - age).0])?;
    }
    database.execute("DELETE FROM leaps WHERE NOT EXISTS (SELECT 1 FROM events WHERE id <= last_event)", []).map(drop)
}
