//! Topics, producers and consumers on librdkafka, which makes an independent witness of what the cluster holds.

mod admin;
mod background;
mod consumer;
mod producer;
mod transactions;

use std::time::Duration;

use anyhow::Result;
use rdkafka::ClientConfig;
use rdkafka::admin::AdminClient;
use rdkafka::client::DefaultClientContext;
use rdkafka::config::RDKafkaLogLevel;

pub use self::admin::{PartitionState, Topic};
pub use self::consumer::{Consumer, ConsumerSpec};
pub use self::producer::{Producer, Records, seconds_ago};
pub use self::transactions::Transactions;

const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Client {
    config: ClientConfig,
    admin: AdminClient<DefaultClientContext>,
}

impl Client {
    pub fn new(bootstrap: &str) -> Result<Self> {
        let mut config = ClientConfig::new();
        config.set("bootstrap.servers", bootstrap).set("allow.auto.create.topics", "false");
        config.set("reconnect.backoff.max.ms", "500").set_log_level(RDKafkaLogLevel::Emerg);
        Ok(Self { admin: config.create()?, config })
    }

    /// The same client, with this librdkafka setting for the producers and consumers that it makes.
    pub fn set(mut self, key: &str, value: &str) -> Self {
        self.config.set(key, value);
        self
    }

    /// The settings that reach this cluster, for a client that this module does not offer.
    pub fn config(&self) -> ClientConfig {
        self.config.clone()
    }
}
