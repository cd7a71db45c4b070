//! What the operator needs of a window system.

use image::RgbImage;

use super::layout::{Layout, Spot};
use crate::domain::{Button, Key, Modifier, Result, Window, WindowId};

/// What a person did with a key or a button.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Touch {
    StopKeyDown,
    StopKeyUp,
    /// Any other key or button went down.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Held {
    Button(Button),
    Modifier(Modifier),
}

/// All positions are in the system's own units, which a [`Layout`] relates to the picture.
pub trait System {
    fn name(&self) -> String;

    fn layout(&mut self) -> Result<Layout>;

    fn photograph(&mut self, layout: &Layout) -> Result<RgbImage>;

    /// Whether anything was drawn since the last call.
    fn redrawn(&mut self) -> Result<bool>;

    /// The top one last.
    fn windows(&mut self) -> Result<Vec<Window>>;

    /// Asks for the window to be raised and given the focus. False where the system has no way.
    fn activate(&mut self, _window: WindowId) -> Result<bool> {
        Ok(false)
    }

    /// Asks the window's program to say when it has dealt with all input so far. False where it cannot be asked.
    fn ping(&mut self, _window: WindowId) -> Result<bool> {
        Ok(false)
    }

    /// A window manager holds the pointer's events back until it has dealt with a click.
    fn holds_a_click_back(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// Whether input is still on its way to a program, or the last ping is unanswered.
    fn is_behind(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// The process that draws the windows' frames and hands out the focus.
    fn window_manager(&mut self) -> Option<u32> {
        None
    }

    fn pointer(&mut self) -> Result<Spot>;

    fn move_pointer(&mut self, to: Spot) -> Result<()>;

    fn hold(&mut self, what: Held, down: bool) -> Result<()>;

    /// Turns the wheel by one notch. Each of `right` and `down` is -1, 0 or 1.
    fn turn_wheel(&mut self, right: i32, down: i32) -> Result<()>;

    /// Makes ready as many of the leading keys as it can, and tells how many.
    fn prepare(&mut self, keys: &[Key]) -> Result<usize> {
        Ok(keys.len())
    }

    /// Whether the desktop has taken in what `prepare` changed.
    fn keyboard_is_ready(&mut self) -> Result<bool> {
        Ok(true)
    }

    /// Whether `prepare` has changed the keyboard.
    fn keyboard_is_altered(&self) -> bool {
        false
    }

    fn restore_keyboard(&mut self) -> Result<()> {
        Ok(())
    }

    /// Presses and releases a prepared key if the window has the focus. False if it has not.
    fn strike(&mut self, key: Key, window: WindowId) -> Result<bool>;

    /// What was pressed since the last call, by anyone but the operator.
    fn touches(&mut self) -> Result<Vec<Touch>>;

    /// Takes the selection from the window's program, if that holds it.
    fn release_selection(&mut self, _window: WindowId) -> Result<()> {
        Ok(())
    }

    /// A selection made before now no longer counts.
    fn forget_selection(&mut self) -> Result<()> {
        Ok(())
    }

    fn selection(&mut self, window: &Window) -> Result<Option<String>>;
}
