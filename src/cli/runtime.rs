//! Runs the async part of a command that asks a cluster once and exits.

use super::failure::Failure;

pub fn block_on<T>(work: impl Future<Output = T>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Failure::at_run_time)?;
    let result = runtime.block_on(work);
    // Not waited for: a name lookup can hang for long.
    runtime.shutdown_background();
    Ok(result)
}
