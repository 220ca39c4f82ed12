//! What a process has cost so far, as the kernel counts it.

use anyhow::{Context, Result};
use procfs::process::Process;

#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub cpu_seconds: f64,
    /// Resident, in millions of bytes.
    pub memory: f64,
    pub peak_memory: f64,
    pub descriptors: usize,
}

impl Usage {
    pub fn of(id: u32) -> Result<Self> {
        let process = Process::new(id as i32)?;
        let (stat, status) = (process.stat()?, process.status()?);
        let megabytes = |kibibytes: Option<u64>| kibibytes.map(|size| size as f64 * 1024e-6).context("it has ended");
        Ok(Self {
            cpu_seconds: (stat.utime + stat.stime) as f64 / procfs::ticks_per_second() as f64,
            memory: megabytes(status.vmrss)?,
            peak_memory: megabytes(status.vmhwm)?,
            descriptors: process.fd_count()?,
        })
    }
}
