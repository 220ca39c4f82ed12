//! The read-only JSON API. docs/status.md describes it.

use hyper::{StatusCode, Uri};
use serde::Serialize;
use serde_json::{Value, json};

use super::Site;
use super::lookup::EVENT_PARAMETERS;
use super::query::{Query, Refusal};
use super::reply::{self, Reply};
use crate::model::Time;
use crate::view;

pub fn answer(site: &Site, uri: &Uri) -> Reply {
    match route(site, uri, Time::now()) {
        Ok(body) => reply::json(StatusCode::OK, &body),
        Err(Refusal { status, cause }) => reply::json(status, &json!({ "error": cause })),
    }
}

pub fn route(site: &Site, uri: &Uri, now: Time) -> Result<Value, Refusal> {
    let paged = |filters: &[&str]| Query::parse(uri, &[&["cluster", "limit", "offset"], filters].concat());
    match uri.path() {
        "/api/v1/clusters" => {
            let query = paged(&[])?;
            page(&query, "clusters", view::clusters(&query.reports(site)?, now).into_iter(), |view| view)
        }
        "/api/v1/brokers" => {
            let query = paged(&["broker", "status"])?;
            page(&query, "brokers", query.brokers(&query.reports(site)?)?.into_iter(), |view| view)
        }
        "/api/v1/groups" => {
            let query = paged(&["group", "topic", "search", "status", "condition"])?;
            let reports = query.reports(site)?;
            page(&query, "groups", view::groups(&reports, &query.group_filter(&reports)?, now), |view| view())
        }
        "/api/v1/topics" => {
            let query = paged(&["topic", "search"])?;
            let mut topics = view::topics(&query.reports(site)?, query.text("search").as_deref());
            if let Some(name) = query.text("topic") {
                topics.retain(|topic| *topic.topic == name);
                topics.first().ok_or_else(|| Refusal::not_found(format!("there is no topic {name:?}")))?;
            }
            page(&query, "topics", topics.into_iter(), |view| view)
        }
        "/api/v1/events" => {
            let query = Query::parse(uri, &EVENT_PARAMETERS)?;
            Ok(json!({ "events": query.events(site, query.limit()?)? }))
        }
        path => Err(Refusal::not_found(format!(
            "there is no {path}; /api/v1/ has clusters, brokers, groups, topics and events"
        ))),
    }
}

fn page<T, V: Serialize>(
    query: &Query,
    name: &str,
    items: impl ExactSizeIterator<Item = T>,
    view: impl Fn(T) -> V,
) -> Result<Value, Refusal> {
    let (total, offset, limit) = (items.len(), query.number("offset")?.unwrap_or(0usize), query.limit()?);
    let views: Vec<_> = items.skip(offset).take(limit).map(view).collect();
    Ok(json!({ name: views, "total": total, "next_offset": offset.checked_add(limit).filter(|&next| next < total) }))
}
