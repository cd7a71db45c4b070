//! A task that was solved once runs again from memory, with new values.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::rig::{Ended, Home, Site, dressed};
use crate::stand_in::{Model, claim, click, fill, plan};

const FORM: &str = "<h1>Locker 14</h1><form method=post><p><label>Holder <input name=holder></label>\
    <p><label>Floor <select name=floor><option>Ground<option>Attic<option>Cellar</select></label><p><button>Save</button></form>";
const BERTHS: &str = "<h1>Berths</h1><table cellpadding=8><tr><th>Boat<th>Owner<th>Berth<tr><td>Heron<td>Ines Okafor<td>B-17\
    <tr><td>Puffin<td>Bo Tran<td>C-42<tr><td>Skua<td>Cy Marsh<td>D-55</table>";

#[track_caller]
fn is_recalled_whole(ended: &Ended) {
    let json = &ended.is("done", "").json;
    assert!(
        json["recalled_steps"] == json["steps"] && json["model_calls"] == 0,
        "{json}\n{}",
        ended.progress
    );
}

/// A home that has learned how to give a locker away.
fn taught(site: &Site) -> Home {
    let steps = [fill("Holder", "Ada Quill"), fill("Floor", "Attic"), click("Save")];
    let (ended, home) = Model::saying(&[plan(&steps, "done")]).plan(
        "The locker should be for Ada Quill, on the attic floor",
        site,
        &[],
    );
    ended.is("done", "");
    home
}

#[test]
fn a_goal_that_a_model_solved_needs_none_with_other_values() {
    let site = Site::new(FORM, "The locker was saved.");
    let home = taught(&site);
    let again = "The locker should be for Bo Tran, on the cellar floor";
    let elsewhere = Site::new(FORM, "The locker was saved.");
    assert_eq!(home.run(again, &elsewhere, &["--no-memory"]).json["recalled_steps"], 0);
    home.run("The locker should not be for Bo Tran, on the cellar floor", &site, &[]).is("failed", "");
    is_recalled_whole(&home.run(again, &site, &[]));
    assert_eq!(site.posts(), ["holder=Ada+Quill&floor=Attic", "holder=Bo+Tran&floor=Cellar"]);

    let exported = home.file("episodes.jsonl", "");
    assert_eq!(home.json(&["memory", "export", &exported]).json["exported"], 1);
    let stored = std::fs::read_to_string(&exported).unwrap();
    assert!(stored.contains("Holder") && !stored.contains("Quill") && !stored.contains("Tran"), "{stored}");
}

#[test]
fn the_example_episode_replays_the_demo() {
    let home = Home::new();
    assert_eq!(home.json(&["memory", "import", "memory/demo.jsonl"]).code, Some(0));
    is_recalled_whole(&home.json(&["demo"]));
}

#[test]
fn an_answer_is_read_from_the_same_place_and_never_remembered() {
    let site = Site::new(BERTHS, "");
    let home = Home::new();
    let file = |boat: &str| home.file("task.yaml", format!("do: [goal: 'Where does \"{boat}\" lie?']"));
    let model = Model::saying(&[claim("B-17", Some("B-17"))]);
    model.run(&home, &file("Heron"), &site, &["--samples", "1"]).is("done", "");
    assert_eq!(home.run(&file("Skua"), &site, &[]).is("done", "").json["answer"], "D-55");
    assert_ne!(home.run(&file("Tern"), &site, &[]).json["status"], "done");
}

#[test]
fn a_row_that_a_model_called_by_its_id_is_remembered_by_the_task_s_value() {
    let rows = [("io7", "Ines Okafor"), ("bt2", "Bruno Tran"), ("cm5", "Cyril Marsh")]
        .map(|(id, name)| format!("<tr><td><input type=checkbox name=who value={id}><td>{id}<td>{name}"));
    let page = format!(
        "<form method=post><table cellpadding=8><tr><th><th>User<th>Name{}</table><button>Suspend</button></form>",
        rows.concat()
    );
    let site = Site::new(&page, "The account was updated.");
    let model = Model::saying(&[plan(&[json!({ "do": "tick", "record": "bt2" }), click("Suspend")], "done")]);
    let home = Home::new();
    let goal =
        |who: &str| home.file("task.yaml", format!("do: [goal: The account of {who} should be suspended]"));
    model.run(&home, &goal("Bruno Tran"), &site, &["--samples", "1"]).is("done", "");
    is_recalled_whole(&home.run(&goal("Cyril Marsh"), &site, &[]));
    assert_eq!(site.posts(), ["who=bt2", "who=cm5"]);
}

