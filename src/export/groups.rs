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
        "group_rebalances_total",
        "Rebalances seen. For a classic group it is a lower bound.",
        Group(|group, text| text.sample(group.exists.then_some(group.rebalances))),
    ),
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
        "group_lag_seconds",
        "How long the oldest unread record has waited, on the worst partition. Absent while any backlog is undated.",
        Progress(|progress, text| text.sample(progress.lag_seconds)),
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
        Progress(|progress, text| text.sample(progress.consumed)),
    ),
    family(
        "group_lag_growth_offsets_per_second",
        "The slope of the lag's low points over the trend window.",
        Progress(|progress, text| text.sample(progress.lag_growth)),
    ),
    family(
        "group_read_offsets_per_second",
        "The pace at which the group reads, over the trend window.",
        Progress(|progress, text| text.sample(progress.read_rate)),
    ),
    family(
        "group_catch_up_seconds",
        "How long until the lag is gone, at that slope. 0 while the group keeps up, and `+Inf` while it does not gain.",
        Progress(|progress, text| text.sample(progress.catch_up_seconds)),
    ),
    family(
        "group_commit_cadence_seconds",
        "The longest that the group regularly leaves its commits standing. Absent until it has been learned.",
        Progress(|progress, text| text.sample(progress.cadence)),
    ),
    family(
        "group_overdue_partitions",
        "Partitions with something unread whose commit has stood still for too long.",
        Progress(|progress, text| text.sample(progress.overdue_partitions)),
    ),
    family(
        "group_stall_info",
        "1 while a commit is overdue. Adds the `partition` to look at first, its owner's `client_id` and `client_host`, and `reason` if that is `open_transaction`.",
        Progress(stall),
    ),
];

fn info(group: &GroupReport, text: &mut Text<'_>) {
    if group.exists {
        text.with("group_type", &group.group_type, |text| text.with_all(&group.labels, |text| text.sample(1)));
    }
}

fn state(group: &GroupReport, text: &mut Text<'_>) {
    if let Some(state) = &group.state {
        text.with("state", state.name(), |text| text.sample(1));
    }
}

fn conditions(group: &GroupReport, text: &mut Text<'_>) {
    verdicts(&group.verdicts, &group.labels, text);
    each_topic(group, text, |progress, text| verdicts(&progress.verdicts, &progress.labels, text));
}

fn verdicts(verdicts: &[GroupVerdict], labels: &Labels, text: &mut Text<'_>) {
    for verdict in verdicts {
        text.with("condition", verdict.condition.name(), |text| text.with_all(labels, |text| text.sample(1)));
    }
}

fn stall(progress: &ProgressReport, text: &mut Text<'_>) {
    let Some(stall) = &progress.stall else { return };
    let (client_id, host) = stall.owner.as_ref().map_or(("", ""), |owner| (owner.client_id(), owner.host()));
    let reason = |text: &mut Text<'_>| match stall.is_behind_transaction {
        true => text.with("reason", "open_transaction", |text| text.sample(1)),
        false => text.sample(1),
    };
    text.with_number("partition", stall.partition, |text| {
        text.with("client_id", client_id, |text| text.with("client_host", host, reason));
    });
}
