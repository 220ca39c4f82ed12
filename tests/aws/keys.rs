//! Keys that say whose they are, and the check of a version 4 signature as AWS documents it.

use anyhow::{Context, Result, ensure};
use openssl::hash::MessageDigest;
use openssl::pkey::PKey;
use openssl::sign::Signer;

pub const REGION: &str = "eu-west-1";
const PREFIX: &str = "AKIALABORATORY00_";

pub struct Keys {
    pub id: String,
    pub secret: String,
    pub token: String,
}

impl Keys {
    pub fn of(owner: &str) -> Self {
        Self { id: format!("{PREFIX}{owner}"), secret: format!("{owner}/hunter2"), token: format!("{owner}+hunter2/=") }
    }
}

pub struct Signed<'a> {
    pub service: &'a str,
    pub canonical_request: String,
    pub credential: &'a str,
    pub time: &'a str,
    pub token: Option<&'a str>,
    pub signature: &'a str,
}

impl Signed<'_> {
    /// Only the keys of an owner whose name starts with `user` need no session token.
    pub fn owner(&self) -> Result<String> {
        let (id, scope) = self.credential.split_once('/').context("no scope")?;
        let owner = id.strip_prefix(PREFIX).context("an unknown key")?;
        let keys = Keys::of(owner);
        ensure!(self.token.map_or(owner.starts_with("user"), |token| token == keys.token), "a wrong session token");
        ensure!(scope == format!("{}/{REGION}/{}/aws4_request", &self.time[..8], self.service), "the scope {scope}");
        let statement = format!("AWS4-HMAC-SHA256\n{}\n{scope}\n{}", self.time, digest(&self.canonical_request));
        let mut key = format!("AWS4{}", keys.secret).into_bytes();
        for part in scope.split('/').chain([&*statement]) {
            key = Signer::new(MessageDigest::sha256(), PKey::hmac(&key)?.as_ref())?
                .sign_oneshot_to_vec(part.as_bytes())?;
        }
        ensure!(hex(&key) == self.signature, "a wrong signature");
        Ok(owner.into())
    }
}

pub fn canonical_query(query: &str) -> String {
    let is_signed = |pair: &&str| !pair.starts_with("X-Amz-Signature=") && !pair.starts_with("User-Agent=");
    let mut pairs: Vec<_> = query.split('&').filter(is_signed).collect();
    pairs.sort_unstable();
    pairs.join("&")
}

pub fn digest(text: &str) -> String {
    hex(&openssl::sha::sha256(text.as_bytes()))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
