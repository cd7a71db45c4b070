//! Asks a large grounder for a target that the local models did not find.

use std::sync::Arc;

use async_trait::async_trait;
use image::RgbImage;
use image::imageops::{self, FilterType};

use super::{Counsel, Proposer};
use crate::domain::{self, Candidate, Intent, Purpose, Result, Source, Verb};
use crate::llm::{Pointer, zoom_window};
use crate::skill::{self, Situation, pointed};

/// A target that is smaller than this either way, in logical pixels, gets a second look.
const SMALL: f32 = 24.0;
const ZOOM: f32 = 2.0;
/// A grounder points somewhere even when the target is absent. It seldom does so twice at the same place.
const AGREEMENT: f32 = 30.0;

#[derive(Clone, Copy)]
pub struct Point<'a> {
    pub pointer: &'a Pointer,
    pub counsel: &'a Counsel<'a>,
}

#[async_trait]
impl Proposer for Point<'_> {
    /// Before the search for a target begins, once more when it has ended, and for a doubtful find.
    fn is_wanted(&self, situation: &Situation<'_>, chosen: Option<&Candidate>) -> bool {
        let searches = |chosen: &Candidate| {
            chosen.purpose.searches() && situation.own_steps().is_empty()
                || chosen.trust < pointed::ON_ITS_WORD
        };
        let untouched = !situation.has_tried(Purpose::Act) && !situation.has_tried(Purpose::OpenInput);
        description(situation.intent()).is_some()
            && situation.frame.dialog.is_none()
            && untouched
            && chosen.is_none_or(searches)
    }

    fn model(&self) -> Option<&str> {
        Some(self.pointer.client().name())
    }

    async fn propose(&self, situation: &Situation<'_>) -> Result<Vec<Candidate>> {
        let Some(words) = description(situation.intent()) else { return Ok(Vec::new()) };
        let picture = self.counsel.picture(situation);
        let Some(mut at) = self.look(situation, &picture, &words).await? else { return Ok(Vec::new()) };
        let (mut agreed, scale) = (true, situation.frame.scale);
        let plain = match situation.screen.under(at) {
            Some(element) if element.bounds.width().max(element.bounds.height()) < SMALL * scale => false,
            Some(element) => pointed::answers_to_its_name(situation, element)?,
            None => false,
        };
        if !plain {
            let closer = self.look_closer(situation, &picture, &words, at).await?;
            let under = |at| situation.screen.under(at).map(|element| element.id);
            agreed = closer.is_some_and(|closer| {
                closer.distance(at) < AGREEMENT * scale || under(at).is_some() && under(at) == under(closer)
            });
            at = closer.unwrap_or(at);
        }
        let mut candidates = skill::at_a_grounder_s_point(situation, at, agreed)?;
        candidates.iter_mut().for_each(|candidate| candidate.source = Source::Point);
        Ok(candidates)
    }
}

impl Point<'_> {
    async fn look(
        &self,
        situation: &Situation<'_>,
        picture: &RgbImage,
        words: &str,
    ) -> Result<Option<domain::Point>> {
        let question = self.pointer.question(picture, words)?;
        let replies = self.counsel.ask(self.pointer.client(), "point", situation, question, 1).await?;
        let reply = replies.first().filter(|reply| reply.fault.is_none());
        Ok(reply.and_then(|reply| self.pointer.point(&reply.text, picture.dimensions())))
    }

    async fn look_closer(
        &self,
        situation: &Situation<'_>,
        picture: &Arc<RgbImage>,
        words: &str,
        around: domain::Point,
    ) -> Result<Option<domain::Point>> {
        let [left, top, right, bottom] =
            zoom_window(around, picture.dimensions()).rounded().map(|edge| edge.max(0) as u32);
        let crop = imageops::crop_imm(&**picture, left, top, right - left, bottom - top).to_image();
        let [width, height] = [crop.width(), crop.height()].map(|side| (side as f32 * ZOOM) as u32);
        let enlarged = imageops::resize(&crop, width, height, FilterType::CatmullRom);
        let seen = self.look(situation, &enlarged, words).await?;
        Ok(seen.map(|at| domain::Point::new(left as f32 + at.x / ZOOM, top as f32 + at.y / ZOOM)))
    }
}

/// The target in words, for the verbs that act on one.
fn description(intent: &Intent) -> Option<String> {
    let target = &intent.target;
    let sort = match intent.verb {
        Verb::Click | Verb::DoubleClick | Verb::RightClick | Verb::Hover | Verb::Submit => None,
        Verb::Set | Verb::Type | Verb::Search => Some("input"),
        Verb::Check | Verb::Uncheck => Some("checkbox"),
        _ => return None,
    };
    let name = target.name.as_deref().or(target.noun.as_deref())?;
    let parts = [
        target.ordinal.map(|nth| if nth < 0 { "last".into() } else { format!("number {nth}") }),
        Some(name.to_owned()),
        target.noun.as_deref().filter(|_| target.name.is_some()).or(sort).map(str::to_owned),
        target.record.as_ref().map(|record| format!("of {record}")),
        target.place.as_ref().map(|place| format!("in {place}")),
        target.side.map(|side| format!("at the {side:?}").to_lowercase()),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
}
