//! One look at a cluster, without the daemon: each poller runs once, and the analysis judges at once.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::ClusterPlan;
use crate::analysis::Tracker;
use crate::config::ClusterSettings;
use crate::model::{Finding, Report, Time};
use crate::poll::{ControllerPoller, LookupPoller, MetadataPoller, OffsetPoller, Poller, SurveyPoller};
use crate::store::{self, Owner};

/// How long a broker may trail the others.
const PATIENCE: Duration = Duration::from_secs(1);
/// For what is not essential: the settings, the controller, and the age of backlogs.
const TIME_FOR_EXTRAS: Duration = Duration::from_secs(3);

/// If the daemon's state is in `folder`, it goes on from there, and so gives the daemon's verdicts.
pub async fn poll_once(ClusterPlan { settings, dialer, .. }: &ClusterPlan, folder: &Path) -> Report {
    let (mut without_holds, mut quick) = (ClusterSettings::clone(settings), ClusterSettings::clone(settings));
    (without_holds.cluster_policy.hold, without_holds.cluster_policy.hold_critical) = Default::default();
    quick.poll.interval = PATIENCE;
    let (mut tracker, quick) = (Tracker::new(Arc::new(without_holds), None), Arc::new(quick));
    let topology = match MetadataPoller::new(quick.clone(), dialer.clone()).poll(&[]).await {
        Ok(topology) => topology,
        Err(cause) => {
            tracker.handle(Finding::Unreachable(cause), Time::now());
            return tracker.report().clone();
        }
    };
    let owner = Owner { name: settings.name.clone(), cluster_id: topology.cluster_id.clone() };
    let pieces = match store::read_checkpoint(folder, &owner) {
        Ok(pieces) => pieces,
        Err(store::Error::Absent(_)) => Vec::new(),
        Err(error) => {
            tracing::warn!("{error}; going on without it");
            Vec::new()
        }
    };
    tracker.restore(owner.cluster_id, pieces).iter().for_each(|error| tracing::warn!("{error}"));

    let (mut offsets, deadline) = (OffsetPoller::new(quick.clone(), dialer.clone()), Instant::now() + TIME_FOR_EXTRAS);
    let (mut survey_poller, mut controller) =
        (SurveyPoller::new(quick.clone(), dialer.clone()), ControllerPoller::new(&quick, dialer.clone()));
    let (survey, control, first) = tokio::join!(
        timeout_at(deadline, survey_poller.poll(topology.clone())),
        timeout_at(deadline, controller.poll(topology.clone())),
        offsets.poll(topology.clone()),
    );
    // The view comes twice: a list of reassignments is checked against it, and then changes what it means.
    let view = || Some(Finding::Topology(topology.clone()));
    for finding in [view(), survey.ok().flatten(), control.ok().flatten(), view(), first].into_iter().flatten() {
        tracker.handle(finding, Time::now());
    }

    let (mut lookups, deadline) = (LookupPoller::new(&quick, dialer.clone()), Instant::now() + TIME_FOR_EXTRAS / 3);
    while let Some(questions) = tracker.take_questions(Time::now())
        && let Ok((answers, _)) = timeout_at(deadline, lookups.answer(questions)).await
    {
        tracker.handle(Finding::Answers(answers), Time::now());
    }
    tracker.take_silent_logs_for_stopped();
    if let Some(second) = offsets.poll(topology).await {
        tracker.handle(second, Time::now());
    }
    tracker.report().clone()
}
