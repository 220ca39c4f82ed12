//! Child processes and folders that cannot outlive us, even if we are killed or never drop them.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};

use anyhow::{Context, Result};
pub use rustix::process::Signal;
use rustix::process::{Pid, Resource, Rlimit, kill_process, prlimit};

use crate::wait;

/// A guardian waits on a pipe whose other end only we hold, and then kills its own process group. With SIGXFSZ
/// ignored, a limit on file size fails a write as a full disk does.
const GUARDED_EXEC: &str = r#"trap '' XFSZ; exec 3<&0 </dev/null; (read -r _ <&3; kill -KILL 0) & exec "$@" 3<&-"#;
/// The pause lets the guardians of the folder's users act first.
const GUARDED_FOLDER: &str = r#"read -r _; sleep 1; rm -rf -- "$1""#;

pub struct Process {
    child: Child,
    log: PathBuf,
    _lifeline: Option<ChildStdin>,
}

impl Process {
    /// Takes the program, arguments, variables and folder of `command`. Both outputs are appended to `log`.
    pub fn spawn(command: &Command, log: &Path) -> Result<Self> {
        let output = File::options().create(true).append(true).open(log)?;
        let mut shell = Command::new("sh");
        shell.args(["-c", GUARDED_EXEC, "lab"]).arg(command.get_program()).args(command.get_args());
        shell.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        if let Some(folder) = command.get_current_dir() {
            shell.current_dir(folder);
        }
        shell.process_group(0).stdin(Stdio::piped()).stdout(output.try_clone()?).stderr(output);
        let mut child = shell.spawn().with_context(|| format!("cannot start {:?}", command.get_program()))?;
        Ok(Self { _lifeline: child.stdin.take(), child, log: log.to_owned() })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, signal: Signal) -> Result<()> {
        Ok(kill_process(Pid::from_child(&self.child), signal)?)
    }

    /// Makes every write to a file fail, or work again.
    pub fn set_disk_full(&self, is_full: bool) -> Result<()> {
        let limit = Rlimit { current: is_full.then_some(0), maximum: None };
        Ok(prlimit(Some(Pid::from_child(&self.child)), Resource::Fsize, limit).map(drop)?)
    }

    /// Allocations beyond this many bytes in all then fail.
    pub fn cap_memory(&self, bytes: u64) -> Result<()> {
        let limit = Rlimit { current: Some(bytes), maximum: None };
        Ok(prlimit(Some(Pid::from_child(&self.child)), Resource::Data, limit).map(drop)?)
    }

    pub fn exit_status(&mut self) -> Result<Option<ExitStatus>> {
        Ok(self.child.try_wait()?)
    }

    pub fn wait(&mut self) -> Result<ExitStatus> {
        wait::until("the process to exit", || self.exit_status()?.context("it is still running"))
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned()
    }

    pub fn log_tail(&self) -> String {
        let log = self.log();
        let lines: Vec<_> = log.lines().collect();
        lines[lines.len().saturating_sub(25)..].join("\n")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A temporary folder.
pub struct Scratch {
    path: PathBuf,
    _guardian: Child,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let path = tempfile::Builder::new().prefix("lagwatch-lab-").tempdir()?.keep();
        let mut guardian = Command::new("sh");
        guardian.args(["-c", GUARDED_FOLDER, "lab"]).arg(&path).process_group(0);
        Ok(Self {
            _guardian: guardian.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?,
            path,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path.join(name);
        fs::write(&path, contents)?;
        Ok(path)
    }
}

/// Runs a command to its end and gives its standard output. A failure shows both outputs.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    anyhow::ensure!(output.status.success(), "{command:?} ended with {}:\n{stdout}\n{stderr}", output.status);
    Ok(stdout)
}
