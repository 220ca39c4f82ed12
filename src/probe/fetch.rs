//! Fetches one batch, and keeps only its header.

use std::time::Duration;

use kafka_protocol::messages::FetchRequest;
use kafka_protocol::messages::fetch_request::{FetchPartition, FetchTopic};

use crate::kafka::{BatchHeader, Link, batch_headers};
use crate::model::Offset;
use crate::poll::Problem;
use crate::poll::offsets::topic_name;

/// The first batch at any of these partitions and offsets, waiting this long for one. Also gives its size.
pub async fn first_batch(
    link: &mut Link,
    topic: &str,
    places: &[(usize, Offset)],
    wait: Duration,
) -> Result<Option<(BatchHeader, usize)>, Problem> {
    // Whatever the limits, a broker gives one whole batch. With these it gives no more.
    let partitions = places.iter().map(|&(partition, offset)| {
        FetchPartition::default().with_partition(partition as i32).with_fetch_offset(offset).with_partition_max_bytes(1)
    });
    let topics = vec![FetchTopic::default().with_topic(topic_name(topic)).with_partitions(partitions.collect())];
    let request = FetchRequest::default()
        .with_max_wait_ms(wait.as_millis() as i32)
        .with_min_bytes(1)
        .with_max_bytes(1)
        .with_topics(topics);
    let response = link.send(|_| request.clone()).await?;
    Problem::check("Fetch", response.error_code)?;
    for data in response.responses.iter().flat_map(|topic| &topic.partitions) {
        Problem::check_topic("Fetch", data.error_code, topic)?;
        let records = data.records.as_deref().unwrap_or_default();
        if let Some(header) = batch_headers(records).next() {
            return Ok(Some((header, records.len())));
        }
    }
    Ok(None)
}
