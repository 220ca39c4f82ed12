//! DescribeLogDirs: each broker's disks, and the size of each replica on them.

use std::sync::Arc;

use kafka_protocol::ResponseError;
use kafka_protocol::messages::DescribeLogDirsRequest;
use kafka_protocol::messages::describe_log_dirs_response::DescribeLogDirsResult;

use super::denials::CLUSTER;
use super::pool::Job;
use super::problem::{Partial, Problem};
use crate::kafka::Link;
use crate::model::{LogDir, ReplicaSize, Space, Topology};

const API: &str = "DescribeLogDirs";

/// The value is absent if the broker refused.
pub fn read(link: &mut Link, topology: Arc<Topology>) -> Job<'_, Option<Vec<LogDir>>> {
    Box::pin(async move {
        let response = link.send(|_| DescribeLogDirsRequest::default().with_topics(None)).await?;
        // Before version 3, a denial is only an empty list. Every broker has a directory.
        let is_quiet_denial = response.error_code == 0 && response.results.is_empty();
        let code = if is_quiet_denial { ResponseError::ClusterAuthorizationFailed.code() } else { response.error_code };
        let mut answer = Partial::default();
        if answer.accepts(API, code, CLUSTER) {
            answer.value = Some(response.results.iter().map(|result| log_dir(result, &topology)).collect());
        }
        Ok(answer)
    })
}

fn log_dir(result: &DescribeLogDirsResult, topology: &Topology) -> LogDir {
    let mut replicas = Vec::new();
    for listed in &result.topics {
        let Some(topic) = topology.topic_index(&listed.name) else { continue };
        // A future replica is a copy on its way between two disks.
        replicas.extend(listed.partitions.iter().filter(|entry| !entry.is_future_key).filter_map(|entry| {
            let partition = usize::try_from(entry.partition_index).ok()?;
            topology.topics[topic].partitions.get(partition)?;
            Some(ReplicaSize { topic, partition, bytes: entry.partition_size.try_into().ok()? })
        }));
    }
    replicas.shrink_to_fit();
    let space = u64::try_from(result.total_bytes).ok().zip(u64::try_from(result.usable_bytes).ok());
    let sizes =
        result.topics.iter().flat_map(|topic| &topic.partitions).map(|entry| entry.partition_size.max(0) as u64);
    LogDir {
        path: result.log_dir.to_string(),
        offline: Problem::check(API, result.error_code).is_err(),
        space: space.map(|(capacity, free)| Space { capacity, free }),
        bytes: sizes.fold(0, u64::saturating_add),
        replicas,
    }
}
