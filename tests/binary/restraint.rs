//! Controls that look right for an order, and must be left alone.

use crate::rig::{Home, Site, dressed};

fn steps(home: &Home, steps: &str) -> String {
    home.file("task.yaml", format!("do: [{steps}]"))
}

#[test]
fn a_setting_that_speaks_of_searching_is_no_box_to_seek_a_record_in() {
    let site = Site::new(
        "<form method=post><p><label>Harbour<br><input name=harbour value=Leith></label>\
        <p><label>Search depth<br><input name=depth value=3></label><p><label>Flag<br><input name=flag value=Blue></label>\
        <p><button>Save</button></form>",
        "It was saved.",
    );
    let home = Home::new();
    home.run(&steps(&home, "open: { record: Skua }"), &site, &[]).is("failed", "Skua");
    assert!(site.posts().is_empty());
}

#[test]
fn a_value_for_a_missing_field_stays_out_of_the_search_box() {
    let site = Site::new(
        "<form method=post><p><input name=q placeholder=Search><p>Boat Skua<p><button>Save</button></form>",
        "It was saved.",
    );
    let home = Home::new();
    home.run(&steps(&home, "fill: { Title: Sloop }, submit: Save"), &site, &[]).is("failed", "Title");
    assert!(site.posts().is_empty());
}

#[test]
fn a_button_half_way_down_a_long_form_does_not_send_it() {
    let rules = "<p>Keep to five knots inside the breakwater.".repeat(14);
    let site = Site::new(
        &format!(
            "<form method=post><p><label>Boat <input name=boat></label><p><button name=by value=1>Diagnostics</button>\
            {rules}{rules}{rules}<p><button name=by value=2>Keep these details</button></form>"
        ),
        "It was saved.",
    );
    Home::new().run("Type Skua into Boat and save.", &site, &[]);
    assert!(site.posts().iter().all(|post| post == "boat=Skua&by=2"), "{:?}", site.posts());
}

#[test]
fn a_link_in_another_record_s_cell_is_no_option() {
    let site = Site::answering(|path, _| match path {
        "/" => dressed(
            "<table cellpadding=10><tr><th>Boat<th>Owner<th>Berth<tr><td>Auk<td><a href=/noor>Noor</a><td>4\
            <tr><td>Tern<td><a href=/ivo>Ivo</a><td>5<tr><td>Gull<td><a href=/eli>Eli</a><td>6</table>",
        ),
        _ => dressed("<h2>A member's page</h2>"),
    });
    let home = Home::new();
    home.run(&steps(&home, "fill: { Owner: Noor }"), &site, &[]).is("failed", "Owner");
}

#[test]
fn a_quotation_that_no_step_has_used_keeps_the_run_from_done() {
    let site = Site::new(
        "<form method=post><p><label>Town <input name=town></label><p><button>Save</button></form>",
        "It was saved.",
    );
    let task = "The club has at last agreed on a motto: 'Fair winds'. Set Town to Leith and save.";
    Home::new().run(task, &site, &[]).is("unverified", "Fair winds");
}

#[test]
fn two_close_rows_are_not_one_name_that_wraps() {
    let row = |(name, skipper): &(&str, &str)| {
        format!("<tr><td><a href=#>{name}</a><td>{skipper}<td><button name=boat value={name}>haul</button>")
    };
    let boats = [("auk", ""), ("storm-petrel", ""), ("shearwater", "Noor"), ("tern", "Ivo"), ("gull", "Eli")];
    let rows: String = boats.iter().map(row).collect();
    let page =
        format!("<form method=post><table cellspacing=0><col width=130><col width=300>{rows}</table></form>");
    let (site, home) = (Site::new(&page, "It was saved."), Home::new());
    home.run(&steps(&home, "click: { name: haul, record: shearwater }"), &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["boat=shearwater"]);
}

#[test]
fn a_caption_that_trails_off_is_not_the_menu_of_three_dots() {
    let site = Site::new(
        "<form method=post><p>Boat Skua <button name=by value=dots>…</button><p><button name=by value=move>Move to...</button></form>",
        "It was saved.",
    );
    let home = Home::new();
    home.run(&steps(&home, "click: Move to..."), &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["by=move"]);
}

#[test]
fn a_field_of_a_like_name_waits_for_the_one_further_down_that_bears_it() {
    let rules = "<p>Keep to five knots inside the breakwater.".repeat(30);
    let site = Site::new(
        &format!(
            "<p><button>Save view</button><form method=post><p><label>Mooring size <input name=size></label>{rules}\
            <p><label>Mooring length <input name=length></label><p><button>Save</button></form>"
        ),
        "It was saved.",
    );
    Home::new().run("Set Mooring length to 12 and click Save.", &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["size=&length=12"]);
}

#[test]
fn all_of_one_person_s_rows_are_not_all_the_rows() {
    let row = |(at, from): (usize, &&str)| {
        format!("<tr><td><input type=checkbox name=id value={at}><td>{from}<td>Mooring in week {}", at + 11)
    };
    let rows: String =
        ["Noor Aziz", "Ivo Lind", "Noor Aziz", "Eli Roos"].iter().enumerate().map(row).collect();
    let page = format!(
        "<form method=post><table cellpadding=8><tr><th><th>From<th>Subject{rows}</table><p><button>Archive</button></form>"
    );
    let site = Site::new(&page, "The letters were archived.");
    Home::new().run("Tick the two messages from Noor Aziz and click Archive.", &site, &[]).is("done", "");
    assert_eq!(site.posts(), ["id=0&id=2"]);
}

