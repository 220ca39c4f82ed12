//! The two promises: what worked against a release keeps working, and what it stored opens whole.
//!
//! `lists/` and `golden/released/` hold what the first release accepted and showed. They may grow, and nothing in them
//! may change. `golden/current/` is today's exact output, which `UPDATE=1 cargo test --test released` refreshes.

mod cluster;
mod daemon;
mod lists;
mod migration;
mod output;
mod script;
mod state;

use std::path::{Path, PathBuf};

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(relative)
}
