//! The flags, exit codes, config keys, alerts and routes of the first release, tried on the binary.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use lagwatch::config::Settings;
use lagwatch_lab::Watcher;
use serde_json::Value;

use crate::path;

const BINARY: &str = env!("CARGO_BIN_EXE_lagwatch");

/// Each line's first word, and the rest of it.
fn list(name: &str) -> Result<Vec<(String, String)>> {
    let text = fs::read_to_string(path("released/lists").join(name))?;
    let lines = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    let entries: Vec<_> = lines.map(|(first, rest)| (first.to_owned(), rest.to_owned())).collect();
    assert!(entries.len() > 5, "{name} is all but empty");
    Ok(entries)
}

#[test]
fn each_command_line_gives_its_exit_code() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for file in ["web.yml", "client.properties"] {
        fs::copy(path("released/lists").join(file), folder.path().join(file))?;
    }
    fs::write(folder.path().join("lagwatch.yaml"), "clusters: [{bootstrap: '127.0.0.1:1'}]")?;
    fs::create_dir(folder.path().join("state"))?;
    fs::copy(path("fixtures/state-1/lagwatch.db"), folder.path().join("state/lagwatch.db"))?;
    for (code, arguments) in list("commands.txt")? {
        let output = Command::new(BINARY).current_dir(&folder).args(arguments.split(' ')).output()?;
        assert_eq!(output.status.code(), Some(code.parse()?), "{arguments}: {}", String::from_utf8(output.stderr)?);
    }
    Ok(())
}

#[test]
fn each_config_key_takes_its_type_of_value() -> Result<()> {
    Settings::from_yaml(&fs::read_to_string(path("released/lists/config.yaml"))?)?;
    Ok(())
}

#[test]
fn each_alert_is_shipped_in_its_file_with_its_labels() -> Result<()> {
    let folder = tempfile::tempdir()?;
    assert!(Command::new(BINARY).arg("assets").arg(folder.path()).output()?.status.success());
    for (file, wanted) in list("alerts.txt")? {
        let shipped: Value = serde_saphyr::from_str(&fs::read_to_string(folder.path().join("alerts").join(&file))?)?;
        let rules = shipped["groups"].as_array().into_iter().flatten().flat_map(|group| group["rules"].as_array());
        let mut alerts =
            rules.flatten().map(|rule| format!("{} {}", rule["alert"].as_str().unwrap_or(""), rule["labels"]));
        assert!(alerts.any(|alert| alert == wanted), "{file} lacks {wanted}");
    }
    Ok(())
}

#[test]
fn each_route_answers_and_the_daemon_reports_on_itself() -> Result<()> {
    let watcher = Watcher::start(Path::new(BINARY), None, &["--kafka.server", "127.0.0.1:1"])?;
    watcher.after_polls(1)?;
    for (expected, route) in list("routes.txt")? {
        let (status, body) = watcher.get(&route)?;
        assert_eq!(status.to_string(), expected, "{route}: {body}");
    }
    let (_, metrics) = watcher.get("/metrics")?;
    for (kind, name) in list("own-metrics.txt")? {
        assert!(metrics.contains(&format!("# TYPE {name} {kind}\n")), "there is no {kind} {name}");
    }
    Ok(())
}
