//! A decoder for each response, for the fuzzer.

use bytes::Bytes;
use kafka_protocol::protocol::Encodable;

use super::api::{PerApi, every_api};
use super::{Api, DescribeShareGroupOffsets, Error, StreamsGroupDescribe, frame};

/// Takes a frame whose correlation id is 0, and a number that picks the version.
pub type Decoder = fn(Bytes, u8) -> Result<(), Error>;

impl PerApi for Decoder {
    fn of<R: Api<Answer: Encodable>>() -> Self {
        decode_any_version::<R>
    }
}

pub fn decoders() -> Vec<Decoder> {
    let newer: [Decoder; 2] =
        [decode_any_version::<StreamsGroupDescribe>, decode_any_version::<DescribeShareGroupOffsets>];
    every_api().into_iter().chain(newer).collect()
}

fn decode_any_version<R: Api>(frame: Bytes, choice: u8) -> Result<(), Error> {
    frame::decode::<R>(frame, R::SPOKEN.min + i16::from(choice) % (R::SPOKEN.max - R::SPOKEN.min + 1), 0).map(drop)
}
