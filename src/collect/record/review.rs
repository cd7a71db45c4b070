//! Looking at the pictures, once the demonstration is over and there is time.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use super::reduce::{Gesture, point_of};
use super::tape::Picture;
use crate::agent::{Eye, View};
use crate::domain::words::same_name;
use crate::domain::{Action, Point, Rect, Result, Role, Secrets, Window};
use crate::surface::{Activity, Delivery, Frame, Surface, Testimony, Transcript};

/// The gestures with what was to be seen before each, and what was to be seen at the end.
pub async fn review(
    eye: &Eye,
    gestures: Vec<Gesture<Arc<Picture>>>,
    last: Arc<Picture>,
) -> Result<(Vec<Gesture<View>>, View)> {
    let last = eye.look(&mut Still::of(&last, None), None).await?;
    // Backwards, since a hover counts only by what follows it.
    let mut seen: Vec<Gesture<View>> = Vec::new();
    for Gesture { action, field, before, activity } in gestures.into_iter().rev() {
        let next = seen.last().map_or(&last, |next| &next.before);
        let is_of_the_front = next.screen.window() == next.frame.active_window().map(|window| window.id.0);
        let same =
            Some(next).filter(|_| is_of_the_front && Arc::ptr_eq(&next.frame.image, &before.frame.image));
        let view = eye.look(&mut Still::of(&before, point_of(&action)), same).await?;
        let before = View { frame: before.frame.clone(), ..view };
        let gesture = Gesture { action, field, before, activity };
        let is_idle = match gesture.action {
            Action::Hover { at } => seen.last().is_none_or(|next| !reveals(at, &gesture.before, next)),
            _ => gesture.field.is_none() && gesture.typed().is_some_and(|text| text.is_empty()),
        };
        seen.extend((!is_idle).then_some(gesture));
    }
    seen.reverse();
    Ok((seen, last))
}

/// Whether the next target came up beside the thing pointed at, and not with a new page.
fn reveals(at: Point, before: &View, next: &Gesture<View>) -> bool {
    let (was, is) = (&before.screen, &next.before.screen);
    let target = point_of(&next.action).and_then(|point| super::name::element_at(is, point));
    let Some((pointed, target)) = super::name::element_at(was, at).zip(target) else { return false };
    let stays = is.under(pointed.bounds.centre()).is_some_and(|now| same_name(now.name(), pointed.name()));
    let showed = was.under(target.bounds.centre()).is_some_and(|old| old.name() == target.name());
    stays && !showed && before.frame.location == next.before.frame.location
}

pub fn window_at(frame: &Frame, at: Point) -> Option<&Window> {
    frame.windows.iter().rfind(|window| window.bounds.contains(at))
}

/// A picture as a surface, so that it is seen just as a run would have seen it.
struct Still<'a> {
    frame: Frame,
    transcript: &'a Transcript,
}

impl<'a> Still<'a> {
    /// Only the active window is looked at, so one that is clicked on counts as that.
    fn of(picture: &'a Picture, pointed: Option<Point>) -> Self {
        let mut frame = picture.frame.clone();
        let hit = pointed.and_then(|at| window_at(&picture.frame, at));
        if let Some(hit) = hit.filter(|hit| !matches!(hit.role, Role::Popup | Role::Panel)) {
            frame.windows.iter_mut().for_each(|window| window.active = window.id == hit.id);
        }
        Self { frame, transcript: &picture.transcript }
    }
}

#[async_trait]
impl Surface for Still<'_> {
    async fn capture(&mut self) -> Result<Frame> {
        Ok(self.frame.clone())
    }

    async fn perform(&mut self, _: &Action, _: &Secrets) -> Result<Delivery> {
        Ok(Delivery::Withheld("it is only a picture".into()))
    }

    async fn settle(&mut self, _: Duration) -> Result<Activity> {
        Ok(Activity::default())
    }

    async fn witness(&mut self, boxes: &[Rect]) -> Result<Vec<Testimony>> {
        Ok(boxes.iter().map(|bounds| self.transcript.testimony(*bounds)).collect())
    }

    async fn close(&mut self) {}
}
