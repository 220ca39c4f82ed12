//! Fetch, for batch headers only: does a backlog hold any record that a consumer would be given?

use std::sync::Arc;

use kafka_protocol::messages::FetchRequest;
use kafka_protocol::messages::fetch_request::{FetchPartition, FetchTopic};

use super::offsets::{READ_COMMITTED, topic_name};
use super::pool::Job;
use super::problem::{Partial, Problem};
use crate::kafka::{BatchHeader, Link, batch_headers};
use crate::model::{Offset, Question, Tail, TailQuery, Topology};

/// One batch of the usual size, or a few hundred transaction markers.
const FIRST_BYTES: i32 = 20_000;
/// Each fetch that finds no record makes the next this many times larger.
const GROWTH: i32 = 4;
/// The partitions of one request share this.
const MOST_BYTES: usize = 4 << 20;
/// A batch that is too large comes only to the first partition of a request, so those take one each.
const MAX_REQUESTS: usize = 5;

type Asked = Question<TailQuery>;

pub fn read(link: &mut Link, (topology, mut waiting): (Arc<Topology>, Vec<Asked>)) -> Job<'_, Vec<(Asked, Tail)>> {
    Box::pin(async move {
        let mut answer = Partial::<Vec<_>>::default();
        for _ in 0..MAX_REQUESTS {
            let response = link.send(|_| request(&topology, &waiting)).await?;
            Problem::check("Fetch", response.error_code)?;
            for (listed, data) in
                response.responses.iter().flat_map(|topic| topic.partitions.iter().map(move |data| (topic, data)))
            {
                let place = (topology.topic_index(&listed.topic), data.partition_index as usize);
                let Some(index) = waiting.iter().position(|asked| (Some(asked.topic), asked.partition) == place) else {
                    continue;
                };
                let (records, from) = (data.records.as_deref().unwrap_or_default(), waiting[index].about.start);
                if !answer.accepts("Fetch", data.error_code, &listed.topic) {
                    waiting.remove(index);
                } else if !records.is_empty() || from >= data.last_stable_offset {
                    let aborted =
                        data.aborted_transactions.iter().flatten().map(|txn| (txn.producer_id.0, txn.first_offset));
                    answer.value.push((waiting.remove(index), walk(from, batch_headers(records), aborted.collect())));
                }
            }
            if waiting.is_empty() {
                break;
            }
        }
        Ok(answer)
    })
}

fn request(topology: &Topology, questions: &[Asked]) -> FetchRequest {
    let share = (MOST_BYTES / questions.iter().filter(|asked| asked.about.empty_fetches > 0).count().max(1)) as i32;
    let bytes = |asked: &Asked| {
        let wanted = FIRST_BYTES.saturating_mul(GROWTH.saturating_pow(asked.about.empty_fetches.into()));
        wanted.min(share).max(FIRST_BYTES)
    };
    let topics = questions.chunk_by(|a, b| a.topic == b.topic).map(|questions| {
        let partitions = questions.iter().map(|asked| {
            FetchPartition::default()
                .with_partition(asked.partition as i32)
                .with_fetch_offset(asked.about.start)
                .with_partition_max_bytes(bytes(asked))
        });
        let name = topic_name(&topology.topics[questions[0].topic].name);
        FetchTopic::default().with_topic(name).with_partitions(partitions.collect())
    });
    // The defaults are those of a consumer that waits for nothing and opens no session.
    FetchRequest::default().with_isolation_level(READ_COMMITTED).with_topics(topics.collect())
}

/// `aborted` lists each aborted transaction's producer and first offset.
fn walk(from: Offset, batches: impl Iterator<Item = BatchHeader>, mut aborted: Vec<(i64, Offset)>) -> Tail {
    let mut empty_until = from;
    for batch in batches {
        let covers =
            |&(producer, first): &(i64, Offset)| batch.transaction == Some(producer) && first < batch.next_offset;
        if batch.is_control {
            aborted.retain(|transaction| !covers(transaction));
        } else if batch.has_records && batch.next_offset > from && !aborted.iter().any(covers) {
            return Tail { empty_until, then_a_record: true };
        }
        empty_until = empty_until.max(batch.next_offset);
    }
    Tail { empty_until, then_a_record: false }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn batch(next_offset: Offset, producer: i64, is_control: bool) -> BatchHeader {
        BatchHeader {
            next_offset,
            transaction: Some(producer),
            is_control,
            has_records: true,
            ..BatchHeader::default()
        }
    }

    #[test]
    fn an_abort_covers_its_producers_records_only_up_to_its_marker() {
        let batches = [batch(11, 7, true), batch(15, 7, false), batch(16, 7, true), batch(20, 7, false)];
        let walk = |count| walk(10, batches.into_iter().take(count), vec![(7, 11)]);
        assert_eq!(walk(3), Tail { empty_until: 16, then_a_record: false });
        assert_eq!(walk(4), Tail { empty_until: 16, then_a_record: true });
    }
}
