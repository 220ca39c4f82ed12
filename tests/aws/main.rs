//! Each source of AWS credentials: the real binary, with every endpoint a stand-in on loopback.

#![cfg(feature = "msk-iam")]

mod broker;
mod keys;
mod services;

use std::fs;
use std::process::Command;

use anyhow::Result;
use lagwatch_lab::process::Scratch;
use serde_json::json;

use crate::keys::{Keys, REGION, hex};
use crate::services::{FAR_OFF, Services};

const ROLE: &str = "arn:aws:iam::123456789012:role";
const CONTAINER: &str =
    "AWS_CONTAINER_CREDENTIALS_FULL_URI=URL/container AWS_CONTAINER_AUTHORIZATION_TOKEN=pod-hunter2";
const WEB: &str = "AWS_WEB_IDENTITY_TOKEN_FILE=web AWS_ROLE_ARN=ROLE:pod AWS_ROLE_SESSION_NAME=own";
const USER: &str = "AWS_ACCESS_KEY_ID=AKIALABORATORY00_user AWS_SECRET_ACCESS_KEY=user/hunter2";

const CREDENTIALS: &str = "
[fixed] ; a comment
AWS_ACCESS_KEY_ID = AKIALABORATORY00_user_in_file # another
aws_secret_access_key=user_in_file/hunter2
[itself]
aws_access_key_id = AKIALABORATORY00_user_itself
aws_secret_access_key = user_itself/hunter2
";
const CONFIG: &str = r#"
[default]
region = us-east-1
[profile fixed]
aws_access_key_id = overridden
s3 =
  role_arn = nested
[profile first]
role_arn = ROLE:first
role_session_name = one
source_profile = fixed
[profile second]
role_arn = ROLE:guarded
role_session_name = two
external_id = agreed
source_profile = first
[profile itself]
role_arn = ROLE:own
role_session_name = one
source_profile = itself
[profile on_instance]
role_arn = ROLE:own
role_session_name = one
credential_source = Ec2InstanceMetadata
[profile on_container]
role_arn = ROLE:own
role_session_name = one
credential_source = EcsContainer
[profile web]
role_arn = ROLE:own
role_session_name = one
web_identity_token_file = web
[profile process]
credential_process = cat "printed keys"
[profile on_process]
role_arn = ROLE:own
source_profile = process
[profile sso]
sso_session = work
sso_account_id = 123456789012
sso_role_name = watch
[sso-session work]
sso_region = eu-west-1
sso_start_url = https://start.invalid
[profile older_sso]
sso_start_url = https://start.invalid
sso_region = eu-west-1
sso_account_id = 123456789012
sso_role_name = watch
[profile circle]
role_arn = ROLE:own
source_profile = circle_back
[profile circle_back]
role_arn = ROLE:own
source_profile = circle
[profile failing]
credential_process = sh -c "cat web >&2; exit 3"
[profile babbling]
credential_process = cat web
[profile hanging]
credential_process = sleep 60
"#;

/// Gives what `lagwatch check` printed, and what the services were asked. `variables` are words like `NAME=VALUE`.
fn check(keys: &str, variables: &str) -> Result<(String, Vec<String>)> {
    let (home, services, broker) = (Scratch::new()?, Services::start()?, broker::start()?);
    let fill = |text: &str| text.replace("ROLE:", &format!("{ROLE}/")).replace("=URL", &format!("={}", services.url));
    fs::create_dir_all(home.path().join(".aws/sso/cache"))?;
    home.write(".aws/config", fill(CONFIG))?;
    home.write(".aws/credentials", CREDENTIALS)?;
    home.write("web", "web-hunter2")?;
    home.write("pod", "pod-hunter2")?;
    let Keys { id, secret, token } = Keys::of("process");
    let printed = json!({"Version": 1, "AccessKeyId": id, "SecretAccessKey": secret, "SessionToken": token});
    home.write("printed keys", printed.to_string())?;
    for session in ["work", "https://start.invalid"] {
        let file = format!(".aws/sso/cache/{}.json", hex(&openssl::sha::sha1(session.as_bytes())));
        home.write(&file, json!({"accessToken": "sso-hunter2", "expiresAt": FAR_OFF}).to_string())?;
    }
    let sasl = format!("{{mechanism: aws-msk-iam, region: {REGION}, {}}}", fill(keys));
    home.write(
        "own.yaml",
        format!("clusters: [{{bootstrap: '{broker}', sasl: {sasl}}}]\npoll: {{request_timeout: 5s}}"),
    )?;

    let endpoints = "AWS_ENDPOINT_URL=URL AWS_SSO_ENDPOINT=URL/federation/credentials \
        AWS_EC2_METADATA_SERVICE_ENDPOINT=URL/ HTTPS_PROXY=URL";
    let mut command = Command::new(env!("CARGO_BIN_EXE_lagwatch"));
    command.env_clear().env("HOME", home.path()).env("PATH", "/usr/bin:/bin").current_dir(home.path());
    command.envs(fill(&format!("{endpoints} {variables}")).split(' ').filter_map(|word| word.split_once('=')));
    let output = command.args(["--log.level", "trace", "check", "--config.file", "own.yaml"]).output()?;
    let text = String::from_utf8([output.stdout, output.stderr].concat())?;
    assert!(!text.contains("hunter2"), "a secret is in: {text}");
    let asked = services.asked.lock().unwrap().clone();
    Ok((text, asked))
}

