//! A real Apache Kafka cluster: brokers numbered from 1, and a controller of its own.

mod applications;
mod jars;
mod network;
mod spec;
pub mod tiered;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};
use serde_json::json;

use self::network::Network;
pub use self::network::Route;
pub use self::spec::Spec;
use crate::process::{Process, Scratch, Signal, output_of};
use crate::proxy::Proxy;
use crate::workload::Client;
use crate::{ports, wait};

pub const CONTROLLER: i32 = 0;
/// Quick to start and light on CPU, at the cost of peak speed.
const JVM_FLAGS: [&str; 5] =
    ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xss512k", "-Xmx768m"];
/// For the versions that log through log4j.
const LOG4J: &str = "log4j.rootLogger=INFO, err\nlog4j.appender.err=org.apache.log4j.ConsoleAppender\n\
                     log4j.appender.err.layout=org.apache.log4j.SimpleLayout\n";

pub struct Kafka {
    spec: Spec,
    java: PathBuf,
    classpath: String,
    network: Network,
    running: Mutex<BTreeMap<i32, Process>>,
    folder: Scratch,
}

impl Kafka {
    /// Returns once every broker serves.
    pub fn start(spec: Spec) -> Result<Self> {
        let kafka = Self::prepare(spec)?;
        kafka.start_nodes(&Vec::from_iter(0..=kafka.spec.brokers))?;
        Ok(kafka)
    }

    /// A cluster that has its addresses and disks, and no node running yet.
    pub fn prepare(spec: Spec) -> Result<Self> {
        let kafka = Self {
            java: jars::java(spec.version)?,
            classpath: jars::classpath(spec.version)?,
            network: Network::new(&spec)?,
            running: Mutex::default(),
            folder: Scratch::new()?,
            spec,
        };
        kafka.format()?;
        Ok(kafka)
    }

    pub fn brokers(&self) -> impl Iterator<Item = i32> + use<> {
        1..=self.spec.brokers
    }

    pub fn port(&self, node: i32) -> u16 {
        self.network.ports[node as usize]
    }

    pub fn address(&self, node: i32) -> String {
        format!("127.0.0.1:{}", self.port(node))
    }

    pub fn process_id(&self, node: i32) -> Result<u32> {
        Ok(self.running().get(&node).context("that node is not running")?.id())
    }

    /// Gives every broker another port, from its next start on.
    pub fn move_brokers(&mut self) -> Result<()> {
        self.brokers().try_for_each(|broker| {
            self.network.ports[broker as usize] = ports::claim()?;
            self.configure(broker)
        })
    }

    /// Every broker's address, with commas.
    pub fn bootstrap(&self) -> String {
        self.brokers().map(|broker| self.address(broker)).collect::<Vec<_>>().join(",")
    }

    /// Needs `Spec::proxied`.
    pub fn proxy(&self, node: i32, route: Route) -> &Proxy {
        &self.network.proxies[&(node, route)].0
    }

    pub fn proxied_bootstrap(&self) -> String {
        let address = |broker| format!("127.0.0.1:{}", self.proxy(broker, Route::Clients).port);
        self.brokers().map(address).collect::<Vec<_>>().join(",")
    }

    pub fn disks(&self, node: i32) -> Vec<PathBuf> {
        let count = if node == CONTROLLER { 1 } else { self.spec.disks };
        (1..=count).map(|disk| self.file(node, &format!("disk-{disk}"))).collect()
    }

    /// lagwatch's YAML for watching, each second, the topics and groups whose names start with `prefix`.
    pub fn watching(&self, prefix: &str) -> String {
        format!(
            "clusters: [{{bootstrap: '{}', topics: {{include: '{prefix}.*'}}, groups: {{include: '(?s){prefix}.*'}}}}]\n\
             poll: {{interval: 1s, isr_interval: 1s}}\n",
            self.bootstrap()
        )
    }

    pub fn client(&self) -> Result<Client> {
        Client::new(&self.bootstrap())
    }

    /// Starts those of these nodes that are stopped, and waits until they serve.
    pub fn start_nodes(&self, nodes: &[i32]) -> Result<()> {
        let mut starting = Vec::new();
        for &node in nodes.iter().filter(|node| !self.running().contains_key(node)) {
            starting.push((node, self.starts(node)));
            let is_zookeeper = self.spec.has_zookeeper && node == CONTROLLER;
            let mut command = self.java(
                if is_zookeeper { "org.apache.zookeeper.server.ZooKeeperServerMain" } else { "kafka.Kafka" },
                "info",
            );
            let process = Process::spawn(command.arg(self.file(node, "properties")), &self.file(node, "log"))?;
            self.running().insert(node, process);
        }
        for (node, earlier_starts) in starting {
            wait::until(&format!("node {node} to start"), || {
                let mut running = self.running();
                let process = running.get_mut(&node).context("it was stopped")?;
                match process.exit_status()? {
                    Some(status) => {
                        Ok(Err(anyhow::anyhow!("node {node} ended with {status}:\n{}", process.log_tail())))
                    }
                    None if self.starts(node) > earlier_starts => Ok(Ok(())),
                    None => bail!("{}", process.log_tail()),
                }
            })??;
        }
        Ok(())
    }

