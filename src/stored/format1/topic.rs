//! A topic in format 1.

use super::shared::{Written, each, written};
use crate::model::Time;
use crate::stored;

pub type Topic = (Option<u128>, u32, Option<Time>, Written, Option<Settings>, Vec<Log>);
/// The duration is in seconds and nanoseconds.
type Settings = ((Option<(u64, u64)>, Option<u64>), bool, Option<u32>);
type Log = (Option<LogEnd>, Option<Time>, (f32, f32), Option<f32>, Option<History>, Option<(i32, i64)>, Option<Open>);
type LogEnd = (i64, Option<i32>, Time);
type Open = (i64, Time, Time);
type History = ((Vec<(i64, Time, f32)>,), (Vec<(i64, i64, Option<i64>)>,), (Vec<(i64, i64, bool)>,));

pub fn topic((id, incarnation, deleted_at, total, old_settings, partitions): Topic) -> stored::Topic {
    let (settings, partitions) = (old_settings.map(settings), each(partitions, log));
    stored::Topic { id, incarnation, deleted_at, written: written(total), settings, partitions }
}

fn settings(((time, retention_bytes), tiered, min_isr): Settings) -> stored::TopicSettings {
    let retention_ms = time.map(|(seconds, nanos)| seconds.saturating_mul(1_000).saturating_add(nanos / 1_000_000));
    stored::TopicSettings { retention_ms, retention_bytes, tiered, min_isr }
}

fn log((end, truncated_at, recent, bytes_per_offset, old_history, unverified, open): Log) -> stored::Log {
    stored::Log {
        end: end.map(|(offset, leader_epoch, time)| stored::LogEnd { offset, leader_epoch, time }),
        truncated_at,
        recent_offsets: recent.0,
        recent_seconds: recent.1,
        bytes_per_offset,
        history: old_history.map(history),
        unverified: unverified.map(|(epoch, end)| stored::EpochEnd { epoch, end }),
        open_transaction: open
            .map(|(offset, from, until)| stored::OpenTransaction { offset, seen: stored::Span { from, until } }),
    }
}

fn history(((arrivals,), (stamps,), (markers,)): History) -> stored::History {
    stored::History {
        arrivals: each(arrivals, |(end, time, error)| stored::Arrival { end, time, error }),
        stamps: each(stamps, |(offset, all_older, time)| stored::Stamp { offset, all_older, time }),
        markers: each(markers, |(from, until, then_a_record)| stored::MarkerRun {
            from,
            until,
            then_a_record,
            is_growing: false,
        }),
        ..Default::default()
    }
}
