//! The assignment of a member of a classic group whose protocol type is `consumer`.
//!
//! Any client that can join a group writes these bytes, so nothing is reserved from a count. Every version begins
//! with the same fields; the rest is not read.

use bytes::Buf;

/// The partitions assigned, by topic. `None` if the bytes are malformed or empty, as they are during a rebalance.
pub fn parse_assignment(mut bytes: &[u8]) -> Option<Vec<(&str, Vec<i32>)>> {
    skip_version(&mut bytes)?;
    (0..count(&mut bytes)?).map(|_| Some((topic(&mut bytes)?, partitions(&mut bytes)?))).collect()
}

fn skip_version(bytes: &mut &[u8]) -> Option<()> {
    (bytes.try_get_i16().ok()? >= 0).then_some(())
}

fn count(bytes: &mut &[u8]) -> Option<usize> {
    usize::try_from(bytes.try_get_i32().ok()?).ok().filter(|&count| count <= bytes.len())
}

fn partitions(bytes: &mut &[u8]) -> Option<Vec<i32>> {
    let size = count(bytes)?.checked_mul(size_of::<i32>())?;
    Some(bytes.split_off(..size)?.as_chunks().0.iter().copied().map(i32::from_be_bytes).collect())
}

fn topic<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    let length = usize::try_from(bytes.try_get_i16().ok()?).ok()?;
    str::from_utf8(bytes.split_off(..length)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const ASSIGNMENT: &[u8] = b"\0\x03\0\0\0\x02\0\x01a\0\0\0\x02\0\0\0\0\0\0\0\x07\0\x02bc\0\0\0\0";

    #[test]
    fn the_leading_fields_are_read_whatever_follows() {
        assert_eq!(parse_assignment(&[ASSIGNMENT, b"\xff"].concat()), Some(vec![("a", vec![0, 7]), ("bc", vec![])]));
    }

    #[test]
    fn malformed_bytes_are_refused() {
        assert!((0..ASSIGNMENT.len()).all(|end| parse_assignment(&ASSIGNMENT[..end]).is_none()));
        for bytes in [&b"\0\0\x7f\xff\xff\xff"[..], b"\xff\xff\0\0\0\0", b"\0\0\0\0\0\x01\0\x01\xff\0\0\0\0"] {
            assert_eq!(parse_assignment(bytes), None);
        }
    }
}
