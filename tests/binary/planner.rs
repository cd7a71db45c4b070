//! The loop with a model: when it is asked, how its samples are chosen among, and what its word is worth.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::json;

use crate::rig::{Ended, Home, Site, dressed};
use crate::stand_in::{Model, claim, click, fill, pictures, plan};

const FORM: &str = "<h1>Locker 14</h1><form method=post><p><label>Holder <input name=holder></label>\
    <p><label>Floor <select name=floor><option>Ground<option>Attic</select></label>\
    <p><label><input type=checkbox name=key> Key issued</label><p><button>Save</button></form>";
const GOAL: &str = "The locker should belong to Bo Tran";
const CHOICE: &str = "<form method=post><p><button name=tide value=high>High water</button>\
    <p><button name=tide value=low>Low water</button></form>";

#[test]
fn one_reply_carries_a_whole_plan() {
    let steps = [
        fill("Holder", "Bo Tran"),
        fill("Floor", "Attic"),
        json!({ "do": "tick", "target": "Key issued" }),
        click("Save"),
    ];
    let (model, site) = (Model::saying(&[plan(&steps, "done")]), Site::new(FORM, "The locker was saved."));
    let (ended, home) = model.plan(GOAL, &site, &[]);
    ended.is("done", "The locker was saved");
    assert_eq!(site.posts(), ["holder=Bo+Tran&floor=Attic&key=on"]);
    assert_eq!((&ended.json["model_calls"], &ended.json["tokens"]["input"]), (&json!(1), &json!(2000)));

    let request = &model.0.posts()[0];
    assert!(request.contains(GOAL) && request.contains("Locker 14") && pictures(request).len() == 1);
    let run = ended.trajectory();
    assert!(run.calls[0].reply.contains("This is the way") && run.intents().len() == 5);
    assert!(run.steps.iter().all(|step| step.rulings.iter().map(|ruling| &ruling.verdict).eq(["allow"])));
    let report = home.json(&["report", ended.run_dir().to_str().unwrap()]).json;
    assert!(std::fs::read_to_string(report["report"].as_str().unwrap()).unwrap().contains("This is the way"));
}

#[test]
fn the_model_is_asked_only_for_the_step_that_fails() {
    let (model, site) =
        (Model::saying(&[plan(&[fill("Holder", "Bo")], "done")]), Site::new(FORM, "It was saved."));
    let home = Home::new();
    model.run(&home, "Type Bo into Holder and save", &site, &[]).is("done", "");
    let renamed =
        home.file("task.yaml", "do:\n  - fill: { Zygote: Bo }\n  - tick: Key issued\n  - click: Save\n");
    model.run(&home, &renamed, &site, &["--planner", "local"]).is("failed", "Zygote");
    assert!(model.0.posts().is_empty());
    assert_eq!(model.run(&home, &renamed, &site, &[]).is("done", "").json["model_calls"], 1);
    assert_eq!(site.posts()[1], "holder=Bo&floor=Ground&key=on");
}

#[test]
fn a_route_that_stops_short_is_finished_by_the_model() {
    let (model, site) = (Model::saying(&[plan(&[click("Save")], "done")]), Site::new(FORM, "It was saved."));
    model.run(&Home::new(), "Set Holder to Bo", &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["holder=Bo&floor=Ground"]);
}

#[test]
fn equal_samples_merge_and_only_a_close_vote_is_judged() {
    let (high, low) = (plan(&[click("High water")], "done"), plan(&[click("Low water")], "done"));
    let site = Site::new(CHOICE, "It was recorded.");
    let clear = Model::saying(&[low.clone(), high.clone(), plan(&[click("high water")], "done")]);
    let (ended, _home) = clear.plan("Record the tide", &site, &["--samples", "3"]);
    let first = ended.is("done", "").trajectory().steps.remove(0);
    let votes: Vec<usize> =
        first.candidates.iter().map(|candidate| candidate.proposal.as_ref().unwrap().votes).collect();
    assert_eq!((votes, clear.0.posts().len()), (vec![2, 1], 3));

    let verdict = json!({ "reason": "The other one.", "choice": 2 });
    let split = Model::saying(&[json!("no plan"), high, low, verdict]);
    split.plan("Record the tide", &site, &["--samples", "3"]).0.is("done", "");
    let listed = split.0.posts().pop().unwrap();
    let second = listed.split("\\n2. This is the way").nth(1).unwrap();
    assert_eq!(site.posts(), ["tide=high", if second.contains("High") { "tide=high" } else { "tide=low" }]);
}

#[test]
fn more_samples_are_drawn_after_a_missed_effect() {
    let page = format!("<p><button>Measure</button></p>{CHOICE}");
    let model = Model::saying(&[plan(&[click("Measure")], "look"), plan(&[click("Low water")], "done")]);
    let ended = model.run(
        &Home::new(),
        "Record the tide",
        &Site::new(&page, "It was recorded."),
        &["--planner", "model"],
    );
    assert_eq!(ended.is("done", "").json["model_calls"], 1 + 3);
    assert!(model.0.posts()[1].contains("FAILED: nothing changed"));
}

