//! Stands where the pager would be.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use tiny_http::{Response, Server};

use crate::metrics::Selector;
use crate::ports;

#[derive(Clone, Debug, Deserialize)]
pub struct Alert {
    /// `firing` or `resolved`.
    pub status: String,
    pub labels: BTreeMap<String, String>,
    pub annotations: BTreeMap<String, String>,
    #[serde(skip)]
    pub receiver: String,
}

#[derive(Deserialize)]
struct Notification {
    receiver: String,
    alerts: Vec<Alert>,
}

impl Alert {
    /// Empty if it has no such label.
    pub fn label(&self, name: &str) -> &str {
        self.labels.get(name).map_or("", String::as_str)
    }

    pub fn description(&self) -> &str {
        self.annotations.get("description").map_or("", String::as_str)
    }

    pub fn is(&self, name: &str, labels: Selector<'_>) -> bool {
        self.label("alertname") == name && labels.iter().all(|&(label, value)| self.label(label) == value)
    }
}

pub struct Webhook {
    pub url: String,
    server: Arc<Server>,
    alerts: Arc<Mutex<Vec<Alert>>>,
}

impl Webhook {
    pub fn start() -> Result<Self> {
        let address = format!("127.0.0.1:{}", ports::claim()?);
        let server = Arc::new(Server::http(&address).map_err(|error| anyhow!(error))?);
        let webhook = Self { url: format!("http://{address}/"), server: server.clone(), alerts: Arc::default() };
        let alerts = webhook.alerts.clone();
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let notification: Notification =
                    serde_json::from_reader(request.as_reader()).expect("Alertmanager sends JSON");
                let mut alerts = alerts.lock().unwrap_or_else(PoisonError::into_inner);
                for alert in notification.alerts {
                    let last = alerts.iter().rfind(|earlier| earlier.labels == alert.labels);
                    if last.is_none_or(|last| last.status != alert.status) {
                        alerts.push(Alert { receiver: notification.receiver.clone(), ..alert });
                    }
                }
                let _ = request.respond(Response::empty(200));
            }
        });
        Ok(webhook)
    }

    pub fn alerts(&self) -> Vec<Alert> {
        self.alerts.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Drop for Webhook {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
