//! Writing records, at once or at a rate.

use std::ops::Range;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Result, ensure};
use rdkafka::producer::{BaseProducer, BaseRecord, Producer as _};

use super::background::Background;
use super::{Client, TIMEOUT};

/// The timestamp of a record that was made this many seconds ago.
pub fn seconds_ago(seconds: i64) -> i64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64 - seconds * 1000
}

/// Where records go and what they look like.
#[derive(Clone, Debug)]
pub struct Records {
    topic: String,
    partitions: Range<i32>,
    payload: Vec<u8>,
    clock_error: Option<i64>,
}

impl Records {
    /// Spread evenly over these partitions.
    pub fn to(topic: &str, partitions: Range<i32>) -> Self {
        Self { topic: topic.to_owned(), partitions, payload: vec![0; 16], clock_error: None }
    }

    pub fn of_size(self, bytes: usize) -> Self {
        Self { payload: vec![0; bytes], ..self }
    }

    /// Stamped by a clock that is this many seconds ahead.
    pub fn with_clock_error(self, seconds: i64) -> Self {
        Self { clock_error: Some(seconds), ..self }
    }

    fn record(&self, partition: i32) -> BaseRecord<'_, (), [u8]> {
        let timestamp = self.clock_error.map(|ahead| seconds_ago(-ahead));
        BaseRecord { timestamp, ..BaseRecord::to(&self.topic).partition(partition).payload(&self.payload[..]) }
    }
}

/// Writes until it is dropped.
pub struct Producer(Background);

impl Producer {
    pub fn set_rate(&self, per_second: u32) {
        self.0.set_rate(per_second);
    }
}

impl Client {
    /// Writes `count` records to each partition.
    pub fn produce(&self, records: &Records, count: usize) -> Result<()> {
        self.produce_with(records, std::iter::repeat_n(None, count))
    }

    /// Writes a record to each partition for each timestamp, in milliseconds since the epoch.
    pub fn produce_stamped(&self, records: &Records, timestamps: impl IntoIterator<Item = i64>) -> Result<()> {
        self.produce_with(records, timestamps.into_iter().map(Some))
    }

    pub fn spawn_producer(&self, records: Records, per_second: u32) -> Result<Producer> {
        let producer = self.producer()?;
        let mut partitions = records.partitions.clone().cycle();
        Ok(Producer(Background::spawn(per_second, move |due| {
            for partition in partitions.by_ref().take(due as usize) {
                // A full queue, while brokers are down, only thins the traffic.
                let _ = producer.send(records.record(partition));
            }
            producer.poll(Duration::from_millis(1));
        })))
    }

    /// Writes a record, waits for its answer, and writes the next. It costs a topic with `compression.type=gzip` a lot.
    pub fn spawn_heavy_producer(&self, topic: &str) -> Result<Producer> {
        let producer: BaseProducer = self.config().set("acks", "1").set("linger.ms", "0").create()?;
        let payload = std::iter::repeat_with(|| fastrand::u8(0..4)).take(200_000).collect();
        let records = Records { payload, ..Records::to(topic, 0..1) };
        Ok(Producer(Background::spawn(0, move |_| {
            let _ = producer.send(records.record(0));
            let _ = producer.flush(TIMEOUT);
        })))
    }

    fn produce_with(&self, records: &Records, timestamps: impl Iterator<Item = Option<i64>>) -> Result<()> {
        let ends = || {
            records
                .partitions
                .clone()
                .map(|partition| Ok(self.offsets(&records.topic, partition)?.1))
                .sum::<Result<i64>>()
        };
        let (producer, mut expected) = (self.producer()?, ends()?);
        for timestamp in timestamps {
            for partition in records.partitions.clone() {
                producer.send(BaseRecord { timestamp, ..records.record(partition) }).map_err(|(error, _)| error)?;
                expected += 1;
            }
        }
        producer.flush(TIMEOUT)?;
        ensure!(ends()? >= expected, "{} refused some records", records.topic);
        Ok(())
    }

    fn producer(&self) -> Result<BaseProducer> {
        let mut config = self.config();
        // One request at a time keeps the order through a retry.
        config.set("max.in.flight", "1").set("queue.buffering.max.messages", "1000000").set("batch.size", "16384");
        Ok(config.create()?)
    }
}
