//! What a secured cluster needs around it. Every secret here has `SECRET` in it, so that a test can search for leaks.

mod cluster;
mod issuer;
mod kdc;

use std::process::Command;

use anyhow::Result;

pub use self::cluster::{PASSWORD, Secured, USERS};
pub use self::issuer::{CLIENT_SECRET, Issuer, token};
pub use self::kdc::Kdc;
use crate::process::{Scratch, output_of};

pub const SECRET: &str = "hunter2";
pub const STORE_PASSWORD: &str = "store-hunter2";
pub const KEY_PASSWORD: &str = "key-hunter2";

/// A folder with what pki.sh makes.
pub fn certificates(with_stores: bool) -> Result<Scratch> {
    let folder = Scratch::new()?;
    let mut command = Command::new("bash");
    command.args(["-c", include_str!("pki.sh"), "pki"]).args(with_stores.then_some("stores"));
    output_of(command.current_dir(folder.path())).map(|_| folder)
}
