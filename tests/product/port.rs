//! lagwatch's own port: TLS, logins and limits.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;

use anyhow::{Result, ensure};
use lagwatch_lab::security::certificates;
use lagwatch_lab::{Watcher, wait};
use openssl::ssl::{SslConnector, SslFiletype, SslMethod};

use crate::fixture::{binary, shared, watch};

fn exchange(mut stream: impl Read + Write, path: &str, headers: &str) -> String {
    let mut answer = Vec::new();
    let _ = write!(stream, "GET {path} HTTP/1.0\r\n{headers}\r\n").and_then(|()| stream.read_to_end(&mut answer));
    String::from_utf8_lossy(&answer).into_owned()
}

/// Empty if the server refuses the connection.
fn get(watcher: &Watcher, folder: &Path, client: Option<&str>, path: &str, login: &str) -> Result<String> {
    let mut connector = SslConnector::builder(SslMethod::tls_client())?;
    connector.set_ca_file(folder.join("ca.pem"))?;
    if let Some(file) = client.map(|name| folder.join(format!("{name}.both.pem"))) {
        connector.set_certificate_file(&file, SslFiletype::PEM)?;
        connector.set_private_key_file(&file, SslFiletype::PEM)?;
    }
    let header = format!("Authorization: Basic {}\r\n", openssl::base64::encode_block(login.as_bytes()));
    let stream = connector.build().connect("127.0.0.1", TcpStream::connect(watcher.address())?);
    Ok(stream.map(|stream| exchange(stream, path, &header)).unwrap_or_default())
}

#[test]
fn the_web_config_asks_for_a_certificate_and_a_password_and_is_read_again() -> Result<()> {
    let ((kafka, _), folder) = (shared()?, certificates(false)?);
    let write_config = |password, more| {
        let config = format!(
            "tls_server_config: {{cert_file: broker.pem, key_file: broker.key, client_ca_file: ca.pem, min_version: TLS12,\n  \
             client_auth_type: RequireAndVerifyClientCert, client_allowed_sans: [client]}}\n\
             http_server_config: {{http2: true, headers: {{X-Frame-Options: deny}}}}\n\
             basic_auth_users: {{prometheus: '{}'}}\n{more}",
            bcrypt::hash(password, 4)?
        );
        folder.write("web.yml", config)
    };
    let file = write_config("first", "")?.display().to_string();
    let watcher = Watcher::start(binary(), Some(&kafka.watching("port")), &["--web.config.file", &file])?;
    let get = |client, path, login| get(&watcher, folder.path(), client, path, login);

    let page = get(Some("client"), "/metrics", "prometheus:first")?;
    assert!(page.contains("lagwatch_up") && page.contains("x-frame-options: deny"), "{page}");
    for login in ["prometheus:wrong", "nobody:first", "no colon"] {
        assert!(get(Some("client"), "/metrics", login)?.starts_with("HTTP/1.0 401"), "{login}");
    }
    assert!(get(Some("client"), "/-/healthy", ":")?.starts_with("HTTP/1.0 200"));
    for client in [None, Some("stranger"), Some("expired"), Some("renewed")] {
        assert_eq!(get(client, "/metrics", "prometheus:first")?, "", "{client:?}");
    }

    write_config("second", "rate_limit: {interval: 1h, burst: 2}")?;
    wait::until("the new password", || {
        ensure!(get(Some("client"), "/metrics", "prometheus:second")?.starts_with("HTTP/1.0 200"), "it is refused");
        Ok(())
    })?;
    assert!(get(Some("client"), "/metrics", "prometheus:first")?.starts_with("HTTP/1.0 401"));
    assert!(get(Some("client"), "/metrics", "prometheus:second")?.starts_with("HTTP/1.0 429"));
    Ok(())
}

#[test]
fn idle_connections_and_huge_headers_do_not_keep_a_scrape_out() -> Result<()> {
    let (kafka, _) = shared()?;
    let watcher = watch(&kafka, "port", "")?;
    let connect = || TcpStream::connect(watcher.address());
    let idle: Vec<_> = (0..300).map(|_| connect()).collect::<Result<_, _>>()?;
    watcher.wait_for_value("up", &[], 1.0)?;
    let huge = exchange(connect()?, "/metrics", &format!("X-Padding: {}\r\n", "x".repeat(70_000)));
    assert!(huge.is_empty() || huge.contains(" 431 "), "{huge}");
    for mut stream in idle {
        stream.set_read_timeout(Some(wait::PATIENCE / 2))?;
        assert_eq!(stream.read(&mut [0])?, 0, "it is closed in the end");
    }
    assert_eq!(watcher.get("/-/reload")?.0, 405);
    Ok(())
}

#[test]
fn the_flags_of_kafka_exporter_secure_the_port_too() -> Result<()> {
    let ((kafka, _), folder) = (shared()?, certificates(false)?);
    let flags = "--metrics.compat=kafka_exporter --server.tls.enabled --server.tls.mutual-auth-enabled \
                 --server.tls.cert-file=@broker.pem --server.tls.key-file=@broker.key --server.tls.ca-file=@ca.pem"
        .replace('@', &format!("{}/", folder.path().display()));
    let watcher = Watcher::start(binary(), Some(&kafka.watching("port")), &Vec::from_iter(flags.split(' ')))?;
    let get = |client| get(&watcher, folder.path(), client, "/metrics", ":");
    assert!(get(Some("client"))?.contains("kafka_exporter_build_info{"));
    assert_eq!((get(None)?, get(Some("stranger"))?), Default::default());
    Ok(())
}
