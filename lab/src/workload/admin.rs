//! Topics and commits.

use anyhow::{Context, Result, anyhow, ensure};
use futures_executor::block_on;
use rdkafka::admin::{AdminOptions, AlterConfig, NewPartitions, NewTopic, ResourceSpecifier, TopicReplication};
use rdkafka::consumer::{BaseConsumer, CommitMode, Consumer};
use rdkafka::{Offset, TopicPartitionList};

use super::{Client, TIMEOUT};
use crate::wait;

#[derive(Clone, Debug)]
pub struct Topic<'a> {
    name: &'a str,
    partitions: i32,
    replicas: i32,
    assignment: Option<&'a [&'a [i32]]>,
    settings: Vec<(&'a str, &'a str)>,
}

impl<'a> Topic<'a> {
    /// With one replica.
    pub fn new(name: &'a str, partitions: i32) -> Self {
        Self { name, partitions, replicas: 1, assignment: None, settings: Vec::new() }
    }

    /// Each partition's replicas, the leader first.
    pub fn assigned(name: &'a str, assignment: &'a [&'a [i32]]) -> Self {
        Self { assignment: Some(assignment), ..Self::new(name, assignment.len() as i32) }
    }

    pub fn replicas(self, replicas: i32) -> Self {
        Self { replicas, ..self }
    }

    pub fn set(mut self, key: &'a str, value: &'a str) -> Self {
        self.settings.push((key, value));
        self
    }
}

#[derive(Clone, Debug)]
pub struct PartitionState {
    pub topic: String,
    pub partition: i32,
    pub leader: i32,
    pub replicas: Vec<i32>,
    pub isr: Vec<i32>,
}

fn options() -> AdminOptions {
    AdminOptions::new().operation_timeout(Some(TIMEOUT))
}

pub(super) fn offset_list(topic: &str, offsets: &[(i32, i64)]) -> Result<TopicPartitionList> {
    let mut list = TopicPartitionList::new();
    for &(partition, offset) in offsets {
        list.add_partition_offset(topic, partition, Offset::Offset(offset))?;
    }
    Ok(list)
}

impl Client {
    /// Returns once every partition's leader answers for it.
    pub fn create_topic(&self, topic: Topic<'_>) -> Result<()> {
        let replication = topic.assignment.map_or(TopicReplication::Fixed(topic.replicas), TopicReplication::Variable);
        let new = NewTopic { name: topic.name, num_partitions: topic.partitions, replication, config: topic.settings };
        for result in block_on(self.admin.create_topics([&new], &options()))? {
            result.map_err(|(name, code)| anyhow!("cannot create {name}: {code}"))?;
        }
        (0..topic.partitions).try_for_each(|partition| self.offsets(topic.name, partition).map(drop))
    }

    /// Returns once the last one's leader answers for it.
    pub fn grow_topic(&self, name: &str, partitions: i32) -> Result<()> {
        let grown = NewPartitions::new(name, partitions as usize);
        for result in block_on(self.admin.create_partitions([&grown], &options()))? {
            result.map_err(|(name, code)| anyhow!("cannot add partitions to {name}: {code}"))?;
        }
        self.offsets(name, partitions - 1).map(drop)
    }

    /// Replaces all of the topic's own settings.
    pub fn configure_topic(&self, name: &str, settings: &[(&str, &str)]) -> Result<()> {
        let config =
            AlterConfig { specifier: ResourceSpecifier::Topic(name), entries: settings.iter().copied().collect() };
        for result in block_on(self.admin.alter_configs([&config], &options()))? {
            result.map_err(|(_, code)| anyhow!("cannot configure {name}: {code}"))?;
        }
        Ok(())
    }

    pub fn delete_topic(&self, name: &str) -> Result<()> {
        for result in block_on(self.admin.delete_topics(&[name], &options()))? {
            result.map_err(|(name, code)| anyhow!("cannot delete {name}: {code}"))?;
        }
        Ok(())
    }

    pub fn delete_group(&self, name: &str) -> Result<()> {
        for result in block_on(self.admin.delete_groups(&[name], &options()))? {
            result.map_err(|(name, code)| anyhow!("cannot delete {name}: {code}"))?;
        }
        Ok(())
    }

    pub fn delete_records(&self, topic: &str, partition: i32, before: i64) -> Result<()> {
        let deleted = block_on(self.admin.delete_records(&offset_list(topic, &[(partition, before)])?, &options()))?;
        Ok(deleted.elements().iter().try_for_each(|element| element.error())?)
    }

    /// The start and the high watermark.
    pub fn offsets(&self, topic: &str, partition: i32) -> Result<(i64, i64)> {
        wait::until("the partition's leader", || {
            // librdkafka would go on believing a broker that had not yet heard of the topic.
            self.admin.inner().fetch_metadata(Some(topic), TIMEOUT)?;
            Ok(self.admin.inner().fetch_watermarks(topic, partition, TIMEOUT)?)
        })
    }

    /// Commits, by partition, as a group without members does.
    pub fn commit(&self, group: &str, topic: &str, offsets: &[(i32, i64)]) -> Result<()> {
        let consumer: BaseConsumer = self.config().set("group.id", group).create()?;
        let offsets = offset_list(topic, offsets)?;
        wait::until("the group's coordinator", || Ok(consumer.commit(&offsets, CommitMode::Sync)?))
    }

    /// Every partition in the cluster, internal ones included.
    pub fn partitions(&self) -> Result<Vec<PartitionState>> {
        let metadata = self.admin.inner().fetch_metadata(None, TIMEOUT).context("no metadata")?;
        let partitions = metadata.topics().iter().flat_map(|topic| {
            topic.partitions().iter().map(|partition| PartitionState {
                topic: topic.name().to_owned(),
                partition: partition.id(),
                leader: partition.leader(),
                replicas: partition.replicas().to_vec(),
                isr: partition.isr().to_vec(),
            })
        });
        Ok(partitions.collect())
    }

    pub fn wait_until_in_sync(&self) -> Result<()> {
        wait::until("every replica to be in sync", || {
            let behind =
                self.partitions()?.into_iter().find(|state| state.leader < 0 || state.isr.len() < state.replicas.len());
            ensure!(behind.is_none(), "{behind:?}");
            Ok(())
        })
    }
}
