//! A request that is older than kafka-protocol.

use bytes::Bytes;
use kafka_protocol::messages::{ProduceRequest, ProduceResponse};
use kafka_protocol::protocol::VersionRange;

use super::Api;
use super::shape::Field;

/// Kafka 0.10's: version 3 without the transactional id that comes first, and with the same answer.
pub struct OlderProduce(pub ProduceRequest);

impl Api for OlderProduce {
    const KEY: i16 = ProduceRequest::KEY;
    const NAME: &'static str = ProduceRequest::NAME;
    const SPOKEN: VersionRange = VersionRange { min: 2, max: 2 };
    const SHAPE: &'static [Field] = ProduceRequest::SHAPE;
    type Answer = ProduceResponse;

    fn header_versions(_: i16) -> (i16, i16) {
        ProduceRequest::header_versions(3)
    }

    fn write(&self, bytes: &mut Vec<u8>, _: i16) -> Result<(), String> {
        let mut newer = Vec::new();
        self.0.write(&mut newer, 3)?;
        bytes.extend(newer.strip_prefix(&(-1_i16).to_be_bytes()).ok_or("Kafka 0.10 has no transactions")?);
        Ok(())
    }

    fn read(body: Bytes, _: i16) -> Result<ProduceResponse, String> {
        ProduceRequest::read(body, 3)
    }
}
