//! What format 1 had learned of a group counts as its record, so that an upgrade does not silence its pages.

use std::time::Duration;

use crate::model::Time;
use crate::stored;

const WEEK: Duration = Duration::from_hours(7 * 24);
/// A group with a longer cadence pauses, and one with a shorter runs day and night.
const LONGEST_GAP: f32 = 35.0 * 60.0;
const SHORTEST_PAUSE: f32 = 5.0 * 60.0;
const ALL_HOURS: u32 = (1 << 24) - 1;

/// For a group that was alive. `seen_at` is when it was last polled.
pub fn routine(cadence: &stored::Cadence, has_members: bool, moved_at: Option<Time>, seen_at: Time) -> stored::Routine {
    let habit = cadence.habits.first().map_or(0.0, |habit| habit.seconds);
    let pause = |gap: &stored::Gap| stored::Pause {
        began: gap.ended.plus_seconds((-gap.seconds).into()),
        ended: gap.ended,
        // Whether members stay through its pauses shows only in one that is going on.
        held_seconds: if has_members { gap.seconds as u32 } else { 0 },
    };
    let pauses = |from: f32, to: f32| {
        cadence.seen.iter().filter(|gap| (from.max(SHORTEST_PAUSE)..=to).contains(&gap.seconds)).map(pause).collect()
    };
    let runs_round_the_clock = habit <= LONGEST_GAP;
    let last_life = moved_at.filter(|_| !has_members).unwrap_or(seen_at);
    stored::Routine {
        record: stored::Record {
            since: Some(last_life - WEEK),
            last_life: Some(last_life),
            watched_seconds: WEEK.as_secs(),
            has_come_back: true,
            round_the_clock_at: runs_round_the_clock.then_some(last_life),
            week_began: seen_at,
            hours_this_week: if runs_round_the_clock { ALL_HOURS } else { 0 },
            ..Default::default()
        },
        latest_pauses: pauses(habit / 2.0, habit * 2.0),
        timetable: pauses(LONGEST_GAP, f32::MAX),
        gap_seconds: [if runs_round_the_clock { habit as u32 } else { 0 }; 8],
        hold_week_began: seen_at,
        hold_seconds: [0, if runs_round_the_clock { 0 } else { habit as u32 }],
        idle_since: Some(last_life),
        watched_at: Some(seen_at),
        ..Default::default()
    }
}
