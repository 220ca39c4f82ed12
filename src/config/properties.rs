//! A Java properties file, with the placeholders of Kafka's config providers filled in.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use java_properties::PropertiesIter;
use regex::Regex;

use super::secret::{Secret, read_bounded};

/// `${provider:key}` or `${provider:path:key}`.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{([^}:]+):(?:([^}]*?):)?([^}:]+)\}").expect("a valid regex"));

/// Each setting is taken out as it is understood, so that what is left can be judged.
pub struct Properties(BTreeMap<String, String>);

impl Properties {
    pub fn read(path: &Path) -> Result<Self, String> {
        let entries = parse(&read_bounded(path)?)?;
        Ok(Self(entries.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect()))
    }

    /// The value of the first of these keys that is set. An empty one counts as not set.
    pub fn take(&mut self, keys: &[&str]) -> Result<Option<String>, String> {
        let values: Vec<_> = keys.iter().filter_map(|key| self.0.remove(*key)).collect();
        values.into_iter().find(|value| !value.is_empty()).map(|value| self.fill(&value)).transpose()
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Those that are set and have not been taken.
    pub fn rest(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, value)| !value.is_empty()).map(|(key, _)| key.as_str())
    }

    /// As in Kafka, a placeholder whose provider is not declared is plain text.
    fn fill(&self, value: &str) -> Result<String, String> {
        let (mut filled, mut copied) = (String::new(), 0);
        for found in PLACEHOLDER.captures_iter(value) {
            let Some(class) = self.0.get(&format!("config.providers.{}.class", found[1].to_lowercase())) else {
                continue;
            };
            let (path, key) = (Path::new(found.get(2).map_or("", |path| path.as_str())), &found[3]);
            filled += &value[copied..found.get_match().start()];
            filled += &match class.rsplit('.').next().unwrap_or_default() {
                "EnvVarConfigProvider" => Secret::Variable(key.to_owned()).text()?,
                "DirectoryConfigProvider" => Secret::File(path.join(key)).text()?,
                "FileConfigProvider" => {
                    let entries = parse(&Secret::File(path.to_owned()).bytes()?)?;
                    entries.get(key).cloned().ok_or_else(|| format!("{} has no {key}", path.display()))?
                }
                other => return Err(format!("the config provider {other} is not supported")),
            };
            copied = found.get_match().end();
        }
        Ok(filled + &value[copied..])
    }
}

fn parse(bytes: &[u8]) -> Result<BTreeMap<String, String>, String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        return Err("the file is not UTF-8 text; save it as UTF-8".into());
    }
    let mut entries = BTreeMap::new();
    PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8)
        .read_into(|key, value| drop(entries.insert(key, value.trim().to_owned())))
        .map_err(|error| format!("line {} is not a valid property", error.line_number().unwrap_or(1)))?;
    Ok(entries)
}
