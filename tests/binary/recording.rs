//! Demonstrations made with xdotool. It waits for each gesture to be seen, as a person waits for the screen.

use serde_json::{Value, json};

use crate::desk::{Desk, Program};
use crate::rig::{Ended, Home, Running};
use crate::stage::Stage;

const PASSWORD: &str = "Tide-t4ble_9";

fn steps_of(home: &Home, recorded: &Ended, secret: &str) -> Value {
    let mut preview = home.command(&["run", recorded.json["task_file"].as_str().unwrap(), "--dry-run"]);
    Ended::from(preview.env(secret, "any").output().unwrap()).json["steps"].take()
}

fn make(desk: &Desk, recording: &mut Running, gesture: &str, seen: &str) {
    desk.xdotool(gesture);
    recording.until(&format!("seen: {seen}"));
}

/// A hover is not reported, but a turn of the wheel is, and it is no step. Sideways there is nothing to scroll.
fn await_a_picture(desk: &Desk, recording: &mut Running) {
    make(desk, recording, "click 7", "scrolling");
}

fn club(path: &str, posted: Option<&str>) -> String {
    let row = |name: &str| {
        let id = &name[..2];
        format!("<tr><td>{name}<td><form action=/{id}><button id=edit{id}>Edit</button></form>")
    };
    match (path, posted) {
        ("/", None) => "<h1>Boat club</h1><form method=post><p><label>User <input id=user name=user></label>\
            <p><label>Door word <input type=password name=word></label><p><button>Log in</button></form>"
            .into(),
        ("/", Some(_)) => format!(
            "<h1>Members</h1><p><label>Member <input id=member></label><table cellpadding=10>{}</table>",
            ["Ann Lee", "Bo Tran", "Cora Marsh"].map(row).concat()
        ),
        (_, None) => format!(
            "<h1>Locker</h1><form method=post><input type=hidden name=of value={}>\
            <p><label>Town <input id=town name=town value=Hull></label>\
            <p><label>Floor <select id=floor name=floor><option>Ground<option>Attic<option>Cellar</select></label>\
            <p><label><input id=key type=checkbox name=key> Key issued</label><p><button id=save>Save</button></form>",
            &path[1..]
        ),
        (_, Some(_)) => "<p>The locker was saved.".into(),
    }
}

#[test]
fn a_demonstration_in_a_browser_is_replayed_with_other_values_in_another_window() {
    let (desk, stage) = (Desk::new(), Stage::new(club));
    let file = desk.home.0.path().join("locker.yaml").display().to_string();
    let mut recording = desk.start(&["record", "change a locker", "--url", &stage.site.url, "--out", &file]);
    recording.until("recording");
    let click = |id: &str| format!("mousemove {} click 1", stage.place_of(&desk, id));
    make(&desk, &mut recording, &click("user"), "a click");
    make(&desk, &mut recording, "type ada", "typing");
    make(&desk, &mut recording, "key Tab", "a key");
    make(&desk, &mut recording, &format!("type {PASSWORD}"), "typing");
    make(&desk, &mut recording, "key Return", "a key");
    make(&desk, &mut recording, &click("member"), "a click");
    make(&desk, &mut recording, "type 'Bo Tran'", "typing");
    make(&desk, &mut recording, &click("editBo"), "a click");
    make(&desk, &mut recording, &click("town"), "a click");
    make(&desk, &mut recording, "key ctrl+a L e d s Left Left e", "typing");
    make(&desk, &mut recording, &click("floor"), "a click");
    make(&desk, &mut recording, "key Down Return", "typing");
    make(&desk, &mut recording, &click("key"), "a click");
    make(&desk, &mut recording, &click("save"), "a click");
    desk.xdotool("key Shift_R");
    let recorded = recording.end();
    assert_eq!(recorded.is("done", "recorded").json["warnings"], json!([]));
    let steps = json!([
        { "fill": { "User": "ada" } }, { "fill": { "Door word": "{door_word}" } }, { "press": "Enter" },
        { "fill": { "Member": "Bo Tran" } }, { "click": { "name": "Edit", "record": "Bo Tran" } },
        { "fill": { "Town": "Leeds" } }, { "fill": { "Floor": "Attic" } }, { "tick": "Key issued" }, { "click": "Save" },
    ]);
    assert_eq!(steps_of(&desk.home, &recorded, "DOOR_WORD"), steps);
    let run = recorded.trajectory();
    assert!(run.steps.len() == 9 && run.steps.iter().all(|step| step.candidates[0].source == "person"));
    assert!(run.steps[8].elements.iter().any(|it| it.text == "Save"), "the picture is from before the click");

    let values =
        ["--var", "user=cox", "--var", "member=Cora Marsh", "--var", "town=York", "--var", "floor=Cellar"];
    let window = ["--headed", "--viewport", "700x520", "--browser-arg=--window-position=330,170"];
    let mut replay = desk.handeye(&[&["run", &file], &values[..], &window].concat());
    let replayed = Ended::from(replay.env("DOOR_WORD", "Other-w0rd").output().unwrap());
    assert!(
        replayed.is("done", "saved").json["recalled_steps"].as_u64() > Some(0),
        "the episode was not used"
    );
    assert_eq!(stage.site.posts()[2..], ["user=cox&word=Other-w0rd", "of=Co&town=York&floor=Cellar&key=on"]);
    assert!(!recorded.progress.contains(PASSWORD));
    desk.home.holds_nowhere(PASSWORD);
}

