//! Plain requests to servers on loopback.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::Value;
use ureq::Agent;

/// Uses no proxy, and takes any status as an answer.
pub fn agent() -> Agent {
    Agent::config_builder()
        .proxy(None)
        .http_status_as_error(false)
        .timeout_global(Some(Duration::from_secs(30)))
        .build()
        .into()
}

pub fn get(url: &str) -> Result<(u16, String)> {
    let mut response = agent().get(url).call()?;
    Ok((response.status().as_u16(), response.body_mut().with_config().limit(u64::MAX).read_to_string()?))
}

pub fn get_json(url: &str) -> Result<Value> {
    let (status, body) = get(url)?;
    ensure!(status == 200, "{url} gave {status}: {body}");
    Ok(serde_json::from_str(&body)?)
}
