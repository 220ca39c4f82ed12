//! Every way of connecting, against every kind of listener.

use std::fs;

use anyhow::{Result, ensure};
use kafka_protocol::messages::SaslAuthenticateRequest;
use lagwatch_lab::process::{Scratch, Signal};
use lagwatch_lab::proxy::rewrite;
use lagwatch_lab::security::{CLIENT_SECRET, KEY_PASSWORD, Kdc, PASSWORD, STORE_PASSWORD, token};
use lagwatch_lab::{Watcher, wait};
use openssl::hash::MessageDigest;

use crate::secured::{LAB, assert_keeps_secrets, check, start};

const TLS: &str = "tls: {ca_file: @ca.pem}";
const MUTUAL: &str = "tls: {ca_file: @ca.pem, cert_file: @client.pem, key_file: @client.key}";

fn plain() -> String {
    format!("sasl: {{mechanism: plain, username: watch, password: '{PASSWORD}'}}")
}

fn oauth(secret: &str, scopes: &str) -> String {
    format!(
        "sasl: {{mechanism: oauthbearer, token_url: '{}', client_id: watch, client_secret: {secret}, scopes: [{scopes}]}}",
        LAB.issuer.url
    )
}

#[track_caller]
fn assert_passes(listener: &str, keys: &str) {
    let (failure, text) = check(listener, keys).unwrap();
    assert!(failure.is_none() && text.contains("ok rights the cluster"), "{keys} on {listener}: {text}");
}

#[track_caller]
fn assert_fails(listener: &str, keys: &str, step: &str, hint: &str) {
    let (failure, text) = check(listener, keys).unwrap();
    let is_expected = |line: String| line.starts_with(&format!("FAIL {step} 127.0.0.1:")) && line.contains(hint);
    assert!(failure.is_some_and(is_expected), "{keys} on {listener} should fail at {step} with {hint:?}: {text}");
}

#[test]
fn every_client_mode_on_every_listener_passes_or_names_the_step_and_the_fix() {
    let modes = [String::new(), TLS.into(), MUTUAL.into(), plain(), format!("{TLS}, {}", plain())];
    let [pass, plaintext, tls, certificate, login, no_login] = [
        None,
        Some(("TLS", "turn TLS off")),
        Some(("TLS", "Turn TLS on")),
        Some(("TLS", "needs a client certificate")),
        Some(("SASL", "needs a login")),
        Some(("SASL", "Remove the SASL settings")),
    ];
    for (listener, outcomes) in [
        ("plaintext", [pass, plaintext, plaintext, no_login, plaintext]),
        ("tls", [tls, pass, pass, tls, no_login]),
        ("mutual", [tls, certificate, pass, tls, certificate]),
        ("login", [login, plaintext, plaintext, pass, plaintext]),
        ("tls_login", [tls, login, login, tls, pass]),
    ] {
        for (mode, outcome) in modes.iter().zip(outcomes) {
            match outcome {
                None => assert_passes(listener, mode),
                Some((step, hint)) => assert_fails(listener, mode, step, hint),
            }
        }
    }
}

#[test]
fn each_mistake_is_named_by_the_check_and_by_the_daemon() -> Result<()> {
    let own = |name| format!("tls: {{ca_file: @ca.pem, cert_file: @{name}.both.pem}}");
    let wrong_password = "sasl: {mechanism: scram-sha-512, username: watch, password: wrong-hunter2}";
    let kerberos =
        format!("sasl: {{mechanism: gssapi, keytab: {}, service_name: nobody}}", LAB.kdc.file("watch.keytab"));
    for (listener, keys, step, hint) in [
        ("login", wrong_password, "SASL", "Check the user name and the password"),
        ("login", &oauth("wrong-hunter2", "kafka"), "SASL", "401 Unauthorized with invalid_client"),
        ("login", &oauth(CLIENT_SECRET, "other"), "SASL", "insufficient_scope"),
        (
            "login",
            &format!("sasl: {{mechanism: oauthbearer, token: {}}}", token("kafka", -10)),
            "SASL",
            "invalid_token",
        ),
        ("login", &kerberos, "SASL", "not found in Kerberos database"),
        ("proxied_login", &plain(), "SASL", "only OAUTHBEARER"),
        ("expired", TLS, "TLS", "has expired"),
        ("misnamed", TLS, "TLS", "not valid for the name 127.0.0.1"),
        ("tls", "tls: {ca_file: @other-ca.pem}", "TLS", "is not trusted"),
        ("tls", "tls: {}", "TLS", "is not trusted"),
        ("mutual", &own("expired"), "TLS", "client certificate expired at"),
        ("mutual", &own("stranger"), "TLS", "does not trust the client certificate"),
        ("astray", "", "TCP", "advertised.listeners"),
    ] {
        assert_fails(listener, keys, step, hint);
        let watcher = start(listener, keys)?;
        wait::until(hint, || {
            let log = watcher.process().log();
            ensure!(log.contains(&format!("{step} failed: ")) && log.contains(hint), "{log}");
            Ok(())
        })?;
        assert_keeps_secrets(&(watcher.process().log() + &watcher.scrape()?.text));
    }
    assert_passes("misnamed", "tls: {ca_file: @ca.pem, verify_hostname: false}");
    assert_passes("misnamed", "tls: {ca_file: @ca.pem, server_name: elsewhere.invalid}");
    assert_passes("expired", "tls: {insecure_skip_verify: true}");
    Ok(())
}

