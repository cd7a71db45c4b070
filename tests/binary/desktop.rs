//! Real windows: scales, monitors, layouts, the focus, and programs that fail.

use std::net::TcpListener;
use std::os::unix::process::CommandExt;

use serde_json::Value;

use crate::desk::{Desk, Program};
use crate::rig::{Ended, Home, Running};

const FILL_AND_SAVE: [&str; 2] = ["fill: { Town: Leeds }", "click: Save"];
const SAVED: [&str; 1] = ["|Leeds||Ground|False"];

fn last_target(ended: &Ended) -> [i32; 4] {
    ended.trajectory().steps.last().unwrap().carried_out().unwrap().aim.as_ref().unwrap().bounds
}

fn finding(doctor: &Ended) -> &Value {
    doctor.json["checks"].as_array().unwrap().iter().find(|check| check["name"] == "desktop").unwrap()
}

#[track_caller]
fn finds(doctor: Ended, ok: bool, words: &str) {
    let says = finding(&doctor)["detail"].as_str().unwrap().contains(words);
    assert!(
        says && finding(&doctor)["ok"] == ok && doctor.code == Some(if ok { 0 } else { 2 }),
        "{}",
        doctor.json
    );
}

#[test]
fn clicks_land_at_scale_2() {
    let (desk, program) = (Desk::of_size("1600x1200"), Program::new());
    desk.tool("xrdb", &["-nocpp", "-merge", &desk.home.file("resources", "Xft.dpi: 192\n")]);
    finds(desk.json(&["doctor", "--desktop"]), true, "1600x1200 at scale 2");
    let launch = format!("env GDK_SCALE=2 GDK_DPI_SCALE=0.5 {}", program.command(""));
    let ended = desk.json(&["run", &desk.task(&FILL_AND_SAVE), "--launch", &launch]);
    assert!(last_target(ended.is("done", "saved"))[1] > 600, "the window was not drawn at twice the size");
    assert_eq!(program.logged("saved"), SAVED);
}

#[test]
fn clicks_land_on_a_second_monitor_when_no_monitor_is_at_the_origin() {
    let (desk, program) = (Desk::of_size("1700x900"), Program::new());
    desk.tool("xrandr", &["--setmonitor", "left", "700/185x500/132+100+300", "screen"]);
    desk.tool("xrandr", &["--setmonitor", "right", "900/238x700/185+800+120", "none"]);
    finds(desk.json(&["doctor", "--desktop"]), true, "1600x700 at scale 1, monitors: 2");
    let launch = program.command("--place 1000 200 520 400");
    let ended = desk.json(&["run", &desk.task(&FILL_AND_SAVE), "--launch", &launch]);
    assert!(last_target(ended.is("done", "saved"))[0] > 900, "the window was not on the second monitor");
    assert_eq!(program.logged("saved"), SAVED);
}

#[test]
fn any_text_is_typed_on_german_and_french_keyboards_which_are_left_as_they_were() {
    // Keys that change places, AltGr, dead keys, and more foreign letters than there are spare keys.
    let text = "Yz qa wm 1290 ÄÖß é ê È @€{|}~ ^`´ Łódź 你好 😀 абвгдежзийклмнопрстуфхцчшщъыьэюя ΑΒΓΔ";
    for layout in ["de", "fr"] {
        let (desk, program) = (Desk::new(), Program::new());
        desk.tool("setxkbmap", &[layout]);
        desk.xdotool("key Caps_Lock");
        let keymap = desk.tool("xmodmap", &["-pke"]);
        let task = desk.task(&["fill: { Name: \"{text}\" }", "click: Save"]);
        desk.json(&["run", &task, "--launch", &program.command(""), "--var", &format!("text={text}")])
            .is("done", "saved");
        assert_eq!(program.logged("saved"), [format!("{text}|||Ground|False")], "{layout}");
        assert_eq!(desk.tool("xmodmap", &["-pke"]), keymap, "{layout}");
        assert!(desk.tool("xset", &["q"]).contains("Caps Lock:   on"), "{layout}");
    }
}

#[test]
fn no_key_goes_to_a_window_that_takes_the_focus_meanwhile() {
    let (mut desk, program) = (Desk::new(), Program::new());
    let intruder = desk.open("Intruder", &["--place", "640", "60", "520", "400"]);
    let task = desk.task(&[&format!("type: {}", "row".repeat(1000))]);
    let mut run = desk.start(&["run", &task, "--launch", &program.command(""), "--no-memory"]);
    program.await_log("key", 5);
    desk.xdotool("search --name ^Intruder$ windowactivate");
    run.until("the window \"Intruder\", which was not meant");
    assert_ne!(run.end().json["status"], "done");
    assert_eq!(intruder.logged("key"), [""; 0]);
}

