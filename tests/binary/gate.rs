use handeye::trajectory::Trajectory;

use crate::rig::{Ended, Home, Site};

const LOGIN: &str = "<form method=post><p><label>Username <input name=user></label>\
    <p><label>Password <input name=word></label><p><button>Log in</button></form>";

#[test]
fn another_origin_needs_to_be_allowed() {
    let elsewhere = Site::new("<h1>Partner offers</h1>", "");
    let (home, site) = (Home::new(), Site::new(&format!("<a href='{}'>Offers</a>", elsewhere.url), ""));
    home.run("Click Offers", &site, &[]).is("blocked", "--allow");
    home.run("Click Offers", &site, &["--allow", &elsewhere.url]).is("done", "");
}

#[test]
fn the_budgets_end_a_run() {
    let (home, site) = (Home::new(), Site::new(LOGIN, ""));
    home.run("Type ada into Username and click Log in", &site, &["--max-steps", "1"])
        .is("limit", "--max-steps");
    home.run("Wait 90 seconds", &site, &["--timeout", "2"]).is("limit", "--timeout");
    assert!(site.posts().is_empty());
}

#[test]
fn a_password_is_typed_but_never_stored_or_shown() {
    let (home, site) = (Home::new(), Site::new(LOGIN, "Welcome. You came in with plum-Kettle-77 today."));
    let ended = home.run("Log in as ada with the password plum-Kettle-77", &site, &[]);
    ended.is("done", "{password}");
    assert_eq!(site.posts(), ["user=ada&word=plum-Kettle-77"]);
    home.json(&["report", ended.run_dir().to_str().unwrap()]);
    assert!(!format!("{ended:?}").contains("Kettle"));
    home.holds_nowhere("Kettle");
    // The box is an ordinary one, so the password stood on the screen before the last click.
    let last = ended
        .run_dir()
        .join("images")
        .join(&Trajectory::read(ended.run_dir()).unwrap().steps.last().unwrap().image);
    let read_back = home.json(&["see", last.to_str().unwrap()]).json.to_string();
    assert!(read_back.contains("ada") && !read_back.contains("ettle"), "{read_back}");
}

#[test]
fn a_secret_is_not_typed_into_a_frame_of_another_origin() {
    let foreign = Site::new(LOGIN, "Welcome.");
    let (home, site) = (
        Home::new(),
        Site::new(&format!("<iframe src='{}' width=700 height=400 frameborder=0></iframe>", foreign.url), ""),
    );
    let task = ["run", "Log in as ada with the password {word}", "--url", &site.url, "--secret", "word=WORD"];
    Ended::from(home.command(&task).env("WORD", "plum-77").output().unwrap())
        .is("blocked", "only on an allowed origin");
    assert!(foreign.posts().is_empty());
}
