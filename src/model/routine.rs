//! What has been learned of a group on a topic, and what a verdict was held against.

use std::time::Duration;

use super::Time;

#[derive(Clone, Copy, Debug, Default)]
pub struct RoutineReport {
    /// When it was first seen alive.
    pub since: Option<Time>,
    pub record: RecordKind,
    /// A bit for each hour of the day, in UTC, at which it keeps up.
    pub hours: u32,
    /// How long it stands between two moves of one run.
    pub gap: Duration,
    /// From one run to the next.
    pub period: Option<Duration>,
    /// The age, in seconds, of backlogs that it has cleared by itself.
    pub cleared_backlog: Option<f64>,
    /// When the pause that it is in usually ends.
    pub resumes_at: Option<Time>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum RecordKind {
    /// It has neither run day and night for a day, nor shown its week.
    #[default]
    Learning,
    RoundTheClock,
    SomeHours,
    Job,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HeldAgainst {
    /// A threshold that the user set, or `expected_groups`.
    Promise,
    ShortRecord,
    FirstWeekend,
    RoundTheClock,
    UsualHours,
    /// How long a job's run takes.
    UsualRun,
    /// When it usually runs again.
    Schedule(Time),
    /// It runs now and then, and nothing says that it should now.
    NoSchedule,
    /// The age, in seconds, that its routine explains.
    UsualBacklog(f64),
    LosingGround,
    RanOnce,
    Left,
}