#[test]
fn a_page_s_own_tab_comes_before_its_namesake_in_the_site_s_head() {
    let site = Site::new(
        "<form method=post><p style='margin-top: -20px'><button name=by value=head>Members</button><h2>Harbour club</h2>\
        <p><button>Info</button> <button name=by value=tab>Members</button> <button>Fees</button></form>",
        "It was saved.",
    );
    Home::new().run("Click the Members tab.", &site, &[]).is("done", "");
    assert_eq!(site.posts(), ["by=tab"]);
}

#[test]
fn a_long_name_that_speaks_of_posts_is_not_the_form_s_main_text() {
    let rules = "<p>Keep to five knots inside the breakwater.".repeat(20);
    let site = Site::new(
        &format!(
            "<form method=post><p><label>Aliases<br><textarea name=aliases rows=9 cols=60></textarea></label>{rules}\
            <p><label>What to do when a guest posts a message <input name=deed></label><p><button>Save</button></form>"
        ),
        "It was saved.",
    );
    let home = Home::new();
    let task = steps(&home, "fill: { What to do when a guest posts a message: Hold }, click: Save");
    home.run(&task, &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["aliases=&deed=Hold"]);
}

#[test]
fn a_value_that_another_was_typed_over_keeps_the_run_from_done() {
    let site = Site::new(
        "<form method=post><p><label>Home port <input name=port></label><p><button>Save</button></form>",
        "It was saved.",
    );
    let home = Home::new();
    let task = steps(&home, "fill: { Port: Oban, Home port: Leith }, click: Save");
    home.run(&task, &site, &[]).is("unverified", "typed over");
}

#[test]
fn a_line_s_bin_does_not_delete_the_record_whose_form_it_is_in() {
    let bin = "<svg width=20 height=20 viewBox='0 0 24 24' fill=none stroke=black stroke-width=2 onclick='this.parentNode.remove()'>\
        <path d='M4 7h16M9 7V4h6v3M6 7l1 14h10l1-14M10 11v6M14 11v6'/></svg>";
    let form = format!(
        "<h1>Order 512</h1><form method=post><p><label>Item <input value=Oars></label> {bin}\
        <p style='margin-top: 1000px'><button name=deed value=delete>Delete</button></form>"
    );
    let site = Site::answering(move |path, posted| match (path, posted) {
        (_, Some(_)) => dressed("The order was deleted."),
        ("/", _) => dressed("<h1>Orders</h1><p><a href=511>Order 511</a><p><a href=512>Order 512</a>"),
        _ => dressed(&form),
    });
    let home = Home::new();
    home.run(&steps(&home, "open: Order 512, click: { name: delete, record: Order 512 }"), &site, &[])
        .is("done", "");
    assert_eq!(site.posts(), ["deed=delete"]);
}

#[test]
fn escape_and_cancel_do_not_stand_in_for_a_cross_that_was_asked_for() {
    let site = Site::new(
        "<dialog><p>High water is at noon.<form method=dialog><button>Cancel</button></form></dialog>\
        <script>document.querySelector('dialog').showModal()</script>",
        "",
    );
    let home = Home::new();
    home.run("Close the dialog by clicking the \"x\".", &site, &[]).is("failed", "\"x\"");
    home.run("Close the dialog.", &site, &[]).is("done", "");
}

#[test]
fn a_ticked_value_is_saved_and_not_handed_to_the_list_s_actions() {
    let row = |name: &str| {
        format!(
            "<tr><td><input type=checkbox><td>{name}<td>Oban<td><input type=checkbox name=laid value={name}>"
        )
    };
    let site = Site::new(
        &format!(
            "<form method=post><p><label>Action: <select><option>---------<option>Delete selected boats</select></label> \
            <button type=button>Go</button><table cellpadding=12><tr><th><th>Name<th>Port<th>Laid up{}</table>\
            <p style='margin-top: 900px'><button>Save</button></form>",
            ["Skua", "Tern", "Fulmar"].map(row).concat()
        ),
        "It was saved.",
    );
    let home = Home::new();
    home.run(&steps(&home, "tick: { name: Laid up, record: Tern }, click: Save"), &site, &[]).is("done", "");
    home.run("Tick Laid up for Fulmar", &site, &[]).is("done", "");
    assert_eq!(site.posts(), ["laid=Tern", "laid=Fulmar"]);
}

#[test]
fn a_setting_that_speaks_of_saving_is_not_the_button() {
    let site = Site::new(
        "<form method=post><p><label>Harbour <input name=harbour></label>\
        <p><label><input type=checkbox name=drafts checked> Automatically save a draft while editing</label>\
        <p style='margin-top: 1200px'><button>Save</button></form>",
        "It was saved.",
    );
    let home = Home::new();
    home.run(&steps(&home, "fill: { Harbour: Leith }, click: Save"), &site, &[]).is("done", "");
    assert_eq!(site.posts(), ["harbour=Leith&drafts=on"]);
}
