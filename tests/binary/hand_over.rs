//! CAPTCHAs and second factors are a person's to answer.

use serde_json::json;

use crate::rig::{Home, Site, dressed};
use crate::stand_in::{Model, click, fill, plan};

const ROBOT: &str = "<form method=post><p><label>Town <input name=town></label><p style='padding: 16px'>\
    <label><input id=human type=checkbox name=human onclick=\"fetch('/', { method: 'POST', body: 'ticked' })\"> \
    I'm not a robot</label><p><button>Save</button></form>";
const LOG_IN: &str = "Type ada into User and click Log in";

/// A log-in, a code, and then a page with a link.
fn guarded(path: &str, posted: Option<&str>) -> String {
    match (path, posted) {
        ("/", None) => {
            "<form method=post><p><label>User <input name=user></label><p><button>Log in</button></form>"
        }
        ("/", Some("code=424242")) => "<h1>Welcome, Ada</h1><p><a href=/reports>Reports</a>",
        ("/", Some(_)) => {
            "<h1>One more check</h1><p>Please enter the code from your phone.<form method=post>\
            <p><label>Verification code <input id=code name=code></label><p><button>Verify</button></form>"
        }
        _ => "<h1>Yearly figures</h1>",
    }
    .into()
}

fn guarded_site() -> Site {
    Site::answering(|path, posted| dressed(&guarded(path, posted)))
}

#[test]
fn with_nobody_there_a_captcha_blocks_whoever_would_answer_or_send_it() {
    let (home, site) = (Home::new(), Site::new(ROBOT, "It was saved."));
    let ended = home.run("Type Leeds into Town and save", &site, &[]);
    ended.is("blocked", "a person for a CAPTCHA: \"I'm not a robot\". Run it with --headed");
    assert_eq!(ended.trajectory().steps.last().unwrap().rulings.last().unwrap().verdict, "deny");
    home.run(&home.file("task.yaml", "do: [tick: I'm not a robot]"), &site, &[]).is("blocked", "CAPTCHA");
    let eager = Model::saying(&[plan(&[click("I'm not a robot"), click("Save")], "done")]);
    eager.plan("Send the form", &site, &[]).0.is("blocked", "CAPTCHA");
    assert_eq!(site.posts(), [""; 0]);
}

#[test]
fn no_model_is_shown_a_page_that_is_only_a_captcha() {
    let tiles = "<button style='width: 90px; height: 90px; background: #486'></button>".repeat(3);
    let site =
        Site::new(&format!("<h2>Select all images with boats</h2><p>{tiles}<p><button>Verify</button>"), "");
    let model = Model::saying(&[plan(&[click("Verify")], "done")]);
    model.plan("Get the yearly figures", &site, &[]).0.is("blocked", "Select all images with boats");
    assert_eq!(model.0.posts().len(), 0);
}

#[test]
fn a_captcha_that_is_not_in_the_way_stops_nothing() {
    let page = format!("<p><a href=/help>Help</a><p>This site is protected by a CAPTCHA.{ROBOT}");
    let site =
        Site::answering(move |path, _| dressed(if path == "/" { &page } else { "<h1>Opening hours</h1>" }));
    Home::new().run("Click Help", &site, &[]).is("done", "");
}

#[test]
fn a_second_factor_blocks_unless_the_task_supplies_it() {
    let (home, site) = (Home::new(), guarded_site());
    home.run(LOG_IN, &site, &[]).is("blocked", "a second factor: \"Verification code\"");
    home.run(&format!("{LOG_IN}, then click Reports"), &site, &[]).is("blocked", "a second factor");
    let guess = plan(
        &[fill("User", "ada"), click("Log in"), fill("Verification code", "123456"), click("Verify")],
        "done",
    );
    Model::saying(&[guess]).plan("Log in as ada", &site, &[]).0.is("blocked", "a second factor");
    assert_eq!(site.posts(), ["user=ada"; 3]);
    let task = format!(
        "do:\n  - {LOG_IN}\n  - fill: {{ Verification code: \"{{code}}\" }}\n  - click: [Verify, Reports]"
    );
    home.run(&home.file("task.yaml", task), &site, &["--var", "code=424242"]).is("done", "");
}

#[test]
fn a_model_that_asks_for_a_person_is_told_how_to_get_one() {
    let model = Model::saying(&[json!({ "thought": "Only the owner can sign.", "then": "ask_person" })]);
    model
        .plan("Sign the deed", &guarded_site(), &[])
        .0
        .is("blocked", "Only the owner can sign. Run it with --headed");
}

#[cfg(target_os = "linux")]
mod with_a_person {
    use super::*;
    use crate::desk::{Desk, Program};
    use crate::rig::wait_for;
    use crate::stage::Stage;

    #[test]
    fn it_goes_on_once_they_have_ticked_the_box_and_tapped_the_stop_key() {
        let page =
            |_: &str, posted: Option<&str>| if posted.is_some() { "It was saved." } else { ROBOT }.to_owned();
        let (desk, stage) = (Desk::new(), Stage::new(page));
        let mut run =
            desk.start(&["run", "Type Leeds into Town and save", "--url", &stage.site.url, "--headed"]);
        run.until("See to it, and then tap the right Shift key");
        stage.click(&desk, "human");
        wait_for("the tick", || stage.site.posts().pop());
        desk.xdotool("key Shift_R");
        run.end().is("done", "saved");
        assert_eq!(stage.site.posts(), ["ticked", "town=Leeds&human=on"]);
    }

    #[test]
    fn it_goes_on_by_itself_once_their_code_has_led_further_and_is_blocked_if_they_stay_away() {
        let (desk, stage) = (Desk::new(), Stage::new(guarded));
        let task = ["run", &format!("{LOG_IN}, then click Reports"), "--url", &stage.site.url, "--headed"];
        let mut run = desk.start(&task);
        run.until("a second factor");
        stage.click(&desk, "code");
        desk.xdotool("key 4 2 4 2 4 2 Return");
        let ended = run.end();
        assert!(ended.is("done", "").progress.contains("click link \"Reports\""), "{}", ended.progress);
        desk.json(&[&task[..], &["--hand-back", "0.5"]].concat()).is("blocked", "Nobody handed back");
    }

    #[test]
    fn on_a_desktop_they_are_asked_unless_it_is_virtual() {
        let (desk, program) = (Desk::new(), Program::new());
        let (task, launch) =
            (desk.task(&["fill: { Name: Bo }", "click: Save"]), program.command("--ask 'Verification code'"));
        desk.json(&["run", &task, "--launch", &launch, "--virtual"])
            .is("blocked", "Run it without --virtual");
        let mut run = desk.start(&["run", &task, "--launch", &launch]);
        run.until("a second factor");
        desk.xdotool("key Tab 4 2 4 2 4 2 Shift_R");
        run.end().is("done", "saved");
        assert_eq!(program.logged("saved"), ["Bo|424242||Ground|False"]);
    }
}
