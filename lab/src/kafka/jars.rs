//! Kafka's own jars, fetched once through Maven into the user's cache.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::output_of;

pub fn cache() -> Result<PathBuf> {
    let home = || std::env::home_dir().map(|home| home.join(".cache"));
    let cache =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(home).context("there is no home folder")?;
    Ok(cache.join("lagwatch-lab"))
}

pub fn classpath(version: &str) -> Result<String> {
    let folder = cache()?.join(format!("kafka-{version}"));
    fs::create_dir_all(&folder)?;
    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;
    let jars = folder.join("jars");
    if !jars.exists() {
        eprintln!("Fetching Kafka {version} through Maven into {}", folder.display());
        fs::write(folder.join("pom.xml"), pom(version))?;
        let goal = ["--batch-mode", "--quiet", "dependency:copy-dependencies", "-DincludeScope=runtime"];
        output_of(Command::new("mvn").args(goal).arg("-DoutputDirectory=partial").current_dir(&folder))?;
        fs::rename(folder.join("partial"), &jars)?;
    }
    Ok(format!("{}/*", jars.display()))
}

fn pom(version: &str) -> String {
    let artifacts = [
        ("org.apache.kafka", "kafka_2.13", version),
        ("org.apache.kafka", "kafka-tools", version),
        ("org.slf4j", "slf4j-simple", "1.7.36"),
    ];
    let coordinates = |(group, artifact, version)| {
        format!("<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>")
    };
    let dependencies = artifacts.map(|artifact| format!("<dependency>{}</dependency>", coordinates(artifact))).concat();
    let own = coordinates(("lagwatch", "lab", "0"));
    format!("<project><modelVersion>4.0.0</modelVersion>{own}<dependencies>{dependencies}</dependencies></project>")
}