#[test]
fn a_held_button_is_released_however_the_run_ends() {
    let desk = Desk::new();
    let task = desk.task(&["drag: { name: Save, onto: Clear }"]);
    for ending in ["-INT", "-TERM", "-HUP", "the program's death", "a person"] {
        let program = Program::new();
        let mut command =
            desk.handeye(&["run", &task, "--launch", &program.command("--stall"), "--hand-back", "0.1"]);
        // SAFETY: `signal` may be called after a fork. The tests themselves may be running under `nohup`.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                Ok(())
            })
        };
        let run = Running::start(command);
        program.await_log("stalled", 1);
        let end_the_program = || desk.tool("kill", &["-KILL", &program.logged("process")[0]]);
        match ending {
            "the program's death" => _ = end_the_program(),
            "a person" => _ = desk.xdotool("key Shift_R"),
            signal => run.signal(signal),
        }
        let ended = run.end();
        match ending {
            "the program's death" => _ = ended.is("error", "died"),
            "a person" => _ = (ended.is("blocked", "took over"), end_the_program()),
            _ => _ = (ended.is("failed", "interrupted"), end_the_program()),
        }
        assert!(!desk.has_something_held(), "{ending}");
    }
}

#[test]
fn typing_that_is_interrupted_leaves_no_key_down_and_no_key_changed() {
    let (desk, program) = (Desk::new(), Program::new());
    desk.xdotool("key Shift_L");
    let (task, keymap) =
        (desk.task(&[&format!("type: {}", "AЖ".repeat(1500))]), desk.tool("xmodmap", &["-pke"]));
    let run = desk.start(&["run", &task, "--launch", &program.command("")]);
    program.await_log("key", 9);
    assert_ne!(desk.tool("xmodmap", &["-pke"]), keymap);
    run.signal("-TERM");
    run.end().is("failed", "interrupted");
    assert!(!desk.has_something_held());
    assert_eq!(desk.tool("xmodmap", &["-pke"]), keymap);
}

#[test]
fn a_display_that_is_missing_or_hangs_up_is_an_error_with_its_mend() {
    let (home, mute) = (Home::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let dead = format!("127.0.0.1:{}", mute.local_addr().unwrap().port() - 6000);
    std::thread::spawn(move || mute.incoming().for_each(drop));
    let on = |display: &str, arguments: &[&str]| {
        let mut command = home.command(arguments);
        command.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY");
        Running::start(command).end()
    };
    on("", &["run", "Click Save", "--desktop"])
        .is("error", "DISPLAY is not set. Run it in a graphical session");
    on(&dead, &["record", "--desktop"]).is("error", &format!("The display {dead} cannot be used"));
    on("", &["run", "Click Save", "--virtual"]).is("error", "--launch");
    finds(on("", &["doctor", "--desktop"]), false, "pass --virtual");
    finds(on("", &["doctor", "--virtual", "--viewport", "640x480"]), true, "X11, 640x480");
    let mut bare = home.command(&["doctor", "--virtual"]);
    finds(Ended::from(bare.env("PATH", home.0.path()).output().unwrap()), false, "apt install xvfb openbox");
}

#[test]
fn a_program_that_does_not_start_or_dies_is_an_error_in_its_own_words() {
    let (home, program) = (Home::new(), Program::new());
    let failures = [
        ("no-such-program", "There is no program `no-such-program`"),
        ("sh -c 'echo No licence >&2; exit 3'", "exit status: 3, saying \"No licence\""),
        ("lockers 'open", "open quote"),
    ];
    for (launch, words) in failures {
        home.json(&["run", "Click Save", "--virtual", "--launch", launch]).is("error", words);
        finds(home.json(&["doctor", "--virtual", "--launch", launch]), false, words);
    }
    finds(home.json(&["doctor", "--virtual", "--launch", &program.command("")]), true, "windows: 1");
    let task = home.file("task.yaml", "do: [type: Leeds, click: Save]");
    home.json(&["run", &task, "--virtual", "--launch", &program.command("--crash")])
        .is("error", "The register is torn");
}

#[test]
fn a_program_gets_time_for_work_that_it_puts_off() {
    let (desk, program) = (Desk::new(), Program::new());
    let task = desk.task(&["fill: { Town: Leeds }", "tick: Key issued", "click: Save"]);
    desk.json(&["run", &task, "--launch", &program.command("--dawdle")]).is("done", "saved");
    assert_eq!(program.logged("saved"), ["|Leeds||Ground|True"]);
}
