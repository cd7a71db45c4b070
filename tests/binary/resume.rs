//! A run goes on from where it was stopped.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::rig::{Ended, Home, Site, dressed};

fn ledger_site() -> Site {
    Site::answering(|path, posted| {
        let saved = if posted.is_some() { "<p>The entry was saved.</p>" } else { "" };
        let code = if path == "/later" { "K-88" } else { "K-17" };
        dressed(&format!(
            "{saved}<p>Code: {code}</p><form method=post><p><label>Entry <input name=entry></label><p><button>Save</button></form><a href=/later>Later</a>"
        ))
    })
}

const TASK: &str = "do:
  - note: Code
  - fill: { Entry: { noted: Code } }
  - click: Save
  - click: Later
  - note: Code
  - fill: { Entry: { noted: Code } }
  - click: Save
";

#[test]
fn what_was_typed_is_typed_again_and_what_was_sent_is_not() {
    for limit in ["3", "6"] {
        let (home, site) = (Home::new(), ledger_site());
        let stopped = home.run(&home.file("task.yaml", TASK), &site, &["--max-steps", limit]);
        let run_dir = stopped.is("limit", "").run_dir();
        home.json(&["resume", run_dir.to_str().unwrap()]).is("done", "saved");
        assert_eq!(site.posts(), ["entry=K-17", "entry=K-88"]);
        home.json(&["resume", run_dir.to_str().unwrap()]).is("error", "is done");
    }
}

#[test]
fn a_commit_that_a_kill_left_in_doubt_is_never_repeated() {
    let (home, (arrived, posted)) = (Home::new(), std::sync::mpsc::channel());
    let site = Site::answering(move |_, body| {
        if body.is_some() && arrived.send(()).is_ok() {
            std::thread::sleep(std::time::Duration::from_secs(2));
        }
        dressed("<form method=post><p><label>Entry <input name=entry></label><p><button>Save</button></form>")
    });
    let task = ["run", "Type oars into Entry and click Save", "--url", &site.url];
    let mut child = home.command(&task).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(
        BufReader::new(child.stderr.take().unwrap()).lines().any(|line| line.unwrap().contains("2. click"))
    );
    posted.recv().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    let trajectory = home.files().into_iter().find(|file| file.ends_with("trajectory.jsonl")).unwrap();
    home.json(&["resume", trajectory.parent().unwrap().to_str().unwrap()])
        .is("unverified", "stopped before its effect");
    assert_eq!(site.posts(), ["entry=oars"]);
}

#[test]
fn a_resumed_run_logs_in_again_and_keeps_its_policy() {
    let site = Site::answering(|_, posted| match posted {
        None => dressed(
            "<form method=post><p><label>Username <input name=user></label><p><label>Password <input name=word type=password></label><p><button>Log in</button></form>",
        ),
        Some(form) if form.starts_with("user") => {
            dressed("<h1>Fees</h1><form method=post><button name=fee value=waived>Waive</button></form>")
        }
        Some(_) => dressed("The fee was updated."),
    });
    let home = Home::new();
    let policy = home.file("policy.yaml", "otherwise: allow\nrules: [ask: { target: waive }]");
    let blocked = home.run(
        "Log in as ada with the password gull-Rope-9, then click Waive",
        &site,
        &["--policy", &policy],
    );
    let run_dir = blocked.is("blocked", "Rule 1").run_dir();
    let resume = ["resume", run_dir.to_str().unwrap()];
    home.json(&resume).is("error", "--secret password=");
    let mut with_the_secret = home.command(&[&resume[..], &["--secret", "password=WORD"]].concat());
    let again = Ended::from(with_the_secret.env("WORD", "gull-Rope-9").output().unwrap());
    again.is("blocked", "Rule 1");
    assert_eq!(site.posts(), ["user=ada&word=gull-Rope-9"; 2]);
    home.holds_nowhere("Rope");
}
