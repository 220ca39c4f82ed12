//! OffsetFetch: what groups have committed.

use kafka_protocol::messages::offset_fetch_request::OffsetFetchRequestGroup;
use kafka_protocol::messages::{GroupId, OffsetFetchRequest};

use super::listing::{GROUPS_PER_REQUEST, GroupQuery, Listing};
use super::old_commits;
use super::problem::Partial;
use super::topic_commits::commits_in;
use crate::kafka::Link;
use crate::model::ObservedGroup;

const FIRST_FOR_ALL_TOPICS: i16 = 2;
const FIRST_BATCHED: i16 = 8;

pub async fn fetch(link: &mut Link, query: &GroupQuery, listing: &mut Partial<Listing>) {
    let ids = listing.value.ids::<OffsetFetchRequest>(query, |group| group.group_type != ObservedGroup::SHARE);
    if query.topology.topics.is_empty() {
        // If that is because they are hidden, each commit asked for would be a line in the audit log.
        listing.value.groups.iter_mut().for_each(|group| group.commits = Some(Vec::new()));
        return;
    }
    let Some(version) = listing.version::<OffsetFetchRequest>(link).await else { return };
    match version {
        FIRST_BATCHED.. => {
            for ids in ids.chunks(GROUPS_PER_REQUEST) {
                let Some(response) = listing.ask(link, |_| batched_request(ids)).await else { continue };
                for answer in response.groups {
                    if let Some(group) = listing.answered::<OffsetFetchRequest>(answer.error_code, &answer.group_id) {
                        group.commits = Some(commits_in!(answer, &query.topology));
                    }
                }
            }
        }
        FIRST_FOR_ALL_TOPICS.. => {
            for id in ids {
                let request = |_| OffsetFetchRequest::default().with_group_id(id.clone()).with_topics(None);
                let Some(answer) = listing.ask(link, request).await else { continue };
                if let Some(group) = listing.answered::<OffsetFetchRequest>(answer.error_code, &id) {
                    group.commits = Some(commits_in!(answer, &query.topology));
                }
            }
        }
        _ => old_commits::fetch(link, &ids, query, listing).await,
    }
}

fn batched_request(ids: &[GroupId]) -> OffsetFetchRequest {
    let all_topics = |id: &GroupId| OffsetFetchRequestGroup::default().with_group_id(id.clone()).with_topics(None);
    OffsetFetchRequest::default().with_groups(ids.iter().map(all_topics).collect())
}