#[test]
fn the_files_that_kafkas_tools_and_librdkafka_use_work_as_they_are() -> Result<()> {
    let (folder, here) = (Scratch::new()?, LAB.certificates.path().display().to_string());
    let inline = |name| {
        Ok::<_, anyhow::Error>(fs::read_to_string(LAB.certificates.path().join(name))?.trim().replace('\n', " \\\n  "))
    };
    let stores = |trust, own| {
        format!(
            "ssl.truststore.location=@{trust}\nssl.truststore.password={STORE_PASSWORD}\nssl.keystore.location=@{own}\nssl.keystore.password={STORE_PASSWORD}"
        )
    };
    let jaas = |mechanism, login: &str| {
        format!(
            "ssl.truststore.location=@ca.jks\nsasl.mechanism={mechanism}\nsasl.jaas.config=org.apache.kafka.common.security.{login};"
        )
    };
    let token_file = folder.write("token", token("kafka", 600) + "\n")?;
    let (url, keytab) = (&LAB.issuer.url, LAB.kdc.file("watch.keytab"));
    for (listener, text) in [
        ("mutual", stores("ca.jks", "client.jks") + &format!("\nssl.key.password={KEY_PASSWORD}")),
        (
            "mutual",
            stores("ca.p12", "client.p12")
                + "\nssl.keystore.type=PKCS12\nssl.enabled.protocols=TLSv1.2\nssl.cipher.suites=TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
        ),
        ("mutual", stores("client.legacy.p12", "client.legacy.p12")),
        ("docs", stores("docs.jks", "docs.jks")),
        (
            "mutual",
            format!(
                "ssl.truststore.certificates={}\nssl.keystore.certificate.chain={}\nssl.keystore.key={}\nssl.key.password={KEY_PASSWORD}",
                inline("ca.pem")?,
                inline("client.pem")?,
                inline("client.pkcs8.key")?
            ),
        ),
        (
            "mutual",
            format!(
                "ssl.ca.location=@ca.pem\nssl.certificate.location=@client.pem\nssl.key.location=@client.legacy.key\nssl.key.password={KEY_PASSWORD}"
            ),
        ),
        ("misnamed", "ssl.truststore.location=@ca.pem\nssl.endpoint.identification.algorithm=".into()),
        (
            "tls_login",
            jaas(
                "PLAIN",
                &format!("plain.PlainLoginModule required \\\n  username=\"watch\" \\\n  password=\"{PASSWORD}\""),
            ),
        ),
        (
            "tls_login",
            jaas("SCRAM-SHA-256", "scram.ScramLoginModule required username='watch' password='${env:THE_PASSWORD}'")
                + "\nconfig.providers=env\nconfig.providers.env.class=org.apache.kafka.common.config.provider.EnvVarConfigProvider",
        ),
        (
            "tls_login",
            "ssl.ca.location=@ca.pem\nsasl.mechanisms=SCRAM-SHA-512\nsasl.username=watch\nsasl.password=scram-hunter2"
                .into(),
        ),
        (
            "tls_login",
            jaas(
                "OAUTHBEARER",
                &format!(
                    "oauthbearer.OAuthBearerLoginModule required clientId=watch clientSecret=\"{CLIENT_SECRET}\" scope=kafka extension_logicalCluster=lkc"
                ),
            ) + &format!("\nsasl.oauthbearer.token.endpoint.url={url}"),
        ),
        (
            "tls_login",
            jaas("OAUTHBEARER", "oauthbearer.OAuthBearerLoginModule required")
                + &format!("\nsasl.oauthbearer.token.endpoint.url=file:{}", token_file.display()),
        ),
        (
            "tls_login",
            jaas(
                "GSSAPI",
                &format!("Krb5LoginModule required useKeyTab=true storeKey=true keyTab=\"{keytab}\" principal=watch"),
            ) + "\nsasl.kerberos.service.name=kafka",
        ),
    ] {
        let protocol = if listener == "tls_login" { "SASL_SSL" } else { "SSL" };
        let text = format!("security.protocol={protocol}\nacks=all\n{}\n", text.replace('@', &format!("{here}/")));
        println!("{text}");
        assert_passes(listener, &format!("client_properties: {}", folder.write("client.properties", text)?.display()));
    }
    Ok(())
}

