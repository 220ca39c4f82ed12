//! Bootstrap lists, as Kafka's own tools take them.

use std::net::Ipv6Addr;
use std::str::FromStr;

use super::text::deserialize_from_str;
use crate::model::Address;

/// One or more broker addresses, written with commas between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Bootstrap(Vec<Address>);

impl Bootstrap {
    pub(super) fn join(lists: &[Self]) -> Vec<Address> {
        lists.iter().flat_map(|list| list.0.iter().cloned()).collect()
    }
}

impl FromStr for Bootstrap {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // Checked first, and not quoted back: what precedes the @ may be a password.
        if text.contains('@') {
            return Err("bad address: it cannot hold a user or password; write it as HOST:PORT".into());
        }
        let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
        let addresses = items.map(broker_address).collect::<Result<Vec<_>, _>>()?;
        if addresses.is_empty() {
            return Err("the address is empty; write it as HOST:PORT, such as kafka-1:9092".into());
        }
        Ok(Self(addresses))
    }
}
deserialize_from_str!(Bootstrap);

fn broker_address(text: &str) -> Result<Address, String> {
    // YAML reads an unquoted `[::1]:9092` as a list that holds `::1`.
    if text.parse::<Ipv6Addr>().is_ok() {
        return Err(format!("bad address {text:?}: write an IPv6 address in quotes and brackets, as in '[::1]:9092'"));
    }
    // As in Kafka's own clients, such a prefix decides nothing.
    let is_protocol =
        |scheme: &str| ["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"].contains(&&*scheme.to_uppercase());
    let address = match text.split_once("://") {
        None => text,
        Some((scheme, address)) if is_protocol(scheme) => address,
        Some(_) => {
            return Err(format!(
                "bad address {text:?}: the only prefix allowed is a security protocol, such as SSL://"
            ));
        }
    };
    address.parse().map_err(|cause| format!("bad address {text:?}: {cause}"))
}
