//! ApiVersions, for a behaviour that no setting shows.

use kafka_protocol::messages::ApiKey;

use super::pool::Job;
use super::problem::{Partial, Problem};
use crate::kafka::{Link, greeting};

/// It came with Kafka 3.7, like the cap, and is offered on ZooKeeper too.
const PRODUCE_OF_3_7: i16 = 10;

/// Whether the broker lowers `min.insync.replicas` to a partition's number of replicas.
pub fn caps_min_isr(link: &mut Link, (): ()) -> Job<'_, bool> {
    Box::pin(async move {
        let response = link.send(greeting).await?;
        Problem::check("ApiVersions", response.error_code)?;
        let produce = response.api_keys.iter().find(|offer| offer.api_key == ApiKey::Produce as i16);
        Ok(Partial { value: produce.is_none_or(|offer| offer.max_version >= PRODUCE_OF_3_7), ..Partial::default() })
    })
}
