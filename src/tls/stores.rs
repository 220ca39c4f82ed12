//! Reads PEM, PKCS12 and JKS. The first bytes decide, since keytool writes PKCS12 even into a file named `.jks`.

use openssl::asn1::Asn1Time;
use openssl::pkey::{PKey, Private};
use openssl::ssl::SslContextBuilder;
use openssl::x509::X509;
use openssl::x509::store::{X509Store, X509StoreBuilder};
use openssl::x509::verify::X509VerifyFlags;

use super::explain;
use super::jks::{self, Jks};
use super::pkcs12::Pkcs12;
use crate::config::{Identity, Secret, Store};
use crate::model::Time;

/// A sequence with a length of two bytes or more, or of none. No text starts like this.
const DER_STARTS: [[u8; 2]; 3] = [[0x30, 0x82], [0x30, 0x83], [0x30, 0x80]];

/// A key, and its chain with its own certificate first.
pub struct Credentials {
    pub key: PKey<Private>,
    pub chain: Vec<X509>,
}

enum Opened {
    Pem(Vec<u8>),
    Pkcs12(Pkcs12),
    Jks(Jks),
}

/// Every certificate in the store. There is at least one.
pub fn certificates(store: &Store) -> Result<Vec<X509>, String> {
    let read = || match open(store)? {
        Opened::Pem(text) => X509::stack_from_pem(&text).map_err(explain),
        Opened::Pkcs12(opened) => Ok(opened.certificates),
        Opened::Jks(opened) => opened.certificates(),
    };
    let found = read().and_then(|found| if found.is_empty() { Err(NO_CERTIFICATE.into()) } else { Ok(found) });
    found.map_err(|cause| in_place(&store.contents, cause))
}

const NO_CERTIFICATE: &str = "it holds no certificate in PEM, PKCS12 or JKS";

pub fn trusted(store: &Store) -> Result<X509Store, String> {
    let mut trusted = X509StoreBuilder::new().map_err(explain)?;
    // Java trusts whatever is in the store, be it an intermediate or the broker's own certificate.
    trusted.set_flags(X509VerifyFlags::PARTIAL_CHAIN).map_err(explain)?;
    certificates(store)?.into_iter().try_for_each(|certificate| trusted.add_cert(certificate)).map_err(explain)?;
    Ok(trusted.build())
}

impl Credentials {
    pub fn read(identity: &Identity) -> Result<Self, String> {
        let Identity { store, key, key_password } = identity;
        let password = text_of(key_password.as_ref().or(store.password.as_ref()))?;
        let (key, mut chain) = match key {
            Some(key) => {
                (key_from_pem(&key.bytes()?, &password).map_err(|cause| in_place(key, cause))?, certificates(store)?)
            }
            None => key_in_store(store, &password).map_err(|cause| in_place(&store.contents, cause))?,
        };
        let own =
            chain.iter().position(|certificate| certificate.public_key().is_ok_and(|public| public.public_eq(&key)));
        let own = own.ok_or_else(|| format!("{}: no certificate in it belongs to the private key", store.contents))?;
        chain[..=own].rotate_right(1);
        Ok(Self { key, chain })
    }

    /// Of its own certificate.
    pub fn expiry(&self) -> Option<Time> {
        let since_epoch = Asn1Time::from_unix(0).ok()?.diff(self.chain.first()?.not_after()).ok()?;
        Some(Time((i64::from(since_epoch.days) * 86_400 + i64::from(since_epoch.secs)) * 1000))
    }

    pub(super) fn present(&self, context: &mut SslContextBuilder) -> Result<(), String> {
        let (own, issuers) = self.chain.split_first().ok_or(NO_CERTIFICATE)?;
        context.set_certificate(own).and_then(|()| context.set_private_key(&self.key)).map_err(explain)?;
        issuers.iter().try_for_each(|issuer| context.add_extra_chain_cert(issuer.clone())).map_err(explain)
    }
}

fn key_in_store(store: &Store, password: &str) -> Result<(PKey<Private>, Vec<X509>), String> {
    let entry = match open(store)? {
        Opened::Pem(text) => Some((key_from_pem(&text, password)?, certificates(store)?)),
        Opened::Pkcs12(opened) => opened.first_key(),
        Opened::Jks(opened) => opened.first_key(password)?,
    };
    entry.ok_or_else(|| "it holds no private key".into())
}

fn open(store: &Store) -> Result<Opened, String> {
    let (bytes, password) = (store.contents.bytes()?, text_of(store.password.as_ref())?);
    if bytes.starts_with(&jks::MAGIC) {
        return Jks::read(&bytes, store.password.is_some().then_some(&password)).map(Opened::Jks);
    }
    if !DER_STARTS.iter().any(|start| bytes.starts_with(start)) {
        return Ok(Opened::Pem(bytes));
    }
    if let Ok(certificate) = X509::from_der(&bytes) {
        return certificate.to_pem().map(Opened::Pem).map_err(explain);
    }
    Pkcs12::read(&bytes, &password).map(Opened::Pkcs12)
}

fn key_from_pem(text: &[u8], password: &str) -> Result<PKey<Private>, String> {
    // Always with a password, or OpenSSL would ask for one on the terminal.
    let give = |buffer: &mut [u8]| Ok(std::io::Write::write(&mut &mut *buffer, password.as_bytes()).unwrap_or(0));
    PKey::private_key_from_pem_callback(text, give).map_err(|_| {
        let is_encrypted = String::from_utf8_lossy(text).contains("ENCRYPTED");
        if is_encrypted { "the key's password is wrong or missing" } else { "it holds no private key in PEM" }.into()
    })
}

fn text_of(secret: Option<&Secret>) -> Result<String, String> {
    secret.map_or(Ok(String::new()), Secret::text)
}

fn in_place(place: &Secret, cause: String) -> String {
    if cause.starts_with(&place.to_string()) { cause } else { format!("{place}: {cause}") }
}
