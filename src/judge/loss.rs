//! Whether a forecast of loss is something to act on.

use super::lag::Lag;
use super::limits::Limits;
use super::progress::{Backlog, Outlook, Progress, Unread};
use super::routine::Routine;
use super::waits::Wait;
use crate::model::Time;

/// The shares of a limit that must be used for a warning and for a page. On a short retention, any pause is otherwise
/// within hours of a loss.
pub const USED_TO_WARN: f64 = 0.25;
pub const USED_TO_PAGE: f64 = 0.5;
/// With this share used, a group that is moving must be gaining.
const USED_AT_THE_EDGE: f64 = 0.9;
/// A page must be out by the promised time, and a poll, a scrape and the routing all take some.
const LEAD: f64 = 1.1;

#[derive(Debug, Default)]
pub struct LossSigns {
    pub ahead: bool,
    pub imminent: bool,
    /// Which limit gave the last of these: 0 for that on age, and 1 for that on size.
    pub limit: Option<usize>,
    /// The largest share used among the partitions that may raise them.
    pub used: f64,
    /// For each limit, whether some backlog could not be forecast against it.
    pub is_hidden: [bool; 2],
    /// Whether a partition is both overdue and overtaken.
    pub is_overtaken: bool,
}

pub struct Forecasts<'a> {
    pub routine: &'a Routine,
    pub lag: &'a Lag,
    pub limits: &'a Limits<'a>,
    pub is_newcomer: bool,
    /// Whether it has only just chosen to start among records that were about to go.
    pub starts_at_the_edge: bool,
    /// Whether a page is out. What excuses a group from one does not take it back.
    pub has_paged: bool,
    pub now: Time,
}

impl Forecasts<'_> {
    pub fn judge(&self, partitions: &[Progress], waits: &[Wait]) -> LossSigns {
        let mut signs = LossSigns::default();
        for (progress, wait) in partitions.iter().zip(waits) {
            match progress {
                Progress::Unknown => signs.is_hidden = [true; 2],
                Progress::OutOfRange => {}
                Progress::Unstarted(backlog) if backlog.risk.is_none() => {}
                Progress::Known(backlog) | Progress::Unstarted(backlog) => self.add(&mut signs, backlog, wait),
            }
        }
        signs
    }

    fn add(&self, signs: &mut LossSigns, backlog: &Backlog, wait: &Wait) {
        let is_overdue = matches!(wait, Wait::Overdue(_));
        signs.is_overtaken |= is_overdue && backlog.is_overtaken;
        if backlog.unread != Unread::Records || (is_overdue && backlog.is_overtaken) {
            return;
        }
        let Some(risk) = backlog.risk else { return signs.is_hidden = [true; 2] };
        let stands_still = matches!(wait, Wait::Overdue(_) | Wait::Usual(_) | Wait::Starting);
        // With the limit that paged lifted, a backlog that no other can be judged against is not known to be safe.
        if risk.outlooks.iter().all(Option::is_none) && risk.is_unjudged.contains(&true) {
            signs.is_hidden = signs.is_hidden.map(|is_hidden| is_hidden || stands_still || !backlog.keeps_up);
        }
        for (limit, outlook) in risk.outlooks.into_iter().enumerate() {
            signs.is_hidden[limit] |= risk.is_unjudged[limit] || (risk.pace.is_none() && !stands_still);
            let Some(outlook) = outlook.filter(|_| !self.starts_at_the_edge) else { continue };
            let is_between_moves = backlog.age.seconds() <= self.routine.gap().as_secs_f64() * 1.25 && !is_overdue;
            let (ahead, imminent) = match (wait, risk.pace) {
                _ if is_between_moves => continue,
                (Wait::Overdue(_), _) => self.while_still(outlook, USED_TO_PAGE / LEAD),
                (Wait::Usual(usual), _) if self.lag.is_explained_by_pause(backlog, self.limits, self.now) => {
                    self.during_pause(outlook, usual.ends)
                }
                (Wait::Starting, _) if !self.has_paged => continue,
                (Wait::Usual(_) | Wait::Starting, _) => self.while_still(outlook, USED_TO_PAGE),
                (Wait::Short | Wait::Filling, Some(pace)) => self.while_moving(backlog, outlook, pace.is_gaining()),
                (Wait::Short | Wait::Filling, None) => continue,
            };
            signs.used = signs.used.max(outlook.used);
            signs.limit = (ahead || imminent).then_some(limit).or(signs.limit);
            (signs.ahead, signs.imminent) = (signs.ahead || ahead, signs.imminent || imminent);
        }
    }

    fn while_still(&self, Outlook { used, headroom, .. }: Outlook, used_to_page: f64) -> (bool, bool) {
        let policy = self.limits.policy;
        (
            used >= USED_TO_WARN && headroom < policy.loss_warning.as_secs_f64(),
            used >= used_to_page && headroom < policy.loss_critical.as_secs_f64() * LEAD,
        )
    }

    /// A group that is due back before the deadline is given nearly half of the time between the two.
    fn during_pause(&self, outlook: Outlook, ends: Time) -> (bool, bool) {
        let until_due = ends.seconds_after(self.now);
        let spare = outlook.headroom - until_due;
        if spare > 0.0 && -until_due < spare * 0.45 {
            return (false, false);
        }
        let (ahead, imminent) = self.while_still(outlook, USED_TO_PAGE);
        (ahead && (spare <= 0.0 || imminent), imminent)
    }

    fn while_moving(&self, backlog: &Backlog, outlook: Outlook, is_gaining: bool) -> (bool, bool) {
        let (Outlook { used, time_to_loss, .. }, policy, age) = (outlook, self.limits.policy, backlog.age.seconds());
        let headroom_by_age = age / used.max(f64::MIN_POSITIVE) - age;
        let is_catching_up = self.lag.catch_up.is_some_and(|catch_up| {
            catch_up.follows_pause && used < 1.0 && age <= f64::from(catch_up.age) + headroom_by_age / 8.0
        });
        let peak = self.routine.backlogs.usual.peak * 1.25;
        let is_usual_load = age <= peak && peak < age + headroom_by_age;
        if (is_catching_up || is_usual_load) && !self.has_paged {
            return (false, false);
        }
        let is_safe = is_gaining && time_to_loss.is_infinite();
        let is_imminent = (used >= USED_TO_PAGE && time_to_loss < policy.loss_critical.as_secs_f64())
            || (used >= USED_AT_THE_EDGE && !is_safe);
        // Whoever starts at the oldest record is at the edge by choice.
        let is_on_its_way_in = self.is_newcomer && (is_gaining || !backlog.has_moved);
        (used >= USED_TO_WARN && time_to_loss < policy.loss_warning.as_secs_f64(), is_imminent && !is_on_its_way_in)
    }
}
