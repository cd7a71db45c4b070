use std::fs::File;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::rig::{Ended, Home, Site};

fn configured(home: &Home, settings: &str, arguments: &[&str]) -> Ended {
    Ended::from(
        home.command(arguments).env("HANDEYE_CONFIG", home.file("config.yaml", settings)).output().unwrap(),
    )
}

#[test]
fn the_configuration_gives_defaults_that_flags_overrule() {
    let (home, site) = (
        Home::new(),
        Site::new(
            "<label><input type=checkbox>Offers</label><form method=post><button>Save</button></form>",
            "Saved",
        ),
    );
    home.file("strict.yaml", "otherwise: allow\nrules: [deny: { target: Save }]");
    let settings = "max_steps: 1\nno-memory: true\npolicy: strict.yaml\nviewport: 900x600";
    let run = |more: &[&str]| {
        configured(
            &home,
            settings,
            &[&["run", "Tick Offers and click Save", "--url", &site.url], more].concat(),
        )
    };
    assert_eq!(
        run(&[]).is("limit", "1 steps").is("limit", "in the configuration file").trajectory().steps[0].size,
        [900, 600]
    );
    run(&["--max-steps", "5"]).is("blocked", "policy");
    run(&["--max-steps", "5", "--policy", &home.file("lax.yaml", "otherwise: allow")]).is("done", "Saved");
    assert_eq!(configured(&home, "# Nothing yet", &["memory", "list"]).json["episodes"], json!([]));
}

#[test]
fn a_faulty_configuration_is_refused_with_its_path() {
    let home = Home::new();
    for (settings, fault) in [
        ("max-stesp: 3", "The nearest is `max-steps`"),
        ("url: https://a.test/", "not a setting"),
        ("viewport: huge", "1280x800"),
        ("headed: 3", "true or false"),
        ("model: [a, b]", "multiple times"),
        ("- a list", "line 1"),
        (&"#".repeat(65 << 10), "at most 64 KiB"),
    ] {
        configured(&home, settings, &["memory", "list"]).is("error", fault).is("error", "config.yaml");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let on_a_terminal = |arguments: &str, no_color: &str| {
        let mut script = Command::new("script");
        script
            .args(["-qc", &format!("'{}' {arguments}", env!("CARGO_BIN_EXE_handeye")), "/dev/null"])
            .stdin(Stdio::null());
        script
            .env("TERM", "xterm")
            .env("NO_COLOR", no_color)
            .env_remove("CLICOLOR")
            .env_remove("CLICOLOR_FORCE");
        String::from_utf8(script.output().unwrap().stdout).unwrap()
    };
    for (arguments, word) in [("run missing.yaml", "error"), ("--help", "Examples")] {
        let (coloured, plain) = (on_a_terminal(arguments, ""), on_a_terminal(arguments, "1"));
        assert!(
            coloured.contains('\x1b') && !plain.contains('\x1b') && plain.contains(word),
            "{coloured}{plain}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_commands_and_flags() {
    let home = Home::new();
    let script =
        home.file("handeye.bash", home.json(&["completions", "bash"]).json["script"].as_str().unwrap());
    let complete = |words: &str| {
        let ask = format!(
            "COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _handeye handeye \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\""
        );
        let said = Command::new("bash")
            .args(["-c", &format!(". '{script}'; {ask}; echo -n \"${{COMPREPLY[*]}}\"")])
            .output();
        String::from_utf8(said.unwrap().stdout).unwrap()
    };
    assert_eq!([complete("handeye pru"), complete("handeye run --pix")], ["prune", "--pixels-only"]);
}

#[cfg(target_os = "linux")]
#[test]
fn doctor_does_not_call_a_missing_desktop_ok() {
    let home = Home::new();
    let mut doctor = Command::new(env!("CARGO_BIN_EXE_handeye"));
    doctor.args(["doctor", "--browser", "/no/such/browser", "--home"]).arg(home.0.path());
    doctor.env("HANDEYE_CONFIG", "").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let said = String::from_utf8(doctor.output().unwrap().stdout).unwrap();
    assert!(["ok   home", "FAIL browser", "skip desktop"].iter().all(|line| said.contains(line)), "{said}");
}

#[test]
fn the_mcp_server_leaves_a_whole_trace() {
    let home = Home::new();
    let trace = home.file("trace.json", "");
    home.command(&["mcp"]).env("HANDEYE_TRACE", &trace).stdin(Stdio::null()).output().unwrap();
    let written = std::fs::read_to_string(trace).unwrap();
    assert!(serde_json::from_str::<Vec<serde_json::Value>>(&written).is_ok(), "{written}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_home_whose_name_is_not_utf_8_still_gives_the_result() {
    use std::os::unix::ffi::OsStrExt;

    let (home, site) = (Home::new(), Site::new("<button>Save</button>", ""));
    let mut command = home.command(&["run", "Click Save", "--max-steps", "0", "--url", &site.url]);
    command.env("HANDEYE_HOME", home.0.path().join(std::ffi::OsStr::from_bytes(b"caf\xe9")));
    let ended = Ended::from(command.output().unwrap());
    for path in [&ended.is("limit", "").json["run_dir"], &ended.json["diagnosis"]["picture"]] {
        assert!(path.as_str().unwrap().contains("caf\u{fffd}"), "{path}");
    }
}

#[test]
fn pruning_spares_the_new_the_running_the_downloads_and_what_is_no_run() {
    let home = Home::new();
    let folder = |name: &str| home.0.path().join("runs").join(name);
    let run = |name: &str, days: u64| {
        std::fs::create_dir_all(folder(name).join("downloads")).unwrap();
        let file = File::create(folder(name).join("trajectory.jsonl")).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
        file
    };
    let (_new, _old, _oldest, _with_a_file, running) =
        (run("new", 29), run("old", 31), run("oldest", 90), run("with-a-file", 40), run("running", 50));
    running.lock().unwrap();
    home.file("runs/with-a-file/downloads/bill.pdf", "%PDF");
    std::fs::create_dir(folder("notes")).unwrap();
    let prune = |flags: &[&str]| home.json(&[&["prune"], flags].concat()).json["removed"].clone();
    assert_eq!(prune(&["--dry-run"]), json!([folder("old"), folder("oldest")]));
    assert_eq!(prune(&["--keep", "2"]), json!([folder("oldest")]));
    assert_eq!(prune(&["--older-than", "35", "--with-downloads"]), json!([folder("with-a-file")]));
    assert_eq!(prune(&["--older-than", "0"]), json!([folder("new"), folder("old")]));
    let mut left: Vec<_> = folder("").read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    left.sort();
    assert_eq!(left, ["notes", "running"]);
}
