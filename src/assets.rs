//! The files that ship inside the binary.

use include_dir::{Dir, include_dir};

/// Each folder, and how the names of the files that ship from it end. Folders within them do not ship.
static FOLDERS: [(&str, Dir<'_>, &str); 3] = [
    ("alerts", include_dir!("$CARGO_MANIFEST_DIR/alerts"), ".yml"),
    ("dashboards", include_dir!("$CARGO_MANIFEST_DIR/dashboards"), ".json"),
    ("docs/runbooks", include_dir!("$CARGO_MANIFEST_DIR/docs/runbooks"), ".md"),
];

/// Each with its path in the project.
pub fn all() -> impl Iterator<Item = (String, &'static str)> {
    let files = FOLDERS.iter().flat_map(|(name, folder, ending)| {
        let files = folder
            .files()
            .filter_map(move |file| Some((format!("{name}/{}", file.path().display()), file.contents_utf8()?)));
        files.filter(move |(path, _)| path.ends_with(ending))
    });
    files.chain([("config.example.yaml".to_owned(), include_str!("../config.example.yaml"))])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{ClusterCondition, GroupCondition};

    #[test]
    fn every_condition_has_its_rule_and_every_rule_its_runbook() {
        let rules: String = all().filter(|(path, _)| path.ends_with(".rules.yml")).map(|(_, text)| text).collect();
        let of_groups = GroupCondition::ALL.iter().filter_map(|condition| Some((condition.name(), condition.alert()?)));
        for (condition, alert) in
            of_groups.chain(ClusterCondition::ALL.iter().map(|condition| (condition.name(), condition.alert())))
        {
            let mut named = rules.split("- alert: ").filter(|rule| rule.starts_with(&format!("{alert}\n")));
            assert!(
                named.any(|rule| rule.contains(&format!("condition=\"{condition}\""))),
                "{condition} does not raise {alert}"
            );
        }
        for alert in rules.split("- alert: ").skip(1).filter_map(|rule| rule.lines().next()) {
            let (path, text) = all().find(|(path, _)| *path == format!("docs/runbooks/{alert}.md")).expect(alert);
            assert!(
                ["Meaning", "Impact", "Diagnosis", "Mitigation"]
                    .iter()
                    .all(|heading| text.contains(&format!("## {heading}\n"))),
                "{path}"
            );
            assert!(rules.contains(&format!("/{path}")), "no rule links to {path}");
        }
    }
}
