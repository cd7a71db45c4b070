//! The verifier decides between like controls, and against all of them.

use handeye::trajectory::Trajectory;

use crate::rig::{Home, Site};

const TWO_FORMS: &str = "<form method=post><h2>Billing address</h2><p>14 Mill Lane</p><button name=edit value=billing>Edit</button></form>\
    <form method=post><h2>Delivery address</h2><p>3 Quay Street</p><button name=edit value=delivery>Edit</button></form>";

#[test]
fn the_right_one_of_two_like_named_controls_is_preferred() {
    let (home, site) = (Home::new(), Site::new(TWO_FORMS, "The address was updated."));
    for place in ["Delivery address", "Billing address"] {
        let ended = home.run(&format!("Click Edit under {place}"), &site, &[]);
        let first = Trajectory::read(ended.is("done", "").run_dir()).unwrap().steps.remove(0);
        let [chosen, twin, ..] = &first.candidates[..] else { panic!("only one candidate") };
        assert_eq!(chosen.summary, twin.summary);
        assert!(chosen.trust > 0.55 && twin.trust < 0.55, "{} and {}", chosen.trust, twin.trust);
    }
    assert_eq!(site.posts(), ["edit=delivery", "edit=billing"]);
}

#[test]
fn every_candidate_is_rejected_when_the_target_is_absent() {
    let (home, site) = (Home::new(), Site::new(TWO_FORMS, ""));
    let ended = home.run("Click the Archive button", &site, &[]);
    ended.is("failed", "Could not find \"Archive\"").is("failed", "button \"Edit\"");
    let last = Trajectory::read(ended.run_dir()).unwrap().steps.pop().unwrap();
    assert!(last.taken.is_none() && last.candidates.len() > 1);
    assert!(site.posts().is_empty());
}

#[test]
fn a_picture_is_seen_and_located_on_and_the_grounder_can_be_swapped() {
    let home = Home::new();
    let run_dir = home.run("Wait 1 second", &Site::new(TWO_FORMS, ""), &[]).run_dir();
    let picture = run_dir.join("images").join(&Trajectory::read(&run_dir).unwrap().steps[0].image);
    let (picture, marked) = (picture.to_str().unwrap(), home.file("marked.png", ""));

    let seen = home.json(&["see", picture, "--out", &marked]).json;
    let street = seen["elements"]
        .as_array()
        .unwrap()
        .iter()
        .find(|element| element["text"] == "3 Quay Street")
        .unwrap();
    assert_ne!(image::open(&marked).unwrap().to_rgb8(), image::open(picture).unwrap().to_rgb8());

    let found = home.json(&["locate", picture, "Click 3 Quay Street"]);
    let y = found.json["point"][1].as_i64().unwrap();
    assert!((street["box"][1].as_i64().unwrap()..street["box"][3].as_i64().unwrap()).contains(&y));
    let absent = home.json(&["locate", picture, "the Archive button"]);
    assert!(absent.code == Some(1) && absent.json["point"].is_null(), "{}", absent.json);

    let swapped =
        home.json(&["locate", picture, "Click 3 Quay Street", "--models", "tests/fixtures/indifferent"]);
    assert!(swapped.json["confidence"].as_f64() < found.json["confidence"].as_f64(), "{}", swapped.json);
}
