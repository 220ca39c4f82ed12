//! Everything that is remembered about one cluster.

use std::sync::Arc;

use super::cluster::Cluster;
use super::groups::Groups;
use super::logs::Logs;
use crate::config::ClusterSettings;
use crate::model::{Collector, Detail, Event, Finding, Observation, Outcome, Poll, Report, Time, Topology};

/// Call `handle` with each finding, then `take_events`, and read `report`.
pub struct Tracker {
    settings: Arc<ClusterSettings>,
    cluster_id: Option<String>,
    cluster: Cluster,
    logs: Logs,
    groups: Groups,
    report: Report,
    events: Vec<Event>,
}

/// What every part of the analysis is given with a finding.
pub(super) struct Context<'a> {
    pub now: Time,
    pub settings: &'a ClusterSettings,
    events: &'a mut Vec<Event>,
}

impl Context<'_> {
    pub fn emit(&mut self, detail: Detail) {
        self.events.push(Event { time: self.now, detail });
    }
}

impl Tracker {
    pub fn new(settings: Arc<ClusterSettings>) -> Self {
        let report = Report {
            cluster: settings.name.clone(),
            labels: settings.labels.clone(),
            poll_interval: settings.poll.interval,
            ..Report::default()
        };
        let (cluster, logs, groups, events) = Default::default();
        Self { settings, cluster_id: None, cluster, logs, groups, report, events }
    }

    pub fn handle(&mut self, finding: Finding, now: Time) {
        match finding {
            Finding::Topology(topology) => self.handle_topology(topology, now),
            Finding::Unreachable(cause) => self.handle_unreachable(cause, now),
            Finding::Offsets(seen) => self.handle_offsets(&seen, now),
        }
        self.cluster.report(&mut self.report);
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    fn handle_topology(&mut self, topology: Arc<Topology>, now: Time) {
        if self.cluster_id.is_some() && self.cluster_id != topology.cluster_id {
            // The same names in another cluster are other things, and comparing them would invent losses.
            *self = Self { events: self.take_events(), ..Self::new(self.settings.clone()) };
        }
        self.cluster_id.clone_from(&topology.cluster_id);
        self.report.up = true;
        self.report.collectors.insert(Collector::Metadata, Outcome::Success);
        self.cluster
            .handle_topology(topology, &mut Context { now, settings: &self.settings, events: &mut self.events });
    }

    fn handle_unreachable(&mut self, cause: String, now: Time) {
        self.report.up = false;
        self.report.collectors.insert(Collector::Metadata, Outcome::Failed(cause));
        self.cluster.handle_unreachable(&Context { now, settings: &self.settings, events: &mut self.events });
    }

    fn handle_offsets(&mut self, seen: &Observation, now: Time) {
        if seen.topology.cluster_id != self.cluster_id {
            return;
        }
        let context = &mut Context { now, settings: &self.settings, events: &mut self.events };
        self.report.logs = self.logs.update(seen, context).into();
        self.report.groups = self.groups.update(seen, &mut self.logs, context).into();
        self.report.collectors.extend(seen.collectors.iter().cloned());
        self.report.polls += 1;
        if self.report.up {
            self.report.last_poll = Some(Poll { finished: now, duration: seen.duration });
        }
    }
}
