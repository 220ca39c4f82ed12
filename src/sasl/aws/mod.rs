//! AWS MSK IAM: a signed request that stands in for a bearer token.

#[cfg(feature = "msk-iam")]
mod chain;
#[cfg(feature = "msk-iam")]
mod profiles;
#[cfg(feature = "msk-iam")]
mod signature;
#[cfg(feature = "msk-iam")]
mod system;

use std::time::Duration;

use super::token::Token;
use crate::config::AwsSettings;

const NOT_BUILT: &str = "AWS MSK IAM needs the cargo feature msk-iam, and this lagwatch was built without it";

pub fn check_build() -> Result<(), String> {
    if cfg!(feature = "msk-iam") { Ok(()) } else { Err(NOT_BUILT.into()) }
}

#[cfg(not(feature = "msk-iam"))]
pub fn sign(_: &AwsSettings, _: &str, _: Duration) -> Result<Token, String> {
    Err(NOT_BUILT.into())
}

#[cfg(feature = "msk-iam")]
pub fn sign(settings: &AwsSettings, host: &str, timeout: Duration) -> Result<Token, String> {
    // A signature lasts 15 minutes, but the temporary credentials behind it may have only five left.
    const LIFETIME: Duration = Duration::from_mins(5);

    let in_host = host.split_once(".amazonaws.com").and_then(|(start, _)| start.rsplit('.').next()).map(str::to_owned);
    let in_environment = || ["AWS_REGION", "AWS_DEFAULT_REGION"].into_iter().find_map(|name| std::env::var(name).ok());
    let region = settings.region.clone().or(in_host).or_else(in_environment);
    let region = region.ok_or("the AWS region is unknown; set `region` or AWS_REGION")?;
    let credential =
        chain::credential(settings, &region, timeout).map_err(|cause| format!("no AWS credentials: {cause}"))?;
    let text = signature::token(&credential, &region, std::time::SystemTime::now()).map_err(crate::tls::explain)?;
    Ok(Token { text, lifetime: LIFETIME })
}
