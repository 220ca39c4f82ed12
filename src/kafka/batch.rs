//! The headers of record batches. They are never compressed, so no payload is read.

use bytes::Buf;

use crate::model::{Offset, Time};

/// The base offset and the length, which the length does not count.
const PREFIX: usize = 12;
const HEADER: usize = 61;
const MAGIC_AT: usize = 16;
const APPEND_TIME: i16 = 0x08;
const TRANSACTIONAL: i16 = 0x10;
const CONTROL: i16 = 0x20;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BatchHeader {
    /// The first offset after the batch.
    pub next_offset: Offset,
    pub first_timestamp: Option<Time>,
    pub max_timestamp: Option<Time>,
    /// Whether the broker has put its own time in `max_timestamp`.
    pub is_append_time: bool,
    /// The producer, if it wrote this in a transaction.
    pub transaction: Option<i64>,
    /// A marker that ends a transaction.
    pub is_control: bool,
    /// Compaction can leave a batch with none.
    pub has_records: bool,
}

/// Ends quietly at a header that is cut off, as the last one of a fetch often is.
pub fn batch_headers(mut records: &[u8]) -> impl Iterator<Item = BatchHeader> {
    std::iter::from_fn(move || {
        let (header, length) = parse(records)?;
        records = records.get(length..).unwrap_or_default();
        Some(header)
    })
}

fn parse(batch: &[u8]) -> Option<(BatchHeader, usize)> {
    let at = |position: usize| batch.get(position..).unwrap_or_default();
    let base_offset = at(0).try_get_i64().ok()?;
    let length = PREFIX + usize::try_from(at(8).try_get_i32().ok()?).ok()?;
    if *batch.get(MAGIC_AT)? < 2 {
        // Before Kafka 0.11 there were no transactions, and a message carried its last offset.
        let next_offset = base_offset.checked_add(1)?;
        let header = BatchHeader { next_offset, has_records: true, ..BatchHeader::default() };
        return Some((header, length));
    }
    let attributes = at(21).try_get_i16().ok()?;
    let header = BatchHeader {
        next_offset: base_offset.checked_add(i64::from(at(23).try_get_i32().ok()?) + 1)?,
        first_timestamp: Some(Time(at(27).try_get_i64().ok()?)).filter(|time| time.0 >= 0),
        is_append_time: attributes & APPEND_TIME != 0,
        max_timestamp: Some(Time(at(35).try_get_i64().ok()?)).filter(|time| time.0 >= 0),
        transaction: Some(at(43).try_get_i64().ok()?).filter(|_| attributes & TRANSACTIONAL != 0),
        is_control: attributes & CONTROL != 0,
        has_records: at(57).try_get_i32().ok()? > 0,
    };
    (length >= HEADER).then_some((header, length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_give_no_more_headers_than_they_could_hold() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let byte = |_| [0, 0, 0, 2, 61, 0x7f, 0xff][random.usize(..7)];
            let bytes: Vec<u8> = (0..200).map(byte).collect();
            assert!(batch_headers(&bytes).count() <= bytes.len() / PREFIX);
        }
    }
}
