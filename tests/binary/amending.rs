//! Orders about a part of a record, which must leave the rest of it alone.

use crate::rig::{Ended, Home, Site, dressed};

const LIST: &str = "<h1>Boats</h1><table cellpadding=10 style='text-align: left'><tr><th>Name<th>Owner<th>Berths\
    <tr><td><a href=/skua>Skua</a><td>Ada Quill<td>4<tr><td><a href=/tern>Tern</a><td>Bo Tran<td>2\
    <tr><td><a href=/fulmar>Fulmar</a><td>Ada Quill<td>6</table>";
const SKUA: &str = "<h1>Skua</h1><table cellpadding=6 style='text-align: left'><tr><th>Owner<td>Ada Quill<tr><th>Berths<td>4\
    <tr><th>Notes<td>Two anchors aboard.</table><p><a href=/edit>Edit</a> <a href=/delete>Delete</a>";
const FORM: &str = "<h1>Edit Skua</h1><form method=post><p><label>Tags<br><input name=tags value=wooden></label>\
    <p><label>Notes<br><textarea name=notes rows=5 cols=40>Two anchors aboard.</textarea></label><p><button>Save</button></form>";

fn run(task: &str) -> (Ended, Vec<String>) {
    let site = Site::answering(|path, posted| match (path, posted) {
        (_, Some(_)) => dressed("The boat was changed successfully."),
        ("/", _) => dressed(LIST),
        ("/edit", _) => dressed(FORM),
        ("/delete", _) => {
            dressed("<p>Are you sure?<form method=post><button name=deed value=delete>Delete</button></form>")
        }
        _ => dressed(SKUA),
    });
    (Home::new().run(task, &site, &[]), site.posts())
}

#[test]
fn what_is_added_to_a_field_follows_its_text() {
    let (ended, posts) = run("Add \"New sails\" to the notes of Skua");
    ended.is("done", "");
    assert_eq!(posts, ["tags=wooden&notes=Two+anchors+aboard.%0D%0ANew+sails"]);
    assert_eq!(
        run("Open Skua, click Edit, add \"racer\" to the Tags field and save").1,
        ["tags=wooden%2C+racer&notes=Two+anchors+aboard."]
    );
}

#[test]
fn one_word_of_a_field_is_changed_in_its_place() {
    let (ended, posts) = run("In the notes for Skua, change Two to Three");
    ended.is("done", "");
    assert_eq!(posts, ["tags=wooden&notes=Three+anchors+aboard."]);
}

#[test]
fn a_record_is_not_deleted_to_remove_one_of_its_values() {
    let (ended, posts) = run("Delete the owner of Skua");
    ended.is("failed", "");
    assert_eq!(posts, [""; 0]);
    assert_eq!(run("Remove Skua").1, ["deed=delete"]);
}

#[test]
fn one_row_does_not_answer_for_all_of_an_owner_s() {
    run("How many boats does Ada Quill have?").0.is("failed", "");
    run("Tell me the berths of Ada Quill").0.is("failed", "");
    run("Tell me the berths of Bo Tran").0.is("done", "\"2\"");
}
