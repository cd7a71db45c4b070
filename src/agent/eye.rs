//! Capturing and seeing, with or without a witness.

use std::sync::{Arc, Mutex, PoisonError};

use image::RgbImage;

use crate::domain::{Action, Declared, Element, Error, Kind, Rect, Result, Screen};
use crate::sight::{Afterimage, Sight};
use crate::surface::{Frame, Surface};
use crate::trajectory::Recorder;

/// More of a box than a blinking caret can change.
const NOTICEABLE: f32 = 0.08;

#[derive(Clone)]
pub struct View {
    pub frame: Frame,
    pub screen: Arc<Screen>,
}

pub struct Eye {
    sight: Arc<Sight>,
    afterimage: Arc<Mutex<Afterimage>>,
    witnesses: bool,
    /// Fields that a secret was typed into.
    secret_fields: Vec<Element>,
    secret_places: Vec<(Option<String>, Rect)>,
}

impl Eye {
    pub fn new(sight: Arc<Sight>, witnesses: bool) -> Self {
        Self {
            sight,
            afterimage: Arc::default(),
            witnesses,
            secret_fields: Vec::new(),
            secret_places: Vec::new(),
        }
    }

    /// A picture that is the same as the `last` is not looked at again.
    pub async fn look(&self, surface: &mut dyn Surface, last: Option<&View>) -> Result<View> {
        let frame = surface.capture().await?;
        if let Some(last) =
            last.filter(|last| last.frame.image == frame.image && last.frame.windows == frame.windows)
        {
            return Ok(View { frame, screen: last.screen.clone() });
        }
        if frame.is_desktop() {
            let (desktop, last) = (frame.clone(), last.map(|last| last.screen.clone()));
            let looking = self.off_thread(move |sight, afterimage| {
                sight.look_at_the_front(&desktop, last.as_deref(), afterimage)
            });
            return Ok(View { screen: Arc::new(looking.await?), frame });
        }
        let (image, scale) = (frame.image.clone(), frame.scale);
        let glimpse =
            self.off_thread(move |sight, afterimage| sight.glimpse(&image, scale, afterimage)).await?;
        let testimony = if self.witnesses { surface.witness(&glimpse.boxes()).await? } else { Vec::new() };
        let image = frame.image.clone();
        let screen = self.off_thread(move |sight, _| sight.resolve(&image, glimpse, &testimony)).await?;
        Ok(View { frame, screen: Arc::new(screen) })
    }

    /// Sees an earlier picture of a page, from its pixels alone.
    pub async fn read(&self, image: &Arc<RgbImage>, scale: f32) -> Result<Screen> {
        let image = image.clone();
        self.off_thread(move |sight, afterimage| sight.look_after(afterimage, &image, scale)).await
    }

    /// Records the screen that a run has left. An open dialog is declined, since the page can answer nothing behind it.
    pub async fn last_look(&self, surface: &mut dyn Surface, recorder: &Recorder) -> Result<View> {
        let mut view = self.look(surface, None).await?;
        if view.frame.dialog.is_some() {
            surface.perform(&Action::AnswerDialog { accept: false, text: None }, recorder.secrets()).await?;
            view = self.look(surface, Some(&view)).await?;
        }
        self.record_as_the_last(&view, &surface.declared_controls().await?, recorder)?;
        Ok(view)
    }

    pub fn record_as_the_last(&self, view: &View, declared: &[Declared], recorder: &Recorder) -> Result<()> {
        recorder.last(
            &view.frame.image,
            view.frame.location.as_deref(),
            &view.screen,
            &self.masks(view),
            declared,
        )
    }

    async fn off_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Sight, &mut Afterimage) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sight, afterimage) = (self.sight.clone(), self.afterimage.clone());
        let done = tokio::task::spawn_blocking(move || {
            work(&sight, &mut afterimage.lock().unwrap_or_else(PoisonError::into_inner))
        })
        .await;
        done.map_err(|cause| {
            Error::new(format!("Sight failed: {cause}"), "Please report this, with the run's folder")
        })?
    }

    /// Where sight found no field, all the line around the place is hidden for as long as the page stays.
    pub fn hide(&mut self, field: Option<&Element>, place: Option<Rect>, location: Option<&str>) {
        match field {
            Some(field) => self.secret_fields.push(field.clone()),
            None => self
                .secret_places
                .extend(place.map(|place| (location.map(str::to_owned), place.grown(300.0, 8.0)))),
        }
    }

    /// The boxes that no stored picture may show. A misread secret would pass the scrubbing of text.
    pub fn masks(&self, view: &View) -> Vec<Rect> {
        let holds_secret = |field: &&Element| {
            let same = |secret: &Element| {
                secret.label == field.label
                    && (field.label.is_some() || secret.bounds.overlap(field.bounds) > 0.3)
            };
            self.secret_fields.iter().any(same)
        };
        let whole = |field| view.screen.split_field(field).unwrap_or_else(|| vec![field]);
        let typed_into =
            view.screen.of_kind(Kind::Field).filter(holds_secret).flat_map(whole).map(|field| field.bounds);
        let places = self
            .secret_places
            .iter()
            .filter(|(page, _)| *page == view.frame.location)
            .map(|(_, place)| *place);
        typed_into.chain(places).chain(view.frame.password_boxes.iter().copied()).collect()
    }
}

/// Whether the two pictures differ noticeably within the box.
pub fn differ(one: &RgbImage, other: &RgbImage, area: Rect) -> bool {
    if one.dimensions() != other.dimensions() {
        return true;
    }
    let [left, top, right, bottom] = area.rounded().map(|edge| edge.max(0) as u32);
    let points =
        (top..bottom.min(one.height())).flat_map(|y| (left..right.min(one.width())).map(move |x| (x, y)));
    let changed =
        points.filter(|&(x, y)| one[(x, y)].0.iter().zip(other[(x, y)].0).any(|(a, b)| a.abs_diff(b) > 24));
    changed.count() as f32 > NOTICEABLE * area.area()
}