#[track_caller]
fn assert_signed_by(keys: &str, variables: &str, owner: &str) {
    let (text, asked) = check(keys, variables).unwrap();
    assert!(text.contains(&format!("signed by <{owner}>")), "{keys} {variables} after {asked:?}: {text}");
}

#[test]
fn each_source_comes_before_the_next() {
    assert_signed_by("", &format!("{USER} AWS_PROFILE=fixed {WEB} {CONTAINER}"), "user");
    assert_signed_by("", &format!("AWS_PROFILE=fixed {WEB} {CONTAINER}"), "user_in_file");
    assert_signed_by("", &format!("{WEB} {CONTAINER}"), "pod_as_own_for_web");
    assert_signed_by("", CONTAINER, "container");
    assert_signed_by("", "AWS_ACCESS_KEY_ID= AWS_SECRET_ACCESS_KEY=", "instance");
}

#[test]
fn a_pods_token_is_read_from_its_file() {
    let variables = "AWS_CONTAINER_CREDENTIALS_FULL_URI=URL/container AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE=pod";
    assert_signed_by("", variables, "container");
}

#[test]
fn role_arn_is_assumed_with_what_the_chain_gives() {
    assert_signed_by("role_arn: 'ROLE:watch'", USER, "watch_as_lagwatch_for_user");
    assert_signed_by("role_arn: 'ROLE:watch'", "", "watch_as_lagwatch_for_instance");
}

#[test]
fn a_profile_assumes_its_role_from_any_source() {
    assert_signed_by("profile: fixed", "AWS_PROFILE=first", "user_in_file");
    assert_signed_by("profile: second", "", "guarded_as_two_for_first_as_one_for_user_in_file");
    assert_signed_by("profile: itself", "", "own_as_one_for_user_itself");
    assert_signed_by("profile: on_instance", "", "own_as_one_for_instance");
    assert_signed_by("profile: on_container", CONTAINER, "own_as_one_for_container");
    assert_signed_by("profile: web", "", "own_as_one_for_web");
}

#[test]
fn a_profile_runs_a_program_or_uses_sso() {
    assert_signed_by("profile: process", "", "process");
    assert_signed_by("profile: on_process", "", "own_as_lagwatch_for_process");
    assert_signed_by("profile: sso", "", "sso");
    assert_signed_by("profile: older_sso", "", "sso");
}

#[test]
fn a_source_that_fails_is_named_and_the_next_is_not_tried() -> Result<()> {
    for (keys, variables, cause) in [
        ("role_arn: 'ROLE:denied'", USER, "role/denied: 127.0.0.1 answered 403 Forbidden with AccessDenied"),
        ("", "AWS_WEB_IDENTITY_TOKEN_FILE=pod AWS_ROLE_ARN=ROLE:pod", "the web identity: 127.0.0.1 answered 403"),
        ("", "AWS_CONTAINER_CREDENTIALS_FULL_URI=URL/container", "the container's endpoint: 127.0.0.1 answered 403"),
        ("", "AWS_EC2_METADATA_DISABLED=true", "there are none in the environment"),
        ("profile: absent", "", "there is no profile absent"),
        ("profile: circle", "", "leads in a circle"),
        ("profile: failing", "", "credential_process: it failed: exit status: 3"),
        ("profile: babbling", "", "credential_process: it printed no JSON"),
        ("profile: hanging", "", " time"),
    ] {
        let (text, asked) = check(keys, variables)?;
        assert!(text.lines().any(|line| line.starts_with("FAIL SASL") && line.contains(cause)), "{cause}: {text}");
        assert!(!asked.iter().any(|request| request.contains("/latest/")), "{cause}: {asked:?}");
    }
    Ok(())
}

#[test]
fn sts_is_that_of_the_clusters_region() -> Result<()> {
    for (variables, host) in [
        ("AWS_REGION=us-east-2", "sts.eu-west-1.amazonaws.com"),
        ("AWS_USE_FIPS_ENDPOINT=true", "sts-fips.eu-west-1.amazonaws.com"),
        ("AWS_USE_DUALSTACK_ENDPOINT=true", "sts.eu-west-1.api.aws"),
    ] {
        // The request ends at the proxy.
        let (_, asked) = check("role_arn: 'ROLE:watch'", &format!("{USER} AWS_ENDPOINT_URL= {variables}"))?;
        assert_eq!(asked.first(), Some(&format!("CONNECT {host}:443")));
    }
    Ok(())
}
