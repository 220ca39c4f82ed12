//! `lagwatch assets`: writes the files that ship inside the binary.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::failure::Failure;
use crate::assets::{self, BaseUrl};

#[derive(Debug, Args)]
pub struct Options {
    /// The folder to write to
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Replace files that differ, such as those of another version
    #[arg(long)]
    force: bool,

    /// Where people reach lagwatch, for the links in alerts, in place of the external label lagwatch_url
    #[arg(long, value_name = "URL")]
    url: Option<BaseUrl>,
}

pub fn run(Options { folder, force, url }: Options) -> Result<(), Failure> {
    let files: Vec<_> = assets::all(&url.unwrap_or_default()).map(|(path, text)| (folder.join(path), text)).collect();
    let differs = |(path, text): &&(PathBuf, String)| fs::read(path).is_ok_and(|old| old != text.as_bytes());
    if let Some((path, _)) = files.iter().find(differs).filter(|_| !force) {
        return Err(Failure::at_run_time(format!(
            "{} differs, so nothing was written; --force replaces it",
            path.display()
        )));
    }
    for (path, text) in &files {
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
        written.map_err(|cause| Failure::at_run_time(format!("cannot write {}: {cause}", path.display())))?;
    }
    Failure::unless_printed(writeln!(io::stdout(), "Wrote {} files to {}.", files.len(), folder.display()))
}