#[test]
fn a_name_that_goes_on_in_small_letters_is_one_value() {
    let boxes = ["Night porter", "Head cook", "Pastry chef"]
        .map(|role| format!("<p><label><input type=checkbox name=role value='{role}'> {role}</label>"));
    let page = format!("<form method=post>{}<p><button>Save</button></form>", boxes.concat());
    let (site, home) = (Site::new(&page, "The role was saved."), Home::new());
    let model = Model::saying(&[plan(&[click("Night porter"), click("Save")], "done")]);
    let goal = |role: &str| home.file("task.yaml", format!("do: [goal: The role should be {role}]"));
    model.run(&home, &goal("Night porter"), &site, &["--samples", "1"]).is("done", "");
    is_recalled_whole(&home.run(&goal("Pastry chef"), &site, &[]));
    assert_eq!(site.posts(), ["role=Night+porter", "role=Pastry+chef"]);
}

#[test]
fn a_route_that_depended_on_the_data_only_briefs_the_model() {
    let page = "<form method=post><table cellpadding=8><tr><th>Bill<th>Due<th>\
        <tr><td>N-204<td>May<td><button name=chase value=204>Chase</button><tr><td>N-377<td>March<td><button name=chase value=377>Chase</button></table></form>";
    let (site, goal) = (Site::new(page, "It was sent."), "The oldest bill should be chased");
    let model =
        Model::saying(&[plan(&[json!({ "do": "click", "target": "Chase", "record": "N-377" })], "done")]);
    let (ended, home) = model.plan(goal, &site, &[]);
    ended.is("done", "");
    home.run(goal, &site, &[]).is("failed", "--model");
    model.run(&home, goal, &site, &["--samples", "1"]).is("done", "");
    let briefing = model.0.posts()[1]
        .split("Earlier runs")
        .nth(1)
        .unwrap()
        .split("Done so far")
        .next()
        .unwrap()
        .to_owned();
    assert!(briefing.contains("Chase") && !briefing.contains("N-377"), "{briefing}");
}

#[test]
fn a_task_heals_when_the_application_changes() {
    let changed = Arc::new(AtomicBool::new(false));
    let is_changed = changed.clone();
    let site = Site::answering(move |_, posted| match (posted, is_changed.load(Ordering::SeqCst)) {
        (Some(_), _) => dressed("The locker was saved."),
        (None, false) => dressed(FORM),
        (None, true) => dressed(
            "<style>:root { color-scheme: dark } dialog::backdrop { background: #000a }</style><h1>Locker 14</h1>\
            <form method=post style='margin-left: 120px'><p><label>Floor <select name=floor><option>Ground<option>Attic<option>Cellar</select></label>\
            <p><label>Holder's name <input name=holder></label><p><button>Save changes</button></form>\
            <dialog id=news><p>We have a new look.<p><button onclick=news.close()>Not now</button></dialog><script>news.showModal()</script>",
        ),
    });
    let home = taught(&site);
    changed.store(true, Ordering::SeqCst);
    home.run("The locker should be for Bo Tran, on the cellar floor", &site, &[]).is("done", "");
    is_recalled_whole(&home.run("The locker should be for Cy Marsh, on the attic floor", &site, &[]));
    assert_eq!(site.posts()[1..], ["floor=Cellar&holder=Bo+Tran", "floor=Attic&holder=Cy+Marsh"]);
    let episodes = home.json(&["memory", "list"]).json["episodes"].clone();
    let targets = home.json(&["memory", "show", &episodes[0]["id"].to_string()]).json["targets"].to_string();
    assert!(episodes[1].is_null() && targets.contains("Save changes"), "{targets}");
}

#[test]
fn the_demo_task_heals_when_the_site_is_rebuilt() {
    let site = include_str!("../../assets/demo/index.html");
    let plan = site.lines().find(|line| line.contains("<span>Plan</span>")).unwrap();
    let changes = [
        (plan, ""),
        (
            "<button>Save</button>",
            &format!("{}<button>Save changes</button>", plan.replace(">Plan<", ">Membership plan<")),
        ),
        ("<a href=\"#members\">Members</a>", ""),
        ("</header>", "<a href=#members style='margin-left: auto'>All members</a></header>"),
        (
            "</style>",
            ":root { color-scheme: dark } body, table, input, select { background: #14181d; color: #e6e9ee } a { color: #8cc4ff } \
            .notice { background: #17402a } dialog::backdrop { background: #000a }</style>",
        ),
        (
            "<main></main>",
            "<main></main><dialog id=news><p>We have a new look.<p><button onclick=news.close()>Not now</button></dialog>\
            <script>news.showModal()</script>",
        ),
    ];
    let rebuilt = changes.iter().fold(site.to_owned(), |page, (old, new)| {
        assert!(page.contains(old), "{old}");
        page.replacen(old, new, 1)
    });
    let (home, before, after) = (Home::new(), Site::new(site, ""), Site::new(&rebuilt, ""));
    let run = |site: &Site, who: &str, plan: &str| {
        let task = format!(
            "Open Members, search for {who} and open the record. Set Plan to {plan}, untick Paper statements and save."
        );
        let ended = home.run(&task, site, &[]);
        ended.is("done", &format!("{who} was saved: {plan} plan, joined 2024-03-15, statements by email"));
        ended
    };
    run(&before, "Dev Okafor", "Annual");
    let healed = run(&after, "Noor Quill", "Life").json;
    assert!(healed["recalled_steps"].as_u64() < healed["steps"].as_u64(), "{healed}");
    is_recalled_whole(&run(&after, "Bruno Lindqvist", "Annual"));
}

