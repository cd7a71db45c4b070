//! `record --video`, with a video made by ffmpeg and the stand-in for a model.

use std::process::Command;

use serde_json::json;

use crate::rig::{Ended, Home, Site};
use crate::stand_in::{Model, click, fill, pictures, plan};

const FORM: &str =
    "<form method=post><p><label>Holder <input name=holder></label><p><button>Save</button></form>";

/// A red, a green and a blue screen, with a flash of white after the first and a pointer that crosses them all.
fn video(home: &Home) -> String {
    let file = home.0.path().join("how to: a video.mkv").display().to_string();
    let screen = |(colour, seconds)| format!("color={colour}:s=1280x720:r=4:d={seconds}[{colour}];");
    let screens = [("red", 3.0), ("white", 0.5), ("lime", 2.0), ("blue", 4.0)].map(screen).concat();
    let graph = screens
        + "[red][white][lime][blue]concat=4[all];color=black:s=8x12[tip];[all][tip]overlay=100*t:80:shortest=1";
    let made = Command::new("ffmpeg")
        .args(["-v", "error", "-filter_complex", &graph, "-c:v", "ffv1", &file])
        .status();
    assert!(made.expect("ffmpeg").success());
    file
}

#[test]
fn the_key_frames_guide_the_model_and_its_steps_become_a_task_file() {
    let (home, site) = (Home::new(), Site::new(FORM, "The locker was saved."));
    let model = Model::saying(&[plan(&[fill("Holder", "Bo Tran"), click("Save")], "done")]);
    let flags = ["--url", &site.url, "--model", "openai:stand-in", "--model-url", &model.0.url];
    let ended = home
        .json(&[&["record", "Give the locker to Bo Tran", "--video", &video(&home)], &flags[..]].concat());
    ended.is("done", "saved");

    let request = &model.0.posts()[0];
    let colour =
        |file: &Vec<u8>| image::load_from_memory(file).unwrap().into_rgb8()[(300, 300)].0.map(|it| it / 128);
    let shown: Vec<[u8; 3]> = pictures(request).iter().map(colour).collect();
    assert_eq!(shown, [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]], "three key frames, and then the page");
    assert!(request.contains("Key frame 3 of 3") && request.contains("Give the locker to Bo Tran"));

    let again = home.json(&["run", ended.json["task_file"].as_str().unwrap(), "--var", "holder=Ann Lee"]);
    assert_eq!(again.is("done", "saved").json["model_calls"], json!(0));
    assert_eq!(site.posts(), ["holder=Bo+Tran", "holder=Ann+Lee"]);
}

#[test]
fn a_video_that_cannot_be_followed_is_an_error_before_anything_opens() {
    let (home, model) = (Home::new(), Model::saying(&[json!({})]));
    let flags = ["--url", &model.0.url, "--model", "openai:stand-in", "--model-url", &model.0.url];
    let follow = |file: &str| home.command(&[&["record", "--video", file], &flags[..]].concat());
    let (text, folder) = (home.file("notes.mp4", "no video"), home.0.path().to_str().unwrap());
    for (file, words) in [("missing.mp4", "missing.mp4"), (folder, "not a file"), (&text, "Invalid data")] {
        Ended::from(follow(file).output().unwrap()).is("error", words);
    }
    Ended::from(follow(&text).env("PATH", folder).output().unwrap()).is("error", "apt install ffmpeg");
    home.json(&["record", "--video", &text, "--url", &model.0.url]).is("error", "--model");
    assert_eq!(home.files().len(), 1, "nothing ran");
}
