//! Tests through the binary, with real Chromium and the real models.

mod bad_input;
mod endings;
mod examples;
mod gate;
mod grounding;
#[cfg(unix)]
mod process;
mod rig;
mod skills;
