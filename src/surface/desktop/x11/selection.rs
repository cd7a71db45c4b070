//! The PRIMARY selection, which holds whatever was selected last and costs no keystroke.

use std::time::Duration;

use tokio_util::sync::CancellationToken;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _};
use x11rb::{CURRENT_TIME, NONE};

use super::super::operator::until;
use super::X11;
use crate::domain::{Result, Window, WindowId};

const OWNER_PATIENCE: Duration = Duration::from_secs(3);

impl X11 {
    pub(super) fn release_primary_selection(&self, WindowId(window): WindowId) -> Result<()> {
        let primary = AtomEnum::PRIMARY.into();
        if self.share_a_client(self.server.get_selection_owner(primary)?.reply()?.owner, window) {
            self.server.set_selection_owner(NONE, primary, CURRENT_TIME)?.check()?;
        }
        Ok(())
    }

    /// Many programs keep the selection after it has gone from the screen, so only a fresh claim counts.
    pub(super) fn primary_selection(&mut self, active: &Window) -> Result<Option<String>> {
        self.hear()?;
        let (primary, property) = (AtomEnum::PRIMARY.into(), self.atoms._HANDEYE_SELECTION);
        let owner = self.server.get_selection_owner(primary)?.reply()?.owner;
        if !self.heard.selection_claimed || owner == NONE || !self.share_a_client(owner, active.id.0) {
            return Ok(None);
        }
        for kind in [self.atoms.UTF8_STRING, AtomEnum::STRING.into()] {
            self.heard.selection_sent = None;
            self.server.delete_property(self.mailbox, property)?;
            self.server.convert_selection(self.mailbox, primary, kind, property, CURRENT_TIME)?;
            match until(OWNER_PATIENCE, &CancellationToken::new(), || {
                self.hear().map(|()| self.heard.selection_sent)
            })? {
                None => break,
                Some(NONE) => {}
                // One so large that it comes in instalments reads as empty.
                Some(_) => {
                    return Ok(Some(self.text(self.mailbox, property)?).filter(|text| !text.is_empty()));
                }
            }
        }
        Ok(None)
    }
}
