//! A cluster's brokers in format 1.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::shared::{Faults, Written, each, faults, written};
use crate::model::{ClusterCondition, Name, Time};
use crate::stored;

pub type Cluster =
    ((BTreeMap<i32, Broker>,), Faults<(ClusterCondition, Subject)>, (Vec<Outage>,), Moves, Disks, Unclean);
type Broker = (Option<(i32, (String, u16), Option<String>)>, bool, (u64, u64, u64, u64, u64, Written), Option<Time>);
type Outage = ((Option<i32>, i32), Time, Option<Time>, (i32, Role), Basis);
type Moves = (BTreeMap<(Name, usize), Vec<i32>>, Option<(u64, Time, Option<f64>, (u64, Time))>);
type Disks = (BTreeMap<(i32, String), Vec<(Time, u64)>>,);
type Unclean = (u64, u64, BTreeMap<Name, (Time, u64)>);

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Subject {
    Cluster,
    Broker(i32),
    Topic(Name),
}

#[derive(PartialEq, Deserialize)]
pub enum Role {
    Leader,
    Follower,
}

#[derive(Deserialize)]
pub enum Basis {
    Guess,
    Pattern,
    FollowerWasDown,
}

pub fn cluster(
    ((brokers,), held, (outages,), old_moves, (disks,), (elections, lost, recent)): Cluster,
) -> stored::Cluster {
    let recent = each(recent, |(topic, (latest, lost))| stored::UncleanTopic { topic, latest, lost });
    let sample = |(time, free)| stored::DiskSample { time, free };
    stored::Cluster {
        brokers: each(brokers, broker),
        faults: faults(held, fault),
        outages: each(outages, outage),
        moves: moves(old_moves),
        disks: each(disks, |((broker, path), samples)| stored::Disk { broker, path, samples: each(samples, sample) }),
        unclean: stored::Unclean { elections, lost, recent },
        shortages: Vec::new(),
    }
}

fn broker((id, (registration, up, totals, out_of_sync_since)): (i32, Broker)) -> stored::Broker {
    let (follower_shrinks, follower_expands, leader_shrinks, leader_expands, leader_changes, total) = totals;
    stored::Broker {
        id,
        registration: registration.map(|(_, (host, port), rack)| stored::Registration { host, port, rack }),
        up,
        follower_shrinks,
        follower_expands,
        leader_shrinks,
        leader_expands,
        leader_changes,
        written: written(total),
        out_of_sync_since,
    }
}

fn fault((condition, subject): (ClusterCondition, Subject)) -> stored::ClusterFault {
    let (broker, topic) = match subject {
        Subject::Cluster => (None, None),
        Subject::Broker(id) => (Some(id), None),
        Subject::Topic(name) => (None, Some(name)),
    };
    stored::ClusterFault { condition, broker, topic }
}

fn outage(((leader, follower), began, ended, (suspect, role), basis): Outage) -> stored::Outage {
    let basis = match basis {
        Basis::Guess => stored::Basis::Guess,
        Basis::Pattern => stored::Basis::Pattern,
        Basis::FollowerWasDown => stored::Basis::FollowerWasDown,
    };
    let (suspect_is_leader, onset) = (role == Role::Leader, stored::Onset::default());
    stored::Outage { leader, follower, began, ended, suspect, suspect_is_leader, basis, onset }
}

fn moves((adding, remainder): Moves) -> stored::Moves {
    stored::Moves {
        adding: each(adding, |((topic, partition), brokers)| stored::Move { topic, partition, brokers }),
        remainder: remainder.map(|(bytes, measured_at, rate, (least_bytes, least_at))| stored::Remainder {
            bytes,
            measured_at,
            rate,
            least_bytes,
            least_at,
        }),
    }
}
