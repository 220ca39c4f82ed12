//! The real binary migrating a folder of format 1, with damage in it or killed on the way. No broker is needed.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;
use lagwatch::store::{Owner, read_checkpoint};
use lagwatch_lab::Watcher;
use lagwatch_lab::process::Signal;
use rusqlite::Connection;
use tempfile::TempDir;

use crate::path;

const BINARY: &str = env!("CARGO_BIN_EXE_lagwatch");
const COPY: &str = "lagwatch.db.format-1";

/// The fixture after this SQL, under the name that `--kafka.server` gives a cluster.
fn old_folder(sql: &str) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    fs::copy(path("fixtures/state-1-every-kind/lagwatch.db"), folder.path().join("lagwatch.db"))?;
    let database = Connection::open(folder.path().join("lagwatch.db"))?;
    database.execute_batch(&format!("UPDATE clusters SET name = 'default', last_saved = unixepoch() * 1000; {sql}"))?;
    Ok(folder)
}

fn flags(folder: &TempDir) -> [&str; 4] {
    ["--kafka.server", "127.0.0.1:1", "--storage.path", folder.path().to_str().unwrap()]
}

/// The format, and how many pieces and events there are.
fn contents(file: &Path) -> Result<(u32, u32, u32)> {
    let sql = "SELECT user_version, (SELECT count(*) FROM checkpoint), (SELECT count(*) FROM events) FROM pragma_user_version";
    Ok(Connection::open(file)?.query_one(sql, [], |row| row.try_into())?)
}

#[test]
fn a_kill_at_any_stage_leaves_a_folder_that_opens_whole() -> Result<()> {
    // Enough for each stage to take a while.
    let copies = "WITH RECURSIVE copy(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < 150)
        INSERT INTO checkpoint SELECT cluster, kind, name || n, state FROM checkpoint, copy WHERE kind = 'group'";
    let owner = Owner { name: "default".into(), cluster_id: Some("fixed".into()) };
    let untouched = old_folder(copies)?;
    let (expected, (_, pieces, events)) =
        (read_checkpoint(untouched.path(), &owner)?, contents(&untouched.path().join("lagwatch.db"))?);

    let stages = [("lagwatch.db-wal", 0), ("lagwatch.db.format-1.partial", 1), (COPY, 0), ("lagwatch.db-wal", 1 << 20)];
    let mut formats_left = Vec::new();
    for (file, size) in stages {
        let folder = old_folder(copies)?;
        let has = |file, size| fs::metadata(folder.path().join(file)).is_ok_and(|found| found.len() >= size);
        let mut command = Command::new(BINARY);
        command.args(flags(&folder)).args(["--web.listen-address", "127.0.0.1:0"]).stderr(Stdio::null());
        let mut child = command.spawn()?;
        // The partial copy can come and go between two looks.
        while !(has(file, size) || has("lagwatch.db-wal", 1 << 20)) && child.try_wait()?.is_none() {
            std::thread::yield_now();
        }
        child.kill()?;
        child.wait()?;
        assert!(read_checkpoint(folder.path(), &owner)? == expected, "after a kill at {file}");
        formats_left.push(contents(&folder.path().join("lagwatch.db"))?.0);

        let mut watcher = Watcher::start(Path::new(BINARY), None, &flags(&folder))?;
        let metrics = watcher.after_polls(1)?;
        assert_eq!(metrics.sum("storage_piece_errors_total", &[]), 0.0);
        metrics.expect("group_offset_resets_total", &[("consumergroup", "skipper150")], 2.0)?;
        watcher.stop(Signal::KILL)?;
        assert_eq!(contents(&folder.path().join("lagwatch.db"))?.0, 2);
        assert_eq!(contents(&folder.path().join(COPY))?, (1, pieces, events));
    }
    assert!(formats_left.contains(&1), "no kill came before the end of the migration");
    Ok(())
}

#[test]
fn a_piece_that_cannot_be_read_is_logged_and_counted_and_costs_only_itself() -> Result<()> {
    let damage = |group| {
        format!(
            "UPDATE checkpoint SET state = x'c1' WHERE name = '{group}';
            INSERT INTO checkpoint SELECT cluster, 'novel', '', state FROM checkpoint WHERE kind = 'cluster'"
        )
    };
    let folder = old_folder(&damage("hung"))?;
    let mut watcher = Watcher::start(Path::new(BINARY), None, &flags(&folder))?;
    let check = |watcher: &Watcher, group| -> Result<()> {
        let metrics = watcher.after_polls(1)?;
        metrics.expect("storage_piece_errors_total", &[("operation", "decode")], 2.0)?;
        metrics.expect_absent("group_offset_resets_total", &[("consumergroup", group)])?;
        let log = watcher.process().log();
        assert!(log.contains(group) && log.contains("cannot be decoded") && log.contains("novel"), "{log}");
        metrics.expect("group_offset_resets_total", &[("consumergroup", "skipper")], 2.0)
    };
    check(&watcher, "hung")?;

    // And now in the present format.
    watcher.stop(Signal::TERM)?;
    Connection::open(folder.path().join("lagwatch.db"))?.execute_batch(&damage("crawling"))?;
    watcher.start_again()?;
    check(&watcher, "crawling")
}
