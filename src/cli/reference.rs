//! Keeps the table of flags in docs/configuration.md equal to their definition.

use clap::{Arg, CommandFactory};

use super::flags::Flags;
use crate::manual::assert_current;

fn row(flag: &Arg) -> Option<String> {
    let takes_value = flag.get_action().takes_values();
    let (value, help) = (flag.get_value_names().filter(|_| takes_value), flag.get_help()?.to_string());
    let (meaning, default) = match help.split_once(" [default: ") {
        Some((meaning, default)) => (meaning, default.strip_suffix(']')),
        None => (&*help, flag.get_default_values().first().filter(|_| takes_value).and_then(|value| value.to_str())),
    };
    let choices: Vec<_> = flag
        .get_possible_values()
        .iter()
        .filter(|_| takes_value)
        .map(|choice| format!("`{}`", choice.get_name()))
        .collect();
    Some(format!(
        "| `--{}{}` | {} | {meaning}{} |\n",
        flag.get_long()?,
        value.map_or(String::new(), |names| format!(" {}", names[0])),
        default.map_or(String::new(), |default| format!("`{default}`")),
        if choices.is_empty() { String::new() } else { format!(": {}", choices.join(", ")) },
    ))
}

#[test]
fn the_table_of_flags_is_current() {
    let rows: String = Flags::command().get_arguments().filter_map(row).collect();
    assert_current("configuration.md", "flags", &format!("| Flag | Default | Meaning |\n|---|---|---|\n{rows}"));
}
