use serde_json::json;

use crate::rig::{Ended, Home};

#[test]
fn the_demo_is_done_and_has_a_report() {
    let ended = Home::new();
    let demo = ended.json(&["demo"]);
    demo.is("done", "Imogen Thackeray was saved: Annual plan, joined 2024-03-15, statements by email");
    assert!(
        std::fs::read_to_string(demo.run_dir().join("report.html")).unwrap().contains("Paper statements")
    );
    assert_eq!(demo.json["model_calls"], 0);
}

#[test]
fn the_demo_is_done_from_pixels_alone() {
    let demo = Home::new().json(&["demo", "--pixels-only", "--device", "cpu"]);
    demo.is("done", "Annual plan");
    assert_eq!(demo.json["provider"], "cpu");
}

#[test]
fn every_example_task_is_done() {
    let mut answers = Vec::new();
    let files = std::fs::read_dir("tasks").unwrap().map(|file| file.unwrap().path());
    for path in files.filter(|path| path.is_file()) {
        let home = Home::new();
        let output =
            home.command(&["demo", path.to_str().unwrap()]).env("CLUB_PASSWORD", "row-row-row").output();
        answers.push(Ended::from(output.unwrap()).is("done", "").json["answer"].clone());
    }
    assert!(
        answers.contains(&json!({ "email": "noor.lindqvist@example.test", "phone": "555-0161" })),
        "{answers:?}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_desktop_example_is_done_on_a_virtual_display() {
    let example = ["run", "tasks/desktop/issue-a-locker.yaml", "--virtual"];
    Home::new().json(&example).is("done", "checks passed");
}

#[test]
fn a_dry_run_gives_steps_that_a_task_file_takes() {
    let home = Home::new();
    let words = home.json(&[
        "run",
        "Open Customers, search for Ashgrove Dental, untick Newsletter and save",
        "--dry-run",
    ]);
    let steps = json!([{ "click": "Customers" }, { "search": "Ashgrove Dental" }, { "untick": "Newsletter" }, { "submit": "save" }]);
    assert_eq!(words.json["steps"], steps);
    let file = home.file("pasted.yaml", words.json["yaml"].as_str().unwrap());
    assert_eq!(home.json(&["run", &file, "--dry-run"]).json["steps"], steps);
    assert_eq!(home.files().len(), 1, "a dry run stores nothing");
}

#[test]
fn doctor_passes_here_and_names_a_missing_browser() {
    let home = Home::new();
    let healthy = home.json(&["doctor"]);
    assert_eq!(healthy.code, Some(0), "{}", healthy.json);
    let broken = home.json(&["doctor", "--browser", "/no/such/browser"]);
    assert_eq!((broken.code, &broken.json["checks"][1]["ok"]), (Some(2), &json!(false)));
}

#[test]
fn a_narrow_window_s_toolbar_and_notice_do_not_mislead_a_reading() {
    let read =
        |task: &str| Home::new().json(&["demo", task, "--viewport", "760x520"]).is("done", "").json.clone();
    assert_eq!(
        read("Open Members, search for Dev Okafor and tell me their phone number")["answer"],
        "555-0137"
    );
    let steps =
        "do: [click: Members, open: Ada Quill, click: Save, read: { name: Number, record: Ada Quill }]";
    let folder = Home::new();
    let after_saving = read(&folder.file("task.yaml", steps));
    assert_eq!((&after_saving["answer"], &after_saving["steps"]), (&json!("M-1001"), &json!(4)));
}
