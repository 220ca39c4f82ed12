//! Stands in for STS, SSO, a container's agent and instance metadata, and for a proxy that lets nothing through.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;
use tiny_http::{Header, Request, Response, Server};

use crate::keys::{Keys, Signed, canonical_query, digest};

pub const FAR_OFF: &str = "2100-01-01T00:00:00Z";
const TOKEN_LIFE: &str = "x-aws-ec2-metadata-token-ttl-seconds";

pub struct Services {
    pub url: String,
    /// The method and target of each request.
    pub asked: Arc<Mutex<Vec<String>>>,
}

impl Services {
    pub fn start() -> Result<Self> {
        let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
        let (url, asked) = (format!("http://{}", server.server_addr()), Arc::<Mutex<Vec<_>>>::default());
        let services = Self { url, asked: asked.clone() };
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                asked.lock().unwrap().push(format!("{} {}", request.method(), request.url()));
                let mut response = answer(&mut request).map(Response::from_string).unwrap_or_else(|error| {
                    println!("{} is refused: {error}", request.url());
                    let body = "<ErrorResponse><Error><Code>AccessDenied</Code><Message>hunter2</Message></Error></ErrorResponse>";
                    Response::from_string(body).with_status_code(403)
                });
                if let Ok(seconds) = header(&request, TOKEN_LIFE) {
                    response.add_header(Header::from_bytes(TOKEN_LIFE, seconds).unwrap());
                }
                let _ = request.respond(response);
            }
        });
        Ok(services)
    }
}

fn header<'a>(request: &'a Request, name: &str) -> Result<&'a str> {
    let found = request.headers().iter().find(|header| header.field.as_str().as_str().eq_ignore_ascii_case(name));
    found.map(|header| header.value.as_str()).with_context(|| format!("no {name}"))
}

fn answer(request: &mut Request) -> Result<String> {
    let is_post = request.method().as_str() == "POST";
    let body = if is_post { std::io::read_to_string(request.as_reader())? } else { String::new() };
    let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
    let form = form_urlencoded::parse(if is_post { &body } else { query }.as_bytes()).into_owned().collect();
    let expect = |name, value| {
        ensure!(header(request, name)? == value, "a wrong {name}");
        Ok(())
    };
    let as_json = |Keys { id, secret, token }| {
        json!({"Code": "Success", "AccessKeyId": id, "SecretAccessKey": secret, "Token": token, "Expiration": FAR_OFF})
            .to_string()
    };
    match (request.method().as_str(), path) {
        ("PUT", "/latest/api/token") => header(request, TOKEN_LIFE).map(|_| "metadata-hunter2".into()),
        ("GET", "/latest/meta-data/iam/security-credentials/") => {
            expect("x-aws-ec2-metadata-token", "metadata-hunter2").map(|()| "node".into())
        }
        ("GET", "/latest/meta-data/iam/security-credentials/node") => {
            expect("x-aws-ec2-metadata-token", "metadata-hunter2").map(|()| as_json(Keys::of("instance")))
        }
        ("GET", "/container") => expect("authorization", "pod-hunter2").map(|()| as_json(Keys::of("container"))),
        ("GET", "/federation/credentials") => {
            expect("x-amz-sso_bearer_token", "sso-hunter2")?;
            ensure!(canonical_query(query) == "account_id=123456789012&role_name=watch", "another role");
            let Keys { id, secret, token } = Keys::of("sso");
            let keys = json!({"accessKeyId": id, "secretAccessKey": secret, "sessionToken": token, "expiration": 4_102_444_800_000_i64});
            Ok(json!({"roleCredentials": keys}).to_string())
        }
        (_, "/") => sts(request, query, &body, &form),
        _ => bail!("nothing is there"),
    }
}

/// The keys of a role belong to `ROLE_as_SESSION_for_CALLER`.
fn sts(request: &Request, query: &str, body: &str, form: &HashMap<String, String>) -> Result<String> {
    let field = |name| form.get(name).map(String::as_str).context(name);
    let (action, role) = (field("Action")?, field("RoleArn")?.rsplit('/').next().unwrap_or_default());
    ensure!(field("Version")? == "2011-06-15" && role != "denied", "it is denied");
    ensure!(role != "guarded" || field("ExternalId")? == "agreed", "a wrong external id");
    let caller = match action {
        "AssumeRole" => caller(request, query, body)?,
        "AssumeRoleWithWebIdentity" if field("WebIdentityToken")? == "web-hunter2" => "web".into(),
        _ => bail!("a wrong action or token"),
    };
    let Keys { id, secret, token } = Keys::of(&format!("{role}_as_{}_for_{caller}", field("RoleSessionName")?));
    Ok(format!(
        r#"<{action}Response xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><{action}Result><Credentials>
        <AccessKeyId>{id}</AccessKeyId><SecretAccessKey>{secret}</SecretAccessKey><SessionToken>{token}</SessionToken>
        <Expiration>{FAR_OFF}</Expiration></Credentials></{action}Result></{action}Response>"#
    ))
}

fn caller(request: &Request, query: &str, body: &str) -> Result<String> {
    let authorization = header(request, "authorization")?;
    let part = |name| authorization.split([' ', ',']).find_map(|part| part.strip_prefix(name)).context(name);
    let names = part("SignedHeaders=")?;
    let lines = names.split(';').map(|name| Ok(format!("{name}:{}\n", header(request, name)?)));
    let (method, headers) = (request.method(), lines.collect::<Result<String>>()?);
    let signed = Signed {
        service: "sts",
        canonical_request: format!("{method}\n/\n{}\n{headers}\n{names}\n{}", canonical_query(query), digest(body)),
        credential: part("Credential=")?,
        time: header(request, "x-amz-date")?,
        token: header(request, "x-amz-security-token").ok(),
        signature: part("Signature=")?,
    };
    signed.owner()
}
