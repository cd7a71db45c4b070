//! The loop against a real llama.cpp server. Its tiny model proves the protocol, and is too weak to show any skill.
//! `make test-full` runs this, after `scripts/llama/setup.sh`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use handeye::trajectory::{Call, PromptPart, Trajectory};
use serde_json::{Value, json};
use tempfile::TempDir;

const IMPOSSIBLE_GOAL: &str = "The lighthouse of Atlantis should belong to Bo Tran";
const KEY: &str = "sk-marlinspike-0042";
const VISION: &str = "--mmproj mmproj.gguf";
const ROOMY: &str = "--ctx-size 2048";
/// Left alone, the model repeats itself until it is cut off. This favours `"` and `]`, which end its strings and
/// lists. All else in a reply is the work of the schema. The server's flags for these do not bind a request.
const TERSE: &str = r#""temperature":0,"logit_bias":[[18,30],[77,20]],"n_predict":120,"#;
const TOKENS_A_PICTURE: u64 = 64;

struct Server {
    process: Child,
    address: SocketAddr,
    home: TempDir,
}

impl Server {
    fn start(options: &[&str]) -> Self {
        let (folder, home) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join("target/llama"), TempDir::new().unwrap());
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let log = File::create(home.path().join("server.log")).unwrap();
        let process = Command::new(folder.join("llama-server"))
            .current_dir(&folder)
            .args(["--model", "model.gguf", "--parallel", "1", "--no-warmup", "--api-key", KEY])
            .args(["--host", "127.0.0.1", "--port", &address.port().to_string()])
            .args(options.iter().flat_map(|option| option.split(' ')))
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .expect("no llama-server: run scripts/llama/setup.sh");
        let (mut server, began) = (Self { process, address, home }, Instant::now());
        while server.call("GET /health", "").is_none_or(|health| health["status"] != "ok") {
            let alive = server.process.try_wait().unwrap().is_none();
            assert!(alive && began.elapsed() < Duration::from_secs(120), "llama-server did not start");
            std::thread::sleep(Duration::from_millis(200));
        }
        server
    }

    fn call(&self, route: &str, body: &str) -> Option<Value> {
        let (mut stream, mut answer) = (TcpStream::connect(self.address).ok()?, String::new());
        let headers = format!("Authorization: Bearer {KEY}\r\nContent-Length: {}", body.len());
        write!(stream, "{route} HTTP/1.0\r\n{headers}\r\n\r\n{body}").ok()?;
        stream.read_to_string(&mut answer).ok()?;
        serde_json::from_str(answer.split_once("\r\n\r\n")?.1).ok()
    }

    /// The server's own count for a call's words alone.
    fn text_tokens(&self, call: &Call) -> u64 {
        let texts = call.prompt.iter().filter_map(|part| match part {
            PromptPart::Text(text) => Some(text.as_str()),
            _ => None,
        });
        let body = json!({ "content": call.system.clone() + &texts.collect::<String>() });
        self.call("POST /tokenize", &body.to_string()).unwrap()["tokens"].as_array().unwrap().len() as u64
    }

    /// handeye's exit code and result.
    fn plan(&self, key: &str) -> (Option<i32>, Value) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (url, server) = (format!("http://{}/v1", listener.local_addr().unwrap()), self.address);
        std::thread::spawn(move || listener.incoming().try_for_each(|client| relay(&client?, server)));
        let output = Command::new(env!("CARGO_BIN_EXE_handeye"))
            .args(["demo", IMPOSSIBLE_GOAL, "--json", "--viewport", "512x384", "--timeout", "300"])
            .args(["--model", "llamacpp:smolvlm", "--model-url", &url])
            .args(["--planner", "model", "--samples", "1", "--max-steps", "2"])
            .env("HANDEYE_HOME", self.home.path())
            .env("HANDEYE_THREADS", "1")
            .env("HANDEYE_MODEL_KEY", key)
            .output()
            .unwrap();
        let [result, progress] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        println!("{progress}{result}");
        assert!(!result.contains(key) && !progress.contains(key));
        (output.status.code(), serde_json::from_str(&result).unwrap())
    }

    #[track_caller]
    fn ends_in_error(&self, key: &str, problem: &str, mend: &str) {
        let (code, result) = self.plan(key);
        assert_eq!((code, &result["status"]), (Some(2), &json!("error")));
        assert!(result["reason"].as_str().is_some_and(|said| said.contains(problem) && said.contains(mend)));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.process.kill());
        drop(self.process.wait());
        if std::thread::panicking() {
            println!("{}", std::fs::read_to_string(self.home.path().join("server.log")).unwrap_or_default());
        }
    }
}

