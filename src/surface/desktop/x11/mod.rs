//! X11, spoken directly: XTEST for input, and the window manager's hints for the windows.

mod events;
mod keyboard;
mod keymap;
mod manager;
mod overhear;
mod picture;
mod properties;
mod selection;
mod windows;

use std::env;
use std::time::Instant;

use image::RgbImage;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::errors::{ConnectError, ConnectionError, ParseError, ReplyError, ReplyOrIdError};
use x11rb::protocol::xproto::{self, ConnectionExt as _};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::protocol::{damage, xfixes, xinput, xkb, xtest};
use x11rb::rust_connection::{DefaultStream, RustConnection};
use x11rb::wrapper::ConnectionExt as _;

use self::events::{Heard, Press};
use self::keyboard::Keyboard;
pub use self::overhear::Ear;
use super::layout::{Layout, Spot};
use super::system::{Held, System, Touch};
use crate::domain::{Button, Error, Key, Result, Window, WindowId};

pub const COOKIE_KIND: &[u8] = b"MIT-MAGIC-COOKIE-1";
const EXTENSIONS: [&str; 5] = [
    xtest::X11_EXTENSION_NAME,
    xkb::X11_EXTENSION_NAME,
    xinput::X11_EXTENSION_NAME,
    xfixes::X11_EXTENSION_NAME,
    damage::X11_EXTENSION_NAME,
];

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        InterpRegistry,
        TK_APPLICATION,
        UTF8_STRING,
        WM_PROTOCOLS,
        _HANDEYE_SELECTION,
        _GTK_FRAME_EXTENTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_FRAME_EXTENTS,
        _NET_REQUEST_FRAME_EXTENTS,
        _NET_SUPPORTED,
        _NET_SUPPORTING_WM_CHECK,
        _NET_WM_NAME,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_MODAL,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DESKTOP,
        _NET_WM_WINDOW_TYPE_DIALOG,
        _NET_WM_WINDOW_TYPE_DND,
        _NET_WM_WINDOW_TYPE_DOCK,
        _NET_WM_WINDOW_TYPE_NOTIFICATION,
        _NET_WM_WINDOW_TYPE_SPLASH,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
    }
}

pub struct X11 {
    server: RustConnection,
    screen: usize,
    root: xproto::Window,
    /// An unseen window of our own, for a selection to be sent to.
    mailbox: xproto::Window,
    damage: damage::Damage,
    atoms: Atoms,
    heard: Heard,
    keyboard: Keyboard,
    /// A button was released, and the release may not have reached its window.
    clicked: bool,
    /// When the window manager was asked a question that it has not answered.
    manager_pinged: Option<Instant>,
}

/// XWayland shows its clients nothing of the screen. A display that the user names inside such a session may be another.
pub fn is_under_wayland() -> bool {
    env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty())
        && RustConnection::connect(None)
            .map_or(true, |(server, _)| !matches!(server.extension_information("XWAYLAND"), Ok(None)))
}

impl X11 {
    pub fn connect() -> Result<Self> {
        let name = env::var("DISPLAY").unwrap_or_default();
        if name.is_empty() {
            let mend = "Run it in a graphical session, or pass --virtual with --launch COMMAND";
            return Err(Error::new("There is no display: DISPLAY is not set", mend));
        }
        let (server, screen) = RustConnection::connect(Some(&name)).map_err(|why| unusable(&name, &why))?;
        Self::on(server, screen)
    }

    pub fn connect_with_cookie(number: u16, cookie: &[u8]) -> Result<Self> {
        let connect = || {
            let socket = std::os::unix::net::UnixStream::connect(format!("/tmp/.X11-unix/X{number}"))?;
            let (stream, _) = DefaultStream::from_unix_stream(socket)?;
            RustConnection::connect_to_stream_with_auth_info(stream, 0, COOKIE_KIND.into(), cookie.into())
        };
        Self::on(connect().map_err(|why| unusable(&format!(":{number}"), &why))?, 0)
    }

    fn on(server: RustConnection, screen: usize) -> Result<Self> {
        for extension in EXTENSIONS {
            if server.extension_information(extension)?.is_none() {
                return Err(Error::new(
                    format!("The display does not offer its {extension} extension"),
                    "Switch it on in the X server, forward with `ssh -Y` and not `-X`, or pass --virtual",
                ));
            }
        }
        let (root, atoms) = (server.setup().roots[screen].root, Atoms::new(&server)?.reply()?);
        let (mailbox, damage) = (server.generate_id()?, server.generate_id()?);
        let (heard, keyboard) = Default::default();
        let mut x11 = Self {
            server,
            screen,
            root,
            mailbox,
            damage,
            atoms,
            heard,
            keyboard,
            clicked: false,
            manager_pinged: None,
        };
        x11.listen()?;
        x11.read_keymap()?;
        Ok(x11)
    }

    fn fake(&mut self, event: u8, detail: u8, at: Spot) -> Result<()> {
        match event {
            xproto::KEY_PRESS_EVENT => self.heard.expect(Press::Key(detail)),
            xproto::BUTTON_PRESS_EVENT => self.heard.expect(Press::Button),
            _ => {}
        }
        self.server.xtest_fake_input(event, detail, 0, self.root, at.x as i16, at.y as i16, 0)?;
        Ok(())
    }

    fn key(&mut self, code: u8, down: bool) -> Result<()> {
        let event = if down { xproto::KEY_PRESS_EVENT } else { xproto::KEY_RELEASE_EVENT };
        self.fake(event, code, Spot { x: 0, y: 0 })
    }

