//! Overhearing a person. That has a thread of its own, since the pointer moves on while a picture is taken.

use std::sync::mpsc::Receiver;

use super::operator::{Operator, active, topmost_at};
use crate::domain::{Error, Point, Rect, Result};
use crate::surface::Input;

/// In the system's units. Dropping it ends the thread.
pub type Hearing = Receiver<Result<Vec<Input>>>;

#[cfg(target_os = "linux")]
fn begin_to_hear() -> Result<Hearing> {
    const POLL: std::time::Duration = std::time::Duration::from_millis(4);

    if super::x11::is_under_wayland() {
        return Err(only_on_x11());
    }
    let (mut ear, (tell, hearing)) = (super::x11::Ear::open()?, std::sync::mpsc::channel());
    let work = move || {
        while tell.send(ear.listen()).is_ok() {
            std::thread::sleep(POLL);
        }
    };
    std::thread::Builder::new().spawn(work).map_err(super::no_thread)?;
    Ok(hearing)
}

#[cfg(not(target_os = "linux"))]
fn begin_to_hear() -> Result<Hearing> {
    Err(only_on_x11())
}

fn only_on_x11() -> Error {
    Error::new("A desktop can be recorded only under X11", "Record in a browser with --url, or use --video")
}

impl Operator {
    /// Begins with the first call. What goes to handeye's own terminal is left out.
    pub fn overhear(&mut self) -> Result<Vec<Input>> {
        let hearing = match &mut self.hearing {
            Some(hearing) => hearing,
            none => none.insert(begin_to_hear()?),
        };
        let (heard, windows) = (hearing.try_iter().collect::<Result<Vec<_>>>()?, self.system.windows()?);
        let mut inputs = Vec::new();
        for mut input in heard.into_iter().flatten() {
            let window = match &mut input {
                Input::Move(at) | Input::Down { at, .. } | Input::Up(at) | Input::Wheel { at, .. } => {
                    let Point { x, y } = *at;
                    *at = self.layout.to_image(Rect::new(x, y, x, y)).centre();
                    topmost_at(&windows, Point::new(x, y))
                }
                _ => active(&windows),
            };
            inputs.extend(window.is_none_or(|window| !self.focus.is_our_terminal(window)).then_some(input));
        }
        Ok(inputs)
    }
}
