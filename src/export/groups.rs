//! Families about a consumer group, and about a group on a topic.

use super::family::Scope::{Group, Progress};
use super::family::{Family, each_topic, family};
use super::text::Text;
use crate::model::{GroupReport, GroupVerdict, Labels, ProgressReport};

pub const FAMILIES: &[Family] = &[
    family("group_info", "Always 1. Adds `group_type` and the policy's labels.", Group(info)),
    family("group_state", "Always 1. Adds `state`, in Kafka's words.", Group(state)),
    family("group_members", "Members in the group.", Group(|group, text| text.sample(group.members))),
    family(
        "group_condition",
        "1 while the `condition` holds, else absent. Adds the policy's labels, and `topic` unless it is about the whole group.",
        Group(conditions),
    ),
    family(
        "group_lag_offsets",
        "The backlog that can still be read, summed over the partitions where it is known.",
        Progress(|progress, text| text.sample(progress.lag)),
    ),
    family(
        "group_unknown_partitions",
        "Partitions left out of the lag because an offset could not be read, or the commit is beyond the end.",
        Progress(|progress, text| text.sample(progress.unknown_partitions)),
    ),
    family(
        "group_uncommitted_partitions",
        "Partitions left out of the lag because the group has no commit there.",
        Progress(|progress, text| text.sample(progress.uncommitted_partitions)),
    ),
    family(
        "group_consumed_offsets_total",
        "Offsets by which the group's commits have advanced, less resets and jumps.",
        Progress(|progress, text| text.sample(progress.totals.consumed)),
    ),
    family(
        "group_lag_growth_offsets_per_second",
        "The slope of the lag's low points over the trend window.",
        Progress(|progress, text| text.sample(progress.lag_growth)),
    ),
    family(
        "group_expired_offsets",
        "Offsets between the group's commits and the start of the log, now.",
        Progress(|progress, text| text.sample(progress.expired)),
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
];

fn info(group: &GroupReport, text: &mut Text<'_>) {
    text.with("group_type", &group.group_type, |text| text.with_all(&group.labels, |text| text.sample(1)));
}

fn state(group: &GroupReport, text: &mut Text<'_>) {
    if let Some(state) = &group.state {
        text.with("state", state.name(), |text| text.sample(1));
    }
}

fn conditions(group: &GroupReport, text: &mut Text<'_>) {
    each_topic(group, text, |progress, text| verdicts(&progress.verdicts, &progress.labels, text));
}

fn verdicts(verdicts: &[GroupVerdict], labels: &Labels, text: &mut Text<'_>) {
    for verdict in verdicts {
        text.with("condition", verdict.condition.name(), |text| text.with_all(labels, |text| text.sample(1)));
    }
}

fn last_reset(progress: &ProgressReport, text: &mut Text<'_>) {
    if let Some((time, kind)) = progress.totals.last_reset {
        text.with("kind", kind.name(), |text| text.sample(time.unix_seconds()));
    }
}
