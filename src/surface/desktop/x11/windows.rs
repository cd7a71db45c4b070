//! The windows, as the server and the window manager describe them. Any of them may close at any moment.

use x11rb::connection::Connection;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{
    self, Atom, AtomEnum, ConfigureWindowAux, ConnectionExt as _, InputFocus, MapState, StackMode,
    WindowClass,
};
use x11rb::{CURRENT_TIME, NONE};

use super::picture::place;
use super::{X11, unless_gone};
use crate::domain::{Program, Rect, Result, Role, Window, WindowId};

/// Toolkits keep smaller windows for their own purposes.
const LEAST_SIDE: f32 = 4.0;
/// Tells the window manager that a user's tool asks, so that it does not guard against stolen focus.
const AS_A_PAGER: u32 = 2;

impl X11 {
    pub(super) fn stack(&self) -> Result<Vec<Window>> {
        let mut framed = Vec::new();
        for client in self.numbers(self.root, self.atoms._NET_CLIENT_LIST)? {
            framed.extend(self.with_ancestors(client)?.last().map(|frame| (*frame, client)));
        }
        let (tops, focused) = (self.server.query_tree(self.root)?.reply()?.children, self.focused()?);
        let asked: Vec<_> = tops.iter().map(|top| self.server.get_window_attributes(*top)).collect();
        let mut windows = Vec::new();
        for (&top, asked) in tops.iter().zip(asked) {
            let Some(attributes) = unless_gone(asked?.reply())? else { continue };
            if attributes.map_state == MapState::VIEWABLE && attributes.class == WindowClass::INPUT_OUTPUT {
                let client = framed.iter().find(|(frame, _)| *frame == top).map(|(_, client)| *client);
                let pops_up = client.is_none() && attributes.override_redirect;
                let client = client.unwrap_or(top);
                windows.extend(self.describe(top, client, pops_up, focused.contains(&client))?);
            }
        }
        self.name_after_their_programs(&mut windows);
        self.mark_those_of_tk(&mut windows)?;
        Ok(windows)
    }

    fn describe(
        &self,
        frame: xproto::Window,
        id: xproto::Window,
        pops_up: bool,
        active: bool,
    ) -> Result<Option<Window>> {
        let (Some(role), Some(mut bounds), Some(mut client)) =
            (self.role(id, pops_up)?, self.bounds(frame)?, self.bounds(id)?)
        else {
            return Ok(None);
        };
        // A window that draws its own frame draws its shadow too.
        if let [left, right, top, bottom] = self.numbers(id, self.atoms._GTK_FRAME_EXTENTS)?[..] {
            let [left, right, top, bottom] = [left, right, top, bottom].map(|margin| margin as f32);
            client =
                Rect::new(client.left + left, client.top + top, client.right - right, client.bottom - bottom);
            bounds = client;
        }
        let shown = bounds.intersection(self.bounds(self.root)?.unwrap_or_default());
        if shown.width().min(shown.height()) < LEAST_SIDE {
            return Ok(None);
        }
        let mut title = self.text(id, self.atoms._NET_WM_NAME)?;
        if title.is_empty() {
            title = self.text(id, AtomEnum::WM_NAME.into())?;
        }
        let name =
            self.text(id, AtomEnum::WM_CLASS.into())?.split('\0').nth(1).unwrap_or_default().to_owned();
        let program = Program { name, process: self.process_of(id)?, has_tk_keys: false };
        Ok(Some(Window { id: WindowId(id), title, program, bounds, client, active, role }))
    }

    /// None for what only passes by, such as a tooltip.
    fn role(&self, window: xproto::Window, pops_up: bool) -> Result<Option<Role>> {
        let atoms = &self.atoms;
        let types = self.numbers(window, atoms._NET_WM_WINDOW_TYPE)?;
        let is = |any: &[Atom]| any.iter().any(|kind| types.contains(kind));
        let owner = self.numbers(window, AtomEnum::WM_TRANSIENT_FOR.into())?.first().copied();
        let passing = [
            atoms._NET_WM_WINDOW_TYPE_TOOLTIP,
            atoms._NET_WM_WINDOW_TYPE_DND,
            atoms._NET_WM_WINDOW_TYPE_NOTIFICATION,
            atoms._NET_WM_WINDOW_TYPE_SPLASH,
        ];
        Ok(Some(if is(&passing) {
            return Ok(None);
        } else if is(&[atoms._NET_WM_WINDOW_TYPE_DESKTOP, atoms._NET_WM_WINDOW_TYPE_DOCK]) {
            Role::Panel
        } else if pops_up {
            Role::Popup
        } else if owner.is_some() || is(&[atoms._NET_WM_WINDOW_TYPE_DIALOG]) {
            let modal = self.numbers(window, atoms._NET_WM_STATE)?.contains(&atoms._NET_WM_STATE_MODAL);
            Role::Dialog {
                modal,
                owner: owner.filter(|owner| ![NONE, self.root].contains(owner)).map(WindowId),
            }
        } else {
            Role::Ordinary
        }))
    }

