//! Tests through the binary, with real Chromium and the real models.

mod amending;
mod bad_input;
#[cfg(unix)]
mod collect;
mod command_line;
#[cfg(target_os = "linux")]
mod desk;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod desktop_skills;
mod diagnosis;
mod downloads;
mod endings;
mod examples;
mod flywheel;
mod formats;
mod forms;
mod gate;
mod grounding;
mod hand_over;
mod labels;
mod large_grounder;
mod layout;
#[cfg(target_os = "linux")]
mod limits;
mod locating;
mod logins;
mod looser;
mod memory;
mod pitfalls;
mod planner;
mod planted_orders;
mod policy;
#[cfg(unix)]
mod process;
mod reading;
#[cfg(target_os = "linux")]
mod recording;
mod restraint;
mod resume;
mod rig;
mod rows;
mod second_reading;
mod shop;
mod skills;
#[cfg(unix)]
mod speed;
#[cfg(target_os = "linux")]
mod stage;
mod stand_in;
#[cfg(target_os = "linux")]
mod take_over;
#[cfg(target_os = "linux")]
mod tk;
mod video;
mod wayfinding;
#[cfg(all(target_os = "linux", feature = "wayland"))]
mod xcap;