    /// A controlled shutdown.
    pub fn stop(&self, node: i32) -> Result<()> {
        let mut process = self.running().remove(&node).context("that node is not running")?;
        process.signal(Signal::TERM)?;
        process.wait().map(drop)
    }

    pub fn kill(&self, node: i32) {
        self.running().remove(&node);
    }

    /// Like a long garbage collection: its sockets stay open, and nothing answers.
    pub fn freeze(&self, node: i32) -> Result<()> {
        self.signal(node, Signal::STOP)
    }

    pub fn thaw(&self, node: i32) -> Result<()> {
        self.signal(node, Signal::CONT)
    }

    /// All that the node has logged, in all its runs.
    pub fn log(&self, node: i32) -> String {
        fs::read_to_string(self.file(node, "log")).unwrap_or_default()
    }

    /// Runs one of Kafka's own tools against the cluster. `tool` is its class below `org.apache.kafka.tools`.
    pub fn tool(&self, tool: &str, arguments: &[&str]) -> Result<String> {
        let mut command = self.java(&format!("org.apache.kafka.tools.{tool}"), "error");
        output_of(command.args(["--bootstrap-server", &self.bootstrap()]).args(arguments))
    }

    /// Starts to move the topic's first partition to these brokers, at this many bytes a second.
    pub fn reassign(&self, topic: &str, replicas: &[i32], throttle: u32) -> Result<()> {
        let plan = json!({"version": 1, "partitions": [{"topic": topic, "partition": 0, "replicas": replicas}]});
        let plan = self.folder.write(&format!("{topic}.json"), plan.to_string())?.display().to_string();
        let arguments =
            ["--execute", "--additional", "--reassignment-json-file", &plan, "--throttle", &throttle.to_string()];
        self.tool("reassign.ReassignPartitionsCommand", &arguments).map(drop)
    }

    pub fn folder(&self) -> &Scratch {
        &self.folder
    }

    fn configure(&self, node: i32) -> Result<()> {
        Ok(fs::write(self.file(node, "properties"), self.spec.properties(node, &self.network, &self.disks(node)))?)
    }

    fn format(&self) -> Result<()> {
        let cluster_id: String = std::iter::repeat_with(fastrand::alphabetic).take(21).chain(['A']).collect();
        for node in 0..=self.spec.brokers {
            self.configure(node)?;
            for data in self.disks(node).into_iter().filter(|_| node != CONTROLLER && !self.spec.has_zookeeper) {
                // This is all that the storage tool writes for a broker, and it saves starting a JVM.
                fs::create_dir(&data)?;
                fs::write(
                    data.join("meta.properties"),
                    format!("version=1\ncluster.id={cluster_id}\nnode.id={node}\n"),
                )?;
            }
        }
        self.folder.write("log4j.properties", LOG4J)?;
        if self.spec.has_zookeeper {
            return Ok(());
        }
        let mut command = self.java("kafka.tools.StorageTool", "error");
        output_of(
            command.args(["format", "--cluster-id", &cluster_id, "--config"]).arg(self.file(CONTROLLER, "properties")),
        )
        .map(drop)
    }

    /// How often the node has logged that it serves.
    fn starts(&self, node: i32) -> usize {
        let ready = match (self.spec.has_zookeeper, node) {
            (false, _) => "Kafka Server started".to_owned(),
            (true, CONTROLLER) => "binding to port".to_owned(),
            (true, _) if jars::release(self.spec.version) < (1, 0) => format!("[Kafka Server {node}], started"),
            (true, _) => format!("[KafkaServer id={node}] started"),
        };
        self.log(node).matches(&ready).count()
    }

    fn java(&self, class: &str, log_level: &str) -> Command {
        let mut command = Command::new(&self.java);
        command.arg(format!("-Dlog4j.configuration=file:{}/log4j.properties", self.folder.path().display()));
        command.args(JVM_FLAGS).arg(format!("-Dorg.slf4j.simpleLogger.defaultLogLevel={log_level}"));
        command.args(&self.spec.java_options);
        command.args(["-Dorg.slf4j.simpleLogger.showDateTime=true", "-cp", &self.classpath, class]);
        command
    }

    fn signal(&self, node: i32, signal: Signal) -> Result<()> {
        self.running().get(&node).context("that node is not running")?.signal(signal)
    }

    fn file(&self, node: i32, extension: &str) -> PathBuf {
        self.folder.path().join(format!("node-{node}.{extension}"))
    }

    fn running(&self) -> MutexGuard<'_, BTreeMap<i32, Process>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