#[test]
fn a_claim_of_success_needs_its_evidence() {
    let page = format!("<button onclick=\"this.after('Ground floor only')\">Filter</button>{FORM}");
    let site = Site::new(&page, &format!("<p>That holder is not allowed.</p>{FORM}"));
    let typed = plan(&[fill("Holder", "Bo Tran")], "look");
    let sent = plan(&[fill("Holder", "Bo Tran"), click("Save")], "done");
    for (replies, doubt) in [
        (vec![claim("The locker was saved", None)], "is not among"),
        (vec![claim("Locker 14", None)], "nothing was saved"),
        (vec![typed, claim("Bo Tran", None)], "nothing was saved"),
        (vec![plan(&[click("Filter")], "look"), claim("Locker 14", Some("yes"))], "nothing was saved"),
        (vec![sent, claim("Locker 14", None)], "refused"),
    ] {
        Model::saying(&replies).plan(GOAL, &site, &[]).0.is("unverified", doubt);
    }
}

#[test]
fn an_answer_counts_only_if_it_shows() {
    let (site, question) = (Site::new("<p>Berth 7 is let to Ines Okafor.</p>", ""), "Who has berth 7?");
    let (ended, _home) =
        Model::saying(&[claim("let to Ines Okafor", Some("Ines Okafor"))]).plan(question, &site, &[]);
    assert_eq!(ended.is("done", "").json["answer"], "Ines Okafor");
    Model::saying(&[claim("Berth 7", Some("Ines Okoro"))])
        .plan(question, &site, &[])
        .0
        .is("unverified", "does not show");
}

#[test]
fn the_model_can_give_up_or_ask_for_a_person() {
    let site = Site::new(FORM, "");
    for (then, status) in [("give_up", "failed"), ("ask_person", "blocked")] {
        let reply = json!({ "thought": "There is no such locker.", "steps": [click("Save")], "then": then });
        Model::saying(&[reply]).plan(GOAL, &site, &[]).0.is(status, "no such locker");
    }
    assert!(site.posts().is_empty());
}

#[test]
fn a_dead_end_is_left_and_a_loop_is_noticed() {
    let site = Site::answering(|path, posted| match (path, posted) {
        (_, Some(_)) => dressed("It was recorded."),
        ("/old", _) => (StatusCode::NOT_FOUND, "Gone").into_response(),
        ("/tides", _) => dressed(CHOICE),
        _ => dressed("<p><a href=/old>Tide table</a><p><a href=/tides>Harbour log</a>"),
    });
    let broken = plan(&[click("Tide table"), click("Low water")], "done");
    let other = plan(&[click("Harbour log"), click("Low water")], "done");
    let model = Model::saying(&[broken.clone(), other]);
    model.plan("Record the tide", &site, &[]).0.is("done", "recorded");
    assert!(model.0.posts()[1].contains("dead end: GET /old answered 404"));

    Model::saying(&[broken]).plan("Record the tide", &site, &[]).0.is("failed", "round in circles");
    Home::new().run("Click Tide table", &site, &[]).is("failed", "dead end");
    assert_eq!(site.posts(), ["tide=low"]);
}

#[test]
fn what_was_sent_is_not_sent_again() {
    let site = Site::new(
        &CHOICE.replace("<form", "<form onsubmit=\"fetch('/', { method: 'POST' }); return false\""),
        "",
    );
    let twice = plan(&[click("Low water"), click("Low water")], "done");
    Model::saying(&[twice]).plan("Record the tide", &site, &[]).0.is("failed", "round in circles");
    assert_eq!(site.posts().len(), 1);
}

#[test]
fn nonsense_is_asked_about_again_and_never_clicked() {
    let site =
        Site::new("<body onmousedown=\"fetch('/', { method: 'POST' })\" style='height: 100vh'>Tides", "");
    let nowhere = plan(&[json!({ "do": "click", "at": [0, 0] })], "look");
    let model = Model::saying(&[json!("I would click the button."), nowhere, json!({ "steps": 7 })]);
    model.plan(GOAL, &site, &[]).0.is("failed", "no usable reply");
    assert!(model.0.posts().len() == 3 && model.0.posts()[1].contains("no JSON object"));
    assert!(site.posts().is_empty());
}

#[test]
fn the_cap_on_tokens_stops_the_next_call() {
    let model = Model::saying(&[plan(&[fill("Holder", "Bo")], "look")]);
    let (ended, _home) = model.plan(GOAL, &Site::new(FORM, ""), &["--max-tokens", "4000"]);
    assert_eq!(ended.is("limit", "--max-tokens").json["model_calls"], 1);
}

#[test]
fn a_missing_or_wrong_key_is_an_error_that_does_not_show_it() {
    let (home, site) = (Home::new(), Site::new(FORM, ""));
    let task = ["run", GOAL, "--url", &site.url, "--planner", "model", "--model"];
    let keyless = home
        .command(&[&task[..], &["anthropic:some-model", "--dry-run"]].concat())
        .env_remove("ANTHROPIC_API_KEY")
        .output();
    Ended::from(keyless.unwrap()).is("error", "ANTHROPIC_API_KEY");

    let refusal = r#"{"error":{"message":"Incorrect API key provided: sk-marlinspike-0042"}}"#;
    let server = Site::answering(move |_, _| (StatusCode::UNAUTHORIZED, refusal).into_response());
    let mut command = home.command(&[&task[..], &["openai:m", "--model-url", &server.url]].concat());
    let ended = Ended::from(command.env("HANDEYE_MODEL_KEY", "sk-marlinspike-0042").output().unwrap());
    assert!(!format!("{:?}", ended.is("error", "HANDEYE_MODEL_KEY")).contains("marlinspike"));
    home.holds_nowhere("marlinspike");
}
