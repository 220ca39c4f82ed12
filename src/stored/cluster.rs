//! The piece for a cluster's brokers.

use serde::{Deserialize, Serialize};

use super::fields::{Fault, stored};
use super::topic::Written;
use crate::model::{ClusterCondition, Name, Time};

stored! {
    Cluster {
        brokers: Vec<Broker>,
        faults: Vec<Fault<ClusterFault>>,
        outages: Vec<Outage>,
        moves: Moves,
        disks: Vec<Disk>,
        unclean: Unclean,
        shortages: Vec<Shortage>,
    }

    Shortage {
        topic: Name,
        ends: u64,
        is_written: bool,
    }

    Broker {
        id: i32,
        registration: Option<Registration>,
        up: bool,
        follower_shrinks: u64,
        follower_expands: u64,
        leader_shrinks: u64,
        leader_expands: u64,
        leader_changes: u64,
        written: Written,
        out_of_sync_since: Option<Time>,
    }

    Registration {
        host: String,
        port: u16,
        rack: Option<String>,
    }

    Outage {
        leader: Option<i32>,
        follower: i32,
        began: Time,
        ended: Option<Time>,
        suspect: i32,
        suspect_is_leader: bool,
        basis: Basis,
        onset: Onset,
    }

    Moves {
        adding: Vec<Move>,
        remainder: Option<Remainder>,
    }

    Move {
        topic: Name,
        partition: usize,
        brokers: Vec<i32>,
    }

    Remainder {
        bytes: u64,
        measured_at: Time,
        rate: Option<f64>,
        least_bytes: u64,
        least_at: Time,
    }

    Disk {
        broker: i32,
        path: String,
        samples: Vec<DiskSample>,
    }

    DiskSample {
        time: Time,
        free: u64,
    }

    Unclean {
        elections: u64,
        lost: u64,
        recent: Vec<UncleanTopic>,
    }

    UncleanTopic {
        topic: Name,
        latest: Time,
        lost: u64,
    }
}

/// With neither a broker nor a topic, it is about the cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClusterFault {
    pub condition: ClusterCondition,
    pub broker: Option<i32>,
    pub topic: Option<Name>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    #[default]
    Guess,
    Pattern,
    FollowerWasDown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Onset {
    #[default]
    Dropped,
    Election,
    Inherited,
}
