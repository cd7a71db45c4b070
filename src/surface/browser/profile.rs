//! The folder in which a launched browser keeps its state.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde_json::json;
use tempfile::TempDir;

const PREFIX: &str = "handeye-profile-";
const LOCK: &str = "handeye.lock";
const SOCKET: &str = "SingletonSocket";

pub enum Profile {
    Kept(PathBuf),
    /// Removed when dropped. The lock ends with this process, which tells later runs that it is stale.
    Temporary {
        _lock: File,
        folder: TempDir,
    },
}

impl Profile {
    pub fn kept(folder: &Path) -> io::Result<Self> {
        write_first_preferences(folder)?;
        Ok(Self::Kept(std::path::absolute(folder)?))
    }

    pub fn temporary(parent: &Path) -> io::Result<Self> {
        sweep(parent);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(parent)?;
        // Locked before it has its name, so that another run never sees it free.
        let unnamed = folder.path().join("handeye.new");
        let lock = File::create(&unnamed)?;
        lock.lock()?;
        fs::rename(unnamed, folder.path().join(LOCK))?;
        write_first_preferences(folder.path())?;
        Ok(Self::Temporary { _lock: lock, folder })
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Kept(folder) => folder,
            Self::Temporary { folder, .. } => folder.path(),
        }
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        if let Self::Temporary { folder, .. } = self {
            remove_the_socket(folder.path());
        }
    }
}

/// A browser that is killed leaves the socket by which it would be found, in a folder of its own.
fn remove_the_socket(profile: &Path) {
    let socket = fs::read_link(profile.join(SOCKET)).ok().filter(|socket| socket.ends_with(SOCKET));
    if let Some(folder) = socket.as_deref().and_then(Path::parent) {
        [SOCKET, "SingletonCookie"].into_iter().for_each(|name| _ = fs::remove_file(folder.join(name)));
        fs::remove_dir(folder).ok();
    }
}

/// Removes the profiles of runs that were killed.
fn sweep(parent: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        let lock = entry.path().join(LOCK);
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && lock.is_file()
            && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok())
        {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

/// Turns off the bubbles and look-ups that no switch does. A profile that has been used is left as it is.
fn write_first_preferences(profile: &Path) -> io::Result<()> {
    let folder = profile.join("Default");
    if folder.exists() {
        return Ok(());
    }
    let preferences = json!({
        "alternate_error_pages": { "enabled": false },
        "autofill": { "credit_card_enabled": false, "profile_enabled": false },
        "browser": { "enable_spellchecking": false },
        "credentials_enable_service": false,
        "net": { "network_prediction_options": 2 },
        "profile": { "password_manager_leak_detection": false },
        "safebrowsing": { "enabled": false },
        "search": { "suggest_enabled": false },
        "signin": { "allowed": false, "allowed_on_next_startup": false },
        "spellcheck": { "dictionaries": [], "dictionary": "" },
        "translate": { "enabled": false },
    });
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("Preferences"), preferences.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_profiles_of_dead_runs_are_swept() {
        let parent = tempfile::tempdir().unwrap();
        let live = Profile::temporary(parent.path()).unwrap();
        let [dead, foreign] = [format!("{PREFIX}dead"), "other".to_owned()].map(|name| {
            let folder = parent.path().join(name);
            fs::create_dir(&folder).unwrap();
            fs::write(folder.join(LOCK), "").unwrap();
            folder
        });
        let next = Profile::temporary(parent.path()).unwrap().path().to_owned();
        assert!(live.path().exists() && foreign.exists());
        assert!(!dead.exists() && !next.exists());
    }
}
