//! Each condition in a sentence or two, with its figures. A figure that is unknown drops its part.

use super::Figure;
use crate::model::{
    BrokerReport, ClusterCondition, ClusterVerdict, GroupCondition, GroupReport, Limit, ProgressReport, Report, Role,
    Subject, Time, TopicReport,
};

fn part<T>(figure: Option<T>, words: impl FnOnce(T) -> String) -> String {
    figure.map(words).unwrap_or_default()
}

pub fn of_group(condition: GroupCondition, group: &GroupReport, now: Time) -> String {
    match condition {
        GroupCondition::Missing => "It is expected, and the cluster does not have it.".into(),
        GroupCondition::Rebalancing => {
            format!("It cannot settle, and has rebalanced {} times.", group.rebalances.as_count())
        }
        _ => format!(
            "It is idle, and the broker will drop its commits{}.",
            part(group.offsets_expire, |time| format!(" within {}", (time - now).as_time()))
        ),
    }
}

pub fn of_progress(condition: GroupCondition, progress: &ProgressReport, report: &Report, now: Time) -> String {
    use GroupCondition::*;
    let topic = &progress.topic;
    let reads = part(progress.read_rate, |rate| format!(" It reads {}", rate.as_rate()));
    let pace = |other: Option<f64>, verb| {
        part(progress.read_rate.and(other), |rate| format!("{reads} and {verb} {}.", rate.as_rate()))
    };
    match condition {
        Lost => {
            let [deleted, skipped] = progress.recently_lost.unwrap_or(progress.totals.lost);
            let amount = deleted.saturating_add(skipped).as_count();
            format!(
                "It lost up to {amount} offsets of {topic}: {} deleted, {} skipped.",
                deleted.as_count(),
                skipped.as_count()
            )
        }
        LossAhead | LossImminent => {
            let forecast = progress.forecast;
            let left = forecast
                .map(|forecast| forecast.time_to_loss.filter(|time| time.is_finite()).unwrap_or(forecast.headroom));
            let limit =
                forecast.zip(report.log(topic).and_then(|log| log.retention)).map(
                    |(forecast, retention)| match forecast.limit {
                        Limit::Time => format!(" (retention.ms is {})", retention.time.as_time()),
                        Limit::Size => format!(" (retention.bytes is {})", retention.bytes.as_size()),
                    },
                );
            let when = left.map_or("soon".into(), |left| {
                if left < 1.0 { "at any moment".into() } else { format!("in about {}", left.as_time()) }
            });
            let needs = pace(forecast.and_then(|forecast| forecast.required_rate), "needs");
            format!("It loses data on {topic} {when}{}.{needs}", limit.unwrap_or_default())
        }
        Stalled | Stopped => {
            let Some(stall) = &progress.stall else { return format!("Its commits on {topic} are overdue.") };
            let why = match &stall.owner {
                _ if stall.is_behind_transaction => "An open transaction holds it back".into(),
                Some(owner) => format!("The member is {} on {}", owner.client_id(), owner.host()),
                None => "No member is assigned".into(),
            };
            format!(
                "Its commit on {topic}-{} has not moved for {}. {why}.",
                stall.partition,
                (now - stall.since).as_time()
            )
        }
        Behind | FarBehind => {
            let catch_up = progress.catch_up_seconds.filter(|&time| time > 0.0).map(|time| match time.is_finite() {
                true => format!(", and catches up in about {}", time.as_time()),
                false => ", and is not gaining".into(),
            });
            format!(
                "It is {}behind on {topic}{}.",
                part(progress.lag_seconds, |lag| lag.as_time() + " "),
                catch_up.unwrap_or_default()
            )
        }
        Growing => format!("Its lag on {topic} keeps growing.{}", pace(progress.write_rate, "the topic gets")),
        Reset => match progress.totals.last_reset {
            Some((time, kind)) => format!(
                "Its commit on {topic} was reset {} ago ({}).",
                (now - time).as_time(),
                kind.name().replace('_', " ")
            ),
            None => format!("Its commit on {topic} is beyond the end of the log."),
        },
        _ => format!("It has never been seen to read {topic}."),
    }
}

