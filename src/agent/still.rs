//! Seeing and locating on a screenshot, with no browser.

use std::path::Path;
use std::sync::OnceLock;

use image::RgbImage;
use serde::Serialize;

use super::Agent;
use super::locate::{Aim, Seeker};
use crate::domain::{Element, Plan, Rect, Result, Screen, Secrets};
use crate::sight::picture;
use crate::task::Span;

/// Below this trust, a large screen gets a closer look.
const SURE_AT_FIRST: f32 = 0.9;

/// A screenshot, and what is on it.
pub struct Picture {
    image: RgbImage,
    screen: Screen,
    /// The look of the detector for whole screens, made for the first words.
    whole: OnceLock<Result<Screen>>,
    /// Made when some words first find nothing sure on the first look.
    closer: OnceLock<Result<Option<Screen>>>,
}

/// One element of a [`Picture`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Seen {
    /// Its number in reading order.
    pub id: usize,
    /// `text`, `link`, `button`, `field`, `select`, `list`, `checkbox`, `radio`, `tab`, `slider` or `icon`.
    pub kind: &'static str,
    /// Left, top, right and bottom, in the image's pixels.
    #[serde(rename = "box")]
    pub bounds: [i32; 4],
    /// The characters inside it.
    pub text: String,
    /// The text that names an input.
    pub label: Option<String>,
    /// What its icon shows.
    pub icon: Option<String>,
    /// Whether it is ticked, switched on, or the chosen tab.
    pub checked: bool,
    /// Whether it is greyed out.
    pub disabled: bool,
}

/// Where some words point on a [`Picture`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Located {
    /// Where to click. None where nothing is a good match.
    pub point: Option<[i32; 2]>,
    /// The box around the point.
    #[serde(rename = "box")]
    pub bounds: Option<[i32; 4]>,
    /// The verifier's chance that the best match is right.
    pub confidence: f32,
    /// The other matches, the best first. With no point, all of them.
    pub runners_up: Vec<Match>,
}

/// An element that the words could mean.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Match {
    /// The element.
    #[serde(flatten)]
    pub element: Seen,
    /// The verifier's chance that it is right.
    pub confidence: f32,
}

impl Seen {
    fn of(element: &Element) -> Self {
        Self {
            id: element.id,
            kind: element.kind.name(),
            bounds: element.bounds.rounded(),
            text: element.text.clone(),
            label: element.label.clone(),
            icon: element.icon.first().cloned(),
            checked: element.state.checked,
            disabled: element.state.disabled,
        }
    }
}

impl Picture {
    /// In reading order.
    pub fn elements(&self) -> Vec<Seen> {
        self.screen.elements.iter().map(Seen::of).collect()
    }

    /// Writes the screenshot with a box and an id on each element, or only on those inside `within`.
    pub fn write_marked(&self, path: impl AsRef<Path>, within: Option<[i32; 4]>) -> Result<()> {
        let area = within.map(Rect::of);
        let shown = |element: &&Element| area.is_none_or(|area| element.bounds.contains(area.centre()));
        picture::write(
            &picture::marked(&self.image, self.screen.elements.iter().filter(shown)),
            path.as_ref(),
        )
    }
}

impl Agent {
    /// Finds the text and the controls on a PNG, JPEG or WebP file.
    pub fn see(&self, image: impl AsRef<Path>) -> Result<Picture> {
        let image = picture::open(image.as_ref())?;
        Ok(Picture {
            screen: self.sight.look(&image)?,
            image,
            whole: OnceLock::new(),
            closer: OnceLock::new(),
        })
    }

    /// Finds what the words name ("Save", "the search box") or ask to act on ("Tick Remember me").
    pub fn locate(&self, picture: &Picture, words: &str) -> Result<Located> {
        let mut plan = Plan::default();
        self.language.understand(&[Span::Words(words.to_owned())], &mut Secrets::default(), &mut plan)?;
        let seeker = Seeker { finder: &self.finder, words, intent: plan.intents.first() };
        let as_a_page = seeker.aim(&picture.screen)?;
        let (bounds, confidence) = self.aim(picture, &seeker, as_a_page.bounds)?;
        let point = bounds.map(Rect::centre);
        // The runners-up keep the ids that `see` gave them.
        let others = as_a_page
            .matches
            .iter()
            .filter(|it| point.is_none_or(|point| !it.element.bounds.contains(point)));
        Ok(Located {
            point: point.map(|point| [point.x, point.y].map(|at| at.round() as i32)),
            bounds: bounds.map(Rect::rounded),
            confidence,
            runners_up: others
                .map(|other| Match { element: Seen::of(other.element), confidence: other.trust })
                .collect(),
        })
    }

    /// Two detectors that lead to different things are mostly both wrong, so `second_opinion` can call the aim off.
    fn aim(
        &self,
        picture: &Picture,
        seeker: &Seeker,
        second_opinion: Option<Rect>,
    ) -> Result<(Option<Rect>, f32)> {
        let whole = picture.whole.get_or_init(|| self.sight.look_at_a_screen(&picture.image));
        let first = seeker.aim(whole.as_ref().map_err(Clone::clone)?)?;
        if first.trust < SURE_AT_FIRST
            && let Some(closer) = picture
                .closer
                .get_or_init(|| self.sight.look_closer(&picture.image))
                .as_ref()
                .map_err(Clone::clone)?
            && let Aim { bounds: bounds @ Some(_), trust, .. } = seeker.aim(closer)?
            && trust > first.trust
        {
            return Ok((bounds, trust));
        }
        let covers = |one: Rect, other: Rect| one.grown(4.0, 4.0).contains(other.centre());
        Ok(match first.bounds.zip(second_opinion) {
            Some((one, other)) if !covers(one, other) && !covers(other, one) => (None, first.trust / 3.0),
            _ => (first.bounds, first.trust),
        })
    }
}
