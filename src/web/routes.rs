//! Which path gives what.

use std::sync::Arc;

use hyper::body::Incoming;
use hyper::header::{ALLOW, HeaderValue};
use hyper::{Request, StatusCode};

use super::reply::{self, Reply};
use super::{Site, api, metrics, pages};

const RELOAD: &str = "/-/reload";

/// These need no password, since Kubernetes cannot give one from a secret.
pub fn is_health_check(path: &str) -> bool {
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
        "/-/healthy" | "/healthz" => reply::text(StatusCode::OK, "ok"),
        RELOAD => reload(&site).await,
        "/-/ready" => readiness(&site),
        path => {
            let (answer, uri) =
                (if path.starts_with("/api/") { api::answer } else { pages::answer }, request.uri().clone());
            let permit = site.page_permits.clone().acquire_owned().await;
            let work = tokio::task::spawn_blocking(move || (answer(&site, &uri), permit).0);
            work.await.unwrap_or_else(|error| reply::text(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
        }
    }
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
