//! DescribeConfigs: topics' retention and minimum ISR, and how long the brokers keep commits.

use std::sync::Arc;
use std::time::Duration;

use kafka_protocol::messages::DescribeConfigsRequest;
use kafka_protocol::messages::describe_configs_request::DescribeConfigsResource;
use kafka_protocol::messages::describe_configs_response::DescribeConfigsResult;
use kafka_protocol::protocol::StrBytes;

use super::denials::CLUSTER;
use super::pool::Job;
use super::problem::Partial;
use crate::kafka::Link;
use crate::model::{BrokerId, Retention, TopicSettings, Topology};

const API: &str = "DescribeConfigs";
const TOPIC: i8 = 2;
const BROKER: i8 = 4;
const TOPICS_PER_REQUEST: usize = 2_000;
const TOPIC_KEYS: [&str; 5] =
    ["cleanup.policy", "retention.ms", "retention.bytes", "remote.storage.enable", "min.insync.replicas"];
const OFFSETS_RETENTION: &str = "offsets.retention.minutes";

pub fn of_topics(
    link: &mut Link,
    (topology, topics): (Arc<Topology>, Vec<usize>),
) -> Job<'_, Vec<(usize, TopicSettings)>> {
    Box::pin(async move {
        let mut answer = Partial::<Vec<_>>::default();
        for topics in topics.chunks(TOPICS_PER_REQUEST) {
            let resources = || topics.iter().map(|&topic| resource(TOPIC, &topology.topics[topic].name, &TOPIC_KEYS));
            for result in
                link.send(|_| DescribeConfigsRequest::default().with_resources(resources().collect())).await?.results
            {
                if let Some(topic) = topology.topic_index(&result.resource_name)
                    && answer.accepts(API, result.error_code, &result.resource_name)
                {
                    answer.value.push((topic, settings(&result)));
                }
            }
        }
        Ok(answer)
    })
}

/// A broker answers only for itself.
pub fn offsets_retention(link: &mut Link, broker: BrokerId) -> Job<'_, Option<Duration>> {
    Box::pin(async move {
        let resources = || vec![resource(BROKER, &broker.to_string(), &[OFFSETS_RETENTION])];
        let response = link.send(|_| DescribeConfigsRequest::default().with_resources(resources())).await?;
        let mut answer = Partial::default();
        if let Some(result) = response.results.first().filter(|result| answer.accepts(API, result.error_code, CLUSTER))
        {
            let minutes = value(result, OFFSETS_RETENTION).and_then(|text| text.parse::<u32>().ok());
            answer.value = minutes.map(|minutes| Duration::from_mins(minutes.into()));
        }
        Ok(answer)
    })
}

fn resource(kind: i8, name: &str, keys: &[&'static str]) -> DescribeConfigsResource {
    DescribeConfigsResource::default()
        .with_resource_type(kind)
        .with_resource_name(StrBytes::from_string(name.to_owned()))
        .with_configuration_keys(Some(keys.iter().copied().map(StrBytes::from_static_str).collect()))
}

fn value<'a>(result: &'a DescribeConfigsResult, key: &str) -> Option<&'a str> {
    Some(result.configs.iter().find(|config| config.name.as_str() == key)?.value.as_ref()?.trim())
}

fn settings(result: &DescribeConfigsResult) -> TopicSettings {
    let [policy, time, bytes, tiered, min_isr] = TOPIC_KEYS.map(|key| value(result, key));
    let deletes = policy.is_none_or(|policy| policy.split(',').any(|word| word.trim() == "delete"));
    // A negative limit is none, and so in practice is the largest number, which tools write for "for ever".
    let limit = |text: Option<&str>| text?.parse::<u64>().ok().filter(|&limit| deletes && limit < i64::MAX as u64);
    TopicSettings {
        retention: Retention { time: limit(time).map(Duration::from_millis), bytes: limit(bytes) },
        tiered: tiered.is_some_and(|text| text.eq_ignore_ascii_case("true")),
        min_isr: min_isr.and_then(|text| text.parse().ok()),
    }
}
