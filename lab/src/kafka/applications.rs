//! Clients from Kafka's own Java code. Each runs until it is dropped.

use std::process::Command;

use anyhow::Result;

use super::{JVM_FLAGS, Kafka, jars};
use crate::process::Process;

impl Kafka {
    pub fn spawn_share_consumer(&self, group: &str, topic: &str) -> Result<Process> {
        let mut command = self.java("org.apache.kafka.tools.consumer.ConsoleShareConsumer", "warn");
        self.spawn(group, command.args(["--bootstrap-server", &self.bootstrap(), "--group", group, "--topic", topic]))
    }

    /// Twenty records a second. Each setting is `KEY=VALUE`.
    pub fn spawn_java_producer(&self, topic: &str, settings: &[&str]) -> Result<Process> {
        let mut command = self.java("org.apache.kafka.tools.ProducerPerformance", "warn");
        command.args(["--topic", topic, "--num-records", "100000", "--record-size", "50", "--throughput", "20"]);
        self.spawn(topic, command.args(["--bootstrap-server", &self.bootstrap(), "--command-property"]).args(settings))
    }

    pub fn spawn_streams(&self, group: &str, topic: &str) -> Result<Process> {
        let mut command = Command::new("java");
        command.args(JVM_FLAGS).args(["-cp", &jars::streams_classpath(self.spec.version)?]);
        command.arg(self.folder.write("Relay.java", include_str!("Relay.java"))?);
        self.spawn(group, command.args([&self.bootstrap(), group, topic]))
    }

    pub fn spawn_connect_worker(&self, group: &str) -> Result<Process> {
        let mut settings =
            format!("bootstrap.servers={}\ngroup.id={group}\nplugin.discovery=service_load\n", self.bootstrap());
        settings += &format!("listeners=http://127.0.0.1:{}\noffset.storage.partitions=1\n", crate::ports::claim()?);
        for part in ["key", "value"] {
            settings += &format!("{part}.converter=org.apache.kafka.connect.json.JsonConverter\n");
        }
        for store in ["config", "offset", "status"] {
            settings += &format!("{store}.storage.topic={group}-{store}\n{store}.storage.replication.factor=1\n");
        }
        let mut command = self.java("org.apache.kafka.connect.cli.ConnectDistributed", "warn");
        self.spawn(group, command.arg(self.folder.write(&format!("{group}.properties"), settings)?))
    }

    fn spawn(&self, name: &str, command: &mut Command) -> Result<Process> {
        Process::spawn(command.current_dir(self.folder.path()), &self.folder.path().join(format!("{name}.log")))
    }
}
