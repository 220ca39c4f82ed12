//! The shape tables against kafka-protocol's own codecs.

use bytes::{BufMut, Bytes};
use kafka_protocol::messages::{ApiVersionsRequest, ListGroupsRequest, MetadataRequest};
use kafka_protocol::protocol::{Encodable, VersionRange};

use crate::kafka::api::{PerApi, every_api};
use crate::kafka::shape::{Field, Flaw, Kind, Walk};
use crate::kafka::{Api, Error, StreamsGroupDescribe, frame};

/// One API with its types erased.
struct Codec {
    name: &'static str,
    versions: VersionRange,
    shape: &'static [Field],
    is_flexible: fn(i16) -> bool,
    /// Decodes a body as a connection does, and has kafka-protocol encode the result.
    round_trip: fn(&[u8], i16) -> Result<Vec<u8>, Error>,
}

impl PerApi for Codec {
    fn of<R: Api<Answer: Encodable>>() -> Self {
        let (name, versions, shape) = (R::NAME, R::SPOKEN, R::SHAPE);
        Self { name, versions, shape, is_flexible: frame::is_flexible::<R>, round_trip: round_trip::<R> }
    }
}

impl Codec {
    fn samples(&self) -> impl Iterator<Item = Sample> {
        (self.versions.min..=self.versions.max).map(|version| {
            let mut sample = Sample { bytes: Vec::new(), version, flexible: (self.is_flexible)(version) };
            sample.value(&Kind::Struct(self.shape));
            sample
        })
    }
}

fn round_trip<R: Api<Answer: Encodable>>(body: &[u8], version: i16) -> Result<Vec<u8>, Error> {
    let header_tags: &[u8] = if R::header_versions(version).1 >= 1 { b"\x01\x09\x02hi" } else { b"" };
    let (response, _) = frame::decode::<R>(Bytes::from([&[0; 4], header_tags, body].concat()), version, 0)?;
    let mut encoded = Vec::new();
    let outcome = response.encode(&mut encoded, version);
    outcome.map(|()| encoded).map_err(|error| Error::Encode { api: R::NAME, version, reason: error.to_string() })
}

/// A body with every field set, two elements in each array, and every low tag present.
struct Sample {
    bytes: Vec<u8>,
    version: i16,
    flexible: bool,
}

impl Sample {
    fn value(&mut self, kind: &Kind) {
        match *kind {
            Kind::Fixed(size) => self.bytes.put_bytes(1, size),
            Kind::Throttle => self.bytes.put_i32(1),
            Kind::Text => self.pair(2, &Kind::Fixed(1)),
            Kind::Blob => self.pair(4, &Kind::Fixed(1)),
            Kind::Array(element) => self.pair(4, element),
            Kind::Structs(fields) => self.pair(4, &Kind::Struct(fields)),
            Kind::Nullable(fields) => {
                self.bytes.push(1);
                self.value(&Kind::Struct(fields));
            }
            Kind::Struct(fields) => {
                let version = self.version;
                fields.iter().filter(|f| f.tag.is_none() && f.is_in(version)).for_each(|f| self.value(&f.kind));
                if self.flexible {
                    self.tags(fields);
                }
            }
        }
    }

    fn pair(&mut self, length_size: usize, element: &Kind) {
        if self.flexible {
            self.bytes.push(3)
        } else {
            self.bytes.put_uint(2, length_size)
        }
        self.value(element);
        self.value(element);
    }

    /// Tags missing from the table are sent empty, which fails if kafka-protocol does know them.
    fn tags(&mut self, fields: &[Field]) {
        let count_at = self.bytes.len();
        self.bytes.push(0);
        for tag in 0..5 {
            let mut content = Sample { bytes: Vec::new(), ..*self };
            match fields.iter().find(|field| field.tag == Some(tag.into())) {
                Some(field) if field.is_in(self.version) => content.value(&field.kind),
                Some(_) => continue,
                None => {}
            }
            self.bytes[count_at] += 1;
            self.bytes.extend([tag, content.bytes.len() as u8]);
            self.bytes.extend(content.bytes);
        }
    }
}

