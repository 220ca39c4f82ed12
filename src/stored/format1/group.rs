//! A group in format 1.

use std::collections::BTreeMap;
use std::convert::identity;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::routine::routine;
use super::shared::{Faults, each, faults};
use crate::model::{GroupCondition, Name, Time};
use crate::stored;

pub type Group =
    (Option<Name>, Vec<GroupTopic>, (u64, Option<(Time, Time)>), (Option<Time>, bool), Faults<GroupCondition>);
type GroupTopic =
    (Name, u32, Vec<Option<Cursor>>, bool, Option<Time>, bool, (bool, bool), Cadence, Trend, Account, Verdicts);
type Cursor =
    (Position, (i64, i64), Time, Option<Time>, f32, f32, f32, bool, f32, bool, bool, bool, i64, [Position; 2]);
type Position = (Time, i64, i64);
type Cadence = (Vec<(Time, f32)>, Vec<(Time, f32)>);
type Trend = (Vec<(Time, (Time, u64, u64))>,);
type Account = (u64, (u64, Option<(Time, ResetKind)>, [u64; 2], Option<Time>), Losses, Option<Time>);
type Losses = (BTreeMap<usize, Episode>, BTreeMap<usize, Episode>, Option<Time>, bool, [u64; 2]);
/// The group, the topic and the cause follow from where the episode is kept.
type Episode = (i64, (IgnoredAny, IgnoredAny, i32, IgnoredAny, i64, i64, u64, u64, u64, Option<Time>));
type Verdicts = (Faults<GroupCondition>, bool, Option<Time>);

#[derive(Deserialize)]
pub enum ResetKind {
    OutOfRange,
    Rewind,
    Truncation,
}

pub fn group(
    (group_type, topics, (rebalances, rebalancing), (idle_since, has_been_active), held): Group,
) -> stored::Group {
    stored::Group {
        group_type,
        topics: each(topics, group_topic),
        rebalances,
        rebalancing: rebalancing.map(|(from, until)| stored::Span { from, until }),
        idle_since,
        has_been_active,
        faults: faults(held, identity),
        renews_commits: false,
    }
}

fn group_topic(old: GroupTopic) -> stored::GroupTopic {
    let (topic, incarnation, cursors, is_alive, moved_at, is_new, habits, cadence, (trend,), old_account, verdicts) =
        old;
    let ((purges, outruns_retention), (held, has_been_close, imminent_since)) = (habits, verdicts);
    let gap = |(ended, seconds)| stored::Gap { ended, seconds };
    let cadence = stored::Cadence { seen: each(cadence.0, gap), habits: each(cadence.1, gap) };
    let cursors = each(cursors, |slot| slot.map(cursor));
    let known = || cursors.iter().flatten();
    let seen_at = known().map(|cursor| cursor.read_at).max().or(moved_at);
    let has_members = known().any(|cursor| cursor.is_owned);
    let judge = stored::Judge {
        routine: seen_at
            .filter(|_| is_alive)
            .map(|time| routine(&cadence, has_members, moved_at, time))
            .unwrap_or_default(),
        cadence,
        trend: each(trend, |(opened, (time, lag, written))| stored::TrendSlot { opened, time, lag, written }),
        lag: stored::Lag { has_been_close, ..Default::default() },
        verdicts: stored::Verdicts { faults: faults(held, identity), imminent_since, ..Default::default() },
        born: seen_at.filter(|_| is_new),
        ..Default::default()
    };
    stored::GroupTopic {
        topic,
        incarnation,
        cursors,
        moved_at,
        purged_at: seen_at.filter(|_| purges),
        has_purged_again: purges,
        outran_retention_at: seen_at.filter(|_| outruns_retention),
        account: account(old_account),
        judge,
        ..Default::default()
    }
}

fn cursor(old: Cursor) -> stored::Cursor {
    let position = |(time, commit, end)| stored::Position { time, commit, end };
    stored::Cursor {
        last_move: position(old.0),
        start: old.1.0,
        end: old.1.1,
        read_at: old.2,
        waiting_since: old.3,
        last_gap: old.4,
        ordinary_step: old.5,
        best_pace: old.6,
        has_shown_top_speed: old.7,
        reading_time: old.8,
        was_deserted: old.9,
        is_owned: old.10,
        is_beyond_end: old.11,
        counted_until: old.12,
        pace_from: old.13.map(position),
        committed_at: old.0.0,
        held: old.3.filter(|_| old.10).map_or(0.0, |since| (old.2 - since).as_secs_f32()),
        ..Default::default()
    }
}

fn account((consumed, (resets, last_reset, total, last_loss), losses, replayed_at): Account) -> stored::Account {
    let (deleting, skipped, alarmed_at, has_stood_since_alarm, recent) = losses;
    let lost = |[deleted, skipped]: [u64; 2]| stored::Lost { deleted, skipped };
    let kind = |kind| match kind {
        ResetKind::OutOfRange => stored::ResetKind::OutOfRange,
        ResetKind::Rewind => stored::ResetKind::Rewind,
        ResetKind::Truncation => stored::ResetKind::Truncation,
    };
    let (deleting, skipped) = (each(deleting.into_values(), episode), each(skipped.into_values(), episode));
    stored::Account {
        consumed,
        resets,
        last_reset: last_reset.map(|(time, old)| (time, kind(old))),
        lost: lost(total),
        last_loss,
        replayed_at,
        skipped_at: None,
        losses: stored::Losses { deleting, skipped, alarmed_at, has_stood_since_alarm, recent: lost(recent) },
    }
}

fn episode((began, loss): Episode) -> stored::Episode {
    let (_, _, partition, _, from_offset, to_offset, at_least, at_most, still_on_disk, on_disk_until) = loss;
    stored::Episode {
        began,
        partition,
        from_offset,
        to_offset,
        at_least,
        at_most,
        still_on_disk,
        on_disk_until,
        stamped: None,
    }
}
