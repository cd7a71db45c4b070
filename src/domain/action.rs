//! What a surface can be told to do.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use super::{Error, Point, Text};

/// Points and distances are in the pixels of the last screenshot.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Click {
        at: Point,
        button: Button,
        count: u8,
        holding: Vec<Modifier>,
    },
    Hover {
        at: Point,
    },
    Drag {
        from: Point,
        to: Point,
    },
    /// Turns the wheel over `at`. Positive distances show what lies right and below.
    Scroll {
        at: Point,
        right: f32,
        down: f32,
    },
    /// Types at the caret, one key for each character.
    Type {
        text: Text,
    },
    Press {
        chord: Chord,
    },
    Navigate {
        url: String,
    },
    Back,
    /// Counts from 0, in the order in which the tabs opened.
    SwitchTab {
        index: usize,
    },
    CloseTab,
    AnswerDialog {
        accept: bool,
        text: Option<Text>,
    },
    /// Answers an open file chooser.
    ChooseFile {
        path: PathBuf,
    },
    Wait {
        time: Duration,
    },
}

impl Action {
    pub fn click(at: Point) -> Self {
        Self::Click { at, button: Button::Left, count: 1, holding: Vec::new() }
    }

    pub fn press(key: Key) -> Self {
        Self::Press { chord: Chord { holding: Vec::new(), key } }
    }

    pub fn typed(&self) -> Option<&Text> {
        match self {
            Self::Type { text } | Self::AnswerDialog { text: Some(text), .. } => Some(text),
            _ => None,
        }
    }

    pub fn to_the_end_of_the_text() -> Self {
        let key = if cfg!(target_os = "macos") { Key::Down } else { Key::End };
        Self::Press { chord: Chord { holding: vec![Modifier::PRIMARY], key } }
    }

    pub fn to_the_end_of_the_line() -> Self {
        match cfg!(target_os = "macos") {
            true => Self::Press { chord: Chord { holding: vec![Modifier::Meta], key: Key::Right } },
            false => Self::press(Key::End),
        }
    }

    pub fn select_all() -> Self {
        Self::Press { chord: Chord { holding: vec![Modifier::PRIMARY], key: Key::Character('a') } }
    }

    /// Under X11, Tk takes Ctrl+A for the start of the line.
    pub fn select_all_in_tk() -> Self {
        Self::Press { chord: Chord { holding: vec![Modifier::Control], key: Key::Character('/') } }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Modifier {
    Control,
    Shift,
    Alt,
    Meta,
}

impl Modifier {
    /// The modifier of this system's shortcuts.
    pub const PRIMARY: Self = if cfg!(target_os = "macos") { Self::Meta } else { Self::Control };

    /// `name` is in lower case.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "ctrl" | "control" => Self::Control,
            "shift" => Self::Shift,
            "alt" | "option" => Self::Alt,
            "meta" | "cmd" | "command" | "super" | "win" => Self::Meta,
            _ => return None,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Character(char),
    Function(u8),
    Enter,
    Tab,
    Escape,
    Space,
    Backspace,
    Delete,
    Home,
    End,
    PageUp,
    PageDown,
    Up,
    Down,
    Left,
    Right,
}

/// A key with the modifiers held, written as in `Ctrl+Shift+S`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chord {
    pub holding: Vec<Modifier>,
    pub key: Key,
}

impl FromStr for Chord {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self, Error> {
        let unknown =
            || Error::new(format!("`{written}` is not a key"), "Write one such as Enter, F5 or Ctrl+S");
        let lower = written.trim().to_lowercase();
        let (mut holding, mut rest) = (Vec::new(), lower.as_str());
        while let Some((first, after)) = rest.split_once(['+', '-'])
            && let Some(modifier) = Modifier::named(first.trim())
        {
            holding.push(modifier);
            rest = after.trim();
        }
        Ok(Self { holding, key: key_named(rest).ok_or_else(unknown)? })
    }
}

fn key_named(name: &str) -> Option<Key> {
    if let [only] = name.chars().collect::<Vec<_>>()[..] {
        return Some(Key::Character(only));
    }
    Some(match name.replace("arrow", "").replace(' ', "").as_str() {
        "enter" | "return" => Key::Enter,
        "tab" => Key::Tab,
        "escape" | "esc" => Key::Escape,
        "space" | "spacebar" => Key::Space,
        "backspace" => Key::Backspace,
        "delete" | "del" => Key::Delete,
        "home" => Key::Home,
        "end" => Key::End,
        "pageup" => Key::PageUp,
        "pagedown" => Key::PageDown,
        "up" => Key::Up,
        "down" => Key::Down,
        "left" => Key::Left,
        "right" => Key::Right,
        other => Key::Function(other.strip_prefix('f')?.parse().ok().filter(|n| (1..=12).contains(n))?),
    })
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.holding.iter().try_for_each(|modifier| write!(out, "{modifier:?}+"))?;
        match self.key {
            Key::Character(character) => write!(out, "{character}"),
            Key::Function(number) => write!(out, "F{number}"),
            named => write!(out, "{named:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn chords_read_as_people_write_them() {
        let spelt = |written: &str| written.parse::<Chord>().map(|chord| chord.to_string()).ok();
        assert_eq!(spelt("ctrl + shift-S").as_deref(), Some("Control+Shift+s"));
        assert_eq!(spelt("Ctrl++").as_deref(), Some("Control++"));
        assert_eq!(spelt("down arrow").as_deref(), Some("Down"));
        assert_eq!(spelt("F13"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_chord_survives_printing(written in "(ctrl\\+|alt-|shift \\+ ){0,2}(f[0-9]|esc|[ -~]{0,2})") {
            if let Ok(chord) = written.parse::<Chord>() {
                prop_assert_eq!(chord.to_string().parse::<Chord>().ok(), Some(chord));
            }
        }
    }
}
