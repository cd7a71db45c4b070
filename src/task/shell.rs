//! Runs a task's shell commands, so that none can hang a run or outlive it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::process::Command;

use crate::domain::{Error, Result, Secrets};

/// Of each stream, only so much of the end is read.
const TAIL_BYTES: u64 = 64 << 10;
const LINES_QUOTED: usize = 3;
const LONGEST_QUOTE: usize = 600;

/// A command that has ended. Dropping this ends whatever it left running.
pub struct Ran {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
    /// Its stderr and stdout, to which what it left running may still write.
    streams: [File; 2],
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
    Ok(Ran { status, stdout: tail(&stdout), stderr: tail(&stderr), streams: [stderr, stdout], warden })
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

    /// The last lines that it, or what it left running, has written by now. They are scrubbed before they are cut.
    pub fn last_lines(&self, secrets: &Secrets) -> Option<String> {
        let written = self.streams.iter().map(tail).find(|written| !written.trim().is_empty())?;
        let written = secrets.scrub(&written);
        let lines: Vec<&str> = written.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let last = lines[lines.len().saturating_sub(LINES_QUOTED)..].join(" | ");
        Some(last.chars().skip(last.chars().count().saturating_sub(LONGEST_QUOTE)).collect())
    }

    /// The shell's words, if it could not start the program that `command` ends by putting in the background.
    /// Its exit status does not tell of that.
    pub fn false_start(&self, command: &str) -> Option<String> {
        let last = command.trim_end().strip_suffix('&')?.rsplit([';', '\n', '&', '|']).next()?;
        let program = last.split_whitespace().next()?.trim_matches(['"', '\'']);
        let complains = |line: &&str| line.starts_with("sh: ") && line.contains(&format!(": {program}: "));
        tail(&self.streams[0]).lines().find(complains).map(str::to_owned)
    }

    /// Lets what it started in the background go on.
    pub fn release(mut self) {
        if let Some(mut warden) = self.warden.0.take() {
            _ = warden.kill();
            _ = warden.wait();
        }
    }
}

/// Reads at an offset, since the file's cursor is also that of whatever still writes to it.
fn tail(file: &File) -> String {
    let length = file.metadata().map_or(0, |file| file.len());
    let start = length.saturating_sub(TAIL_BYTES);
    let mut bytes = vec![0; (length - start) as usize];
    #[cfg(unix)]
    let read = std::os::unix::fs::FileExt::read_at(file, &mut bytes, start);
    #[cfg(windows)]
    let read = std::os::windows::fs::FileExt::seek_read(file, &mut bytes, start);
    bytes.truncate(read.unwrap_or(0));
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
