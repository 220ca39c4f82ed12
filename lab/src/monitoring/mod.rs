//! A real Prometheus that scrapes lagwatch with the shipped rules, and a real Alertmanager that routes them
//! to us by the shipped example.

pub mod dashboards;
mod webhook;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

pub use self::webhook::Alert;
use self::webhook::Webhook;
use crate::process::{Process, Scratch};
use crate::{http, ports, wait};

pub struct Monitoring {
    pub prometheus: String,
    pub alertmanager: String,
    webhook: Webhook,
    _servers: [Process; 2],
    _folder: Scratch,
}

/// A file or folder of this project.
pub fn shipped(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

impl Monitoring {
    /// Scrapes these addresses each second. Returns once both servers are ready.
    pub fn start(targets: &[&str]) -> Result<Self> {
        let (folder, webhook) = (Scratch::new()?, Webhook::start()?);
        let address = || ports::claim().map(|port| format!("127.0.0.1:{port}"));
        let (prometheus, alertmanager) = (address()?, address()?);
        let servers = [
            start_alertmanager(&folder, &alertmanager, &webhook.url)?,
            start_prometheus(&folder, &prometheus, &alertmanager, targets)?,
        ];
        for (server, address) in servers.iter().zip([&alertmanager, &prometheus]) {
            wait::until(&format!("{address} to be ready"), || {
                let status = http::get(&format!("http://{address}/-/ready")).map(|(status, _)| status);
                ensure!(matches!(status, Ok(200)), "{}", server.log_tail());
                Ok(())
            })?;
        }
        Ok(Self { prometheus, alertmanager, webhook, _servers: servers, _folder: folder })
    }

    /// The series that an instant query gives.
    pub fn query(&self, expression: &str) -> Result<Vec<Value>> {
        let url = format!("http://{}/api/v1/query", self.prometheus);
        let body = http::agent().post(url).send_form([("query", expression)])?.body_mut().read_to_string()?;
        let mut answer: Value = serde_json::from_str(&body)?;
        serde_json::from_value(answer["data"]["result"].take()).with_context(|| format!("{expression} gave {body}"))
    }

    /// Whether a query gave any series in the last hour.
    pub fn has_had_data(&self, expression: &str) -> Result<bool> {
        Ok(!self.query(&format!("count_over_time(({expression})[1h:4s])"))?.is_empty())
    }

    /// Each alert that has been delivered so far, once, in the order of arrival.
    pub fn alerts(&self) -> Vec<Alert> {
        let mut alerts = Vec::<Alert>::new();
        for alert in self.notifications().concat() {
            if alerts
                .iter()
                .rfind(|earlier| earlier.labels == alert.labels)
                .is_none_or(|last| last.status != alert.status)
            {
                alerts.push(alert);
            }
        }
        alerts
    }

    /// The alerts of each page that has been sent so far.
    pub fn notifications(&self) -> Vec<Vec<Alert>> {
        self.webhook.notifications()
    }
}

fn start_alertmanager(folder: &Scratch, address: &str, webhook: &str) -> Result<Process> {
    let mut config = fs::read_to_string(shipped("alerts/alertmanager.example.yml"))?;
    for (shipped, ours) in [
        ("http://127.0.0.1:5001/", webhook),
        ("group_wait: 30s", "group_wait: 1s"),
        ("group_interval: 2m", "group_interval: 2s"),
    ] {
        ensure!(config.contains(shipped), "the Alertmanager example no longer has {shipped}");
        config = config.replace(shipped, ours);
    }
    let is_debian = Command::new("prometheus-alertmanager").arg("--version").output().is_ok();
    let mut command = Command::new(if is_debian { "prometheus-alertmanager" } else { "alertmanager" });
    command.arg("--config.file").arg(folder.write("alertmanager.yml", config)?);
    command.arg("--storage.path").arg(folder.path().join("alertmanager"));
    // Without the empty address it would listen for peers on every interface.
    command.args(["--web.listen-address", address, "--cluster.listen-address="]);
    Process::spawn(&command, &folder.path().join("alertmanager.log"))
}

fn start_prometheus(folder: &Scratch, address: &str, alertmanager: &str, targets: &[&str]) -> Result<Process> {
    let config = json!({
        "global": {"scrape_interval": "1s", "evaluation_interval": "2s",
            "external_labels": {"lagwatch_url": format!("http://{}", targets[0])}},
        "rule_files": [shipped("alerts").join("*.rules.yml")],
        "alerting": {"alertmanagers": [{"static_configs": [{"targets": [alertmanager]}]}]},
        "scrape_configs": [{"job_name": "lagwatch", "static_configs": [{"targets": targets}]}],
    });
    let mut command = Command::new("prometheus");
    command.arg("--config.file").arg(folder.write("prometheus.yml", config.to_string())?);
    command.arg("--storage.tsdb.path").arg(folder.path().join("prometheus"));
    Process::spawn(command.args(["--web.listen-address", address]), &folder.path().join("prometheus.log"))
}
