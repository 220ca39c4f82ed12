//! The files that ship with the binary: rules made from the tables of conditions and collectors, and the rest embedded.

mod catalog;
mod links;
#[cfg(test)]
mod reference;
#[cfg(test)]
mod rule_tests;
mod rules;
mod template;

use include_dir::{Dir, include_dir};

pub use catalog::Catalog;
pub use links::BaseUrl;

/// Each folder, and how the names of the files that ship from it end. Folders within them do not ship.
static FOLDERS: [(&str, Dir<'_>, &str); 2] = [
    ("dashboards", include_dir!("$CARGO_MANIFEST_DIR/dashboards"), ".json"),
    ("docs/runbooks", include_dir!("$CARGO_MANIFEST_DIR/docs/runbooks"), ".md"),
];

const EXAMPLES: [(&str, &str); 2] = [
    ("alerts/alertmanager.example.yml", include_str!("../../alerts/alertmanager.example.yml")),
    ("config.example.yaml", include_str!("../../config.example.yaml")),
];

/// Each with its path in the project.
pub fn embedded() -> impl Iterator<Item = (String, &'static str)> {
    let files = FOLDERS.iter().flat_map(|(name, folder, ending)| {
        let files = folder
            .files()
            .filter_map(move |file| Some((format!("{name}/{}", file.path().display()), file.contents_utf8()?)));
        files.filter(move |(path, _)| path.ends_with(ending))
    });
    files.chain(EXAMPLES.map(|(path, text)| (path.to_owned(), text)))
}

/// The same, and the rules.
pub fn all(base: &BaseUrl) -> impl Iterator<Item = (String, String)> {
    rules::files(base).into_iter().chain(embedded().map(|(path, text)| (path, text.to_owned())))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_rule_has_its_runbook_and_every_runbook_its_rule() {
        let rules: String = rules::files(&BaseUrl::default()).into_iter().map(|(_, text)| text).collect();
        let alerts = rules.split("- alert: ").skip(1).filter_map(|rule| rule.lines().next());
        let wanted: BTreeSet<_> = alerts.map(|alert| format!("docs/runbooks/{alert}.md")).collect();
        for path in &wanted {
            let (_, text) = embedded().find(|(own, _)| own == path).unwrap_or_else(|| panic!("{path} is missing"));
            for heading in ["Meaning", "Impact", "Diagnosis", "Mitigation"] {
                assert!(text.contains(&format!("## {heading}\n")), "{path} lacks {heading}");
            }
            assert!(rules.contains(&format!("/{path}")), "no rule links to {path}");
        }
        for (path, _) in embedded().filter(|(path, _)| path.ends_with(".md") && !path.ends_with("/README.md")) {
            assert!(wanted.contains(&path), "{path} has no rule");
        }
    }
}
