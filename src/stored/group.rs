//! The piece for one group.

use serde::{Deserialize, Serialize};

use super::fields::{Fault, Span, stored};
use super::judge::Judge;
use crate::model::{GroupCondition, Name, Time};

stored! {
    Group {
        group_type: Option<Name>,
        topics: Vec<GroupTopic>,
        rebalances: u64,
        rebalancing: Option<Span>,
        idle_since: Option<Time>,
        has_been_active: bool,
        renews_commits: bool,
        faults: Vec<Fault<GroupCondition>>,
    }

    GroupTopic {
        topic: Name,
        incarnation: u32,
        cursors: Vec<Option<Cursor>>,
        moved_at: Option<Time>,
        gone_since: Option<Time>,
        purged_at: Option<Time>,
        has_purged_again: bool,
        outran_retention_at: Option<Time>,
        trigger: Trigger,
        timer_seconds: f32,
        rests_short_of_end: u8,
        steps_short_of_end: u8,
        account: Account,
        judge: Judge,
    }

    Cursor {
        last_move: Position,
        start: i64,
        end: i64,
        read_at: Time,
        waiting_since: Option<Time>,
        last_gap: f32,
        ordinary_step: f32,
        best_pace: f32,
        has_shown_top_speed: bool,
        reading_time: f32,
        was_deserted: bool,
        is_owned: bool,
        is_beyond_end: bool,
        counted_until: i64,
        pace_from: [Position; 2],
        commitment: Commitment,
        committed_at: Time,
        emptied_at: Option<Time>,
        held: f32,
        last_held: f32,
        has_restarted: bool,
        batch: Batch,
    }

    Batch {
        size: f32,
        small_steps: u8,
        largest_small_step: f32,
        earlier_size: f32,
        earlier_wait: f32,
        was_idle: bool,
        filling_at: Option<Time>,
    }

    Position {
        time: Time,
        commit: i64,
        end: i64,
    }

    Account {
        consumed: u64,
        resets: u64,
        last_reset: Option<(Time, ResetKind)>,
        lost: Lost,
        last_loss: Option<Time>,
        replayed_at: Option<Time>,
        skipped_at: Option<Time>,
        losses: Losses,
    }

    Lost {
        deleted: u64,
        skipped: u64,
    }

    Losses {
        deleting: Vec<Episode>,
        skipped: Vec<Episode>,
        alarmed_at: Option<Time>,
        has_stood_since_alarm: bool,
        recent: Lost,
    }

    Episode {
        /// In milliseconds. It is part of the key of the episode's event.
        began: i64,
        partition: i32,
        from_offset: i64,
        to_offset: i64,
        at_least: u64,
        at_most: u64,
        still_on_disk: u64,
        on_disk_until: Option<Time>,
        /// The timestamp of its last record, in milliseconds.
        stamped: Option<i64>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ResetKind {
    OutOfRange,
    Rewind,
    Truncation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Commitment {
    #[default]
    Committed,
    Remembered,
    Unassigned,
    Assigned,
    Added,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    #[default]
    Unknown,
    Size,
    MaybeTimer,
    Timer,
}
