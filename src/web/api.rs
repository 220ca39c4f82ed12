//! The read-only JSON API.

use std::sync::Arc;

use hyper::{StatusCode, Uri};
use serde_json::{Value, json};

use super::Site;
use super::query::{Query, Refusal};
use super::reply::{self, Reply};
use crate::model::Detail;
use crate::store::Filter;

pub async fn answer(site: Arc<Site>, uri: Uri) -> Reply {
    let work = tokio::task::spawn_blocking(move || match route(&site, &uri) {
        Ok(body) => reply::json(StatusCode::OK, &body),
        Err(Refusal { status, cause }) => reply::json(status, &json!({ "error": cause })),
    });
    work.await
        .unwrap_or_else(|error| reply::json(StatusCode::INTERNAL_SERVER_ERROR, &json!({ "error": error.to_string() })))
}

fn route(site: &Site, uri: &Uri) -> Result<Value, Refusal> {
    match uri.path() {
        "/api/v1/events" => events(site, uri),
        path => Err(Refusal::not_found(format!("there is no {path}; try /api/v1/events"))),
    }
}

fn events(site: &Site, uri: &Uri) -> Result<Value, Refusal> {
    let query = Query::parse(uri, &["cluster", "kind", "group", "topic", "before", "limit"])?;
    let filter = Filter {
        cluster: query.text("cluster"),
        kind: query.one_of("kind", Detail::KINDS)?,
        group: query.text("group"),
        topic: query.text("topic"),
        before: query.number("before")?,
        limit: query.limit()?,
    };
    let cause = |error| format!("cannot read the state file: {error}");
    let events = site
        .store
        .events(&filter)
        .map_err(|error| Refusal { status: StatusCode::INTERNAL_SERVER_ERROR, cause: cause(error) })?;
    Ok(json!({ "events": events }))
}
