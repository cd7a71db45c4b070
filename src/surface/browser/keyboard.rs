//! Keys as DevTools events, with the codes of a US keyboard.

use serde_json::{Value, json};

use super::input::Stroke;
use crate::domain::{Chord, Key, Modifier};

/// Each key's plain and shifted character, its `code` and its Windows virtual key.
const SYMBOLS: [(char, char, &str, u32); 11] = [
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

struct Keycap {
    key: String,
    code: String,
    number: u32,
    text: Option<char>,
    shifted: bool,
}

impl Keycap {
    fn named(name: &str, number: u32) -> Self {
        Self { key: name.into(), code: name.into(), number, text: None, shifted: false }
    }

    fn of(key: Key) -> Self {
        match key {
            Key::Enter | Key::Character('\n' | '\r') => Self { text: Some('\r'), ..Self::named("Enter", 13) },
            Key::Tab | Key::Character('\t') => Self::named("Tab", 9),
            Key::Character(character) => Self::of_character(character),
            Key::Space => Self::of_character(' '),
            Key::Function(number) => Self::named(&format!("F{number}"), 111 + u32::from(number)),
            Key::Escape => Self::named("Escape", 27),
            Key::Backspace => Self::named("Backspace", 8),
            Key::Delete => Self::named("Delete", 46),
            Key::PageUp => Self::named("PageUp", 33),
            Key::PageDown => Self::named("PageDown", 34),
            Key::End => Self::named("End", 35),
            Key::Home => Self::named("Home", 36),
            Key::Left => Self::named("ArrowLeft", 37),
            Key::Up => Self::named("ArrowUp", 38),
            Key::Right => Self::named("ArrowRight", 39),
            Key::Down => Self::named("ArrowDown", 40),
        }
    }

    /// A character that the keyboard lacks has no code, and is entered by its text alone.
    fn of_character(character: char) -> Self {
        let symbol = SYMBOLS.iter().find(|(plain, shifted, ..)| [*plain, *shifted].contains(&character));
        let (code, number, shifted) = if character.is_ascii_alphabetic() {
            let capital = character.to_ascii_uppercase();
            (format!("Key{capital}"), capital.into(), character == capital)
        } else if character.is_ascii_digit() {
            (format!("Digit{character}"), character.into(), false)
        } else if let Some(digit) = SHIFTED_DIGITS.find(character) {
            (format!("Digit{digit}"), u32::from('0') + digit as u32, true)
        } else if let Some(&(_, shifted, code, number)) = symbol {
            (code.to_owned(), number, character == shifted)
        } else if character == ' ' {
            ("Space".to_owned(), 32, false)
        } else {
            (String::new(), 0, false)
        };
        Self { key: character.into(), code, number, text: Some(character), shifted }
    }

    fn event(&self, kind: &str, modifiers: u8) -> Value {
        json!({
            "type": kind, "key": self.key, "code": self.code, "windowsVirtualKeyCode": self.number,
            "modifiers": modifiers,
        })
    }
}

pub fn modifier_bits(holding: &[Modifier]) -> u8 {
    let bit = |modifier: &Modifier| match modifier {
        Modifier::Alt => 1,
        Modifier::Control => 2,
        Modifier::Meta => 4,
        Modifier::Shift => 8,
    };
    holding.iter().map(bit).fold(0, |bits, bit| bits | bit)
}

/// Puts the modifier keys down before `strokes`, and lets them go afterwards.
pub fn while_holding(holding: &[Modifier], strokes: Vec<Stroke>) -> Vec<Stroke> {
    let downs = holding.iter().enumerate().map(|(index, modifier)| {
        let (name, number) = match modifier {
            Modifier::Shift => ("Shift", 16),
            Modifier::Control => ("Control", 17),
            Modifier::Alt => ("Alt", 18),
            Modifier::Meta => ("Meta", 91),
        };
        let cap = Keycap { code: format!("{name}Left"), ..Keycap::named(name, number) };
        let (before, after) = (modifier_bits(&holding[..index]), modifier_bits(&holding[..=index]));
        Stroke::key(cap.event("rawKeyDown", after), cap.event("keyUp", before))
    });
    downs.chain(strokes).chain(holding.iter().map(|_| Stroke::Release)).collect()
}

pub fn press(Chord { holding, key }: &Chord) -> Vec<Stroke> {
    let cap = Keycap::of(match key {
        Key::Character(letter) if holding.contains(&Modifier::Shift) => {
            Key::Character(letter.to_ascii_uppercase())
        }
        other => *other,
    });
    let modifiers = modifier_bits(holding) | if cap.shifted { modifier_bits(&[Modifier::Shift]) } else { 0 };
    let text = cap.text.filter(|_| holding.iter().all(|&modifier| modifier == Modifier::Shift));
    let mut down = cap.event(if text.is_some() { "keyDown" } else { "rawKeyDown" }, modifiers);
    if let Some(text) = text {
        down["text"] = json!(text);
        down["unmodifiedText"] = json!(text);
    }
    if holding.contains(&Modifier::Meta) {
        down["commands"] = json!(menu_command(&cap.key).as_slice());
    }
    while_holding(holding, vec![Stroke::Tap([down, cap.event("keyUp", modifiers)])])
}

/// On macOS these shortcuts belong to the menu bar, which DevTools' keys do not reach.
fn menu_command(key: &str) -> Option<&'static str> {
    Some(match key {
        "a" => "selectAll",
        "c" => "copy",
        "v" => "paste",
        "x" => "cut",
        "z" => "undo",
        "Z" => "redo",
        _ => return None,
    })
}

pub fn type_text(text: &str) -> Vec<Stroke> {
    let strike = |character| press(&Chord { holding: Vec::new(), key: Key::Character(character) });
    text.replace("\r\n", "\n").chars().flat_map(strike).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn every_printable_ascii_character_has_a_key_of_its_own() {
        let caps = (' '..='~').map(Keycap::of_character).filter(|cap| cap.number != 0);
        assert_eq!(caps.map(|cap| (cap.number, cap.shifted)).collect::<HashSet<_>>().len(), 95);
    }
}
