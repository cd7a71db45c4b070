//! Asking the window manager, and waiting for it. It reads the keymap anew at each change, and holds clicks back until it has.

use std::time::{Duration, Instant};

use x11rb::protocol::xproto::{Atom, ClientMessageEvent, ConnectionExt as _, EventMask, Window};

use super::X11;
use crate::domain::Result;

const PATIENCE: Duration = Duration::from_secs(30);

impl X11 {
    pub(super) fn tell_the_manager(&self, about: Window, kind: Atom, data: [u32; 5]) -> Result<()> {
        let manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.server.send_event(false, self.root, manager, ClientMessageEvent::new(32, about, kind, data))?;
        Ok(())
    }

    /// There is no ping for a window manager, but it answers this question only after all earlier events.
    pub(super) fn ping_the_manager(&mut self) -> Result<()> {
        let question = self.atoms._NET_REQUEST_FRAME_EXTENTS;
        if self.numbers(self.root, self.atoms._NET_SUPPORTED)?.contains(&question) {
            self.server.delete_property(self.mailbox, self.atoms._NET_FRAME_EXTENTS)?;
            self.tell_the_manager(self.mailbox, question, [0; 5])?;
            self.manager_pinged = Some(Instant::now());
        }
        Ok(())
    }

    pub(super) fn awaits_the_manager(&mut self) -> Result<bool> {
        if let Some(pinged) = self.manager_pinged
            && (pinged.elapsed() > PATIENCE
                || !self.numbers(self.mailbox, self.atoms._NET_FRAME_EXTENTS)?.is_empty())
        {
            self.manager_pinged = None;
        }
        Ok(self.manager_pinged.is_some())
    }
}
