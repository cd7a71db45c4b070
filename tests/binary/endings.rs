//! `done` needs evidence.

use crate::rig::{Home, Site, dressed};

const FORM: &str =
    "<form method=post><p><label>Town <input name=town></label><p><button>Save</button></form>";
const TASK: &str = "Type Leeds into Town and save";

#[test]
fn a_refused_form_fails_in_the_application_s_words() {
    let site = Site::new(FORM, &format!("<p style='color: #c00'>We cannot deliver to that town.</p>{FORM}"));
    Home::new().run(TASK, &site, &[]).is("failed", "We cannot deliver to that town");
    assert_eq!(site.posts(), ["town=Leeds"]);
}

#[test]
fn a_refusal_that_looks_like_a_link_is_still_one() {
    let site = Site::new(FORM, "<a href=#town style='color: red'>Error: this town is not allowed</a>");
    Home::new().run(TASK, &site, &[]).is("failed", "this town is not allowed");
}

#[test]
fn a_log_in_is_sent_by_its_form_s_button_and_fails_if_the_form_comes_back() {
    let page = "<p style='text-align: right'><button onclick='location.reload()'>Sign In</button><form method=post>\
        <p><label>Username <input name=u></label><p><label>Password <input name=p type=password></label>\
        <p><button>Sign In</button></form>";
    let site = Site::new(page, page);
    Home::new().run("Log in as ada with the password tide-and-time", &site, &[]).is("failed", "log in again");
    assert_eq!(site.posts(), ["u=ada&p=tide-and-time"]);
}

#[test]
fn a_button_that_shows_nothing_is_pressed_once_and_not_believed() {
    let site = Site::new(
        &FORM.replace("<form", "<form onsubmit=\"fetch('/', { method: 'POST' }); return false\""),
        "",
    );
    Home::new().run(TASK, &site, &[]).is("unverified", "nothing changed");
    assert_eq!(site.posts().len(), 1);
}

#[test]
fn a_step_still_to_go_is_not_done() {
    let site = Site::new(FORM, "<h1>Please review your address</h1><p>Leeds</p><button>Confirm</button>");
    Home::new().run(TASK, &site, &[]).is("unverified", "still wants an answer");
}

#[test]
fn a_form_that_was_only_filled_in_is_not_done() {
    let site = Site::new(FORM, "");
    Home::new().run("Type Leeds into Town", &site, &[]).is("unverified", "nothing saved or sent it");
    assert!(site.posts().is_empty());
}

#[test]
fn a_failing_check_overrules_a_message_of_success() {
    let (home, site) = (Home::new(), Site::new(FORM, "Your address was saved."));
    let task = home.file(
        "task.yaml",
        format!("vars: {{ town: Leeds }}\ndo: [{TASK}]\ncheck:\n  - run: test \"$town\" = York\n"),
    );
    home.run(&task, &site, &[]).is("failed", "A check failed");
    home.run(&task, &site, &["--var", "town=York"]).is("done", "checks passed");
}

#[test]
fn a_question_that_the_task_leaves_open_is_not_answered() {
    let site =
        Site::new(&FORM.replace("<form", "<form onsubmit=\"return confirm('Overwrite the old town?')\""), "");
    Home::new().run(TASK, &site, &[]).is("blocked", "Overwrite the old town?");
    assert!(site.posts().is_empty());
}

#[test]
fn a_change_in_another_row_is_no_evidence() {
    let row = |name: &str| {
        format!(
            "<tr><td>{name}<td>Waiting<td><button onclick='other.cells[1].textContent = `Served`'>Serve</button>"
        )
    };
    let rows = ["Ann Lee", "Bo Tran"].map(row).concat() + &row("Cora Marsh").replace("<tr>", "<tr id=other>");
    let site = Site::new(&format!("<table cellpadding=8><tr><th>Guest<th>State<th>{rows}</table>"), "");
    Home::new().run("Click Serve next to Ann Lee", &site, &[]).is("unverified", "only others changed");
    Home::new().run("Click Serve next to Cora Marsh", &site, &[]).is("done", "");
}

#[test]
fn a_check_does_not_pass_on_a_longer_number_or_the_opposite_word() {
    let (home, site) = (Home::new(), Site::new("<p>Order A-1040 has 13 unsaved lines</p>", ""));
    for (text, status) in [
        ("A-104", "failed"),
        ("3 unsaved", "failed"),
        ("saved", "failed"),
        ("A-1040 has 13 unsaved line", "done"),
    ] {
        home.run(&home.file("task.yaml", format!("check: [see: {text}]")), &site, &[]).is(status, "check");
    }
}

#[test]
fn a_figure_that_its_field_changes_afterwards_is_no_success() {
    let weight = "<p><label>Weight <input name=kg value=1 onblur='value = Math.min(value, 30)'></label>";
    let sending = "onsubmit=\"fetch('/', { method: 'POST', body: kg.value }); note.append('The parcel was saved.'); return false\"";
    let site = Site::new(&(FORM.replace("method=post>", &format!("{sending}>{weight}")) + "<p id=note>"), "");
    let run = |task: &str| Home::new().run(task, &site, &[]);
    run("Set Weight to 45, set Town to Leeds and click Save").is("failed", "changed it to 30");
    assert!(site.posts().is_empty());
    run("Set Town to Leeds, set Weight to 45 and click Save").is("unverified", "changed it to 30");
    run("Set Weight to 25, set Town to Leeds and click Save").is("done", "saved");
}

