//! Changes to requests and answers, by their decoded form.

use std::sync::Arc;

use bytes::Bytes;
use kafka_protocol::messages::{RequestHeader, ResponseHeader};
use kafka_protocol::protocol::{Decodable, Encodable, HeaderVersion, Request};

use super::Rewrite;

pub fn answer<R: Request>(change: impl Fn(&mut R::Response) + Send + Sync + 'static) -> Rewrite {
    Arc::new(move |key, version, frame| {
        if key == R::KEY {
            recode::<ResponseHeader, R::Response>(frame, version, &change);
        }
    })
}

pub fn request<R: Request>(change: impl Fn(&mut R) + Send + Sync + 'static) -> Rewrite {
    Arc::new(move |key, version, frame| {
        if key == R::KEY {
            recode::<RequestHeader, R>(frame, version, &change);
        }
    })
}

/// A frame in a version that kafka-protocol does not know passes as it is.
fn recode<H: Decodable, B: Decodable + Encodable + HeaderVersion>(
    frame: &mut Vec<u8>,
    version: i16,
    change: impl Fn(&mut B),
) {
    let mut rest = Bytes::from(frame.clone());
    let header_length = H::decode(&mut rest, B::header_version(version)).map(|_| frame.len() - rest.len());
    if let (Ok(header_length), Ok(mut body)) = (header_length, B::decode(&mut rest, version)) {
        change(&mut body);
        frame.truncate(header_length);
        body.encode(frame, version).expect("the change suits the version");
    }
}
