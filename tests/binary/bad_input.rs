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

#[test]
fn a_misspelt_variable_is_refused_and_another_unknown_one_is_warned_of() {
    let home = Home::new();
    let task = home.file("task.yaml", "vars: { who: Ada }\ndraw: { town: [York] }\ndo: [click: '{who}']");
    let preview = |task: &str, given: &str| home.json(&["run", task, "--dry-run", "--var", given]);
    preview(&task, "woh=Bo").is("error", "no variable `woh`. The nearest is `who`");
    preview(&task, "Town=Hull").is("error", "The nearest is `town`");
    let warned = preview(&task, "colour=red");
    assert!(warned.code == Some(0) && warned.progress.contains("`colour`, so it is not used"), "{warned:?}");

    let reading = "vars: { who: Ada }\ndo: [click: Save]\ncheck: [run: './has.sh $WHO ${whom:-x}']";
    let reading = home.file("reading.yaml", format!("{reading}\nvalidate: [page: 'vars.whoa']"));
    for known in ["who=Bo", "WHO=Bo", "whom=Bo", "whoa=Bo"] {
        let ended = preview(&reading, known);
        assert!(ended.code == Some(0) && !ended.progress.contains("warning"), "{ended:?}");
    }
    assert!(preview(&reading, "colour=red").progress.contains("only commands and validators get it"));

    // --profile stops a collection just after its variables have passed.
    let out = home.0.path().join("out").display().to_string();
    let collect = |given: &str| {
        home.json(&["collect", &task, &reading, "--out", &out, "--profile", &out, "--var", given])
    };
    collect("woh=Bo").is("error", "No task has a variable `woh`");
    assert!(!collect("whom=Bo").is("error", "--profile").progress.contains("warning"));
}

#[cfg(unix)]
#[test]
fn a_server_that_setup_fails_to_start_is_explained_by_what_it_wrote() {
    let home = Home::new();
    let run = |setup: &str, seconds: &str| {
        let task = format!(
            "url: http://127.0.0.1:{{rollout_port}}/\nsecrets: {{ word: WORD }}\ndo: [click: Save]\nsetup:\n  - {setup}"
        );
        let mut command = home.command(&["run", &home.file("task.yaml", task), "--timeout", seconds]);
        Ended::from(command.env("WORD", "high tide").output().unwrap())
    };
    run("./srve.sh $rollout_port &", "60").is("error", "did not start. sh: ");
    run("(sleep 0.2; echo no database for $WORD >&2) &", "2").is("error", "wrote: no database for {word}");

    let closed = Site::new("", "").url;
    let task = home.file("fixed.yaml", "setup: ['./srve.sh &']\ndo: [click: Save]\ncheck: [see: Saved]");
    let ended = home.json(&["run", &task, "--url", &closed]);
    assert!(ended.is("error", &closed).progress.contains("`./srve.sh &` did not start"), "{ended:?}");
    let out = home.0.path().join("out").display().to_string();
    home.json(&["collect", &task, "--url", &closed, "--out", &out]).is("error", "did not start");
}

#[test]
fn a_misused_command_line_is_told_its_mend() {
    let home = Home::new();
    for (arguments, mend) in [
        (&["run", "Click Save", "--headless"][..], "headless already"),
        (&["run", "Click Save", "--ulr", "x"], "exists: '--url'"),
        (&["run", "Click", "Save"], "put quotes around"),
        (&["run", "Click Save", "--var", "who=Bo", "Tran"], "put quotes around"),
        (&["run", "Click Save", "--var", "who", "Bo"], "'--var NAME=VALUE'"),
        (&["run", "Click Save", "--secret", "word", "WORD"], "'--secret NAME=ENV_VAR'"),
        (&["report", "no-such-collection"], "There is no folder no-such-collection"),
    ] {
        let ended = home.json(arguments);
        assert!(!ended.is("error", mend).json.to_string().contains("run --headed"), "{ended:?}");
    }
}
