//! A timed scrape, with gzip as Prometheus asks for it.

use std::io::{BufRead, BufReader, Read};
use std::time::Instant;

use anyhow::{Result, ensure};
use flate2::read::GzDecoder;
use lagwatch_lab::{Metrics, http};

pub struct Scrape {
    pub seconds: f64,
    compressed: Vec<u8>,
}

impl Scrape {
    pub fn of(address: &str) -> Result<Self> {
        let began = Instant::now();
        let mut response =
            http::agent().get(format!("http://{address}/metrics")).header("Accept-Encoding", "gzip").call()?;
        ensure!(response.status() == 200, "the scrape gave {}", response.status());
        let compressed = response.body_mut().with_config().limit(u64::MAX).read_to_vec()?;
        Ok(Self { seconds: began.elapsed().as_secs_f64(), compressed })
    }

    pub fn series(&self) -> Result<usize> {
        self.lines().try_fold(0, |count, line| Ok(count + usize::from(!line?.starts_with('#'))))
    }

    /// Only the families whose names start with one of these, without the `lagwatch_` prefix.
    pub fn metrics(&self, families: &[&str]) -> Result<Metrics> {
        let mut text = String::new();
        for line in self.lines() {
            let line = line?;
            if line.strip_prefix("lagwatch_").is_some_and(|name| families.iter().any(|family| name.starts_with(family)))
            {
                text.extend([&line, "\n"]);
            }
        }
        Metrics::parse(text)
    }

    fn lines(&self) -> std::io::Lines<BufReader<impl Read>> {
        BufReader::new(GzDecoder::new(&self.compressed[..])).lines()
    }
}
