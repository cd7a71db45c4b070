//! First-use downloads into the cache that all of a user's runs share.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::setting;
use crate::domain::{Error, Result};
use crate::http;

/// Hears of each download: its name, the bytes so far, and the total where that is known.
pub type Downloads = Arc<dyn Fn(&str, u64, Option<u64>) + Send + Sync>;

/// For a whole download, and so also for the wait on another run's.
pub const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
const SILENCE_LIMIT: Duration = Duration::from_secs(60);
pub const POLL: Duration = Duration::from_millis(100);

/// Its error says why a transfer failed, as a clause.
pub type Transfer<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A file whose content is known in advance.
pub struct Pinned {
    pub file: &'static str,
    pub sha256: &'static str,
    pub bytes: u64,
}

impl Pinned {
    pub fn check(&self, path: &Path) -> Transfer {
        let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
        while let count @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..count]);
        }
        let found: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        if found != self.sha256 {
            return Err(format!("its SHA-256 is {found}, not {}", self.sha256).into());
        }
        Ok(())
    }
}

pub struct Cache {
    /// None where the system names no cache folder. That is no fault until something must be cached.
    pub folder: Option<PathBuf>,
    pub progress: Downloads,
}

/// The sole right to fill one entry of the cache, with an empty folder to work in.
pub struct Claim {
    pub workspace: PathBuf,
    _lock: File,
}

impl Drop for Claim {
    fn drop(&mut self) {
        // Whatever stays behind is cleared by the next claim.
        let _ = fs::remove_dir_all(&self.workspace);
    }
}

impl Cache {
    pub fn of_user(progress: Downloads) -> Self {
        let chosen = setting("HANDEYE_CACHE").and_then(|folder| std::path::absolute(folder).ok());
        Self { folder: chosen.or_else(|| Some(dirs::cache_dir()?.join("handeye"))), progress }
    }

    pub fn entry(&self, name: &str) -> Result<PathBuf> {
        let missing = || Error::new("This user has no cache folder", "Set HANDEYE_CACHE to a folder");
        Ok(self.folder.as_ref().ok_or_else(missing)?.join(name))
    }

    /// The cached copy of a file, fetched from `url` where it is missing or damaged.
    pub async fn file(&self, pinned: &Pinned, url: &str) -> Result<PathBuf> {
        let path = self.entry(pinned.file)?;
        if pinned.check(&path).is_ok() {
            return Ok(path);
        }
        let claim = self.claim(&path).await?;
        if pinned.check(&path).is_ok() {
            return Ok(path);
        }
        let arriving = claim.workspace.join(pinned.file);
        self.fetch(pinned, url, &arriving).await.map_err(|why| {
            Error::new(
                format!("{} did not download from {}: {}", pinned.file, shown(url), http::cause(&*why)),
                "Check the network and try again, set HF_ENDPOINT to a mirror, or put the file in a \
                 folder and pass --models",
            )
        })?;
        fs::rename(arriving, &path).map_err(|error| unwritable(&path, error))?;
        Ok(path)
    }

    /// Waits while another run fills `entry`. The system lifts the lock of a run that was killed.
    pub async fn claim(&self, entry: &Path) -> Result<Claim> {
        let failed = |error: io::Error| unwritable(entry, error);
        entry.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
        let lock = File::create(entry.with_added_extension("lock")).map_err(failed)?;
        let deadline = tokio::time::Instant::now() + TIME_LIMIT;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(failed(error)),
                Err(TryLockError::WouldBlock) if tokio::time::Instant::now() > deadline => {
                    let problem = format!("Another run is still downloading {}", entry.display());
                    return Err(Error::new(problem, "Let it finish or end it, then try again"));
                }
                Err(TryLockError::WouldBlock) => tokio::time::sleep(POLL).await,
            }
        }
        let workspace = entry.with_added_extension("partial");
        if workspace.exists() {
            fs::remove_dir_all(&workspace).map_err(failed)?;
        }
        fs::create_dir(&workspace).map_err(failed)?;
        Ok(Claim { workspace, _lock: lock })
    }

    /// Writes `url` to `path`, and fails unless it is the pinned file.
    pub async fn fetch(&self, pinned: &Pinned, url: &str, path: &Path) -> Transfer {
        let (mut response, mut file, mut received) = (get(url).await?, File::create(path)?, 0);
        while let Some(chunk) = response.chunk().await? {
            received += chunk.len() as u64;
            if received > pinned.bytes {
                return Err(format!("it is longer than the expected {} bytes", pinned.bytes).into());
            }
            file.write_all(&chunk)?;
            (self.progress)(pinned.file, received, Some(pinned.bytes));
        }
        file.sync_all()?;
        pinned.check(path)
    }
}

