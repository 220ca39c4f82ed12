//! One consumer group.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;

use serde::Serialize;

use super::partial::{Totals, is_partial};
use super::search::contains;
use super::words::Seconds;
use super::{DelayView, RoutineView, Standing, Status, Verdict, reasons, routine};
use crate::model::{GroupReport, GroupVerdict, Labels, Name, Offset, Point, ProgressReport, Report, Time};

#[derive(Debug, Serialize)]
pub struct GroupView {
    pub cluster: Name,
    pub group: Name,
    #[serde(flatten)]
    pub standing: Standing,
    pub as_of: Option<Time>,
    pub group_type: Name,
    pub state: Option<String>,
    pub members: Option<u32>,
    pub labels: Arc<Labels>,
    /// Summed over what is known.
    pub lag_offsets: Option<u64>,
    pub lag_seconds: Option<Seconds>,
    pub time_to_loss_seconds: Option<Seconds>,
    /// Whether those three leave out a partition that could change them.
    pub is_partial: bool,
    pub unknown_partitions: u32,
    pub uncommitted_partitions: u32,
    pub topics: Vec<ProgressView>,
}

#[derive(Debug, Serialize)]
pub struct ProgressView {
    pub topic: Name,
    pub lag_offsets: Option<u64>,
    pub lag_seconds: Option<Seconds>,
    pub is_partial: bool,
    pub unknown_partitions: u32,
    pub uncommitted_partitions: u32,
    pub expired_offsets: Option<u64>,
    pub read_offsets_per_second: Option<f64>,
    pub written_offsets_per_second: Option<f64>,
    pub required_offsets_per_second: Option<f64>,
    pub catch_up_seconds: Option<Seconds>,
    pub commit_cadence_seconds: Option<Seconds>,
    pub retention_limit: Option<&'static str>,
    pub retention_headroom_seconds: Option<Seconds>,
    pub time_to_loss_seconds: Option<Seconds>,
    pub deleted_offsets: u64,
    pub skipped_offsets: u64,
    pub routine: RoutineView,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delay: Option<DelayView>,
    /// These two are empty unless one group was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub partitions: Vec<PartitionView>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub history: Arc<[Point]>,
}

#[derive(Debug, Serialize)]
pub struct PartitionView {
    pub partition: usize,
    pub start_offset: Option<Offset>,
    pub committed_offset: Option<Offset>,
    pub end_offset: Option<Offset>,
    pub lag_offsets: Option<u64>,
    pub lag_seconds: Option<Seconds>,
    pub member_id: Option<String>,
    pub client_id: Option<String>,
    pub client_host: Option<String>,
}

#[derive(Debug, Default)]
pub struct GroupFilter {
    pub group: Option<String>,
    pub topic: Option<String>,
    /// Part of its name, a topic's or a label's value.
    pub search: Option<String>,
    pub status: Option<String>,
    pub condition: Option<String>,
}

/// Worst first. A view is made only when it is taken, so a page of a long list is cheap.
pub fn groups<'a>(
    reports: &'a [Arc<Report>],
    filter: &'a GroupFilter,
    now: Time,
) -> impl ExactSizeIterator<Item = impl FnOnce() -> GroupView> + 'a {
    let all = reports.iter().flat_map(|report| report.groups.iter().map(move |group| (&**report, group)));
    let mut chosen: Vec<_> = all.filter(|(report, group)| filter.admits(group, report)).collect();
    chosen.sort_by_cached_key(|(report, group)| {
        let worst = group.all_verdicts().map(|verdict| verdict.condition).min().filter(|_| group.is_troubled());
        let wait = group.topics.iter().filter_map(|progress| progress.lag_seconds).fold(0.0, f64::max);
        // Under a minute, lag only jitters, and the list would not hold still.
        (
            status(group, report),
            worst,
            time_to_loss(group).filter(|_| worst.is_some()).map_or(u64::MAX, |time| time.0 as u64),
            Reverse(wait as u64 / 60),
        )
    });
    chosen.into_iter().map(move |(report, group)| move || GroupView::new(group, report, filter.group.is_some(), now))
}

