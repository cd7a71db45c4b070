//! Which key, with which modifiers, gives a symbol in the layout that is in use.

use std::collections::HashMap;

use x11rb::protocol::xkb::{GetMapReply, KeySymMap, KeyType};
use xkeysym::Keysym;

use crate::domain::Key;

const GROUP_COUNT: u8 = 0x0f;
const GROUPS_CLAMP: u8 = 0x40;
const GROUPS_REDIRECT: u8 = 0x80;

/// The keys to press, in order: modifiers first.
pub type Fingering = Vec<u8>;

#[derive(Default)]
pub struct Keymap {
    fingerings: HashMap<Keysym, Fingering>,
    /// Keys that mean nothing.
    pub spare: Vec<u8>,
}

impl Keymap {
    /// `locked` are the modifiers that stay on while typing, such as Num Lock.
    pub fn of(reply: &GetMapReply, group: u8, locked: u16) -> Self {
        let types = reply.map.types_rtrn.as_deref().unwrap_or_default();
        let keys: Vec<_> =
            (reply.first_key_sym..=u8::MAX).zip(reply.map.syms_rtrn.iter().flatten()).collect();
        let modifier = |wanted: Keysym| {
            let mut giving = keys.iter().filter(|(_, key)| symbol(key, types, group, 0) == Some(wanted));
            giving.find_map(|&(code, _)| Some((code, mask_of(reply, code)?)))
        };
        let (shift, third) = (modifier(Keysym::Shift_L), modifier(Keysym::ISO_Level3_Shift));
        let mut fingerings = HashMap::new();
        for held in [vec![], vec![shift], vec![third], vec![shift, third]] {
            let Some(held) = held.into_iter().collect::<Option<Vec<_>>>() else { continue };
            let mask = held.iter().fold(locked, |mask, (_, more)| mask | more);
            for &(code, key) in &keys {
                if let Some(symbol) = symbol(key, types, group, mask) {
                    let fingering = || held.iter().map(|(code, _)| *code).chain([code]).collect();
                    fingerings.entry(canonical(symbol)).or_insert_with(fingering);
                }
            }
        }
        // Some toolkits take the lowest code for no key at all.
        let is_spare = |(code, key): &&(u8, &KeySymMap)| {
            *code > reply.min_key_code
                && mask_of(reply, *code).is_none()
                && key.syms.iter().all(|symbol| *symbol == 0)
        };
        Self { fingerings, spare: keys.iter().filter(is_spare).map(|(code, _)| *code).collect() }
    }

    pub fn fingering(&self, symbol: Keysym) -> Option<&Fingering> {
        self.fingerings.get(&symbol)
    }

    pub fn add(&mut self, symbol: Keysym, code: u8) {
        self.fingerings.insert(symbol, vec![code]);
    }
}

fn mask_of(reply: &GetMapReply, code: u8) -> Option<u16> {
    reply.map.modmap_rtrn.iter().flatten().find(|key| key.keycode == code).map(|key| u16::from(key.mods))
}

/// What the key gives while the `held` keys are down.
pub fn symbol_at(reply: &GetMapReply, code: u8, group: u8, held: &[u8], locked: u16) -> Option<Keysym> {
    let key = reply.map.syms_rtrn.as_ref()?.get(usize::from(code.checked_sub(reply.first_key_sym)?))?;
    let modifiers = held.iter().filter_map(|code| mask_of(reply, *code)).fold(locked, |all, more| all | more);
    symbol(key, reply.map.types_rtrn.as_deref()?, group, modifiers)
}

fn symbol(key: &KeySymMap, types: &[KeyType], wanted_group: u8, modifiers: u16) -> Option<Keysym> {
    let groups = Some(key.group_info & GROUP_COUNT).filter(|groups| *groups > 0)?;
    let group = usize::from(match key.group_info {
        _ if wanted_group < groups => wanted_group,
        info if info & GROUPS_CLAMP != 0 => groups - 1,
        info if info & GROUPS_REDIRECT != 0 => Some(info >> 4 & 3).filter(|to| *to < groups).unwrap_or(0),
        _ => wanted_group % groups,
    });
    let kind = types.get(usize::from(*key.kt_index.get(group)?))?;
    let heeded = modifiers & u16::from(kind.mods_mask);
    let level = kind.map.iter().find(|entry| entry.active && u16::from(entry.mods_mask) == heeded);
    let index = group * usize::from(key.width) + level.map_or(0, |entry| usize::from(entry.level));
    key.syms.get(index).filter(|symbol| **symbol != 0).map(|symbol| Keysym::new(*symbol))
}

/// A character may have an old symbol and a Unicode one. The keypad's stay apart, since programs tell them apart.
fn canonical(symbol: Keysym) -> Keysym {
    let printable = symbol.key_char().filter(|character| !character.is_control() && !symbol.is_keypad_key());
    printable.map_or(symbol, Keysym::from_char)
}

/// None for a modifier, and for a key that no task can press.
pub fn key_of(symbol: Keysym) -> Option<Key> {
    use Key::{
        Backspace, Delete, Down, End, Enter, Escape, Home, Left, PageDown, PageUp, Right, Space, Tab, Up,
    };
    let symbol = match symbol {
        Keysym::KP_Enter => Keysym::Return,
        Keysym::ISO_Left_Tab => Keysym::Tab,
        other => other,
    };
    let named =
        [Enter, Tab, Escape, Space, Backspace, Delete, Home, End, PageUp, PageDown, Up, Down, Left, Right];
    let printable = || symbol.key_char().filter(|character| !character.is_control()).map(Key::Character);
    named
        .into_iter()
        .chain((1..=12).map(Key::Function))
        .find(|key| symbol_of(*key) == symbol)
        .or_else(printable)
}

pub fn symbol_of(key: Key) -> Keysym {
    match key {
        Key::Character(character) => Keysym::from_char(character),
        Key::Function(number) => Keysym::new(Keysym::F1.raw() + u32::from(number) - 1),
        Key::Enter => Keysym::Return,
        Key::Tab => Keysym::Tab,
        Key::Escape => Keysym::Escape,
        Key::Space => Keysym::space,
        Key::Backspace => Keysym::BackSpace,
        Key::Delete => Keysym::Delete,
        Key::Home => Keysym::Home,
        Key::End => Keysym::End,
        Key::PageUp => Keysym::Page_Up,
        Key::PageDown => Keysym::Page_Down,
        Key::Up => Keysym::Up,
        Key::Down => Keysym::Down,
        Key::Left => Keysym::Left,
        Key::Right => Keysym::Right,
    }
}
