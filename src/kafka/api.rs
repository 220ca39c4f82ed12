//! The requests that can be sent.

use bytes::Bytes;
use kafka_protocol::messages;
use kafka_protocol::protocol::{Decodable, Encodable, HeaderVersion, Request, VersionRange};

use super::responses;
use super::shape::Field;

/// A request whose answer can be checked before it is decoded. Only the canary's change anything, and even those
/// are safe to send twice.
pub trait Api {
    const KEY: i16;
    /// Kafka's name for it, such as `OffsetFetch`.
    const NAME: &'static str;
    /// The versions that `SHAPE` describes. They are spelled out so that a newer kafka-protocol cannot widen them.
    const SPOKEN: VersionRange;
    /// The layout of the response's body.
    const SHAPE: &'static [Field];
    type Answer;

    /// Of the request, and of the response.
    fn header_versions(version: i16) -> (i16, i16);
    fn write(&self, bytes: &mut Vec<u8>, version: i16) -> Result<(), String>;
    /// The body has been checked against `SHAPE`.
    fn read(body: Bytes, version: i16) -> Result<Self::Answer, String>;
}

/// What `every_api` makes for each request in the table below, so that the fuzzer and the tests miss none.
pub(super) trait PerApi {
    fn of<R: Api<Answer: Encodable>>() -> Self;
}

macro_rules! apis {
    ($($request:ident: $name:literal, $min:literal..=$max:literal, $shape:ident;)*) => {
        $(impl Api for messages::$request {
            const KEY: i16 = <Self as Request>::KEY;
            const NAME: &'static str = $name;
            const SPOKEN: VersionRange = VersionRange { min: $min, max: $max };
            const SHAPE: &'static [Field] = responses::$shape;
            type Answer = <Self as Request>::Response;

            fn header_versions(version: i16) -> (i16, i16) {
                (Self::header_version(version), Self::Answer::header_version(version))
            }

            fn write(&self, bytes: &mut Vec<u8>, version: i16) -> Result<(), String> {
                self.encode(bytes, version).map_err(|error| error.to_string())
            }

            fn read(mut body: Bytes, version: i16) -> Result<Self::Answer, String> {
                Self::Answer::decode(&mut body, version).map_err(|error| error.to_string())
            }
        })*

        pub(super) fn every_api<T: PerApi>() -> Vec<T> {
            vec![$(T::of::<messages::$request>()),*]
        }
    };
}

apis! {
    ApiVersionsRequest: "ApiVersions", 0..=4, API_VERSIONS;
    // Version 0 cannot ask for no topics, and does not name the controller.
    MetadataRequest: "Metadata", 1..=13, METADATA;
    ListOffsetsRequest: "ListOffsets", 1..=10, LIST_OFFSETS;
    ListGroupsRequest: "ListGroups", 0..=5, LIST_GROUPS;
    DescribeGroupsRequest: "DescribeGroups", 0..=6, DESCRIBE_GROUPS;
    ConsumerGroupDescribeRequest: "ConsumerGroupDescribe", 0..=1, CONSUMER_GROUP_DESCRIBE;
    // Later versions of these two identify topics by id instead of by name.
    OffsetFetchRequest: "OffsetFetch", 1..=9, OFFSET_FETCH;
    FetchRequest: "Fetch", 4..=12, FETCH;
    DescribeConfigsRequest: "DescribeConfigs", 1..=4, DESCRIBE_CONFIGS;
    DescribeLogDirsRequest: "DescribeLogDirs", 1..=4, DESCRIBE_LOG_DIRS;
    DescribeQuorumRequest: "DescribeQuorum", 0..=2, DESCRIBE_QUORUM;
    ListPartitionReassignmentsRequest: "ListPartitionReassignments", 0..=0, LIST_PARTITION_REASSIGNMENTS;
    OffsetForLeaderEpochRequest: "OffsetForLeaderEpoch", 2..=4, OFFSET_FOR_LEADER_EPOCH;
    DescribeClusterRequest: "DescribeCluster", 0..=2, DESCRIBE_CLUSTER;
    ShareGroupDescribeRequest: "ShareGroupDescribe", 1..=1, SHARE_GROUP_DESCRIBE;
    ProduceRequest: "Produce", 3..=8, PRODUCE;
    CreateTopicsRequest: "CreateTopics", 2..=4, CREATE_TOPICS;
    CreatePartitionsRequest: "CreatePartitions", 0..=1, CREATE_TOPICS;
    SaslHandshakeRequest: "SaslHandshake", 0..=1, SASL_HANDSHAKE;
    SaslAuthenticateRequest: "SaslAuthenticate", 0..=2, SASL_AUTHENTICATE;
}
