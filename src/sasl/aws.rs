//! AWS MSK IAM: a signed request that stands in for a bearer token.

use std::time::Duration;

use super::bearer::Token;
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
    use aws_msk_iam_sasl_signer as signer;

    // A signature lasts 15 minutes, but the temporary credentials behind it may have only five left.
    const LIFETIME: Duration = Duration::from_mins(5);

    let in_host = host.split_once(".amazonaws.com").and_then(|(start, _)| start.rsplit('.').next()).map(str::to_owned);
    let in_environment = || ["AWS_REGION", "AWS_DEFAULT_REGION"].into_iter().find_map(|name| std::env::var(name).ok());
    let region = settings.region.clone().or(in_host).or_else(in_environment);
    let region = aws_types::region::Region::new(region.ok_or("the AWS region is unknown; set `region` or AWS_REGION")?);
    let sign = async {
        match (settings.profile.clone(), settings.role_arn.clone()) {
            (Some(profile), _) => signer::generate_auth_token_from_profile(region, profile).await,
            (_, Some(role)) => signer::generate_auth_token_from_role(region, role, "lagwatch".into()).await,
            _ => signer::generate_auth_token(region).await,
        }
    };
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| error.to_string())?;
    match runtime.block_on(async { tokio::time::timeout(timeout, sign).await }) {
        Ok(Ok((text, _))) => Ok(Token { text, lifetime: LIFETIME }),
        Ok(Err(error)) => Err(format!("no AWS credentials: {error}")),
        Err(_) => Err("no AWS credentials in time".into()),
    }
}
