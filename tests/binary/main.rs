//! Tests through the binary, with real Chromium and the real models.

mod bad_input;
mod endings;
mod examples;
mod gate;
mod grounding;
mod large_grounder;
mod memory;
mod planner;
mod planted_orders;
mod policy;
#[cfg(unix)]
mod process;
mod resume;
mod rig;
mod skills;
mod stand_in;
