//! For `lagwatch check`: whether each broker can be reached, and what the cluster lets lagwatch see.

use std::collections::BTreeMap;
use std::sync::Arc;

use kafka_protocol::messages::{
    DescribeGroupsRequest, FetchRequest, ListGroupsRequest, ListOffsetsRequest, MetadataRequest, OffsetFetchRequest,
    OffsetForLeaderEpochRequest,
};

use super::denials::CLUSTER;
use super::problem::{Partial, Problem};
use super::{ControllerPoller, OffsetPoller, Poller, SurveyPoller};
use crate::config::ClusterSettings;
use crate::kafka::{Api, Dialer, Link, Stage};
use crate::model::{Address, Collector, Finding, Outcome, Topology};

const FIRST_WITH_RIGHTS: i16 = 8;
const READ: i32 = 1 << 3;

pub struct Visibility {
    pub topics: usize,
    pub groups: usize,
    pub collectors: BTreeMap<Collector, Outcome>,
}

/// Gives the versions that it speaks with the broker, or the stage that failed and why.
pub async fn reach(address: Address, is_advertised: bool, dialer: Arc<Dialer>) -> Result<String, (Stage, String)> {
    let link = &mut Link::new(address, dialer.clone());
    let walk = async {
        let versions = [
            version::<MetadataRequest>(link).await?,
            version::<ListOffsetsRequest>(link).await?,
            version::<ListGroupsRequest>(link).await?,
            version::<DescribeGroupsRequest>(link).await?,
            version::<OffsetFetchRequest>(link).await?,
        ];
        // The first request that needs a login.
        link.send(|_| MetadataRequest::default().with_topics(Some(Vec::new()))).await?;
        let mut answer = Partial::<()>::default();
        answer.accepts("ListGroups", link.send(|_| ListGroupsRequest::default()).await?.error_code, CLUSTER);
        answer.problem.filter(|problem| matches!(problem, Problem::Denied { .. })).map_or(Ok(versions.join(", ")), Err)
    };
    walk.await.map_err(|problem| match &problem {
        Problem::Wire(error) => {
            let diagnosis = dialer.diagnose(error, is_advertised);
            (diagnosis.stage.unwrap_or(Stage::Rights), diagnosis.to_string())
        }
        other => (Stage::Rights, other.to_string()),
    })
}

/// Runs the daemon's own pollers once.
pub async fn visibility(settings: Arc<ClusterSettings>, dialer: Arc<Dialer>, topology: Arc<Topology>) -> Visibility {
    let mut offsets = OffsetPoller::new(settings.clone(), dialer.clone());
    let (mut survey, mut controller) =
        (SurveyPoller::new(settings.clone(), dialer.clone()), ControllerPoller::new(&settings, dialer.clone()));
    let findings =
        tokio::join!(offsets.poll(topology.clone()), survey.poll(topology.clone()), controller.poll(topology.clone()));
    let mut visibility = Visibility { topics: topology.topics.len(), groups: 0, collectors: BTreeMap::new() };
    for finding in <[_; 3]>::from(findings).into_iter().flatten() {
        match finding {
            Finding::Offsets(seen) => {
                visibility.groups = seen.groups.len();
                visibility.collectors.extend(seen.collectors);
            }
            Finding::Survey(survey) => visibility.collectors.extend(survey.collectors),
            Finding::Readings(readings) => visibility.collectors.extend(readings.collectors),
            _ => {}
        }
    }
    // These two are asked only when there is a reason, so versions and rights show whether they would work.
    if let Some(source) = &topology.source {
        let link = &mut Link::new(source.clone(), dialer.clone());
        let epochs = version::<OffsetForLeaderEpochRequest>(link).await.map(drop);
        for (collector, result) in
            [(Collector::LeaderEpochs, epochs), (Collector::Markers, can_read(link, &topology).await)]
        {
            visibility
                .collectors
                .extend(result.err().map(|problem| (collector, problem.outcome(source, &dialer, false))));
        }
    }
    visibility
}

async fn version<R: Api>(link: &mut Link) -> Result<String, Problem> {
    Ok(format!("{} v{}", R::NAME, link.version::<R>().await?))
}

/// Asking Metadata for our rights leaves no line in the audit log.
async fn can_read(link: &mut Link, topology: &Topology) -> Result<(), Problem> {
    link.version::<FetchRequest>().await?;
    if link.version::<MetadataRequest>().await? < FIRST_WITH_RIGHTS {
        return Ok(());
    }
    let answer = link
        .send(|_| MetadataRequest::default().with_topics(None).with_include_topic_authorized_operations(true))
        .await?;
    let unreadable =
        answer.topics.iter().filter(|topic| !topic.is_internal && topic.topic_authorized_operations & READ == 0);
    match unreadable.filter_map(|topic| topology.topic(topic.name.as_ref()?)).next() {
        Some(topic) => Err(Problem::Denied { api: "Fetch", right: format!("Read on the topic {}", topic.name) }),
        None => Ok(()),
    }
}
