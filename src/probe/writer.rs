//! Writes one record with acks=all: through librdkafka, as applications do, wherever that can log in.

use std::sync::{Arc, Mutex, PoisonError};

use bytes::BytesMut;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::ProduceRequest;
use kafka_protocol::messages::produce_request::{PartitionProduceData, TopicProduceData};
use kafka_protocol::records::{Compression, Record, RecordBatchEncoder, RecordEncodeOptions, TimestampType};
use rdkafka::error::RDKafkaErrorCode;
use rdkafka::producer::FutureRecord;

use super::library::{self, Producer, Settings};
use crate::config::ClusterSettings;
use crate::kafka::{Dialer, Link};
use crate::model::{Offset, Time};
use crate::poll::Problem;
use crate::poll::offsets::topic_name;

const PAYLOAD: &str = "lagwatch";

pub struct Writer {
    /// Absent where the poller's own connections do the writing.
    library: Option<(Settings, Producer)>,
    last_error: Arc<Mutex<String>>,
    timeout_ms: i32,
}

impl Writer {
    /// Gives `current` back if the credentials have not changed. It blocks.
    pub fn renew(current: Option<Arc<Self>>, cluster: &ClusterSettings, dialer: &Dialer) -> Result<Arc<Self>, String> {
        let settings = library::settings(cluster)?;
        if let Some(current) =
            current.filter(|current| current.library.as_ref().map(|(own, _)| own) == settings.as_ref())
        {
            return Ok(current);
        }
        let (last_error, host) = (Arc::<Mutex<String>>::default(), cluster.bootstrap[0].host.clone());
        let producer = settings
            .as_ref()
            .map(|settings| library::start(settings, dialer.login(), host, last_error.clone()))
            .transpose()?;
        let timeout_ms = cluster.poll.request_timeout.as_millis().try_into().unwrap_or(i32::MAX);
        Ok(Arc::new(Self { library: settings.zip(producer), last_error, timeout_ms }))
    }

    /// `link` leads to the partition's leader.
    pub async fn write(&self, link: &mut Link, topic: &str, partition: usize, time: Time) -> Result<Offset, Problem> {
        let Some((_, producer)) = &self.library else { return self.write_directly(link, topic, partition, time).await };
        let record = FutureRecord::<(), str>::to(topic).partition(partition as i32).timestamp(time.0).payload(PAYLOAD);
        let delivered = match producer.send_result(record) {
            Ok(delivery) => delivery.await.map_err(|_| Problem::Late)?.map_err(|(error, _)| error),
            Err((error, _)) => Err(error),
        };
        match delivered {
            Ok(delivery) => Ok(delivery.offset),
            Err(error) if error.rdkafka_error_code() == Some(RDKafkaErrorCode::TopicAuthorizationFailed) => {
                Problem::check_topic("Produce", ResponseError::TopicAuthorizationFailed.code(), topic).map(|()| -1)
            }
            Err(error) => {
                let last = self.last_error.lock().unwrap_or_else(PoisonError::into_inner);
                Err(Problem::Other(if last.is_empty() { error.to_string() } else { format!("{error}, after: {last}") }))
            }
        }
    }

    async fn write_directly(
        &self,
        link: &mut Link,
        topic: &str,
        partition: usize,
        time: Time,
    ) -> Result<Offset, Problem> {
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
        let (mut batch, options) =
            (BytesMut::new(), RecordEncodeOptions { version: 2, compression: Compression::None });
        RecordBatchEncoder::encode(&mut batch, [&record], &options)
            .map_err(|error| Problem::Other(error.to_string()))?;
        let data = PartitionProduceData::default().with_index(partition as i32).with_records(Some(batch.freeze()));
        let topics = vec![TopicProduceData::default().with_name(topic_name(topic)).with_partition_data(vec![data])];
        let request = ProduceRequest::default().with_acks(-1).with_timeout_ms(self.timeout_ms).with_topic_data(topics);
        let response = link.send(|_| request.clone()).await?;
        let answer =
            response.responses.iter().flat_map(|topic| &topic.partition_responses).next().ok_or(Problem::Late)?;
        Problem::check_topic("Produce", answer.error_code, topic).map(|()| answer.base_offset)
    }
}

impl Drop for Writer {
    /// Closing librdkafka waits for its threads, and one may be in a name lookup.
    fn drop(&mut self) {
        if let Some(library) = self.library.take() {
            std::thread::spawn(move || drop(library));
        }
    }
}
