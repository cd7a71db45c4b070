//! A message that came and went while the page was still at work.

use std::cmp::Reverse;

use image::RgbImage;

use super::eye::{View, differ};
use super::state::Run;
use crate::domain::{Candidate, Effect, Element, Kind, Result, Screen};
use crate::surface::Activity;
use crate::verify::{self, Aftermath};

/// More than a caret has, and fewer than one word.
const LEAST_PIXELS: usize = 150;
const MOST_LOOKS: usize = 2;

impl Run<'_> {
    /// A refusal or a word of success on the pictures from between the action and the present view.
    pub async fn passing_message(
        &mut self,
        chosen: &Candidate,
        before: &View,
        activity: &Activity,
    ) -> Result<Option<Effect>> {
        let ends = [&*before.frame.image, &*self.view.frame.image];
        let pictures = self.surface.take_pictures_between().into_iter();
        let mut pictures: Vec<_> =
            pictures.map(|picture| (passing_pixels(&picture, ends), picture)).collect();
        pictures.retain(|(pixels, _)| *pixels >= LEAST_PIXELS);
        pictures.sort_by_key(|(pixels, _)| Reverse(*pixels));
        let (masks, mut success) = (self.eye.masks(before), None);
        for (_, picture) in pictures.iter().take(MOST_LOOKS) {
            // No witness can speak of the past, and a lasting text that is misread would pass for a new one.
            let passes = |element: &Element| {
                ends.iter().all(|end| differ(picture, end, element.bounds))
                    && !before.screen.shows(&element.text)
                    && !self.view.screen.shows(&element.text)
                    && masks.iter().all(|mask| element.bounds.share_inside(*mask) < 0.5)
            };
            let seen = self.eye.read(picture, before.frame.scale).await?;
            // Words in a small box look like a button, but none that passes is there to be pressed.
            let messages = seen.elements.into_iter().filter(passes).map(|element| Element {
                kind: if element.kind == Kind::Button { Kind::Text } else { element.kind },
                text: self.task.secrets.scrub_misread(&element.text),
                ..element
            });
            let elements = before.screen.elements.iter().cloned().chain(messages).collect();
            let after = &Screen { bounds: seen.bounds, elements, front: seen.front };
            let (dialog, selection, moved_on, logs_in) = (None, None, false, false);
            let (before, restyled) = (&*before.screen, &|_| false);
            let aftermath = Aftermath {
                before,
                after,
                activity,
                dialog,
                tooltip: None,
                selection,
                moved_on,
                logs_in,
                restyled,
            };
            match verify::effect(chosen, &aftermath, &self.task.secrets) {
                refusal @ Effect::Rejected(_) => return Ok(Some(refusal)),
                effect if verify::announces(&effect) => success = Some(effect),
                _ => {}
            }
        }
        Ok(success)
    }
}

/// How many of a picture's pixels are like those of neither end.
fn passing_pixels(picture: &RgbImage, ends: [&RgbImage; 2]) -> usize {
    if ends.iter().any(|end| end.dimensions() != picture.dimensions()) {
        return 0;
    }
    let [rows, first, last] =
        [picture, ends[0], ends[1]].map(|it| it.as_raw().chunks(3 * it.width() as usize));
    let changed = rows.zip(first).zip(last).filter(|((row, first), last)| row != first && row != last);
    let pixels =
        changed.flat_map(|((row, first), last)| row.chunks(3).zip(first.chunks(3)).zip(last.chunks(3)));
    pixels.filter(|((pixel, first), last)| pixel != first && pixel != last).count()
}
