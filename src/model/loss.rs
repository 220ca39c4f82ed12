//! Offsets that a group will not read, as far as can be told from outside.

use std::fmt;

use serde::Serialize;

use super::{Name, Offset, Time};

/// One episode on one partition. The field names are public.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Loss {
    pub group: Name,
    pub topic: Name,
    pub partition: i32,
    pub cause: Cause,
    pub from_offset: Offset,
    /// The first offset after the range.
    pub to_offset: Offset,
    /// If the group read at its best known pace all the while.
    pub at_least: u64,
    /// If it read nothing past its commit.
    pub at_most: u64,
    /// How much of the range, counted from its end, a rewind could still recover.
    pub still_on_disk: u64,
    /// When the last of that may be deleted.
    pub on_disk_until: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// Before the group committed them.
    Deleted,
    /// Still in the log, but jumped over by the reset that followed.
    Skipped,
}

impl Cause {
    pub const ALL: [Self; 2] = [Self::Deleted, Self::Skipped];

    pub fn name(self) -> &'static str {
        match self {
            Self::Deleted => "deleted",
            Self::Skipped => "skipped",
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { group, topic, partition, from_offset, at_least, at_most, still_on_disk, .. } = self;
        let amount = match *at_least {
            0 => format!("up to {at_most}"),
            all if all == *at_most => all.to_string(),
            _ => format!("{at_least} to {at_most}"),
        };
        let range = format!("{amount} offsets of {topic}-{partition} ({from_offset} to {})", self.to_offset - 1);
        match (self.cause, still_on_disk, self.on_disk_until) {
            (Cause::Deleted, ..) => write!(f, "Group {group} lost {range}, deleted before it committed them."),
            (Cause::Skipped, 0, _) => write!(f, "Group {group} skipped {range}, which have since been deleted."),
            (Cause::Skipped, _, None) => write!(f, "Group {group} skipped {range}; {still_on_disk} are still on disk."),
            (Cause::Skipped, _, Some(until)) => {
                write!(f, "Group {group} skipped {range}; {still_on_disk} are still on disk, the newest until {until}.")
            }
        }
    }
}
