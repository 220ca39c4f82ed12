//! Kafka's protocol, one request at a time: for work in bulk, and for a witness that never retries behind our back.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytes::{Bytes, BytesMut};
use kafka_protocol::messages::list_offsets_request::{ListOffsetsPartition, ListOffsetsTopic};
use kafka_protocol::messages::offset_commit_request::{OffsetCommitRequestPartition, OffsetCommitRequestTopic};
use kafka_protocol::messages::offset_fetch_request::OffsetFetchRequestGroup;
use kafka_protocol::messages::produce_request::{PartitionProduceData, TopicProduceData};
use kafka_protocol::messages::*;
use kafka_protocol::protocol::{Decodable, Encodable, HeaderVersion, Request, StrBytes};
use kafka_protocol::records::{Compression, Record, RecordBatchEncoder, RecordEncodeOptions, TimestampType};

use crate::workload::seconds_ago;

/// Some partitions of one topic.
pub type Places = (TopicName, Vec<i32>);

pub fn read_frame(stream: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let mut frame = vec![0; u32::from_be_bytes(length) as usize];
    stream.read_exact(&mut frame).map(|()| frame)
}

pub fn write_frame(stream: &mut TcpStream, frame: &[u8]) -> io::Result<()> {
    stream.write_all(&[&(frame.len() as u32).to_be_bytes(), frame].concat())
}

pub fn text<T: From<StrBytes>>(text: &str) -> T {
    StrBytes::from_string(text.to_owned()).into()
}

pub fn encode<R: Request>(request: &R, version: i16) -> Result<Vec<u8>> {
    let header = RequestHeader::default().with_request_api_key(R::KEY).with_request_api_version(version);
    let mut frame = Vec::new();
    header.with_client_id(Some(text("lab"))).encode(&mut frame, R::header_version(version))?;
    request.encode(&mut frame, version).map(|()| frame)
}

/// A batch of one small record.
pub fn batch(offset: i64, timestamp: i64) -> Result<Bytes> {
    let record = Record {
        offset,
        timestamp,
        timestamp_type: TimestampType::Creation,
        key: None,
        value: Some(Bytes::from_static(&[0; 16])),
        headers: Default::default(),
        partition_leader_epoch: -1,
        producer_id: -1,
        producer_epoch: -1,
        sequence: -1,
        transactional: false,
        control: false,
        delete_horizon: false,
    };
    let mut batch = BytesMut::new();
    RecordBatchEncoder::encode(
        &mut batch,
        [&record],
        &RecordEncodeOptions { version: 2, compression: Compression::None },
    )?;
    Ok(batch.freeze())
}

pub fn list_offsets(places: &[Places], timestamp: i64) -> ListOffsetsRequest {
    let partition = |&number| ListOffsetsPartition::default().with_partition_index(number).with_timestamp(timestamp);
    let topics = places.iter().map(|(name, numbers)| {
        ListOffsetsTopic::default().with_name(name.clone()).with_partitions(numbers.iter().map(partition).collect())
    });
    ListOffsetsRequest::default().with_replica_id((-1).into()).with_topics(topics.collect())
}

pub fn fetch_commits(groups: &[GroupId]) -> OffsetFetchRequest {
    let group = |id: &GroupId| OffsetFetchRequestGroup::default().with_group_id(id.clone()).with_topics(None);
    OffsetFetchRequest::default().with_groups(groups.iter().map(group).collect())
}

/// A connection to one broker. After an error it is of no more use.
pub struct Wire(TcpStream);

impl Wire {
    pub fn connect(address: &str, timeout: Duration) -> Result<Self> {
        let stream = TcpStream::connect_timeout(&address.parse()?, timeout)?;
        stream.set_read_timeout(Some(timeout))?;
        stream.set_nodelay(true)?;
        Ok(Self(stream))
    }

    pub fn exchange(&mut self, frame: &[u8]) -> Result<Vec<u8>> {
        write_frame(&mut self.0, frame)?;
        Ok(read_frame(&mut self.0)?)
    }

    pub fn send<R: Request>(&mut self, request: &R, version: i16) -> Result<R::Response> {
        let mut answer = Bytes::from(self.exchange(&encode(request, version)?)?);
        ResponseHeader::decode(&mut answer, R::Response::header_version(version))?;
        R::Response::decode(&mut answer, version)
    }

    pub fn metadata(&mut self) -> Result<MetadataResponse> {
        self.send(&MetadataRequest::default().with_topics(None), 12)
    }

    pub fn coordinator(&mut self, group: &str) -> Result<String> {
        let found = self.send(&FindCoordinatorRequest::default().with_key(text(group)), 3)?;
        succeeded(found.error_code).map(|()| format!("{}:{}", found.host, found.port))
    }

    /// A record to each partition, with `acks=1`.
    pub fn produce(&mut self, places: &[Places]) -> Result<()> {
        let records = batch(0, seconds_ago(0))?;
        let partition =
            |&number| PartitionProduceData::default().with_index(number).with_records(Some(records.clone()));
        let topics = places.iter().map(|(name, numbers)| {
            TopicProduceData::default()
                .with_name(name.clone())
                .with_partition_data(numbers.iter().map(partition).collect())
        });
        let answer = self.send(
            &ProduceRequest::default().with_acks(1).with_timeout_ms(30_000).with_topic_data(topics.collect()),
            9,
        )?;
        answer
            .responses
            .iter()
            .flat_map(|topic| &topic.partition_responses)
            .try_for_each(|part| succeeded(part.error_code))
    }

    /// As a group without members does.
    pub fn commit(&mut self, group: &str, topic: &str, offsets: impl IntoIterator<Item = (i32, i64)>) -> Result<()> {
        let partitions = offsets.into_iter().map(|(number, offset)| {
            OffsetCommitRequestPartition::default().with_partition_index(number).with_committed_offset(offset)
        });
        let topic = OffsetCommitRequestTopic::default().with_name(text(topic)).with_partitions(partitions.collect());
        let answer =
            self.send(&OffsetCommitRequest::default().with_group_id(text(group)).with_topics(vec![topic]), 8)?;
        answer.topics.iter().flat_map(|topic| &topic.partitions).try_for_each(|part| succeeded(part.error_code))
    }

    /// Of a group that has one commit.
    pub fn committed(&mut self, group: &str) -> Result<i64> {
        let answer = self.send(&fetch_commits(&[text(group)]), 8)?.groups.pop().context("no group")?;
        let commit = answer.topics.iter().flat_map(|topic| &topic.partitions).next().context("no commit")?;
        succeeded(answer.error_code).and(succeeded(commit.error_code)).map(|()| commit.committed_offset)
    }

    pub fn end(&mut self, topic: &str, partition: i32) -> Result<i64> {
        let answer = self.send(&list_offsets(&[(text(topic), vec![partition])], -1), 7)?;
        let listed = answer.topics.iter().flat_map(|topic| &topic.partitions).next().context("no partition")?;
        succeeded(listed.error_code).map(|()| listed.offset)
    }
}

pub fn succeeded(error_code: i16) -> Result<()> {
    ensure!(error_code == 0, "the broker answered {:?}", kafka_protocol::ResponseError::try_from_code(error_code));
    Ok(())
}
