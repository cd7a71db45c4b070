//! A surface of the user's own.

mod adapter;

use std::io;
use std::sync::Arc;

use image::RgbImage;

use crate::domain::{Error, Result, check_size};
pub use adapter::Adapter;

/// Anything that shows pixels and takes input: a remote desktop, an emulator, a game, a device under test.
///
/// Pass one to [`Agent::run_on`](crate::Agent::run_on). The agent reads all text from the pixels, and takes the screen to be
/// at rest once it has not changed for 200 ms. `examples/own_surface.rs` has a whole one.
pub trait Surface: Send {
    /// The application that it shows. Memory keeps what it learns under this name.
    fn name(&self) -> &str;

    /// The screen as it is now.
    fn capture(&mut self) -> impl Future<Output = io::Result<Screenshot>> + Send;

    /// Delivers input that has passed the gate.
    ///
    /// For input that it cannot deliver, return [`io::ErrorKind::Unsupported`], and the agent seeks another way. Any other error ends the run.
    fn perform(&mut self, input: Input) -> impl Future<Output = io::Result<()>> + Send;
}

/// What a [`Surface`] shows.
#[derive(Debug, Clone)]
pub struct Screenshot {
    image: Arc<RgbImage>,
    scale: f32,
}

impl Screenshot {
    /// From three bytes a pixel, row by row from the top.
    pub fn from_rgb(width: u32, height: u32, bytes: Vec<u8>) -> Result<Self> {
        check_size("The screenshot", width, height)?;
        let problem = format!("{} bytes are no picture of {width}×{height}", bytes.len());
        let fits = |image: &RgbImage| image.as_raw().len() == 3 * width as usize * height as usize;
        let image = RgbImage::from_raw(width, height, bytes).filter(fits);
        let image =
            image.ok_or_else(|| Error::new(problem, "Give red, green and blue, with no alpha or padding"))?;
        Ok(Self { image: Arc::new(image), scale: 1.0 })
    }

    /// Says how many of its pixels make a logical one, from 1 to 4, as 2 do on a dense display.
    #[must_use]
    pub fn scale(self, factor: f32) -> Self {
        Self { scale: if factor.is_nan() { 1.0 } else { factor.clamp(1.0, 4.0) }, ..self }
    }
}

/// What a [`Surface`] is told to do. Points are `[x, y]` in the pixels of its last screenshot.
///
/// Modifiers are named `Control`, `Shift`, `Alt` and `Meta`.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// Move there, and click.
    #[non_exhaustive]
    Click {
        /// Where.
        at: [f32; 2],
        /// Whether with the right button.
        right: bool,
        /// 2 for a double click.
        count: u8,
        /// The modifiers to hold.
        holding: Vec<String>,
    },
    /// Move the pointer.
    #[non_exhaustive]
    Hover {
        /// Where to.
        at: [f32; 2],
    },
    /// Drag with the left button.
    #[non_exhaustive]
    Drag {
        /// Where it goes down.
        from: [f32; 2],
        /// Where it comes up.
        to: [f32; 2],
    },
    /// Turn the wheel.
    #[non_exhaustive]
    Scroll {
        /// Over which point.
        at: [f32; 2],
        /// By how many pixels. Positive ones show what lies right and below.
        by: [f32; 2],
    },
    /// Type at the caret.
    #[non_exhaustive]
    Type {
        /// It may be a secret's value, so keep it out of logs. `Debug` does.
        text: String,
    },
    /// Press and release a key.
    #[non_exhaustive]
    Press {
        /// One character, `F1` to `F12`, or `Enter`, `Tab`, `Escape`, `Space`, `Backspace`, `Delete`, `Home`, `End`,
        /// `PageUp`, `PageDown`, `Up`, `Down`, `Left` or `Right`.
        key: String,
        /// The modifiers to hold.
        holding: Vec<String>,
    },
}

impl std::fmt::Debug for Input {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Click { at, right, count, holding } => {
                write!(out, "Click {{ at: {at:?}, right: {right}, count: {count}, holding: {holding:?} }}")
            }
            Self::Hover { at } => write!(out, "Hover {{ at: {at:?} }}"),
            Self::Drag { from, to } => write!(out, "Drag {{ from: {from:?}, to: {to:?} }}"),
            Self::Scroll { at, by } => write!(out, "Scroll {{ at: {at:?}, by: {by:?} }}"),
            Self::Type { .. } => write!(out, "Type {{ .. }}"),
            Self::Press { key, holding } => write!(out, "Press {{ key: {key:?}, holding: {holding:?} }}"),
        }
    }
}
