//! Requests to bytes, and bytes to responses.

use std::time::Duration;

use bytes::{BufMut, Bytes};
use kafka_protocol::ResponseError;
use kafka_protocol::messages::{ApiKey, RequestHeader};
use kafka_protocol::protocol::{Encodable, StrBytes};
use tokio::io::{AsyncRead, AsyncReadExt};

use super::shape::{Flaw, Walk};
use super::{Api, Error};

pub const CLIENT_NAME: &str = env!("CARGO_PKG_NAME");
const FRAME_LIMIT: u32 = 256 << 20;
const FIRST_BUFFER: usize = 64 << 10;

/// A request ready to be written, length first.
pub struct Outgoing {
    pub bytes: Vec<u8>,
    pub version: i16,
    pub correlation_id: i32,
}

pub fn encode<R: Api>(request: &R, version: i16, correlation_id: i32) -> Result<Outgoing, Error> {
    let failed = |reason: String| Error::Encode { api: R::NAME, version, reason };
    let header = RequestHeader::default()
        .with_request_api_key(R::KEY)
        .with_request_api_version(version)
        .with_correlation_id(correlation_id)
        .with_client_id(Some(StrBytes::from_static_str(CLIENT_NAME)));
    let mut bytes = vec![0; size_of::<i32>()];
    header.encode(&mut bytes, R::header_versions(version).0).map_err(|error| failed(error.to_string()))?;
    request.write(&mut bytes, version).map_err(failed)?;
    let size = i32::try_from(bytes.len() - size_of::<i32>()).map_err(|_| failed("it exceeds 2 GiB".to_owned()))?;
    bytes.as_mut_slice().put_i32(size);
    Ok(Outgoing { bytes, version, correlation_id })
}

/// Reads one frame, without its length.
pub async fn read(stream: &mut (impl AsyncRead + Unpin), api: &'static str) -> Result<Bytes, Error> {
    let size = stream.read_u32().await.map_err(|cause| Error::io(api, cause))?;
    if size > FRAME_LIMIT {
        return Err(match &size.to_be_bytes() {
            // An alert or handshake record, then TLS's major version.
            [0x15 | 0x16, 0x03, ..] => Error::TlsListener,
            b"HTTP" => Error::HttpListener,
            _ => Error::FrameTooLarge { api, size, limit: FRAME_LIMIT },
        });
    }
    // The length is only a claim, so the buffer grows with what arrives. `read_to_end` would abort if it could not.
    let (mut frame, mut rest) = (Vec::new(), stream.take(size.into()));
    while rest.limit() > 0 {
        if frame.len() == frame.capacity() {
            let more = frame.len().max(FIRST_BUFFER).min(rest.limit() as usize);
            frame.try_reserve_exact(more).map_err(|refusal| Error::io(api, refusal.into()))?;
        }
        if rest.read_buf(&mut frame).await.map_err(|cause| Error::io(api, cause))? == 0 {
            return Err(Error::Closed { api });
        }
    }
    Ok(frame.into())
}

/// Returns the response and how long the broker will now ignore the connection.
pub fn decode<R: Api>(frame: Bytes, mut version: i16, sent: i32) -> Result<(R::Answer, Duration), Error> {
    let failed = move |reason: String| Error::Decode { api: R::NAME, version, reason };
    let flawed = |flaw: Flaw| failed(flaw.to_string());

    let mut header = Walk::new(&frame, version, false);
    let received = header.header(R::header_versions(version).1 >= 1).map_err(flawed)?;
    if received != sent {
        return Err(Error::WrongCorrelationId { api: R::NAME, sent, received });
    }
    let body = frame.slice_ref(header.rest);

    // A broker that does not know this version of ApiVersions says so in the layout of version 0.
    if R::KEY == ApiKey::ApiVersions as i16 && body.starts_with(&ResponseError::UnsupportedVersion.code().to_be_bytes())
    {
        version = 0;
    }
    let mut walk = Walk::new(&body, version, is_flexible::<R>(version));
    walk.fields(R::SHAPE).and_then(|()| walk.check_memory()).map_err(flawed)?;
    let throttle = Duration::from_millis(walk.throttle_ms.try_into().unwrap_or(0));
    Ok((R::read(body, version).map_err(failed)?, throttle))
}

/// Judged by the request's header, since the response header of ApiVersions is the same in every version.
pub fn is_flexible<R: Api>(version: i16) -> bool {
    R::header_versions(version).0 >= 2
}
