//! One connection to each broker, asked in parallel, with stragglers left behind.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use kafka_protocol::messages::MetadataRequest;
use tokio::sync::{Mutex, mpsc};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};

use super::problem::{Partial, Problem};
use crate::kafka::{Dialer, Link};
use crate::model::{Address, BrokerId, Name, Outcome, Topology};

const RETRY_PAUSE: Duration = Duration::from_millis(250);

pub type Job<'a, T> = BoxFuture<'a, Result<Partial<T>, Problem>>;

pub struct BrokerPool {
    dialer: Arc<Dialer>,
    /// How long the others are awaited after each answer.
    patience: Duration,
    pooled: BTreeMap<BrokerId, PooledBroker>,
    preferred: usize,
}

struct PooledBroker {
    address: Address,
    /// Stays locked for as long as the broker is left behind.
    link: Arc<Mutex<TimedLink>>,
    /// Dropping the entry ends its tasks.
    tasks: JoinSet<()>,
}

struct TimedLink {
    link: Link,
    /// The longest recent job. A broker that is slow but alive is worth the wait, or it would never be read.
    slowest: Duration,
}

pub struct Answers<T> {
    pub values: Vec<(BrokerId, T)>,
    pub outcome: Outcome,
    pub denied: Vec<Name>,
}

impl BrokerPool {
    pub fn new(dialer: Arc<Dialer>, patience: Duration) -> Self {
        Self { dialer, patience, pooled: BTreeMap::new(), preferred: 0 }
    }

    /// Keeps the connections of the brokers that are still at the same address.
    pub fn follow(&mut self, topology: &Topology) {
        let brokers = &topology.brokers;
        if self.pooled.is_empty() {
            // The one that gave the view is known to answer.
            self.preferred =
                brokers.iter().position(|broker| Some(&broker.address) == topology.source.as_ref()).unwrap_or(0);
        }
        self.pooled
            .retain(|&id, entry| brokers.iter().any(|broker| broker.id == id && broker.address == entry.address));
        for broker in brokers {
            self.pooled.entry(broker.id).or_insert_with(|| {
                let link = Link::new(broker.address.clone(), self.dialer.clone());
                let link = Arc::new(Mutex::new(TimedLink { link, slowest: Duration::ZERO }));
                PooledBroker { address: broker.address.clone(), link, tasks: JoinSet::new() }
            });
        }
    }

    /// The broker to ask what any broker can answer.
    pub fn anyone(&self) -> Option<BrokerId> {
        self.pooled.keys().nth(self.preferred.checked_rem(self.pooled.len())?).copied()
    }

    /// For when that broker has failed.
    pub fn prefer_next_broker(&mut self) {
        self.preferred += 1;
    }

    /// Runs `job` on each broker with that broker's share of the work.
    pub async fn ask<S, T>(
        &mut self,
        shares: impl IntoIterator<Item = (BrokerId, S)>,
        job: fn(&mut Link, S) -> Job<'_, T>,
    ) -> Answers<T>
    where
        S: Send + 'static,
        T: Send + 'static,
    {
        let mut answers = Answers { values: Vec::new(), outcome: Outcome::Success, denied: Vec::new() };
        let (sender, mut receiver) = mpsc::unbounded_channel();
        let mut awaited = Vec::new();
        let mut patience = self.patience;
        for (broker, share) in shares {
            let Some(entry) = self.pooled.get_mut(&broker) else {
                answers.outcome.merge(Outcome::Failed(format!("broker {broker} is not in the cluster")));
                continue;
            };
            let Ok(mut link) = entry.link.clone().try_lock_owned() else {
                self.record(&mut answers, broker, Err(Problem::Late));
                continue;
            };
            patience = patience.max(link.slowest * 2);
            awaited.push(broker);
            while entry.tasks.try_join_next().is_some() {}
            let sender = sender.clone();
            entry.tasks.spawn(async move {
                let began = Instant::now();
                let result = job(&mut link.link, share).await;
                let took = if result.is_ok() { began.elapsed() } else { Duration::ZERO };
                link.slowest = took.max(link.slowest.mul_f32(0.75));
                if sender.is_closed() {
                    // A thawed broker answers from its old state, so a late answer is worth nothing.
                    drop(result);
                    until_responsive(&mut link.link).await;
                } else {
                    drop(link);
                    let _ = sender.send((broker, result));
                }
            });
        }
        drop(sender);

        let mut next = receiver.recv().await;
        while let Some((broker, result)) = next {
            awaited.retain(|&other| other != broker);
            self.record(&mut answers, broker, result);
            // Counted anew, since on a large cluster the wait may be for our own decoding.
            next = timeout(patience, receiver.recv()).await.ok().flatten();
        }
        for broker in awaited {
            self.record(&mut answers, broker, Err(Problem::Late));
        }
        answers
    }

    fn record<T>(&self, answers: &mut Answers<T>, broker: BrokerId, result: Result<Partial<T>, Problem>) {
        let problem = match result {
            Ok(Partial { value, problem, denied }) => {
                answers.denied.extend(denied);
                answers.values.push((broker, value));
                problem
            }
            Err(problem) => Some(problem),
        };
        if let Some((problem, entry)) = problem.zip(self.pooled.get(&broker)) {
            answers.outcome.merge(problem.outcome(
                format_args!("broker {broker} at {}", entry.address),
                &self.dialer,
                true,
            ));
        }
    }
}

async fn until_responsive(link: &mut Link) {
    while link.send(|_| MetadataRequest::default().with_topics(Some(Vec::new()))).await.is_err() {
        sleep(RETRY_PAUSE).await;
    }
}
