//! A group member's assignment.

#![no_main]

use lagwatch::kafka::parse_assignment;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let topics = parse_assignment(bytes).unwrap_or_default();
    let size: usize = topics.iter().map(|(name, partitions)| name.len() + size_of_val(&partitions[..])).sum();
    assert!(size <= bytes.len());
});