/// Checks the signature as AWS documents it, with the key that `secured::command` sets.
fn is_signed_for_msk(token: &str) -> Option<bool> {
    let padded = format!("{}{}", token.replace('-', "+").replace('_', "/"), "=".repeat(token.len().wrapping_neg() % 4));
    let url = String::from_utf8(openssl::base64::decode_block(&padded).ok()?).ok()?;
    let mut query: Vec<_> = url.strip_prefix("https://kafka.eu-west-1.amazonaws.com/?")?.split('&').collect();
    let value = |name: &str| query.iter().find_map(|&pair| pair.strip_prefix(name)?.strip_prefix('='));
    let (time, signature) = (value("X-Amz-Date")?, value("X-Amz-Signature")?);
    let is_for_connect = value("Action")? == "kafka-cluster%3AConnect" && value("X-Amz-Security-Token").is_some();
    query.retain(|pair| !pair.starts_with("X-Amz-Signature") && !pair.starts_with("User-Agent"));
    query.sort_unstable();

    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let digest = |text: &str| hex(&openssl::sha::sha256(text.as_bytes()));
    let request = format!("GET\n/\n{}\nhost:kafka.eu-west-1.amazonaws.com\n\nhost\n{}", query.join("&"), digest(""));
    let scope = format!("{}/eu-west-1/kafka-cluster/aws4_request", &time[..8]);
    let signed = format!("AWS4-HMAC-SHA256\n{time}\n{scope}\n{}", digest(&request));
    let hmac = |key: Vec<u8>, text: &str| {
        let key = openssl::pkey::PKey::hmac(&key).ok()?;
        openssl::sign::Signer::new(MessageDigest::sha256(), &key).ok()?.sign_oneshot_to_vec(text.as_bytes()).ok()
    };
    Some(
        is_for_connect
            && hex(&scope.split('/').chain([&*signed]).try_fold(b"AWS4aws-hunter2".to_vec(), hmac)?) == signature,
    )
}

#[test]
fn logins_are_renewed_with_no_gap() -> Result<()> {
    // Stands in for MSK: a token with a good signature is swapped for one that the broker takes.
    let as_msk = rewrite::request::<SaslAuthenticateRequest>(|request| {
        let text = String::from_utf8_lossy(&request.auth_bytes).into_owned();
        if text.split(['\x01', ' ']).nth(2).and_then(is_signed_for_msk) == Some(true) {
            request.auth_bytes = format!("n,,\x01auth=Bearer {}\x01\x01", token("kafka", 600)).into();
        }
    });
    LAB.proxy.set(|faults| faults.rewrite_requests = vec![as_msk]);
    let folder = Scratch::new()?;
    let rotate_token =
        || Ok::<_, anyhow::Error>(fs::rename(folder.write("next", token("kafka", 12))?, folder.path().join("token"))?);
    rotate_token()?;
    let logins = [
        ("login", plain()),
        ("login", "sasl: {mechanism: SCRAM-SHA-256, username: watch, password_env: THE_PASSWORD}".into()),
        ("login", oauth(CLIENT_SECRET, "kafka, other")),
        ("login", format!("sasl: {{mechanism: oauthbearer, token_file: {}/token}}", folder.path().display())),
        ("login", format!("sasl: {{mechanism: gssapi, keytab: {}}}", LAB.kdc.file("watch.keytab"))),
        ("login", format!("sasl: {{mechanism: gssapi, ticket_cache: {}}}", LAB.kdc.kinit("renewed")?.display())),
        ("proxied_login", "sasl: {mechanism: aws-msk-iam, region: eu-west-1}".into()),
    ];
    let watchers: Vec<Watcher> = logins.iter().map(|(listener, keys)| start(listener, keys)).collect::<Result<_>>()?;
    for _ in 0..Kdc::TICKET_SECONDS * 2 {
        rotate_token()?;
        watchers[0].after_polls(1)?;
    }
    for (watcher, (_, keys)) in watchers.iter().zip(&logins) {
        let (metrics, log) = (watcher.scrape()?, watcher.process().log());
        assert!(!log.contains("level=warn"), "{keys}: {log}");
        metrics.expect("group_lag_offsets", &[("consumergroup", "billing")], 60.0)?;
        assert!(metrics.value("kafka_requests_total", &[("api", "SaslHandshake")])? > 20.0, "{keys}");
        assert_keeps_secrets(&(log + &metrics.text));
    }
    Ok(())
}

#[test]
fn a_rotated_certificate_is_picked_up_and_its_expiry_shown() -> Result<()> {
    const EXPIRY: &str = "client_certificate_expiry_timestamp_seconds";
    let folder = Scratch::new()?;
    let install = |name: &str| folder.write("own.pem", fs::read(LAB.certificates.path().join(name))?);
    let mut watcher =
        start("mutual", &format!("tls: {{ca_file: @ca.pem, cert_file: {}}}", install("expired.both.pem")?.display()))?;
    let expired = watcher.after_polls(2)?;
    expired.expect("up", &[], 0.0)?;

    install("renewed.both.pem")?;
    let renewed = watcher.wait_for_value("group_lag_offsets", &[("consumergroup", "billing")], 60.0)?;
    assert_eq!(((renewed.value(EXPIRY, &[])? - expired.value(EXPIRY, &[])?) / 86_400.0).round(), 61.0);

    install("client.key")?;
    watcher.after_polls(3)?.expect("up", &[], 1.0)?;
    assert!(watcher.process().log().contains("the old ones stay in force"));
    watcher.stop(Signal::TERM).map(drop)
}
