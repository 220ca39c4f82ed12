//! The figures of a broker.

use super::definition::{Definition, Facts, Show, figure, only_if};
use crate::model::{DiskReport, Role};
use crate::view::words::Figure;

// The condition does not say which directory fills, and is not raised by one that is under 60% used.
const FIRST_FULL: &str = "bottomk(1, last_over_time(lagwatch_broker_log_dir_time_to_full_seconds{$of}[5m]) < +Inf \
    unless last_over_time(lagwatch_broker_log_dir_free_bytes{$of}[5m]) \
    / last_over_time(lagwatch_broker_log_dir_capacity_bytes{$of}[5m]) > 0.4)";

pub const FIGURES: &[Definition] = &[
    figure("broker").label("broker").read(|of| Some(of.broker?.id.to_string())),
    figure("address")
        .query(Show::Pipeline(r#"label "address" ."#), "last_over_time(lagwatch_broker_info{$of,address!=''}[1h])"),
    figure("down").query(Show::Nothing, "max(last_over_time(lagwatch_broker_up{$of}[5m])) == 0"),
    figure("replicas")
        .read(|of| Some(of.broker?.status?.replicas.as_count()))
        .query(Show::Count, "max(last_over_time(lagwatch_broker_replicas{$of}[5m]))"),
    // Its current role outranks an earlier one in the window.
    figure("suspect_leader").read(|of| only_if(of.broker?.suspect? == Role::Leader)).query(
        Show::Nothing,
        "lagwatch_broker_isr_suspect{$of,role='leader'} \
         or (last_over_time(lagwatch_broker_isr_suspect{$of,role='leader'}[5m]) \
         unless on () lagwatch_broker_isr_suspect{$of})",
    ),
    figure("suspect_follower")
        .query(Show::Nothing, "last_over_time(lagwatch_broker_isr_suspect{$of,role='follower'}[5m])"),
    figure("under_replicated")
        .read(|of| Some(of.broker?.status?.under_replicated_partitions.as_count()))
        .query(Show::Count, "max(max_over_time(lagwatch_broker_under_replicated_partitions{$of}[5m])) > 0"),
    figure("out_of_sync")
        .read(|of| Some(of.broker?.status?.out_of_sync_replicas.as_count()))
        .query(Show::Count, "max(max_over_time(lagwatch_broker_out_of_sync_replicas{$of}[5m])) > 0"),
    // A broker that is down cannot be asked for its offsets, so any lag in the window is out of date.
    figure("follower_lag").read(|of| Some(of.broker?.follower_lag?.as_count())).query(
        Show::Count,
        "max(last_over_time(lagwatch_broker_follower_lag_offsets{$of}[5m])) > 0 \
         unless max(last_over_time(lagwatch_broker_up{$of}[5m])) == 0",
    ),
    figure("dips")
        .read(|of| Some(of.broker?.recent_dips.to_string()))
        .query(Show::Count, "max(max_over_time(lagwatch_broker_isr_recent_dips{$of}[5m])) > 0"),
    figure("request_delay").query(
        Show::Delay,
        "histogram_quantile(0.5, sum by (le) (rate(lagwatch_broker_request_delay_seconds_bucket{$of}[5m]))) > 0",
    ),
    figure("leader_skew").query(
        Show::Pipeline(r#"value . | printf "%.0f%%""#),
        "100 * (max(last_over_time(lagwatch_broker_leader_skew_ratio{$of}[5m])) > 0.2)",
    ),
    figure("metadata_lag").query(Show::Count, "max(max_over_time(lagwatch_broker_metadata_lag_offsets{$of}[5m])) > 0"),
    figure("canary_failures").query(Show::Count, "round(max(increase(lagwatch_canary_failures_total{$of}[5m]))) > 0"),
    figure("canary_lost").query(Show::Count, "round(max(increase(lagwatch_canary_lost_total{$of}[5m]))) > 0"),
    figure("offline_dir")
        .read(|of| Some(of.broker?.disks.iter().find(|disk| disk.offline)?.path.clone()))
        .query(Show::Labels("dir"), "max by (dir) (max_over_time(lagwatch_broker_log_dir_offline{$of}[5m])) > 0"),
    figure("tightest_dir").read(|of| Some(tightest(of)?.path.clone())),
    figure("free_space").read(|of| Some(tightest(of)?.space?.free.as_size())),
    figure("time_to_full").read(|of| Some(tightest(of)?.time_to_full.filter(|time| time.is_finite())?.as_time())),
    figure("first_full_dir").query(Show::Pipeline(r#"label "dir" ."#), FIRST_FULL),
    figure("first_full").query(Show::When, FIRST_FULL),
    figure("fullest_dir").query(
        Show::Pipeline(r#"printf "%s, %.0f%% used" (label "dir" .) (value .)"#),
        "topk(1, floor(100 - 100 * last_over_time(lagwatch_broker_log_dir_free_bytes{$of}[5m]) \
         / (last_over_time(lagwatch_broker_log_dir_capacity_bytes{$of}[5m]) > 0)))",
    ),
];

/// The one with the least space left.
fn tightest<'a>(of: &Facts<'a>) -> Option<&'a DiskReport> {
    let measured = of.broker?.disks.iter().filter_map(|disk| Some((disk, disk.space?.free)));
    measured.min_by_key(|&(_, free)| free).map(|(disk, _)| disk)
}
