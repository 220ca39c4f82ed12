//! What the judge remembers of one group on one topic.

use serde::{Deserialize, Serialize};

use super::fields::{Fault, stored};
use crate::model::{GroupCondition, Time};

stored! {
    Judge {
        routine: Routine,
        cadence: Cadence,
        trend: Vec<TrendSlot>,
        lag: Lag,
        life: Life,
        verdicts: Verdicts,
        born: Option<Time>,
        excused_until: Option<Time>,
    }

    Routine {
        record: Record,
        backlogs: Backlogs,
        latest_pauses: Vec<Pause>,
        timetable: Vec<Pause>,
        gap_seconds: [u32; 8],
        hold_week_began: Time,
        hold_seconds: [u32; 2],
        absent_since: Option<Time>,
        idle_since: Option<Time>,
        watched_at: Option<Time>,
        blind_until: Time,
    }

    Record {
        since: Option<Time>,
        last_life: Option<Time>,
        watched_seconds: u64,
        has_come_back: bool,
        unbroken_seconds: u64,
        round_the_clock_at: Option<Time>,
        keeping_up_since: Option<Time>,
        week_began: Time,
        hours_this_week: u32,
        hours_last_week: u32,
    }

    Pause {
        began: Time,
        ended: Time,
        held_seconds: u32,
    }

    Backlogs {
        cleared: Vec<Rise>,
        open: Option<Rise>,
    }

    Rise {
        began: Time,
        peak_seconds: f32,
        was_slower: bool,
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

    Lag {
        has_been_close: bool,
        catch_up: Option<CatchUp>,
        pace_when_close: f32,
        top_speeds: [f32; 2],
        last_age: f32,
    }

    CatchUp {
        since: Time,
        age: f32,
        explained: f32,
        usual: f32,
        follows_pause: bool,
    }

    Life {
        departure: Departure,
        reads_unassigned: bool,
    }

    Verdicts {
        faults: Vec<Fault<GroupCondition>>,
        imminent_since: Option<Time>,
        far_behind_at: Option<Time>,
        is_bound_by_size: bool,
        has_warned: bool,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Departure {
    #[default]
    None,
    Left,
    BeingSuperseded,
    Superseded,
}
