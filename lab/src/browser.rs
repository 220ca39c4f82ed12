//! Headless Chromium, driven through WebDriver.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::process::{Process, Scratch};
use crate::{http, ports, wait};

/// It keeps to loopback, and can run as root.
const FLAGS: [&str; 9] = [
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

pub struct Browser {
    session: String,
    _driver: Process,
    _folder: Scratch,
}

impl Browser {
    pub fn start() -> Result<Self> {
        let (folder, port) = (Scratch::new()?, ports::claim()?);
        let mut command = Command::new("chromedriver");
        let driver = Process::spawn(
            command.arg(format!("--port={port}")).env("TMPDIR", folder.path()),
            &folder.path().join("log"),
        )?;
        let mut browser =
            Self { session: format!("http://127.0.0.1:{port}/session"), _driver: driver, _folder: folder };
        let wishes = json!({"goog:chromeOptions": {"args": FLAGS}, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let session = wait::until("Chromium", || browser.call("", json!({"capabilities": {"alwaysMatch": wishes}})))?;
        browser.session += &format!("/{}", session["sessionId"].as_str().context("no session")?);
        Ok(browser)
    }

    pub fn open(&self, url: &str) -> Result<()> {
        self.call("/url", json!({"url": url})).map(drop)
    }

    pub fn evaluate(&self, expression: &str) -> Result<Value> {
        self.call("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// Waits until the expression is true.
    pub fn wait_for(&self, expression: &str) -> Result<()> {
        wait::until(expression, || {
            ensure!(
                self.evaluate(expression)? == true,
                "the page reads:\n{}",
                self.evaluate("document.body.innerText")?
            );
            Ok(())
        })
    }

    pub fn press(&self, keys: &str) -> Result<()> {
        let strokes: Vec<_> =
            keys.chars().flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}))).collect();
        self.call("/actions", json!({"actions": [{"type": "key", "id": "keyboard", "actions": strokes}]})).map(drop)
    }

    pub fn resize(&self, width: u32, height: u32) -> Result<()> {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("/goog/cdp/execute", json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": metrics}))
            .map(drop)
    }

    /// Script errors, refused resources and failed requests since the last call.
    pub fn errors(&self) -> Result<Value> {
        self.call("/se/log", json!({"type": "browser"}))
    }

    fn call(&self, path: &str, body: Value) -> Result<Value> {
        let mut response = http::agent().post(format!("{}{path}", self.session)).send(body.to_string())?;
        let mut answer: Value = serde_json::from_str(&response.body_mut().read_to_string()?)?;
        ensure!(response.status() == 200, "{path}: {}", answer["value"]["message"]);
        Ok(answer["value"].take())
    }
}
