//! A run that is not done explains itself.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::json;

use crate::rig::{Ended, Home, Site, dressed};

const PASSWORD: &str = "tide \"and\" time";

/// Its password box is red, so that a picture shows whether that was painted over.
const PAGE: &str = "<h1>Members</h1><p><label>Password <input id=word type=password style='background: #f00'></label>
    <p><button style='padding: 6px 14px' onclick='fail()'>Load list</button>
    <table cellpadding=8><tr><th>Name<th><tr><td>Ada Quilt<td><a href=#a>Edit</a><tr><td>Bo Tran<td><a href=#b>Edit</a></table>
    <p id=told></p><script>function fail() {
        told.innerText = 'Showing two members';
        for (let n = 0; n < 30; n++) console.error('noise', n);
        console.log('only chatter');
        console.error('x'.repeat(295) + word.value + 'y'.repeat(9000));
        console.error('<b>sent</b>', JSON.stringify({ word: word.value }));
        fetch(`/list/${word.value}?token=t0ken`);
        null.members;
    }</script>";

fn members() -> Site {
    Site::answering(|path, _| match path {
        "/" => dressed(PAGE),
        _ => (StatusCode::SERVICE_UNAVAILABLE, dressed("Down for repairs")).into_response(),
    })
}

#[test]
fn a_miss_is_explained_in_the_result_the_progress_the_trajectory_and_the_report() {
    let (home, site) = (Home::new(), members());
    let steps = "[fill: { Password: '{word}' }, click: Load list, click: { name: Edit, record: Ada Quill }]";
    let task = home.file("task.yaml", format!("secrets: {{ word: WORD }}\ndo: {steps}"));
    let mut command = home.command(&["run", &task, "--url", &site.url]);
    let ended = Ended::from(command.env("WORD", PASSWORD).output().unwrap());
    let diagnosis = &ended.is("failed", "Could not find").json["diagnosis"];
    assert_eq!(diagnosis["clause"], "click: { name: Edit, record: Ada Quill }");
    assert_eq!(diagnosis["sought"], "Ada Quill");
    assert!(diagnosis["nearest"][0].as_str().unwrap().contains("Ada Quilt"), "{diagnosis}");
    assert_eq!(diagnosis["failed_requests"], json!([format!("GET {}list/{{word}} answered 503", site.url)]));
    let errors = diagnosis["console_errors"].as_array().unwrap();
    assert_eq!((errors.len(), &errors[0]), (10, &json!("noise 23")));
    assert_eq!(errors[7], "x".repeat(295) + "{wor…");
    assert_eq!(errors[8], r#"<b>sent</b> {"word":"{word}"}"#);
    assert!(errors[9].as_str().unwrap().starts_with("Uncaught TypeError"), "{diagnosis}");

    let path = diagnosis["picture"].as_str().unwrap();
    let picture = image::open(path).unwrap().into_rgb8();
    assert!(picture.dimensions() == (1280, 800) && picture.pixels().all(|pixel| pixel.0 != [255, 0, 0]));
    let stored = ended.trajectory().ending.unwrap().diagnosis.unwrap().picture.unwrap();
    assert_eq!(ended.run_dir().join(&stored).to_str(), Some(path));

    let report = home.json(&["report", ended.run_dir().to_str().unwrap()]).json;
    let report = std::fs::read_to_string(report["report"].as_str().unwrap()).unwrap();
    let report = report.split("id=\"diagnosis\"").nth(1).unwrap().split("</section>").next().unwrap();
    for told in
        ["Ada Quill", "Ada Quilt", "answered 503", "TypeError", stored.file_name().unwrap().to_str().unwrap()]
    {
        assert!(report.contains(told) && ended.progress.contains(told), "{told}");
    }
    assert!(!report.contains("<b>"));
    home.holds_nowhere("tide");
}

#[test]
fn a_longer_name_that_holds_the_missing_record_s_is_named_as_near() {
    let rows = "<tr><td>Doctor Maria Ada Quill<td><a href=#a>Edit</a><tr><td>Bo Tran<td><a href=#b>Edit</a>";
    let site = Site::new(&format!("<table cellpadding=8><tr><th>Name<th>{rows}</table>"), "");
    Home::new()
        .run("Click Edit for Ada Quill", &site, &[])
        .is("failed", "The nearest seen: text \"Doctor Maria Ada Quill\"");
}

#[test]
fn every_ending_but_done_has_a_diagnosis() {
    let (home, site) = (Home::new(), members());
    let run = |task: &str, path: &str, more: &[&str]| {
        home.json(
            &[&["run", &home.file("task.yaml", task), "--url", &format!("{}{path}", site.url)], more]
                .concat(),
        )
    };
    assert_eq!(
        run("check: [see: Members]", "", &[]).is("done", "").json.get("diagnosis"),
        Some(&json!(null))
    );
    for (ended, status, clause, has_a_picture) in [
        (run("check: [see: Ada Quill]", "", &[]), "failed", json!("see: Ada Quill"), true),
        (
            run("do: [click: Load list, click: Edit]", "", &["--max-steps", "1"]),
            "limit",
            json!("click: Edit"),
            true,
        ),
        (run("do: [fill: { Password: abc }]", "", &[]), "unverified", json!("fill: { Password: abc }"), true),
        (run("do: [click: Edit]", "down", &[]), "error", json!(null), true),
        (run("do: [goal: All is well]", "", &[]), "failed", json!("All is well"), false),
    ] {
        let diagnosis = &ended.is(status, "").json["diagnosis"];
        assert_eq!(
            (&diagnosis["clause"], diagnosis["picture"].is_string()),
            (&clause, has_a_picture),
            "{ended:?}"
        );
    }
}

#[test]
fn an_option_that_does_not_exist_is_named_beside_those_that_do() {
    let system = "<label>Service <select><option>Standard<option>Express<option>Overnight</select></label>";
    let scripted = "<label>Service <select onmousedown='list.hidden = false; return false'><option>Standard</select></label>
        <div id=list hidden style='margin-left: 56px; line-height: 26px'>Standard<br>Express<br>Overnight</div>";
    for (page, says) in [(scripted, "Could not find the option \"Pigeon\" in select"), (system, "\"Pigeon\"")]
    {
        let ended = Home::new().run("Set Service to Pigeon", &Site::new(page, ""), &[]);
        ended.is("failed", says).is("failed", "\"Express\", \"Overnight\"");
        assert_eq!(ended.json["diagnosis"]["sought"], "Pigeon");
    }
}

#[test]
fn a_refused_request_is_told_with_the_page_s_new_words() {
    const FORM: &str = "<h1>Van</h1><form method=post><button style='padding: 6px 14px'>Save</button></form>";
    for (words, ending) in
        [("Mileage only goes up", "422, and the page says \"Mileage only goes up\""), ("", "422")]
    {
        let site = Site::answering(move |_, posted| match posted {
            Some(_) => {
                (StatusCode::UNPROCESSABLE_ENTITY, dressed(&format!("{FORM}<p>{words}"))).into_response()
            }
            None => dressed(FORM),
        });
        let ended = Home::new().run("Click Save", &site, &[]);
        assert!(
            ended.is("failed", "refused").json["reason"].as_str().unwrap().ends_with(ending),
            "{ended:?}"
        );
    }
}
