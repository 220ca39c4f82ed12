//! A broker whose answers claim more memory than there is.

use std::io::{self, Read, Write};
use std::net::TcpListener;

use anyhow::{Result, ensure};
use lagwatch_lab::{Watcher, wire};

use crate::fixture::{binary, shared};

const MEMORY_CAP: u64 = 200 << 20;

/// The start of an answer to ApiVersions, of this length and with this count, in a varint of five bytes. Zeros follow.
fn claim(length: u32, request: &[u8], count: u32) -> Vec<u8> {
    let varint =
        [0, 7, 14, 21, 28].map(|shift| ((count + 1) >> shift) as u8 & 0x7f | if shift < 28 { 0x80 } else { 0 });
    [&length.to_be_bytes(), &request[4..8], &[0, 0], &varint].concat()
}

#[test]
fn under_a_memory_cap_an_oversized_frame_or_count_costs_only_its_connection() -> Result<()> {
    let (kafka, _) = shared()?;
    for (length, count, cause) in [
        (i32::MAX as u32, 0, "2147483647"),
        (250 << 20, 0, "out of memory"),
        (100, i32::MAX as u32, "declares a length of 2147483647"),
        (60_000_000, 8_000_000, "which the system refuses"),
    ] {
        let liar = TcpListener::bind("127.0.0.1:0")?;
        let clusters = format!(
            "[{{name: good, bootstrap: '{}'}}, {{name: bad, bootstrap: '{}'}}]",
            kafka.bootstrap(),
            liar.local_addr()?
        );
        let config = format!("{{clusters: {clusters}, poll: {{interval: 1s, request_timeout: 1m}}}}");
        let watcher = Watcher::start(binary(), Some(&config), &[])?;
        watcher.process().cap_memory(MEMORY_CAP)?;
        let (mut connection, _) = liar.accept()?;
        let start = claim(length, &wire::read_frame(&mut connection)?, count);
        // It may hang up at any point.
        let _ = connection.write_all(&start).and(io::copy(&mut io::repeat(0).take(length.into()), &mut connection));

        watcher.wait_for(cause, |metrics| {
            ensure!(watcher.process().log().contains(cause), "it is not logged");
            metrics.expect("up", &[("kafka_cluster", "good")], 1.0)
        })?;
    }
    Ok(())
}
