//! Which path gives what.

use std::sync::Arc;

use hyper::body::Incoming;
use hyper::header::{ALLOW, HeaderValue};
use hyper::{Method, Request, StatusCode};

use super::reply::{self, Reply};
use super::{Site, api, metrics};

pub async fn answer(site: Arc<Site>, request: Request<Incoming>) -> Reply {
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        let mut reply = reply::text(StatusCode::METHOD_NOT_ALLOWED, "This server only reads: use GET.\n");
        reply.headers_mut().insert(ALLOW, HeaderValue::from_static("GET, HEAD"));
        return reply;
    }
    match request.uri().path() {
        path if path == site.telemetry_path => metrics::scrape(site, request.headers()).await,
        "/" => reply::text(StatusCode::OK, index(&site)),
        "/-/healthy" | "/healthz" => reply::text(StatusCode::OK, "ok"),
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
        Some(report) => reply::text(
            StatusCode::SERVICE_UNAVAILABLE,
            format!("The first poll of {} has not ended.\n", report.cluster),
        ),
    }
}
