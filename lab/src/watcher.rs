//! The real lagwatch binary, running in a folder of its own.

use std::path::Path;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::metrics::{Metrics, Selector};
use crate::process::{Process, Scratch, Signal};
use crate::{http, ports, wait};

pub struct Watcher {
    command: Command,
    address: String,
    process: Process,
    folder: Scratch,
}

impl Watcher {
    /// Starts it with this YAML, if any, and these flags. Returns once it serves.
    pub fn start(binary: &Path, config: Option<&str>, flags: &[&str]) -> Result<Self> {
        Self::start_command(Command::new(binary.canonicalize()?), config, flags)
    }

    /// For a command that has its own variables.
    pub fn start_command(mut command: Command, config: Option<&str>, flags: &[&str]) -> Result<Self> {
        let (folder, address) = (Scratch::new()?, format!("127.0.0.1:{}", ports::claim()?));
        command.current_dir(folder.path()).args(["--web.listen-address", &address]).args(flags);
        if let Some(config) = config {
            command.arg("--config.file").arg(folder.write("lagwatch.yaml", config)?);
        }
        let process = Process::spawn(&command, &folder.path().join("lagwatch.log"))?;
        let mut watcher = Self { command, address, process, folder };
        watcher.wait_until_serving()?;
        Ok(watcher)
    }

    /// Sends the signal and waits for the exit.
    pub fn stop(&mut self, signal: Signal) -> Result<ExitStatus> {
        self.process.signal(signal)?;
        self.process.wait()
    }

    /// After `stop`: the same command, in the same folder and on the same port.
    pub fn start_again(&mut self) -> Result<()> {
        self.process = Process::spawn(&self.command, &self.folder.path().join("lagwatch.log"))?;
        self.wait_until_serving()
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    pub fn process(&self) -> &Process {
        &self.process
    }

    /// Its working folder.
    pub fn folder(&self) -> &Scratch {
        &self.folder
    }

    pub fn get(&self, path: &str) -> Result<(u16, String)> {
        http::get(&format!("http://{}{path}", self.address))
    }

    pub fn json(&self, path: &str) -> Result<Value> {
        http::get_json(&format!("http://{}{path}", self.address))
    }

    pub fn scrape(&self) -> Result<Metrics> {
        let (status, body) = self.get("/metrics")?;
        ensure!(status == 200, "the scrape gave {status}: {body}");
        Metrics::parse(body)
    }

    /// The events that match this query string, newest first.
    pub fn events(&self, query: &str) -> Result<Vec<Value>> {
        Ok(serde_json::from_value(self.json(&format!("/api/v1/events?{query}"))?["events"].take())?)
    }

    /// Waits until exactly one event matches, and gives it.
    pub fn only_event(&self, query: &str) -> Result<Value> {
        let mut events = self.wait_for(&format!("an event with {query}"), |_| {
            Some(self.events(query)?).filter(|events| !events.is_empty()).context("there is none")
        })?;
        ensure!(events.len() == 1, "more than one event has {query}: {events:#?}");
        Ok(events.remove(0))
    }

    /// Scrapes until `check` passes.
    pub fn wait_for<T>(&self, what: &str, mut check: impl FnMut(&Metrics) -> Result<T>) -> Result<T> {
        wait::until(what, || check(&self.scrape()?))
            .with_context(|| format!("lagwatch logged:\n{}", self.process.log_tail()))
    }

    /// Scrapes until the one series that matches has this value.
    pub fn wait_for_value(&self, name: &str, labels: Selector<'_>, value: f64) -> Result<Metrics> {
        self.wait_for(name, |metrics| metrics.expect(name, labels, value).map(|()| metrics.clone()))
    }

    /// Waits until this many more polls have ended. After two, one has seen all that happened before the call.
    pub fn after_polls(&self, polls: u32) -> Result<Metrics> {
        let goal = self.scrape()?.sum("polls_total", &[]) + f64::from(polls);
        self.wait_for("more polls", |metrics| {
            ensure!(metrics.sum("polls_total", &[]) >= goal, "not yet at {goal}");
            Ok(metrics.clone())
        })
    }

    fn wait_until_serving(&mut self) -> Result<()> {
        let exit = wait::until("lagwatch to serve", || match self.process.exit_status()? {
            None => Ok(std::net::TcpStream::connect(&self.address).map(|_| None)?),
            exit => Ok(exit),
        })?;
        ensure!(exit.is_none(), "lagwatch ended with {exit:?}:\n{}", self.process.log_tail());
        Ok(())
    }
}
