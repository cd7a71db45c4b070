//! A real Tk program, whose keys and toggles are unlike those of GTK and Qt.

use crate::desk::{Desk, Program};
use crate::rig::Ended;

const KILN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/kiln.py");

fn run(options: &str, steps: &[&str]) -> (Ended, Program) {
    let (desk, program) = (Desk::new(), Program::new());
    let command = format!("{} {options}", program.command_of(KILN));
    (desk.json(&["run", &desk.task(steps), "--launch", &command]), program)
}

#[test]
fn what_a_field_holds_is_replaced() {
    let fill = "fill: { Potter: Bo Tran, Hours: 12, Door code: swordfish, Notes: Handle with care }";
    let (ended, program) = run("", &[fill, "click: Save"]);
    ended.is("done", "");
    assert_eq!(program.logged("texts"), ["['Bo Tran', '12', 'swordfish', 'Handle with care']"]);
}

#[test]
fn a_value_that_the_picture_cannot_bear_out_is_read_from_the_selection() {
    let (ended, program) = run("", &["fill: { Potter: Ольга }", "click: Save"]);
    assert!(ended.is("done", "").progress.contains("read back field"), "{}", ended.progress);
    assert!(program.logged("texts")[0].starts_with("['Ольга', "));
}

#[test]
fn a_field_with_no_key_to_select_all_is_selected_from_end_to_end() {
    let (ended, program) = run("--no-select-all", &["fill: { Potter: Bo Tran, Hours: 12 }", "click: Save"]);
    ended.is("done", "");
    assert!(program.logged("texts")[0].starts_with("['Bo Tran', '12', "));
}

#[test]
fn a_filled_square_or_diamond_is_on() {
    let (ended, program) = run("", &["tick: [Porcelain, Glazed]", "untick: Urgent", "click: Save"]);
    ended.is("done", "");
    assert_eq!(program.logged("toggles"), ["Porcelain True False"]);

    let (ended, program) = run("", &["tick: [Stoneware, Urgent]", "untick: Glazed", "click: Save"]);
    ended.is("done", "");
    assert_eq!(program.logged("toggles"), ["Stoneware False True"]);
}

#[test]
fn toggles_of_the_older_looks_are_set() {
    for look in ["--plain", "--theme classic"] {
        let (ended, program) = run(look, &["tick: [Porcelain, Glazed]", "untick: Urgent", "click: Save"]);
        ended.is("done", "");
        assert_eq!(program.logged("toggles"), ["Porcelain True False"], "{look}");
    }
}

#[test]
fn a_radio_button_s_neighbour_never_stands_in_for_it() {
    let (ended, program) = run("--theme alt", &["tick: Porcelain", "click: Save"]);
    let sent = program.logged("toggles");
    assert!(sent.iter().all(|sent| sent.starts_with("Porcelain")), "{sent:?}");
    assert_eq!(ended.json["status"] == "done", sent.len() == 1, "{}", ended.json);
}

#[test]
fn a_warning_that_stands_in_the_way_is_quoted() {
    let warning = "says \"Firings over 30 hours go to the large kiln.\"";
    run("", &["fill: { Hours: 45 }", "click: Save"]).0.is("unverified", warning);
    run("", &["fill: { Hours: 45 }", "click: Save\ncheck:", "see: was saved"]).0.is("failed", warning);
}

#[test]
fn a_message_box_is_the_outcome_of_about_but_not_of_a_deed() {
    run("", &["click: Delete"]).0.is("unverified", "still warm");
    run("", &["click: About"]).0.is("done", "");
}
