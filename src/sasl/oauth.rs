//! OAuth's client credentials grant.

use std::time::Duration;

use serde_json::Value;
use ureq::Agent;
use ureq::tls::{Certificate, RootCerts, TlsConfig, TlsProvider};

use super::token::Token;
use crate::config::{Store, TokenEndpoint};
use crate::tls;

/// For an issuer that does not say. A token that expires sooner is refused once, and then replaced.
const USUAL_LIFETIME: u64 = 300;
const LONGEST_LIFETIME: u64 = 86_400;
const MAX_ANSWER: u64 = 1 << 20;

pub fn fetch(endpoint: &TokenEndpoint, timeout: Duration) -> Result<Token, String> {
    let place = endpoint.url.split('?').next().unwrap_or_default();
    ask(endpoint, timeout).map_err(|cause| format!("no token from {place}: {cause}"))
}

fn ask(endpoint: &TokenEndpoint, timeout: Duration) -> Result<Token, String> {
    let client =
        openssl::base64::encode_block(format!("{}:{}", endpoint.client_id, endpoint.client_secret.text()?).as_bytes());
    let scope = endpoint.scopes.join(" ");
    let form =
        [("grant_type", "client_credentials"), ("scope", &scope)].into_iter().filter(|(_, value)| !value.is_empty());
    let request = agent(endpoint, timeout)?.post(&endpoint.url).header("accept", "application/json");
    let mut response = request
        .header("authorization", format!("Basic {client}"))
        .send_form(form)
        .map_err(|error| error.to_string())?;
    let body = response.body_mut().with_config().limit(MAX_ANSWER).read_to_vec().map_err(|error| error.to_string())?;
    let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
    let Some(text) = answer["access_token"].as_str() else {
        // Only the code: a description can repeat the secret.
        let code = answer["error"]
            .as_str()
            .filter(|code| code.len() < 40 && code.chars().all(|c| c.is_ascii_lowercase() || c == '_'));
        return Err(format!("it answered {} with {}", response.status(), code.unwrap_or("no access_token")));
    };
    let seconds = answer["expires_in"].as_u64().or_else(|| answer["expires_in"].as_str()?.parse().ok());
    Ok(Token {
        text: text.to_owned(),
        lifetime: Duration::from_secs(seconds.unwrap_or(USUAL_LIFETIME).min(LONGEST_LIFETIME)),
    })
}

fn agent(endpoint: &TokenEndpoint, timeout: Duration) -> Result<Agent, String> {
    let roots = match endpoint.ca.clone() {
        None => RootCerts::PlatformVerifier,
        Some(contents) => {
            let certificates = tls::certificates(&Store { contents, password: None })?;
            let der = certificates.iter().filter_map(|certificate| certificate.to_der().ok());
            der.map(|der| Certificate::from_der(&der).to_owned()).into()
        }
    };
    let tls = TlsConfig::builder().provider(TlsProvider::NativeTls).root_certs(roots).build();
    let config = Agent::config_builder().tls_config(tls).timeout_global(Some(timeout));
    Ok(config.http_status_as_error(false).max_redirects(0).build().into())
}
