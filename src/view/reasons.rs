//! A condition's reason, with the figures of a report filled in.

use super::figures::{self, Facts};
use super::sentence::Sentence;
use crate::model::{
    BrokerReport, ClusterCondition, ClusterVerdict, ConditionRow, GroupCondition, GroupReport, LapsedVerdict,
    ProgressReport, Report, Subject, Time,
};

fn say(row: &ConditionRow, facts: Facts<'_>) -> String {
    Sentence::new(row.reason).say(&|name| figures::find(name)?.1.in_report?(&facts))
}

pub fn of_group(
    condition: GroupCondition,
    group: &GroupReport,
    progress: Option<&ProgressReport>,
    report: &Report,
    now: Time,
) -> String {
    let topic = progress.map(|progress| &*progress.topic);
    say(condition.row(), Facts { group: Some(group), progress, topic, now: Some(now), ..Facts::of(report) })
}

pub fn of_cluster(verdict: &ClusterVerdict, report: &Report) -> String {
    match &verdict.subject {
        Subject::Cluster => say(verdict.condition.row(), Facts::of(report)),
        Subject::Topic(topic) => say(verdict.condition.row(), Facts { topic: Some(topic), ..Facts::of(report) }),
        Subject::Broker(id) => {
            report.broker(*id).map(|broker| of_broker(verdict.condition, broker, report)).unwrap_or_default()
        }
    }
}

pub fn of_broker(condition: ClusterCondition, broker: &BrokerReport, report: &Report) -> String {
    say(condition.row(), Facts { broker: Some(broker), ..Facts::of(report) })
}

/// Names the one that was seen last.
pub fn of_lapsed<'a>(lapsed: impl Iterator<Item = &'a LapsedVerdict> + Clone) -> Option<String> {
    let LapsedVerdict { condition, subject, last_seen } = lapsed.clone().max_by_key(|lapsed| lapsed.last_seen)?;
    let place = match subject {
        Subject::Cluster => String::new(),
        Subject::Broker(id) => format!(" on broker {id}"),
        Subject::Topic(topic) => format!(" on {topic}"),
    };
    let others = Some(lapsed.count() - 1).filter(|&count| count > 0).map(|count| format!(" Nor can {count} more."));
    let (name, others) = (condition.name(), others.unwrap_or_default());
    Some(format!("{name}{place}, last seen at {last_seen}, can no longer be checked.{others}"))
}

/// Names the worst.
pub fn of_lapsed_in_group(group: &GroupReport) -> Option<String> {
    let by_topic = group.topics.iter().flat_map(|own| own.lapsed.iter().map(|lapsed| (lapsed, Some(&own.topic))));
    let (condition, topic) = group.lapsed.iter().map(|lapsed| (lapsed, None)).chain(by_topic).min()?;
    let place = topic.map(|topic| format!(" on {topic}")).unwrap_or_default();
    Some(format!("{}{place} was found earlier, and can no longer be checked.", condition.name()))
}

pub fn unreachable(report: &Report) -> String {
    say(ClusterCondition::ClusterUnreachable.row(), Facts::of(report))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::model::{Role, Stall};

    #[test]
    fn a_reason_gives_what_is_known() {
        let (report, group, now) = (Report::default(), GroupReport::default(), Time::now());
        let say = |condition, progress: &ProgressReport| of_group(condition, &group, Some(progress), &report, now);
        let mut progress = ProgressReport { topic: "orders".into(), ..ProgressReport::default() };
        assert_eq!(say(GroupCondition::Behind, &progress), "It is behind on orders.");
        assert_eq!(say(GroupCondition::LossAhead, &progress), "It loses data on orders soon.");
        assert_eq!(say(GroupCondition::Stalled, &progress), "Its commits on orders are overdue.");
        assert_eq!(say(GroupCondition::Reset, &progress), "Its commit on orders is beyond the end of the log.");

        let since = now - Duration::from_mins(20);
        progress.stall = Some(Stall { partition: 3, since, owner: None, is_behind_transaction: true });
        (progress.lag_seconds, progress.catch_up_seconds) = (Some(900.0), Some(f64::INFINITY));
        assert_eq!(say(GroupCondition::Behind, &progress), "It is 15m behind on orders, and is not gaining.");
        assert_eq!(
            say(GroupCondition::Stalled, &progress),
            "Its commit on orders-3 has not moved for 20m. An open transaction holds it back."
        );

        let say = |suspect| {
            let broker = BrokerReport { id: 2, suspect: Some(suspect), ..BrokerReport::default() };
            of_broker(ClusterCondition::PartitionsUnderReplicated, &broker, &report)
        };
        assert_eq!(say(Role::Leader), "Broker 2 has dropped its followers.");
        assert_eq!(say(Role::Follower), "Broker 2 has replicas out of sync.");
    }
}
