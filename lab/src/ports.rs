//! Loopback ports that nobody else will take, even while the server that owns one is stopped.

use std::fs::File;
use std::net::TcpListener;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

/// Below the range from which the kernel picks ports for outgoing connections.
const ALL: Range<u16> = 20_000..32_000;
const BLOCK: u16 = 100;

/// What is left of the current block, and the locks that keep other labs off our blocks until we exit.
static CLAIMED: Mutex<(Range<u16>, Vec<File>)> = Mutex::new((0..0, Vec::new()));

pub fn claim() -> Result<u16> {
    let (block, locks) = &mut *CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
    loop {
        if let Some(port) = block.find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()) {
            return Ok(port);
        }
        let (first, lock) = ALL.step_by(BLOCK.into()).find_map(lock_block).context("every block of ports is taken")?;
        *block = first..first + BLOCK;
        locks.push(lock);
    }
}

fn lock_block(first: u16) -> Option<(u16, File)> {
    let lock = File::create(std::env::temp_dir().join(format!("lagwatch-lab-ports-{first}.lock"))).ok()?;
    lock.try_lock().ok().map(|()| (first, lock))
}
