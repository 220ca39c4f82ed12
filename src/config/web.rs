//! Where the HTTP server listens, and where it puts the metrics.

use std::path::PathBuf;
use std::str::FromStr;

use super::section::{Override, section};
use super::text::deserialize_from_str;
use crate::model::Address;

/// The server's other routes, each with everything below it.
const RESERVED_PATHS: [&str; 8] = ["/-", "/api", "/healthz", "/group", "/broker", "/events", "/static", "/docs"];

section! {
    WebSettings from WebKeys {
        /// Without a host, every interface. Port 0 takes any free port.
        listen_address: Address as ListenAddress = Address { host: String::new(), port: 9308 },
        /// Cannot be `/`, or at or under `/healthz`, `/-`, `/api` or a path of the status page.
        telemetry_path: String as TelemetryPath = "/metrics".into(),
        /// [TLS and basic auth](security.md#lagwatchs-own-port) for that port.
        config_file: Option<PathBuf> as PathBuf = None,
        /// Whether `POST /-/reload` works.
        enable_reload: bool as bool = false,
    }
}

/// `HOST:PORT` or `:PORT`.
#[derive(Clone, Debug, PartialEq)]
pub struct ListenAddress(Address);

impl FromStr for ListenAddress {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refuse = |cause: &str| format!("bad listen address {text:?}: {cause}");
        let (host, port) =
            text.trim().rsplit_once(':').ok_or_else(|| refuse("write it as HOST:PORT or :PORT, such as :9308"))?;
        let port = port.parse().map_err(|_| refuse("the port must be a number from 0 to 65535"))?;
        let host = match host {
            "" => String::new(),
            // A broker's address has the same hosts, but refuses port 0.
            _ => format!("{host}:1").parse::<Address>().map_err(|cause| refuse(&cause.to_string()))?.host,
        };
        Ok(Self(Address { host, port }))
    }
}
deserialize_from_str!(ListenAddress);

impl Override<Address> for ListenAddress {
    fn apply(&self, setting: &mut Address) {
        setting.clone_from(&self.0);
    }
}

/// A URL path that no other route uses.
#[derive(Clone, Debug, PartialEq)]
pub struct TelemetryPath(String);

impl FromStr for TelemetryPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let path = text.trim();
        let refuse = |cause: &str| Err(format!("bad telemetry path {path:?}: {cause}"));
        if !path.starts_with('/') {
            return refuse("it must start with /");
        }
        if !path.chars().all(|c| c.is_ascii_alphanumeric() || "/-._~".contains(c)) {
            return refuse("it may hold only letters, digits and / - . _ ~");
        }
        if path.contains("//") || path.split('/').any(|segment| matches!(segment, "." | "..")) {
            return refuse("clients rewrite a path with //, /./ or /../ in it");
        }
        let is_under =
            |route: &&str| path.strip_prefix(route).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        if path == "/" || RESERVED_PATHS.iter().any(is_under) {
            return refuse(
                "it collides with another route; /, /healthz, /-/, /api/ and those of the status page are taken",
            );
        }
        Ok(Self(path.to_owned()))
    }
}
deserialize_from_str!(TelemetryPath);

impl Override<String> for TelemetryPath {
    fn apply(&self, setting: &mut String) {
        setting.clone_from(&self.0);
    }
}
