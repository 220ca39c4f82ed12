//! A group's cursors on a topic, as they are kept between polls. They are most of a large cluster's memory, and their
//! numbers lie so close together that the differences take two fifths of the room.

use super::cursor::Cursor;
use crate::model::{Offset, Time};

/// By partition. Absent where there is no commit.
pub type Cursors = Vec<Option<Cursor>>;

/// Each cursor's commit, and the rest of it counted from that commit and from `Packed::epoch`.
type Relative = Vec<Option<(Offset, Cursor)>>;

#[derive(Debug, Default)]
pub struct Packed {
    epoch: Time,
    bytes: Vec<u8>,
}

impl Packed {
    pub fn get(&self) -> Cursors {
        let relative: Relative = postcard::from_bytes(&self.bytes).unwrap_or_default();
        relative.into_iter().map(|entry| entry.map(|(commit, cursor)| cursor.shifted(commit, self.epoch.0))).collect()
    }

    pub fn set(&mut self, cursors: Cursors) {
        self.epoch = cursors.iter().flatten().next().map(|cursor| cursor.read_at).unwrap_or_default();
        let rebase = |cursor: Cursor| {
            let commit = cursor.commit();
            (commit, cursor.shifted(commit.wrapping_neg(), self.epoch.0.wrapping_neg()))
        };
        let relative: Relative = cursors.into_iter().map(|cursor| cursor.map(rebase)).collect();
        let bytes = postcard::to_extend(&relative, Vec::with_capacity(self.bytes.capacity() * 2)).unwrap_or_default();
        if bytes.len() > self.bytes.capacity() {
            // A little room spares moving it at each poll.
            self.bytes = Vec::with_capacity(bytes.len() + bytes.len() / 16);
        }
        self.bytes.clone_from(&bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_numbers_come_back_as_they_were() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut number = || [i64::MIN, -1, 0, i64::MAX, random.i64(..)][random.usize(..5)];
        let mut cursor = || {
            let mut cursor = Cursor::new(number(), number()..number(), Time(number()));
            cursor.waiting_since = Some(Time(number()));
            cursor
        };
        let (cursors, mut packed) =
            (Cursors::from_iter((0..200).map(|at| (at % 7 > 0).then(&mut cursor))), Packed::default());
        let before = format!("{cursors:?}");
        packed.set(cursors);
        assert_eq!(format!("{:?}", packed.get()), before);
    }
}
