//! A stream of frames.

#![no_main]

use futures_executor::block_on;
use lagwatch::kafka::read_frame;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut stream, mut read) = (bytes, 0);
    while let Ok(frame) = block_on(read_frame(&mut stream, "Metadata")) {
        read += size_of::<u32>();
        assert_eq!(frame, bytes[read..][..frame.len()]);
        read += frame.len();
    }
});
