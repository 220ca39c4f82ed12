//! Stands in for an OAuth server. Its tokens are unsigned, which Kafka accepts unless told otherwise.

use std::sync::Arc;
use std::thread;
use std::time::UNIX_EPOCH;

use anyhow::{Result, anyhow};
use openssl::base64::encode_block;
use serde_json::json;
use tiny_http::{Response, Server};

use crate::ports;

pub const CLIENT_SECRET: &str = "client-hunter2";

/// Serves the client `watch`, with tokens that last six seconds and have the scopes that it asked for.
pub struct Issuer {
    pub url: String,
    server: Arc<Server>,
}

/// For the user `watch`. Every token starts with `eyJ`.
pub fn token(scope: &str, seconds: i64) -> String {
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64;
    let parts = [
        json!({"alg": "none"}),
        json!({"sub": "watch", "scope": Vec::from_iter(scope.split('+')), "iat": now - 60, "exp": now + seconds}),
    ];
    let encode = |part: serde_json::Value| {
        encode_block(part.to_string().as_bytes()).replace('+', "-").replace('/', "_").replace('=', "")
    };
    parts.map(|part| encode(part) + ".").concat()
}

impl Issuer {
    pub fn start() -> Result<Self> {
        let address = format!("127.0.0.1:{}", ports::claim()?);
        let server = Arc::new(Server::http(&address).map_err(|error| anyhow!(error))?);
        let issuer = Self { url: format!("http://{address}/token"), server: server.clone() };
        let expected = format!("Basic {}", encode_block(format!("watch:{CLIENT_SECRET}").as_bytes()));
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let form = std::io::read_to_string(request.as_reader()).unwrap_or_default();
                let is_known = request.headers().iter().any(|header| header.value.as_str() == expected);
                let (status, body) = match form.strip_prefix("grant_type=client_credentials").filter(|_| is_known) {
                    Some(rest) => {
                        (200, json!({"access_token": token(rest.trim_start_matches("&scope="), 7), "expires_in": 6}))
                    }
                    None => {
                        (401, json!({"error": "invalid_client", "error_description": format!("it is {CLIENT_SECRET}")}))
                    }
                };
                let _ = request.respond(Response::from_string(body.to_string()).with_status_code(status));
            }
        });
        Ok(issuer)
    }
}

impl Drop for Issuer {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
