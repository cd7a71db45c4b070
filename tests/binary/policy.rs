//! The user's own rules, the person's yes, and uploads.

use std::sync::Arc;

use axum::response::{IntoResponse, Redirect};
use handeye::{Agent, Options, Status, Task};

use crate::rig::{Home, Site, dressed};

const FORM: &str =
    "<form method=post><p><label>Payee <input name=payee></label><p><button>Pay now</button></form>";

#[test]
fn a_grave_action_needs_the_task_the_policy_or_a_yes() {
    let (home, site) = (Home::new(), Site::new(FORM, "Thank you."));
    let vague = home.file("task.yaml", "do:\n  - fill: { Payee: pay Bo }\n  - submit:\n");
    home.run(&vague, &site, &[]).is("blocked", "may pay");
    let general = home.file("general.yaml", "otherwise: allow\nrules:\n  - allow: { action: click }");
    home.run(&vague, &site, &["--policy", &general]).is("blocked", "may pay");
    assert!(site.posts().is_empty());

    let named =
        home.file("named.yaml", "otherwise: allow\nrules:\n  - allow: { action: pay, origin: 127.0.0.1 }");
    home.run(&vague, &site, &["--policy", &named]).is("done", "");
    home.run("Type Bo into Payee and click Pay now", &site, &[]).is("done", "");
    for (yes, status) in [(false, Status::Blocked), (true, Status::Done)] {
        let mut options = Options::default();
        options.home = home.0.path().into();
        options.ask = Some(Arc::new(move |question| yes && question.contains("Pay now")));
        let task = Task::from_file(&vague).unwrap().url(&site.url);
        let run = async { Agent::new(options).await?.run(&task, |_| ()).await };
        assert_eq!(tokio::runtime::Runtime::new().unwrap().block_on(run).unwrap().status, status);
    }
    assert_eq!(site.posts().len(), 3);
}

#[test]
fn a_policy_overrules_the_task_and_fails_closed() {
    let (home, site) = (Home::new(), Site::new(FORM, "Thank you."));
    for (policy, status, reason) in [
        (
            "otherwise: allow\nrules: [deny: { text: '*@elsewhere.test' }]",
            "blocked",
            "Rule 1 of the policy denies `type",
        ),
        ("otherwise: allow\nrules: [allow: { action: pay }, ask: { target: pay }]", "blocked", "Rule 2"),
        ("otherwise: deny\nrules: [allow: { action: type }]", "blocked", "`otherwise` denies `click"),
        ("otherwise: allow\nrules: [deny: { verb: pay }]", "error", "line 2"),
    ] {
        let task = "Type bo@elsewhere.test into Payee and click Pay now";
        home.run(task, &site, &["--policy", &home.file("policy.yaml", policy)]).is(status, reason);
    }
    home.run("Click Pay now", &site, &["--policy", "missing.yaml"]).is("error", "missing.yaml");
    assert!(site.posts().is_empty());
}

#[test]
fn a_redirect_cannot_reach_an_origin_that_the_policy_denies() {
    let (home, elsewhere) = (Home::new(), Site::new("Offers", ""));
    let away = elsewhere.url.clone();
    let site = Site::answering(move |path, _| match path {
        "/out" => Redirect::to(&away).into_response(),
        _ => dressed("<a href=/out>Partner</a>"),
    });
    let policy = home
        .file("policy.yaml", format!("otherwise: allow\nrules: [deny: {{ origin: '{}' }}]", elsewhere.url));
    home.run("Click Partner", &site, &["--allow", &elsewhere.url, "--policy", &policy])
        .is("blocked", "Rule 1");
}

#[test]
fn only_a_file_that_was_given_is_uploaded() {
    let form = "<form method=post enctype=multipart/form-data><p>Scan <input type=file name=scan><p><button>Save</button></form>";
    let (home, site) = (Home::new(), Site::new(form, "The scan was saved."));
    let scan = home.file("scan 1.txt", "three oars");
    let task = home.file("task.yaml", "do:\n  - fill: { Scan: scan 1.txt }\n  - click: Save\n");
    home.run("Click Choose File", &site, &[]).is("blocked", "--file");
    home.run(&task, &site, &["--file", "no-such.txt"]).is("error", "no-such.txt");
    home.run(&task, &site, &["--file", &scan]).is("done", "saved");
    assert!(matches!(&site.posts()[..], [form] if form.contains("three oars")));
}
