//! Requests whose answers are newer than kafka-protocol. Each is written as an older one with the same layout.

use bytes::Bytes;
use kafka_protocol::messages::{ConsumerGroupDescribeRequest, DescribeShareGroupOffsetsRequest};
use kafka_protocol::protocol::{Encodable, VersionRange};

use super::shape::Field;
use super::{Api, Tree, responses};

macro_rules! newer {
    ($($type:ident($older:ty): $key:literal, 0..=$max:literal, $shape:ident;)*) => {$(
        pub struct $type(pub $older);

        impl Api for $type {
            const KEY: i16 = $key;
            const NAME: &'static str = stringify!($type);
            const SPOKEN: VersionRange = VersionRange { min: 0, max: $max };
            const SHAPE: &'static [Field] = responses::$shape;
            type Answer = Tree;

            fn header_versions(_: i16) -> (i16, i16) {
                (2, 1)
            }

            fn write(&self, bytes: &mut Vec<u8>, _: i16) -> Result<(), String> {
                self.0.encode(bytes, 0).map_err(|error| error.to_string())
            }

            fn read(body: Bytes, version: i16) -> Result<Tree, String> {
                Tree::read(&body, Self::SHAPE, version).map_err(|flaw| flaw.to_string())
            }
        }
    )*};
}

newer! {
    StreamsGroupDescribe(ConsumerGroupDescribeRequest): 89, 0..=0, STREAMS_GROUP_DESCRIBE;
    DescribeShareGroupOffsets(DescribeShareGroupOffsetsRequest): 90, 0..=1, DESCRIBE_SHARE_GROUP_OFFSETS;
}
