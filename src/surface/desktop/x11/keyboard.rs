//! Typing with the layout's own keys. What the layout lacks is put on spare keys, and stays there while they last.

use x11rb::protocol::xkb::{self, ConnectionExt as _, MapPart};
use x11rb::protocol::xproto::{ConnectionExt as _, ModMask};
use x11rb::wrapper::ConnectionExt as _;
use xkeysym::Keysym;

use super::X11;
use super::keymap::{Fingering, Keymap, symbol_of};
use crate::domain::{Error, Key, Modifier, Result};

#[derive(Default)]
pub struct Keyboard {
    keymap: Keymap,
    /// The spare keys that were given a meaning.
    bound: Vec<u8>,
    caps_lock: bool,
}

impl Keyboard {
    pub fn is_altered(&self) -> bool {
        !self.bound.is_empty()
    }

    pub fn is_stop_key(&self, code: u32) -> bool {
        self.keymap.fingering(Keysym::Shift_R).is_some_and(|keys| keys[..] == [code as u8])
    }

    fn fingering(&self, symbol: Keysym) -> Result<Fingering> {
        self.keymap.fingering(symbol).cloned().ok_or_else(|| {
            Error::new(
                "The keyboard's layout lacks a key that is needed",
                "Load a whole layout with setxkbmap",
            )
        })
    }
}

impl X11 {
    pub(super) fn keyboard_now(&self) -> Result<(xkb::GetMapReply, xkb::GetStateReply)> {
        let (core, parts) =
            (xkb::ID::USE_CORE_KBD.into(), MapPart::KEY_TYPES | MapPart::KEY_SYMS | MapPart::MODIFIER_MAP);
        let state = self.server.xkb_get_state(core)?.reply()?;
        let map = self.server.xkb_get_map(
            core,
            parts,
            0u16.into(),
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            0u16.into(),
            0,
            0,
            0,
            0,
            0,
            0,
        )?;
        Ok((map.reply()?, state))
    }

    pub(super) fn read_keymap(&mut self) -> Result<()> {
        let (map, state) = self.keyboard_now()?;
        let locked = u16::from(state.locked_mods) & !u16::from(ModMask::LOCK);
        self.keyboard.keymap = Keymap::of(&map, state.group.into(), locked);
        self.keyboard.caps_lock = state.locked_mods.contains(ModMask::LOCK);
        Ok(())
    }

    pub(super) fn bind(&mut self, keys: &[Key]) -> Result<usize> {
        // The server takes its keymap from the device that was used last. A release makes that ours, and types nothing.
        self.hold_modifier(Modifier::Shift, false)?;
        self.read_keymap()?;
        let (mut ready, bound) = (0, self.keyboard.bound.len());
        for symbol in keys.iter().copied().map(symbol_of) {
            if self.keyboard.keymap.fingering(symbol).is_none() {
                let Some(code) = self.keyboard.keymap.spare.pop() else { break };
                self.keyboard.bound.push(code);
                self.keyboard.keymap.add(symbol, code);
                // A capital that stood alone on a key would be taken for its shifted level.
                self.server.change_keyboard_mapping(1, code, 2, &[symbol.raw(); 2])?.check()?;
            }
            ready += 1;
        }
        if self.keyboard.bound.len() > bound {
            self.ping_the_manager()?;
        }
        Ok(ready)
    }

    pub(super) fn unbind(&mut self) -> Result<()> {
        for code in std::mem::take(&mut self.keyboard.bound) {
            self.server.change_keyboard_mapping(1, code, 2, &[Keysym::NoSymbol.raw(); 2])?;
        }
        Ok(self.server.sync()?)
    }

    /// The release goes out with the press, so that a slow moment cannot make the key repeat.
    pub(super) fn tap(&mut self, key: Key) -> Result<()> {
        let fingering = self.keyboard.fingering(symbol_of(key))?;
        self.set_caps_lock(false)?;
        fingering.iter().try_for_each(|code| self.key(*code, true))?;
        fingering.iter().rev().try_for_each(|code| self.key(*code, false))?;
        self.set_caps_lock(true)
    }

    /// Does nothing unless the user has it on.
    fn set_caps_lock(&self, on: bool) -> Result<()> {
        if self.keyboard.caps_lock {
            let (core, none) = (xkb::ID::USE_CORE_KBD.into(), ModMask::default());
            let locks = if on { ModMask::LOCK } else { none };
            self.server.xkb_latch_lock_state(
                core,
                ModMask::LOCK,
                locks,
                false,
                xkb::Group::M1,
                none,
                false,
                0,
            )?;
        }
        Ok(())
    }

    pub(super) fn hold_modifier(&mut self, modifier: Modifier, down: bool) -> Result<()> {
        let symbol = match modifier {
            Modifier::Control => Keysym::Control_L,
            Modifier::Shift => Keysym::Shift_L,
            Modifier::Alt => Keysym::Alt_L,
            Modifier::Meta => Keysym::Super_L,
        };
        self.keyboard.fingering(symbol)?.into_iter().try_for_each(|code| self.key(code, down))
    }
}
