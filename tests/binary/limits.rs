//! Input past a limit is refused before it can fill the memory. `docs/limits.md` states the limits.

use std::io::Cursor;
use std::os::unix::process::CommandExt;
use std::process::Command;

use axum::body::{Body, Bytes};
use axum::response::IntoResponse;
use serde_json::json;

use crate::rig::{Ended, Home, Site};
use crate::stand_in::Model;

const CAP_BYTES: u64 = 700 << 20;

fn capped(mut command: Command) -> Ended {
    let cap = libc::rlimit { rlim_cur: CAP_BYTES, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: one system call, which allocates nothing.
    unsafe {
        command.pre_exec(move || {
            (libc::setrlimit(libc::RLIMIT_DATA, &cap) == 0)
                .then_some(())
                .ok_or_else(std::io::Error::last_os_error)
        })
    };
    // Each thread's stack counts against the cap, and a large machine would start many.
    Ended::from(command.env("TOKIO_WORKER_THREADS", "2").output().unwrap())
}

/// It takes no room on the disk.
fn vast(home: &Home, name: &str, start: &[u8]) -> String {
    let path = home.file(name, start);
    std::fs::File::options().append(true).open(&path).unwrap().set_len(8 << 30).unwrap();
    path
}

#[test]
fn a_vast_file_or_a_device_is_refused_unread() {
    let home = Home::new();
    let task = home.file("task.yaml", "url: http://127.0.0.1:9/\ndo: Type {name} into Name");
    for (command, name, start, limit) in [
        (&["run", "--dry-run"][..], "vast.yaml", &b"do: Click Save"[..], "256 KiB"),
        (&["run", "Click Save", "--dry-run", "--policy"], "policy.yaml", b"otherwise: allow", "256 KiB"),
        (&["run", &task, "--rows"], "rows.csv", b"name\nAda", "32 MiB"),
        (&["run", &task, "--var", "name=Ada", "--storage-state"], "state.json", b"{", "64 MiB"),
        (&["see"], "screen.jpg", b"\xff\xd8\xff\xe0", "128 MiB"),
        (&["memory", "import"], "episodes.jsonl", b"{\"handeye_memory\":1}\n", "256 MiB"),
    ] {
        let file = vast(&home, name, start);
        capped(home.command(&[command, &[&file]].concat())).is("error", limit);
        std::fs::remove_file(&file).unwrap();
        std::os::unix::fs::symlink("/dev/zero", &file).unwrap();
        capped(home.command(&[command, &[&file]].concat())).is("error", "not a file");
    }
}

#[test]
fn a_small_file_that_would_unfold_into_a_vast_one_is_refused() {
    let home = Home::new();
    let dry_run = |yaml: String| capped(home.command(&["run", "--dry-run", &home.file("task.yaml", yaml)]));
    dry_run(format!("do: {}", "[".repeat(200_000))).is("error", "line 1");
    dry_run(format!("do: {}x{}", "[".repeat(13), "]".repeat(13))).is("error", "nested too deeply");
    dry_run("vars: { a: &a [x, x], b: [*a, *a] }\ndo: Click Save".into()).is("error", "aliases");
    dry_run(format!("vars: {{ a: {} }}\ndo:\n{}", "x".repeat(100_000), "- type: '{a}'\n".repeat(10_000)))
        .is("error", "256 KiB");

    let task = home.file("rows.yaml", "url: http://127.0.0.1:9/\ndo: Type {name} into Name");
    let headings: String = (1..1000).map(|column| format!(",c{column}")).collect();
    for sheet in
        [format!("name{headings}\n{}", "Ada\n".repeat(99_000)), format!("name\nAda{}", ",".repeat(30 << 20))]
    {
        capped(home.command(&["run", &task, "--rows", &home.file("rows.csv", sheet)]))
            .is("error", "2000000 cells");
    }

    let mut png = Cursor::new(Vec::new());
    image::GrayImage::new(8000, 5000).write_to(&mut png, image::ImageFormat::Png).unwrap();
    capped(home.command(&["see", &home.file("blank.png", png.into_inner())])).is("error", "8000×5000");
}

#[test]
fn an_import_holds_one_episode_at_a_time_and_takes_all_or_nothing() {
    let home = Home::new();
    let import = |lines: String| capped(home.command(&["memory", "import", &home.file("in.jsonl", lines)]));
    let shared = std::fs::read_to_string("memory/demo.jsonl").unwrap();
    import(format!("{shared}{}", "[".repeat(9 << 20))).is("error", "over 8 MiB");
    let mut episode: serde_json::Value = serde_json::from_str(shared.lines().last().unwrap()).unwrap();
    episode["routes"][0]["steps"] = "STEPS".into();
    let with_steps = |steps: String| episode.to_string().replace("\"STEPS\"", &steps) + "\n";
    import(shared.clone() + &with_steps("[".repeat(100_000))).is("error", "recursion limit");
    // Each of these takes about 100 MB once it is read.
    let bulky = with_steps(format!("[{}{{}}]", "{\"a\":0},".repeat(150_000)));
    import(format!("{shared}{}the end is broken", bulky.repeat(8))).is("error", "line 11");
    assert_eq!(home.json(&["memory", "list"]).json["episodes"], json!([]));
}

#[test]
fn a_model_s_endless_or_bottomless_reply_ends_the_run() {
    let (home, site) = (Home::new(), Site::new("<button>Save</button>", ""));
    // The browser reserves more than the cap, so it is let off.
    let browser = home.json(&["doctor"]).json["checks"][1]["detail"]
        .as_str()
        .unwrap()
        .rsplit(" at ")
        .next()
        .unwrap()
        .to_owned();
    let uncapped = home.file("browser", format!("#!/bin/sh\nulimit -d unlimited\nexec '{browser}' \"$@\""));
    std::fs::set_permissions(&uncapped, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let ask = |model: &Site| {
        let large =
            ["--planner", "model", "--samples", "1", "--model", "openai:stand-in", "--model-url", &model.url];
        capped(
            home.command(
                &[&["run", "Save it", "--url", &site.url, "--browser", &uncapped], &large[..]].concat(),
            ),
        )
    };
    let spaces =
        || futures::stream::repeat(Ok::<_, std::convert::Infallible>(Bytes::from(vec![b' '; 1 << 16])));
    ask(&Site::answering(move |_, _| Body::from_stream(spaces()).into_response())).is("error", "4 MiB");
    ask(&Model::saying(&["{\"steps\":".repeat(200_000).into()]).0).is("failed", "JSON");
}