/// Passes a request on with `TERSE` added to its fields, and the answer back as it is.
fn relay(mut client: &TcpStream, server: SocketAddr) -> io::Result<()> {
    let (mut request, mut server, mut length) = (BufReader::new(client), TcpStream::connect(server)?, 0);
    for line in request.by_ref().lines() {
        let line = line?;
        match line.strip_prefix("content-length: ") {
            Some(digits) => length = digits.parse().unwrap(),
            None if line.is_empty() => break,
            None => write!(server, "{line}\r\n")?,
        }
    }
    let body = io::read_to_string(request.take(length))?.replacen('{', &format!("{{{TERSE}"), 1);
    write!(server, "Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())?;
    io::copy(&mut server, &mut client).map(drop)
}

#[track_caller]
fn assert_fits_the_schema(reply: &str) {
    let plan: Value = serde_json::from_str(reply).unwrap();
    let keys = ["thought", "notes", "drop", "fold", "steps", "then", "evidence", "answer"];
    let places = keys.map(|key| reply.find(&format!("\"{key}\"")).unwrap());
    assert!(places.is_sorted() && plan.as_object().unwrap().len() == keys.len());
    let all = |list: &str, fits: fn(&Value) -> bool| plan[list].as_array().unwrap().iter().all(fits);
    assert!(plan["thought"].is_string() && (plan["answer"].is_string() || plan["answer"].is_null()));
    assert!(all("notes", |note| note["name"].is_string() && note["value"].is_string()));
    assert!(all("steps", |step| step["do"].is_string()) && all("evidence", Value::is_string));
    assert!(matches!(plan["then"].as_str(), Some("look" | "done" | "give_up" | "ask_person")));
}

#[test]
fn the_calls_are_answered_counted_and_recorded() {
    let server = Server::start(&[VISION, ROOMY]);
    let (code, result) = server.plan(KEY);
    assert!(code == Some(1) && result["status"] != "done" && result["status"] != "error");

    let calls = Trajectory::read(result["run_dir"].as_str().unwrap()).unwrap().calls;
    assert!(!calls.is_empty() && result["model_calls"] == calls.len());
    for (earlier, call) in calls.iter().enumerate() {
        let (tokens, words) = (call.tokens, server.text_tokens(call));
        println!("{} ms, {tokens:?}, {words} of them words: {}", call.millis, call.reply);
        assert_eq!(call.fault, None);
        assert_fits_the_schema(&call.reply);
        assert!(!tokens.estimated && tokens.output > 0);
        assert!(tokens.input >= words + TOKENS_A_PICTURE, "the picture was not counted");
        assert!(earlier == 0 || tokens.cached > words / 2, "the system prompt was not cached");
    }
    assert_eq!(result["tokens"]["input"], calls.iter().map(|call| call.tokens.input).sum::<u64>());
}

#[test]
fn a_server_without_its_projector_takes_no_images() {
    Server::start(&[ROOMY]).ends_in_error(KEY, "takes no images", "--mmproj");
}

#[test]
fn a_small_context_is_named() {
    Server::start(&[VISION, "--ctx-size 512"]).ends_in_error(KEY, "is too small", "larger --ctx-size");
}

#[test]
fn a_wrong_key_is_named() {
    let server = Server::start(&[VISION, ROOMY]);
    server.ends_in_error("sk-belaying-pin-0007", "did not accept the key", "HANDEYE_MODEL_KEY");
}
