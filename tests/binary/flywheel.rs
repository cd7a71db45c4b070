//! Exploring an application, collecting on the tasks that this writes, and tuning on the collection.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::rig::{Home, Site, dressed};
use crate::shop::{Shop, counts};
use crate::stand_in::Model;

fn club() -> Site {
    Site::answering(|path, posted| {
        let page = match path {
            _ if posted.is_some() => &format!("<h1>Thank you</h1><p>The boat was saved: {}", &posted.unwrap()[2..]),
            "/crews" => "<h1>Crews</h1><table width=600 style='text-align: left'><tr><th>Crew<th>Cox<th>Seats<tr><td>Herons<td>Marit<td>8
                <tr><td>Otters<td>Joris<td>4<tr><td>Swifts<td>Selma<td>2</table><form method=post><button name=x>Delete all</button> <button name=y>Archive</button></form>",
            "/boats" => "<h1>New boat</h1><form method=post><p><label>Boat name <input name=b></label><p><button>Save</button></form>",
            _ => "<h1>Welcome aboard</h1><p>Choose a page above.",
        };
        dressed(&format!(
            "<a href=/crews title='Who rows'>Crews</a> &emsp; <a href=/boats title=Fleet>Boats</a> &emsp; <a href=/bye>Log out</a>{page}"
        ))
    })
}

fn tasks_of(explored: &Value) -> Vec<&str> {
    explored["tasks"]
        .as_array()
        .unwrap_or_else(|| panic!("{explored}"))
        .iter()
        .map(|task| task.as_str().unwrap())
        .collect()
}

#[test]
fn exploring_changes_nothing_and_its_tasks_tune_the_models() {
    let shop = Shop { home: Home::new(), site: club() };
    let (tasks, models) = (shop.path("tasks"), shop.path("models"));
    let explored = shop.home.json(&["explore", "--url", &shop.site.url, "--out", &tasks]);
    let written = ["open-crews", "read-cox-in-crews", "read-seats-in-crews", "open-boats", "fill-in-boats"];
    assert_eq!(tasks_of(&explored.json), written.map(|name| format!("{name}.yaml")));
    assert_eq!((counts(&explored, ["screens", "left_alone"]), shop.site.posts().len()), ([3, 4], 0));

    assert_eq!(counts(&shop.collect(&[&tasks], &["-n", "1"]), ["passed"]), [5]);
    let tuned = shop.home.json(&["tune", &shop.path("out"), "--out", &models]);
    let right = |when: &str| {
        tuned.json[when]["present"]["right"].as_u64().unwrap_or_else(|| panic!("{}", tuned.json))
    };
    assert!(right("after") > right("before"), "{}", tuned.json);
    // Unquoted, since a quoted name stands on the screen just so.
    let task = shop.home.file("tooltip.yaml", "do: [click: Who rows]");
    let follow_a_tooltip =
        |more: &[&str]| shop.home.run(&task, &shop.site, &[&["--no-memory"], more].concat());
    follow_a_tooltip(&[]).is("failed", "Could not find");
    let steps = follow_a_tooltip(&["--models", &models]).trajectory().steps;
    assert!(
        steps[0].aftermath.location.as_ref().is_some_and(|it| it.ends_with("/crews")),
        "{:?}",
        steps[0].candidates
    );
}

#[test]
fn exploring_posts_no_form_and_opens_no_other_origin_but_follows_links_that_look_like_buttons() {
    let visits = Arc::new(AtomicUsize::new(0));
    let counted = visits.clone();
    let elsewhere = Site::answering(move |_, _| dressed(&counted.fetch_add(1, Ordering::SeqCst).to_string()));
    let start = format!(
        "<p><a href={} target=_blank>Manual</a><form method=post><p><button>Add crew</button></form>
        <p><a href=/tides style='background: #26c; color: white; padding: 8px 16px; border-radius: 4px; text-decoration: none'>Tides</a>",
        elsewhere.url
    );
    let site = Site::answering(move |path, _| {
        dressed(if path == "/tides" { "<h1>High water</h1><p>Twice a day" } else { &start })
    });
    let shop = Shop { home: Home::new(), site };
    let explored = shop.home.json(&["explore", "--url", &shop.site.url, "--out", &shop.path("tasks")]);
    assert_eq!((tasks_of(&explored.json), counts(&explored, ["probes"])), (vec!["open-tides.yaml"], [3]));
    assert_eq!((shop.site.posts().len(), visits.load(Ordering::SeqCst)), (0, 0));
}

#[test]
fn on_an_application_that_resets_it_sends_forms_and_a_model_writes_goals() {
    let model = Model::replying(|request| match request.contains("You judge practice tasks") {
        true => {
            json!({ "scores": [{ "clarity": 5, "reasonableness": 4 }, { "clarity": 3, "reasonableness": 5 }] })
        }
        false => json!({ "tasks": ["Find out who steers the Otters", "Do things"] }),
    });
    let shop = Shop { home: Home::new(), site: club() };
    shop.home.json(&["explore", "--url", &shop.site.url, "--may-commit"]).is("error", "nothing resets");
    let base = shop
        .home
        .file("base.yaml", format!("url: {}\nreset: echo >>resets\ndo: [click: Boats]", shop.site.url));
    let options = ["--may-commit", "--depth", "0", "--model", "openai:stand-in", "--model-url", &model.0.url];
    let explored =
        shop.home.json(&[&["explore", &base, "--out", &shop.path("tasks")], &options[..]].concat());
    let goal = "goal-find-out-who-steers-the-otters.yaml";
    assert_eq!(tasks_of(&explored.json), ["save-the-start.yaml", "fill-in-the-start.yaml", goal]);
    assert!(
        std::fs::read_to_string(shop.path(&format!("tasks/{goal}")))
            .unwrap()
            .starts_with("# Written by the model openai:stand-in")
    );
    assert_eq!(
        counts(&shop.collect(&[&shop.path("tasks/save-the-start.yaml")], &["-n", "1"]), ["passed"]),
        [1]
    );
    assert_eq!(std::fs::read_to_string(shop.path("resets")).unwrap().len(), 4);
}

#[test]
fn no_written_validator_passes_on_the_page_before_the_base_s_steps() {
    let site = Site::answering(|path, _| {
        dressed(match path {
            "/club/home" => "<h1>Members</h1><p><a href=/club>Moorings</a><p>Rowers<p>Sailors",
            "/club" => "<h1>Harbour office</h1><p>Twice daily",
            _ => "<h1>Harbour office</h1><p><a href=/club/home>Visitors</a>",
        })
    });
    let shop = Shop { home: Home::new(), site };
    let base = shop.home.file("base.yaml", format!("url: {}\ndo: [click: Visitors]", shop.site.url));
    let explored = shop.home.json(&["explore", &base, "--out", &shop.path("tasks")]);
    assert_eq!(tasks_of(&explored.json), ["open-moorings.yaml"]);
    assert_eq!(counts(&shop.collect(&[&shop.path("tasks")], &["-n", "1"]), ["passed"]), [1]);
}
