//! The metrics and the API on the scripted cluster.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::LazyLock;

use anyhow::Result;
use lagwatch_lab::metrics::Metrics;
use serde_json::Value;

use crate::daemon::{Daemon, METRICS};
use crate::{path, script};

static OUTPUT: LazyLock<BTreeMap<&str, String>> = LazyLock::new(|| {
    let (folder, mut cluster) = (tempfile::tempdir().unwrap(), script::beginning());
    let mut daemon = Daemon::start(folder.path()).unwrap();
    daemon.watch(&mut cluster, script::LENGTH);
    daemon.output(cluster.now()).unwrap()
});

/// Each family with its type, and each set of label names with which a series is written.
fn shape_of_metrics(text: &str) -> Result<BTreeSet<String>> {
    let types = text.lines().filter(|line| line.starts_with("# TYPE ")).map(str::to_owned);
    let metrics = Metrics::parse(text.to_owned())?;
    let series =
        metrics.samples.iter().map(|sample| format!("{} {:?}", sample.name, Vec::from_iter(sample.labels.keys())));
    Ok(types.chain(series).collect())
}

/// The path to each value, with its type. Events of different kinds have different paths.
fn shape_of_json(value: &Value, path: &str) -> BTreeSet<String> {
    let own = |kind: &str| BTreeSet::from([format!("{path}: {kind}")]);
    match value {
        Value::Null => BTreeSet::new(),
        Value::Bool(_) => own("boolean"),
        Value::Number(number) => own(if number.is_f64() { "number" } else { "integer" }),
        Value::String(_) => own("string"),
        Value::Array(items) => items.iter().flat_map(|item| shape_of_json(item, &format!("{path}[]"))).collect(),
        Value::Object(fields) => {
            let kind = value["kind"].as_str().unwrap_or_default();
            let paths = fields.iter().map(|(name, field)| (format!("{path}{kind}.{name}"), field));
            paths.flat_map(|(path, field)| shape_of_json(field, &path).into_iter().chain([path])).collect()
        }
    }
}

fn missing(file: &str, released: &str, current: &str) -> Result<Vec<String>> {
    let shape = |text| if file == METRICS { shape_of_metrics(text) } else { Ok(shape_of_json(&text.parse()?, "")) };
    Ok(shape(released)?.difference(&shape(current)?).cloned().collect())
}

#[test]
fn nothing_that_was_released_has_gone_or_changed_its_type() -> Result<()> {
    for (file, current) in &*OUTPUT {
        let released = fs::read_to_string(path("released/golden/released").join(file))?;
        assert_eq!(missing(file, &released, current)?, [""; 0], "from {file}");
    }
    Ok(())
}

#[test]
fn a_renamed_label_or_a_changed_type_would_be_noticed() -> Result<()> {
    for (file, from, to) in [
        (METRICS, "client_host=", "host="),
        (METRICS, "lagwatch_polls_total counter", "lagwatch_polls_total gauge"),
        ("clusters.json", "\"up\": true", "\"up\": 1"),
        ("events.json", "\"cancelled\"", "\"canceled\""),
    ] {
        assert_ne!(missing(file, &OUTPUT[file], &OUTPUT[file].replace(from, to))?, [""; 0], "{from}");
    }
    Ok(())
}

#[test]
fn the_goldens_are_current() -> Result<()> {
    for (file, current) in &*OUTPUT {
        let golden = path("released/golden/current").join(file);
        if std::env::var_os("UPDATE").is_some() {
            fs::write(&golden, current)?;
        }
        let expected = fs::read_to_string(&golden)?;
        let first = expected.lines().zip(current.lines()).find(|(expected, current)| expected != current);
        assert!(
            expected == *current,
            "{file} differs at {first:#?}\nIf it should: UPDATE=1 cargo test --test released"
        );
    }
    Ok(())
}
