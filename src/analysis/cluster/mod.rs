//! Brokers, their replicas and their controller.

mod brokers;
mod changes;
mod control;
mod counts;
mod delays;
mod disks;
mod minimums;
mod moves;
mod producers;
mod sight;
mod suspects;
mod transactions;
mod unclean;
mod verdicts;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::brokers::KnownBrokers;
use self::changes::Views;
use self::control::Control;
use self::counts::ReplicaCounts;
use self::delays::Delays;
use self::disks::Disks;
use self::minimums::Minimums;
use self::moves::Moves;
use self::producers::Producers;
use self::sight::Sight;
use self::suspects::{Suspects, Suspicion};
use self::transactions::Transactions;
use self::unclean::Unclean;
use super::context::Context;
use super::logs::Logs;
use crate::judge::Faults;
use crate::model::{
    BrokerId, BrokerReport, CanaryReport, CanaryTrip, ClusterCondition, ClusterVerdict, Detail, LapsedVerdict,
    LogReport, Name, Reading, Reassignment, Report, Subject, Survey, Time, Topology, UncleanElection, Written,
};
use crate::stored;

#[derive(Debug, Default)]
pub struct Cluster {
    brokers: KnownBrokers,
    faults: Faults<(ClusterCondition, Subject)>,
    suspects: Suspects,
    moves: Moves,
    disks: Disks,
    unclean: Unclean,
    views: Views,
    /// Absent while the cluster is unreachable.
    counts: Option<ReplicaCounts>,
    suspicions: BTreeMap<BrokerId, Suspicion>,
    follower_lag: BTreeMap<BrokerId, u64>,
    delays: Delays,
    control: Control,
    canaries: BTreeMap<BrokerId, CanaryReport>,
    /// When each leader's latest trip ended, if that was lately.
    canary_tried_at: BTreeMap<BrokerId, Time>,
    producers: BTreeMap<Name, Producers>,
    minimums: Minimums,
    transactions: Transactions,
    sight: Sight,
}

impl Cluster {
    pub fn handle_topology(&mut self, view: Arc<Topology>, logs: &Logs, context: &mut Context<'_>) {
        self.sight.is_unreachable = false;
        let Some(mut changes) = self.views.compare(&view, &mut self.moves) else {
            return self.observe(ClusterCondition::ClusterUnreachable, Subject::Cluster, Some(false), context);
        };
        self.moves.follow(&view, context);
        let counts = ReplicaCounts::take(&view, &self.moves, &self.minimums, logs, context);
        self.brokers.follow(&view, &counts, context);
        let shifts = std::mem::take(&mut changes.shifts);
        changes.record(&mut self.brokers, context);

        let (memory, now) = (context.settings.cluster_policy.flapping.within, context.now);
        self.suspects.update(&counts.pairs, &shifts, |broker| view.broker(broker).is_some(), memory, now);
        self.suspicions = self.suspects.suspicions();
        self.forget_stale_readings(context);
        self.unclean.age(now);
        self.judge(&counts, context);
        self.counts = Some(counts);
    }

    pub fn handle_unreachable(&mut self, context: &Context<'_>) {
        self.counts = None;
        self.views.interrupt();
        // Only once, since its own hold has to run.
        if !std::mem::replace(&mut self.sight.is_unreachable, true) {
            self.faults.interrupt();
        }
        self.observe(ClusterCondition::ClusterUnreachable, Subject::Cluster, Some(true), context);
    }

    pub fn handle_logs(&mut self, logs: &[LogReport], by_leader: BTreeMap<BrokerId, Written>, context: &Context<'_>) {
        by_leader.into_iter().for_each(|(leader, written)| self.brokers.totals(leader).written.add(written));
        if let Some(counts) = &self.counts {
            self.minimums.follow_writes(&counts.topics, logs);
        }
        if !self.sight.is_unreachable {
            self.judge_topics(logs, context);
        }
    }

    pub fn handle_survey(&mut self, survey: &Survey, context: &Context<'_>) {
        if !self.sight.is_unreachable {
            self.minimums.learn(survey);
        }
        if survey.is_whole {
            self.transactions.learn(survey);
            self.disks.learn(survey, context.settings.cluster_policy.disk_filling, context.now);
            self.moves.measure(survey, context.now);
        }
    }

    /// `topology` is the view by which it was asked for.
    pub fn handle_reading(&mut self, reading: Reading, topology: &Topology, context: &Context<'_>) {
        match reading {
            Reading::Probe(probe) => {
                self.delays.record(probe, context.now);
                self.control.record_offset(probe.broker, probe.metadata_offset, topology, context.now);
            }
            Reading::FollowerLag(lags) => self.follower_lag = lags,
            Reading::Quorum(answer) => self.control.record_quorum(answer, context.now),
            Reading::Arrival(arrival) => {
                self.producers.entry(arrival.topic.clone()).or_default().record(&arrival, context.now)
            }
            Reading::Canary(leaders, trips) => self.count_trips(&leaders, trips, context.now),
            Reading::Fenced(brokers) => self.control.fenced = brokers,
            Reading::Reassignments(listed) => {
                for Reassignment { topic, partition, adding } in listed {
                    // The latest view decides, since a move that was listed may have ended.
                    let name = &topology.topics[topic].name;
                    let outsiders =
                        self.views.baseline.partition(name, partition).into_iter().flat_map(|now| now.outsiders());
                    outsiders
                        .filter(|broker| adding.contains(broker))
                        .for_each(|broker| self.moves.add(name, partition, broker));
                }
            }
        }
    }

