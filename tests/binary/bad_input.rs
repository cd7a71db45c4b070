use crate::rig::{Ended, Home, Site};

#[test]
fn a_missing_browser_and_a_dead_address_are_errors() {
    let (home, site) = (Home::new(), Site::new("", ""));
    home.run("Click Save", &site, &["--browser", "/no/such/browser"]).is("error", "/no/such/browser");
    let closed = site.url.clone();
    drop(site);
    home.json(&["run", "Click Save", "--url", &closed]).is("error", &closed);
    home.json(&["run", "Click Save"]).is("error", "--url");
}

#[test]
fn a_broken_task_says_where() {
    let home = Home::new();
    let file = home.file("task.yaml", "do:\n  - click: Save\n  - clack: Save\n");
    home.json(&["run", &file, "--dry-run"]).is("error", "line 3");
    home.json(&["run", "Type {nmae} into Name", "--var", "name=Ada", "--dry-run"]).is("error", "nmae");
    home.json(&["run", "missing.yaml"]).is("error", "missing.yaml");
    home.json(&["run", " ", "--dry-run"]).is("error", "no words");
    home.json(&["run", "Click Save", "--viewport", "huge"]).is("error", "1280x800");
}

#[test]
fn a_corrupt_or_enormous_image_is_refused() {
    let home = Home::new();
    let mut png = Vec::new();
    image::GrayImage::new(20_000, 2)
        .write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png)
        .unwrap();
    home.json(&["see", &home.file("wide.png", &png)]).is("error", "20000×2");
    home.json(&["locate", &home.file("cut.png", &png[..20]), "Save"]).is("error", "Cannot read the image");
    home.json(&["report", home.0.path().to_str().unwrap()]).is("error", "trajectory");
}

#[test]
fn a_device_that_cannot_be_had_is_an_error() {
    let foreign = if cfg!(windows) { "coreml" } else { "directml" };
    Home::new().json(&["run", "Click Save", "--dry-run", "--device", foreign]).is("error", "--device");
}

#[test]
fn a_download_with_the_wrong_bytes_is_an_error() {
    let (home, hub) = (Home::new(), Site::new("not a model", ""));
    let library =
        home.json(&["doctor", "--cdp", &hub.url]).json["checks"][1]["detail"].as_str().unwrap().to_owned();
    let mut command = home.command(&["run", "Click Save", "--dry-run"]);
    command.env("HANDEYE_CACHE", home.0.path().join("cache")).env("HF_ENDPOINT", &hub.url);
    command.env("ORT_DYLIB_PATH", library.split_once(", by ").unwrap().1);
    Ended::from(command.output().unwrap()).is("error", "--models");
}
