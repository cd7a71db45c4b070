//! Runs a task's shell commands, so that none can hang a run or outlive it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::process::Command;

use crate::domain::{Error, Result};

/// Of each stream, only so much of the end is read.
const TAIL_BYTES: i64 = 64 << 10;

/// A command that has ended. Dropping this ends whatever it left running.
pub struct Ran {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
    warden: Warden,
}

/// The variables reach the command through its environment alone.
pub async fn run(
    command: &str,
    vars: &BTreeMap<String, String>,
    folder: Option<&Path>,
    limit: Duration,
) -> Result<Ran> {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let broken = |cause: io::Error| {
        let mend = format!("Check that `{shell}` is on the PATH, and that the temporary folder has room");
        Error::new(format!("Cannot run `{command}`: {cause}"), mend)
    };
    // Files and not pipes, which a server started in the background would hold open.
    let (stdout, stderr) = (tempfile::tempfile().map_err(broken)?, tempfile::tempfile().map_err(broken)?);
    let mut process = Command::new(shell);
    process.args([flag, command]).envs(vars).stdin(Stdio::null()).kill_on_drop(true);
    process.stdout(stdout.try_clone().map_err(broken)?).stderr(stderr.try_clone().map_err(broken)?);
    if let Some(folder) = folder {
        process.current_dir(folder);
    }
    let warden = Warden::over(&mut process).map_err(broken)?;
    let hung = |_| {
        let problem = format!("`{command}` did not end within {} seconds", limit.as_secs_f32());
        Error::limit(problem, "Start a server in the background with `&`, or allow more time")
    };
    let status = tokio::time::timeout(limit, process.status()).await.map_err(hung)?.map_err(broken)?;
    Ok(Ran { status, stdout: tail(&stdout), stderr: tail(&stderr), warden })
}

impl Ran {
    /// Such as ``"`./check.sh` ended with exit status: 1. No such customer"``.
    pub fn account(&self, command: &str) -> String {
        let last_words = [&self.stderr, &self.stdout]
            .into_iter()
            .find_map(|said| said.lines().rfind(|line| !line.trim().is_empty()))
            .map_or(String::new(), |line| format!(". {}", line.trim()));
        format!("`{command}` ended with {}{last_words}", self.status)
    }

    /// Lets what it started in the background go on.
    pub fn release(mut self) {
        if let Some(mut warden) = self.warden.0.take() {
            _ = warden.kill();
            _ = warden.wait();
        }
    }
}

fn tail(mut file: &File) -> String {
    let mut bytes = Vec::new();
    _ = file.seek(SeekFrom::End(-TAIL_BYTES)).or_else(|_| file.seek(SeekFrom::Start(0)));
    _ = file.take(TAIL_BYTES as u64).read_to_end(&mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Leads a process group, and kills it when its own input closes: the kernel sees to that even on SIGKILL.
struct Warden(Option<std::process::Child>);

impl Warden {
    #[cfg(unix)]
    fn over(process: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let mut warden = std::process::Command::new("/bin/sh");
        warden.args(["-c", "read -r _; kill -KILL 0"]).process_group(0);
        let warden = warden.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        process.process_group(warden.id().cast_signed());
        Ok(Self(Some(warden)))
    }

    #[cfg(not(unix))]
    fn over(_: &mut Command) -> io::Result<Self> {
        Ok(Self(None))
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        // Waiting closes its input first.
        if let Some(warden) = &mut self.0 {
            _ = warden.wait();
        }
    }
}
