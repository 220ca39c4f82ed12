//! The secured broker that the tests of logins and rights share, and lagwatch pointed at it.

use std::process::Command;
use std::sync::LazyLock;

use anyhow::Result;
use lagwatch_lab::Watcher;
use lagwatch_lab::process::Scratch;
use lagwatch_lab::security::{SECRET, Secured};
use lagwatch_lab::workload::{Records, Topic};

use crate::binary;

/// The group `billing` is 60 behind on the topic `orders`.
pub static LAB: LazyLock<Secured> = LazyLock::new(|| {
    let start = || {
        let lab = Secured::start()?;
        let client = lab.kafka.client()?;
        client.create_topic(Topic::new("orders", 1))?;
        client.produce(&Records::to("orders", 0..1), 100)?;
        client.commit("billing", "orders", &[(0, 40)]).map(|()| lab)
    };
    start().unwrap_or_else(|error: anyhow::Error| panic!("{error:?}"))
});

/// `@` in `keys` stands for the folder of certificates.
pub fn config(listener: &str, keys: &str) -> String {
    let keys = keys.replace('@', &format!("{}/", LAB.certificates.path().display()));
    format!(
        "clusters: [{{bootstrap: '{}', {keys}}}]\npoll: {{interval: 1s, isr_interval: 1s}}\n",
        LAB.address(listener)
    )
}

pub fn command() -> Command {
    let mut command = Command::new(binary());
    command
        .env("KRB5_CONFIG", LAB.kdc.file("krb5.conf"))
        .env("THE_PASSWORD", "scram-hunter2")
        .args(["--log.level", "trace"]);
    command.envs([
        ("AWS_ACCESS_KEY_ID", "AKIDLAB"),
        ("AWS_SECRET_ACCESS_KEY", "aws-hunter2"),
        ("AWS_SESSION_TOKEN", "session/hunter2="),
        ("AWS_EC2_METADATA_DISABLED", "true"),
    ]);
    command
}

pub fn start(listener: &str, keys: &str) -> Result<Watcher> {
    Watcher::start_command(command(), Some(&config(listener, keys)), &[])
}

/// Runs `lagwatch check`, and gives its first FAIL line, if any, and all that it printed.
pub fn check(listener: &str, keys: &str) -> Result<(Option<String>, String)> {
    let folder = Scratch::new()?;
    let output = command()
        .arg("check")
        .arg("--config.file")
        .arg(folder.write("lagwatch.yaml", config(listener, keys))?)
        .output()?;
    let text = String::from_utf8([output.stdout, output.stderr].concat())?;
    assert_keeps_secrets(&text);
    let failure = text.lines().find(|line| line.starts_with("FAIL")).map(str::to_owned);
    assert_eq!(output.status.code(), Some(failure.is_some().into()), "{keys} on {listener}: {text}");
    Ok((failure, text))
}

#[track_caller]
pub fn assert_keeps_secrets(text: &str) {
    assert!([SECRET, "eyJ", "PRIVATE KEY"].iter().all(|secret| !text.contains(secret)), "a secret is in: {text}");
}
