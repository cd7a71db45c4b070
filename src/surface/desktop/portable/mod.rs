//! macOS, Windows and Wayland: xcap for the picture and the windows, and enigo for input.

mod clipboard;
mod picture;

use std::fmt::Display;

use device_query::{DeviceQuery, DeviceState, Keycode};
use enigo::{Axis, Coordinate, Direction, Enigo, Keyboard, Mouse, Settings};
use image::RgbImage;

use self::clipboard::Borrowed;
use super::layout::{Layout, Spot};
use super::system::{Held, System, Touch};
use crate::domain::{Button, Error, Key, Modifier, Result, Window, WindowId};

const ALLOW_INPUT: &str = if cfg!(target_os = "macos") {
    "Allow your terminal under System Settings > Privacy & Security > Accessibility, and start it again"
} else if cfg!(windows) {
    "Unlock the screen, and run handeye as an administrator if the program runs as one"
} else {
    "Run it in a graphical session that has XWayland, or pass --virtual"
};

pub struct Portable {
    /// Lets go of its keys when it is dropped.
    input: Enigo,
    devices: DeviceState,
    /// On X11 the clipboard's content lives only as long as this does.
    clipboard: Option<arboard::Clipboard>,
    /// The picture that `redrawn` last took.
    glimpse: Option<RgbImage>,
    modifiers_held: usize,
    stop_key_is_down: bool,
}

impl Portable {
    pub fn connect() -> Result<Self> {
        // It fails where the process is aware of the scale already.
        #[cfg(windows)]
        enigo::set_dpi_awareness().ok();
        picture::check_permission()?;
        Ok(Self {
            input: Enigo::new(&Settings::default()).map_err(no_input)?,
            devices: DeviceState::checked_new().ok_or_else(|| no_input("the keyboard cannot be watched"))?,
            clipboard: arboard::Clipboard::new().ok(),
            glimpse: None,
            modifiers_held: 0,
            stop_key_is_down: false,
        })
    }

    fn has_focus(window: WindowId) -> Result<bool> {
        Ok(picture::focused()? == Some(window))
    }
}

impl System for Portable {
    fn name(&self) -> String {
        format!("{} through xcap", std::env::consts::OS)
    }

    fn layout(&mut self) -> Result<Layout> {
        picture::layout()
    }

    fn photograph(&mut self, layout: &Layout) -> Result<RgbImage> {
        picture::photograph(layout)
    }

    fn redrawn(&mut self) -> Result<bool> {
        let before = self.glimpse.replace(picture::photograph(&picture::layout()?)?);
        Ok(!before.zip(self.glimpse.as_ref()).is_some_and(|(before, now)| picture::alike(&before, now)))
    }

    fn windows(&mut self) -> Result<Vec<Window>> {
        picture::windows()
    }

    fn pointer(&mut self) -> Result<Spot> {
        self.input.location().map(|(x, y)| Spot { x, y }).map_err(no_input)
    }

    fn move_pointer(&mut self, to: Spot) -> Result<()> {
        self.input.move_mouse(to.x, to.y, Coordinate::Abs).map_err(no_input)
    }

    fn hold(&mut self, what: Held, down: bool) -> Result<()> {
        let direction = if down { Direction::Press } else { Direction::Release };
        let sent = match what {
            Held::Button(Button::Left) => self.input.button(enigo::Button::Left, direction),
            Held::Button(Button::Right) => self.input.button(enigo::Button::Right, direction),
            Held::Modifier(modifier) => {
                self.modifiers_held = self.modifiers_held.saturating_add_signed(if down { 1 } else { -1 });
                self.input.key(modifier_key(modifier), direction)
            }
        };
        sent.map_err(no_input)
    }

    fn turn_wheel(&mut self, right: i32, down: i32) -> Result<()> {
        // A notch is one line on macOS, and three elsewhere.
        let lines = if cfg!(target_os = "macos") { 3 } else { 1 };
        let (notch, axis) = if down == 0 { (right, Axis::Horizontal) } else { (down, Axis::Vertical) };
        self.input.scroll(notch * lines, axis).map_err(no_input)
    }

    fn strike(&mut self, key: Key, window: WindowId) -> Result<bool> {
        if !Self::has_focus(window)? {
            return Ok(false);
        }
        let sent = match key {
            Key::Character(character) if self.modifiers_held == 0 => self.input.text(&character.to_string()),
            key => self.input.key(named_key(key), Direction::Click),
        };
        // enigo's words may name the character, which may be a secret's.
        sent.map(|()| true).map_err(|_| no_input("a key was refused"))
    }

    /// Our own keys cannot be told from a person's here, so only the stop key counts, which we never press.
    fn touches(&mut self) -> Result<Vec<Touch>> {
        let keys = self.devices.get_keys();
        let is_down = keys.contains(&Keycode::RShift);
        Ok(match (std::mem::replace(&mut self.stop_key_is_down, is_down), is_down) {
            (false, true) if keys.len() == 1 => vec![Touch::StopKeyDown],
            (_, true) if keys.len() > 1 => vec![Touch::Other],
            (true, false) => vec![Touch::StopKeyUp],
            _ => Vec::new(),
        })
    }

    fn selection(&mut self, window: &Window) -> Result<Option<String>> {
        let Some(mut clipboard) = self.clipboard.take() else { return Ok(None) };
        let copied = Borrowed::from(&mut clipboard).map_or(Ok(None), |mut borrowed| {
            let primary = Held::Modifier(Modifier::PRIMARY);
            let struck = self.hold(primary, true).and_then(|()| self.strike(Key::Character('c'), window.id));
            self.hold(primary, false)?;
            if struck? { borrowed.await_text() } else { Ok(None) }
        });
        self.clipboard = Some(clipboard);
        copied
    }
}

fn no_input(why: impl Display) -> Error {
    Error::new(format!("The mouse and the keyboard cannot be driven: {why}"), ALLOW_INPUT)
}

fn modifier_key(modifier: Modifier) -> enigo::Key {
    match modifier {
        Modifier::Control => enigo::Key::Control,
        Modifier::Shift => enigo::Key::LShift,
        Modifier::Alt => enigo::Key::Alt,
        Modifier::Meta => enigo::Key::Meta,
    }
}

fn named_key(key: Key) -> enigo::Key {
    use enigo::Key::{F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12};
    match key {
        Key::Character(character) => enigo::Key::Unicode(character),
        Key::Function(number) => {
            [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12][usize::from(number.clamp(1, 12)) - 1]
        }
        Key::Enter => enigo::Key::Return,
        Key::Tab => enigo::Key::Tab,
        Key::Escape => enigo::Key::Escape,
        Key::Space => enigo::Key::Space,
        Key::Backspace => enigo::Key::Backspace,
        Key::Delete => enigo::Key::Delete,
        Key::Home => enigo::Key::Home,
        Key::End => enigo::Key::End,
        Key::PageUp => enigo::Key::PageUp,
        Key::PageDown => enigo::Key::PageDown,
        Key::Up => enigo::Key::UpArrow,
        Key::Down => enigo::Key::DownArrow,
        Key::Left => enigo::Key::LeftArrow,
        Key::Right => enigo::Key::RightArrow,
    }
}
