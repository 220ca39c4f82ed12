//! The profiles in AWS's two files. reqsign's own reader keeps trailing comments, and minds the case of keys.

use std::collections::HashMap;

pub type Profile = HashMap<String, String>;

/// By name. Where both files set a key, that of the credentials counts.
pub fn parse(config: &str, credentials: &str) -> HashMap<String, Profile> {
    let mut profiles = HashMap::<String, Profile>::new();
    for (text, is_config) in [(config, true), (credentials, false)] {
        let mut profile = None;
        for line in text.lines() {
            if let Some(header) = line.trim_start().strip_prefix('[') {
                let words: Vec<_> = header.split(']').next().unwrap_or_default().split_whitespace().collect();
                profile = match (&words[..], is_config) {
                    (&["profile", name], true) | (&[name @ "default"], true) | (&[name], false) => {
                        Some(profiles.entry(name.into()).or_default())
                    }
                    _ => None,
                };
            // An indented line belongs to a nested setting, such as those under `s3 =`.
            } else if !line.starts_with([' ', '\t', '#', ';'])
                && let (Some(profile), Some((key, value))) = (&mut profile, line.split_once('='))
            {
                let comment = [" #", " ;", "\t#", "\t;"].iter().filter_map(|start| value.find(start)).min();
                profile.insert(key.trim().to_lowercase(), value[..comment.unwrap_or(value.len())].trim().into());
            }
        }
    }
    profiles
}
