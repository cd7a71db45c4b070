//! A child process, with what it says on stderr.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::process::{Child, Command, ExitStatus, Stdio};

pub struct Started {
    pub child: Child,
    log: File,
}

impl Started {
    /// The log is a file and no pipe, so that the program can outlive this process.
    pub fn spawn(command: &mut Command) -> std::io::Result<Self> {
        let log = tempfile::tempfile()?;
        Ok(Self { child: command.stdin(Stdio::null()).stderr(log.try_clone()?).spawn()?, log })
    }

    pub fn ending(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// Such as `exit status: 1, saying "No such file"`.
    pub fn account_of(&mut self, ending: ExitStatus) -> String {
        let mut tail = Vec::new();
        _ = self.log.seek(SeekFrom::End(-600)).or_else(|_| self.log.seek(SeekFrom::Start(0)));
        _ = (&self.log).take(600).read_to_end(&mut tail);
        match String::from_utf8_lossy(&tail).lines().rfind(|line| line.contains(char::is_alphanumeric)) {
            Some(words) => format!("{ending}, saying \"{}\"", words.trim()),
            None => ending.to_string(),
        }
    }
}
