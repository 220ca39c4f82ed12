//! Chooses the source of credentials in the order of AWS's SDK, and has reqsign ask it.
//!
//! reqsign's own chain lacks `credential_source` and web identities in profiles. It also moves on from a source that
//! fails, which would log in as someone else.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, ToSocketAddrs};
use std::time::Duration;

use futures_executor::block_on;
use reqsign_aws_v4::{
    AssumeRoleCredentialProvider, AssumeRoleWithWebIdentityCredentialProvider, Credential, ECSCredentialProvider,
    IMDSv2CredentialProvider, ProcessCredentialProvider, RequestSigner, SSOCredentialProvider,
    StaticCredentialProvider,
};
use reqsign_core::{Context, ProvideCredential, Signer, StaticEnv};
use ureq::http::Uri;

use super::profiles::{self, Profile};
use super::system::System;
use crate::config::AwsSettings;

const SESSION_NAME: &str = "lagwatch";
/// Those of ECS's agent and of EKS's.
const CONTAINER_AGENTS: [IpAddr; 3] = [
    IpAddr::V4(Ipv4Addr::new(169, 254, 170, 2)),
    IpAddr::V4(Ipv4Addr::new(169, 254, 170, 23)),
    IpAddr::V6(Ipv6Addr::new(0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x23)),
];
/// A profile can set each of these too, in lower case and without `AWS_`.
const ALSO_IN_PROFILES: [&str; 4] = [
    "AWS_EC2_METADATA_SERVICE_ENDPOINT",
    "AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE",
    "AWS_USE_FIPS_ENDPOINT",
    "AWS_USE_DUALSTACK_ENDPOINT",
];

/// Absent if the source is not set up.
type Found = Result<Option<Credential>, String>;

struct Chain<'a> {
    region: &'a str,
    system: System,
    context: Context,
    profiles: HashMap<String, Profile>,
    selected: String,
}

pub fn credential(settings: &AwsSettings, region: &str, timeout: Duration) -> Result<Credential, String> {
    let chain = Chain::new(settings.profile.clone(), region, timeout);
    let sources = [Chain::environment, Chain::selected_profile, Chain::web_identity, Chain::container, Chain::instance];
    let found = sources.iter().find_map(|source| source(&chain).transpose());
    let own = found.ok_or("there are none in the environment, a profile, a container or the instance's metadata")??;
    match &settings.role_arn {
        Some(role) => chain.assume(role, &Profile::new(), own),
        None => Ok(own),
    }
}

impl<'a> Chain<'a> {
    fn new(profile: Option<String>, region: &'a str, timeout: Duration) -> Self {
        let texts =
            std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let envs = texts.filter(|(_, value)| !value.trim().is_empty()).collect();
        let (mut environment, system) = (StaticEnv { home_dir: std::env::home_dir(), envs }, System::new(timeout));

        let context = system.context(environment.clone());
        let read = |variable, usual: &str| {
            let path = context.expand_home_dir(&context.env_var(variable).unwrap_or(usual.into()));
            path.and_then(|path| block_on(context.file_read_as_string(&path)).ok()).unwrap_or_default()
        };
        let config = read("AWS_CONFIG_FILE", "~/.aws/config");
        let profiles = profiles::parse(&config, &read("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials"));
        let selected = profile.or_else(|| context.env_var("AWS_PROFILE")).unwrap_or("default".into());

        // reqsign takes its settings from what it sees as the environment.
        let variables = &mut environment.envs;
        for name in ALSO_IN_PROFILES {
            if let Some(value) = profiles.get(&selected).and_then(|profile| profile.get(&name[4..].to_lowercase())) {
                variables.entry(name.into()).or_insert(value.clone());
            }
        }
        variables.insert("AWS_PROFILE".into(), selected.clone());
        if let Some(url) = special_sts(variables, region) {
            variables.entry("AWS_ENDPOINT_URL".into()).or_insert(url);
        }
        Self { region, context: system.context(environment), system, profiles, selected }
    }

    fn environment(&self) -> Found {
        let variable = |name| self.context.env_var(name);
        let secret = variable("AWS_SECRET_ACCESS_KEY").or_else(|| variable("SECRET_ACCESS_KEY"));
        Ok(keys(variable("AWS_ACCESS_KEY_ID"), secret, variable("AWS_SESSION_TOKEN")))
    }

    fn selected_profile(&self) -> Found {
        if self.profiles.is_empty() || (self.selected == "default" && !self.profiles.contains_key("default")) {
            return Ok(None);
        }
        self.profile(&self.selected, &[])
    }

    /// `waiting` are the profiles whose roles are to be assumed with the result.
    fn profile(&self, name: &str, waiting: &[&str]) -> Found {
        let profile = self.profiles.get(name).ok_or_else(|| format!("there is no profile {name}"))?;
        if waiting.contains(&name) {
            return Err(format!("source_profile leads in a circle at the profile {name}"));
        }
        let get = |key: &str| profile.get(key).map(String::as_str);
        let [id, secret, token] = ["aws_access_key_id", "aws_secret_access_key", "aws_session_token"]
            .map(|key| profile.get(key).filter(|value| !value.is_empty()).cloned());
        let fixed = keys(id, secret, token);
        if fixed.is_some() && !waiting.is_empty() {
            return Ok(fixed);
        }
        let own = || match get("credential_process") {
            _ if get("sso_account_id").is_some() => self.ask("SSO", SSOCredentialProvider::new().with_profile(name)),
            Some(command) if fixed.is_none() => {
                self.ask("credential_process", ProcessCredentialProvider::new().with_command(command))
            }
            _ => Ok(fixed.clone()),
        };
        let Some(role) = get("role_arn") else { return own() };
        if let Some(file) = get("web_identity_token_file") {
            return self.exchange(role, file, get("role_session_name"));
        }
        let source = match (get("source_profile"), get("credential_source").map(str::to_lowercase).as_deref()) {
            (Some(source), None) if source == name => own(),
            (Some(source), None) => self.profile(source, &[waiting, &[name]].concat()),
            (None, Some("environment")) => self.environment(),
            (None, Some("ecscontainer")) => self.container(),
            (None, Some("ec2instancemetadata")) => self.instance(),
            _ => Err(format!("the profile {name} needs either source_profile or a known credential_source")),
        };
        let source = source?.ok_or_else(|| format!("the source of the profile {name} has none"))?;
        self.assume(role, profile, source).map(Some)
    }

