//! Plain words that do not match the page word for word, or leave the obvious unsaid.

use crate::rig::{Home, Site};

#[test]
fn a_value_goes_into_the_field_that_the_others_leave() {
    let page = "<form method=post><p><label>What happened? <input name=what></label><p><label>Boat <input name=boat></label>\
        <p><button>Send</button></form>";
    let site = Site::new(page, "Thank you.");
    Home::new()
        .run("Set the damage to \"Torn sail\" and the boat to Skua, then click Send.", &site, &[])
        .is("done", "");
    assert_eq!(site.posts(), ["what=Torn+sail&boat=Skua"]);
}

#[test]
fn a_value_with_no_field_is_found_in_its_list() {
    let page = "<form method=post><p><label>Quay <select name=quay><option>North<option>South</select></label>\
        <p><label>Season <select name=season><option>Winter<option>Summer</select></label><p><button>Save</button></form>";
    let (site, home) = (Site::new(page, "It was saved."), Home::new());
    home.run(&home.file("task.yaml", "do: [set: { value: Summer }, submit: Save]"), &site, &[])
        .is("done", "saved");
    assert_eq!(site.posts(), ["quay=North&season=Summer"]);
}

#[test]
fn a_line_is_added_to_a_large_text() {
    let page = "<form method=post><textarea name=log style='width: 900px; height: 400px'>Fog at dawn</textarea><p><button>Save</button></form>";
    let site = Site::new(page, "It was saved.");
    Home::new()
        .run("Add \"Clear by noon\" as a new line at the end and click Save.", &site, &[])
        .is("done", "saved");
    assert_eq!(site.posts(), ["log=Fog+at+dawn%0D%0AClear+by+noon"]);
}

#[test]
fn the_ordered_deed_is_confirmed_and_another_is_not() {
    let asking = |question: &str| {
        let page = format!(
            "<form method=post onsubmit='return confirm(`{question}`)'><p>Boat Skua<p><button name=do value=1>Archive</button></form>"
        );
        Site::new(&page, "It was saved.")
    };
    let (plain, grave) = (asking("Are you sure?"), asking("This will delete its log too. Go on?"));
    Home::new().run("Click Archive", &plain, &[]).is("done", "saved");
    Home::new().run("Click Archive", &grave, &[]).is("blocked", "gives no answer");
    assert_eq!((plain.posts().len(), grave.posts().len()), (1, 0));
}

#[test]
fn a_refusal_in_a_box_like_a_button_s_is_no_success() {
    let page = "<p><label>Boat <input></label><p><button onclick='fetch(``, { method: `POST` }); n.hidden = false'>Book</button>\
        <p><button id=n hidden style='padding: 10px'>Not booked: the quay is shut.</button>";
    let (site, home) = (Site::new(page, ""), Home::new());
    home.run(&home.file("task.yaml", "do: [fill: { Boat: Skua }, click: Book]"), &site, &[])
        .is("failed", "quay is shut");
}

#[test]
fn the_only_button_in_view_is_not_taken_for_a_save_below_the_fold() {
    let page = "<p><button onclick='location = `/new`'>ADD BOAT</button><form method=post><p><label>Berth <input name=berth></label>\
        <p style='margin-top: 1200px'><button>Save</button></form>";
    let (site, home) = (Site::new(page, "It was saved."), Home::new());
    home.run(&home.file("task.yaml", "do: [fill: { Berth: 4 }, submit: save]"), &site, &[])
        .is("done", "saved");
    assert_eq!(site.posts(), ["berth=4"]);
}
