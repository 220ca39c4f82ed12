//! A real MIT KDC for the realm LAB, with the principals `kafka/127.0.0.1` and `watch`.

use std::net::TcpStream;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::process::{Process, Scratch, output_of};
use crate::{ports, wait};

pub struct Kdc {
    _server: Process,
    folder: Scratch,
}

impl Kdc {
    /// How long a ticket of `watch` lasts, unless it is renewed.
    pub const TICKET_SECONDS: u32 = 16;

    pub fn start() -> Result<Self> {
        let (folder, address) = (Scratch::new()?, format!("127.0.0.1:{}", ports::claim()?));
        let here = folder.path().display();
        folder.write(
            "krb5.conf",
            format!(
                "[libdefaults]\ndefault_realm = LAB\ndns_lookup_kdc = false\ndns_lookup_realm = false\n\
                 dns_canonicalize_hostname = false\nrdns = false\ndefault_ccache_name = FILE:{here}/none\n\
                 [realms]\nLAB = {{\nkdc = {address}\nkdc_listen = {address}\nkdc_tcp_listen = {address}\n\
                 database_name = {here}/db\nkey_stash_file = {here}/stash\nmax_renewable_life = 1h\n}}\n"
            ),
        )?;
        output_of(command(&folder, "kdb5_util").args(["create", "-s", "-P", "master"]))?;
        let short_life = format!("-maxlife {}s watch", Self::TICKET_SECONDS);
        for query in ["addprinc -randkey kafka/127.0.0.1", "ktadd -k kafka.keytab kafka/127.0.0.1"]
            .map(String::from)
            .into_iter()
            .chain([format!("addprinc -randkey {short_life}"), "ktadd -k watch.keytab watch".into()])
        {
            output_of(command(&folder, "kadmin.local").args(query.split(' ')))?;
        }
        let server = Process::spawn(command(&folder, "krb5kdc").arg("-n"), &folder.path().join("log"))?;
        wait::until("the KDC", || Ok(TcpStream::connect(&address)?))?;
        Ok(Self { _server: server, folder })
    }

    /// Such as `krb5.conf` or `watch.keytab`.
    pub fn file(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    /// The broker's login, for a JAAS line or file.
    pub fn broker_login(&self) -> String {
        let keytab = self.file("kafka.keytab");
        format!(
            r#"com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true storeKey=true keyTab="{keytab}" principal="kafka/127.0.0.1";"#
        )
    }

    /// Gives a cache with a renewable ticket of `watch`.
    pub fn kinit(&self, name: &str) -> Result<PathBuf> {
        output_of(command(&self.folder, "kinit").args(["-r", "1h", "-k", "-t", "watch.keytab", "-c", name, "watch"]))?;
        Ok(self.folder.path().join(name))
    }
}

fn command(folder: &Scratch, program: &str) -> Command {
    let (mut command, config) = (Command::new(program), folder.path().join("krb5.conf"));
    command.current_dir(folder.path()).env("KRB5_CONFIG", &config).env("KRB5_KDC_PROFILE", &config);
    command.env("PATH", std::env::var("PATH").unwrap_or_default() + ":/usr/sbin");
    command
}
