//! Collections: their outcomes, their isolation, and what they outlive.

use std::process::Command;

use handeye::trajectory::Trajectory;

use crate::rig::{Ended, Home, Running, wait_for};
use crate::shop::{FORM, SAVED, SAVING, Shop, counts};

#[test]
fn every_example_passes_its_validator() {
    let home = Home::new();
    let mut serve = home.command(&["demo", "--serve"]).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut told =
        serde_json::Deserializer::from_reader(serve.stdout.take().unwrap()).into_iter::<serde_json::Value>();
    let (url, out) = (told.next().unwrap().unwrap()["url"].clone(), home.0.path().join("out"));
    let ended = home.json(&[
        "collect",
        "tasks/collect",
        "-n",
        "1",
        "--url",
        url.as_str().unwrap(),
        "--out",
        out.to_str().unwrap(),
    ]);
    serve.kill().and_then(|()| serve.wait()).unwrap();
    assert_eq!(counts(&ended, ["rollouts", "passed"]), [4, 4], "{}", ended.progress);
}

#[test]
fn the_outcome_is_the_validator_s_and_not_the_agent_s() {
    let shop = Shop::new();
    let good = shop.home.file("good.yaml", [SAVING, SAVED].concat());
    let fooled = shop.home.file("fooled.yaml", [SAVING, "check: [see: <never> & ever]"].concat());
    let ended = shop.collect(&[&good, &fooled], &["-n", "2", "--junit", &shop.path("junit.xml")]);
    assert_eq!(counts(&ended, ["passed", "failed", "false_done"]), [2, 2, 2]);
    assert!(ended.code == Some(0) && ended.progress.contains("[3/4, ") && ended.progress.contains(" left]"));
    let record = shop.record("fooled/0001");
    assert_eq!((&record["outcome"], &record["claim"]["status"]), (&"fail".into(), &"done".into()));
    let town = |rollout| {
        Trajectory::read(shop.folder_of(rollout)).unwrap().start.unwrap().settings.vars["town"].clone()
    };
    assert_ne!(town("good/0001"), town("good/0002"));
    assert_eq!(ended.json["rates"][1]["pass_hat_k"]["value"], 0.5);
    let junit = std::fs::read_to_string(shop.path("junit.xml")).unwrap();
    assert!(
        junit.contains(r#"tests="4" "#)
            && junit.contains(r#"failures="2""#)
            && junit.contains("&lt;never&gt; &amp;"),
        "{junit}"
    );
    assert!(shop.home.files().iter().all(|file| !file.to_string_lossy().contains("memory")));

    let compared = shop.home.json(&["stats", &shop.path("out"), &shop.path("out")]).json;
    assert_eq!((&compared["may_be_noise"], &compared["tasks"]), (&true.into(), &2.into()));
    shop.collect(&[&good], &["--seed", "1"]).is("error", "made with 0 for --seed");
    shop.home.file("good.yaml", [SAVING, "validate: [page: saved]"].concat());
    shop.collect(&[&good], &[]).is("error", "another version of the task");
}

#[test]
fn all_bad_tasks_are_reported_before_any_rollout() {
    let shop = Shop::new();
    let cases = [
        ("validate: [page: saved === null]", "passes before the run"),
        ("validate: [page: savde === 1]", "ReferenceError"),
        ("validate: [run: sleep 600]", "did not end within 3 seconds"),
        ("validate: [run: ./absent.sh]", "exit status: 127"),
        ("validate: [run: python3 -c 1/0]", "ZeroDivisionError"),
        ("validate: [see: '{city}']", "`city` is not set"),
        ("setup: echo no database >&2; exit 3", "no database"),
    ];
    let file = |(index, (keys, _)): (usize, &(&str, &str))| {
        shop.home.file(&format!("{index}.yaml"), [SAVING, keys].concat())
    };
    let mut files: Vec<String> = cases.iter().enumerate().map(file).collect();
    files.push(shop.home.file("good.yaml", [SAVING, "validate: [run: python3 -c 'assert 0']"].concat()));
    let ended =
        shop.collect(&files.iter().map(String::as_str).collect::<Vec<_>>(), &["--command-timeout", "3"]);
    let reason = ended.is("error", "No rollout was started").json["reason"].as_str().unwrap();
    assert_eq!(reason.lines().count(), cases.len(), "{reason}");
    reason.lines().zip(cases).for_each(|(line, (_, words))| assert!(line.contains(words), "{line}"));
    assert!(!shop.folder_of("").exists());
    shop.collect(&["Click Save"], &["--best-of", "2"]).is("error", "nothing resets");
    shop.collect(&["Click Save"], &["--shard", "0/2"]).is("error", "counting from 1");
}

#[test]
fn a_validator_that_breaks_later_gives_an_error_which_the_next_call_replaces() {
    let shop = Shop::new();
    let (broken, validator) = (
        shop.home.file("broken", ""),
        "if test -f $rollout_dir/asked; then test ! -f broken || kill -SEGV $$; else touch $rollout_dir/asked; false; fi",
    );
    let task = shop.home.file("t.yaml", format!("{SAVING}validate:\n  - run: {validator}"));
    let ended = shop.collect(&[&task], &["-n", "1"]);
    assert_eq!((counts(&ended, ["errors", "failed", "missing"]), ended.code), ([1, 0, 1], Some(1)));
    std::fs::remove_file(broken).unwrap();
    assert_eq!(counts(&shop.collect(&[&task], &["-n", "1"]), ["rollouts", "passed"]), [1, 1]);
}

#[test]
fn kills_and_shards_lose_and_double_nothing() {
    let shop = Shop::new();
    // The log has a line for each set-up and each reset. A shared application is used by one rollout at a time.
    let commands = "setup: echo + $rollout_port >>log\nreset: echo - $rollout_port >>log\n";
    let task = shop.home.file("t.yaml", [&SAVING.replace("isolated: true", ""), SAVED, commands].concat());
    let log = || std::fs::read_to_string(shop.path("log")).unwrap_or_default();
    let (first, second) = (["-n", "6", "--shard", "1/2"], ["-n", "6", "--shard", "2/2"]);

    let mut killed = Running::start(shop.command(&[&task], &first));
    killed.until("t/0001 pass");
    wait_for("the next set-up", || (log().lines().count() == 5).then_some(()));
    drop(killed);

    let mut robbed = Running::start(shop.command(&[&task], &first));
    robbed.until("1 present, 2 to do");
    let browser = wait_for("a browser", || {
        let children =
            Command::new("pgrep").args(["-P", &robbed.id().to_string(), "-f", "remote-debugging"]).output();
        String::from_utf8(children.unwrap().stdout).unwrap().lines().next().map(str::to_owned)
    });
    assert!(Command::new("kill").args(["-KILL", &browser]).status().unwrap().success());
    assert_eq!(counts(&robbed.end(), ["collected", "rollouts", "passed"]), [2, 3, 3]);

    assert_eq!(counts(&shop.collect(&[&task], &second), ["collected", "rollouts", "passed"]), [3, 6, 6]);
    assert_eq!(counts(&shop.collect(&[&task], &["-n", "6"]), ["collected", "rollouts"]), [0, 6]);
    let log = log();
    let lines: Vec<&str> = log.lines().collect();
    assert!(lines.chunks(2).all(|pair| pair[0].replace('+', "-") == pair[1]), "{log}");
}

#[test]
fn each_rollout_has_its_own_server_and_cookies() {
    let home = Home::new();
    home.file(
        "index.html",
        format!(
            "{FORM}<script>const visits = document.cookie; document.cookie = 'seen=1; max-age=999'</script>"
        ),
    );
    let keys = "url: http://127.0.0.1:{rollout_port}/\nsetup: python3 -m http.server -b 127.0.0.1 $rollout_port & echo $! >>servers; echo county=Kent\n";
    let validator = "validate:\n  - page: saved === vars.town && visits === '' && vars.county === 'Kent'";
    let (task, out) = (home.file("t.yaml", [SAVING, keys, validator].concat()), home.0.path().join("out"));
    assert_eq!(
        counts(&home.json(&["collect", &task, "-n", "3", "--out", out.to_str().unwrap()]), ["passed"]),
        [3]
    );
    home.json(&["run", &task]).is("done", "was saved");
    for server in std::fs::read_to_string(home.0.path().join("servers")).unwrap().lines() {
        let state = || Command::new("ps").args(["-o", "state=", "-p", server]).output().unwrap().stdout;
        wait_for("the server's end", || state().first().is_none_or(|state| *state == b'Z').then_some(()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn each_desktop_rollout_has_its_own_display_and_home() {
    let home = Home::new();
    let program = std::fs::canonicalize("tasks/desktop/lockers.py").unwrap();
    let launch = format!("launch: sh -c 'echo $DISPLAY >>$HOME/starts; exec {}'\n", program.display());
    let steps = "do: [fill: { Name: Bo }, click: Save]\nvalidate:\n  - see: was saved\n  - run: test $(wc -l <$rollout_dir/starts) = 1";
    let (task, out) = (home.file("t.yaml", [&launch, steps].concat()), home.0.path().join("out"));
    let ended = home.json(&["collect", &task, "-n", "2", "--workers", "2", "--out", out.to_str().unwrap()]);
    assert_eq!(counts(&ended, ["passed"]), [2], "{}", ended.progress);
}

#[test]
fn with_no_room_it_stops_and_can_go_on() {
    let shop = Shop::new();
    let task = shop.home.file("t.yaml", [SAVING, SAVED].concat());
    assert_eq!(counts(&shop.collect(&[&task], &["-n", "1"]), ["passed"]), [1]);
    let (plain, mut cramped) = (shop.command(&[&task], &["-n", "2"]), Command::new("sh"));
    cramped
        .args(["-c", "trap '' XFSZ; ulimit -f 64; exec \"$@\"", "sh"])
        .arg(plain.get_program())
        .args(plain.get_args());
    Ended::from(cramped.output().unwrap()).is("error", "no room");
    assert_eq!(counts(&shop.collect(&[&task], &["-n", "2"]), ["collected", "passed"]), [1, 2]);
}
