//! A run's folder and its file of lines, held by one process at a time.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::format::{Line, VERSION};
use super::{FILE, NAME_A_RUN, RUNS, images, unwritable};
use crate::domain::{Error, Result};

pub struct Journal {
    pub(super) dir: PathBuf,
    file: File,
}

impl Journal {
    /// Makes a new folder in `home`/runs, and writes the first line.
    pub(super) fn create(home: &Path) -> Result<Self> {
        let failed = |why| unwritable(home, why);
        let (runs, now) = (std::path::absolute(home.join(RUNS)).map_err(failed)?, jiff::Timestamp::now());
        fs::create_dir_all(&runs).map_err(failed)?;
        let (mut unique, prefix) = (tempfile::Builder::new(), now.strftime("%Y%m%d-%H%M%S-").to_string());
        #[cfg(unix)]
        unique.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let dir = unique.prefix(&prefix).tempdir_in(runs).map_err(failed)?.keep();
        fs::create_dir(dir.join(images::FOLDER)).map_err(failed)?;
        let file = File::options().append(true).create_new(true).open(dir.join(FILE)).map_err(failed)?;
        // Some file systems have no locks, and a run must not fail for that.
        _ = file.try_lock();
        let (journal, handeye) = (Self { dir, file }, env!("CARGO_PKG_VERSION").to_owned());
        journal.append(&Line::Run { version: VERSION, handeye, started: format!("{now:.0}") })?;
        Ok(journal)
    }

    pub(super) fn claim(run_dir: &Path) -> Result<Self> {
        let dir = std::path::absolute(run_dir).map_err(|why| unwritable(run_dir, why))?;
        let file = File::options().read(true).append(true).open(dir.join(FILE)).map_err(|why| {
            Error::new(format!("Cannot open {}: {why}", dir.join(FILE).display()), NAME_A_RUN)
        })?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(Error::new(format!("The run in {} is still going", dir.display()), "Stop it first"))
            }
            _ => Ok(Self { dir, file }),
        }
    }

    /// A kill may have cut the last line off. It stays if it lacks only its newline, since reading has counted it.
    pub(super) fn mend_the_last_line(&self) -> Result<()> {
        let mut bytes = Vec::new();
        (&self.file).read_to_end(&mut bytes).map_err(|why| self.unwritable(why))?;
        let start = bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |newline| newline + 1);
        let mended = match serde_json::from_slice::<Line>(&bytes[start..]) {
            Ok(_) => (&self.file).write_all(b"\n"),
            Err(_) => self.file.set_len(start as u64),
        };
        mended.map_err(|why| self.unwritable(why))
    }

    /// The line reaches the system before this returns, and so survives a kill.
    pub(super) fn append(&self, line: &Line) -> Result<()> {
        let mut bytes = serde_json::to_vec(line).map_err(|why| self.unwritable(why.into()))?;
        bytes.push(b'\n');
        (&self.file).write_all(&bytes).map_err(|why| self.unwritable(why))
    }

    fn unwritable(&self, why: io::Error) -> Error {
        unwritable(&self.dir.join(FILE), why)
    }
}
