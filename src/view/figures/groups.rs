//! The figures of a group, and of a group on a topic.

use super::definition::{Definition, Facts, Show, figure, only_if};
use crate::model::Limit;
use crate::view::words::Figure;

pub const OF_GROUP: &[Definition] = &[
    figure("group").label("consumergroup").read(|of| Some(of.group?.name.to_string())),
    figure("rebalances").read(|of| Some(of.group?.rebalances.as_count())),
    figure("recent_rebalances")
        .query(Show::Count, "round(max(increase(lagwatch_group_rebalances_total{$of}[15m]))) > 1"),
    figure("expiry").read(|of| Some((of.group?.offsets_expire? - of.now?).as_time())),
    figure("expires")
        .query(Show::When, "min(last_over_time(lagwatch_group_offsets_expiry_timestamp_seconds{$of}[5m])) - time()"),
];

// Doubling the current series ranks it above one from earlier in the window.
const STALL: &str = "topk(1, 2 * lagwatch_group_stall_info{$of} or last_over_time(lagwatch_group_stall_info{$of}[5m]))";
const LIMIT: &str = "topk(1, 2 * lagwatch_group_retention_limit_info{$of} \
    or last_over_time(lagwatch_group_retention_limit_info{$of}[5m]))";

pub const ON_TOPIC: &[Definition] = &[
    figure("lag")
        .read(|of| Some(of.progress?.lag_seconds?.as_time()))
        .query(Show::Time, "max(last_over_time(lagwatch_group_lag_seconds{$of}[5m])) > 0"),
    figure("lag_offsets").query(Show::Count, "max(last_over_time(lagwatch_group_lag_offsets{$of}[5m]))"),
    figure("left_out").query(
        Show::Count,
        "min(last_over_time(lagwatch_group_unknown_partitions{$of}[5m]) \
         + last_over_time(lagwatch_group_uncommitted_partitions{$of}[5m])) > 0",
    ),
    figure("lag_growth").query(
        Show::Rate,
        "round(max(last_over_time(lagwatch_group_lag_growth_offsets_per_second{$of}[5m])), 0.001) > 0",
    ),
    figure("catch_up")
        .read(|of| Some(of.progress?.catch_up_seconds.filter(|&time| time > 0.0 && time.is_finite())?.as_time()))
        .query(Show::Time, "max(last_over_time(lagwatch_group_catch_up_seconds{$of}[5m])) > 0 < +Inf"),
    figure("not_gaining")
        .read(|of| only_if(of.progress?.catch_up_seconds? == f64::INFINITY))
        .query(Show::Nothing, "max(last_over_time(lagwatch_group_catch_up_seconds{$of}[5m])) == +Inf"),
    figure("read_rate")
        .read(|of| Some(of.progress?.read_rate?.as_rate()))
        .query(Show::Rate, "round(max(last_over_time(lagwatch_group_read_offsets_per_second{$of}[5m])), 0.001)"),
    figure("write_rate").read(|of| Some(of.progress?.write_rate?.as_rate())),
    figure("required_rate").read(|of| Some(of.progress?.forecast?.required_rate?.as_rate())).query(
        Show::Rate,
        "round(max(last_over_time(lagwatch_group_required_offsets_per_second{$of}[5m])) < +Inf, 0.001)",
    ),
    figure("partition")
        .read(|of| Some(of.progress?.stall.as_ref()?.partition.to_string()))
        .query(Show::Pipeline(r#"label "partition" ."#), STALL),
    figure("stalled_for").read(|of| Some((of.now? - of.progress?.stall.as_ref()?.since).as_time())),
    figure("member").read(member).query(
        Show::Pipeline(r#"and (label "client_host" .) (print (label "client_id" .) " on " (label "client_host" .))"#),
        STALL,
    ),
    figure("behind_transaction")
        .read(|of| only_if(of.progress?.stall.as_ref()?.is_behind_transaction))
        .query(Show::Pipeline(r#"eq (label "reason" .) "open_transaction""#), STALL),
    figure("uncommitted")
        .read(|of| Some(of.progress?.uncommitted_partitions.as_count()))
        .query(Show::Count, "max(last_over_time(lagwatch_group_uncommitted_partitions{$of}[5m])) > 0"),
    figure("time_to_loss")
        .query(Show::When, "min(last_over_time(lagwatch_group_time_to_loss_seconds{$of}[5m])) < +Inf"),
    figure("headroom")
        .query(Show::When, "min(last_over_time(lagwatch_group_retention_headroom_seconds{$of}[5m])) < +Inf"),
    // The alert outlasts its condition by its window.
    figure("recovered").query(
        Show::Nothing,
        "lagwatch_group_time_to_loss_seconds{$of} == +Inf \
         unless on () lagwatch_group_condition{$of,condition=~'loss_ahead|loss_imminent'}",
    ),
    figure("loss_or_headroom").read(loss_or_headroom),
    figure("limit")
        .read(|of| Some(of.progress?.forecast?.limit.name().into()))
        .query(Show::Pipeline(r#"label "limit" ."#), LIMIT),
    figure("retention").read(retention),
    figure("lost").read(|of| Some(lost(of)?.into_iter().fold(0, u64::saturating_add).as_count())),
    figure("deleted")
        .read(|of| Some(lost(of)?[0].as_count()))
        .query(Show::Count, "max(last_over_time(lagwatch_group_recent_lost_offsets{$of,cause='deleted'}[5m])) > 0"),
    figure("skipped")
        .read(|of| Some(lost(of)?[1].as_count()))
        .query(Show::Count, "max(last_over_time(lagwatch_group_recent_lost_offsets{$of,cause='skipped'}[5m])) > 0"),
    figure("reset_ago").read(|of| Some((of.now? - of.progress?.totals.last_reset?.0).as_time())),
    figure("reset_kind").read(|of| Some(of.progress?.totals.last_reset?.1.name().replace('_', " "))).query(
        Show::Pipeline(r#"label "kind" . | reReplaceAll "_" " ""#),
        "topk(1, last_over_time(lagwatch_group_last_reset_timestamp_seconds{$of}[5m]))",
    ),
];

fn member(of: &Facts<'_>) -> Option<String> {
    let owner = of.progress?.stall.as_ref()?.owner.as_ref()?;
    Some(format!("{} on {}", owner.client_id(), owner.host()))
}

fn loss_or_headroom(of: &Facts<'_>) -> Option<String> {
    let forecast = of.progress?.forecast?;
    let left = forecast.time_to_loss.filter(|time| time.is_finite()).unwrap_or(forecast.headroom);
    Some(if left < 1.0 { "at any moment".into() } else { format!("in about {}", left.as_time()) })
}

/// The value of the limit that binds.
fn retention(of: &Facts<'_>) -> Option<String> {
    let retention = of.report.log(of.topic?)?.retention?;
    Some(match of.progress?.forecast?.limit {
        Limit::Time => retention.time.as_time(),
        Limit::Size => retention.bytes.as_size(),
    })
}

/// Deleted and skipped.
fn lost(of: &Facts<'_>) -> Option<[u64; 2]> {
    of.progress.map(|progress| progress.recently_lost.unwrap_or(progress.totals.lost))
}
