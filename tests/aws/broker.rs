//! Stands in for MSK as far as the login. It refuses each one, and says in the refusal whose signature it was.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};

use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::api_versions_response::ApiVersion;
use kafka_protocol::messages::{
    ApiKey, ApiVersionsResponse, SaslAuthenticateRequest, SaslAuthenticateResponse, SaslHandshakeResponse,
};
use kafka_protocol::protocol::{Decodable, Encodable, decode_request_header_from_buffer};

use crate::keys::{REGION, Signed, canonical_query, digest};

pub fn start() -> Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    std::thread::spawn(move || {
        listener.incoming().flatten().for_each(|stream| drop(std::thread::spawn(|| serve(stream))));
    });
    Ok(address)
}

fn serve(mut stream: TcpStream) -> Result<()> {
    loop {
        let mut length = [0; 4];
        stream.read_exact(&mut length)?;
        let mut request = vec![0; u32::from_be_bytes(length) as usize];
        stream.read_exact(&mut request)?;
        let mut request = Bytes::from(request);
        let header = decode_request_header_from_buffer(&mut request)?;
        let (version, mut answer) = (header.request_api_version, header.correlation_id.to_be_bytes().to_vec());
        match ApiKey::try_from(header.request_api_key) {
            Ok(ApiKey::ApiVersions) => {
                let offered = [ApiKey::SaslHandshake, ApiKey::SaslAuthenticate, ApiKey::Metadata]
                    .map(|key| ApiVersion::default().with_api_key(key as i16).with_max_version(1));
                ApiVersionsResponse::default().with_api_keys(offered.into()).encode(&mut answer, version)?;
            }
            Ok(ApiKey::SaslHandshake) => SaslHandshakeResponse::default().encode(&mut answer, version)?,
            Ok(ApiKey::SaslAuthenticate) => {
                let greeting = SaslAuthenticateRequest::decode(&mut request, version)?.auth_bytes;
                let verdict =
                    owner(&greeting).map_or_else(|error| error.to_string(), |who| format!("signed by <{who}>"));
                SaslAuthenticateResponse::default()
                    .with_error_code(ResponseError::SaslAuthenticationFailed.code())
                    .with_error_message(Some(verdict.into()))
                    .encode(&mut answer, version)?;
            }
            _ => bail!("a request before the login"),
        }
        stream.write_all(&[&(answer.len() as u32).to_be_bytes(), &answer[..]].concat())?;
    }
}

fn owner(greeting: &[u8]) -> Result<String> {
    let token = str::from_utf8(greeting)?.split(['\x01', ' ']).nth(2).context("no token")?;
    ensure!(!token.contains(['+', '/', '=']), "the token is not in base64 for URLs");
    let padded = token.replace('-', "+").replace('_', "/") + &"=".repeat(token.len().wrapping_neg() % 4);
    let url = String::from_utf8(openssl::base64::decode_block(&padded)?)?;
    let host = format!("kafka.{REGION}.amazonaws.com");
    let query = url.strip_prefix(&format!("https://{host}/?")).context("another URL")?;
    let values: HashMap<_, _> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    let value = |name| values.get(name).map(String::as_str).context(name);
    let fixed = ["Action", "X-Amz-Algorithm", "X-Amz-Expires", "X-Amz-SignedHeaders"].map(|name| value(name).ok());
    ensure!(fixed == ["kafka-cluster:Connect", "AWS4-HMAC-SHA256", "900", "host"].map(Some), "{fixed:?}");
    value("User-Agent")?;
    let signed = Signed {
        service: "kafka-cluster",
        canonical_request: format!("GET\n/\n{}\nhost:{host}\n\nhost\n{}", canonical_query(query), digest("")),
        credential: value("X-Amz-Credential")?,
        time: value("X-Amz-Date")?,
        token: value("X-Amz-Security-Token").ok(),
        signature: value("X-Amz-Signature")?,
    };
    signed.owner()
}