impl GroupFilter {
    fn admits(&self, group: &GroupReport, report: &Report) -> bool {
        let topics = || group.topics.iter().map(|progress| &*progress.topic);
        let mut texts = topics().chain([&*group.name]).chain(group.labels.values().map(String::as_str));
        self.group.as_deref().is_none_or(|name| name == &*group.name)
            && self.topic.as_deref().is_none_or(|name| topics().any(|topic| topic == name))
            && self.status.as_deref().is_none_or(|name| name == status(group, report).name())
            && self
                .condition
                .as_deref()
                .is_none_or(|name| group.all_verdicts().any(|verdict| verdict.condition.name() == name))
            && texts.any(|text| contains(text, self.search.as_deref()))
    }
}

fn status(group: &GroupReport, report: &Report) -> Status {
    let verdicts = group.all_verdicts().map(|verdict| verdict.condition.severity().into());
    verdicts.fold(unjudged(group, report).0, Status::min)
}

/// Its status and reason if no condition says worse.
fn unjudged(group: &GroupReport, report: &Report) -> (Status, Cow<'static, str>) {
    let is_dormant = |progress: &ProgressReport| progress.is_dormant();
    let unknown = |reason: &'static str| (Status::Unknown, reason.into());
    if group.is_muted {
        (Status::Muted, "Its policy turns alerts off.".into())
    } else if !report.up {
        unknown("The cluster does not answer.")
    } else if group.topics.iter().any(|progress| progress.unknown_partitions > 0) {
        unknown("Some of its partitions cannot be read.")
    } else if group.state.is_none() {
        unknown("Its coordinator has not answered for it.")
    } else if group.topics.is_empty() && !group.has_commits_read {
        unknown("Its commits cannot be read.")
    } else if let Some(reason) = reasons::of_lapsed_in_group(group) {
        (Status::Unknown, reason.into())
    } else if !group.topics.is_empty() && group.topics.iter().all(is_dormant) {
        (Status::Dormant, "".into())
    } else {
        (Status::Ok, "".into())
    }
}

fn time_to_loss(group: &GroupReport) -> Option<Seconds> {
    group.topics.iter().filter_map(|progress| progress.forecast?.time_to_loss).reduce(f64::min).map(Seconds)
}

impl GroupView {
    pub fn totals(&self) -> Totals {
        Totals { is_partial: self.is_partial }
    }

    /// The seconds until a loss, if one is forecast.
    pub fn forecast_loss(&self) -> Option<f64> {
        self.time_to_loss_seconds.map(|time| time.0).filter(|time| time.is_finite())
    }

    /// Then its lag is not unknown: it has none.
    pub fn has_no_commits(&self) -> bool {
        self.lag_offsets.is_none() && self.standing.status != Status::Unknown && self.unknown_partitions == 0
    }

