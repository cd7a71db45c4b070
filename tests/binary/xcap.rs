//! The path that macOS, Windows and Wayland take, here under X11. It is built with `--features wayland`.

use crate::desk::{Desk, Program};
use crate::rig::Running;

fn through_xcap(desk: &Desk, arguments: &[&str]) -> Running {
    let mut command = desk.handeye(arguments);
    command.env("HANDEYE_DESKTOP", "xcap");
    Running::start(command)
}

#[test]
fn a_form_is_filled_in_after_a_take_over() {
    let (desk, program) = (Desk::of_size("800x600"), Program::new());
    let described = through_xcap(&desk, &["doctor", "--desktop"]).end().json.to_string();
    assert!(described.contains("linux through xcap, 800x600"), "{described}");

    let task = desk.task(&["wait: { see: Margate }", "fill: { Town: Zürich }", "click: Save"]);
    let mut run = through_xcap(&desk, &["run", &task, "--launch", &program.command("")]);
    run.until("1. wait");
    desk.xdotool(&format!("mousemove {}", program.place_of("Name")));
    run.until("paused");
    desk.xdotool("click 1 type Margate");
    // The keyboard is polled here, so the key is held for long enough to be found down.
    desk.xdotool("keydown Shift_R sleep 2 keyup Shift_R");
    run.end().is("done", "saved");
    assert_eq!(program.logged("saved"), ["Margate|Zürich||Ground|False"]);
}
