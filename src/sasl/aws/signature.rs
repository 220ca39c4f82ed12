//! MSK's token: a URL with a version 4 signature. reqsign signs URLs only as S3 wants them, with the body left out.

use std::time::SystemTime;

use openssl::error::ErrorStack;
use openssl::hash::MessageDigest;
use openssl::pkey::PKey;
use openssl::sha::sha256;
use openssl::sign::Signer;
use reqsign_aws_v4::Credential;

const ALGORITHM: &str = "AWS4-HMAC-SHA256";

pub fn token(credential: &Credential, region: &str, now: SystemTime) -> Result<String, ErrorStack> {
    let time = humantime::format_rfc3339_seconds(now).to_string().replace(['-', ':'], "");
    let (host, day) = (format!("kafka.{region}.amazonaws.com"), &time[..8]);
    let scope = format!("{day}/{region}/kafka-cluster/aws4_request");
    // Sorted by name, as they are signed.
    let parameters = [
        ("Action", Some("kafka-cluster:Connect")),
        ("X-Amz-Algorithm", Some(ALGORITHM)),
        ("X-Amz-Credential", Some(&format!("{}/{scope}", credential.access_key_id))),
        ("X-Amz-Date", Some(&time)),
        ("X-Amz-Expires", Some("900")),
        ("X-Amz-Security-Token", credential.session_token.as_deref()),
        ("X-Amz-SignedHeaders", Some("host")),
    ];
    let pairs = parameters.iter().filter_map(|&(name, value)| Some(format!("{name}={}", escape(value?))));
    let query = pairs.collect::<Vec<_>>().join("&");

    let request = format!("GET\n/\n{query}\nhost:{host}\n\nhost\n{}", hex(&sha256(b"")));
    let statement = format!("{ALGORITHM}\n{time}\n{scope}\n{}", hex(&sha256(request.as_bytes())));
    let mut signature = format!("AWS4{}", credential.secret_access_key).into_bytes();
    for part in scope.split('/').chain([&*statement]) {
        signature = hmac(MessageDigest::sha256(), &signature, part.as_bytes())?;
    }
    let agent = concat!("lagwatch%2F", env!("CARGO_PKG_VERSION"));
    let url = format!("https://{host}/?{query}&X-Amz-Signature={}&User-Agent={agent}", hex(&signature));
    Ok(openssl::base64::encode_block(url.as_bytes()).replace('+', "-").replace('/', "_").replace('=', ""))
}

pub fn hmac(digest: MessageDigest, key: &[u8], input: &[u8]) -> Result<Vec<u8>, ErrorStack> {
    Signer::new(digest, PKey::hmac(key)?.as_ref())?.sign_oneshot_to_vec(input)
}

fn escape(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    text.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
