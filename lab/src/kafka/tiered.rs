//! Tiered storage, on a stand-in for the remote tier.

use std::process::Command;

use anyhow::Result;

use super::{Kafka, Spec, jars};
use crate::process::{Scratch, output_of};

/// One broker on which `remote.storage.enable` works, and the folder from which it loads the tier.
pub fn start() -> Result<(Kafka, Scratch)> {
    let (spec, classes) = (Spec::default().brokers(1), Scratch::new()?);
    let source = classes.write("ForgetfulStorage.java", include_str!("ForgetfulStorage.java"))?;
    output_of(Command::new("javac").args(["-proc:none", "-cp", &jars::classpath(spec.version)?]).arg(source))?;
    let path = format!("{}/", classes.path().display());
    let settings = [
        ("remote.log.storage.system.enable", "true"),
        ("remote.log.storage.manager.class.name", "ForgetfulStorage"),
        ("remote.log.storage.manager.class.path", &path),
        ("remote.log.metadata.manager.listener.name", "PLAINTEXT"),
        ("remote.log.manager.task.interval.ms", "1000"),
        ("rlmm.config.remote.log.metadata.topic.replication.factor", "1"),
        ("rlmm.config.remote.log.metadata.topic.min.isr", "1"),
        ("rlmm.config.remote.log.metadata.topic.num.partitions", "1"),
    ];
    let spec = settings.into_iter().fold(spec, |spec, (key, value)| spec.set(key, value));
    Ok((Kafka::start(spec)?, classes))
}
