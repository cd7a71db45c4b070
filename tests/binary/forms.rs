//! Forms whose layout, or whose task's order, differs from the usual.

use crate::rig::{Home, Site, dressed};

fn steps(site: &Site, steps: &str) {
    let home = Home::new();
    home.run(&home.file("task.yaml", format!("do: [{steps}]")), site, &[]).is("done", "saved");
}

#[test]
fn a_caption_far_above_its_field_names_it() {
    let entry = |caption: &str, name: &str| {
        format!(
            "<p style='width: 300px; text-align: right'><b>{caption}</b><p style='margin-top: 50px'><input name={name} size=40>"
        )
    };
    let page = format!(
        "<form method=post>{}{}<p><button>Save</button></form>",
        entry("Harbour motto", "a"),
        entry("Home port", "b")
    );
    let site = Site::new(&page, "It was saved.");
    steps(&site, "fill: { port: Leith, motto: Ever on }, click: Save");
    assert_eq!(site.posts(), ["a=Ever+on&b=Leith"]);
}

#[test]
fn a_field_that_bears_the_name_further_down_beats_a_like_one_in_view() {
    let page = "<form method=post><p><label>Mooring fee <input name=mooring></label><div style='height: 1200px'></div>\
        <p><label>Launch fee <input name=launch></label><p><button>Save</button></form>";
    let site = Site::new(page, "It was saved.");
    steps(&site, "fill: { launch fee: '12' }, click: Save");
    assert_eq!(site.posts(), ["mooring=&launch=12"]);
}

#[test]
fn a_field_with_no_outline_is_known_by_its_hint() {
    let page = "<form method=post><p>Logbook<p><input name=port placeholder='Next port' style='border: 0; font: inherit'>\
        <p><button>Save</button></form>";
    let site = Site::new(page, "It was saved.");
    steps(&site, "fill: { Next port: Leith }, click: Save");
    assert_eq!(site.posts(), ["port=Leith"]);
}

#[test]
fn a_whole_name_fills_both_of_its_fields() {
    let page = "<form method=post><p><label>First name <input name=first></label><p><label>Surname <input name=last></label>\
        <p><button>Save</button></form>";
    let site = Site::new(page, "It was saved.");
    Home::new().run("Set the name to \"Noor Quill\" and click Save.", &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["first=Noor&last=Quill"]);
}

#[test]
fn a_way_that_is_given_after_the_values_is_taken_first() {
    let site = Site::answering(|path, posted| match (path, posted) {
        (_, Some(_)) => dressed("It was saved."),
        ("/office", _) => dressed("<p><a href=/tides>Tides</a><p><a href=/crew>Crew</a>"),
        ("/tides", _) => dressed(
            "<form method=post><p><label>Margin <input name=margin></label><p><button>Save</button></form>",
        ),
        _ => dressed("<p><a href=/news>News</a><p><a href=/office>Office</a>"),
    });
    let home = Home::new();
    let ended = home.run("Set the margin to 40. Go to Office > Tides for that, and click Save.", &site, &[]);
    assert_eq!(ended.is("done", "saved").trajectory().revisions.len(), 1);
    assert_eq!(site.posts(), ["margin=40"]);
}

#[test]
fn counted_items_fill_a_table_that_grows() {
    let row = "<tr><td><select name=part><option>---<option>Brass cleat<option>Rope</select><td><input name=count size=6>";
    let page = format!(
        "<form method=post><table id=parts cellpadding=8><tr><th>Part<th>Quantity{row}</table>\
        <p><a href=# onclick='parts.insertAdjacentHTML(`beforeend`, `{row}`); return false'>Add another line</a><p><button>Save</button></form>"
    );
    let site = Site::new(&page, "It was saved.");
    Home::new()
        .run("The lines are 3 x Rope and 12 x Brass cleat. Click Save.", &site, &[])
        .is("done", "saved");
    assert_eq!(site.posts(), ["part=Rope&count=3&part=Brass+cleat&count=12"]);
}

#[test]
fn a_line_is_added_in_bold() {
    let page = "<div id=text contenteditable style='border: 1px solid gray; width: 500px; height: 140px; padding: 6px'>Fog at dawn</div>\
        <form method=post onsubmit='html.value = text.querySelector(`b`)?.innerText'><input type=hidden name=html><p><button>Save</button></form>";
    let site = Site::new(page, "It was saved.");
    Home::new().run("Add \"Stay in\" as a new line in bold and click Save.", &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["html=Stay+in"]);
}

#[test]
fn a_save_with_nothing_changed_is_not_the_change_that_was_told_of() {
    let page =
        "<form method=post><p><label>Depth <input name=depth value=4></label><p><button>Save</button></form>";
    let site = Site::new(page, "It was saved.");
    Home::new()
        .run("The harbour was dredged last week. Click Save.", &site, &[])
        .is("unverified", "Nothing was changed");
}

#[test]
fn on_and_off_are_given_to_whichever_control_holds_them() {
    let page = "<form method=post><p><label><input type=checkbox name=late> Late arrival</label>\
        <p><label>Shore power <select name=power><option>No<option>Yes</select></label>\
        <p>Fresh water: <label><input type=radio name=water value=1 checked> Enabled</label> \
        <label><input type=radio name=water value=0> Disabled</label><p><button>Save</button></form>";
    let site = Site::new(page, "It was saved.");
    steps(&site, "fill: { Late arrival: yes }, tick: Shore power, untick: Fresh water, click: Save");
    assert_eq!(site.posts(), ["late=on&power=Yes&water=0"]);
}

#[test]
fn a_state_that_has_no_box_is_found_in_a_list() {
    let page = "<form method=post><h2>Leak at berth 4</h2><p><label>Status <select name=status><option>open<option>resolved</select></label>\
        <p><button>Save</button></form>";
    let site = Site::new(page, "It was saved.");
    Home::new().run("Mark it as resolved and click Save.", &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["status=resolved"]);
}

#[test]
fn a_missing_record_s_row_is_not_stood_in_for_by_the_search_box() {
    let page = "<form><input name=q value=Skua aria-label=Search> <button>Search</button></form>\
        <table cellpadding=8><tr><th>Boat<th>Berth<th><tr><td>Tern<td>4<td><form method=post><button>Archive</button></form></table>\
        <script>onmouseover = () => fetch('/seen', { method: 'PUT' })</script>";
    let (site, home) = (Site::new(page, "It was saved."), Home::new());
    home.run(&home.file("task.yaml", "do: [hover: { record: Skua }, click: Archive]"), &site, &[])
        .is("failed", "Skua");
    assert!(site.posts().is_empty());
}