pub fn of_cluster(verdict: &ClusterVerdict, report: &Report) -> String {
    use ClusterCondition::*;
    let partitions = |count: fn(&TopicReport) -> u32, fault: &str| {
        let total: u32 = report.topics.iter().map(count).sum();
        let worst = report.topics.iter().filter(|topic| count(topic) > 0).max_by_key(|topic| count(topic));
        let suspects: Vec<_> = report
            .brokers
            .iter()
            .filter(|broker| broker.suspect.is_some())
            .map(|broker| broker.id.to_string())
            .collect();
        let suspects = part(suspects.first(), |_| format!(" Look at broker {}.", suspects.join(", ")));
        format!(
            "Partitions {fault}{}.{suspects}",
            part(worst, |worst| format!(": {}, with {} in {}", total.as_count(), count(worst), worst.name))
        )
    };
    match (verdict.condition, &verdict.subject) {
        (ClusterUnreachable, _) => unreachable(report),
        (PartitionsOffline, _) => partitions(|topic| topic.offline, "without a leader"),
        (PartitionsUnderMinIsr, _) => partitions(|topic| topic.under_min_isr.unwrap_or(0), "below their minimum ISR"),
        (PartitionsOnLastReplica, _) => partitions(|topic| topic.on_last_replica, "on their last replica"),
        (UncleanElection, _) => {
            let lost = report.unclean.recently_lost.iter().map(|(_, lost)| *lost).fold(0, u64::saturating_add);
            format!("An unclean election lost at least {} acknowledged offsets.", lost.as_count())
        }
        (QuorumLeaderless, _) => "No controller is active, so no failed broker can be replaced.".into(),
        (ReassignmentStuck, _) => {
            let left = report.reassignments.and_then(|moves| moves.remaining_bytes);
            format!(
                "A reassignment makes no progress{}.",
                part(left, |bytes| format!(", with {} left", bytes.as_size()))
            )
        }
        (ProducerDelayed, Subject::Topic(topic)) => {
            let delay = report.produce_delays.get(topic).and_then(|probe| probe.delay.median());
            format!(
                "Records of {topic} wait {}before they reach the broker. Look at the producer's linger.ms.",
                part(delay, |delay| delay.as_delay() + " ")
            )
        }
        (_, Subject::Topic(topic)) => {
            let open = report.log(topic).and_then(|log| log.open_transaction);
            format!(
                "A transaction on {topic} has stayed open{}.",
                part(open, |time| format!(" for at least {}", time.as_time()))
            )
        }
        (condition, Subject::Broker(id)) => {
            report.broker(*id).map(|broker| of_broker(condition, broker)).unwrap_or_default()
        }
        (condition, Subject::Cluster) => condition.name().into(),
    }
}

pub fn unreachable(report: &Report) -> String {
    let cause = report.collectors.get(&crate::model::Collector::Metadata).and_then(|outcome| outcome.cause());
    cause.map_or("It has not been reached yet.".into(), |cause| format!("No broker answers. {cause}."))
}

pub fn of_broker(condition: ClusterCondition, broker: &BrokerReport) -> String {
    use ClusterCondition::*;
    let (id, status) = (broker.id, broker.status);
    let is_leader = broker.suspect == Some(Role::Leader);
    match condition {
        BrokerDown => format!(
            "Broker {id} is down{}.",
            part(status, |status| format!(", with {} replicas", status.replicas.as_count()))
        ),
        PartitionsUnderReplicated if is_leader => {
            format!(
                "Broker {id} has dropped its followers{}.",
                part(status, |status| format!(" from {} partitions", status.under_replicated_partitions.as_count()))
            )
        }
        PartitionsUnderReplicated => {
            let count = part(status, |status| status.out_of_sync_replicas.as_count() + " ");
            format!(
                "Broker {id} has {count}replicas out of sync{}.",
                part(broker.follower_lag, |lag| format!(", {} offsets behind", lag.as_count()))
            )
        }
        IsrFlapping if is_leader => format!("Broker {id} keeps dropping its followers: {} dips.", broker.recent_dips),
        IsrFlapping => format!("Broker {id} keeps falling out of sync: {} dips.", broker.recent_dips),
        CanaryFailing => format!("The canary cannot write through broker {id}, or read back."),
        BrokerSlow => format!("Requests wait in the queue of broker {id}."),
        BrokerMetadataStuck => format!("Broker {id} no longer follows the controller, and gives clients an old view."),
        LogDirOffline => {
            format!(
                "Broker {id} has lost a log directory{}.",
                part(broker.disks.iter().find(|disk| disk.offline), |disk| format!(", {}", disk.path))
            )
        }
        _ => {
            let fullest =
                broker.disks.iter().filter_map(|disk| Some((disk, disk.space?))).min_by_key(|(_, space)| space.free);
            let figures = part(fullest, |(disk, space)| {
                let full = part(disk.time_to_full.filter(|time| time.is_finite()), |time| {
                    format!(", and is full in about {}", time.as_time())
                });
                format!(": {} has {} free{full}", disk.path, space.free.as_size())
            });
            format!("A disk of broker {id} is filling{figures}.")
        }
    }
}