    /// A dialog or a menu may have a class of its own, or none. It takes that of its client's first window.
    fn name_after_their_programs(&self, windows: &mut [Window]) {
        for index in 0..windows.len() {
            let kin = windows.iter().filter(|other| {
                self.share_a_client(other.id.0, windows[index].id.0) && !other.program.name.is_empty()
            });
            if let Some(first) = kin.min_by_key(|other| (other.role != Role::Ordinary, other.id.0)) {
                windows[index].program.name = first.program.name.clone();
            }
        }
    }

    /// Each Tk program lists a hidden window of its own on the root, as `ID NAME`. One that was killed stays listed.
    fn mark_those_of_tk(&self, windows: &mut [Window]) -> Result<()> {
        let registry = self.text(self.root, self.atoms.InterpRegistry)?;
        let listed =
            registry.split('\0').filter_map(|entry| u32::from_str_radix(entry.split(' ').next()?, 16).ok());
        for hidden in listed {
            for window in windows.iter_mut().filter(|window| self.share_a_client(hidden, window.id.0)) {
                window.program.has_tk_keys |= !self.text(hidden, self.atoms.TK_APPLICATION)?.is_empty();
            }
        }
        Ok(())
    }

    /// Whether one connection to the server made both.
    pub(super) fn share_a_client(&self, one: xproto::Window, other: xproto::Window) -> bool {
        (one ^ other) & !self.server.setup().resource_id_mask == 0
    }

    /// The window that keys go to, and those that it lies in.
    pub(super) fn focused(&self) -> Result<Vec<xproto::Window>> {
        match self.server.get_input_focus()?.reply()?.focus {
            NONE => Ok(Vec::new()),
            // With no window manager, keys go to the window under the pointer.
            focus if focus == u32::from(InputFocus::POINTER_ROOT) || focus == self.root => {
                Ok(vec![self.server.query_pointer(self.root)?.reply()?.child])
            }
            focus => self.with_ancestors(focus),
        }
    }

    /// Short of the root. Empty if one of them has closed.
    fn with_ancestors(&self, mut window: xproto::Window) -> Result<Vec<xproto::Window>> {
        let mut line = Vec::new();
        while window != self.root && window != NONE {
            let Some(tree) = unless_gone(self.server.query_tree(window)?.reply())? else {
                return Ok(Vec::new());
            };
            line.push(std::mem::replace(&mut window, tree.parent));
        }
        Ok(line)
    }

    pub(super) fn raise_and_focus(&self, WindowId(window): WindowId) -> Result<()> {
        if self.numbers(self.root, self.atoms._NET_SUPPORTING_WM_CHECK)?.is_empty() {
            self.server.configure_window(window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
            self.server.set_input_focus(InputFocus::POINTER_ROOT, window, CURRENT_TIME)?;
        } else {
            self.tell_the_manager(window, self.atoms._NET_ACTIVE_WINDOW, [AS_A_PAGER, 0, 0, 0, 0])?;
        }
        Ok(self.server.flush()?)
    }

    /// The server knows it from the socket, whereas a sandboxed program's own claim means nothing here.
    pub(super) fn process_of(&self, window: xproto::Window) -> Result<Option<u32>> {
        let wanted = [ClientIdSpec { client: window, mask: ClientIdMask::LOCAL_CLIENT_PID }];
        let Ok(asked) = self.server.res_query_client_ids(&wanted) else { return Ok(None) };
        let known = unless_gone(asked.reply())?;
        Ok(known.and_then(|known| known.ids.first()?.value.first().copied()).filter(|process| *process != 0))
    }

    fn bounds(&self, window: xproto::Window) -> Result<Option<Rect>> {
        let (size, corner) =
            (self.server.get_geometry(window)?, self.server.translate_coordinates(window, self.root, 0, 0)?);
        let both = unless_gone(size.reply())?.zip(unless_gone(corner.reply())?);
        Ok(both.map(|(size, corner)| place(corner.dst_x, corner.dst_y, size.width, size.height)))
    }
}
