//! The episodes of loss of one group on one topic. Each offset is counted once, above its cursor's `counted_until`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use crate::analysis::context::Context;
use crate::model::{Cause, Detail, Event, Loss, Name, Offset, ProgressTotals, Time};
use crate::stored;

/// How long `lost` and `reset` hold.
pub const RECENT: Duration = Duration::from_hours(1);

#[derive(Debug, Default)]
pub struct Losses {
    /// By partition: deletions under a commit that is still expired.
    deleting: BTreeMap<usize, Episode>,
    /// By partition: the skipped range, for as long as any of it is on disk.
    skipped: BTreeMap<usize, Episode>,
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

        let open = if entry.cause == Cause::Deleted { &mut self.deleting } else { &mut self.skipped };
        if let Some(Episode { loss, .. }) = open.get_mut(&entry.partition).filter(|_| entry.cause == Cause::Deleted) {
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
        open.insert(entry.partition, Episode { began: now, loss });
        true
    }

    pub fn emit_deleted(&self, partition: usize, context: &mut Context<'_>) {
        context.outbox.events.extend(self.deleting.get(&partition).map(Episode::event));
    }

    /// The commit is back in the log. True if that ends an episode.
    pub fn close(&mut self, partition: usize) -> bool {
        self.deleting.remove(&partition).is_some()
    }

    /// Emits the skipped range again if more of it has gone. `deadline` is when an offset may be deleted.
    pub fn follow_skipped(
        &mut self,
        partition: usize,
        start: Offset,
        deadline: impl FnOnce(Offset) -> Option<Time>,
        context: &mut Context<'_>,
    ) {
        let Some(episode) = self.skipped.get_mut(&partition) else { return };
        let loss = &mut episode.loss;
        let left = loss.to_offset.abs_diff(start.max(loss.from_offset).min(loss.to_offset));
        if left != loss.still_on_disk {
            loss.still_on_disk = left;
            loss.on_disk_until = deadline(loss.to_offset - 1).or(loss.on_disk_until).filter(|_| left > 0);
            context.outbox.events.push(episode.event());
        }
        if left == 0 {
            self.skipped.remove(&partition);
        }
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
            skipped: self.skipped.values().map(Episode::save).collect(),
            alarmed_at: self.alarm.time(),
            has_stood_since_alarm: matches!(self.alarm, Alarm::WhileStill(_)),
            recent: save_lost(self.recent),
        }
    }

    pub fn restore(stored: stored::Losses, group: &Name, topic: &Name) -> Self {
        let episodes = |episodes: Vec<stored::Episode>, cause| {
            episodes
                .into_iter()
                .map(|episode| (episode.partition as usize, Episode::restore(episode, group, topic, cause)))
                .collect()
        };
        let alarm = if stored.has_stood_since_alarm { Alarm::WhileStill } else { Alarm::BeforeLastMove };
        Self {
            deleting: episodes(stored.deleting, Cause::Deleted),
            skipped: episodes(stored.skipped, Cause::Skipped),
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
        Self { began: Time(began), loss }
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
