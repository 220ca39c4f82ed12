//! Writes one record with acks=all.

use std::time::Duration;

use bytes::{BufMut, Bytes, BytesMut};
use kafka_protocol::messages::ProduceRequest;
use kafka_protocol::messages::produce_request::{PartitionProduceData, TopicProduceData};
use kafka_protocol::records::{Compression, Record, RecordBatchEncoder, RecordEncodeOptions, TimestampType};

use crate::kafka::{self, Link, OlderProduce};
use crate::model::{Offset, Time};
use crate::poll::Problem;
use crate::poll::offsets::topic_name;

const PAYLOAD: &str = "lagwatch";

/// `link` leads to the partition's leader, which waits up to `timeout` for its followers.
pub async fn write(
    link: &mut Link,
    topic: &str,
    partition: usize,
    time: Time,
    timeout: Duration,
) -> Result<Offset, Problem> {
    let is_older = match link.version::<ProduceRequest>().await {
        Err(kafka::Error::Unsupported { .. }) => true,
        version => version.map(|_| false)?,
    };
    let records = if is_older { older_message(time) } else { batch(time)? };
    let data = PartitionProduceData::default().with_index(partition as i32).with_records(Some(records));
    let topics = vec![TopicProduceData::default().with_name(topic_name(topic)).with_partition_data(vec![data])];
    let timeout_ms = timeout.as_millis().try_into().unwrap_or(i32::MAX);
    let request = ProduceRequest::default().with_acks(-1).with_timeout_ms(timeout_ms).with_topic_data(topics);
    let response = if is_older {
        link.send(|_| OlderProduce(request.clone())).await?
    } else {
        link.send(|_| request.clone()).await?
    };
    let answer = response.responses.iter().flat_map(|topic| &topic.partition_responses).next().ok_or(Problem::Late)?;
    Problem::check_topic("Produce", answer.error_code, topic).map(|()| answer.base_offset)
}

fn batch(time: Time) -> Result<Bytes, Problem> {
    let record = Record {
        transactional: false,
        control: false,
        delete_horizon: false,
        partition_leader_epoch: -1,
        producer_id: -1,
        producer_epoch: -1,
        timestamp_type: TimestampType::Creation,
        offset: 0,
        sequence: -1,
        timestamp: time.0,
        key: None,
        value: Some(PAYLOAD.into()),
        headers: Default::default(),
    };
    let (mut batch, options) = (BytesMut::new(), RecordEncodeOptions { version: 2, compression: Compression::None });
    RecordBatchEncoder::encode(&mut batch, [&record], &options).map_err(|error| Problem::Other(error.to_string()))?;
    Ok(batch.freeze())
}

/// In the format of Kafka 0.10, which kafka-protocol does not write.
fn older_message(time: Time) -> Bytes {
    let (format, attributes, no_key, offset) = (1, 0, -1, 0);
    let mut message = vec![format, attributes];
    message.put_i64(time.0);
    message.put_i32(no_key);
    message.put_u32(PAYLOAD.len() as u32);
    message.put_slice(PAYLOAD.as_bytes());

    let (mut checksum, mut set) = (flate2::Crc::new(), BytesMut::new());
    checksum.update(&message);
    set.put_i64(offset);
    set.put_u32((size_of::<u32>() + message.len()) as u32);
    set.put_u32(checksum.sum());
    set.put_slice(&message);
    set.freeze()
}
