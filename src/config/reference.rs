//! Keeps the tables of keys in docs/configuration.md equal to the declarations.

use std::path::PathBuf;
use std::time::Duration;

use super::file::ClusterKeys;
use super::*;
use crate::manual::{assert_current, cell};
use crate::model::{Address, Labels, Name};

const PAGE: &str = "configuration.md";

/// The default of a setting, or of a section of them.
pub trait Documented {
    fn rows(&self, path: &str, meaning: &str) -> String;
}

macro_rules! shown {
    ($($setting:ty: $show:expr,)+) => {$(
        impl Documented for $setting {
            fn rows(&self, path: &str, meaning: &str) -> String {
                let show: fn(&Self) -> Option<String> = $show;
                let default = show(self).map_or(String::new(), |default| format!("`{default}`"));
                format!("| `{}` | {default} | {} |\n", path.trim_start_matches('.'), cell(meaning))
            }
        }
    )+};
}

shown! {
    Duration: |duration| Some(humantime::format_duration(*duration).to_string().replace("day", "d")),
    bool: |flag| Some(flag.to_string()),
    usize: |number| Some(number.to_string()),
    String: |text| Some(text.clone()),
    Name: |name| Some(name.to_string()),
    Address: |address| Some(address.to_string()),
    PerPartition: |choice| Some(format!("{choice:?}").to_lowercase()),
    Labels: |labels| (!labels.is_empty()).then(|| format!("{labels:?}")),
    Option<Duration>: |duration| duration.map(|duration| humantime::format_duration(duration).to_string()),
    Option<PathBuf>: |path| path.as_ref().map(|path| path.display().to_string()),
    Option<KafkaExporterSettings>: |compat| compat.as_ref().map(|_| "[kafka_exporter]".into()),
}

fn table(sections: &[(&str, &dyn Documented)]) -> String {
    let rows: String = sections.iter().map(|(path, defaults)| defaults.rows(path, "")).collect();
    format!("| Key | Default | Meaning |\n|---|---|---|\n{rows}")
}

#[test]
fn the_tables_of_keys_are_current() {
    let rows = ClusterKeys::MEANINGS.iter().map(|(key, meaning)| format!("| `{key}` | {} |\n", cell(meaning)));
    assert_current(PAGE, "clusters", &format!("| Key | Meaning |\n|---|---|\n{}", String::from_iter(rows)));
    assert_current(PAGE, "canary", &table(&[("canary", &CanarySettings::default())]));
    assert_current(PAGE, "policies", &table(&[("", &Policy::default())]));
    let shared = table(&[
        ("poll", &PollSettings::default()),
        ("metrics", &MetricsSettings::default()),
        ("web", &WebSettings::default()),
        ("storage", &StorageSettings::default()),
        ("cluster_policy", &ClusterPolicy::default()),
    ]);
    assert_current(PAGE, "shared", &shared);
}
