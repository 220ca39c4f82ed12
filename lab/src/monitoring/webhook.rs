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
    notifications: Arc<Mutex<Vec<Vec<Alert>>>>,
}

impl Webhook {
    pub fn start() -> Result<Self> {
        let address = format!("127.0.0.1:{}", ports::claim()?);
        let server = Arc::new(Server::http(&address).map_err(|error| anyhow!(error))?);
        let webhook = Self { url: format!("http://{address}/"), server: server.clone(), notifications: Arc::default() };
        let notifications = webhook.notifications.clone();
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let Notification { receiver, alerts } =
                    serde_json::from_reader(request.as_reader()).expect("Alertmanager sends JSON");
                let alerts = alerts.into_iter().map(|alert| Alert { receiver: receiver.clone(), ..alert });
                notifications.lock().unwrap_or_else(PoisonError::into_inner).push(alerts.collect());
                let _ = request.respond(Response::empty(200));
            }
        });
        Ok(webhook)
    }

    pub fn notifications(&self) -> Vec<Vec<Alert>> {
        self.notifications.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Drop for Webhook {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
