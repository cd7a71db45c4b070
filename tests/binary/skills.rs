use crate::rig::{Home, Site, dressed};

fn table(names: &[&str]) -> String {
    let row =
        |name: &&str| format!("<tr><td>{name}<td>Open<td><button name=close value='{name}'>Close</button>");
    format!(
        "<form method=post><table cellpadding=8><tr><th>Caller<th>State<th>{}</table></form>",
        names.iter().map(row).collect::<String>()
    )
}

#[test]
fn a_row_s_button_is_tied_to_its_record() {
    let site =
        Site::new(&table(&["Ann Leeson", "Ann Lee Jones", "Ann Lee", "Bo Tran"]), "The call was updated.");
    Home::new().run("Click Close next to Ann Lee", &site, &[]).is("done", "updated");
    assert_eq!(site.posts(), ["close=Ann+Lee"]);
}

#[test]
fn a_namesake_never_stands_in_for_a_missing_record() {
    let site = Site::new(&table(&["Ann Leeson", "Ann Lee Jones", "Bo Tran"]), "");
    Home::new().run("Click Close next to Ann Lee", &site, &[]).is("failed", "Ann Leeson");
    assert!(site.posts().is_empty());
}

#[test]
fn a_search_ends_where_the_wheel_only_swaps_two_screens() {
    let page = "<p id=one>Harbour dues<br>Tide tables</p><p id=other hidden>Fuel prices<br>Winter storage</p>\
        <script>onwheel = () => [one, other].forEach(it => it.hidden = !it.hidden)</script>";
    Home::new().run("Click Donate", &Site::new(page, ""), &["--max-steps", "30"]).is("failed", "Donate");
}

#[test]
fn a_flat_button_of_the_very_name_beats_a_plain_one_that_is_only_like_it() {
    let page = "<form method=post><p><label>Boat <input name=boat></label>\
        <p><button name=go value=now style='all: unset'>Send</button><p><button name=go value=later>Submit later</button></form>";
    let (site, home) = (Site::new(page, "Thank you."), Home::new());
    home.run(&home.file("task.yaml", "do: [fill: { Boat: Skua }, submit: Send]"), &site, &[]).is("done", "");
    assert_eq!(site.posts(), ["boat=Skua&go=now"]);
}

#[test]
fn a_long_form_is_filled_as_each_control_needs() {
    let page = "<form method=post>\
        <p><label>Name <input name=name value='Old name'></label>\
        <p><label>Start <input name=start type=date></label>\
        <p><label>Room <select name=room><option>Attic<option>Study annex<option>Study</select></label>\
        <p><label><input name=late type=checkbox checked> Late arrival</label>\
        <p><label><input name=cot type=checkbox checked> Cot needed</label>\
        <div style='height: 1100px'></div><button>Save</button></form>";
    let site = Site::new(page, "Your booking was saved.");
    let task = "1. Set Name to \"Zoë 你好\"\n2. Set Start to 3 April 2027\n3. Choose Study as the room\n\
        4. Tick Late arrival and untick Cot needed\n5. Save";
    Home::new().run(task, &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["name=Zo%C3%AB+%E4%BD%A0%E5%A5%BD&start=2027-04-03&room=Study&late=on"]);
}

#[test]
fn a_noted_value_is_used_later() {
    let page = "<p>Your booking code is QX-4471.</p><form method=post><label>Reference <input name=ref></label> <button>Send</button></form>";
    let site = Site::new(page, "Thank you.");
    Home::new()
        .run("Note the booking code, type it into Reference and click Send", &site, &[])
        .is("done", "");
    assert_eq!(site.posts(), ["ref=QX-4471"]);
}

#[test]
fn a_list_is_paged_until_the_record_shows() {
    let home = Home::new();
    let task = home
        .file("task.yaml", "do:\n  - click: Members\n  - read: { name: Phone, record: Noor Thackeray }\n");
    assert_eq!(home.json(&["demo", &task]).is("done", "").json["answer"], "555-0179");
}

#[test]
fn a_menu_that_opens_on_pointing_is_walked() {
    let page = "<style>li > ul { display: none } li:hover > ul { display: block } li { list-style: none; padding: 6px; width: 200px }</style>\
        <form method=post><ul><li>Share<ul><li><a href=# onclick='document.forms[0].submit()'>By post</a></ul></ul></form>";
    let site = Site::new(page, "It was sent.");
    Home::new().run("Choose Share > By post", &site, &[]).is("done", "sent");
    assert_eq!(site.posts().len(), 1);
}

#[test]
fn a_search_for_the_button_does_not_leave_the_form_that_it_is_to_send() {
    let row = |name: &str| {
        format!("<tr><td><a href=/one>{name}</a><td>Oak<td><input type=checkbox name=lent value='{name}'>")
    };
    let rows: String = ["Long oar", "Short oar", "Boat hook"].map(row).concat();
    let list = format!(
        "<form method=post><table cellpadding=8><tr><th>Item<th>Wood<th>Lent{rows}</table><p>Three items<p>Kept in the shed\
        <div style='height: 900px'></div><button>Save</button></form>"
    );
    let site = Site::answering(move |path, posted| match (path, posted) {
        (_, Some(_)) => dressed("It was saved."),
        ("/one", _) => dressed("<h1>Short oar</h1><form method=post><button>Save</button></form>"),
        _ => dressed(&list),
    });
    let home = Home::new();
    let steps = "do:\n  - find: Short oar\n  - tick: { name: Lent, record: Short oar }\n  - click: Save\n";
    home.run(&home.file("task.yaml", steps), &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["lent=Short+oar"]);
}

#[test]
fn a_name_is_found_where_a_search_has_marked_its_words() {
    let hit = |id, name: &str| {
        format!(
            "<p><a href=/{id}>Job {id}: <mark style='color: #000'>{}</a>",
            name.replace(' ', "</mark> <mark>")
        )
    };
    let list = format!("<h1>Results</h1>{}{}", hit(7, "Paint the gate"), hit(8, "Paint the shed"));
    let site = Site::answering(move |path, _| {
        dressed(if path == "/8" { "<h1>Job 8</h1><p>Painter: Bo Tran" } else { &list })
    });
    let home = Home::new();
    let task = home.file("task.yaml", "do: [open: Paint the shed]\ncheck: [see: Bo Tran]");
    home.run(&task, &site, &[]).is("done", "");
}

#[test]
fn a_phone_number_is_read_under_phone_and_not_under_number() {
    let page = "<table cellpadding=10 style='text-align: left'><tr><th>Number<th>Name<th>Phone\
        <tr><td>1041<td>Ann Lee<td>555-0142<tr><td>1042<td>Bo Tran<td>555-0177</table>";
    let (site, home) = (Site::new(page, ""), Home::new());
    let ended = home.run("Find Bo Tran and tell me their phone number", &site, &[]);
    assert_eq!(ended.is("done", "").json["answer"], "555-0177");
}
