//! Which path gives what.

use std::sync::Arc;

use hyper::body::Incoming;
use hyper::header::{ALLOW, HeaderValue};
use hyper::{Request, StatusCode};

use super::reply::{self, Reply};
use super::{Site, api, metrics};

const RELOAD: &str = "/-/reload";

/// These need no password, since Kubernetes cannot give one from a secret.
pub fn is_probe(path: &str) -> bool {
    matches!(path, "/-/healthy" | "/healthz" | "/-/ready")
}

pub async fn answer(site: Arc<Site>, request: Request<Incoming>) -> Reply {
    let allowed = if request.uri().path() == RELOAD { "POST, PUT" } else { "GET, HEAD" };
    if allowed.split(", ").all(|method| method != request.method()) {
        let mut reply = reply::text(StatusCode::METHOD_NOT_ALLOWED, format!("This path takes only {allowed}.\n"));
        reply.headers_mut().insert(ALLOW, HeaderValue::from_static(allowed));
        return reply;
    }
    match request.uri().path() {
        path if path == site.telemetry_path => metrics::scrape(site, request.headers()).await,
        "/" => reply::text(StatusCode::OK, index(&site)),
        "/-/healthy" | "/healthz" => reply::text(StatusCode::OK, "ok"),
        RELOAD => reload(&site).await,
        "/-/ready" => readiness(&site),
        path if path.starts_with("/api/") => api::answer(site, request.uri().clone()).await,
        _ => reply::text(StatusCode::NOT_FOUND, index(&site)),
    }
}

fn index(site: &Site) -> String {
    let version = env!("CARGO_PKG_VERSION");
    format!("lagwatch {version}\n\n{}\n/api/v1/events\n/-/healthy\n/-/ready\n", site.telemetry_path)
}

/// A cluster that is down leaves lagwatch ready: that is when it must be scraped most.
fn readiness(site: &Site) -> Reply {
    match site.reports().iter().find(|report| report.polls == 0) {
        None => reply::text(StatusCode::OK, "ok"),
        Some(_) => reply::text(StatusCode::SERVICE_UNAVAILABLE, "The first poll has not ended.\n"),
    }
}

async fn reload(site: &Site) -> Reply {
    let Some(reload) = &site.reload else {
        return reply::text(
            StatusCode::FORBIDDEN,
            "Reloading over HTTP is off; see --web.enable-reload. SIGHUP always works.\n",
        );
    };
    let (sender, answer) = tokio::sync::oneshot::channel();
    let _ = reload.send(sender).await;
    match answer.await.unwrap_or(Err("lagwatch is stopping".into())) {
        Ok(()) => reply::text(StatusCode::OK, "ok"),
        Err(cause) => reply::text(StatusCode::INTERNAL_SERVER_ERROR, format!("{cause}\n")),
    }
}
