//! Every version of every response. The first two bytes choose which, and the correlation id is always right.

#![no_main]

use lagwatch::kafka::decoders;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let ([api, version, rest @ ..], decoders) = (bytes, decoders()) else { return };
    let _ = decoders[usize::from(*api) % decoders.len()]([&[0; 4], rest].concat().into(), *version);
});
