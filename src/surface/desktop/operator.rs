//! The desktop's state, and looking at it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::DesktopOptions;
use super::focus::Focus;
use super::launch::Launched;
use super::layout::Layout;
use super::person::Person;
#[cfg(target_os = "linux")]
use super::private::PrivateDisplay;
use super::system::System;
use super::watch::Hearing;
use crate::domain::{Error, Point, Result, Window};
use crate::surface::{Control, Frame};

const POLL: Duration = Duration::from_millis(8);
/// How long the last keys may take to be read, before their meaning is taken away at the end.
const LAST_KEYS: Duration = Duration::from_secs(3);

pub struct Operator {
    pub system: Box<dyn System>,
    /// That of the last picture, which actions refer to.
    pub layout: Layout,
    pub focus: Focus,
    pub person: Person,
    /// None unless a person is being watched.
    pub hearing: Option<Hearing>,
    pub launched: Option<Launched>,
    /// The windows when the desktop last came to rest.
    pub settled: Vec<Window>,
    /// Processes that never rest, and so are not waited for.
    pub restless: Vec<u32>,
    /// Set when nobody awaits the present job.
    pub abandoned: CancellationToken,
    /// Last, so that it outlives all that is connected to it.
    #[cfg(target_os = "linux")]
    pub private: Option<PrivateDisplay>,
}

impl Operator {
    #[cfg(target_os = "linux")]
    pub fn open(
        options: &DesktopOptions,
        control: watch::Sender<Control>,
        abandoned: CancellationToken,
    ) -> Result<Self> {
        use super::x11::X11;

        if let Some(size) = options.private {
            let (private, system) = PrivateDisplay::start(size, &abandoned)?;
            let mut operator = Self::of(Box::new(system), control, abandoned)?;
            // Nobody can reach it, and so a pointer that a program moves is no person.
            operator.person.rule_out();
            operator.private = Some(private);
            return Ok(operator);
        }
        let system: Box<dyn System> = match super::x11::is_under_wayland() {
            true => {
                #[cfg(not(feature = "wayland"))]
                return Err(Error::new(
                    "This desktop is Wayland, which this build of handeye cannot capture",
                    "Pass --virtual, log in to an X11 session, or install handeye with --features wayland",
                ));
                #[cfg(feature = "wayland")]
                Box::new(super::portable::Portable::connect()?)
            }
            #[cfg(feature = "wayland")]
            false if std::env::var_os("HANDEYE_DESKTOP").is_some_and(|way| way == "xcap") => {
                Box::new(super::portable::Portable::connect()?)
            }
            false => Box::new(X11::connect()?),
        };
        Self::of(system, control, abandoned)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn open(
        options: &DesktopOptions,
        control: watch::Sender<Control>,
        abandoned: CancellationToken,
    ) -> Result<Self> {
        if options.private.is_some() {
            return Err(Error::new("A virtual display can be had only on Linux", "Leave out --virtual"));
        }
        Self::of(Box::new(super::portable::Portable::connect()?), control, abandoned)
    }

    fn of(
        mut system: Box<dyn System>,
        control: watch::Sender<Control>,
        abandoned: CancellationToken,
    ) -> Result<Self> {
        Ok(Self {
            layout: system.layout()?,
            person: Person::new(control, system.pointer()?),
            settled: system.windows()?,
            system,
            focus: Focus::new(),
            hearing: None,
            launched: None,
            restless: Vec::new(),
            abandoned,
            #[cfg(target_os = "linux")]
            private: None,
        })
    }

    pub fn capture(&mut self) -> Result<Frame> {
        self.layout = self.system.layout()?;
        // The windows come first: one that takes the focus between the two is then not taken for seen.
        let mut windows = self.system.windows()?;
        let image = Arc::new(self.system.photograph(&self.layout)?);
        self.check_on_the_program(&windows)?;
        self.focus.see(&windows);
        let scale = self.layout.scale_at(active(&windows).map(|window| window.bounds));
        for window in &mut windows {
            (window.bounds, window.client) =
                (self.layout.to_image(window.bounds), self.layout.to_image(window.client));
        }
        Ok(Frame {
            image,
            scale,
            location: None,
            tabs: Vec::new(),
            windows,
            dialog: None,
            native_list_open: false,
            tooltip: None,
            password_boxes: Vec::new(),
        })
    }

    pub fn selection(&mut self) -> Result<Option<String>> {
        self.notice_a_person()?;
        let windows = self.system.windows()?;
        match self.focus.admit(&windows).filter(|_| !self.person.has_intervened()) {
            Some(window) => self.system.selection(window),
            None => Ok(None),
        }
    }

    pub fn describe(&mut self) -> Result<String> {
        let Frame { image, scale, windows, .. } = self.capture()?;
        let (name, (width, height)) = (self.system.name(), image.dimensions());
        let (monitors, windows) = (self.layout.monitors().len(), windows.len());
        Ok(format!("{name}, {width}x{height} at scale {scale}, monitors: {monitors}, windows: {windows}"))
    }

    /// Polls until `found` gives something, for `limit` at most.
    pub fn until<T>(
        &mut self,
        limit: Duration,
        mut found: impl FnMut(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let abandoned = self.abandoned.clone();
        until(limit, &abandoned, || {
            self.notice_a_person()?;
            found(self)
        })
    }
}

impl Drop for Operator {
    fn drop(&mut self) {
        self.abandoned = CancellationToken::new();
        _ = self.restore_keyboard(LAST_KEYS);
    }
}

pub fn active(windows: &[Window]) -> Option<&Window> {
    windows.iter().find(|window| window.active)
}

pub fn topmost_at(windows: &[Window], at: Point) -> Option<&Window> {
    windows.iter().rfind(|window| window.bounds.contains(at))
}

pub fn until<T>(
    limit: Duration,
    abandoned: &CancellationToken,
    mut found: impl FnMut() -> Result<Option<T>>,
) -> Result<Option<T>> {
    let began = Instant::now();
    loop {
        go_on(abandoned)?;
        match found()? {
            None if began.elapsed() < limit => std::thread::sleep(POLL),
            outcome => return Ok(outcome),
        }
    }
}

pub fn go_on(abandoned: &CancellationToken) -> Result<()> {
    match abandoned.is_cancelled() {
        true => Err(Error::new("The work on the desktop was cut short", "Start it again")),
        false => Ok(()),
    }
}
