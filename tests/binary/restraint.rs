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