    fn button(&mut self, number: u8, down: bool) -> Result<()> {
        let event = if down { xproto::BUTTON_PRESS_EVENT } else { xproto::BUTTON_RELEASE_EVENT };
        self.clicked = !down;
        self.fake(event, number, Spot { x: 0, y: 0 })
    }
}

impl System for X11 {
    fn name(&self) -> String {
        "X11".into()
    }

    fn layout(&mut self) -> Result<Layout> {
        self.monitors()
    }

    fn photograph(&mut self, layout: &Layout) -> Result<RgbImage> {
        self.picture(layout)
    }

    fn redrawn(&mut self) -> Result<bool> {
        self.take_damage()
    }

    fn windows(&mut self) -> Result<Vec<Window>> {
        self.stack()
    }

    fn activate(&mut self, window: WindowId) -> Result<bool> {
        self.raise_and_focus(window).map(|()| true)
    }

    fn ping(&mut self, window: WindowId) -> Result<bool> {
        self.send_ping(window)
    }

    fn holds_a_click_back(&mut self) -> Result<bool> {
        let buttons = xproto::KeyButMask::BUTTON1 | xproto::KeyButMask::BUTTON3;
        self.clicked =
            self.clicked && self.server.query_pointer(self.root)?.reply()?.mask.intersects(buttons);
        Ok(self.clicked)
    }

    fn is_behind(&mut self) -> Result<bool> {
        Ok(self.holds_a_click_back()? || self.awaits_pong()?)
    }

    fn window_manager(&mut self) -> Option<u32> {
        let check = *self.numbers(self.root, self.atoms._NET_SUPPORTING_WM_CHECK).ok()?.first()?;
        self.process_of(check).ok()?
    }

    fn pointer(&mut self) -> Result<Spot> {
        let pointer = self.server.query_pointer(self.root)?.reply()?;
        Ok(Spot { x: pointer.root_x.into(), y: pointer.root_y.into() })
    }

    fn move_pointer(&mut self, to: Spot) -> Result<()> {
        self.fake(xproto::MOTION_NOTIFY_EVENT, 0, to)?;
        Ok(self.server.sync()?)
    }

    fn hold(&mut self, what: Held, down: bool) -> Result<()> {
        match what {
            Held::Button(Button::Left) => self.button(1, down)?,
            Held::Button(Button::Right) => self.button(3, down)?,
            Held::Modifier(modifier) => self.hold_modifier(modifier, down)?,
        }
        Ok(self.server.sync()?)
    }

    fn turn_wheel(&mut self, right: i32, down: i32) -> Result<()> {
        let number = match (right, down) {
            (_, -1) => 4,
            (_, 1) => 5,
            (-1, _) => 6,
            _ => 7,
        };
        self.button(number, true)?;
        self.button(number, false)?;
        Ok(self.server.sync()?)
    }

    fn prepare(&mut self, keys: &[Key]) -> Result<usize> {
        self.bind(keys)
    }

    fn keyboard_is_ready(&mut self) -> Result<bool> {
        Ok(!self.awaits_the_manager()?)
    }

    fn keyboard_is_altered(&self) -> bool {
        self.keyboard.is_altered()
    }

    fn restore_keyboard(&mut self) -> Result<()> {
        self.unbind()
    }

    fn strike(&mut self, key: Key, window: WindowId) -> Result<bool> {
        // No other client is served meanwhile, so none can take the focus between the check and the key.
        self.server.grab_server()?;
        let struck = match self.focused() {
            Ok(line) if line.contains(&window.0) => self.tap(key).map(|()| true),
            other => other.map(|_| false),
        };
        self.server.ungrab_server()?;
        self.server.sync()?;
        struck
    }

    fn touches(&mut self) -> Result<Vec<Touch>> {
        self.hear()?;
        Ok(std::mem::take(&mut self.heard.touches))
    }

    fn release_selection(&mut self, window: WindowId) -> Result<()> {
        self.release_primary_selection(window)
    }

    fn forget_selection(&mut self) -> Result<()> {
        self.hear()?;
        self.heard.selection_claimed = false;
        Ok(())
    }

    fn selection(&mut self, window: &Window) -> Result<Option<String>> {
        self.primary_selection(window)
    }
}

fn unusable(display: &str, why: &ConnectError) -> Error {
    let mend = match why {
        ConnectError::SetupFailed(_) | ConnectError::SetupAuthenticate(_) => {
            "Run it as the user who is logged in there, or set XAUTHORITY to that session's file"
        }
        _ => "Set DISPLAY to that of a running session, or pass --virtual with --launch COMMAND",
    };
    Error::new(format!("The display {display} cannot be used: {}", why.to_string().trim()), mend)
}

/// None where the server refuses, as it does for a window that has just closed.
fn unless_gone<T>(reply: std::result::Result<T, ReplyError>) -> Result<Option<T>> {
    match reply {
        Ok(reply) => Ok(Some(reply)),
        Err(ReplyError::X11Error(_)) => Ok(None),
        Err(lost) => Err(lost.into()),
    }
}

macro_rules! faults_of_the_display {
    ($($fault:ty),*) => {$(
        impl From<$fault> for Error {
            fn from(fault: $fault) -> Self {
                Self::new(format!("The display failed: {fault}"), "Check that its X server is still running")
            }
        }
    )*};
}

faults_of_the_display!(ConnectionError, ParseError, ReplyError, ReplyOrIdError);
