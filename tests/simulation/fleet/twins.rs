//! Sick twins: copies of a healthy application and of lagwatch's state, in which something then goes wrong.

use lagwatch::model::Cause;

use super::application::Application;
use super::calendar::WEEK;
use super::consumer::{Health, Schedule};
use super::kinds::Class;
use super::monitor::{Alert, Monitor};
use crate::world::{DAY, HOUR, MINUTE};

/// What was promised, and how many seconds it took or the cause of the failure.
pub type Outcome = (&'static str, Result<i64, String>);

struct Twin {
    application: Application,
    monitor: Monitor,
}

/// Those that this moment allows.
pub fn try_all(class: Class, application: &Application, monitor: &mut Monitor, goes_to_loss: bool) -> Vec<Outcome> {
    let twin = &mut |health| {
        let mut twin = Twin { application: application.clone(), monitor: monitor.twin(application) };
        twin.application.main().health = health;
        twin
    };
    let (second, calendar, group) = (application.second, application.calendar, application.consumers.last().unwrap());
    let (record, local) = (second - calendar.watched_from, calendar.local(second));
    let mut outcomes = Vec::new();
    match (class, group.schedule) {
        (Class::Streaming | Class::Checkpoints, _) if group.is_member => {
            if class == Class::Streaming {
                outcomes.push(("streaming sticks", twin(Health::Stuck).alerts_within(20 * MINUTE, Alert::is_page)));
                outcomes.extend(twin(Health::Well).ignores_a_new_partition());
            }
            // A weekend can begin somewhere on earth from early on Friday, and is over everywhere on Monday evening.
            let may_be_its_weekend =
                record < WEEK + DAY && (4 * DAY + 3 * HOUR..6 * DAY + 13 * HOUR).contains(&(second % WEEK));
            outcomes.push(match may_be_its_weekend {
                true => {
                    ("streaming dies on its first weekend", twin(Health::Dead).alerts_within(75 * MINUTE, |_| true))
                }
                false => ("streaming dies", twin(Health::Dead).alerts_within(75 * MINUTE, Alert::is_page)),
            });
            if application.traffic.peak > 1.0 {
                outcomes.push(("streaming slows down", twin(Health::Well).slows_down()));
            }
            if group.readers.len() > 1 {
                let mut twin = twin(Health::Well);
                twin.application.main().unsubscribe(1);
                outcomes.push(("loses a topic", twin.alerts_within(2 * HOUR, |_| true)));
            }
        }
        // A stop near the end of its day cannot be told from the clocks changing, and the page takes an hour.
        (Class::Service, Schedule::Hours { from, to, every_day, .. })
            if record > WEEK + DAY
                && (from * HOUR + 15 * MINUTE..to * HOUR - 150 * MINUTE).contains(&(local % DAY))
                && (every_day || calendar.is_working_day(local)) =>
        {
            outcomes.push(("a service sticks", twin(Health::Stuck).alerts_within(2 * HOUR, Alert::is_page)));
            outcomes.push(("a service dies", twin(Health::Dead).alerts_within(2 * HOUR, Alert::is_page)));
        }
        (Class::Job, Schedule::Job { period, .. }) if record > WEEK + DAY && !group.is_member => {
            outcomes.push(("a job misses a run, by half its period", twin(Health::Dead).misses_a_run(period)));
        }
        _ => {}
    }
    if goes_to_loss && class != Class::Casual && application.traffic.peak > 1.0 {
        outcomes.extend(twin(Health::Dead).loses_data(class == Class::Job));
    }
    outcomes
}

impl Twin {
    fn tick(&mut self) {
        self.application.tick();
        self.monitor.poll(&self.application);
    }

    /// The clock starts once there is something to read. Where nothing comes for hours, there is nothing to say.
    fn alerts_within(mut self, limit: i64, wanted: impl Fn(&Alert) -> bool) -> Result<i64, String> {
        let has_unread = |application: &Application| {
            application.consumers.last().unwrap().any(&application.logs, |reader, log| reader.has_unread(log))
        };
        let (sick_at, is_busy) = (self.application.second, self.application.traffic.peak > 1.0);
        while !is_busy && !has_unread(&self.application) {
            if self.application.second > sick_at + 2 * HOUR {
                return Ok(0);
            }
            self.tick();
        }
        self.wait_for(limit, wanted, |_| {})
    }

    fn wait_for(
        &mut self,
        limit: i64,
        wanted: impl Fn(&Alert) -> bool,
        mut each: impl FnMut(&mut Application),
    ) -> Result<i64, String> {
        let (began, name) = (self.application.second, self.application.main().name.clone());
        while self.application.second - began < limit {
            each(&mut self.application);
            self.tick();
            if self.monitor.alerts.iter().any(|alert| *alert.group == name && wanted(alert)) {
                return Ok(self.application.second - began);
            }
        }
        Err(format!("from {} nothing but {:?}", super::when(began, &self.application.calendar), self.monitor.alerts))
    }

    fn slows_down(mut self) -> Result<i64, String> {
        self.wait_for(3 * HOUR, Alert::is_page, |application| {
            let needed = application.traffic.rate(&application.calendar, application.second, application.seed);
            let capacity = application.main().capacity;
            application.main().health = Health::Slow(needed.min(capacity) / 5.0);
        })
    }

    fn ignores_a_new_partition(mut self) -> Option<Outcome> {
        self.tick();
        self.application.add_partition();
        self.application.operate = |_| {};
        (self.application.traffic.peak > 1.0)
            .then(|| ("never reads a new partition", self.wait_for(2 * HOUR, |_| true, |_| {})))
    }

    /// Gives the share of half a period, in thousandths.
    fn misses_a_run(mut self, period: i64) -> Result<i64, String> {
        let job = self.application.main().clone();
        let local = |twin: &Self| job.clock(&twin.application.calendar, twin.application.second);
        let (now, began) = (local(&self), self.application.second);
        let due = job.next_run(now).unwrap();
        while local(&self) < due {
            self.tick();
        }
        // When the clocks go forward the run is due an hour sooner, which nothing can know.
        let skipped = (local(&self) - now) - (self.application.second - began);
        let share = (self.wait_for(period * 2, |_| true, |_| {})? - skipped.max(0)) * 2_000 / period;
        Some(share).filter(|&share| share <= 1_000).ok_or(format!("it took {share} thousandths of that"))
    }

    /// It comes back after the loss, and resets to the end.
    fn loses_data(mut self, is_job: bool) -> [Outcome; 2] {
        let lost = |Application { consumers, logs, .. }: &Application| -> i64 {
            let readers =
                consumers.last().unwrap().readers.iter().zip(logs).flat_map(|(readers, logs)| readers.iter().zip(logs));
            readers.filter(|(reader, _)| reader.is_subscribed).map(|(reader, log)| reader.lost(log)).sum()
        };
        self.application.operate = |_| {};
        self.application.main().is_abandoned = false;
        let (name, died) =
            (self.application.main().name.clone(), super::when(self.application.second, &self.application.calendar));
        while lost(&self.application) == 0 {
            self.tick();
        }
        let is_forecast =
            |alert: &&Alert| *alert.group == name && alert.condition == lagwatch::model::GroupCondition::LossImminent;
        let notice = self.monitor.alerts.iter().find(is_forecast).map(|alert| self.application.second - alert.began);
        let notice = notice.filter(|&notice| notice >= if is_job { 2 * HOUR } else { 1 });
        let notice = notice.map(|notice| -notice).ok_or(format!("dead from {died}, with {:?}", self.monitor.alerts));

        (0..HOUR / 5).for_each(|_| self.tick());
        self.application.retention = Default::default();
        (self.application.main().health, self.application.main().schedule) = (Health::Well, Schedule::Always);
        if self.application.main().commits == super::consumer::Commits::WhenDone {
            self.application.main().commits = super::consumer::Commits::Every(MINUTE);
        }
        // A skip shows only with the next commit, which a sink makes once it has a batch.
        let has_yet_to_commit = |Application { consumers, logs, .. }: &Application| {
            consumers.last().unwrap().any(logs, |reader, log| reader.commit < Some(log.range.start))
        };
        while has_yet_to_commit(&self.application) {
            self.tick();
        }
        (0..HOUR / 5).for_each(|_| self.tick());
        let told = || self.monitor.losses.values().filter(|loss| *loss.group == name);
        let (truth, at_least, at_most) = (
            lost(&self.application) as u64,
            told().map(|loss| loss.at_least).sum::<u64>(),
            told().map(|loss| loss.at_most).sum::<u64>(),
        );
        let has_both = [Cause::Deleted, Cause::Skipped].iter().all(|&cause| told().any(|loss| loss.cause == cause));
        let is_right = has_both && (at_least..=at_most).contains(&truth) && at_most * 10 <= truth * 11;
        let bounds = is_right
            .then(|| ((at_most - truth) * 1_000 / truth) as i64)
            .ok_or(format!("dead from {died}: {truth} lost, not {at_least} to {at_most}"));
        [
            (if is_job { "a job's notice of loss" } else { "notice of loss" }, notice),
            ("thousandths counted too many", bounds),
        ]
    }
}