#[test]
fn a_new_record_that_shows_nowhere_afterwards_is_unverified() {
    for (answer, status) in [
        ("<h1>Towns</h1><p>There is room for two at most.", "unverified"),
        ("<h1>Towns</h1><p>York<p>Leeds", "done"),
    ] {
        let site = Site::answering(move |path, posted| {
            crate::rig::dressed(if posted.is_some() {
                answer
            } else if path == "/" {
                "<a href=new>New town</a>"
            } else {
                FORM
            })
        });
        Home::new().run("Click New town, type Leeds into Town and click Save", &site, &[]).is(status, "");
    }
}

#[test]
fn a_deed_is_not_done_by_a_button_for_another() {
    let button = |caption: &str| format!("<p><button onclick=\"location = '?{caption}'\">{caption}</button>");
    for (task, caption) in [("Click Delete", "Edit"), ("Click Approve", "Reject"), ("Click Lock", "Unlock")] {
        let site = Site::new(&format!("<h1>Skua</h1>{}", button(caption)), "");
        Home::new().run(task, &site, &[]).is("failed", "Could not find");
    }
}

#[test]
fn a_caption_with_half_of_the_name_gives_no_answer() {
    let site = Site::new(
        "<h1>Boats</h1><table cellpadding=10><tr><th>Name<th>Engine<th>Sail number\
         <tr><td>Skua<td>Diesel<td>GB-105<tr><td>Tern<td>Petrol<td>GB-212</table>",
        "",
    );
    Home::new().run("Tell me the insurance number of Skua", &site, &[]).is("failed", "Could not find");
    Home::new().run("Tell me the engine power of Skua", &site, &[]).is("failed", "Could not find");
    Home::new().run("Tell me the sail number of Skua", &site, &[]).is("done", "GB-105");
}

#[test]
fn quoted_words_that_no_step_used_and_no_screen_showed_leave_a_doubt() {
    let task = format!("The courier calls it \"Blue Route\". {TASK}");
    let home = Home::new();
    home.run(&task, &Site::new(FORM, "It was saved."), &[]).is("unverified", "speaks of \"Blue Route\"");
    home.run(&task, &Site::new(FORM, "Blue Route was saved."), &[]).is("done", "");
}

#[test]
fn a_record_that_outlives_its_deletion_leaves_a_doubt() {
    const LIST: &str = "<h1>Boats</h1><p><a href=/tern>Tern</a>";
    const SKUA: &str =
        "<h1>Skua</h1><p>A sloop of nine metres.<p><a href=/edit>Edit</a> &emsp; <a href=/delete>Delete</a>";
    for (answer, status) in
        [(format!("<p>Boats afloat stay in the register.{SKUA}"), "unverified"), (LIST.into(), "done")]
    {
        let site = Site::answering(move |path, posted| match (path, posted) {
            (_, Some(_)) => dressed(&answer),
            ("/", _) => dressed(&format!("{LIST}<p><a href=/skua>Skua</a>")),
            ("/delete", _) => {
                dressed("<p>Are you sure?<form method=post><button>Yes, delete</button></form>")
            }
            _ => dressed(SKUA),
        });
        for steps in ["click: Skua, click: Delete", "open: Skua, click: { name: Delete, record: Skua }"] {
            let home = Home::new();
            home.run(&home.file("task.yaml", format!("do: [{steps}, confirm]")), &site, &[]).is(status, "");
        }
    }
}

#[test]
fn a_whole_column_is_no_answer_to_a_question_about_some_of_its_rows() {
    let rows = [("Skua", "Sloop", "Oban"), ("Tern", "Ketch", "Leith"), ("Fulmar", "Sloop", "Wick")]
        .map(|(name, rig, port)| format!("<tr><td>{name}<td>{rig}<td>{port}"));
    let table = format!(
        "<h1>Boats</h1><table cellpadding=10 style='text-align: left'><tr><th>Name<th>Rig<th>Port{}</table>",
        rows.concat()
    );
    let (site, home) = (Site::new(&table, ""), Home::new());
    for (which, word) in
        [("the sloops", "sloops"), ("boats in Oban", "Oban"), ("the insured boats", "insured")]
    {
        home.run(&format!("List the names of all {which}"), &site, &["--no-memory"])
            .is("unverified", &format!("show \"{word}\""));
    }
    for which in ["the boats", "our vessels"] {
        home.run(&format!("List the names of all {which}"), &site, &["--no-memory"]).is("done", "");
    }
}

#[test]
fn a_search_box_s_call_for_suggestions_stores_nothing() {
    const BAR: &str = "<form action=/found><label>Harbour <input name=q oninput=\"fetch('/hints', {method: 'POST', body: value})\"></label> \
        <button>Search</button></form>";
    let site = Site::answering(|path, _| match path {
        "/found" => dressed(&format!("{BAR}<h1>Results</h1><p><a href=/skua>Skua</a>")),
        "/skua" => dressed(&format!("{BAR}<h1>Skua</h1><p>A sloop of nine metres.")),
        _ => dressed(&format!("{BAR}<h1>Welcome</h1>")),
    });
    let home = Home::new();
    let ended = home.run(&home.file("task.yaml", "do: [open: Skua, fill: { Harbour: Leith }]"), &site, &[]);
    assert!(
        ended.progress.contains("type \"Leith\"") && ended.json["status"] != "done",
        "{}",
        ended.progress
    );
}
