//! Regexes that match whole names.

use std::str::FromStr;

use regex::{Regex, RegexBuilder};
use serde::Deserialize;

use super::text::{OneOrMore, deserialize_from_str};

#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl Pattern {
    /// One that may match anywhere in a name.
    pub fn unanchored(text: &str) -> Result<Self, String> {
        // A group's name may hold a newline, which must not take it past `.*`.
        RegexBuilder::new(text).dot_matches_new_line(true).build().map(Self).map_err(|error| {
            let drawing = error.to_string();
            let cause = drawing.lines().last().unwrap_or_default().trim_start_matches("error: ");
            let hint = if text.starts_with('*') { "; write .* for any text" } else { "" };
            format!("bad regex `{text}`: {cause}{hint}")
        })
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0.is_match(name)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.is_empty() {
            return Err("the regex is empty; write .* for every name, or remove it".into());
        }
        // Compiled without anchors first: `a)|(b` would be valid inside the anchors, and would escape them.
        Self::unanchored(text)?;
        Self::unanchored(&format!("^(?:{text})$"))
    }
}
deserialize_from_str!(Pattern);

/// Chooses topics or groups by name. The default admits all.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NameFilter {
    include: OneOrMore<Pattern>,
    exclude: OneOrMore<Pattern>,
}

impl NameFilter {
    pub fn new(include: Option<Pattern>, exclude: Option<Pattern>) -> Self {
        Self { include: OneOrMore(Vec::from_iter(include)), exclude: OneOrMore(Vec::from_iter(exclude)) }
    }

    pub fn admits(&self, name: &str) -> bool {
        let in_list = |patterns: &OneOrMore<Pattern>| patterns.0.iter().any(|pattern| pattern.matches(name));
        (self.include.0.is_empty() || in_list(&self.include)) && !in_list(&self.exclude)
    }
}