    pub fn handle_unclean_election(&mut self, election: UncleanElection, context: &mut Context<'_>) {
        self.unclean.count(&election, context.now);
        self.observe(ClusterCondition::UncleanElection, Subject::Cluster, Some(true), context);
        context.emit(Detail::UncleanElection(election));
    }

    /// Whether a verdict was reached or lifted since the last call.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.faults.changed)
    }

    pub fn report(&self, report: &mut Report, now: Time) {
        let counts = self.counts.as_ref();
        report.brokers = self.brokers.reports(counts, now).map(|broker| self.complete(broker)).collect();
        report.topics = counts.map(|counts| counts.topics.clone()).unwrap_or_default();
        report.control = counts.map(|_| self.control.report(&self.views.baseline)).unwrap_or_default();
        report.reassignments = counts.map(|_| self.moves.report());
        report.canaries.clone_from(&self.canaries);
        report.produce_delays =
            self.producers.iter().map(|(topic, producers)| (topic.clone(), producers.report.clone())).collect();
        report.unclean = self.unclean.report();
        let verdicts = self.faults.verdicts();
        report.verdicts = verdicts
            .map(|((condition, subject), since)| ClusterVerdict {
                condition: *condition,
                subject: subject.clone(),
                since,
            })
            .collect();
        let lapsed = self.faults.lapsed();
        report.lapsed = lapsed
            .map(|((condition, subject), last_seen)| LapsedVerdict {
                condition: *condition,
                subject: subject.clone(),
                last_seen,
            })
            .collect();
    }

    fn forget_stale_readings(&mut self, Context { now, settings, .. }: &Context<'_>) {
        let (now, silence) = (*now, sight::longest_silence(settings));
        self.control.forget_silent(settings.poll.isr_interval, now);
        self.control.forget_old_quorum(silence, now);
        self.delays.forget_silent(silence, now);
        let between_trips = settings.canary.as_ref().map(|canary| canary.interval).unwrap_or_default();
        self.canary_tried_at.retain(|_, tried_at| now - *tried_at <= silence + between_trips * 2);
    }

    fn count_trips(&mut self, leaders: &[BrokerId], trips: Vec<CanaryTrip>, now: Time) {
        leaders.iter().for_each(|&broker| _ = self.canaries.entry(broker).or_default());
        for trip in trips {
            self.canary_tried_at.insert(trip.broker, now);
            let canary = self.canaries.entry(trip.broker).or_default();
            trip.acknowledged_after.inspect(|&time| canary.produce.record(time));
            trip.read_after.inspect(|&time| canary.end_to_end.record(time));
            canary.is_failing = trip.read_after.is_none();
            canary.failures += u64::from(canary.is_failing);
            trip.lost.into_iter().for_each(|broker| self.canaries.entry(broker).or_default().lost += 1);
        }
        if let Some(counts) = &self.counts {
            self.canaries.retain(|broker, _| counts.brokers.contains_key(broker));
        }
        self.canary_tried_at.retain(|broker, _| leaders.contains(broker));
        for (_, canary) in self.canaries.iter_mut().filter(|(broker, _)| !leaders.contains(broker)) {
            canary.is_failing = false;
            canary.end_to_end.recent.clear();
        }
    }

    fn complete(&self, broker: BrokerReport) -> BrokerReport {
        let (id, suspicion) = (broker.id, self.suspicions.get(&broker.id));
        let is_flapping = self.faults.holds(&(ClusterCondition::IsrFlapping, Subject::Broker(id)));
        let live = broker.status.filter(|status| status.up);
        let lag = |out_of_sync| self.follower_lag.get(&id).copied().or((out_of_sync == 0).then_some(0));
        BrokerReport {
            follower_lag: live.and_then(|status| lag(status.out_of_sync_replicas)),
            suspect: suspicion.filter(|suspicion| suspicion.is_current || is_flapping).map(|suspicion| suspicion.role),
            recent_dips: suspicion.map_or(0, |suspicion| suspicion.dips),
            delay: self.delays.brokers.get(&id).cloned(),
            metadata_lag: broker.status.and(self.control.metadata_lag(id)),
            is_stale: self.control.is_stale(id),
            disks: live.and(self.disks.of(id)).unwrap_or_default().to_vec(),
            ..broker
        }
    }

    pub fn save(&self) -> stored::Cluster {
        let fault = |(condition, subject): &(ClusterCondition, Subject)| {
            let (broker, topic) = match subject {
                Subject::Cluster => (None, None),
                Subject::Broker(id) => (Some(*id), None),
                Subject::Topic(name) => (None, Some(name.clone())),
            };
            stored::ClusterFault { condition: *condition, broker, topic }
        };
        stored::Cluster {
            brokers: self.brokers.save(),
            faults: self.faults.save(fault),
            outages: self.suspects.save(),
            moves: self.moves.save(),
            disks: self.disks.save(),
            unclean: self.unclean.save(),
            shortages: self.minimums.save(),
        }
    }

    pub fn restore(stored: stored::Cluster) -> Self {
        let fault = |stored::ClusterFault { condition, broker, topic }| {
            (condition, broker.map(Subject::Broker).or(topic.map(Subject::Topic)).unwrap_or(Subject::Cluster))
        };
        Self {
            brokers: KnownBrokers::restore(stored.brokers),
            sight: Sight::restore(&stored.faults),
            minimums: Minimums::restore(stored.shortages),
            faults: Faults::restore(stored.faults, fault),
            suspects: Suspects::restore(stored.outages),
            moves: Moves::restore(stored.moves),
            disks: Disks::restore(stored.disks),
            unclean: Unclean::restore(stored.unclean),
            ..Self::default()
        }
    }
}
