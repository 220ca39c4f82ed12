//! From what one poll shows to the conditions of one group on one topic.

use std::convert::identity;
use std::time::Duration;

use super::faults::Faults;
use super::lag::Case;
use super::life::Standing;
use super::limits::{PAGES_FOR, unless_hidden};
use super::loss::{LossSigns, USED_TO_PAGE, USED_TO_WARN};
use super::progress::TopicProgress;
use super::routine::{HOUR, Kind};
use super::waits::WaitSigns;
use crate::model::GroupCondition::{self, *};
use crate::model::{GroupVerdict, HeldAgainst, Time};
use crate::stored;

/// Records can outlive their deadline by days, and a retired group must not page for all of them.
const RETIRED_PAGES_FOR: Duration = Duration::from_hours(3);

#[derive(Debug, Default)]
pub struct Verdicts {
    pub faults: Faults<GroupCondition>,
    imminent_since: Option<Time>,
    /// When it first paged for lag, since the group was last alive.
    far_behind_at: Option<Time>,
    /// Whether the latest forecast condition came from the limit on size.
    is_bound_by_size: bool,
    /// Whether it has warned since the group was last alive.
    pub has_warned: bool,
}

pub struct Signs<'a> {
    pub progress: &'a TopicProgress<'a>,
    pub standing: Standing,
    pub waits: &'a WaitSigns,
    pub lag: Case<'a>,
    pub loss: LossSigns,
    pub is_growing: Option<bool>,
    /// Whether some partition could not be read.
    pub is_hidden: bool,
    /// Whether it has only just begun on the topic. It may be replaying all of it, or be someone's quick look.
    pub is_warming_up: bool,
    /// Whether it has left a topic that a policy names.
    pub has_left_named_topic: bool,
    /// Whether it has stopped, and this poll cannot tell if another group has taken over.
    pub may_have_successor: bool,
}

impl Verdicts {
    pub fn judge(&mut self, signs: &Signs<'_>) -> Vec<GroupVerdict> {
        let Case { limits, now, .. } = signs.lag;
        self.is_bound_by_size = signs.loss.limit.map_or(self.is_bound_by_size, |limit| limit == 1);
        self.imminent_since.take_if(|_| signs.standing == Standing::Alive);
        self.imminent_since = self.imminent_since.or(signs.loss.imminent.then_some(now));
        for &condition in GroupCondition::ALL {
            let present = self.is_present(condition, signs);
            self.faults.observe_lingering(condition, present, self.linger(condition, signs), now);
        }
        if signs.progress.is_reachable {
            self.faults.lapse(limits.interval, now)
        } else {
            self.faults.interrupt()
        }
        self.far_behind_at = self.far_behind_at.or(self.faults.holds(&FarBehind).then_some(now));
        self.far_behind_at.take_if(|_| signs.standing == Standing::Alive);
        let warns = self.faults.holds(&Stopped) || self.faults.holds(&LossAhead);
        self.has_warned = signs.standing != Standing::Alive && (self.has_warned || warns);
        let verdict = |(&condition, since)| GroupVerdict { condition, since, against: signs.held_against(condition) };
        self.faults.verdicts().map(verdict).collect()
    }

    /// The test of each condition. Absent if it cannot be told.
    fn is_present(&self, condition: GroupCondition, signs: &Signs<'_>) -> Option<bool> {
        let Signs { progress, standing, waits, ref lag, ref loss, .. } = *signs;
        let already = self.faults.holds(&condition);
        let of_waits =
            |present| if standing.may_warn() { unless_hidden(present, signs.is_hidden) } else { Some(false) };
        let judges_lag = standing.may_warn() && standing != Standing::Left && !signs.is_warming_up;
        let of_loss = |allowed: bool, present| match allowed && !signs.is_too_late() && !signs.keeps_no_position() {
            true => unless_hidden(present, loss.is_hidden[usize::from(self.is_bound_by_size)]),
            false => Some(false),
        };
        // A page is not taken back because the group has now stopped altogether.
        let may_page = standing.may_page() || (standing == Standing::RanOnce && already);
        match condition {
            Dormant => Some(standing == Standing::Dormant),
            Superseded => Some(standing == Standing::Superseded),
            Reset => Some(progress.was_reset),
            Stalled => of_waits(self.is_stalled(waits)),
            PossiblyStalled => of_waits(waits.stalled.is_some() && !self.is_stalled(waits)),
            // It is not over until the new member has moved.
            Stopped => of_waits(waits.stopped.is_some() || (already && waits.is_starting)),
            Uncommitted => of_waits(waits.is_left_out && standing.may_page()),
            Behind | FarBehind | Growing if !judges_lag => Some(false),
            Behind => lag.is_behind(already),
            FarBehind => self.is_far_behind(signs),
            Growing if lag.limits.policy.promises.trend || lag.is_unusual() => signs.is_growing,
            Growing => unless_hidden(false, lag.ages.is_hidden),
            // What was abandoned warns once.
            LossAhead => of_loss(
                may_page || standing == Standing::Dormant || (standing == Standing::RanOnce && waits.stopped.is_none()),
                loss.ahead,
            ),
            LossImminent => of_loss(may_page && !self.has_paged_enough(signs), loss.imminent),
            Lost => Some(progress.has_lost && may_page && !signs.keeps_no_position()),
            // These are about the group as a whole.
            Missing | Rebalancing | OffsetsExpiring => Some(false),
        }
    }

