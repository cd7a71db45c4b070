//! `run --rows`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::rig::{Home, Running, Site, dressed, wait_for};
use crate::shop::counts;

const FORM: &str = "<form method=post><p><label>Name <input name=n></label><p><label>Code <input name=c></label><p><button>Save</button></form>";
const TASK: &str =
    "do: [fill: { Name: '{full_name}', Code: '{code}' }, click: Save]\nextract: { ticket: the ticket }";

#[test]
fn a_second_call_does_only_the_rows_that_are_not_done() {
    let (home, is_open) = (Home::new(), Arc::new(AtomicBool::new(false)));
    let takes_bo = is_open.clone();
    let site = Site::answering(move |_, posted| match posted {
        Some(form) if form.contains("Bo") && !takes_bo.load(Ordering::SeqCst) => {
            dressed("<p style='color: red'>Error: this name is not allowed")
        }
        Some(_) => dressed("<p>The entry was saved.<p>Ticket: =1+1"),
        None => dressed(FORM),
    });
    let rows = home.file("rows.csv", b"Entries;;\r\nFull name;Code;Note\r\nZo\xeb;007;@x\r\n;;\r\nBo;8;\r\n");
    let task = home.file("t.yaml", TASK);
    let first = home.run(&task, &site, &["--rows", &rows]);
    first.is("failed", "1 of 2 rows are done");
    let results = || std::fs::read_to_string(first.json["results"].as_str().unwrap()).unwrap();
    assert!(
        results().contains(r#""Zoë";"'007";"'@x";"done";"'=1+1";"#)
            && results().contains(r#""Bo";"8";"";"failed""#),
        "{}",
        results()
    );

    is_open.store(true, Ordering::SeqCst);
    home.file("rows.csv", "code,full_name\n8,Bo\n007,Zoë\n");
    assert_eq!(
        counts(home.run(&task, &site, &["--rows", &rows]).is("done", ""), ["done", "skipped"]),
        [2, 1]
    );
    assert_eq!(site.posts(), ["n=Zo%C3%AB&c=007", "n=Bo&c=8", "n=Bo&c=8"]);
    assert_eq!(results().matches(r#""done""#).count(), 2);

    home.file("rows.csv", "full_name\nCy\n");
    home.run(&task, &site, &["--rows", &rows]).is("error", "`code` is not set");
}

#[test]
fn a_row_that_was_killed_after_saving_is_not_saved_again() {
    let (home, site) = (Home::new(), Site::new(FORM, "The entry was saved."));
    let task = home.file("t.yaml", "do:\n  - Type {name} into Name\n  - Type the password {word} into Code\n  - click: Save\n  - wait: { seconds: 4 }");
    let rows = home.file("rows.csv", "name,word\nAda,tide-and-time\n");
    let arguments = ["run", &task, "--url", &site.url, "--rows", &rows];
    let running = Running::start(home.command(&arguments));
    wait_for("the saving", || site.posts().pop());
    drop(running);
    let again = home.json(&arguments);
    assert!(again.progress.contains("wait") && site.posts() == ["n=Ada&c=tide-and-time"], "{again:?}");
    std::fs::remove_file(rows).unwrap();
    home.holds_nowhere("tide-and-time");
}

#[test]
fn a_list_that_was_read_is_in_the_results() {
    let table = "<table cellpadding=8><tr><th>Boat<th>Seats<tr><td>Heron<td>4<tr><td>Tern<td>2<tr><td>Swift<td>8</table>";
    let (home, site) = (Home::new(), Site::new(table, ""));
    let task = home.file("t.yaml", "do: [read: { name: '{column}', every: true }]");
    let ended = home.run(&task, &site, &["--rows", &home.file("rows.csv", "column\nBoat\n")]);
    let results = std::fs::read_to_string(ended.is("done", "").json["results"].as_str().unwrap()).unwrap();
    assert!(results.contains("\"Heron\nTern\nSwift\""), "{results}");
}

#[test]
fn a_misspelt_heading_is_refused_and_a_default_beside_an_unused_column_is_told_of() {
    let home = Home::new();
    let task = home.file("t.yaml", "vars: { plan: Life }\ndo: [fill: { Name: '{name}', Plan: '{plan}' }]");
    let preview = |heading: &str, more: &[&str]| {
        let rows = home.file("rows.csv", format!("Name,{heading}\nAda,Annual\nBo,Student\n"));
        home.json(&[&["run", &task, "--rows", &rows, "--dry-run"], more].concat())
    };
    preview("Plna", &[]).is("error", "--var plan=");
    assert_eq!(preview("Tariff", &[]).progress.matches("no column for `plan`").count(), 1);
    for meant in [preview("Plan", &[]), preview("Plna", &["--var", "plan=Life"])] {
        assert!(meant.json["rows"].is_array() && !meant.progress.contains("no column"), "{meant:?}");
    }
}
