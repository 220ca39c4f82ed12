//! A scrape, parsed.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

pub type Selector<'a> = &'a [(&'a str, &'a str)];

#[derive(Clone, Debug)]
pub struct Sample {
    pub name: String,
    pub labels: BTreeMap<String, String>,
    pub value: f64,
}

/// Its methods take names without the `lagwatch_` prefix, and match any series that has the given labels.
#[derive(Clone, Debug)]
pub struct Metrics {
    pub text: String,
    pub samples: Vec<Sample>,
}

impl Metrics {
    pub fn parse(text: String) -> Result<Self> {
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let samples =
            lines.map(|line| sample(line).with_context(|| format!("bad line: {line}"))).collect::<Result<_>>()?;
        Ok(Self { text, samples })
    }

    pub fn select(&self, name: &str, labels: Selector<'_>) -> Vec<&Sample> {
        let has_labels = |sample: &Sample| {
            labels.iter().all(|&(label, value)| sample.labels.get(label).is_some_and(|own| own == value))
        };
        self.samples
            .iter()
            .filter(|sample| sample.name.strip_prefix("lagwatch_") == Some(name) && has_labels(sample))
            .collect()
    }

    pub fn has(&self, name: &str, labels: Selector<'_>) -> bool {
        !self.select(name, labels).is_empty()
    }

    /// Fails unless exactly one series matches.
    pub fn value(&self, name: &str, labels: Selector<'_>) -> Result<f64> {
        let found = self.select(name, labels);
        ensure!(
            found.len() == 1,
            "{name}{labels:?} matches {} series, among {:?}",
            found.len(),
            self.select(name, &[])
        );
        Ok(found[0].value)
    }

    pub fn sum(&self, name: &str, labels: Selector<'_>) -> f64 {
        self.select(name, labels).iter().map(|sample| sample.value).sum()
    }

    pub fn expect(&self, name: &str, labels: Selector<'_>, expected: f64) -> Result<()> {
        let value = self.value(name, labels)?;
        ensure!(value == expected, "{name}{labels:?} is {value}, not {expected}");
        Ok(())
    }

    /// Within this share of `expected`.
    pub fn expect_near(&self, name: &str, labels: Selector<'_>, expected: f64, share: f64) -> Result<()> {
        let value = self.value(name, labels)?;
        ensure!((value - expected).abs() <= expected * share, "{name}{labels:?} is {value}, not about {expected}");
        Ok(())
    }

    pub fn expect_absent(&self, name: &str, labels: Selector<'_>) -> Result<()> {
        ensure!(!self.has(name, labels), "{:?} should be absent", self.select(name, labels));
        Ok(())
    }
}

fn sample(line: &str) -> Option<Sample> {
    let (series, value) = line.rsplit_once(' ')?;
    let (name, mut rest) = series.split_once('{').unwrap_or((series, "}"));
    let mut labels = BTreeMap::new();
    while rest != "}" {
        let (label, quoted) = rest.trim_start_matches(',').split_once("=\"")?;
        let (mut chars, mut text) = (quoted.chars(), String::new());
        loop {
            match chars.next()? {
                '"' => break,
                '\\' => text.push(chars.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped })?),
                other => text.push(other),
            }
        }
        labels.insert(label.to_owned(), text);
        rest = chars.as_str();
    }
    Some(Sample { name: name.to_owned(), labels, value: value.parse().ok()? })
}
