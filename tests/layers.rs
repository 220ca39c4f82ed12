//! The shape that docs/architecture.md promises, checked against the source.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// From the table in the manual, top first.
fn modules() -> Vec<String> {
    let (_, rest) = include_str!("../docs/architecture.md").split_once("## Modules").unwrap();
    let rows = rest.split("\n## ").next().unwrap().lines().filter_map(|line| line.strip_prefix("| `"));
    rows.map(|row| row.split('`').next().unwrap().to_owned()).collect()
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_under(entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")].into_iter().filter(|file| file.exists()).collect(),
    }
}

/// Each match in the module's code, with the file that holds it.
fn find(module: &str, pattern: &str) -> Vec<(String, PathBuf)> {
    let (pattern, files) = (Regex::new(pattern).unwrap(), files_under(Path::new(ROOT).join("src").join(module)));
    assert!(!files.is_empty(), "there is no module {module}");
    let mut found = Vec::new();
    for file in files {
        let text = fs::read_to_string(&file).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        found.extend(code.flat_map(|line| pattern.find_iter(line)).map(|hit| (hit.as_str().to_owned(), file.clone())));
    }
    found
}

#[test]
fn the_manual_lists_every_module() {
    let declared =
        include_str!("../src/lib.rs").lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    let mut listed = modules();
    listed.sort();
    assert_eq!(listed, Vec::from_iter(declared));
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let modules = modules();
    for (index, module) in modules.iter().enumerate() {
        for below in &modules[index + 1..] {
            let upward = find(module, &format!(r"crate::(\{{.*)?\b{below}\b"));
            assert!(upward.is_empty(), "{module} imports from {below}: {upward:?}");
        }
    }
    assert!(!find("cli", r"crate::daemon\b").is_empty(), "the search finds nothing at all");
}

#[test]
fn the_analysis_has_no_clock_and_no_io() {
    let forbidden =
        r"::now\b|\b(Instant|SystemTime|async|tokio|rusqlite|tracing|e?println)\b|\b(fs|io|net|env|thread|process)::";
    assert_eq!(find("analysis", forbidden), []);
    assert_eq!(find("judge", forbidden), []);
    assert!(!find("daemon", forbidden).is_empty(), "the search finds nothing at all");
}

#[test]
fn the_judge_knows_no_broker_system() {
    let words = r"(?i)\w*(kafka|pulsar|offset|commit|broker|epoch|segment|marker|retention\.)\w*";
    let mut found = find("judge", words);
    // It has to name every condition, and their names are public.
    found.retain(|(word, _)| !["Uncommitted", "OffsetsExpiring"].contains(&word.as_str()));
    assert_eq!(found, []);
    assert!(!find("analysis", words).is_empty(), "the search finds nothing at all");

    let allowed = [
        "crate",
        "model",
        "config",
        "stored",
        "self",
        "Policy",
        "Time",
        "GroupCondition",
        "GroupVerdict",
        "HeldAgainst",
        "RecordKind",
        "RoutineReport",
        "judge",
        "limits",
        "progress",
    ];
    for (import, file) in find("judge", r"crate::(model|config)[^;]*") {
        let mut names = import.split(|c: char| !c.is_alphanumeric()).filter(|name| !name.is_empty());
        assert!(names.all(|name| allowed.contains(&name)), "{} imports {import}", file.display());
    }
}

#[test]
fn only_the_stored_types_meet_the_format() {
    for module in modules().iter().filter(|&module| module != "stored") {
        assert_eq!(find(module, "rmp_serde"), []);
    }
    assert!(!find("stored", "rmp_serde").is_empty(), "the search finds nothing at all");
}
