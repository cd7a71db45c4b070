//! handeye does tasks in a browser by looking at the screen, as a person does.

mod domain;
mod language;
mod onnx;
mod surface;
mod task;
mod trajectory;

pub use domain::{Error, Result};
