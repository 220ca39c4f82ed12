//! kafka_exporter's ways of logging in, under its name.

use std::os::unix::fs::symlink;
use std::process::Command;

use anyhow::{Result, ensure};
use lagwatch_lab::Watcher;
use lagwatch_lab::process::Scratch;
use lagwatch_lab::security::{CLIENT_SECRET, PASSWORD};

use crate::binary;
use crate::secured::{LAB, assert_keeps_secrets};

const STRIMZI: &str = "--group.filter=.* --topic.filter=.* --group.exclude=^$ --topic.exclude=^$ --tls.enabled \
    --tls.ca-file=@ca.pem --tls.cert-file=@client.pem --tls.key-file=@client.key --log.enable-sarama \
    --no-offset.show-all --kafka.version=4.1.0";

/// `@` in `flags` stands for the folder of certificates.
fn serves_the_lag(listener: &str, flags: &str, variables: &[(&str, &str)]) -> Result<()> {
    let folder = Scratch::new()?;
    let program = folder.path().join("kafka_exporter");
    symlink(binary(), &program)?;
    let mut command = Command::new(program);
    command.envs(variables.iter().copied()).args(["--verbosity=2", "--kafka.server", &LAB.address(listener)]);
    let flags = flags.replace('@', &format!("{}/", LAB.certificates.path().display()));
    let watcher = Watcher::start_command(command, None, &Vec::from_iter(flags.split(' ')))?;
    watcher.wait_for(&flags, |metrics| {
        ensure!(metrics.text.contains("kafka_consumergroup_lag_sum{consumergroup=\"billing\",topic=\"orders\"} 60\n"));
        Ok(())
    })?;
    assert_eq!(watcher.get("/healthz")?, (200, "ok".into()));
    assert_keeps_secrets(&watcher.process().log());
    Ok(())
}

#[test]
fn strimzis_arguments_work() -> Result<()> {
    serves_the_lag("mutual", STRIMZI, &[])
}

#[test]
fn its_flags_and_variables_for_sasl_work() -> Result<()> {
    let login = |more: &str| format!("--sasl.enabled --sasl.username=watch --sasl.mechanism={more}");
    let without_own_files = "--tls.enabled --tls.ca-file=@ca.pem --tls.cert-file=@absent --tls.key-file=@absent";
    serves_the_lag("tls_login", &login(&format!("PLAIN {without_own_files}")), &[("SASL_USER_PASSWORD", PASSWORD)])?;
    serves_the_lag("login", &login("scram-sha512 --sasl.password=scram-hunter2"), &[])?;
    let variables = [("SASL_USER_PASSWORD", CLIENT_SECRET), ("SASL_OAUTHBEARER_TOKEN_URL", &LAB.issuer.url)];
    serves_the_lag("login", &login("oauthbearer --sasl.oauthbearer-scopes=kafka"), &variables)?;
    let kerberos = format!(
        "gssapi --sasl.service-name=kafka --sasl.kerberos-auth-type=keytabAuth --sasl.keytab-path={} --sasl.kerberos-config-path={}",
        LAB.kdc.file("watch.keytab"),
        LAB.kdc.file("krb5.conf")
    );
    serves_the_lag("login", &login(&kerberos), &[])
}
