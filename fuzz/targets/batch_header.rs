//! The headers in a fetched run of batches.

#![no_main]

use lagwatch::kafka::batch_headers;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The offset and the length of each are 12 bytes.
    assert!(batch_headers(bytes).count() <= bytes.len() / 12);
});
