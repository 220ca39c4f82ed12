//! OffsetForLeaderEpoch: how much of an earlier leader's log the present leader has.

use std::sync::Arc;

use kafka_protocol::messages::OffsetForLeaderEpochRequest;
use kafka_protocol::messages::offset_for_leader_epoch_request::{OffsetForLeaderPartition, OffsetForLeaderTopic};

use super::offsets::{PARTITIONS_PER_REQUEST, topic_name};
use super::pool::Job;
use super::problem::Partial;
use crate::kafka::Link;
use crate::model::{EpochEnd, Offset, Question, Topology};

type Asked = Question<EpochEnd>;

pub fn read(link: &mut Link, (topology, asked): (Arc<Topology>, Vec<Asked>)) -> Job<'_, Vec<(Asked, Option<Offset>)>> {
    Box::pin(async move {
        let mut answer = Partial::<Vec<_>>::default();
        for asked in asked.chunks(PARTITIONS_PER_REQUEST) {
            for listed in link.send(|_| request(&topology, asked)).await?.topics {
                for entry in &listed.partitions {
                    let place = (topology.topic_index(&listed.topic), entry.partition as usize);
                    if let Ok(index) = asked.binary_search_by_key(&place, |asked| (Some(asked.topic), asked.partition))
                        && answer.accepts("OffsetForLeaderEpoch", entry.error_code, &listed.topic)
                    {
                        answer.value.push((asked[index].clone(), Some(entry.end_offset).filter(|&end| end >= 0)));
                    }
                }
            }
        }
        Ok(answer)
    })
}

fn request(topology: &Topology, questions: &[Asked]) -> OffsetForLeaderEpochRequest {
    let topics = questions.chunk_by(|a, b| a.topic == b.topic).map(|questions| {
        let topic = &topology.topics[questions[0].topic];
        let partitions = questions.iter().map(|asked| {
            OffsetForLeaderPartition::default()
                .with_partition(asked.partition as i32)
                .with_current_leader_epoch(topic.partitions[asked.partition].leader_epoch.unwrap_or(-1))
                .with_leader_epoch(asked.about.epoch)
        });
        OffsetForLeaderTopic::default().with_topic(topic_name(&topic.name)).with_partitions(partitions.collect())
    });
    OffsetForLeaderEpochRequest::default().with_topics(topics.collect())
}
