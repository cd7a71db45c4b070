//! A person's input, whichever window it goes to. Raw events carry no position and no meaning, so both are asked for at once.

use unicode_normalization::char::compose;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use xkeysym::Keysym;

use super::super::gesture::NOTCH;
use super::super::system::System;
use super::X11;
use super::keymap::{key_of, symbol_at};
use crate::domain::{Button, Chord, Key, Modifier, Point, Result};
use crate::surface::Input;

/// Each dead key, with its accent as a combining mark and by itself.
const DEAD_KEYS: [(Keysym, char, char); 8] = [
    (Keysym::dead_grave, '\u{300}', '`'),
    (Keysym::dead_acute, '\u{301}', '\''),
    (Keysym::dead_circumflex, '\u{302}', '^'),
    (Keysym::dead_tilde, '\u{303}', '~'),
    (Keysym::dead_diaeresis, '\u{308}', '"'),
    (Keysym::dead_abovering, '\u{30a}', '°'),
    (Keysym::dead_caron, '\u{30c}', 'ˇ'),
    (Keysym::dead_cedilla, '\u{327}', '¸'),
];

/// Needs a connection of its own, since it takes all of its events. Positions are in the system's units.
pub struct Ear {
    x11: X11,
    pointer: Point,
    /// The keys that are down, each with its plain symbol. The server's own state may be ahead of the event in hand.
    held: Vec<(u8, Keysym)>,
    accent: Option<(char, char)>,
}

impl Ear {
    pub fn open() -> Result<Self> {
        let mut x11 = X11::connect()?;
        let keys = XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_KEY_RELEASE;
        let mask = vec![keys | XIEventMask::RAW_BUTTON_PRESS | XIEventMask::RAW_BUTTON_RELEASE];
        let all = xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask };
        x11.server.xinput_xi_select_events(x11.root, &[all])?.check()?;
        Ok(Self { pointer: x11.pointer()?.point(), x11, held: Vec::new(), accent: None })
    }

    pub fn listen(&mut self) -> Result<Vec<Input>> {
        let (at, mut inputs) = (self.x11.pointer()?.point(), Vec::new());
        inputs.extend((std::mem::replace(&mut self.pointer, at) != at).then_some(Input::Move(at)));
        while let Some(event) = self.x11.server.poll_for_event()? {
            match event {
                Event::XinputRawButtonPress(press) => {
                    let at = self.x11.pointer()?.point();
                    inputs.extend(self.button(self.logical(press.detail)?, at, press.time.into()))
                }
                Event::XinputRawButtonRelease(release) if self.logical(release.detail)? == 1 => {
                    inputs.push(Input::Up(self.x11.pointer()?.point()))
                }
                Event::XinputRawKeyPress(key) => inputs.extend(self.key(key.detail as u8)?.map(Input::Key)),
                Event::XinputRawKeyRelease(key) => {
                    self.held.retain(|(code, _)| u32::from(*code) != key.detail)
                }
                _ => {}
            }
        }
        Ok(inputs)
    }

    /// A left-handed person has swapped the buttons, and raw events do not know of it.
    fn logical(&self, button: u32) -> Result<u8> {
        let map = x11rb::protocol::xproto::get_pointer_mapping(&self.x11.server)?.reply()?.map;
        Ok(map.get((button as usize).wrapping_sub(1)).copied().unwrap_or(0))
    }

    fn button(&self, number: u8, at: Point, millis: u64) -> Option<Input> {
        let press = |button| Input::Down { at, button, holding: self.holding(), millis };
        let turn = |right: f32, down: f32| Input::Wheel { at, right: right * NOTCH, down: down * NOTCH };
        Some(match number {
            1 => press(Button::Left),
            3 => press(Button::Right),
            4 => turn(0.0, -1.0),
            5 => turn(0.0, 1.0),
            6 => turn(-1.0, 0.0),
            7 => turn(1.0, 0.0),
            _ => return None,
        })
    }

    fn holding(&self) -> Vec<Modifier> {
        let modifiers = [
            (Modifier::Control, [Keysym::Control_L, Keysym::Control_R]),
            (Modifier::Alt, [Keysym::Alt_L, Keysym::Alt_R]),
            (Modifier::Meta, [Keysym::Super_L, Keysym::Super_R]),
            (Modifier::Shift, [Keysym::Shift_L, Keysym::Shift_R]),
        ];
        let is_down = |symbols: &[Keysym]| self.held.iter().any(|(_, symbol)| symbols.contains(symbol));
        modifiers.into_iter().filter(|(_, symbols)| is_down(symbols)).map(|(modifier, _)| modifier).collect()
    }

    fn key(&mut self, code: u8) -> Result<Option<Chord>> {
        let ((map, state), holding) = (self.x11.keyboard_now()?, self.holding());
        let symbol_with = |held: &[u8], locked| symbol_at(&map, code, state.group.into(), held, locked);
        let held: Vec<u8> = self.held.iter().map(|(code, _)| *code).collect();
        let plain = symbol_with(&[], 0);
        self.held.extend(plain.map(|symbol| (code, symbol)));
        let commands = holding.iter().any(|modifier| *modifier != Modifier::Shift);
        let meant = if commands { plain } else { symbol_with(&held, state.locked_mods.into()) };
        let Some(symbol) = meant else { return Ok(None) };
        let dead = DEAD_KEYS.iter().find(|(dead, ..)| *dead == symbol).map(|&(_, mark, alone)| (mark, alone));
        let key = match (dead, key_of(symbol), self.accent) {
            (Some(again), _, Some(first)) if again == first => Key::Character(again.1),
            (Some(_), ..) => {
                self.accent = dead;
                return Ok(None);
            }
            (None, None, _) => return Ok(None),
            (None, Some(Key::Space), Some((_, alone))) => Key::Character(alone),
            (None, Some(Key::Character(letter)), Some((mark, _))) => {
                Key::Character(compose(letter, mark).unwrap_or(letter))
            }
            (None, Some(key), _) => key,
        };
        self.accent = None;
        Ok(Some(Chord { holding, key }))
    }
}
