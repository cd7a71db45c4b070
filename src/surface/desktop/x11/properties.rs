//! Reads a window's properties. A window that has closed has none.

use x11rb::protocol::xproto::{self, Atom, AtomEnum, ConnectionExt as _, GetPropertyReply};

use super::{X11, unless_gone};
use crate::domain::Result;

/// In words of four bytes.
const LONGEST_PROPERTY: u32 = 1 << 18;

impl X11 {
    fn property(&self, window: xproto::Window, name: Atom) -> Result<Option<GetPropertyReply>> {
        unless_gone(
            self.server.get_property(false, window, name, AtomEnum::ANY, 0, LONGEST_PROPERTY)?.reply(),
        )
    }

    pub(super) fn numbers(&self, window: xproto::Window, name: Atom) -> Result<Vec<u32>> {
        Ok(self
            .property(window, name)?
            .and_then(|property| Some(property.value32()?.collect()))
            .unwrap_or_default())
    }

    /// Empty where the property is missing, or is no text.
    pub(super) fn text(&self, window: xproto::Window, name: Atom) -> Result<String> {
        Ok(match self.property(window, name)?.filter(|property| property.format == 8) {
            Some(latin) if latin.type_ == u32::from(AtomEnum::STRING) => {
                latin.value.into_iter().map(char::from).collect()
            }
            Some(other) => String::from_utf8_lossy(&other.value).into_owned(),
            None => String::new(),
        })
    }
}
