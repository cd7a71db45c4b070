//! What a release stored opens whole. The fixtures were written by format 1, and never change.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};

use handeye::trajectory::Trajectory;
use serde_json::{Value, json};

use crate::rig::{Ended, Home, files_below};

const FIXTURES: &str = "tests/fixtures/formats/1";
const STORED_ADDRESS: &str = "http://127.0.0.1:8420/";

/// A copy of the fixtures as a home, with the demo site at the address that they name.
struct Stored {
    home: Home,
    site: Child,
}

impl Stored {
    fn new() -> Self {
        let home = Home::new();
        let mut site = home.command(&["demo", "--serve"]).stdout(Stdio::piped()).spawn().unwrap();
        let served: Value = serde_json::from_str(
            &BufReader::new(site.stdout.take().unwrap()).lines().next().unwrap().unwrap(),
        )
        .unwrap();
        for file in files_below(Path::new(FIXTURES)) {
            let copy = home.0.path().join(file.strip_prefix(FIXTURES).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            let text = String::from_utf8(fs::read(&file).unwrap());
            let moved =
                text.map(|text| text.replace(STORED_ADDRESS, served["url"].as_str().unwrap()).into_bytes());
            fs::write(copy, moved.unwrap_or_else(|binary| binary.into_bytes())).unwrap();
        }
        Self { home, site }
    }

    fn json(&self, arguments: &[&str]) -> Ended {
        let mut command = self.home.command(arguments);
        command
            .current_dir(self.home.0.path())
            .env("HANDEYE_CONFIG", "config.yaml")
            .env("CLUB_PASSWORD", "some-long-word");
        Ended::from(command.output().unwrap())
    }
}

impl Drop for Stored {
    fn drop(&mut self) {
        _ = (self.site.kill(), self.site.wait());
    }
}

/// Every key of `stored` is in `read` with the same value.
#[track_caller]
fn holds(read: &Value, stored: &Value) {
    match (read, stored) {
        (_, Value::Object(keys)) => {
            keys.iter().filter(|(key, _)| *key != "type").for_each(|(key, value)| holds(&read[key], value))
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            ours.iter().zip(theirs).for_each(|(one, other)| holds(one, other))
        }
        _ => assert_eq!(read, stored),
    }
}

#[test]
fn nothing_of_a_trajectory_is_lost_in_reading() {
    let mut sorts = std::collections::BTreeSet::new();
    for file in files_below(Path::new(FIXTURES)).iter().filter(|file| file.ends_with("trajectory.jsonl")) {
        let run = Trajectory::read(file.parent().unwrap()).unwrap();
        // Through text, so that a float is printed as it was stored.
        let read: Value = serde_json::from_str(&serde_json::to_string(&run).unwrap()).unwrap();
        let (mut calls, mut revisions) =
            (read["calls"].as_array().unwrap().iter(), read["revisions"].as_array().unwrap().iter());
        for line in
            fs::read_to_string(file).unwrap().lines().map(|line| serde_json::from_str::<Value>(line).unwrap())
        {
            let step = |key: &str| &read["steps"][line[key].as_u64().unwrap() as usize - 1];
            match line["type"].as_str().unwrap() {
                "run" => holds(&read["started"], &line["started"]),
                "step" => holds(step("number"), &line),
                "effect" => holds(&step("step")["effect"], &line["effect"]),
                "controls" => holds(&step("step")["controls"], &line["controls"]),
                "call" => holds(calls.next().unwrap(), &line),
                "revision" => holds(revisions.next().unwrap(), &line),
                "end" => holds(&read["ending"], &line),
                sort => holds(&read[sort], &line),
            }
            sorts.insert(line["type"].to_string());
        }
    }
    assert_eq!(sorts.len(), 9, "{sorts:?}");
}

#[test]
fn a_task_with_its_policy_its_configuration_and_its_login_is_recalled() {
    let stored = Stored::new();
    let run =
        || stored.json(&["run", "task.yaml", "--var", "name=Dev Quill", "--storage-state", "state.json"]);
    let from_the_store = run();
    assert_eq!(from_the_store.is("done", "checks passed").json["answer"], json!({ "number": "M-1004" }));
    assert_eq!(stored.json(&["memory", "forget", "--all"]).code, Some(0));
    assert_eq!(stored.json(&["memory", "import", "episodes.jsonl"]).json["imported"], 1);
    for ended in [from_the_store, run()] {
        assert!(ended.json["recalled_steps"].as_u64().unwrap() >= 3, "{ended:?}");
    }
}

#[test]
fn a_stopped_run_is_resumed_and_a_finished_row_is_not_done_again() {
    let stored = Stored::new();
    assert_eq!(
        stored.json(&["resume", "stopped"]).is("done", "checks passed").json["answer"]["number"],
        "M-1001"
    );
    assert_eq!(stored.json(&["run", "task.yaml", "--rows", "rows.csv"]).json["skipped"], 1);
}

#[test]
fn a_collection_is_counted_exported_and_reported() {
    let stored = Stored::new();
    let statistics = stored.json(&["stats", "collection"]).json;
    assert_eq!((&statistics["passed"], &statistics["best_of"]["selected"]), (&json!(2), &json!(1)));
    for command in [
        &["export", "collection", "--format", "agentnet", "--out", "out"][..],
        &["report", "collection"],
        &["report", "run"],
    ] {
        assert_eq!(stored.json(command).code, Some(0), "{command:?}");
    }
}
