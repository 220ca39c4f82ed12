//! DescribeQuorum and DescribeCluster: the real controller and its voters, and the brokers that it has fenced.

use kafka_protocol::ResponseError::{NotController, NotLeaderOrFollower, RequestTimedOut};
use kafka_protocol::messages::describe_quorum_request::{PartitionData, TopicData};
use kafka_protocol::messages::{DescribeClusterRequest, DescribeQuorumRequest};

use super::denials::CLUSTER;
use super::offsets::topic_name;
use super::pool::Job;
use super::problem::{Partial, Problem};
use crate::kafka::{Error, Link};
use crate::model::{BrokerId, Quorum, QuorumAnswer};

const API: &str = "DescribeQuorum";

pub fn read(link: &mut Link, (): ()) -> Job<'_, QuorumAnswer> {
    Box::pin(async {
        let mut answer =
            ask(link).await.unwrap_or_else(|problem| Partial { problem: Some(problem), ..Partial::default() });
        if matches!(
            answer.problem,
            Some(
                Problem::Wire(Error::Timeout { api: API, .. })
                    | Problem::Refused { error: RequestTimedOut | NotLeaderOrFollower | NotController, .. }
            )
        ) {
            answer.value = QuorumAnswer::Silence;
        }
        Ok(answer)
    })
}

async fn ask(link: &mut Link) -> Result<Partial<QuorumAnswer>, Problem> {
    let topic = TopicData::default().with_topic_name(topic_name("__cluster_metadata"));
    let request =
        DescribeQuorumRequest::default().with_topics(vec![topic.with_partitions(vec![PartitionData::default()])]);
    let response = link.send(|_| request.clone()).await?;
    let mut answer = Partial::default();
    if answer.accepts(API, response.error_code, CLUSTER)
        && let Some(log) = response.topics.iter().flat_map(|topic| &topic.partitions).next()
        && answer.accepts(API, log.error_code, CLUSTER)
    {
        let lag = |end: i64| (end >= 0).then(|| log.high_watermark.max(end).abs_diff(end));
        let voters = log.current_voters.iter().map(|voter| (voter.replica_id.0, lag(voter.log_end_offset))).collect();
        answer.value = match log.leader_id.0 {
            ..0 => QuorumAnswer::Silence,
            leader => QuorumAnswer::Leader(Quorum { leader, epoch: log.leader_epoch, voters }),
        };
    }
    Ok(answer)
}

pub fn fenced_brokers(link: &mut Link, (): ()) -> Job<'_, Vec<BrokerId>> {
    Box::pin(async {
        link.require::<DescribeClusterRequest>(2).await?;
        let response = link.send(|_| DescribeClusterRequest::default().with_include_fenced_brokers(true)).await?;
        Problem::check("DescribeCluster", response.error_code)?;
        let fenced = response.brokers.iter().filter(|broker| broker.is_fenced).map(|broker| broker.broker_id.0);
        Ok(Partial { value: fenced.collect(), ..Partial::default() })
    })
}
