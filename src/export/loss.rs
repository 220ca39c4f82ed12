//! Families about what retention will do to a group's unread records, and what it has done.

use super::family::Scope::{Group, Progress};
use super::family::{Family, family};
use super::text::Text;
use crate::model::{Cause, ProgressReport, Time};

pub const FAMILIES: &[Family] = &[
    family(
        "group_retention_headroom_seconds",
        "How long until an unread record may be deleted, if the group stopped now.",
        Progress(|progress, text| text.sample(progress.forecast.map(|forecast| forecast.headroom))),
    ),
    family(
        "group_time_to_loss_seconds",
        "The same at the group's present pace. `+Inf` while it keeps up or gains.",
        Progress(|progress, text| text.sample(progress.forecast.and_then(|forecast| forecast.time_to_loss))),
    ),
    family(
        "group_retention_limit_info",
        "Always 1. Adds the `limit` that binds: `retention.ms` or `retention.bytes`.",
        Progress(limit),
    ),
    family(
        "group_required_offsets_per_second",
        "The pace, over all partitions, that would avoid the loss. Present while one is forecast.",
        Progress(|progress, text| text.sample(progress.forecast.and_then(|forecast| forecast.required_rate))),
    ),
    family(
        "group_expired_offsets",
        "Offsets between the group's commits and the start of the log, now.",
        Progress(|progress, text| text.sample(progress.expired)),
    ),
    family(
        "group_lost_offsets_total",
        "An upper bound on the offsets that the group never read, by `cause`: `deleted` or `skipped`.",
        Progress(|progress, text| by_cause(Some(progress.totals.lost), text)),
    ),
    family(
        "group_recent_lost_offsets",
        "The same, since the last quiet hour. Present for an hour after a loss begins or ends.",
        Progress(|progress, text| by_cause(progress.recently_lost, text)),
    ),
    family(
        "group_last_loss_timestamp_seconds",
        "When a loss was last counted.",
        Progress(|progress, text| text.sample(progress.totals.last_loss.map(timestamp))),
    ),
    family(
        "group_offset_resets_total",
        "Out-of-range resets and rewinds, counted by partition.",
        Progress(|progress, text| text.sample(progress.totals.resets)),
    ),
    family(
        "group_last_reset_timestamp_seconds",
        "When the last reset was seen. Adds its `kind`.",
        Progress(last_reset),
    ),
    family(
        "group_offsets_expiry_timestamp_seconds",
        "When the broker will drop the commits of a group without members, unless they are renewed. It can be sooner.",
        Group(|group, text| text.sample(group.offsets_expire.map(timestamp))),
    ),
];

fn limit(progress: &ProgressReport, text: &mut Text<'_>) {
    if let Some(forecast) = progress.forecast {
        text.with("limit", forecast.limit.name(), |text| text.sample(1));
    }
}

fn by_cause(counts: Option<[u64; 2]>, text: &mut Text<'_>) {
    for (cause, count) in Cause::ALL.into_iter().zip(counts.into_iter().flatten()) {
        text.with("cause", cause.name(), |text| text.sample(count));
    }
}

fn last_reset(progress: &ProgressReport, text: &mut Text<'_>) {
    if let Some((time, kind)) = progress.totals.last_reset {
        text.with("kind", kind.name(), |text| text.sample(timestamp(time)));
    }
}

/// Prometheus compares it with its own clock.
fn timestamp(time: Time) -> f64 {
    time.on_wall_clock().unix_seconds()
}
