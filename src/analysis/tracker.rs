//! Everything that is remembered about one cluster.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::cluster::Cluster;
use super::context::{Context, Moment, Outbox};
use super::groups::Groups;
use super::logs::{Logs, LookupQueue};
use super::spacing::Spacing;
use crate::config::ClusterSettings;
use crate::model::{Collector, Event, Finding, Observation, Outcome, Piece, Poll, Questions, Report, Time, Topology};

/// Call `handle` with each finding. Then store `take_events` together with `take_checkpoint`, publish `report`, and
/// pass on `take_questions`.
pub struct Tracker {
    pub(super) settings: Arc<ClusterSettings>,
    cluster_id: Option<String>,
    pub(super) cluster: Cluster,
    pub(super) logs: Logs,
    pub(super) groups: Groups,
    pub(super) outbox: Outbox,
    lookups: LookupQueue,
    spacing: Spacing,
    report: Report,
}

impl Tracker {
    /// All that it learns belongs to the cluster with this id, and it ignores findings about any other.
    pub fn new(settings: Arc<ClusterSettings>, cluster_id: Option<String>) -> Self {
        let report = Report {
            cluster: settings.name.clone(),
            labels: settings.labels.clone(),
            poll_interval: settings.poll.interval,
            ..Report::default()
        };
        let (cluster, logs, groups, outbox, lookups, spacing) = Default::default();
        Self { settings, cluster_id, cluster, logs, groups, outbox, lookups, spacing, report }
    }

    pub(super) fn start_afresh(&mut self, cluster_id: Option<String>, has_history: bool) {
        let polls = self.report.polls;
        *self = Self::new(self.settings.clone(), cluster_id);
        (self.report.polls, self.report.has_history) = (polls, has_history);
    }

    pub fn cluster_id(&self) -> Option<&str> {
        self.cluster_id.as_deref()
    }

    pub fn handle(&mut self, finding: Finding, now: Time) {
        // The same names in another cluster are other things, and comparing them would invent losses.
        let is_foreign = |topology: &Topology| !topology.brokers.is_empty() && topology.cluster_id != self.cluster_id;
        if finding.topology().is_some_and(is_foreign) {
            return;
        }
        self.cluster.wake(&self.settings, now);
        let events_before = self.outbox.events.len();
        let (interval, is_reachable) = (self.interval(), self.report.up);
        let context = &mut Context { now, interval, is_reachable, settings: &self.settings, outbox: &mut self.outbox };
        match finding {
            Finding::Topology(topology) => {
                self.report.up = true;
                self.report.collectors.insert(Collector::Metadata, Outcome::Success);
                self.cluster.handle_topology(topology, &self.logs, context);
            }
            Finding::Unreachable(cause) => {
                self.report.up = false;
                self.report.collectors.insert(Collector::Metadata, Outcome::Failed(cause));
                self.cluster.handle_unreachable(context);
            }
            Finding::Offsets(seen) => {
                self.handle_offsets(&seen, now);
                self.report.observation = self.settings.keeps_observation.then(|| Arc::new(seen));
            }
            Finding::Survey(survey) => {
                self.logs.learn(&survey, now);
                self.cluster.handle_survey(&survey, context);
                self.groups.offsets_retention = survey.offsets_retention.or(self.groups.offsets_retention);
                self.report.collectors.extend(survey.collectors);
            }
            Finding::Answers(answers) => {
                self.lookups.learn(&answers, &mut self.logs, self.settings.poll.interval);
                for election in self.logs.verify_leaders(&answers) {
                    context.save(Piece::Topic(election.topic.clone()));
                    self.cluster.handle_unclean_election(election, context);
                }
                self.report.collectors.extend(answers.collectors);
            }
            Finding::Readings(readings) => {
                readings
                    .readings
                    .into_iter()
                    .for_each(|reading| self.cluster.handle_reading(reading, &readings.topology, context));
                self.report.collectors.extend(readings.collectors);
            }
        }
        self.cluster.follow_collectors(&self.report.collectors, &self.settings);
        if self.cluster.take_changed() || self.outbox.events.len() > events_before {
            self.outbox.changed.insert(Piece::Cluster);
        }
        self.cluster.report(&mut self.report, now);
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    /// For the time spent on a poll's findings, which it cannot measure itself.
    pub fn prolong_poll(&mut self, spent: Duration) {
        if let Some(poll) = self.report.last_poll.as_mut().filter(|_| self.report.up) {
            poll.duration += spent;
        }
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.outbox.events)
    }

    /// Gives no more until these have been answered.
    pub fn take_questions(&mut self, now: Time) -> Option<Questions> {
        let moment = Moment { now, interval: self.interval() };
        self.lookups.next_round(&mut self.logs, moment)
    }

    fn interval(&self) -> Duration {
        self.spacing.interval(self.settings.poll.interval)
    }

    /// For one look, which cannot wait to see whether a log with only old timestamps is still being written.
    pub fn take_silent_logs_for_stopped(&mut self) {
        let logs = self.logs.topics.values_mut().flat_map(|topic| &mut topic.partitions);
        logs.flat_map(|log| &mut log.history)
            .for_each(|history| history.backdating.take_for_stopped(&history.arrivals));
    }

    fn handle_offsets(&mut self, seen: &Observation, now: Time) {
        self.spacing.record(now);
        let (interval, is_reachable) = (self.interval(), self.report.up);
        let context = &mut Context { now, interval, is_reachable, settings: &self.settings, outbox: &mut self.outbox };
        // Before the first view of the cluster, the stored verdicts are shown and no topic is taken for deleted.
        if seen.topology.brokers.is_empty() {
            self.report.groups = self.groups.update(seen, &mut self.logs, context).into();
            self.logs.end_poll(context.moment());
        } else {
            let mut by_leader = BTreeMap::new();
            self.report.logs = self.logs.update(seen, &mut by_leader, context).into();
            self.cluster.handle_logs(&self.report.logs, by_leader, context);
            self.report.groups = self.groups.update(seen, &mut self.logs, context).into();
            self.logs.end_poll(context.moment());
            // With nothing to ask, a question that once failed is no longer missed.
            if !self.lookups.asked_since_refill() {
                self.report.collectors.insert(Collector::Timestamps, Outcome::Success);
            }
            self.lookups.refill(&seen.topology, &self.logs);
            if !self.lookups.has_leaders_to_verify() {
                let has_epochs = seen
                    .topology
                    .topics
                    .iter()
                    .flat_map(|topic| &topic.partitions)
                    .any(|partition| partition.leader_epoch.is_some());
                self.report.collectors.extend(has_epochs.then_some((Collector::LeaderEpochs, Outcome::Success)));
            }
        }
        self.report.collectors.extend(seen.collectors.iter().cloned());
        self.report.unanswering.clone_from(&seen.unanswering);
        self.report.polls += 1;
        if self.report.up {
            self.report.last_poll = Some(Poll { finished: now, duration: seen.duration });
        }
        self.save_next_share();
    }
}
