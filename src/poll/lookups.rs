//! Answers the analysis's questions about particular partitions, on connections that no poll waits for.

use std::sync::Arc;
use std::time::Duration;

use super::denials::Denials;
use super::offsets::{self, Query};
use super::pool::BrokerPool;
use super::{epochs, tails};
use crate::config::ClusterSettings;
use crate::kafka::Dialer;
use crate::model::{Answers, Collector, Questions};

/// At most 1,000 lookups a second on a broker, and at most a fifth of one handler thread.
const PAUSE_PER_LOOKUP: Duration = Duration::from_millis(1);
/// Reading a log's tail transfers records, so it counts as this many lookups.
const LOOKUPS_PER_TAIL: usize = 3;
/// The pause after a round, as a multiple of the time that it took.
const REST_FACTOR: u32 = 4;

pub struct LookupPoller {
    pool: BrokerPool,
    interval: Duration,
    denied_reads: Denials,
}

impl LookupPoller {
    pub fn new(settings: &ClusterSettings, dialer: Arc<Dialer>) -> Self {
        let interval = settings.poll.interval;
        Self {
            pool: BrokerPool::new(dialer, interval),
            interval,
            denied_reads: Denials::new(settings, Collector::Markers),
        }
    }

    /// Also says how long to rest before the next round.
    pub async fn answer(&mut self, questions: Questions) -> (Answers, Duration) {
        let began = tokio::time::Instant::now();
        self.pool.update_brokers(&questions.topology);
        let mut answers = Answers { topology: questions.topology.clone(), ..Answers::default() };
        self.read_epochs(&questions, &mut answers).await;
        let busiest = self.read_tails(&questions, &mut answers).await * LOOKUPS_PER_TAIL
            + self.read_stamps(&questions, &mut answers).await;
        let for_slowness = (began.elapsed() * REST_FACTOR).min(self.interval / 2);
        (answers, for_slowness.max(PAUSE_PER_LOOKUP * busiest as u32))
    }

    /// The brokers answer these from memory, so they are outside the budget.
    async fn read_epochs(&mut self, questions: &Questions, answers: &mut Answers) {
        let asked = questions.epochs.iter().cloned();
        let work = offsets::by_leader(&questions.topology, asked, |asked| (asked.topic, asked.partition));
        if !work.is_empty() {
            let read = self.pool.ask(work, epochs::read).await;
            answers.collectors.push((Collector::LeaderEpochs, read.outcome));
            answers.epochs = read.values.into_iter().flat_map(|(_, ends)| ends).collect();
        }
    }

    /// Gives the most that one broker answered.
    async fn read_stamps(&mut self, questions: &Questions, answers: &mut Answers) -> usize {
        let asked = &questions.stamps;
        if asked.is_empty() {
            return 0;
        }
        let queries = asked.iter().map(|asked| Query {
            topic: asked.topic,
            partition: asked.partition,
            timestamp: asked.about.time.0,
        });
        let listed = offsets::list(&mut self.pool, &questions.topology, queries, offsets::as_consumer).await;
        answers.collectors.push((Collector::Timestamps, listed.outcome));
        for listed in listed.values.iter().flat_map(|(_, listed)| listed) {
            let place = (listed.query.topic, listed.query.partition);
            if let Ok(index) = asked.binary_search_by_key(&place, |asked| (asked.topic, asked.partition)) {
                answers.stamps.push((asked[index].clone(), listed.offset.map(|offset| (offset, listed.timestamp))));
            }
        }
        listed.values.iter().map(|(_, listed)| listed.len()).max().unwrap_or(0)
    }

    async fn read_tails(&mut self, questions: &Questions, answers: &mut Answers) -> usize {
        let topology = &questions.topology;
        let allowed =
            questions.tails.iter().filter(|asked| self.denied_reads.allows(&topology.topics[asked.topic].name));
        let work = offsets::by_leader(topology, allowed.cloned(), |asked| (asked.topic, asked.partition));
        if work.is_empty() {
            return 0;
        }
        let mut read = self.pool.ask(work, tails::read).await;
        answers.collectors.push((Collector::Markers, self.denied_reads.record(&mut read)));
        let busiest = read.values.iter().map(|(_, tails)| tails.len()).max().unwrap_or(0);
        answers.tails = read.values.into_iter().flat_map(|(_, tails)| tails).collect();
        busiest
    }
}