    fn new(group: &GroupReport, report: &Report, in_detail: bool, now: Time) -> Self {
        let verdict = |held: &GroupVerdict, progress: Option<&ProgressReport>| Verdict {
            condition: held.condition.name(),
            severity: held.condition.severity().into(),
            alert: held.condition.row().alert_name(),
            topic: progress.map(|progress| progress.topic.clone()),
            broker: None,
            since: held.since,
            reason: reasons::of_group(held.condition, group, progress, report, now),
            held_against: held.against.map(routine::held_against),
            rank: held.condition as usize,
        };
        let whole = group.verdicts.iter().map(|held| verdict(held, None));
        let by_topic = group
            .topics
            .iter()
            .flat_map(|progress| progress.verdicts.iter().map(move |held| verdict(held, Some(progress))));
        let (status, reason) = unjudged(group, report);
        let waits: Option<Vec<_>> = group
            .topics
            .iter()
            .filter(|progress| progress.lag.is_some())
            .map(|progress| progress.lag_seconds)
            .collect();
        Self {
            cluster: report.cluster.clone(),
            group: group.name.clone(),
            standing: Standing::new(whole.chain(by_topic).collect(), (status, reason.into())),
            as_of: report.last_poll.map(|poll| poll.finished),
            group_type: group.group_type.clone(),
            state: group.state.as_ref().map(|state| state.name().to_owned()),
            members: group.members,
            labels: group.labels.clone(),
            lag_offsets: group.topics.iter().filter_map(|progress| progress.lag).reduce(u64::saturating_add),
            lag_seconds: waits.and_then(|waits| waits.into_iter().reduce(f64::max)).map(Seconds),
            time_to_loss_seconds: time_to_loss(group),
            is_partial: group.topics.iter().any(|progress| is_partial(progress, report)),
            unknown_partitions: group.topics.iter().map(|progress| progress.unknown_partitions).sum(),
            uncommitted_partitions: group.topics.iter().map(|progress| progress.uncommitted_partitions).sum(),
            topics: group
                .topics
                .iter()
                .map(|progress| ProgressView::new(progress, &group.name, report, in_detail))
                .collect(),
        }
    }
}

impl ProgressView {
    pub fn totals(&self) -> Totals {
        Totals { is_partial: self.is_partial }
    }

    fn new(progress: &ProgressReport, group: &Name, report: &Report, in_detail: bool) -> Self {
        let in_detail = in_detail.then_some(report);
        let logs = in_detail.and_then(|report| report.log(&progress.topic)).map_or(&[][..], |log| &log.partitions);
        let partitions =
            progress.partitions.iter().filter(|_| in_detail.is_some()).enumerate().map(|(partition, cursor)| {
                let (log, owner) = (logs.get(partition).copied().unwrap_or_default(), progress.owner(partition));
                PartitionView {
                    partition,
                    start_offset: log.start(),
                    committed_offset: cursor.commit(),
                    end_offset: log.end(),
                    lag_offsets: cursor.lag(),
                    lag_seconds: cursor.lag_seconds().map(|seconds| Seconds(seconds.into())),
                    member_id: owner.map(|owner| owner.member_id().to_owned()),
                    client_id: owner.map(|owner| owner.client_id().to_owned()),
                    client_host: owner.map(|owner| owner.host().to_owned()),
                }
            });
        let (forecast, [deleted_offsets, skipped_offsets]) = (progress.forecast, progress.totals.lost);
        Self {
            topic: progress.topic.clone(),
            lag_offsets: progress.lag,
            lag_seconds: progress.lag_seconds.map(Seconds),
            is_partial: is_partial(progress, report),
            unknown_partitions: progress.unknown_partitions,
            uncommitted_partitions: progress.uncommitted_partitions,
            expired_offsets: progress.expired,
            read_offsets_per_second: progress.read_rate,
            written_offsets_per_second: progress.write_rate,
            required_offsets_per_second: forecast.and_then(|forecast| forecast.required_rate),
            catch_up_seconds: progress.catch_up_seconds.map(Seconds),
            commit_cadence_seconds: progress.cadence.map(|cadence| Seconds(cadence.as_secs_f64())),
            retention_limit: forecast.map(|forecast| forecast.limit.name()),
            retention_headroom_seconds: forecast.map(|forecast| Seconds(forecast.headroom)),
            time_to_loss_seconds: forecast.and_then(|forecast| forecast.time_to_loss).map(Seconds),
            delay: in_detail.and_then(|report| {
                DelayView::new(&progress.topic, progress.lag_seconds.map(|wait| (wait, group)), report)
            }),
            deleted_offsets,
            skipped_offsets,
            routine: RoutineView::new(&progress.routine),
            partitions: partitions.collect(),
            history: if in_detail.is_some() { progress.history.clone() } else { Arc::default() },
        }
    }
}
