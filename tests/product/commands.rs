//! `lagwatch status`, `lagwatch assets` and `lagwatch conditions`.

use std::fs;
use std::process::Command;

use anyhow::Result;
use lagwatch_lab::process::{Scratch, output_of};
use lagwatch_lab::workload::{Records, Topic, seconds_ago};
use serde_json::Value;

use crate::fixture::{binary, shared, watch};

#[test]
fn status_dates_a_backlog_in_one_look_and_gives_the_daemons_verdicts_beside_its_state() -> Result<()> {
    let ((kafka, client), group) = (shared()?, "glance\u{1b}[31m");
    client.create_topic(Topic::new("glance", 1))?;
    client.produce_stamped(&Records::to("glance", 0..1), [seconds_ago(7_300); 1000])?;
    client.commit(group, "glance", &[(0, 900)])?;
    let (watcher, elsewhere) = (watch(&kafka, "glance", "")?, Scratch::new()?);
    let status = |folder: &Scratch, flags: &[&str]| {
        output_of(
            Command::new(binary())
                .current_dir(folder.path())
                .args(["status", "--kafka.server", &kafka.bootstrap()])
                .args(flags),
        )
    };
    let table = status(&elsewhere, &["--group", group, "--topic", "glance"])?;
    assert!(
        !table.contains('\u{1b}') && table.contains("dormant") && table.contains(" 2h ") && table.contains("glance-0"),
        "{table}"
    );
    assert_eq!(fs::read_dir(elsewhere.path())?.count(), 0, "it writes nothing");

    watcher.wait_for_value("group_lag_offsets", &[], 100.0)?;
    client.commit(group, "glance", &[(0, 100)])?;
    watcher.wait_for_value("group_condition", &[("condition", "reset")], 1.0)?;
    let answer: Value = serde_json::from_str(&status(watcher.folder(), &["--json", "--search", "glance"])?)?;
    let conditions = answer["groups"][0]["conditions"].as_array().expect("a group");
    assert!(conditions.iter().any(|verdict| verdict["condition"] == "reset"), "{answer}");
    assert_eq!(answer["brokers"].as_array().map(Vec::len), Some(3));
    Ok(())
}

#[test]
fn the_assets_are_valid_and_an_edited_one_is_not_overwritten() -> Result<()> {
    let folder = Scratch::new()?;
    let run = |program: &std::path::Path, arguments: &str| {
        output_of(Command::new(program).current_dir(folder.path()).args(arguments.split(' ')))
    };
    run(binary(), "assets out")?;
    run(binary(), "--config.check --config.file out/config.example.yaml")?;
    run("promtool".as_ref(), "check rules out/alerts/loss.rules.yml")?;
    assert_eq!(fs::read_dir(folder.path().join("out/dashboards"))?.count(), 4);

    let edited = folder.write("out/config.example.yaml", "mine")?;
    assert!(run(binary(), "assets out").is_err() && fs::read_to_string(&edited)? == "mine");
    run(binary(), "assets out --force")?;
    assert_ne!(fs::read_to_string(&edited)?, "mine");
    Ok(())
}

#[test]
fn the_assets_are_the_committed_rules_unless_given_an_address() -> Result<()> {
    let folder = Scratch::new()?;
    let rules = |arguments: &[&str]| -> Result<String> {
        output_of(Command::new(binary()).args(["assets", "--force"]).arg(folder.path()).args(arguments))?;
        Ok(fs::read_to_string(folder.path().join("alerts/groups.rules.yml"))?)
    };
    assert_eq!(rules(&[])?, include_str!("../../alerts/groups.rules.yml"));
    assert!(rules(&["--url", "https://ops.example/"])?.contains("page_url: 'https://ops.example/group?"));
    assert!(rules(&["--url", "ops.example"]).is_err());
    Ok(())
}

#[test]
fn the_conditions_are_listed_as_the_dashboards_read_them() -> Result<()> {
    let list = |arguments: &[&str]| output_of(Command::new(binary()).arg("conditions").args(arguments));
    assert_eq!(list(&["--json"])?.trim(), include_str!("../../dashboards/generator/catalog.json").trim());
    let table = list(&[])?;
    let starts = |words: [&str; 3]| table.lines().any(|line| line.split_whitespace().take(3).eq(words));
    assert!(starts(["far_behind", "critical", "KafkaConsumerGroupBehind"]), "{table}");
    assert!(starts(["quorum", "yes", "There"]), "{table}");
    Ok(())
}
