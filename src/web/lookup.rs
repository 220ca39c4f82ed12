//! What a request asks for, the same for the API and for the pages.

use std::sync::Arc;

use hyper::StatusCode;

use super::Site;
use super::query::{Query, Refusal};
use crate::model::{BrokerId, Detail, GroupCondition, Report};
use crate::store::{Entry, Filter};
use crate::view::{self, BrokerView, GroupFilter, Status};

pub const EVENT_PARAMETERS: [&str; 7] = ["cluster", "kind", "group", "topic", "broker", "before", "limit"];

impl Query {
    pub fn reports(&self, site: &Site) -> Result<Vec<Arc<Report>>, Refusal> {
        let mut reports = site.reports();
        let Some(name) = self.text("cluster") else { return Ok(reports) };
        reports.retain(|report| *report.cluster == name);
        if reports.is_empty() { Err(Refusal::not_found(format!("no cluster is named {name:?}"))) } else { Ok(reports) }
    }

    pub fn group_filter(&self, reports: &[Arc<Report>]) -> Result<GroupFilter, Refusal> {
        let group = self.text("group");
        if let Some(name) = group.as_ref().filter(|name| reports.iter().all(|report| report.group(name).is_none())) {
            return Err(Refusal::not_found(format!(
                "there is no group {name:?}; it may have been deleted, or be filtered out"
            )));
        }
        let conditions: Vec<_> = GroupCondition::ALL.iter().map(|condition| condition.name()).collect();
        let (status, condition) = (self.one_of("status", &Status::NAMES)?, self.one_of("condition", &conditions)?);
        Ok(GroupFilter { group, topic: self.text("topic"), search: self.text("search"), status, condition })
    }

    pub fn brokers(&self, reports: &[Arc<Report>]) -> Result<Vec<BrokerView>, Refusal> {
        let (mut brokers, status) = (view::brokers(reports), self.one_of("status", &Status::NAMES)?);
        if let Some(id) = self.number::<BrokerId>("broker")? {
            brokers.retain(|broker| broker.broker == id);
            brokers.first().ok_or_else(|| Refusal::not_found(format!("there is no broker {id}")))?;
        }
        brokers.retain(|broker| status.as_deref().is_none_or(|name| name == broker.standing.status.name()));
        Ok(brokers)
    }

    /// A cluster that is no longer watched can still have events.
    pub fn events(&self, site: &Site, limit: usize) -> Result<Vec<Entry>, Refusal> {
        let (cluster, group, topic) = (self.text("cluster"), self.text("group"), self.text("topic"));
        let (kind, broker, before) =
            (self.one_of("kind", Detail::KINDS)?, self.number("broker")?, self.number("before")?);
        site.store.events(&Filter { cluster, kind, group, topic, broker, before, limit }).map_err(|error| Refusal {
            status: StatusCode::INTERNAL_SERVER_ERROR,
            cause: format!("cannot read the state file: {error}"),
        })
    }
}