#[test]
fn every_version_of_every_response_is_consumed_exactly() {
    for api in every_api::<Codec>() {
        for Sample { bytes, version, flexible } in api.samples() {
            let encoded = (api.round_trip)(&bytes, version).unwrap();
            assert_eq!(encoded, bytes, "{} v{version}", api.name);
            let mut walk = Walk::new(&encoded, version, flexible);
            assert_eq!((walk.fields(api.shape), walk.rest.len()), (Ok(()), 0), "{} v{version}", api.name);
        }
    }
}

#[test]
fn damaged_responses_never_abort_the_process() {
    let mut random = fastrand::Rng::with_seed(7);
    let huge: [&[u8]; 3] = [b"\x7f\xff\xff\xff", b"\xff\xff\xff\xff\x0f", b"\xff\xff\xff\xff\xff"];
    for api in every_api::<Codec>() {
        for Sample { bytes, version, .. } in api.samples() {
            let mut refused = 0;
            for _ in 0..150 {
                let at = random.usize(..bytes.len());
                assert!((api.round_trip)(&bytes[..at], version).is_err(), "{} v{version} cut at {at}", api.name);
                let byte = [random.u8(..)];
                let damage = if random.bool() { &byte } else { huge[random.usize(..huge.len())] };
                let damaged = [&bytes[..at], damage, &bytes[at + 1..]].concat();
                refused += usize::from((api.round_trip)(&damaged, version).is_err());
            }
            assert!(refused > 0, "{} v{version}", api.name);
        }
    }
}

#[test]
fn a_count_beyond_the_frame_is_named() {
    assert_eq!(
        round_trip::<MetadataRequest>(b"\x7f\xff\xff\xff", 1).unwrap_err().to_string(),
        "cannot read the answer to Metadata v1: brokers declares a length of 2147483647 with 0 bytes left"
    );
}

#[test]
fn a_count_cannot_hide_behind_a_known_tag_of_size_zero() {
    let body = b"\0\0\x01\0\0\0\0\x01\0\0\xff\xff\xff\xff\x0f";
    let flaw = Walk::new(body, 3, true).fields(ApiVersionsRequest::SHAPE);
    assert!(matches!(flaw, Err(Flaw::BadLength { declared: 0xffff_fffe, .. })), "{flaw:?}");
}

#[test]
fn a_small_frame_cannot_be_amplified() {
    let mut body = b"\0\0".to_vec();
    body.put_i32(10_000_000);
    body.put_bytes(0, 40_000_000);
    let flaw = Walk::new(&body, 0, false).fields(ListGroupsRequest::SHAPE);
    assert_eq!(flaw, Err(Flaw::TooManyElements { field: "groups" }));
}

#[test]
fn metadata_for_two_million_partitions_is_admitted() {
    let three_replicas = [&[0, 0, 0, 3][..], &[0; 12]].concat();
    let partition = [&[0; 10][..], &three_replicas, &three_replicas].concat();
    let topic = [&b"\0\0\0\x01t\0\0\0\0\x01"[..], &partition].concat();
    let body = [&[0; 8][..], &2_000_000_i32.to_be_bytes(), &topic.repeat(2_000_000)].concat();
    let mut walk = Walk::new(&body, 1, false);
    assert_eq!((walk.fields(MetadataRequest::SHAPE), walk.rest.len()), (Ok(()), 0));
}

#[test]
fn a_tree_has_the_fields_of_its_shape_and_survives_damage() {
    let mut sample = Sample { bytes: vec![0; 5], version: 0, flexible: true };
    sample.value(&Kind::Struct(StreamsGroupDescribe::SHAPE));
    let decode = |bytes: &[u8]| frame::decode::<StreamsGroupDescribe>(Bytes::copy_from_slice(bytes), 0, 0);
    let (tree, _) = decode(&sample.bytes).unwrap();
    let group = tree["groups"].items().next_back().unwrap();
    assert_eq!((group["topology"]["epoch"].number(), group["members"].items().len()), (Some(0x0101_0101), 2));
    assert!((0..sample.bytes.len()).step_by(7).all(|end| decode(&sample.bytes[..end]).is_err()));
}
