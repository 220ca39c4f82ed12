//! One connection to each broker, asked in parallel, without waiting for one that trails the rest.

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

/// What one broker is asked, on its link.
pub type Job<'a, T> = BoxFuture<'a, Result<Partial<T>, Problem>>;

pub struct BrokerPool {
    dialer: Arc<Dialer>,
    /// How long to wait for the remaining brokers after each answer.
    patience: Duration,
    by_id: BTreeMap<BrokerId, PooledBroker>,
    /// The position in `by_id` of the broker that `any_broker` gives.
    preferred: usize,
}

struct PooledBroker {
    address: Address,
    /// Stays locked from a missed answer until the broker responds again, so that polls skip it meanwhile.
    timed_link: Arc<Mutex<TimedLink>>,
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
        Self { dialer, patience, by_id: BTreeMap::new(), preferred: 0 }
    }

    /// Keeps the connections of the brokers that are still at the same address.
    pub fn update_brokers(&mut self, topology: &Topology) {
        let brokers = &topology.brokers;
        if self.by_id.is_empty() {
            // The one that gave the topology is known to answer.
            self.preferred =
                brokers.iter().position(|broker| Some(&broker.address) == topology.source.as_ref()).unwrap_or(0);
        }
        self.by_id.retain(|&id, entry| brokers.iter().any(|broker| broker.id == id && broker.address == entry.address));
        for broker in brokers {
            self.by_id.entry(broker.id).or_insert_with(|| {
                let link = Link::new(broker.address.clone(), self.dialer.clone());
                let timed_link = Arc::new(Mutex::new(TimedLink { link, slowest: Duration::ZERO }));
                PooledBroker { address: broker.address.clone(), timed_link, tasks: JoinSet::new() }
            });
        }
    }

    /// The broker to ask what any broker can answer.
    pub fn any_broker(&self) -> Option<BrokerId> {
        self.by_id.keys().nth(self.preferred.checked_rem(self.by_id.len())?).copied()
    }

    /// For when that broker has failed.
    pub fn prefer_next_broker(&mut self) {
        self.preferred += 1;
    }

    /// Runs `job` on each broker with that broker's part of the work.
    pub async fn ask<S, T>(
        &mut self,
        work: impl IntoIterator<Item = (BrokerId, S)>,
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
        for (broker, part) in work {
            let Some(entry) = self.by_id.get_mut(&broker) else {
                answers.outcome.merge(Outcome::Failed(format!("broker {broker} is not in the cluster")));
                continue;
            };
            let Ok(mut timed) = entry.timed_link.clone().try_lock_owned() else {
                self.record(&mut answers, broker, Err(Problem::Late));
                continue;
            };
            patience = patience.max(timed.slowest * 2);
            awaited.push(broker);
            while entry.tasks.try_join_next().is_some() {}
            let sender = sender.clone();
            entry.tasks.spawn(async move {
                let began = Instant::now();
                let result = job(&mut timed.link, part).await;
                let took = if result.is_ok() { began.elapsed() } else { Duration::ZERO };
                timed.slowest = took.max(timed.slowest.mul_f32(0.75));
                if sender.is_closed() {
                    // A broker that was paused answers from its old state, so a late answer is worth nothing.
                    drop(result);
                    until_responsive(&mut timed.link).await;
                } else {
                    drop(timed);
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
        if let Some((problem, entry)) = problem.zip(self.by_id.get(&broker)) {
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
