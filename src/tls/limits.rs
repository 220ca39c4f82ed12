//! The versions, cipher suites and curves that a handshake may use.

use openssl::ssl::{SslContextBuilder, SslVersion, cipher_name};

use super::explain;
use crate::config::{TlsLimits, TlsVersion};

pub fn apply(limits: &TlsLimits, context: &mut SslContextBuilder) -> Result<(), String> {
    let version = |version| match version {
        TlsVersion::V1_0 => SslVersion::TLS1,
        TlsVersion::V1_1 => SslVersion::TLS1_1,
        TlsVersion::V1_2 => SslVersion::TLS1_2,
        TlsVersion::V1_3 => SslVersion::TLS1_3,
    };
    context.set_min_proto_version(limits.min_version.map(version)).map_err(explain)?;
    context.set_max_proto_version(limits.max_version.map(version)).map_err(explain)?;
    // The bindings panic on a NUL.
    if limits.cipher_suites.iter().chain(&limits.curves).any(|name| name.contains('\0')) {
        return Err("the name of a cipher suite or curve holds a NUL".into());
    }

    // Java and Go use IANA's names, and librdkafka OpenSSL's. They are the same only for TLS 1.3, which has its own list.
    let names = limits.cipher_suites.iter().map(|name| if name.contains("_WITH_") { cipher_name(name) } else { name });
    let (modern, older): (Vec<_>, Vec<_>) = names.partition(|name| name.starts_with("TLS_"));
    let unusable = |_| "none of the cipher suites is one that OpenSSL offers".to_owned();
    if !modern.is_empty() {
        context.set_ciphersuites(&modern.join(":")).map_err(unusable)?;
    }
    if !older.is_empty() {
        context.set_cipher_list(&older.join(":")).map_err(unusable)?;
    }
    if !limits.curves.is_empty() {
        context.set_groups_list(&limits.curves.join(":")).map_err(|_| "a curve is unknown to OpenSSL")?;
    }
    Ok(())
}
