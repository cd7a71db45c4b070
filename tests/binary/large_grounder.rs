//! Targets that sight cannot see: a large grounder's points, and the planner's own.

use serde_json::json;

use crate::rig::{Ended, Home, Site};
use crate::stand_in::{Model, pictures, plan};

/// A patch of colour, 16 pixels wide, that no detector takes for a control.
const CHART: &str = "<h1>Chart</h1><form method=post></form>\
    <div onclick='document.forms[0].submit()' style='position: absolute; left: 900px; top: 500px; width: 16px; height: 16px; background: #fafaff'></div>";

/// Points at the patch by its colour, in thousandths, with an error of so many of the picture's pixels.
fn pointing(error: f32) -> Model {
    Model::replying(move |request| {
        let picture = image::load_from_memory(&pictures(request)[0]).unwrap().to_rgb8();
        let patch: Vec<_> = picture
            .enumerate_pixels()
            .filter(|(_, y, pixel)| *y > 150 && pixel.0 == [250, 250, 255])
            .collect();
        let middle = |axis: fn(&(u32, u32, &image::Rgb<u8>)) -> u32| {
            patch.iter().map(axis).sum::<u32>() as f32 / patch.len() as f32
        };
        let (x, y) = (middle(|at| at.0) + error, middle(|at| at.1));
        json!([{ "point_2d": [(1000.0 * x / picture.width() as f32).round(), (1000.0 * y / picture.height() as f32).round()] }])
    })
}

fn run(grounder: &Model, site: &Site) -> Ended {
    let home = Home::new();
    let task = home.file("task.yaml", "do: [click: buoy]");
    home.run(&task, site, &["--grounder", "qwen3-vl:stand-in", "--grounder-url", &grounder.0.url])
}

#[test]
fn a_zoomed_second_look_mends_a_near_miss() {
    let site = Site::new(CHART, "The buoy was marked.");
    // Eleven pixels miss the patch. On a picture enlarged twofold, they do not.
    let grounder = pointing(11.0);
    assert_eq!(run(&grounder, &site).is("done", "marked").json["model_calls"], 2);
    assert!(grounder.0.posts()[0].contains("buoy"));
}

#[test]
fn two_looks_that_disagree_click_nothing() {
    let site = Site::new(CHART, "");
    let guessing = Model::saying(&[json!([{ "point_2d": [709, 635] }]), json!([{ "point_2d": [100, 100] }])]);
    run(&guessing, &site).is("failed", "Could not find \"buoy\"");
    assert!(site.posts().is_empty());
}

#[test]
fn with_no_grounder_the_planner_may_point() {
    let site = Site::new(CHART, "The buoy was marked.");
    let model = Model::replying(|request| {
        let seen = image::load_from_memory(&pictures(request)[0]).unwrap();
        let at = [908 * seen.width() / 1280, 508 * seen.height() / 800];
        plan(&[json!({ "do": "click", "target": "buoy", "at": at })], "done")
    });
    model.plan("Mark the buoy", &site, &[]).0.is("done", "marked");
}
