//! The piece for one topic.

use super::fields::{Span, stored};
use crate::model::{self, Time};

stored! {
    Topic {
        id: Option<u128>,
        incarnation: u32,
        deleted_at: Option<Time>,
        written: Written,
        settings: Option<TopicSettings>,
        partitions: Vec<Log>,
    }

    Written {
        offsets: u64,
        estimated_bytes: Option<f64>,
    }

    TopicSettings {
        retention_ms: Option<u64>,
        retention_bytes: Option<u64>,
        tiered: bool,
        min_isr: Option<u32>,
    }

    Log {
        end: Option<LogEnd>,
        truncated_at: Option<Time>,
        recent_offsets: f32,
        recent_seconds: f32,
        bytes_per_offset: Option<f32>,
        history: Option<History>,
        unverified: Option<EpochEnd>,
        open_transaction: Option<OpenTransaction>,
    }

    LogEnd {
        offset: i64,
        leader_epoch: Option<i32>,
        time: Time,
    }

    EpochEnd {
        epoch: i32,
        end: i64,
    }

    OpenTransaction {
        offset: i64,
        seen: Span,
    }

    History {
        arrivals: Vec<Arrival>,
        stamps: Vec<Stamp>,
        markers: Vec<MarkerRun>,
        backdated_until: i64,
    }

    Arrival {
        end: i64,
        time: Time,
        error: f32,
    }

    /// Its times are record timestamps, in milliseconds.
    Stamp {
        offset: i64,
        all_older: i64,
        time: Option<i64>,
    }

    MarkerRun {
        from: i64,
        until: i64,
        then_a_record: bool,
        is_growing: bool,
    }
}

impl From<model::Written> for Written {
    fn from(model::Written { offsets, estimated_bytes }: model::Written) -> Self {
        Self { offsets, estimated_bytes }
    }
}

impl From<Written> for model::Written {
    fn from(Written { offsets, estimated_bytes }: Written) -> Self {
        Self { offsets, estimated_bytes }
    }
}
