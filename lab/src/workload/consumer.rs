//! A group member that reads at a rate, and remembers what it received.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Result, ensure};
use rdkafka::Message;
use rdkafka::consumer::{BaseConsumer, CommitMode, Consumer as _};

use super::Client;
use super::admin::offset_list;
use super::background::Background;
use crate::wait;

#[derive(Clone, Debug)]
pub struct ConsumerSpec<'a> {
    topic: &'a str,
    settings: Vec<(&'a str, &'a str)>,
}

impl<'a> ConsumerSpec<'a> {
    /// A classic member that starts from the earliest offset and commits twice a second.
    pub fn new(group: &'a str, topic: &'a str) -> Self {
        let settings = vec![("group.id", group), ("auto.offset.reset", "earliest"), ("auto.commit.interval.ms", "500")];
        Self { topic, settings }
    }

    pub fn kip_848(self) -> Self {
        self.set("group.protocol", "consumer")
    }

    /// Fetches little ahead of what it reads, so that retention can overtake it on a small topic.
    pub fn without_prefetch(self) -> Self {
        self.set("queued.min.messages", "10").set("max.partition.fetch.bytes", "1")
    }

    /// Commits only when `Consumer::commit` is called.
    pub fn without_auto_commit(self) -> Self {
        self.set("enable.auto.commit", "false")
    }

    /// Any librdkafka setting.
    pub fn set(mut self, key: &'a str, value: &'a str) -> Self {
        self.settings.push((key, value));
        self
    }
}

/// Leaves its group when dropped.
pub struct Consumer {
    background: Background,
    client: Arc<BaseConsumer>,
    received: Arc<Mutex<BTreeSet<(i32, i64)>>>,
}

impl Consumer {
    /// At 0 it stays in the group and reads nothing.
    pub fn set_rate(&self, per_second: u32) {
        self.background.set_rate(per_second);
    }

    /// The partition and offset of every record so far.
    pub fn received(&self) -> BTreeSet<(i32, i64)> {
        self.received.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn wait_until_received(&self, records: usize) -> Result<()> {
        wait::until("the consumer to read", || {
            let received = self.received().len();
            ensure!(received >= records, "it has {received} of {records} records");
            Ok(())
        })
    }

    /// Commits, by partition, as this member.
    pub fn commit(&self, topic: &str, offsets: &[(i32, i64)]) -> Result<()> {
        let offsets = offset_list(topic, offsets)?;
        wait::until("the group's coordinator", || Ok(self.client.commit(&offsets, CommitMode::Sync)?))
    }

    /// Replaces its subscription.
    pub fn subscribe(&self, topics: &[&str]) -> Result<()> {
        Ok(self.client.subscribe(topics)?)
    }
}

impl Client {
    pub fn spawn_consumer(&self, spec: ConsumerSpec<'_>, per_second: u32) -> Result<Consumer> {
        let mut config = self.config();
        config.set("fetch.wait.max.ms", "100").set("fetch.queue.backoff.ms", "50");
        config.extend(spec.settings.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())));
        let consumer = Arc::new(config.create::<BaseConsumer>()?);
        consumer.subscribe(&[spec.topic])?;
        let received = Arc::<Mutex<BTreeSet<_>>>::default();
        let (shared, client) = (received.clone(), consumer.clone());
        let background = Background::spawn(per_second, move |due| {
            let messages = (0..due).map_while(|_| consumer.poll(Duration::ZERO)).flatten();
            shared
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .extend(messages.map(|message| (message.partition(), message.offset())));
        });
        Ok(Consumer { background, client, received })
    }
}
