//! The questions about the control plane. A broker forwards them one at a time, in the queue that creates topics, so
//! they are put sparingly and on a connection that can afford to block.

use std::sync::Arc;

use super::denials::{CLUSTER, Denials};
use super::pool::BrokerPool;
use super::{Poller, quorum, reassignments};
use crate::config::ClusterSettings;
use crate::kafka::Dialer;
use crate::model::{Broker, BrokerId, Collector, Finding, Outcome, QuorumAnswer, Reading, Readings, Topology};

/// Twice within the default `hold_critical`, so that one missed answer does not raise a condition.
const POLLS_PER_ROUND: u32 = 3;

pub struct ControllerPoller {
    pool: BrokerPool,
    polls_to_wait: u32,
    /// As of the last round.
    brokers: Vec<Broker>,
    denied_quorum: Denials,
    denied_reassignments: Denials,
}

impl ControllerPoller {
    pub fn new(settings: &ClusterSettings, dialer: Arc<Dialer>) -> Self {
        Self {
            pool: BrokerPool::new(dialer, settings.poll.interval),
            polls_to_wait: 0,
            brokers: Vec::new(),
            denied_quorum: Denials::new(settings, Collector::Quorum),
            denied_reassignments: Denials::new(settings, Collector::Reassignments),
        }
    }

    async fn read_fenced(&mut self, broker: BrokerId, readings: &mut Readings) {
        let mut answers = self.pool.ask([(broker, ())], quorum::fenced_brokers).await;
        readings.readings.push(Reading::Fenced(answers.values.pop().map(|(_, fenced)| fenced)));
        readings.collectors.push((Collector::FencedBrokers, answers.outcome));
    }

    async fn read_quorum(&mut self, broker: BrokerId, readings: &mut Readings) -> QuorumAnswer {
        let work = self.denied_quorum.allows(CLUSTER).then_some((broker, ()));
        let mut answers = self.pool.ask(work, quorum::read).await;
        let answer = answers.values.pop().map(|(_, answer)| answer).unwrap_or_default();
        readings.readings.push(Reading::Quorum(answer.clone()));
        readings.collectors.push((Collector::Quorum, self.denied_quorum.record(&mut answers)));
        answer
    }

    async fn read_reassignments(&mut self, broker: BrokerId, readings: &mut Readings) {
        let work = self.denied_reassignments.allows(CLUSTER).then(|| (broker, readings.topology.clone()));
        let mut answers = self.pool.ask(work, reassignments::read).await;
        readings.readings.extend(answers.values.pop().map(|(_, moves)| Reading::Reassignments(moves)));
        readings.collectors.push((Collector::Reassignments, self.denied_reassignments.record(&mut answers)));
    }
}

impl Poller for ControllerPoller {
    async fn poll(&mut self, topology: Arc<Topology>) -> Option<Finding> {
        self.polls_to_wait = self.polls_to_wait.saturating_sub(1);
        if self.polls_to_wait > 0 && self.brokers == topology.brokers {
            return None;
        }
        self.polls_to_wait = POLLS_PER_ROUND;
        self.brokers.clone_from(&topology.brokers);
        self.pool.update_brokers(&topology);
        let broker = self.pool.any_broker()?;
        let mut readings = Readings { topology, readings: Vec::new(), collectors: Vec::new() };
        self.read_fenced(broker, &mut readings).await;
        match self.read_quorum(broker, &mut readings).await {
            QuorumAnswer::Leader(_) => self.read_reassignments(broker, &mut readings).await,
            // On ZooKeeper only the controller knows them.
            QuorumAnswer::Unknown => {
                self.read_reassignments(readings.topology.controller.unwrap_or(broker), &mut readings).await
            }
            QuorumAnswer::Silence => {}
        }
        if readings.collectors.iter().any(|(_, outcome)| matches!(outcome, Outcome::Failed(_))) {
            self.pool.prefer_next_broker();
        }
        Some(Finding::Readings(readings))
    }
}
