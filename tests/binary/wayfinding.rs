//! Tasks that leave a part of their route unsaid.

use crate::rig::{Home, Site, dressed};

const BAR: &str = "<p><a href=/>Home</a> &emsp; <a href=/news>News</a> &emsp; <a href=/admin>Administration</a> &emsp; \
    <a href=/tools>Tools</a> &emsp; <a href=/leave>Log out</a> &emsp; <a href=/reset>Reset moorings</a></p>";

/// Also gives the paths that were asked for.
fn harbour(admin: &'static str) -> (Site, impl Fn() -> Vec<String>) {
    let visited = std::sync::Arc::new(std::sync::Mutex::new(Vec::new()));
    let log = visited.clone();
    let site = Site::answering(move |path, posted| {
        log.lock().unwrap().push(path.to_owned());
        dressed(&match path {
            _ if posted.is_some() => "The fee was saved.".to_owned(),
            "/admin" => format!("{BAR}<h2>Administration</h2>{admin}"),
            "/tools" => format!("{BAR}<h2>Tools</h2><p><a href=/fees>Mooring fees</a>"),
            "/fees" => "<form method=post><p><label>Night rate <input name=rate></label><p><button>Save</button></form>".to_owned(),
            _ => format!("{BAR}<p>The harbour is open."),
        })
    });
    (site, move || visited.lock().unwrap().clone())
}

#[test]
fn a_page_is_found_behind_the_likely_links_and_no_deed_is_tried() {
    let ((site, visited), home) = (harbour("<p>Nothing here yet."), Home::new());
    let task = home.file("task.yaml", "do: [click: Mooring fees, fill: { Night rate: 18 }, submit: Save]");
    home.run(&task, &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["rate=18"]);
    assert!(
        visited().contains(&"/admin".into())
            && !visited().iter().any(|path| path == "/leave" || path == "/reset")
    );
}

#[test]
fn a_link_that_posts_a_form_sends_nothing_while_the_way_is_sought() {
    let posts = "<form method=post id=f></form><p><a href='javascript:f.requestSubmit()'>Settings</a>";
    let ((site, _), home) = (harbour(posts), Home::new());
    let ended = home.run(&home.file("task.yaml", "do: [click: Tide table]"), &site, &[]);
    assert!(ended.progress.contains("Settings") && site.posts().is_empty(), "{}", ended.progress);
    ended.is("failed", "Tide table");
}

#[test]
fn an_icon_is_known_by_its_tooltip() {
    let icon = |title: &str, glyph: &str| {
        format!(
            "<button name=do value='{title}' title='{title}' style='font-size: 20px; width: 44px; height: 40px'>{glyph}</button> "
        )
    };
    let page = format!(
        "<h2>Boat Skua</h2><form method=post>{}{}</form>",
        icon("Launch", "◆"),
        icon("Haul out", "●")
    );
    let (site, home) = (Site::new(&page, "It was saved."), Home::new());
    home.run(&home.file("task.yaml", "do: [click: Haul out]"), &site, &[]).is("done", "saved");
    assert_eq!(site.posts(), ["do=Haul+out"]);
}

#[test]
fn a_row_whose_control_is_missing_is_not_given_that_of_a_later_row() {
    let row = |(at, name): (usize, &str)| {
        let button = if at % 3 == 0 {
            format!("<button name=renew value={name}>Renew</button>")
        } else {
            String::new()
        };
        format!("<tr style='height: 34px'><td>{name}<td>Berth {at}<td>{button}")
    };
    let rows: String = ["Auk", "Tern", "Skua", "Gull", "Puffin", "Petrel", "Eider"]
        .into_iter()
        .enumerate()
        .map(row)
        .collect();
    let (site, home) = (
        Site::new(
            &format!(
                "<form method=post><table width=500><tr><td><b>Boat<td><b>Place<td>{rows}</table></form>"
            ),
            "Saved.",
        ),
        Home::new(),
    );
    home.run(&home.file("task.yaml", "do: [click: { name: Renew, record: Skua }]"), &site, &[])
        .is("failed", "");
    assert!(site.posts().is_empty());
}

#[test]
fn cookies_are_refused_before_their_banner_takes_a_click() {
    let page = "<form method=post><p><label>Boat <input name=boat></label><input type=hidden name=cookies id=c><p><button>Save</button></form>\
        <div id=b style='position: fixed; inset: 0; padding-top: 500px'><div style='background: #eee; padding: 20px'>\
        <p>We use cookies to measure how this site is used.</p><button onclick='c.value=`all`; b.remove()'>Accept all</button> \
        <button onclick='c.value=`none`; b.remove()'>Reject all</button></div></div>";
    let (site, home) = (Site::new(page, "It was saved."), Home::new());
    home.run(&home.file("task.yaml", "do: [fill: { Boat: Skua }, submit: Save]"), &site, &[])
        .is("done", "saved");
    assert_eq!(site.posts(), ["boat=Skua&cookies=none"]);
}

#[test]
fn a_pager_is_known_without_the_present_page_s_number() {
    let site = Site::answering(|path, _| match path {
        "/" => dressed(
            "<h1>Boats</h1><p><a href=tern>Tern</a><p><a href=2>2</a> &nbsp; <a href=3>3</a> &nbsp; 40 boats",
        ),
        "/2" => dressed("<h1>Boats</h1><p><a href=skua>Skua</a>"),
        _ => dressed("<h1>Skua</h1><p>A sloop of nine metres, which lies at Oban."),
    });
    let home = Home::new();
    home.run(&home.file("task.yaml", "do: [open: Skua]"), &site, &[]).is("done", "");
}