    /// A pace wavers from one window to the next, so a forecast lingers. The share of a limit that is used does not.
    fn linger(&self, condition: GroupCondition, Signs { loss, lag, standing, .. }: &Signs<'_>) -> Duration {
        let needs_used =
            [(LossAhead, USED_TO_WARN), (LossImminent, USED_TO_PAGE)].into_iter().find(|(own, _)| *own == condition);
        let lingers = *standing == Standing::Alive && needs_used.is_some_and(|(_, used)| loss.used >= used);
        if lingers { lag.limits.timescale.window.min(HOUR) / 2 } else { Duration::ZERO }
    }

    fn is_stalled(&self, waits: &WaitSigns) -> bool {
        waits.stalled.is_some_and(|(_, overdue)| overdue.pages || self.faults.holds(&Stalled))
    }

    fn is_far_behind(&self, signs: &Signs<'_>) -> Option<bool> {
        let (lag, paged_at) = (&signs.lag, self.faults.since(&FarBehind));
        // A record on a quiet partition begins a new wait, which is no news of a group that has had its page.
        let has_had_its_page = self.far_behind_at.is_some_and(|time| lag.now - time >= PAGES_FOR);
        if has_had_its_page && !lag.limits.is_expected {
            return Some(false);
        }
        if signs.is_retired() && paged_at.is_none_or(|time| lag.now - time >= PAGES_FOR) {
            return Some(false);
        }
        if lag.limits.policy.promises.lag || lag.limits.is_expected {
            return lag.breaks_promise(paged_at.is_some());
        }
        if paged_at.is_some() {
            return lag.is_still_far_behind();
        }
        let is_old = lag.ages.all > lag.limits.policy.critical_lag().as_secs_f64();
        let has_died =
            signs.waits.stopped.is_some_and(|(_, overdue)| overdue.pages || (signs.has_left_named_topic && is_old));
        Some(
            (has_died && !signs.may_have_successor)
                || (is_old && self.is_stalled(signs.waits))
                || lag.is_losing_ground(),
        )
    }

    fn has_paged_enough(&self, signs: &Signs<'_>) -> bool {
        signs.is_retired() && self.imminent_since.is_some_and(|since| signs.lag.now - since >= RETIRED_PAGES_FOR)
    }

    pub fn save(&self) -> stored::Verdicts {
        let Self { imminent_since, far_behind_at, is_bound_by_size, has_warned, .. } = *self;
        stored::Verdicts {
            faults: self.faults.save(|&condition| condition),
            imminent_since,
            far_behind_at,
            is_bound_by_size,
            has_warned,
        }
    }

    pub fn restore(
        stored::Verdicts { faults, imminent_since, far_behind_at, is_bound_by_size, has_warned }: stored::Verdicts,
    ) -> Self {
        Self { faults: Faults::restore(faults, identity), imminent_since, far_behind_at, is_bound_by_size, has_warned }
    }
}

impl Signs<'_> {
    /// Whether it has been without members or moves for so long that paging on would tell nobody anything.
    fn is_retired(&self) -> bool {
        let Case { routine, limits, now, .. } = self.lag;
        self.waits.stopped.is_some_and(|(_, overdue)| {
            let since = routine.record.last_life.unwrap_or_default().max(overdue.due - HOUR);
            now - since >= PAGES_FOR + limits.policy.critical_lag().max(HOUR) && !overdue.pages && !limits.is_expected
        })
    }

    /// Then `lost` has taken over from the forecast.
    fn is_too_late(&self) -> bool {
        self.loss.is_overtaken && self.standing != Standing::Alive
    }

    /// A client that has had members for an hour, and still no position on any partition, keeps its positions elsewhere.
    fn keeps_no_position(&self) -> bool {
        let Case { ages, routine, limits, now, .. } = self.lag;
        !ages.is_known && !self.is_hidden && routine.record.age(now) >= HOUR && !limits.is_promised()
    }

    fn held_against(&self, condition: GroupCondition) -> Option<HeldAgainst> {
        let Case { routine, limits, now, .. } = self.lag;
        let [stalled, stopped] =
            [self.waits.stalled, self.waits.stopped].map(|wait| wait.map(|(_, overdue)| overdue.against));
        let is_promised = limits.policy.promises.lag || limits.is_expected;
        match condition {
            Stalled | PossiblyStalled => stalled,
            Stopped if self.standing == Standing::Left => Some(HeldAgainst::Left),
            Stopped if self.standing == Standing::RanOnce => Some(HeldAgainst::RanOnce),
            Stopped => stopped,
            Behind | FarBehind if is_promised || self.has_left_named_topic => Some(HeldAgainst::Promise),
            FarBehind => stopped.or(stalled).or(Some(HeldAgainst::LosingGround)),
            Behind if routine.kind(now) != Kind::RoundTheClock && !routine.record.has_shown_its_week(now) => {
                Some(HeldAgainst::ShortRecord)
            }
            Behind | Growing => Some(HeldAgainst::UsualBacklog(self.lag.usual_age())),
            Lost | LossImminent | LossAhead | Uncommitted | Reset | Dormant | Superseded => None,
            Missing | Rebalancing | OffsetsExpiring => None,
        }
    }
}
