//! Kafka's own jars, fetched once through Maven into the user's cache.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::output_of;

type Artifact<'a> = (&'a str, &'a str, &'a str);

const KAFKA: &str = "org.apache.kafka";
const LOGGER: Artifact<'_> = ("org.slf4j", "slf4j-simple", "1.7.36");

pub fn cache() -> Result<PathBuf> {
    let home = || std::env::home_dir().map(|home| home.join(".cache"));
    let cache =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(home).context("there is no home folder")?;
    Ok(cache.join("lagwatch-lab"))
}

pub fn classpath(version: &str) -> Result<String> {
    let mut artifacts = vec![(KAFKA, if release(version) < (2, 4) { "kafka_2.11" } else { "kafka_2.13" }, version)];
    artifacts.extend((release(version) >= (3, 3)).then_some((KAFKA, "kafka-tools", version)));
    artifacts.extend((release(version) >= (1, 0)).then_some(LOGGER));
    fetch(&format!("kafka-{version}"), &artifacts)
}

pub fn streams_classpath(version: &str) -> Result<String> {
    fetch(&format!("streams-{version}"), &[(KAFKA, "kafka-streams", version), LOGGER])
}

/// The first two numbers of a version.
pub fn release(version: &str) -> (u32, u32) {
    let mut numbers = version.split('.').map(|number| number.parse().unwrap_or(0));
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}

/// Kafka before 1.0 runs on nothing newer than Java 8, which Debian no longer has.
pub fn java(version: &str) -> Result<PathBuf> {
    if release(version) >= (1, 0) {
        return Ok("java".into());
    }
    if let Some(home) = std::env::var_os("JAVA8_HOME") {
        return Ok(PathBuf::from(home).join("bin/java"));
    }
    let folder = once("java-8", |folder| {
        let mut command = Command::new("micromamba");
        command
            .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "openjdk=8", "--prefix"])
            .arg(folder.join("jdk"));
        output_of(&mut command).map(drop).context("install micromamba, or set JAVA8_HOME to a Java 8")
    })?;
    Ok(folder.join("jdk/bin/java"))
}

fn fetch(name: &str, artifacts: &[Artifact<'_>]) -> Result<String> {
    let folder = once(name, |folder| {
        fs::write(folder.join("pom.xml"), pom(artifacts))?;
        let goal = ["--batch-mode", "--quiet", "dependency:copy-dependencies", "-DincludeScope=runtime"];
        output_of(Command::new("mvn").args(goal).arg("-DoutputDirectory=jars").current_dir(folder)).map(drop)
    })?;
    Ok(format!("{}/jars/*", folder.display()))
}

fn once(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = cache()?.join(name);
    fs::create_dir_all(&folder)?;
    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;
    if !folder.join("complete").exists() {
        eprintln!("Fetching {name} into {}", folder.display());
        fill(&folder)?;
        File::create(folder.join("complete"))?;
    }
    Ok(folder)
}

fn pom(artifacts: &[Artifact<'_>]) -> String {
    let coordinates = |(group, artifact, version): Artifact<'_>| {
        format!("<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>")
    };
    let dependencies: String =
        artifacts.iter().map(|&artifact| format!("<dependency>{}</dependency>", coordinates(artifact))).collect();
    let own = coordinates(("lagwatch", "lab", "0"));
    format!("<project><modelVersion>4.0.0</modelVersion>{own}<dependencies>{dependencies}</dependencies></project>")
}
