//! Where a broker listens.

use std::fmt;
use std::net::Ipv6Addr;
use std::str::FromStr;

/// A host, not yet resolved, and a port. An IPv6 host is held without its brackets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub host: String,
    pub port: u16,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum AddressError {
    #[error("it has no port; write it as HOST:PORT, such as kafka-1:9092")]
    NoPort,
    #[error("the port must be a number from 1 to 65535")]
    BadPort,
    #[error("the host must be a name, an IPv4 address, or an IPv6 address in brackets")]
    BadHost,
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (host, port) = text.trim().rsplit_once(':').ok_or(AddressError::NoPort)?;
        let port = port.parse().ok().filter(|&port| port != 0).ok_or(AddressError::BadPort)?;
        let is_name = |host: &&str| !host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || "-._".contains(c));
        let host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
            Some(inner) => inner.parse::<Ipv6Addr>().is_ok().then_some(inner),
            None => Some(host).filter(is_name),
        };
        Ok(Self { host: host.ok_or(AddressError::BadHost)?.to_owned(), port })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_survive_a_round_trip() {
        for text in ["kafka-1.prod:9092", "10.0.0.1:1", "[::1]:9092"] {
            assert_eq!(text.parse::<Address>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_bad_address_names_its_fault() {
        for (text, fault) in [
            ("kafka", AddressError::NoPort),
            ("kafka:0", AddressError::BadPort),
            ("kafka:99999", AddressError::BadPort),
            (":9092", AddressError::BadHost),
            ("::1:9092", AddressError::BadHost),
            ("two words:9092", AddressError::BadHost),
        ] {
            assert_eq!(text.parse::<Address>(), Err(fault), "{text}");
        }
    }
}
