//! The piece for one group.

use serde::{Deserialize, Serialize};

use super::fields::{Fault, Span, stored};
use crate::model::{GroupCondition, Name, Time};

stored! {
    Group {
        group_type: Option<Name>,
        topics: Vec<GroupTopic>,
        rebalances: u64,
        rebalancing: Option<Span>,
        idle_since: Option<Time>,
        has_been_active: bool,
        faults: Vec<Fault<GroupCondition>>,
    }

    GroupTopic {
        topic: Name,
        incarnation: u32,
        cursors: Vec<Option<Cursor>>,
        moved_at: Option<Time>,
        purges: bool,
        outruns_retention: bool,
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
    }

    Judge {
        is_alive: bool,
        approach: Approach,
        cadence: Cadence,
        trend: Vec<TrendSlot>,
        faults: Vec<Fault<GroupCondition>>,
        imminent_since: Option<Time>,
    }

    Cadence {
        seen: Vec<Gap>,
        habits: Vec<Gap>,
    }

    Gap {
        ended: Time,
        seconds: f32,
    }

    TrendSlot {
        opened: Time,
        time: Time,
        lag: u64,
        written: u64,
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
pub enum Approach {
    Newcomer,
    #[default]
    NotYetClose,
    HasBeenClose,
}
