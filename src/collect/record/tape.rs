//! Watching: pictures are taken without a pause, and only those from before a gesture are kept.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;

use super::reduce::{Gesture, Reducer};
use crate::agent::differ;
use crate::domain::{Action, Button, Point, Rect, Result};
use crate::surface::{Frame, Input, STOP_KEY, Transcript, Watched};

/// The longest between two pictures of a screen that keeps moving.
const ROUND: Duration = Duration::from_millis(200);
const LAST_ROUND: Duration = Duration::from_secs(5);
const IDLE_PAUSE: Duration = Duration::from_millis(60);
/// A gesture is reported after so many rounds even if the screen never comes to rest.
const MOST_RESTLESS_ROUNDS: usize = 15;
const RESTS_KEPT: usize = 16;
/// Pictures cannot go to the disk before it is known where the passwords are.
const MOST_BYTES: usize = 2 << 30;

pub struct Picture {
    pub frame: Frame,
    pub transcript: Transcript,
}

pub struct Tape {
    reducer: Reducer<Arc<Picture>>,
    latest: Arc<Picture>,
    /// Since the last gesture: where the pointer came to rest on each picture.
    rests: VecDeque<(Point, Arc<Picture>)>,
    /// How many gestures have been reported.
    told: usize,
    restless_rounds: usize,
    witnesses: bool,
}

impl Tape {
    pub async fn begin(surface: &mut dyn Watched, witnesses: bool) -> Result<Self> {
        surface.lend().await?;
        surface.overhear().await?;
        let frame = surface.capture().await?;
        let latest = picture(surface, frame, witnesses).await?;
        Ok(Self {
            reducer: Reducer::new(),
            latest,
            rests: VecDeque::new(),
            told: 0,
            restless_rounds: 0,
            witnesses,
        })
    }

    /// Tells why it was cut short, unless the person ended it. What was heard until then is good either way.
    pub async fn run(
        &mut self,
        surface: &mut dyn Watched,
        limit: Duration,
        tell: &mut dyn FnMut(&str),
        mut stop: Pin<&mut impl Future<Output = ()>>,
    ) -> Option<String> {
        let (began, mut is_over) = (Instant::now(), stop.as_mut().now_or_never().is_some());
        tell(&format!("recording. Tap the {STOP_KEY} key, or press Ctrl+C here, when you have done"));
        loop {
            let ended = match self.round(surface, if is_over { LAST_ROUND } else { ROUND }, tell).await {
                Ok(()) if is_over => return None,
                Ok(()) => surface.has_ended().await,
                Err(error) => Err(error),
            };
            is_over = match ended {
                Ok(ended) => ended || stop.as_mut().now_or_never().is_some(),
                Err(error) => {
                    surface.overhear().await.into_iter().flatten().for_each(|input| self.hear(input));
                    return Some(error.problem().to_owned());
                }
            };
            if began.elapsed() > limit {
                return Some(format!(
                    "The limit of {} seconds was reached. Raise --timeout",
                    limit.as_secs_f32()
                ));
            } else if self.reducer.gestures.len() * self.latest.frame.image.len() > MOST_BYTES {
                return Some("Its pictures fill the memory set aside for them. Record it in parts".into());
            }
        }
    }

    /// The gestures, and the picture from after the last.
    pub fn end(self) -> (Vec<Gesture<Arc<Picture>>>, Arc<Picture>) {
        (self.reducer.gestures, self.latest)
    }

    /// Input that is heard after a picture was taken may have come before or while it was, so it goes with the one before.
    async fn round(
        &mut self,
        surface: &mut dyn Watched,
        limit: Duration,
        tell: &mut dyn FnMut(&str),
    ) -> Result<()> {
        let began = Instant::now();
        let activity = surface.settle(limit).await?;
        let is_at_rest = began.elapsed() < limit;
        let (frame, old) = (surface.capture().await?, &self.latest.frame);
        let is_the_same = (&frame.image, &frame.windows, &frame.dialog, &frame.location)
            == (&old.image, &old.windows, &old.dialog, &old.location);
        let next = match is_the_same || surface.shows_our_terminal(&frame) {
            true => self.latest.clone(),
            false => picture(surface, frame, self.witnesses).await?,
        };
        let inputs = surface.overhear().await?;
        let is_quiet = inputs.iter().all(|input| matches!(input, Input::Move(_)));
        inputs.into_iter().for_each(|input| self.hear(input));
        self.latest = next;
        if let Some(last) = self.reducer.gestures.last_mut() {
            last.activity.absorb(activity);
        }
        self.restless_rounds = if is_quiet { self.restless_rounds + 1 } else { 0 };
        if is_quiet && (is_at_rest || self.restless_rounds > MOST_RESTLESS_ROUNDS) {
            let untold =
                &self.reducer.gestures[std::mem::replace(&mut self.told, self.reducer.gestures.len())..];
            untold
                .iter()
                .filter_map(|gesture| sort_of(&gesture.action))
                .for_each(|sort| tell(&format!("  seen: {sort}")));
        }
        if is_quiet && is_the_same {
            tokio::time::sleep(IDLE_PAUSE).await;
        }
        Ok(())
    }

    fn hear(&mut self, input: Input) {
        match &input {
            Input::Move(at) => {
                self.rests.pop_back_if(|(_, picture)| Arc::ptr_eq(picture, &self.latest));
                self.rests.push_back((*at, self.latest.clone()));
                self.rests.drain(..self.rests.len().saturating_sub(RESTS_KEPT));
            }
            Input::Down { at, .. } => {
                let hovers = self.hovers_that_led_to(*at);
                self.reducer.gestures.extend(hovers.into_iter().rev());
            }
            // A long menu may be scrolled before its entry is clicked.
            Input::Wheel { .. } => {}
            _ => self.rests.clear(),
        }
        self.reducer.push(input, &self.latest, self.latest.frame.scale);
    }

    /// The rests elsewhere after which the place looked different, the latest first. Sight has the last word on them.
    fn hovers_that_led_to(&mut self, mut place: Point) -> Vec<Gesture<Arc<Picture>>> {
        let (mut after, mut hovers) = (self.latest.clone(), Vec::new());
        for (at, before) in self.rests.drain(..).rev() {
            let scale = before.frame.scale;
            let around = Rect::new(place.x, place.y, place.x, place.y).grown(30.0 * scale, 7.0 * scale);
            let opened_a_menu = after.frame.windows.iter().any(|window| {
                window.bounds.contains(place) && before.frame.windows.iter().all(|old| old.id != window.id)
            });
            if !around.contains(at)
                && (opened_a_menu || differ(&before.frame.image, &after.frame.image, around))
            {
                hovers.push(Gesture::new(Action::Hover { at }, before.clone()));
                place = at;
            }
            after = before;
        }
        hovers
    }
}

async fn picture(surface: &mut dyn Watched, frame: Frame, witnesses: bool) -> Result<Arc<Picture>> {
    let transcript = if witnesses { surface.transcribe().await? } else { Transcript::default() };
    Ok(Arc::new(Picture { frame, transcript }))
}

/// Nothing of what was typed.
fn sort_of(action: &Action) -> Option<&'static str> {
    Some(match action {
        Action::Hover { .. } => return None,
        Action::Click { button: Button::Right, .. } => "a right click",
        Action::Click { .. } => "a click",
        Action::Drag { .. } => "a drag",
        Action::Scroll { .. } => "scrolling",
        Action::Type { .. } => "typing",
        Action::Press { .. } => "a key",
        Action::AnswerDialog { .. } => "an answer",
        _ => "another page",
    })
}
