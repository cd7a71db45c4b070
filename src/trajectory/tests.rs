use std::fs;
use std::sync::Arc;

use image::{Rgb, RgbImage};
use serde_json::json;

use super::*;
use crate::domain::{self, Action, Expect, Rect, Risk, Screen, Secrets, Source, Status, Target, Text, Verb};
use crate::task::{Resolved, Task};

const WHITE: Rgb<u8> = Rgb([255; 3]);

/// Records two steps on one screen, with `words` in every place that takes content.
fn record(home: &Path, secret: &str, words: &str) -> Recorder {
    let mut secrets = Secrets::default();
    secrets.insert("pin", secret);
    let recorder = Recorder::create(home, secrets).unwrap();
    let (text, some) = (|| words.to_owned(), || Some(words.to_owned()));
    let value = Some(domain::Value::Given(Text::plain(words)));
    let intent =
        domain::Intent { said: text(), value, ..domain::Intent::new(Verb::Set, Target::named(words)) };
    let parts = vec![domain::Part { words: text(), orders: text(), field: some(), ..Default::default() }];
    let plan = domain::Plan { intents: vec![intent], unclear: vec![text()], parts, ..Default::default() };
    recorder.start(words, Some(words), &plan, "cpu", &Settings::default()).unwrap();

    let (bounds, mask) = (Rect::new(20.0, 20.0, 120.0, 40.0), Rect::new(-5.0, 60.5, 900.0, 80.5));
    let shown = domain::Element { bounds, text: text(), label: some(), group: some(), ..Default::default() };
    let misread = domain::Element { id: 1, bounds: mask, text: "misread".into(), ..Default::default() };
    let screen = Arc::new(Screen { elements: vec![shown, misread], ..Default::default() });
    let candidate = |trust| domain::Candidate {
        intent: 0,
        source: Source::Follow,
        purpose: domain::Purpose::Act,
        summary: text(),
        aim: Some(domain::Aim { element: Some(0), bounds, description: text(), score: 0.75 }),
        actions: vec![Action::click(bounds.centre()), Action::Type { text: Text::plain(words) }],
        risk: Risk::Edits,
        expect: Expect::Reads { at: bounds, value: Text::plain(words) },
        completes: true,
        fact: Some(domain::Fact { key: text(), value: text(), step: 1, bounds }),
        trust,
        proposal: None,
        rules_out: false,
    };
    for (number, taken) in [(1, Some(0)), (2, None)] {
        let candidates = vec![candidate(0.93), candidate(f32::NAN)];
        let step = domain::Step { candidates, taken, ..domain::Step::new(number, screen.clone()) };
        recorder
            .step(
                &step,
                &RgbImage::from_pixel(320, 200, WHITE),
                &[mask],
                Some(words),
                &[],
                &[domain::Ruling::new(domain::Verdict::Deny, words)],
            )
            .unwrap();
    }
    recorder.effect(&domain::Step::new(1, screen), &domain::Effect::Seen(text()), Some(words)).unwrap();
    recorder.end(Status::Done, words, &json!({ words: words }), &Remains::default()).unwrap();
    recorder
}

#[test]
fn a_run_reads_back_with_its_screen_stored_once() {
    let home = tempfile::tempdir().unwrap();
    // This secret is also one of the format's own words.
    let recorder = record(home.path(), "step", "Name");
    let run = Trajectory::read(recorder.dir()).unwrap();
    assert_eq!(run.start.unwrap().plan.intents[0].step, json!({ "fill": { "Name": "Name" } }));
    assert_eq!(run.steps[0].candidates.iter().map(|each| each.trust).collect::<Vec<_>>(), [0.93, 0.0]);
    assert_eq!((&run.steps[0].effect, &run.steps[1].effect), (&Some(Effect::Seen("Name".into())), &None));
    assert_eq!(run.ending.unwrap().status, Status::Done);
    assert_eq!(fs::read_dir(recorder.dir().join(images::FOLDER)).unwrap().count(), 1);
    assert_ne!(recorder.dir(), Recorder::create(home.path(), Secrets::default()).unwrap().dir());
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&recorder.dir().metadata().unwrap()) & 0o077, 0);
}

