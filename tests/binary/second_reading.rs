//! Words that a form's own labels explain, and searches that go astray.

use crate::rig::{Home, Site, dressed};

fn form(inputs: &str) -> Site {
    Site::new(&format!("<form method=post>{inputs}<p><button>Save</button></form>"), "It was saved.")
}

#[test]
fn a_value_and_its_field_may_come_as_one_phrase() {
    let site = form(
        "<p><label>Basin <select name=basin><option>South<option>North</select></label>\
        <p><label>Tariff <select name=tariff><option>Summer<option>Winter</select></label>",
    );
    Home::new().run("Choose Winter tariff and click Save.", &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["basin=South&tariff=Winter"]);
}

#[test]
fn a_figure_goes_to_the_field_that_its_unit_follows() {
    let site =
        form("<p><label>Fee <input name=fee></label> euros<p><label>Stay <input name=stay></label> nights");
    Home::new().run("Enter 3 nights and click Save.", &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["fee=&stay=3"]);
}

#[test]
fn the_form_of_another_record_is_left_alone_where_a_search_has_strayed_to_it() {
    let site = Site::answering(|path, posted| match (path, posted) {
        (_, Some(_)) => dressed("It was saved."),
        ("/settings", _) => dressed(
            "<h2>Tern</h2><form method=post><p><label>Mooring fee <input name=fee></label><p><button>Save</button></form>",
        ),
        _ => dressed("<p><a href=/settings>Settings</a><p>Skua<p>Auk"),
    });
    let home = Home::new();
    let task =
        home.file("task.yaml", "do: [find: { record: Skua }, fill: { Mooring fee: 12 }, submit: Save]");
    let ended = home.run(&task, &site, &[]);
    assert!(ended.is("failed", "").progress.contains("Settings"), "{}", ended.progress);
    assert!(site.posts().is_empty());
}

#[test]
fn a_warning_against_leaving_is_passed_only_while_nothing_has_been_entered() {
    let site = Site::answering(|path, _| match path {
        "/tides" => dressed("<h2>High water at noon</h2>"),
        _ => dressed(
            "<p><label>Boat <input></label><p><a href=/tides>Tides</a>\
            <script>onbeforeunload = event => event.preventDefault()</script>",
        ),
    });
    let home = Home::new();
    let run =
        |steps: &str| home.run(&home.file("task.yaml", format!("do: [{steps}]")), &site, &["--no-memory"]);
    run("click: Tides, wait: { see: High water }").is("done", "");
    run("fill: { Boat: Skua }, click: Tides, wait: { see: High water }").is("blocked", "would lose");
}

#[test]
fn a_plus_that_opens_a_menu_leads_on_to_the_thing_that_was_asked_for() {
    let site = Site::answering(|path, posted| match (path, posted) {
        (_, Some(_)) => dressed("It was saved."),
        ("/boat", _) => dressed(
            "<form method=post><p><label>Length <input name=length></label><p><button>Save</button></form>",
        ),
        _ => dressed(
            "<p><button onclick='made.hidden = false'>Add</button>\
            <div id=made hidden><p><a href=/berth>New berth</a><p><a href=/boat>New boat</a></div>",
        ),
    });
    Home::new().run("Add a boat, set Length to 9 and save.", &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["length=9"]);
}

#[test]
fn a_value_that_stands_in_a_remark_goes_to_the_field_that_the_remark_names() {
    let site = form("<p><label>Motto <input name=motto></label><p><label>Town <input name=town></label>");
    let task = "The club has at last agreed on a motto: 'Fair winds'. Set Town to Leith and save.";
    Home::new().run(task, &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["motto=Fair+winds&town=Leith"]);
}

#[test]
fn values_with_no_names_keep_their_order() {
    let site = form(
        "<p><label>Skipper <input name=skipper></label><p><label>Street <input name=street></label>\
        <p><label>Town <input name=town></label>",
    );
    let home = Home::new();
    let values =
        ["Noor Quill", "4 Anchorbury Wynd", "Tarbeth"].map(|value| format!("set: {{ value: {value} }}"));
    let task = home.file("task.yaml", format!("do: [{}, submit: Save]", values.join(", ")));
    home.run(&task, &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["skipper=Noor+Quill&street=4+Anchorbury+Wynd&town=Tarbeth"]);
}

#[test]
fn a_filter_is_applied_before_all_its_rows_are_ticked() {
    let site = Site::answering(|path, posted| {
        let row = |name: &str| format!("<tr><td><input type=checkbox name=boat value={name}><td>{name}");
        let boats: &[&str] = if path == "/north" { &["Skua", "Auk"] } else { &["Skua", "Tern", "Auk"] };
        match posted {
            Some(_) => dressed("It was saved."),
            None => dressed(&format!(
                "<p><label>Basin <select><option>Any<option>North</select></label> <a href=/north>Apply</a>\
                <form method=post><table cellpadding=8>{}</table><p><button>Haul</button></form>",
                boats.iter().map(|name| row(name)).collect::<String>()
            )),
        }
    });
    Home::new()
        .run("Filter by setting Basin to North, tick all the rows and click Haul.", &site, &[])
        .is("done", "saved");
    assert_eq!(site.posts(), ["boat=Skua&boat=Auk"]);
}

#[test]
fn a_log_in_form_with_no_button_is_sent_by_enter() {
    let site = Site::new(
        "<p><a href=/>Log in</a><form method=post><p><label>Username <input name=user></label>\
        <p><label>Password <input name=word type=password></label><input type=submit hidden></form>",
        "<p><a href=/>Log out</a><p>Welcome, noor.",
    );
    Home::new().run("Log in as noor with the password tern-42", &site, &[]).is("done", "");
    assert_eq!(site.posts(), ["user=noor&word=tern-42"]);
}

#[test]
fn a_field_may_be_called_by_its_initials() {
    let site = form(
        "<p><label>Berth number <input name=berth></label><p><label>Gross tonnage <input name=tons></label>",
    );
    Home::new().run("Set the GT figure to 340 and click Save.", &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["berth=&tons=340"]);
}

#[test]
fn a_card_is_known_by_a_name_that_wraps() {
    let site = Site::new(
        "<div style='display: flex; gap: 80px; line-height: 24px'><div style='width: 150px'><h3>Planned</h3>\
        <p draggable=true style='border: 1px solid #bbb; padding: 10px'>Paint the hull of Shearwater</p></div>\
        <div style='width: 150px; height: 200px' ondragover='event.preventDefault()' \
        ondrop=\"document.forms[0].submit()\"><h3>Finished</h3></div></div><form method=post><input type=hidden name=to value=end></form>",
        "The card was moved.",
    );
    let home = Home::new();
    let task = home.file("task.yaml", "do: [drag: { record: Paint the hull of Shearwater, onto: Finished }]");
    home.run(&task, &site, &[]).is("done", "");
    assert_eq!(site.posts(), ["to=end"]);
}

#[test]
fn a_name_ends_where_the_choice_for_a_list_begins() {
    let site = form(
        "<p><label>Name <input name=name></label><p><label>Bed <select name=bed><option>North<option>East</select></label>",
    );
    Home::new().run("Set Name to Lovage in the East bed and click Save.", &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["name=Lovage&bed=East"]);
}