#[test]
fn a_hover_a_frame_a_question_and_going_back_are_steps() {
    let stage = Stage::new(|path, _| {
        match path {
        "/" => "<style>ul { display: none; margin: 0; padding: 14px; background: #245 } div:hover ul { display: block }\
            </style><div style='width: 160px'><button id=more>Reports</button>\
            <ul><a id=fees href=/fees style='color: white'>Yearly fees</a></ul></div>\
            <iframe id=frame src=/inner style='position: absolute; left: 400px; top: 200px; border: 0'></iframe>"
            .into(),
        "/inner" => "<button style='position: absolute; left: 90px; top: 60px; width: 120px; height: 30px' \
            onclick=\"if (confirm('Archive it?')) this.textContent = 'Archived'\">Archive</button><!--"
            .into(),
        _ => "<h1>Fees</h1><p>Nothing is due.".into(),
    }
    });
    let desk = Desk::new();
    let mut recording = desk.start(&["record", "--url", &stage.site.url]);
    recording.until("recording");
    desk.xdotool("mousemove 900 750");
    desk.xdotool(&format!("mousemove {}", stage.place_of(&desk, "more")));
    let fees = stage.place_of(&desk, "fees");
    await_a_picture(&desk, &mut recording);
    make(&desk, &mut recording, &format!("mousemove {fees} click 1"), "a click");
    make(&desk, &mut recording, "key alt+Left", "another page");
    make(&desk, &mut recording, &format!("mousemove {} click 1", stage.place_of(&desk, "frame")), "a click");
    make(&desk, &mut recording, "key Escape", "an answer");
    recording.signal("-INT");
    let steps = json!([{ "hover": "Reports" }, { "click": "Yearly fees" }, { "back": null }, { "click": "Archive" }, { "dismiss": null }]);
    assert_eq!(steps_of(&desk.home, recording.end().is("done", ""), "UNUSED"), steps);
}

#[test]
fn a_demonstration_on_the_desktop_is_replayed_with_other_values_in_another_window() {
    let (desk, shown) = (Desk::new(), Program::new());
    desk.tool("setxkbmap", &["de"]);
    let mut recording = desk.start(&["record", "--launch", &shown.command("")]);
    recording.until("recording");
    let click = |caption: &str| format!("mousemove {} click 1", shown.place_of(caption));
    make(&desk, &mut recording, &click("Name"), "a click");
    make(&desk, &mut recording, "key Z o x BackSpace dead_acute e space Y udiaeresis at", "typing");
    make(&desk, &mut recording, "key Tab", "a key");
    make(&desk, &mut recording, "type Leeds", "typing");
    make(&desk, &mut recording, "key Tab", "a key");
    make(&desk, &mut recording, &format!("type {PASSWORD}"), "typing");
    for caption in ["Floor", "Attic", "Save", "File"] {
        make(&desk, &mut recording, &click(caption), "a click");
    }
    desk.xdotool(&format!("mousemove {}", shown.place_of("Print")));
    let roster = click("Roster");
    await_a_picture(&desk, &mut recording);
    make(&desk, &mut recording, &roster, "a click");
    desk.xdotool("key Shift_R");
    let recorded = recording.end();
    assert_eq!(shown.logged("saved"), [format!("Zoé Yü@|Leeds|{PASSWORD}|Attic|False")]);
    let steps = json!([
        { "fill": { "Name": "Zoé Yü@" } }, { "fill": { "Town": "Leeds" } }, { "fill": { "Combination": "{combination}" } },
        { "fill": { "Floor": "Attic" } }, { "click": "Save" },
        { "click": "File" }, { "hover": "Print" }, { "click": "Roster" },
    ]);
    assert_eq!(steps_of(&desk.home, recorded.is("done", "recorded"), "COMBINATION"), steps);

    let (again, file) = (Program::new(), recorded.json["task_file"].as_str().unwrap());
    let values = ["--var", "name=Bo Tran", "--var", "town=York", "--var", "floor=Cellar"];
    let mut replay = desk.handeye(
        &[&["run", file, "--launch", &again.command("--place 430 290 760 560")], &values[..]].concat(),
    );
    let replayed = Ended::from(replay.env("COMBINATION", "Other-w0rd").output().unwrap());
    assert!(replayed.is("done", "").json["recalled_steps"].as_u64() > Some(0), "the episode was not used");
    assert_eq!(again.logged("saved"), ["Bo Tran|York|Other-w0rd|Cellar|False"]);
    assert_eq!(again.logged("said").last().unwrap(), "Roster was sent to the printer.");
    desk.home.holds_nowhere(PASSWORD);
}

#[test]
fn a_recording_that_cannot_be_made_or_is_empty_says_so() {
    let (desk, shown) = (Desk::new(), Program::new());
    let (launch, taken) = (shown.command(""), desk.home.file("taken.yaml", "do: [Click Save]"));
    desk.json(&["record"]).is("error", "--url");
    desk.json(&["record", "--virtual", "--launch", &launch]).is("error", "Leave out --virtual");
    desk.json(&["record", "--launch", &launch, "--out", &taken]).is("error", "exists already");
    desk.json(&["record", "--launch", &launch, "--out", "/no/such/task.yaml"])
        .is("error", "cannot be written");
    let mut recording = desk.start(&["record", "--launch", &launch]);
    recording.until("recording");
    recording.signal("-INT");
    assert_eq!(recording.end().is("failed", "Nothing was done").json["task_file"], Value::Null);
}
