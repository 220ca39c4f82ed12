//! Group names that a machine made up, such as `cache-7d9f8b6c5-x2x7q`, and which of them belong together.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kinship {
    /// They differ only in random parts, as the pods of one deployment do.
    Generated,
    /// They differ in a number or a last word, as versions do. Shards do too, so this alone proves little.
    Similar,
}

fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A hash, a timestamp, part of a UUID, or a suffix of Kubernetes, whose alphabet has no vowels.
fn is_random(word: &str) -> bool {
    let digits = word.chars().filter(char::is_ascii_digit).count();
    // A word with a number at its end is a name, like `shard12`.
    let has_digit_inside = word.trim_end_matches(|c: char| c.is_ascii_digit()).contains(|c: char| c.is_ascii_digit());
    let is_hex = word.chars().all(|c| c.is_ascii_hexdigit());
    let is_from_kubernetes = word.chars().all(|c| "bcdfghjklmnpqrstvwxz2456789".contains(c));
    match word.len() {
        ..4 => false,
        4 => is_hex && digits < 4,
        length if digits == length => length >= 8,
        _ => is_hex || has_digit_inside || is_from_kubernetes,
    }
}

fn varies(word: &str) -> bool {
    is_random(word) || word.contains(|c: char| c.is_ascii_digit())
}

pub fn is_generated(name: &str) -> bool {
    words(name).any(|word| word.len() > 4 && is_random(word))
}

/// The same for all names that can be kin.
pub fn family(name: &str) -> String {
    let mut words: Vec<_> = words(name).map(|word| if varies(word) { "*" } else { word }).collect();
    if let [_, .., last] = &mut words[..]
        && last.len() > 4
    {
        *last = "*";
    }
    words.join("-")
}

/// Of two names of one family.
pub fn kinship(one: &str, other: &str) -> Option<Kinship> {
    let pairs = || words(one).zip(words(other));
    let differing = || pairs().filter(|(one, other)| one != other);
    // A short part of a UUID can be all digits.
    let are_random = |(one, other): (&str, &str)| {
        (is_random(one) && is_random(other))
            || (one.len() >= 4 && one.len() == other.len() && varies(one) && varies(other))
    };
    let stem = |word: &'_ str| word.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let are_alike =
        |(one, other): (&str, &str)| one.len() == other.len() || stem(one) == stem(other) || are_random((one, other));
    let is_made_up = |(one, other): (&str, &str)| is_generated(one) || is_generated(other);
    if differing().any(is_made_up) && differing().all(are_random) {
        Some(Kinship::Generated)
    } else {
        differing().all(are_alike).then_some(Kinship::Similar)
    }
}

#[cfg(test)]
mod tests {
    use super::Kinship::{Generated, Similar};
    use super::*;

    #[test]
    fn pods_and_versions_are_kin_and_other_applications_are_not() {
        for (one, other, expected) in [
            ("cache-7d9f8b6c5-x2x7q", "cache-5c68d4bbf9-hnwzt", Some(Generated)),
            (
                "anonymous.0b1c9e6e-1234-4f3a-9c1d-2e5f7a8b9c0d",
                "anonymous.f47ac10b-58cc-4372-a567-0e02b2c3d479",
                Some(Generated),
            ),
            ("0b1c9e6e-abcd-4f3a-9c1d-2e5f7a8b9c0d", "f47ac10b-58cc-4372-a567-0e02b2c3d479", Some(Generated)),
            ("push_1798233105911", "push_1798319505004", Some(Generated)),
            ("billing-v9", "billing-v10", Some(Similar)),
            ("shard-1", "shard-2", Some(Similar)),
            ("web-qwejrk", "web-u7aobz", Some(Similar)),
            ("cdc-s3sink-shard01", "cdc-s3sink-shard02", Some(Similar)),
            ("ORDERS_BILLING", "ORDERS_SHIPPING", None),
            ("billing", "billing-debug", None),
            ("billing-ledger", "billing-audit", None),
            ("cache-7d9f8b6c5-x2x7q", "search-7d9f8b6c5-x2x7q", None),
            ("billing1", "audit2", None),
        ] {
            assert_eq!(kinship(one, other).filter(|_| family(one) == family(other)), expected, "{one} and {other}");
        }
    }
}
