//! A transactional producer.

use anyhow::Result;
use rdkafka::producer::{BaseProducer, BaseRecord, Producer as _};

use super::{Client, TIMEOUT};

/// Writes to the first partition of one topic.
pub struct Transactions {
    producer: BaseProducer,
    topic: String,
}

impl Client {
    pub fn transactions(&self, topic: &str) -> Result<Transactions> {
        let mut config = self.config();
        config.set("transactional.id", topic).set("transaction.timeout.ms", "600000");
        let producer: BaseProducer = config.create()?;
        producer.init_transactions(crate::wait::PATIENCE)?;
        Ok(Transactions { producer, topic: topic.to_owned() })
    }
}

impl Transactions {
    /// Begins a transaction with this many records, and leaves it open.
    pub fn begin(&self, records: usize) -> Result<&Self> {
        self.producer.begin_transaction()?;
        for _ in 0..records {
            let record = BaseRecord::<(), str>::to(&self.topic).partition(0).payload("x");
            self.producer.send(record).map_err(|(error, _)| error)?;
        }
        self.producer.flush(TIMEOUT)?;
        Ok(self)
    }

    pub fn commit(&self) -> Result<()> {
        Ok(self.producer.commit_transaction(TIMEOUT)?)
    }

    pub fn abort(&self) -> Result<()> {
        Ok(self.producer.abort_transaction(TIMEOUT)?)
    }
}
