//! Runs the binary against pages that the test serves.

use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::Request;
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Response};
use handeye::trajectory::Trajectory;
use serde_json::Value;
use tempfile::TempDir;

pub struct Home(pub TempDir);

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_handeye"));
        command.args(arguments).arg("--json").env("HANDEYE_HOME", self.0.path()).env("HANDEYE_THREADS", "1");
        command.env("HANDEYE_CONFIG", "");
        command
    }

    pub fn json(&self, arguments: &[&str]) -> Ended {
        Ended::from(self.command(arguments).output().unwrap())
    }

    pub fn run(&self, task: &str, site: &Site, more: &[&str]) -> Ended {
        self.json(&[&["run", task, "--url", &site.url], more].concat())
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.0.path().join(name);
        std::fs::write(&path, content).unwrap();
        path.to_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn holds_nowhere(&self, text: &str) {
        for file in self.files() {
            assert!(!String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains(text), "{file:?}");
        }
    }

    pub fn files(&self) -> Vec<PathBuf> {
        files_below(self.0.path())
    }
}

pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[derive(Debug)]
pub struct Ended {
    pub code: Option<i32>,
    pub json: Value,
    pub progress: String,
}

impl From<std::process::Output> for Ended {
    fn from(output: std::process::Output) -> Self {
        let progress = String::from_utf8_lossy(&output.stderr).into_owned();
        let json = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("no JSON on stdout: {progress}"));
        Self { code: output.status.code(), json, progress }
    }
}

impl Ended {
    #[track_caller]
    pub fn is(&self, status: &str, reason: &str) -> &Self {
        let code = match status {
            "done" => 0,
            "error" => 2,
            _ => 1,
        };
        let says = self.json["reason"].as_str().is_some_and(|said| said.contains(reason));
        assert!(
            self.json["status"] == status && self.code == Some(code) && says,
            "{}\n{}",
            self.json,
            self.progress
        );
        self
    }

    pub fn trajectory(&self) -> Trajectory {
        Trajectory::read(self.run_dir()).unwrap()
    }

    pub fn run_dir(&self) -> PathBuf {
        self.json["run_dir"].as_str().unwrap().into()
    }
}

/// A server on loopback that keeps what was posted to it.
pub struct Site {
    pub url: String,
    posts: Arc<Mutex<Vec<String>>>,
    _server: tokio::runtime::Runtime,
}

pub fn dressed(body: &str) -> Response {
    Html(format!(
        "<!doctype html><meta charset=utf-8><body style='font: 15px sans-serif; margin: 30px'>{body}"
    ))
    .into_response()
}

impl Site {
    /// Gives `page` to every GET and `answer` to every POST.
    pub fn new(page: &str, answer: &str) -> Self {
        let (page, answer) = (page.to_owned(), answer.to_owned());
        Self::answering(move |_, posted| dressed(if posted.is_some() { &answer } else { &page }))
    }

    /// `respond` gets the path, and the body of a POST.
    pub fn answering(respond: impl Fn(&str, Option<&str>) -> Response + Send + Sync + 'static) -> Self {
        Self::reading(move |request, posted| respond(request.uri.path(), posted))
    }

    /// `respond` gets the request's head, and the body of a POST.
    pub fn reading(respond: impl Fn(&Parts, Option<&str>) -> Response + Send + Sync + 'static) -> Self {
        let (respond, posts) = (Arc::new(respond), Arc::new(Mutex::new(Vec::new())));
        let kept = posts.clone();
        let handle = move |request: Request| async move {
            let (head, body) = request.into_parts();
            let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
            let posted = (head.method == "POST").then(|| String::from_utf8_lossy(&body).into_owned());
            kept.lock().unwrap().extend(posted.clone());
            respond(&head, posted.as_deref())
        };
        let server = tokio::runtime::Runtime::new().unwrap();
        let listener = server.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        server.spawn(axum::serve(listener, axum::Router::new().fallback(handle)).into_future());
        Self { url, posts, _server: server }
    }

    pub fn posts(&self) -> Vec<String> {
        self.posts.lock().unwrap().clone()
    }
}

/// Polls. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let polled = (0..1800).find_map(|_| {
        found().or_else(|| {
            std::thread::sleep(Duration::from_millis(50));
            None
        })
    });
    polled.unwrap_or_else(|| panic!("waited in vain for {what}"))
}

/// The binary at work. It is killed if the test fails meanwhile.
pub struct Running {
    child: Child,
    lines: Lines<BufReader<ChildStderr>>,
    progress: String,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(child.stderr.take().unwrap()).lines(), child, progress: String::new() }
    }

    /// Reads its progress up to the next line that holds the text.
    #[track_caller]
    pub fn until(&mut self, text: &str) {
        for line in self.lines.by_ref().map(Result::unwrap) {
            self.progress.extend([&line, "\n"]);
            if line.contains(text) {
                return;
            }
        }
        let result = std::io::read_to_string(self.child.stdout.take().unwrap()).unwrap();
        panic!("it ended without saying `{text}`: {result}\n{}", self.progress);
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, name: &str) {
        assert!(Command::new("kill").args([name, &self.child.id().to_string()]).status().unwrap().success());
    }

    pub fn end(mut self) -> Ended {
        self.progress.extend(self.lines.by_ref().map(|line| line.unwrap() + "\n"));
        let stdout = std::io::read_to_string(self.child.stdout.take().unwrap()).unwrap().into_bytes();
        let (status, stderr) = (self.child.wait().unwrap(), self.progress.clone().into_bytes());
        Ended::from(std::process::Output { status, stdout, stderr })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
