//! The episodes of loss of one group on one topic. Each offset is counted once, above its cursor's `counted_until`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use super::forecast::UnreadLog;
use crate::analysis::context::Context;
use crate::analysis::logs::TopicLogs;
use crate::model::{Cause, Detail, Event, Loss, Name, Offset, ProgressTotals, Time};
use crate::stored;

/// How long `lost` and `reset` hold.
pub const RECENT: Duration = Duration::from_hours(1);

/// On a topic that keeps everything, skipped ranges would gather for ever.
const MAX_SKIPPED: usize = 10_000;
/// An estimate against the limit on size wavers, and each new one is a write to the ledger.
const DEADLINE_TOLERANCE: f64 = 0.1;

#[derive(Debug, Default)]
pub struct Losses {
    /// By partition: deletions under a commit that is still expired.
    deleting: BTreeMap<usize, Episode>,
    /// The skipped ranges, oldest first, for as long as any of one is on disk.
    skipped: Vec<Episode>,
    alarm: Alarm,
    /// By cause, since the last quiet hour.
    recent: [u64; 2],
}

/// When a loss last made `lost` hold.
#[derive(Clone, Copy, Debug, Default)]
enum Alarm {
    #[default]
    Never,
    /// The group has not moved since. A retired group is overtaken partition by partition for days, and alarms once.
    WhileStill(Time),
    BeforeLastMove(Time),
}

#[derive(Debug)]
struct Episode {
    began: Time,
    loss: Loss,
    /// The timestamp of the last record of a skipped range. The log forgets it once every group has passed it.
    stamped: Option<Time>,
}

/// Offsets of one partition that were, or may have been, lost.
pub struct Entry<'a> {
    pub group: &'a Name,
    pub topic: &'a Name,
    pub partition: usize,
    pub cause: Cause,
    pub range: Range<Offset>,
    /// Below this the group may have read them. Absent if there is no telling.
    pub read_until: Option<Offset>,
}

impl Losses {
    /// Counts what lies above `counted_until`. True if that begins an episode.
    pub fn count(
        &mut self,
        entry: &Entry<'_>,
        counted_until: &mut Offset,
        totals: &mut ProgressTotals,
        now: Time,
    ) -> bool {
        let Range { start, end } = entry.range;
        let start = start.max(*counted_until);
        if start >= end {
            return false;
        }
        *counted_until = end;
        let at_most = end.abs_diff(start);
        let at_least = entry.read_until.map_or(0, |read_until| end.abs_diff(read_until.clamp(start, end)));
        if totals.last_loss.is_none_or(|last| now - last >= RECENT) && !self.is_alarmed(now) {
            self.recent = [0; 2];
        }
        for total in [&mut totals.lost, &mut self.recent] {
            total[entry.cause as usize] = total[entry.cause as usize].saturating_add(at_most);
        }
        totals.last_loss = Some(now);

        if let Some(Episode { loss, .. }) =
            self.deleting.get_mut(&entry.partition).filter(|_| entry.cause == Cause::Deleted)
        {
            (loss.to_offset, loss.at_least, loss.at_most) = (end, loss.at_least + at_least, loss.at_most + at_most);
            return false;
        }
        let loss = Loss {
            group: entry.group.clone(),
            topic: entry.topic.clone(),
            partition: entry.partition as i32,
            cause: entry.cause,
            from_offset: start,
            to_offset: end,
            at_least,
            at_most,
            still_on_disk: 0,
            on_disk_until: None,
        };
        let episode = Episode { began: now, loss, stamped: None };
        match entry.cause {
            Cause::Deleted => drop(self.deleting.insert(entry.partition, episode)),
            Cause::Skipped => {
                self.skipped.drain(..(self.skipped.len() + 1).saturating_sub(MAX_SKIPPED));
                self.skipped.push(episode);
            }
        }
        true
    }

    pub fn emit_deleted(&self, partition: usize, context: &mut Context<'_>) {
        context.outbox.events.extend(self.deleting.get(&partition).map(Episode::event));
    }

    pub fn is_deleting(&self, partition: usize) -> bool {
        self.deleting.contains_key(&partition)
    }

    /// The commit is back in the log. True if that ends an episode.
    pub fn close(&mut self, partition: usize) -> bool {
        self.deleting.remove(&partition).is_some()
    }

