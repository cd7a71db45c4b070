//! A person takes the mouse or presses the stop key, and hands back or does not.

use crate::desk::{Desk, Program};
use crate::rig::Running;

/// It waits for a word that only the person can put on the screen.
fn paused_by_the_mouse(desk: &Desk, program: &Program, hand_back: &str) -> Running {
    let task = desk.task(&["wait: { see: Margate }", "fill: { Town: Leeds }", "click: Save"]);
    let mut run = desk.start(&["run", &task, "--launch", &program.command(""), "--hand-back", hand_back]);
    run.until("1. wait");
    desk.xdotool(&format!("mousemove {}", program.place_of("Name")));
    run.until("paused, since you took over. Tap the right Shift key");
    desk.xdotool("click 1 type Margate");
    run
}

#[test]
fn after_a_hand_back_it_looks_afresh_and_goes_on() {
    let (desk, program) = (Desk::new(), Program::new());
    let mut run = paused_by_the_mouse(&desk, &program, "300");
    desk.xdotool("search --name ^Lockers$ windowmove --sync 600 420");
    // With a letter, the stop key only makes a capital.
    desk.xdotool("keydown Shift_R key x keyup Shift_R key BackSpace key Shift_R");
    run.until("going on");
    let ended = run.end();
    assert_eq!(ended.is("done", "saved").progress.matches("going on").count(), 1);
    assert_eq!(program.logged("saved"), ["Margate|Leeds||Ground|False"]);
}

#[test]
fn with_no_hand_back_nothing_is_sent_and_the_run_can_be_resumed() {
    let (desk, program) = (Desk::new(), Program::new());
    let ended = paused_by_the_mouse(&desk, &program, "6").end();
    ended.is("blocked", "did not hand back");
    program.await_log("key", "Margate".len() + 1);
    assert_eq!(program.logged("key").concat(), "Shift_LMargate");
    desk.json(&["resume", ended.run_dir().to_str().unwrap()]).is("done", "saved");
    assert_eq!(program.logged("saved"), ["Margate|Leeds||Ground|False"]);
}

#[test]
fn the_stop_key_stops_it_in_the_middle_of_a_text() {
    let (desk, program, text) = (Desk::new(), Program::new(), "row".repeat(1000));
    let task = desk.task(&[&format!("type: {text}")]);
    let run = desk.start(&["run", &task, "--launch", &program.command(""), "--hand-back", "1"]);
    program.await_log("key", 5);
    desk.xdotool("key Shift_R");
    run.end().is("blocked", "A person took over");
    let keys = program.logged("key");
    let since = keys.iter().skip_while(|key| *key != "Shift_R").skip(1).filter(|key| key.len() == 1);
    // One may have been on its way.
    assert!(keys.contains(&"Shift_R".to_owned()) && since.count() <= 1, "{keys:?}");
}
