//! Takes ONNX Runtime's libraries out of Microsoft's wheel. No code of the wheel's runs in Python.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use tokio::process::Command;

use super::download::{self, Cache, POLL, Pinned, TIME_LIMIT, Transfer};
use super::setting;
use crate::domain::{Error, Result};

const PIPS: [&[&str]; 5] =
    [&["python3", "-m", "pip"], &["python", "-m", "pip"], &["py", "-m", "pip"], &["pip3"], &["pip"]];
const NOTICES: [&str; 2] = ["LICENSE", "ThirdPartyNotices.txt"];
const LONGEST_INDEX_PAGE: usize = 16 << 20;

/// Downloads `wheel` into `workspace`, and gives a folder there that holds its libraries.
pub async fn libraries(wheel: &'static Pinned, cache: &Cache, workspace: &Path) -> Result<PathBuf> {
    let (archive, folder) = (workspace.join(wheel.file), workspace.join("libraries"));
    let fetched = if let Some(pip) = find_pip().await {
        through_pip(pip, wheel, cache, workspace).await
    } else if let Some(index) = setting("PIP_INDEX_URL") {
        async { cache.fetch(wheel, &link_in_index(&index, wheel.file).await?, &archive).await }.await
    } else {
        return Err(Error::new(
            "ONNX Runtime is not in the cache, and there is no pip to download it with",
            "Install pip (on Debian: apt install python3-pip), set PIP_INDEX_URL to a Python package \
             index, or set ORT_DYLIB_PATH to ONNX Runtime 1.22 or later",
        ));
    };
    fetched.map_err(|why| {
        Error::new(
            format!("{} did not download: {}", wheel.file, crate::http::cause(&*why)),
            "Check the network and pip's index and try again, or set ORT_DYLIB_PATH to ONNX Runtime 1.22 \
             or later",
        )
    })?;
    let unpacking = tokio::task::spawn_blocking(move || unpack(&archive, &folder).map(|()| folder));
    let unpacked = unpacking.await.unwrap_or_else(|error| Err(error.into()));
    unpacked.map_err(|why| download::unwritable(workspace, why))
}

fn command(words: &[&str]) -> Command {
    let mut command = Command::new(words[0]);
    // `python -m` looks in the working folder first, where any file may be called pip.py.
    command.args(&words[1..]).env("PYTHONSAFEPATH", "1").stdin(Stdio::null()).kill_on_drop(true);
    command
}

async fn find_pip() -> Option<&'static [&'static str]> {
    for pip in PIPS {
        if command(pip).arg("--version").output().await.is_ok_and(|output| output.status.success()) {
            return Some(pip);
        }
    }
    None
}

async fn through_pip(pip: &[&str], wheel: &Pinned, cache: &Cache, workspace: &Path) -> Transfer {
    let tags: Vec<&str> = wheel.file.trim_end_matches(".whl").split('-').collect();
    let [package, version, python, _, platform] = tags[..] else { return Err("it is no wheel".into()) };
    let mut download = command(pip);
    download
        .args(["download", "--no-deps", "--only-binary=:all:", "--no-input", "--no-cache-dir", "--quiet"])
        .args(["--disable-pip-version-check", "--retries=2", "--implementation=cp", "--platform", platform])
        .args(["--python-version", python.trim_start_matches("cp"), &format!("{package}=={version}")])
        .arg("--dest")
        .arg(workspace)
        // With pip's temporary files in sight, their size tells its progress.
        .env("TMPDIR", workspace);
    let mut running = std::pin::pin!(tokio::time::timeout(TIME_LIMIT, download.output()));
    let output = loop {
        tokio::select! {
            output = &mut running => break output.map_err(|_| "pip took too long")??,
            () = tokio::time::sleep(POLL) => {
                (cache.progress)(wheel.file, largest_file(workspace).min(wheel.bytes - 1), Some(wheel.bytes));
            }
        }
    };
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(format!("pip said \"{}\"", said.trim().lines().last().unwrap_or_default()).into());
    }
    (cache.progress)(wheel.file, wheel.bytes, Some(wheel.bytes));
    wheel.check(&workspace.join(wheel.file))
}

fn largest_file(folder: &Path) -> u64 {
    let sizes = folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| {
        let metadata = entry.metadata().ok()?;
        Some(if metadata.is_dir() { largest_file(&entry.path()) } else { metadata.len() })
    });
    sizes.max().unwrap_or(0)
}

/// The address of a wheel, from its project's page in a simple index (PEP 503).
async fn link_in_index(index: &str, file: &str) -> Transfer<String> {
    let project = file.split('-').next().unwrap_or(file).replace('_', "-");
    let address = url::Url::parse(&format!("{}/{project}/", index.trim_end_matches('/')))?;
    let (mut response, mut page) = (download::get(address.as_str()).await?, Vec::new());
    while let Some(chunk) = response.chunk().await?
        && page.len() < LONGEST_INDEX_PAGE
    {
        page.extend(chunk);
    }
    let page = String::from_utf8_lossy(&page);
    let mut links = page.split(['"', '\'']).filter_map(|quoted| quoted.split('#').next());
    let link = links.find(|link| link.ends_with(file)).ok_or("the index does not list it")?;
    Ok(address.join(link)?.into())
}

fn unpack(archive: &Path, folder: &Path) -> Transfer {
    let mut archive = zip::ZipArchive::new(File::open(archive)?)?;
    fs::create_dir(folder)?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let path = entry.enclosed_name().unwrap_or_default();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with("libonnxruntime") || name.ends_with(".dll") || NOTICES.contains(&&*name) {
            let mut file = File::create(folder.join(&*name))?;
            std::io::copy(&mut entry, &mut file)?;
            file.sync_all()?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_wheel_is_found_on_its_index_page() {
        let page = r#"<a href="../a_b-1.whl#sha256=0">a_b-1.whl</a><a href='/x/a_b-2.whl'>a_b-2.whl</a>"#;
        let (index, _) = download::tests::serve(200, page.len(), page).await;
        assert_eq!(link_in_index(&index, "a_b-1.whl").await.unwrap(), format!("{index}/a_b-1.whl"));
        assert_eq!(link_in_index(&index, "a_b-2.whl").await.unwrap(), index.replace("files", "x/a_b-2.whl"));
        assert!(link_in_index(&index, "a_b-3.whl").await.is_err());
    }
}