#[test]
fn a_secret_is_in_no_text_and_no_image() {
    let home = tempfile::tempdir().unwrap();
    let recorder = record(home.path(), "hunter\"{2", "it is hunter\"{2");
    for file in [recorder.dir().join(FILE), write_report(recorder.dir()).unwrap()] {
        let text = fs::read_to_string(file).unwrap();
        assert!(text.contains("it is {pin}") && !text.contains("hunter") && !text.contains("misread"));
    }
    let name = &Trajectory::read(recorder.dir()).unwrap().steps[0].image;
    let image = image::open(recorder.dir().join(images::FOLDER).join(name)).unwrap().into_rgb8();
    assert_eq!([image[(70, 30)], image[(0, 60)], image[(319, 80)]], [images::PAINT; 3]);
    assert_eq!([image[(0, 59)], image[(319, 81)]], [WHITE; 2]);
}

#[test]
fn a_run_killed_at_any_point_still_reports() {
    let home = tempfile::tempdir().unwrap();
    let recorder = record(home.path(), "secret", "Zoë");
    let whole = fs::read(recorder.dir().join(FILE)).unwrap();
    let first_line = whole.iter().position(|&byte| byte == b'\n').unwrap();
    let mut steps_read = Vec::new();
    for length in (first_line..whole.len() - 1).step_by(53) {
        fs::write(recorder.dir().join(FILE), &whole[..length]).unwrap();
        steps_read.push(Trajectory::read(recorder.dir()).unwrap().steps.len());
        assert!(fs::read_to_string(write_report(recorder.dir()).unwrap()).unwrap().contains("unfinished"));
    }
    steps_read.dedup();
    assert_eq!(steps_read, [0, 1, 2]);
}

#[test]
fn resuming_keeps_just_the_steps_that_were_read() {
    let home = tempfile::tempdir().unwrap();
    let whole = fs::read_to_string(record(home.path(), "secret", "Name").dir().join(FILE)).unwrap();
    let second_step_ends = whole.find("\n{\"type\":\"effect\"").unwrap();
    for (length, steps) in [(second_step_ends - 1, 1), (second_step_ends, 2), (second_step_ends + 1, 2)] {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join(FILE), &whole[..length]).unwrap();
        assert_eq!(Trajectory::read(&dir).unwrap().steps.len(), steps);
        let claimed = Recorder::claim(dir.path()).unwrap();
        Recorder::resume(claimed, Secrets::default(), Vec::new(), steps + 1, &Settings::default()).unwrap();
        assert_eq!(Trajectory::read(&dir).unwrap().steps.len(), steps);
    }
}

#[test]
fn a_secret_in_the_command_to_launch_is_stored_by_name() {
    let mut task = Task::from_words("Click Save").launch("ledger '--pin=open sesame'").resolve().unwrap();
    task.secrets.insert("pin", "open sesame");
    assert_eq!(task.settings(&[], None, &[]).desktop.unwrap().launch, ["ledger", "--pin={pin}"]);
}

#[test]
fn a_stored_check_of_an_unknown_sort_is_not_taken_for_a_command() {
    let settings = Settings { checks: vec![("title".into(), "Saved".into())], ..Settings::default() };
    let error = Resolved::again(None, &settings, &Task::default()).unwrap_err();
    assert!(error.problem().contains("`title`"), "{error}");
}

#[test]
fn a_newer_or_damaged_file_is_refused_but_an_addition_is_not() {
    let run = tempfile::tempdir().unwrap();
    let told = |text: &str| {
        fs::write(run.path().join(FILE), text).unwrap();
        Trajectory::read(run.path()).map_or_else(|error| error.to_string(), |_| "read".to_owned())
    };
    let first = r#"{"type":"run","version":1,"handeye":"0.1.0","started":"2026-01-01T00:00:00Z"}"#;
    assert!(told(r#"{"version":2}"#).contains("Update handeye"));
    assert!(told("").contains("does not start as"));
    assert!(told(&format!("{first}\n{{\"type\":\n")).contains("Line 2"));
    assert_eq!(told(&format!("{first}\n{{\"type\":\"prompt\",\"text\":\"\"}}\n")), "read");
}

#[test]
fn the_report_shows_scores_and_keeps_text_as_text() {
    let home = tempfile::tempdir().unwrap();
    let recorder = record(home.path(), "secret", "<script>alert(1)</script>");
    let html = fs::read_to_string(write_report(recorder.dir()).unwrap()).unwrap();
    assert!(html.contains("&lt;script&gt;") && !html.contains("<script>alert"));
    assert!(html.contains("93%") && html.contains("75%"));
    assert!(html.contains(r#"<rect class="taken" x="17" y="17" width="106" height="26""#));
    assert!(html.contains("width:124px;height:36px;object-position:-8px -12px"), "the answer's crop");
}
