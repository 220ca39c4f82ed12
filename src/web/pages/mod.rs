//! The status page: HTML that works without scripts, and loads nothing from outside.

mod pictures;

use std::cmp::Reverse;
use std::collections::HashMap;

use askama::Template;
use hyper::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, HeaderValue};
use hyper::{StatusCode, Uri};

use self::pictures::{Chart, LogBar};
use super::Site;
use super::lookup::EVENT_PARAMETERS;
use super::query::{Query, Refusal};
use super::reply::{self, Reply};
use crate::assets;
use crate::model::{Detail, Time};
use crate::store::Entry;
use crate::view::{self, BrokerView, ClusterView, Figure, GroupView, Status, TopicView};

const ROWS: usize = 100;
/// On a group's or a broker's page.
const RECENT_EVENTS: usize = 10;
/// Of one topic, the furthest behind first.
const PARTITIONS: usize = 48;
const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; \
                      form-action 'self'; base-uri 'none'";

/// What every page has around it.
struct Frame {
    /// The path from this page to the overview. Links are relative, so that they work behind a proxy's prefix.
    root: String,
    now: Time,
    metrics_path: String,
}

impl Frame {
    fn age(&self, time: &Time) -> String {
        (self.now - *time).as_time()
    }
}

#[derive(Template)]
#[template(path = "overview.html")]
struct Overview {
    frame: Frame,
    query: Query,
    clusters: Vec<ClusterView>,
    has_several_clusters: bool,
    is_any_up: bool,
    brokers: Vec<BrokerView>,
    groups: Vec<GroupView>,
    probed: Vec<TopicView>,
    total: usize,
    offset: usize,
}

impl Overview {
    fn has_partial_total(&self) -> bool {
        self.groups.iter().any(|group| group.is_partial && group.lag_offsets.is_some())
    }
}

#[derive(Template)]
#[template(path = "group.html")]
struct GroupPage {
    frame: Frame,
    group: GroupView,
    events: Vec<Entry>,
}

#[derive(Template)]
#[template(path = "broker.html")]
struct BrokerPage {
    frame: Frame,
    broker: BrokerView,
    events: Vec<Entry>,
}

#[derive(Template)]
#[template(path = "events.html")]
struct Timeline {
    frame: Frame,
    query: Query,
    events: Vec<Entry>,
}

#[derive(Template)]
#[template(path = "article.html")]
struct Article {
    frame: Frame,
    title: String,
    /// Trusted: it is made from our own files.
    html: String,
    message: String,
}

pub fn answer(site: &Site, uri: &Uri) -> Reply {
    let file = |kind, contents: &'static str| reply::whole(StatusCode::OK, kind, contents);
    let frame = || {
        let root = format!("./{}", "../".repeat(uri.path().matches('/').count().saturating_sub(1)));
        Frame { root, now: Time::now(), metrics_path: site.telemetry_path.trim_start_matches('/').to_owned() }
    };
    let mut reply = match uri.path() {
        "/static/page.css" => file("text/css", include_str!("static/page.css")),
        "/static/page.js" => file("text/javascript", include_str!("static/page.js")),
        "/static/icon.svg" => file("image/svg+xml", include_str!("static/icon.svg")),
        _ => route(site, uri, frame()).unwrap_or_else(|Refusal { status, cause }| {
            let title = status.canonical_reason().unwrap_or_default().to_owned();
            render(status, &Article { frame: frame(), title, html: String::new(), message: cause })
        }),
    };
    reply.headers_mut().insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    reply.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    reply
}

fn route(site: &Site, uri: &Uri, frame: Frame) -> Result<Reply, Refusal> {
    match uri.path() {
        "/" => overview(site, Query::parse(uri, &["cluster", "search", "status", "offset"])?, frame),
        "/group" => group(site, Query::parse(uri, &["cluster", "group"])?, frame),
        "/broker" => {
            let query = Query::parse(uri, &["cluster", "broker"])?;
            query.required("broker")?;
            let broker = only(query.brokers(&query.reports(site)?)?)?;
            Ok(render(StatusCode::OK, &BrokerPage { frame, broker, events: query.events(site, RECENT_EVENTS)? }))
        }
        "/events" => {
            let query = Query::parse(uri, &EVENT_PARAMETERS[..6])?;
            Ok(render(StatusCode::OK, &Timeline { frame, events: query.events(site, ROWS)?, query }))
        }
        path => {
            let runbook =
                assets::embedded().find(|(own, _)| own.ends_with(".md") && path.strip_prefix('/') == Some(own));
            let (_, text) = runbook.ok_or_else(|| Refusal::not_found(format!("there is no page at {path}")))?;
            let (title, body) = text.trim_start_matches("# ").split_once('\n').unwrap_or_default();
            let mut html = String::new();
            pulldown_cmark::html::push_html(
                &mut html,
                pulldown_cmark::Parser::new_ext(body, pulldown_cmark::Options::ENABLE_TABLES),
            );
            Ok(render(StatusCode::OK, &Article { frame, title: title.to_owned(), html, message: String::new() }))
        }
    }
}

fn overview(site: &Site, query: Query, frame: Frame) -> Result<Reply, Refusal> {
    let (reports, offset) = (query.reports(site)?, query.number("offset")?.unwrap_or(0));
    let (filter, mut brokers) = (query.group_filter(&reports)?, query.brokers(&reports)?);
    if filter.search.is_some() || offset > 0 {
        brokers.clear();
    }
    let groups = view::groups(&reports, &filter, frame.now);
    let (total, groups) = (groups.len(), groups.skip(offset).take(ROWS).map(|view| view()).collect());
    let mut probed = view::topics(&reports, filter.search.as_deref());
    probed.retain(|topic| topic.delay.is_some());
    let is_any_up = reports.iter().any(|report| report.up);
    let (clusters, has_several_clusters) = (view::clusters(&reports, frame.now), site.reports().len() > 1);
    Ok(render(
        StatusCode::OK,
        &Overview { frame, query, clusters, has_several_clusters, is_any_up, brokers, groups, probed, total, offset },
    ))
}

fn group(site: &Site, query: Query, frame: Frame) -> Result<Reply, Refusal> {
    query.required("group")?;
    let reports = query.reports(site)?;
    let mut group =
        only(view::groups(&reports, &query.group_filter(&reports)?, frame.now).map(|view| view()).collect())?;
    let ranked = group.standing.conditions.iter().enumerate().rev();
    let worst_on: HashMap<_, _> = ranked.filter_map(|(rank, verdict)| Some((verdict.topic.as_ref()?, rank))).collect();
    group.topics.sort_by_key(|progress| worst_on.get(&progress.topic).copied().unwrap_or(usize::MAX));
    for progress in group.topics.iter_mut().filter(|progress| progress.partitions.len() > PARTITIONS) {
        progress.partitions.sort_by_key(|partition| Reverse(partition.lag_offsets.unwrap_or(u64::MAX)));
    }
    Ok(render(StatusCode::OK, &GroupPage { frame, group, events: query.events(site, RECENT_EVENTS)? }))
}

fn only<T>(found: Vec<T>) -> Result<T, Refusal> {
    let [one] = found
        .try_into()
        .map_err(|_| Refusal::bad_request("several clusters have it; add the parameter cluster".into()))?;
    Ok(one)
}

fn render(status: StatusCode, page: &impl Template) -> Reply {
    match page.render() {
        Ok(html) => reply::whole(status, "text/html; charset=utf-8", html),
        Err(error) => reply::text(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()),
    }
}
