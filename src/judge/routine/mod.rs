//! What a group usually does on a topic: when it runs, how long it pauses, and how old a backlog it clears by itself.
//! It takes recurrence to learn something, so that an outage is not learned, and what stops recurring is forgotten.

mod backlogs;
mod calendar;
mod learned;
mod pause;
mod record;
mod rhythm;
mod timetable;

pub use calendar::{HOUR, end_of_weekend, hour_bit};
pub use learned::{LongestWait, Resumption, Routine, SHORTEST_PAUSE};
pub use pause::Usual;
pub use record::SHORT_PAUSE;
pub use timetable::Kind;