    /// Emits a skipped range again if more of it has gone, or the time that it has left has changed.
    pub fn follow_skipped(&mut self, logs: &TopicLogs, context: &mut Context<'_>) {
        let moment = context.moment();
        self.skipped.retain_mut(|episode| {
            let loss = &mut episode.loss;
            let Some(log) = logs.partitions.get(loss.partition as usize) else { return false };
            let Some(range) = log.range() else { return true };
            let left =
                loss.to_offset.abs_diff(range.start.clamp(loss.from_offset, loss.to_offset.max(loss.from_offset)));
            let last = logs.retention().map(|retention| UnreadLog {
                log,
                from: loss.to_offset - 1,
                end: range.end,
                retention,
                moment,
            });
            episode.stamped = episode.stamped.or_else(|| last.as_ref()?.stamped());
            // It had been written by the time that it was skipped.
            let deadline = last.and_then(|last| last.deadline(episode.stamped.unwrap_or(episode.began)));
            let until = deadline.unwrap_or(loss.on_disk_until).filter(|_| left > 0);
            let has_changed = match until.zip(loss.on_disk_until) {
                Some((new, old)) => {
                    let [new, old] = [new, old].map(|time| (time - moment.now).as_secs_f64());
                    (new - old).abs() > (old * DEADLINE_TOLERANCE).max(moment.interval.as_secs_f64() * 2.0)
                }
                None => until != loss.on_disk_until,
            };
            if has_changed || left != loss.still_on_disk || episode.began == moment.now {
                (loss.still_on_disk, loss.on_disk_until) = (left, until);
                context.outbox.events.push(episode.event());
            }
            left > 0
        });
    }

    /// For a loss that a step has shown.
    pub fn alarm(&mut self, now: Time) {
        self.alarm = Alarm::BeforeLastMove(now);
    }

    /// For deletion under a commit that stands still.
    pub fn alarm_while_still(&mut self, now: Time) {
        if !matches!(self.alarm, Alarm::WhileStill(_)) {
            self.alarm = Alarm::WhileStill(now);
        }
    }

    /// For a topic that was created again.
    pub fn forget_ranges(&mut self) {
        (self.deleting, self.skipped) = Default::default();
    }

    pub fn group_moved(&mut self) {
        self.alarm = self.alarm.time().map_or(Alarm::Never, Alarm::BeforeLastMove);
    }

    pub fn is_alarmed(&self, now: Time) -> bool {
        self.alarm.time().is_some_and(|time| now - time < RECENT)
    }

    pub fn recent(&self, now: Time) -> Option<[u64; 2]> {
        self.is_alarmed(now).then_some(self.recent)
    }

    pub fn save(&self) -> stored::Losses {
        stored::Losses {
            deleting: self.deleting.values().map(Episode::save).collect(),
            skipped: self.skipped.iter().map(Episode::save).collect(),
            alarmed_at: self.alarm.time(),
            has_stood_since_alarm: matches!(self.alarm, Alarm::WhileStill(_)),
            recent: save_lost(self.recent),
        }
    }

    pub fn restore(stored: stored::Losses, group: &Name, topic: &Name) -> Self {
        let episodes = |episodes: Vec<_>, cause| {
            episodes.into_iter().map(move |episode| Episode::restore(episode, group, topic, cause))
        };
        let alarm = if stored.has_stood_since_alarm { Alarm::WhileStill } else { Alarm::BeforeLastMove };
        Self {
            deleting: episodes(stored.deleting, Cause::Deleted)
                .map(|episode| (episode.loss.partition as usize, episode))
                .collect(),
            skipped: episodes(stored.skipped, Cause::Skipped).collect(),
            alarm: stored.alarmed_at.map_or(Alarm::Never, alarm),
            recent: restore_lost(&stored.recent),
        }
    }
}

impl Episode {
    fn event(&self) -> Event {
        Event { time: self.began, detail: Detail::Loss(self.loss.clone()) }
    }

    fn save(&self) -> stored::Episode {
        let Loss { partition, from_offset, to_offset, at_least, at_most, still_on_disk, on_disk_until, .. } = self.loss;
        stored::Episode {
            began: self.began.0,
            stamped: self.stamped.map(|time| time.0),
            partition,
            from_offset,
            to_offset,
            at_least,
            at_most,
            still_on_disk,
            on_disk_until,
        }
    }

    fn restore(stored: stored::Episode, group: &Name, topic: &Name, cause: Cause) -> Self {
        let stored::Episode {
            began,
            stamped,
            partition,
            from_offset,
            to_offset,
            at_least,
            at_most,
            still_on_disk,
            on_disk_until,
        } = stored;
        let (group, topic) = (group.clone(), topic.clone());
        let loss = Loss {
            group,
            topic,
            partition,
            cause,
            from_offset,
            to_offset,
            at_least,
            at_most,
            still_on_disk,
            on_disk_until,
        };
        Self { began: Time(began), loss, stamped: stamped.map(Time) }
    }
}

impl Alarm {
    fn time(self) -> Option<Time> {
        match self {
            Self::Never => None,
            Self::WhileStill(time) | Self::BeforeLastMove(time) => Some(time),
        }
    }
}

pub fn save_lost([deleted, skipped]: [u64; 2]) -> stored::Lost {
    stored::Lost { deleted, skipped }
}

pub fn restore_lost(stored: &stored::Lost) -> [u64; 2] {
    [stored.deleted, stored.skipped]
}