#[test]
fn a_step_learned_in_one_task_shortens_the_search_in_another() {
    let page = format!("<div style='height: 1500px'></div>{FORM}");
    let (home, site) = (Home::new(), Site::new(&page, "The locker was saved."));
    assert_eq!(
        home.run("Type Ada into Holder and click Save", &site, &[]).is("done", "").json["recalled_steps"],
        0
    );
    let other = home.run("Type Bo into Holder, set Floor to Attic and click Save", &site, &[]);
    assert_eq!(
        other.is("done", "").json["recalled_steps"].as_u64().unwrap() + 2,
        other.json["steps"].as_u64().unwrap(),
        "{}",
        other.progress
    );
}

#[test]
fn a_route_serves_other_words_whose_own_route_fails() {
    let site = Site::answering(|path, posted| match (path, posted) {
        (_, Some(_)) => dressed("The locker was saved."),
        ("/", _) => dressed("<h1>Club</h1><p><a href=/boats>Boats</a><p><a href=/lockers>Lockers</a>"),
        ("/lockers", _) => dressed(FORM),
        _ => dressed(BERTHS),
    });
    let home = Home::new();
    home.run("Click Lockers, set Holder to Ada Quill, set Floor to Attic and click Save", &site, &[])
        .is("done", "");
    let reworded = |who: &str| {
        format!(
            "Click Boats, click Moorings and click Lockers. Set the floor to Cellar, set the holder to {who} and save"
        )
    };
    home.run(&reworded("Bo Tran"), &site, &["--no-memory"]).is("failed", "Moorings");
    home.run(&reworded("Bo Tran"), &site, &[]).is("done", "");
    is_recalled_whole(&home.run(&reworded("Cy Marsh"), &site, &[]));
    assert_eq!(site.posts()[1..], ["holder=Bo+Tran&floor=Cellar", "holder=Cy+Marsh&floor=Cellar"]);
}

#[test]
fn a_goal_in_other_words_needs_no_model_either() {
    let site = Site::new(FORM, "The locker was saved.");
    let home = taught(&site);
    is_recalled_whole(&home.run("Bo Tran must get the locker. Its floor has to be cellar.", &site, &[]));
    assert_eq!(site.posts()[1..], ["holder=Bo+Tran&floor=Cellar"]);
}

#[test]
fn an_imported_episode_passes_the_gate() {
    let site = Site::new(&FORM.replace("</form>", "<button>Delete locker</button></form>"), "It was saved.");
    let (teacher, home) = (taught(&site), Home::new());
    let file = home.file("episodes.jsonl", "");
    teacher.json(&["memory", "export", &file]);
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace("\"Save\"", "\"Delete locker\""))
        .unwrap();
    assert_eq!(home.json(&["memory", "import", &file]).json["imported"], 1);
    home.run("The locker should be for Bo Tran, on the cellar floor", &site, &[]).is("blocked", "may delete");
    assert_eq!(site.posts().len(), 1);

    home.json(&["memory", "import", &home.file("torn.jsonl", "{\"handeye_memory\":1}\n{\"app\":")])
        .is("error", "line 2");
    assert_eq!(home.json(&["memory", "forget", "1"]).json["forgotten"], 1);
    home.json(&["memory", "show", "1"]).is("error", "no episode 1");
}

#[test]
fn a_damaged_store_is_left_alone_and_the_run_goes_on() {
    let (home, torn) = (Home::new(), "torn ".repeat(999));
    let store = home.file("memory.sqlite", &torn);
    let ended = home.run("Type Ada into Holder and click Save", &Site::new(FORM, "It was saved."), &[]);
    assert!(ended.is("done", "").json["warnings"][0].as_str().unwrap().contains("memory.sqlite"));
    assert_eq!(std::fs::read_to_string(store).unwrap(), torn);
}

#[test]
fn what_was_written_is_evidence_without_the_record_s_own_text_around_it() {
    let logbook = |old: &'static str| {
        Site::answering(move |_, posted| match posted {
            Some(form) => {
                dressed(&format!("<h1>Logbook</h1><p>{old} {}", form["entry=".len()..].replace('+', " ")))
            }
            None => dressed(
                "<form method=post><p><label>Entry <input name=entry size=40></label><p><button>Save</button></form>",
            ),
        })
    };
    let home = Home::new();
    let goal = |entry: &str| home.file("task.yaml", format!("do: [goal: 'The log should say \"{entry}\"']"));
    let steps = [fill("Entry", "Wind is from the west"), click("Save")];
    let model = Model::saying(&[plan(&steps, "done"), claim("Left at 6. Wind is from the west", None)]);
    model
        .run(&home, &goal("Wind is from the west"), &logbook("Left at 6."), &["--samples", "1"])
        .is("done", "");
    is_recalled_whole(&home.run(&goal("Fog lies on the sound"), &logbook("Back by 9."), &[]));
}