    fn web_identity(&self) -> Found {
        let Some(file) = self.context.env_var("AWS_WEB_IDENTITY_TOKEN_FILE") else { return Ok(None) };
        let role = self.context.env_var("AWS_ROLE_ARN").ok_or("AWS_WEB_IDENTITY_TOKEN_FILE needs AWS_ROLE_ARN")?;
        self.exchange(&role, &file, self.context.env_var("AWS_ROLE_SESSION_NAME").as_deref())
    }

    fn container(&self) -> Found {
        let mut provider = ECSCredentialProvider::new();
        if let Some(path) = self.context.env_var("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI") {
            provider = provider.with_relative_uri(path);
        } else if self.context.env_var("AWS_CONTAINER_CREDENTIALS_FULL_URI").is_some_and(|url| !is_private(&url)) {
            return Err("AWS_CONTAINER_CREDENTIALS_FULL_URI must be HTTPS, loopback, or the agent of ECS or EKS".into());
        }
        if let Some(file) = self.context.env_var("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE") {
            provider = provider.with_auth_token_file(file);
        }
        self.ask("the container's endpoint", provider)
    }

    fn instance(&self) -> Found {
        let mut provider = IMDSv2CredentialProvider::new();
        if let Some(url) = self.context.env_var("AWS_EC2_METADATA_SERVICE_ENDPOINT") {
            provider = provider.with_endpoint(url.trim_end_matches('/'));
        }
        self.ask("the instance's metadata", provider)
    }

    fn exchange(&self, role: &str, token_file: &str, session: Option<&str>) -> Found {
        let provider = AssumeRoleWithWebIdentityCredentialProvider::with_config(role.into(), token_file.into())
            .with_role_session_name(session.unwrap_or(SESSION_NAME).into());
        self.ask("the web identity", provider.with_region(self.region.into()).with_regional_sts_endpoint())
    }

    fn assume(&self, role: &str, options: &Profile, source: Credential) -> Result<Credential, String> {
        let mut fixed = StaticCredentialProvider::new(&source.access_key_id, &source.secret_access_key);
        if let Some(token) = &source.session_token {
            fixed = fixed.with_session_token(token);
        }
        let signer = Signer::new(self.context.clone(), fixed, RequestSigner::new("sts", self.region));
        let mut provider = AssumeRoleCredentialProvider::new(role.into(), signer)
            .with_role_session_name(options.get("role_session_name").map_or(SESSION_NAME.into(), String::clone))
            .with_region(self.region.into())
            .with_regional_sts_endpoint();
        if let Some(id) = options.get("external_id") {
            provider = provider.with_external_id(id.clone());
        }
        self.ask(&format!("the role {role}"), provider)?.ok_or_else(|| format!("the role {role} gave none"))
    }

    fn ask(&self, source: &str, provider: impl ProvideCredential<Credential = Credential>) -> Found {
        block_on(provider.provide_credential(&self.context))
            .map_err(|error| format!("{source}: {}", self.system.take_failure().unwrap_or_else(|| error.to_string())))
    }
}

fn keys(id: Option<String>, secret: Option<String>, session_token: Option<String>) -> Option<Credential> {
    Some(Credential { access_key_id: id?, secret_access_key: secret?, session_token, expires_in: None })
}

/// STS's address for FIPS or IPv6, which reqsign does not know.
fn special_sts(variables: &HashMap<String, String>, region: &str) -> Option<String> {
    let is_on = |name| variables.get(name).is_some_and(|value: &String| value.eq_ignore_ascii_case("true"));
    let service = if is_on("AWS_USE_FIPS_ENDPOINT") { "sts-fips" } else { "sts" };
    let domain = match (is_on("AWS_USE_DUALSTACK_ENDPOINT"), region.starts_with("cn-")) {
        (true, true) => "api.amazonwebservices.com.cn",
        (true, false) => "api.aws",
        // GovCloud's usual endpoint is its FIPS one.
        (false, false) if service != "sts" && !region.starts_with("us-gov-") => "amazonaws.com",
        _ => return None,
    };
    Some(format!("https://{service}.{region}.{domain}"))
}

/// Whether the container's token can go there without crossing a network in the clear.
fn is_private(url: &str) -> bool {
    let Ok(url) = url.parse::<Uri>() else { return false };
    let is_local = |address: IpAddr| address.is_loopback() || CONTAINER_AGENTS.contains(&address);
    let addresses = || format!("{}:0", url.host().unwrap_or_default()).to_socket_addrs();
    url.scheme_str() == Some("https") || addresses().is_ok_and(|mut all| all.all(|address| is_local(address.ip())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_containers_token_stays_on_the_host_or_in_tls() {
        for url in ["http://127.0.0.1:80/a", "http://[::1]/", "http://169.254.170.23/v1", "https://192.0.2.1/"] {
            assert!(is_private(url), "{url}");
        }
        for url in ["http://192.0.2.1/", "http://127.0.0.1@192.0.2.1/", "not a url"] {
            assert!(!is_private(url), "{url}");
        }
    }
}
