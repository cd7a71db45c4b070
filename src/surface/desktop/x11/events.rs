//! What the server reports unasked: drawing, presses, selections, and the answers to pings.

use std::collections::VecDeque;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{ConnectionExt as _, ReportLevel};
use x11rb::protocol::xfixes::{ConnectionExt as _, SelectionEventMask};
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xkb::ConnectionExt as _;
use x11rb::protocol::xproto::{
    self, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask, MapState,
    WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::super::system::Touch;
use super::{X11, unless_gone};
use crate::domain::{Result, WindowId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Press {
    Key(u8),
    Button,
}

#[derive(Default)]
pub struct Heard {
    /// Our own presses, until the server reports them. A remote viewer's come from the same device as ours.
    expected: VecDeque<Press>,
    pub touches: Vec<Touch>,
    redrawn: bool,
    pub selection_claimed: bool,
    /// The property that a selection was put in, or none where its owner refused.
    pub selection_sent: Option<xproto::Atom>,
    pings: u32,
    /// The window that owes an answer to the last ping.
    pinged: Option<xproto::Window>,
}

impl Heard {
    pub fn expect(&mut self, press: Press) {
        self.expected.push_back(press);
    }

    fn pressed(&mut self, press: Press, touch: Touch) {
        match self.expected.iter().position(|ours| *ours == press) {
            Some(ours) => _ = self.expected.remove(ours),
            None => self.touches.push(touch),
        }
    }
}

impl X11 {
    pub(super) fn listen(&mut self) -> Result<()> {
        let (server, root) = (&self.server, self.root);
        server.xkb_use_extension(1, 0)?.reply()?;
        server.xfixes_query_version(5, 0)?.reply()?;
        server.damage_query_version(1, 1)?.reply()?;
        // From 2.1 on, raw events come even while a menu has grabbed the device.
        server.xinput_xi_query_version(2, 2)?.reply()?;
        let raw = XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_KEY_RELEASE | XIEventMask::RAW_BUTTON_PRESS;
        let presses = xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask: vec![raw] };
        server.xinput_xi_select_events(root, &[presses])?;
        server.damage_create(self.damage, root, ReportLevel::NON_EMPTY)?;
        // GTK answers a ping under the first of these, and Qt under the second.
        let pongs = ChangeWindowAttributesAux::new()
            .event_mask(EventMask::SUBSTRUCTURE_NOTIFY | EventMask::STRUCTURE_NOTIFY);
        server.change_window_attributes(root, &pongs)?;
        server.create_window(
            0,
            self.mailbox,
            root,
            0,
            0,
            1,
            1,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &Default::default(),
        )?;
        let claims = SelectionEventMask::SET_SELECTION_OWNER;
        Ok(server.xfixes_select_selection_input(self.mailbox, AtomEnum::PRIMARY.into(), claims)?.check()?)
    }

    /// Takes in all that has happened up to now.
    pub(super) fn hear(&mut self) -> Result<()> {
        self.server.sync()?;
        while let Some(event) = self.server.poll_for_event()? {
            let heard = &mut self.heard;
            match event {
                Event::DamageNotify(_) => heard.redrawn = true,
                Event::XinputRawButtonPress(_) => heard.pressed(Press::Button, Touch::Other),
                Event::XinputRawKeyPress(key) => {
                    let stops = self.keyboard.is_stop_key(key.detail);
                    heard.pressed(
                        Press::Key(key.detail as u8),
                        if stops { Touch::StopKeyDown } else { Touch::Other },
                    );
                }
                Event::XinputRawKeyRelease(key) if self.keyboard.is_stop_key(key.detail) => {
                    heard.touches.push(Touch::StopKeyUp)
                }
                Event::XfixesSelectionNotify(_) => heard.selection_claimed = true,
                Event::SelectionNotify(sent) => heard.selection_sent = Some(sent.property),
                Event::ClientMessage(message)
                    if message.data.as_data32()[..2] == [self.atoms._NET_WM_PING, heard.pings] =>
                {
                    heard.pinged = None
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn take_damage(&mut self) -> Result<bool> {
        self.hear()?;
        let redrawn = std::mem::take(&mut self.heard.redrawn);
        if redrawn {
            self.server.damage_subtract(self.damage, NONE, NONE)?;
            self.server.flush()?;
        }
        Ok(redrawn)
    }

    pub(super) fn send_ping(&mut self, WindowId(window): WindowId) -> Result<bool> {
        let answers = self.numbers(window, self.atoms.WM_PROTOCOLS)?.contains(&self.atoms._NET_WM_PING);
        self.heard.pinged = answers.then_some(window);
        if answers {
            self.heard.pings = self.heard.pings.wrapping_add(1).max(CURRENT_TIME + 1);
            let data = [self.atoms._NET_WM_PING, self.heard.pings, window, 0, 0];
            let ping = ClientMessageEvent::new(32, window, self.atoms.WM_PROTOCOLS, data);
            self.server.send_event(false, window, EventMask::NO_EVENT, ping)?;
        }
        Ok(answers)
    }

    /// A window that has closed owes nothing.
    pub(super) fn awaits_pong(&mut self) -> Result<bool> {
        self.hear()?;
        if let Some(window) = self.heard.pinged {
            let attributes = unless_gone(self.server.get_window_attributes(window)?.reply())?;
            self.heard
                .pinged
                .take_if(|_| attributes.is_none_or(|shown| shown.map_state != MapState::VIEWABLE));
            self.hear()?;
        }
        Ok(self.heard.pinged.is_some())
    }
}
