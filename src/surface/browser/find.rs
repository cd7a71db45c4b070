//! Finds an installed browser.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;
use tokio::time::timeout;

use crate::domain::{Error, Result, version_in};

const NAMES: [&str; 6] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"];

pub const INSTALL: &str =
    "Install Chromium or Chrome (on Debian: apt install chromium), or give its path with --browser";

/// The browser that was named, else that of `HANDEYE_BROWSER`, else one on `PATH` or in a usual place.
pub fn find_browser(explicit: Option<&Path>) -> Result<PathBuf> {
    let from_environment = env::var_os("HANDEYE_BROWSER").filter(|name| !name.is_empty()).map(PathBuf::from);
    if let Some(named) = explicit.or(from_environment.as_deref()) {
        return which::which(named)
            .map_err(|_| Error::new(format!("There is no browser at {}", named.display()), INSTALL));
    }
    (NAMES.into_iter().map(PathBuf::from).chain(usual_places()))
        .find_map(|place| which::which(place).ok())
        .ok_or_else(|| Error::new("No browser was found", INSTALL))
}

fn usual_places() -> Vec<PathBuf> {
    let (roots, programs): (Vec<PathBuf>, _) = if cfg!(target_os = "macos") {
        let roots = [Some(PathBuf::from("/")), dirs::home_dir()];
        let programs = [
            "Chromium.app/Contents/MacOS/Chromium",
            "Google Chrome.app/Contents/MacOS/Google Chrome",
            "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        ];
        (roots.into_iter().flatten().map(|root| root.join("Applications")).collect(), programs)
    } else if cfg!(windows) {
        let roots = ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"];
        let programs = [
            r"Chromium\Application\chrome.exe",
            r"Google\Chrome\Application\chrome.exe",
            r"Microsoft\Edge\Application\msedge.exe",
        ];
        (roots.into_iter().filter_map(env::var_os).map(PathBuf::from).collect(), programs)
    } else {
        (vec!["/".into()], ["usr/bin/chromium", "opt/google/chrome/chrome", "snap/bin/chromium"])
    };
    programs.iter().flat_map(|program| roots.iter().map(move |root| root.join(program))).collect()
}

/// What the browser says of itself, as in `Chromium 156.0.7000.1`.
pub async fn browser_version(executable: &Path) -> Result<String> {
    let unknown = || Error::new(format!("{} does not tell its version", executable.display()), INSTALL);
    if cfg!(windows) {
        // There `--version` opens a window.
        return executable.parent().and_then(newest_version_in).ok_or_else(unknown);
    }
    let asking = Command::new(executable).arg("--version").stdin(Stdio::null()).kill_on_drop(true).output();
    let Ok(Ok(output)) = timeout(Duration::from_secs(20), asking).await else { return Err(unknown()) };
    let said = String::from_utf8_lossy(&output.stdout);
    let version = said.lines().next().filter(|_| output.status.success());
    version.map(|line| line.trim().to_owned()).ok_or_else(unknown)
}

/// On Windows, the installer names a folder after each version.
fn newest_version_in(folder: &Path) -> Option<String> {
    let names = folder.read_dir().ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let versions = names.filter(|name| name.split('.').all(|part| part.parse::<u32>().is_ok()));
    versions.max_by_key(|name| version_in(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_version_is_told_by_its_numbers() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["156.0.999.1", "156.0.1000.1", "99.0.4844.51", "SetupMetrics"] {
            std::fs::create_dir(folder.path().join(name)).unwrap();
        }
        assert_eq!(newest_version_in(folder.path()).unwrap(), "156.0.1000.1");
    }
}
