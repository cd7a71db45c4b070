//! Menus, toolbars and items, in a real program.

use crate::desk::{Desk, Program};
use crate::rig::Ended;

const STUDIO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/studio.py");

/// Also gives the commands that the program carried out.
fn run(words: &str) -> (Ended, Vec<String>) {
    let (desk, program) = (Desk::new(), Program::new());
    let ended = desk.json(&["run", words, "--launch", &program.command_of(STUDIO)]);
    (ended, program.logged("did"))
}

#[track_caller]
fn does(words: &str, command: &str) {
    let (ended, did) = run(words);
    ended.is("done", "");
    assert_eq!(did, [command]);
}

#[test]
fn a_menu_s_path_is_walked_however_it_is_given() {
    does("Choose Tools > Language > Welsh", "Welsh");
    does("Click Picas (Tools menu, Ruler Units)", "Picas");
}

#[test]
fn a_command_that_no_menu_has_sets_nothing_off() {
    let (ended, did) = run("Click Donate");
    ended.is("failed", "Donate");
    assert_eq!(did, [""; 0]);
}

#[test]
fn tooltips_tell_like_icons_apart() {
    does("Click the Search icon in the toolbar", "Search");
    does("Click the Zoom icon in the toolbar", "Zoom");
}

#[test]
fn a_file_is_taken_from_the_folder_that_the_task_speaks_of() {
    does(
        "The Drafts folder has a file called \"cover.odt\". Right-click it and choose Duplicate.",
        "Duplicate Drafts/cover.odt",
    );
}

#[test]
fn a_folder_that_stays_shut_leaves_its_file_s_namesake_alone() {
    let (ended, did) =
        run("The Finals folder has a file called \"cover.odt\". Right-click it and choose Duplicate.");
    ended.is("failed", "nothing opened");
    assert_eq!(did, [""; 0]);
}

#[test]
fn what_was_typed_into_a_dialog_and_never_added_is_no_success() {
    let (ended, did) = run("Choose Edit > Preferences, set Author to Bo and close the dialog");
    ended.is("unverified", "button \"Add\" not pressed");
    assert_eq!(did, ["Preferences"]);
}

#[test]
fn a_double_click_that_only_selects_is_no_success() {
    run("Double-click the Drafts folder").0.is("done", "Drafts");
    let (ended, _) = run("Double-click the Finals folder");
    assert!(ended.is("unverified", "").progress.contains("nothing opened"), "{}", ended.progress);
}

#[test]
fn a_table_of_properties_is_edited_in_the_cell_beside_the_name() {
    let (desk, program) = (Desk::new(), Program::new());
    let task = desk.task(&["fill: { Painter: Noor Aziz }", "press: Enter"]);
    desk.json(&["run", &task, "--launch", &(program.command_of(STUDIO) + " --properties")]).is("done", "");
    assert_eq!(program.logged("did"), ["Painter Noor Aziz"]);
}

#[test]
fn exploring_takes_a_menu_s_line_for_one_control_whatever_shortcut_it_shows() {
    let (desk, program) = (Desk::new(), Program::new());
    let (command, out) = (program.command_of(STUDIO) + " --shortcuts", desk.home.0.path().join("tasks"));
    let explored =
        desk.json(&["explore", "--launch", &command, "--out", out.to_str().unwrap(), "--depth", "2"]);
    let mut did = program.logged("did");
    did.sort();
    assert_eq!(did, ["Outline", "Statistics"], "{}", explored.json);
    assert!(!explored.json["tasks"].to_string().contains("ctrl"), "{}", explored.json);
}

#[test]
fn a_rule_against_a_menu_s_entry_covers_the_shortcut_beside_it() {
    let (desk, program) = (Desk::new(), Program::new());
    let policy = desk.home.file("policy.yaml", "otherwise: allow\nrules:\n  - deny: { target: Save }");
    let task = desk.task(&["click: File", "click: Ctrl+S"]);
    let command = program.command_of(STUDIO) + " --shortcuts";
    desk.json(&["run", &task, "--launch", &command, "--policy", &policy]).is("blocked", "Rule 1");
    assert!(program.logged("did").is_empty());
}
