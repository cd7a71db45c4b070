//! Makes a user's surface one that the loop can drive.

use std::io;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use tokio::time::sleep;

use super::{Input, Screenshot};
use crate::domain::{Action, Button, Chord, Error, Modifier, Point, Result, Secrets};
use crate::surface::{Activity, Delivery, Frame, Surface};

/// A caret blinks more slowly, so rest is found between its blinks.
const CALM: Duration = Duration::from_millis(200);
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// Drawing that goes on for longer is decoration.
const MOTION_PATIENCE: Duration = Duration::from_secs(3);

pub struct Adapter<'a, Own>(&'a mut Own);

impl<'a, Own: super::Surface> Adapter<'a, Own> {
    pub fn new(own: &'a mut Own) -> Self {
        Self(own)
    }

    fn fault(&self, why: &io::Error) -> Error {
        Error::new(format!("The surface {} failed: {why}", self.0.name()), "Check that it is still connected")
    }
}

#[async_trait]
impl<Own: super::Surface> Surface for Adapter<'_, Own> {
    async fn capture(&mut self) -> Result<Frame> {
        let Screenshot { image, scale } = self.0.capture().await.map_err(|why| self.fault(&why))?;
        Ok(Frame {
            image,
            scale,
            location: None,
            // With no windows to tell apart, it is worked as one page.
            tabs: vec![self.0.name().to_owned()],
            windows: Vec::new(),
            dialog: None,
            native_list_open: false,
            tooltip: None,
            password_boxes: Vec::new(),
        })
    }

    async fn perform(&mut self, action: &Action, secrets: &Secrets) -> Result<Delivery> {
        let pair = |point: &Point| [point.x, point.y];
        let named = |held: &[Modifier]| held.iter().map(|modifier| format!("{modifier:?}")).collect();
        let input = match action {
            Action::Click { at, button, count, holding } => Input::Click {
                at: pair(at),
                right: *button == Button::Right,
                count: *count,
                holding: named(holding),
            },
            Action::Hover { at } => Input::Hover { at: pair(at) },
            Action::Drag { from, to } => Input::Drag { from: pair(from), to: pair(to) },
            Action::Scroll { at, right, down } => Input::Scroll { at: pair(at), by: [*right, *down] },
            Action::Type { text } => Input::Type { text: secrets.reveal(text)? },
            Action::Press { chord: Chord { holding, key } } => Input::Press {
                key: Chord { holding: Vec::new(), key: *key }.to_string(),
                holding: named(holding),
            },
            Action::Wait { time } => {
                sleep(*time).await;
                return Ok(Delivery::Made);
            }
            _ => {
                return Ok(Delivery::Withheld(
                    "this surface has no addresses, tabs or system dialogs".into(),
                ));
            }
        };
        match self.0.perform(input).await {
            Ok(()) => Ok(Delivery::Made),
            Err(why) if why.kind() == io::ErrorKind::Unsupported => {
                Ok(Delivery::Withheld(format!("the surface does not take that input: {why}")))
            }
            Err(why) => Err(self.fault(&why)),
        }
    }

    async fn settle(&mut self, limit: Duration) -> Result<Activity> {
        let (began, mut last) = (Instant::now(), self.capture().await?.image);
        let mut calm_since = Instant::now();
        while calm_since.elapsed() < CALM && began.elapsed() < limit.min(MOTION_PATIENCE) {
            sleep(BETWEEN_LOOKS).await;
            let now = self.capture().await?.image;
            if now != last {
                (last, calm_since) = (now, Instant::now());
            }
        }
        Ok(Activity::default())
    }

    fn may_take_any_secret(&self) -> bool {
        true
    }

    async fn close(&mut self) {}
}