pub async fn get(url: &str) -> Transfer<reqwest::Response> {
    let client =
        http::client().connect_timeout(SILENCE_LIMIT).read_timeout(SILENCE_LIMIT).timeout(TIME_LIMIT);
    let response = client.build()?.get(url).send().await?;
    if !response.status().is_success() {
        return Err(format!("the server answered {}", response.status()).into());
    }
    Ok(response)
}

/// A mirror's address may hold a password, also where it is malformed.
fn shown(url: &str) -> String {
    url::Url::parse(url)
        .map_or_else(|_| url.rsplit('@').next().unwrap_or_default().to_owned(), |url| http::shown(&url))
}

pub fn unwritable(path: &Path, why: impl Display) -> Error {
    let problem = format!("Cannot write {}: {why}", path.display());
    Error::new(problem, "Free some space, or set HANDEYE_CACHE to a folder that you can write to")
}

#[cfg(test)]
pub mod tests {
    use std::sync::Mutex;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

    use super::*;

    const HELLO: Pinned = Pinned {
        file: "hello.txt",
        sha256: "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
        bytes: 5,
    };

    /// Gives every request the same bytes, and counts the requests.
    pub async fn serve(status: u16, length: usize, body: &'static str) -> (String, Arc<AtomicUsize>) {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://user:hunter2@{}/files", listener.local_addr().unwrap());
        let requests = Arc::new(AtomicUsize::new(0));
        let counter = requests.clone();
        tokio::spawn(async move {
            while let Ok((mut stream, _)) = listener.accept().await {
                let mut head = BufReader::new(&mut stream).lines();
                while head.next_line().await.unwrap().is_some_and(|line| !line.is_empty()) {}
                counter.fetch_add(1, Ordering::SeqCst);
                let reply = format!("HTTP/1.1 {status} Any\r\ncontent-length: {length}\r\n\r\n{body}");
                stream.write_all(reply.as_bytes()).await.unwrap();
            }
        });
        (url, requests)
    }

    fn cache_in(folder: &Path) -> Cache {
        Cache { folder: Some(folder.join("cache")), progress: Arc::new(|_, _, _| ()) }
    }

    #[tokio::test]
    async fn two_runs_at_once_download_once_and_report_progress() {
        let (folder, heard) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(Vec::new())));
        let ear = heard.clone();
        let progress: Downloads = Arc::new(move |_, so_far, total| ear.lock().unwrap().push((so_far, total)));
        let cache = Cache { progress, ..cache_in(folder.path()) };
        let (url, requests) = serve(200, 5, "hello").await;
        let (first, second) = tokio::try_join!(cache.file(&HELLO, &url), cache.file(&HELLO, &url)).unwrap();
        assert_eq!(first, second);
        assert_eq!(fs::read(first).unwrap(), b"hello");
        assert_eq!(requests.load(Ordering::SeqCst), 1);
        assert_eq!(heard.lock().unwrap().last(), Some(&(5, Some(5))));
    }

    #[tokio::test]
    async fn a_damaged_copy_and_a_killed_download_are_replaced() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join("cache/hello.txt.partial/left")).unwrap();
        fs::write(folder.path().join("cache/hello.txt"), "hel").unwrap();
        let path = cache_in(folder.path()).file(&HELLO, &serve(200, 5, "hello").await.0).await.unwrap();
        assert_eq!(fs::read(path).unwrap(), b"hello");
    }

    #[tokio::test]
    async fn a_failed_download_says_why_and_leaves_nothing() {
        for (status, length, body, why) in [
            (200, 5, "jello", "its SHA-256 is"),
            (200, 5, "hel", "end of file"),
            (200, 6, "hello!", "longer than"),
            (404, 0, "", "404 Not Found"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let url = serve(status, length, body).await.0;
            let error = cache_in(folder.path()).file(&HELLO, &url).await.unwrap_err();
            assert!(error.problem().contains(why) && error.mend().contains("--models"), "{error}");
            assert!(!error.problem().contains("hunter2"), "{error}");
            let left = fs::read_dir(folder.path().join("cache")).unwrap();
            assert_eq!(left.map(|entry| entry.unwrap().file_name()).collect::<Vec<_>>(), ["hello.txt.lock"]);
        }
    }
}
