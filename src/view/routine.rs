//! What has been learned of a group, and what a verdict was held against, in words.

use serde::Serialize;

use super::words::{Figure, Seconds};
use crate::model::{HeldAgainst, RecordKind, RoutineReport, Time};

/// A shorter wait between commits is not worth a mention.
const NOTABLE_GAP_SECONDS: u64 = 120;

#[derive(Debug, Serialize)]
pub struct RoutineView {
    pub summary: String,
    pub kind: &'static str,
    pub since: Option<Time>,
    /// Those in which it has kept up.
    pub hours_utc: Vec<u32>,
    pub commit_gap_seconds: Option<Seconds>,
    pub period_seconds: Option<Seconds>,
    pub usual_backlog_seconds: Option<Seconds>,
    pub resumes_at: Option<Time>,
}

impl RoutineView {
    pub(super) fn new(routine: &RoutineReport) -> Self {
        Self {
            summary: summary(routine),
            kind: match routine.record {
                RecordKind::Learning => "learning",
                RecordKind::RoundTheClock => "round_the_clock",
                RecordKind::SomeHours => "some_hours",
                RecordKind::Job => "job",
            },
            since: routine.since,
            hours_utc: (0..24).filter(|hour| routine.hours >> hour & 1 == 1).collect(),
            commit_gap_seconds: Some(Seconds(routine.gap.as_secs_f64())).filter(|gap| gap.0 > 0.0),
            period_seconds: routine.period.map(|period| Seconds(period.as_secs_f64())),
            usual_backlog_seconds: routine.cleared_backlog.map(Seconds),
            resumes_at: routine.resumes_at,
        }
    }
}

fn summary(routine: &RoutineReport) -> String {
    if routine.since.is_none() {
        return "It has not been seen with a member or a new commit, so nothing is known of its routine.".into();
    }
    let kind = match routine.record {
        RecordKind::Learning => "It has yet to run for a day without a pause, or to show a whole week".into(),
        RecordKind::RoundTheClock => "It runs day and night".into(),
        RecordKind::SomeHours => format!("It keeps up {}", spans(routine.hours)),
        RecordKind::Job => "It runs as a job".into(),
    };
    let clauses = [
        Some(kind),
        routine.period.map(|period| format!("it starts about every {}", period.as_time())),
        (routine.gap.as_secs() >= NOTABLE_GAP_SECONDS)
            .then(|| format!("it commits about every {}", routine.gap.as_time())),
        routine.cleared_backlog.map(|age| format!("it has cleared backlogs of {} by itself", age.as_time())),
        routine.resumes_at.map(|time| format!("its present pause should end by {time}")),
    ];
    clauses.into_iter().flatten().collect::<Vec<_>>().join("; ") + "."
}

/// `from 08:00 to 18:00 UTC`, given a bit for each hour.
fn spans(hours: u32) -> String {
    let has = |hour: u32| hours >> (hour % 24) & 1 == 1;
    let span = |from| Some(format!("from {from:02}:00 to {:02}:00", (from..from + 24).find(|&hour| !has(hour))? % 24));
    let spans: Vec<_> = (0..24).filter(|&hour| has(hour) && !has(hour + 23)).filter_map(span).collect();
    if spans.is_empty() { "at all hours, with pauses".into() } else { spans.join(" and ") + " UTC" }
}

pub(super) fn held_against(against: HeldAgainst) -> String {
    match against {
        HeldAgainst::Promise => "The config sets a threshold for it, or expects it.".into(),
        HeldAgainst::ShortRecord => "Its record cannot yet tell whether this is usual, so it only warns.".into(),
        HeldAgainst::FirstWeekend => "This could be its first weekend off, so it only warns until Monday.".into(),
        HeldAgainst::RoundTheClock => "It usually runs day and night.".into(),
        HeldAgainst::UsualHours => "It usually keeps up at this time of day.".into(),
        HeldAgainst::UsualRun => "Its runs usually commit sooner.".into(),
        HeldAgainst::Schedule(time) => format!("By its routine it should have gone on at about {time}."),
        HeldAgainst::NoSchedule => "It runs at no fixed time, so it pages only before a loss.".into(),
        HeldAgainst::UsualBacklog(age) if age < 60.0 => "It usually has no backlog at this time.".into(),
        HeldAgainst::UsualBacklog(age) => format!("Its routine explains a backlog of up to {} now.", age.as_time()),
        HeldAgainst::LosingGround => "It reads more slowly than it used to, or than it has long needed to.".into(),
        HeldAgainst::RanOnce => "It has run on one day only, so it may have been abandoned and does not page.".into(),
        HeldAgainst::Left => "It has left this topic and reads others, so it does not page.".into(),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn hours_are_joined_into_spans_across_midnight() {
        let of = |hours: &[u32]| spans(hours.iter().map(|hour| 1 << hour).sum());
        assert_eq!(of(&[8, 9, 10]), "from 08:00 to 11:00 UTC");
        assert_eq!(of(&[0, 1, 12, 23]), "from 12:00 to 13:00 and from 23:00 to 02:00 UTC");
        assert_eq!(spans((1 << 24) - 1), "at all hours, with pauses");
    }

    #[test]
    fn a_summary_is_one_sentence_of_what_is_known() {
        let period = Some(Duration::from_hours(4));
        let job = RoutineReport { since: Some(Time(0)), record: RecordKind::Job, period, ..Default::default() };
        assert_eq!(summary(&job), "It runs as a job; it starts about every 4h.");
    }
}
