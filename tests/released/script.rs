//! Five hours in which every kind of event happens, and which end with most conditions holding. The goldens and a
//! fixture were recorded from it, so what happens in those hours must not change.

use std::time::Duration;

use lagwatch::model::{BrokerId, Partition, Retention};

use crate::cluster::{Cluster, Reader, TopicState};

pub const LENGTH: i64 = 5 * 3_600;

pub const CONFIG: &str = "
clusters:
  - {name: prod, bootstrap: 'kafka-1:9092', labels: {tier: business}, canary: {}, produce_delay: {topics: [orders]}}
policies:
  - {match: {group: billing}, labels: {team: pay}}
  - {match: {group: muted}, alerts: false}
expected_groups: [{group: absent}]
";

pub fn beginning() -> Cluster {
    let time = |hours| Retention { time: Some(Duration::from_hours(hours)), bytes: None };
    let size = Retention { time: None, bytes: Some(50_000_000) };
    let topics: [(_, &[&[BrokerId]], _); 6] = [
        ("orders", &[&[1, 2, 3], &[2, 3, 1]], time(2)),
        ("audit", &[&[1, 2]], size),
        ("clicks", &[&[1, 2]], time(6)),
        ("ledger", &[&[4, 1, 2]], Retention::default()),
        ("payments", &[&[1, 2, 4]], time(168)),
        ("scratch", &[&[4]], time(24)),
    ];
    let topics = (1..).zip(topics).map(|(id, (name, replicas, retention))| {
        let partitions = replicas.iter().map(|&replicas| Partition {
            leader: Some(replicas[0]),
            leader_epoch: Some(0),
            replicas: replicas.into(),
            isr: replicas.into(),
        });
        let partitions = partitions.collect();
        (name, TopicState { id, partitions, log: 0..6_000, rate: 10, born: -600, retention, open_transaction: None })
    });
    let living = [
        ("billing", "orders"),
        ("hung", "orders"),
        ("skipper", "orders"),
        ("job", "orders"),
        ("slow", "clicks"),
        ("crawling", "audit"),
        ("rewinder", "clicks"),
        ("jumper", "clicks"),
        ("churning", "clicks"),
        ("blocked", "payments"),
        ("left", "payments"),
        ("muted", "orders"),
        ("a \"quoted\"\\name\n", "ledger"),
    ];
    let living = living.map(|(name, topic)| (name, Reader { topic, commit: 6_000, rate: 1_000, member: Some(0) }));
    let idle =
        ["forgotten", "expiring"].map(|name| (name, Reader { topic: "payments", commit: 9, rate: 0, member: None }));
    Cluster {
        second: 0,
        brokers: vec![1, 2, 3, 4],
        topics: topics.collect(),
        groups: living.into_iter().chain(idle).collect(),
    }
}

pub fn play(cluster: &mut Cluster) {
    cluster.advance();
    play_groups(cluster);
    play_brokers(cluster);
}

fn play_groups(cluster: &mut Cluster) {
    let second = cluster.second;
    let mut set = |name, rate, member| (cluster.group(name).rate, cluster.group(name).member) = (rate, member);
    if second % 1_800 < 60 {
        set("job", 1_000, Some(0))
    } else {
        set("job", 0, None)
    }
    match second {
        600 => {
            set("slow", 2, Some(0));
            set("crawling", 5, Some(0));
            set("skipper", 0, None);
            set("left", 0, None);
            set("muted", 0, None);
        }
        8_400 => set("hung", 0, Some(0)),
        9_000 => set("jumper", 0, None),
        9_500 => cluster.group("jumper").commit = cluster.topic("clicks").log.end,
        9_600 => set("jumper", 1_000, Some(1)),
        12_000 => drop(cluster.groups.remove("forgotten")),
        15_000 => {
            set("blocked", 0, Some(0));
            cluster.topic("payments").open_transaction = Some(cluster.group("blocked").commit);
        }
        16_200 => {
            set("skipper", 1_000, Some(1));
            cluster.group("skipper").commit = cluster.topic("orders").log.end;
        }
        17_000 => cluster.group("rewinder").commit -= 40_000,
        17_100.. => set("churning", 1_000, Some(second / 30)),
        _ => {}
    }
}

fn play_brokers(cluster: &mut Cluster) {
    match cluster.second {
        1_000 => cluster.brokers.retain(|&broker| broker != 3),
        1_100 => cluster.brokers.insert(2, 3),
        2_000 => cluster.topic("audit").partitions[0].replicas.push(3),
        2_200 => cluster.topic("audit").partitions[0].isr.push(3),
        3_000 => {
            let topic = cluster.topic("scratch");
            (topic.id, topic.log, topic.born) = (99, 0..0, 3_000);
        }
        14_000 => cluster.topic("clicks").partitions[0].replicas.push(3),
        16_000 => {
            cluster.brokers.pop();
            let ledger = cluster.topic("ledger");
            (ledger.log.end, ledger.born) = (ledger.log.end - 350, ledger.born + 35);
            let elected = Partition { leader: Some(1), leader_epoch: Some(1), ..ledger.partitions[0].clone() };
            ledger.partitions[0] = Partition { isr: [1].as_slice().into(), ..elected };
            cluster.topic("payments").partitions[0].isr.pop();
            let lone = &mut cluster.topic("scratch").partitions[0];
            (lone.leader, lone.isr) = (None, Default::default());
        }
        second @ 17_000.. => {
            for partition in &mut cluster.topic("orders").partitions {
                partition.isr = partition.replicas.clone();
                partition.isr.retain(|broker| *broker != 3 || (1..100).contains(&(second % 200)));
            }
        }
        _ => {}
    }
}
