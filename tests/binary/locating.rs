//! Targets that words describe by their purpose, small ones on large screens, and scoring a folder.

use serde_json::json;

use crate::rig::{Home, Site};

/// Each part is its box, its tag and its content. Gives the screenshot's path.
fn picture(home: &Home, viewport: &str, parts: &[([i64; 4], &str, &str)]) -> String {
    let placed = |([left, top, right, bottom], tag, content): &([i64; 4], &str, &str)| {
        let (name, width, height) = (tag.split(' ').next().unwrap(), right - left, bottom - top);
        let style = format!(
            "position: fixed; box-sizing: border-box; left: {left}px; top: {top}px; width: {width}px; height: {height}px"
        );
        format!("<{tag} style='{style}'>{content}</{name}>")
    };
    let site = Site::new(&parts.iter().map(placed).collect::<String>(), "");
    let ended = home.run("Wait 1 second", &site, &["--viewport", viewport]);
    ended.run_dir().join("images").join(&ended.trajectory().steps[0].image).to_str().unwrap().to_owned()
}

#[track_caller]
fn points_into(home: &Home, picture: &str, words: &str, wanted: Option<[i64; 4]>) {
    let found = home.json(&["locate", picture, words]).json;
    let point = found["point"][0].as_i64().zip(found["point"][1].as_i64());
    let is_right = match (point, wanted) {
        (Some((x, y)), Some([left, top, right, bottom])) => {
            (left..right).contains(&x) && (top..bottom).contains(&y)
        }
        (point, wanted) => point.is_none() && wanted.is_none(),
    };
    assert!(is_right, "{words}: {found}");
}

const ADDRESS: [i64; 4] = [150, 50, 850, 82];
const QUERY: [i64; 4] = [100, 140, 640, 178];
const RESULTS: [[i64; 4]; 2] = [[100, 250, 600, 280], [100, 360, 600, 390]];

fn results_in_a_browser(home: &Home) -> String {
    let parts = [
        ([20, 10, 300, 30], "div", "Ferries and tides"),
        (ADDRESS, "input value=https://finder.example.test/q", ""),
        (QUERY, "input value='harbour times'", ""),
        ([650, 140, 750, 178], "button", "Search"),
        (RESULTS[0], "a href=one", "<big><big>Opening times of the old harbour</big></big>"),
        ([100, 284, 700, 304], "div", "The gates open two hours before high water."),
        (RESULTS[1], "a href=two", "<big><big>Where to moor for a single night</big></big>"),
    ];
    picture(home, "1024x768", &parts)
}

#[test]
fn things_are_found_by_their_purpose_and_nothing_is_pointed_at_without_a_reason() {
    let home = Home::new();
    let picture = results_in_a_browser(&home);
    for (words, wanted) in [
        ("Click the address bar", Some(ADDRESS)),
        ("Go to www.example.org", Some(ADDRESS)),
        ("Type \"night ferry\" into the search box", Some(QUERY)),
        ("Click the search button", Some([650, 140, 750, 178])),
        ("Open the first search result", Some(RESULTS[0])),
        ("Click the second result", Some(RESULTS[1])),
        ("Click the \"Book now\" button", None),
        ("Click the link", None),
        ("Right-click on an empty space", Some([0, 400, 1024, 768])),
        ("Work out the mean fare of the night boats for the next search", None),
    ] {
        points_into(&home, &picture, words, wanted);
    }
}

#[test]
fn a_keypad_s_keys_answer_to_their_digits_and_the_names_of_their_signs() {
    let (home, captions) = (Home::new(), "7 8 9 + 4 5 6 % 1 2 3 0".split(' '));
    let place = |at: i64| [100 + at % 4 * 70, 200 + at / 4 * 56, 164 + at % 4 * 70, 250 + at / 4 * 56];
    let captions = Vec::from_iter(captions.map(|it| format!("<big><big>{it}</big></big>")));
    let keys =
        Vec::from_iter(captions.iter().zip(0..).map(|(caption, at)| (place(at), "button", caption.as_str())));
    let picture = picture(&home, "800x600", &keys);
    points_into(&home, &picture, "Type 6", Some(place(6)));
    points_into(&home, &picture, "Click the plus button", Some(place(3)));
}

#[test]
fn a_small_target_on_a_4k_screen_is_found_by_a_closer_look() {
    let home = Home::new();
    let place = |at: i64| [3100, 1700 + 13 * at, 3170, 1713 + 13 * at];
    let captions =
        ["Feather", "Refine edge", "Invert mask"].map(|it| format!("<div style='font-size: 9px'>{it}</div>"));
    let parts =
        Vec::from_iter(captions.iter().zip(0..).map(|(caption, at)| (place(at), "div", caption.as_str())));
    let picture = picture(&home, "3840x2160", &parts);
    let first_look = home.json(&["see", &picture]).json;
    assert!(
        first_look["elements"].as_array().unwrap().iter().all(|it| it["text"] != "Refine edge"),
        "{first_look}"
    );
    points_into(&home, &picture, "Click Refine edge", Some(place(1)));
}

#[test]
fn a_folder_is_scored_in_either_of_screenspot_s_ways_to_give_a_box() {
    let (home, folder) = (Home::new(), Home::new());
    std::fs::create_dir(folder.0.path().join("images")).unwrap();
    std::fs::copy(results_in_a_browser(&home), folder.0.path().join("images/a.png")).unwrap();
    let score = || home.json(&["locate", folder.0.path().to_str().unwrap()]);
    score().is("error", "no annotations");

    let row = |words: &str, bbox: [f32; 4], sort: &str| json!({ "img_filename": "a.png", "instruction": words, "bbox": bbox, sort: "text" });
    let (sized, cornered) = ([650.0, 140.0, 100.0, 38.0], [650.0, 140.0, 750.0, 178.0]);
    let rows = ["Click the Search button", "Click the address bar", "Click \"Book now\""]
        .map(|words| row(words, sized, "data_type"));
    folder.file("web.json", json!(rows).to_string());
    folder.file("pro.json", json!([row("Click the Search button", cornered, "ui_type")]).to_string());
    folder.file("about.json", "{}");
    let groups = json!({ "pro text": { "hits": 1, "wrong": 0, "of": 1 }, "web text": { "hits": 1, "wrong": 1, "of": 3 } });
    let scored = score().json;
    assert_eq!((&scored["groups"], &scored["hits"]), (&groups, &json!(2)));

    let outside = row("Save", sized, "data_type").to_string().replace("a.png", "../images/a.png");
    for (faulty, fault) in [
        (json!([row("Save", [0.1, 0.1, 0.2, 0.2], "data_type")]).to_string(), "not in pixels"),
        (json!([row("Save", sized, "sort")]).to_string(), "neither"),
        (format!("[{outside}]"), "is not in the folder"),
        ("[{}]".to_owned(), "missing field"),
    ] {
        folder.file("web.json", faulty);
        score().is("error", fault);
    }
}
