//! The files, requests, programs and digests that reqsign asks for. Each call blocks, and all share one deadline.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use bytes::Bytes;
use openssl::hash::MessageDigest;
use reqsign_core::crypto::CryptoProvider;
use reqsign_core::{CommandExecute, CommandOutput, Context, Error, FileRead, HttpSend, Result, StaticEnv};
use ureq::Agent;
use ureq::http::{Request, Response};
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};

use super::signature::hmac;
use crate::config::Secret;

const MAX_ANSWER: u64 = 1 << 20;
/// Outside AWS nothing answers at the metadata address, and that should not take the whole deadline.
const LOCAL_CONNECT: Duration = Duration::from_secs(2);
const EXIT_CHECK: Duration = Duration::from_millis(10);

#[derive(Clone, Debug)]
pub struct System {
    deadline: Instant,
    /// reqsign drops the cause of some failures, and quotes whole answers in others.
    failure: Arc<Mutex<Option<String>>>,
}

impl System {
    pub fn new(timeout: Duration) -> Self {
        Self { deadline: Instant::now() + timeout, failure: Arc::default() }
    }

    pub fn context(&self, environment: StaticEnv) -> Context {
        let context = Context::new().with_env(environment).with_crypto(self.clone()).with_file_read(self.clone());
        context.with_http_send(self.clone()).with_command_execute(self.clone())
    }

    /// Why a request or a program failed, in words that hold no secret.
    pub fn take_failure(&self) -> Option<String> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn fail(&self, cause: String) -> Error {
        Error::unexpected(self.failure.lock().unwrap_or_else(PoisonError::into_inner).insert(cause).clone())
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    fn send(&self, request: Request<Bytes>) -> std::result::Result<Response<Bytes>, ureq::Error> {
        let tls = TlsConfig::builder().provider(TlsProvider::NativeTls).root_certs(RootCerts::PlatformVerifier);
        let mut config = Agent::config_builder().tls_config(tls.build()).timeout_global(Some(self.time_left()));
        // Plain HTTP is for the host's own endpoints, whose answers a proxy must not see.
        if request.uri().scheme_str() != Some("https") {
            config = config.proxy(None).timeout_connect(Some(LOCAL_CONNECT));
        }
        let agent = Agent::from(config.http_status_as_error(false).max_redirects(0).build());
        let response =
            if request.method() == "GET" { agent.run(request.map(drop)) } else { agent.run(request.map(Vec::from)) };
        let (head, mut body) = response?.into_parts();
        Ok(Response::from_parts(head, body.with_config().limit(MAX_ANSWER).read_to_vec()?.into()))
    }

    fn run(&self, program: &str, arguments: &[&str]) -> std::io::Result<Vec<u8>> {
        let mut command = Command::new(program);
        // What it says of its errors can hold secrets.
        let mut child =
            command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (pipe, (sender, output)) = (child.stdout.take(), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            let read = pipe.map(|pipe| pipe.take(MAX_ANSWER).read_to_end(&mut bytes)).transpose();
            sender.send(read.map(|_| bytes))
        });
        let output = output.recv_timeout(self.time_left());
        while child.try_wait()?.is_none() && !self.time_left().is_zero() {
            std::thread::sleep(EXIT_CHECK);
        }
        match (child.try_wait()?, output) {
            (Some(status), _) if !status.success() => Err(std::io::Error::other(status.to_string())),
            (Some(_), Ok(output)) => output,
            _ => child.kill().and_then(|()| child.wait()).and(Err(std::io::ErrorKind::TimedOut.into())),
        }
    }
}

impl FileRead for System {
    async fn file_read(&self, path: &str) -> Result<Vec<u8>> {
        Secret::File(path.into()).bytes().map_err(Error::config_invalid)
    }
}

impl HttpSend for System {
    async fn http_send(&self, request: Request<Bytes>) -> Result<Response<Bytes>> {
        let host = request.uri().host().unwrap_or_default().to_owned();
        let response = self.send(request).map_err(|error| self.fail(format!("{host}: {error}")))?;
        if response.status().is_success() {
            return Ok(response);
        }
        // Only STS's code: a message can repeat the token.
        let body = String::from_utf8_lossy(response.body());
        let code = body.split_once("<Code>").and_then(|(_, rest)| rest.split('<').next());
        let code = code.filter(|code| code.len() < 40 && code.chars().all(|c| c.is_ascii_alphabetic()));
        let code = code.map(|code| format!(" with {code}")).unwrap_or_default();
        Err(self.fail(format!("{host} answered {}{code}", response.status())))
    }
}

impl CommandExecute for System {
    async fn command_execute(&self, program: &str, arguments: &[&str]) -> Result<CommandOutput> {
        let stdout = self.run(program, arguments).map_err(|error| self.fail(format!("it failed: {error}")))?;
        // reqsign would quote a value of the wrong type.
        if !serde_json::from_slice::<serde_json::Value>(&stdout).is_ok_and(|answer| answer["Version"] == 1) {
            return Err(self.fail("it printed no JSON with Version 1".into()));
        }
        Ok(CommandOutput { status: 0, stdout, stderr: Vec::new() })
    }
}

impl CryptoProvider for System {
    fn sha1(&self, input: &[u8]) -> Result<[u8; 20]> {
        Ok(openssl::sha::sha1(input))
    }

    fn sha256(&self, input: &[u8]) -> Result<[u8; 32]> {
        Ok(openssl::sha::sha256(input))
    }

    fn hmac_sha1(&self, key: &[u8], input: &[u8]) -> Result<[u8; 20]> {
        sized_hmac(MessageDigest::sha1(), key, input)
    }

    fn hmac_sha256(&self, key: &[u8], input: &[u8]) -> Result<[u8; 32]> {
        sized_hmac(MessageDigest::sha256(), key, input)
    }
}

fn sized_hmac<const N: usize>(digest: MessageDigest, key: &[u8], input: &[u8]) -> Result<[u8; N]> {
    let code = hmac(digest, key, input).ok().and_then(|code| code.try_into().ok());
    code.ok_or_else(|| Error::unexpected("OpenSSL gives no HMAC"))
}
