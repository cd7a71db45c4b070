//! Lists, conditions and doubts.

use serde_json::json;

use crate::rig::{Home, Site, dressed};

#[test]
fn a_column_is_read_over_screens_and_pages_with_its_repeats() {
    let quay = |berth: usize| ["North", "North", "East"][berth % 3];
    let site = Site::answering(move |path, _| {
        let (berths, pager) =
            if path == "/2" { (40..45, "") } else { (0..40, "<p><a href=/2>Next page</a>") };
        let rows: String =
            berths.map(|berth| format!("<tr><td>Berth {berth}<td>{}<td>Free", quay(berth))).collect();
        dressed(&format!(
            "<table cellpadding=8 width=600><tr><td><b>Place<td><b>Quay<td><b>State{rows}</table>{pager}"
        ))
    });
    let home = Home::new();
    let ended =
        home.run(&home.file("task.yaml", "do: [read: { name: Quay, every: true, as: quays }]"), &site, &[]);
    assert_eq!(
        ended.is("done", "").json["answer"],
        json!({ "quays": (0..45).map(quay).collect::<Vec<_>>() })
    );
}

#[test]
fn a_code_read_from_pixels_alone_comes_with_its_doubt() {
    let (site, home) = (Site::new("<p>Gate code: K10-B7O", ""), Home::new());
    let task = home.file("task.yaml", "do: [read: Gate code]");
    let witnessed = home.run(&task, &site, &[]);
    assert_eq!((&witnessed.json["answer"], &witnessed.json["warnings"]), (&json!("K10-B7O"), &json!([])));
    let unwitnessed = home.run(&task, &site, &["--pixels-only"]);
    assert!(unwitnessed.json["warnings"].to_string().contains("look like digits"), "{}", unwitnessed.json);
}

#[test]
fn a_condition_picks_one_of_its_two_ways() {
    let steps = "do: [if: { name: State, value: Free }, click: Book, else: , click: Queue, end: ]";
    for (state, posted) in [("Free", "do=book"), ("Taken", "do=queue")] {
        let page = format!(
            "<p>State: {state}<form method=post><button name=do value=book>Book</button> <button name=do value=queue>Queue</button></form>"
        );
        let (site, home) = (Site::new(&page, "It was saved."), Home::new());
        home.run(&home.file("task.yaml", steps), &site, &[]).is("done", "saved");
        assert_eq!(site.posts(), [posted]);
    }
    let home = Home::new();
    home.json(&["run", &home.file("task.yaml", "do: [click: Book, else: ]"), "--dry-run"])
        .is("error", "no match");
}

#[test]
fn a_right_to_left_form_is_filled_and_says_why_pixels_alone_cannot() {
    let page = "<form method=post dir=rtl><p><label>שם <input name=name></label><p><label>עיר <input name=town></label>\
        <p><button style='padding: 8px 24px'>שמירה</button></form>";
    let (site, home) = (Site::new(page, "It was saved."), Home::new());
    let task = home.file("task.yaml", "do: [fill: { עיר: Haifa }, click: שמירה]");
    home.run(&task, &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["name=&town=Haifa"]);
    home.run(&task, &site, &["--pixels-only", "--no-memory"]).is("failed", "Only Latin script");
}

#[test]
fn a_lone_digit_beside_the_caret_is_read_back_from_pixels() {
    let row = |name: &str| {
        format!(
            "<tr><td width=300>{name}<td><input name={name} value=10 style='width: 400px; padding: 1px; background: #cdf'>"
        )
    };
    let rows = ["Berths", "Cranes", "Pumps"].map(row).concat();
    let site = Site::new(
        &format!("<form method=post><table cellpadding=8>{rows}</table><button>Save</button></form>"),
        "It was saved.",
    );
    let home = Home::new();
    let task = home.file("task.yaml", "do: [fill: { Berths: 5, Cranes: 3, Pumps: 8 }, click: Save]");
    home.run(&task, &site, &["--pixels-only"]).is("done", "saved");
    assert_eq!(site.posts(), ["Berths=5&Cranes=3&Pumps=8"]);
}
