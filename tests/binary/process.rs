//! Runs that are stopped from outside.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use handeye::trajectory::Trajectory;

use crate::rig::{Ended, Home, Site};

/// Gives the run once it has come to its long wait. Its browser's command lines hold the path of the home.
fn waiting_run(home: &Home) -> (Child, Site) {
    let site = Site::new("<label>Town <input></label>", "");
    let mark = format!("--user-agent={}", home.0.path().display());
    let file = home.file("task.yaml", "do: [fill: { Town: Leeds }, wait: { seconds: 200 }]");
    let task = ["run", &file, "--url", &site.url, "--browser-arg", &mark];
    let mut child = home.command(&task).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().contains("2. wait")));
    (child, site)
}

fn browser_processes(home: &Home) -> usize {
    let listed = Command::new("ps").args(["-axww", "-o", "command"]).output().unwrap().stdout;
    let is_ours =
        |line: &&str| line.contains(home.0.path().to_str().unwrap()) && !line.contains("--browser-arg");
    String::from_utf8_lossy(&listed).lines().filter(is_ours).count()
}

#[test]
fn sigkill_leaves_a_readable_trajectory_and_no_browser() {
    let home = Home::new();
    let (mut child, _site) = waiting_run(&home);
    assert!(browser_processes(&home) > 0);
    child.kill().unwrap();
    child.wait().unwrap();
    let gone = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        browser_processes(&home) == 0
    });
    assert!(gone, "the browser outlived the agent");

    let file = home.files().into_iter().find(|file| file.ends_with("trajectory.jsonl")).unwrap();
    let trajectory = Trajectory::read(file.parent().unwrap()).unwrap();
    assert!(trajectory.steps.len() == 2 && trajectory.ending.is_none());
    let report = home.json(&["report", file.parent().unwrap().to_str().unwrap()]).json;
    assert!(std::fs::read_to_string(report["report"].as_str().unwrap()).unwrap().contains("Leeds"));
}

#[test]
fn ctrl_c_ends_the_run_with_its_result_written() {
    let home = Home::new();
    let (child, _site) = waiting_run(&home);
    assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    let ended = Ended::from(child.wait_with_output().unwrap());
    assert!(Trajectory::read(ended.is("failed", "interrupted").run_dir()).unwrap().ending.is_some());
}

#[cfg(target_os = "linux")]
#[test]
fn a_browser_that_is_closed_ends_the_run_with_its_result_written() {
    let home = Home::new();
    let (child, _site) = waiting_run(&home);
    let listed = Command::new("ps").args(["-o", "pid=", "--ppid", &child.id().to_string()]).output().unwrap();
    let browser = String::from_utf8(listed.stdout).unwrap();
    assert!(Command::new("kill").args(["-TERM", browser.trim()]).status().unwrap().success());
    let ended = Ended::from(child.wait_with_output().unwrap());
    assert!(ended.is("error", "The browser was closed").trajectory().ending.is_some());
}
