//! What the haste must not cost, and the trace that shows where the time goes.

use serde_json::Value;

use crate::rig::{Ended, Home, Site};

#[test]
fn a_browser_that_starts_early_and_is_killed_leaves_nothing_behind() {
    let (home, site) = (Home::new(), Site::new("<p>Open today", ""));
    for (task, status) in [("Wait 1 second", "done"), ("Type {unknown} into Name", "error")] {
        let temporary = Home::new();
        let mut command = home.command(&["run", task, "--url", &site.url]);
        Ended::from(command.env("TMPDIR", temporary.0.path()).output().unwrap()).is(status, "");
        assert_eq!(
            Vec::from_iter(temporary.0.path().read_dir().unwrap().flatten().map(|it| it.file_name())),
            [""; 0],
            "{task}"
        );
    }
}

#[test]
fn a_trace_has_each_stage_and_nothing_of_the_task() {
    let (home, site) = (Home::new(), Site::new("<label>Harbour <input></label>", ""));
    let path = home.file("trace.json", "");
    let mut command = home.command(&["run", "Type Ardglass into Harbour", "--url", &site.url]);
    command.env("HANDEYE_TRACE", &path).output().unwrap();
    let text = std::fs::read_to_string(path).unwrap();
    let events: Vec<Value> = serde_json::from_str(&text).unwrap();
    for stage in
        ["load", "launch", "capture", "detect", "witness", "propose", "input", "settle", "record", "close"]
    {
        let [begun, ended] =
            ["b", "e"].map(|edge| events.iter().filter(|it| it["name"] == stage && it["ph"] == edge).count());
        assert!(begun > 0 && begun == ended, "{stage}: {begun} and {ended}");
    }
    assert!(!text.contains("Ardglass") && !text.contains("Harbour"));
}
