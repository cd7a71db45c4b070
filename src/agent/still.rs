//! Seeing and locating on a screenshot, with no browser.

use std::path::Path;

use image::RgbImage;
use serde::Serialize;

use super::Agent;
use crate::domain::words::mentions;
use crate::domain::{Element, Intent, Plan, Rect, Result, Risk, Screen, Secrets, Target, Value, Verb};
use crate::ground::{Query, Want, record};
use crate::sight::picture;
use crate::task::Span;
use crate::verify::{Found, History, least_trust};

/// A screenshot, and what is on it.
pub struct Picture {
    image: RgbImage,
    screen: Screen,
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
        picture::write_marked(&self.image, self.screen.elements.iter().filter(shown), path.as_ref())
    }
}

impl Agent {
    /// Finds the text and the controls on a PNG, JPEG or WebP file.
    pub fn see(&self, image: impl AsRef<Path>) -> Result<Picture> {
        let image = picture::open(image.as_ref())?;
        Ok(Picture { screen: self.sight.look(&image)?, image })
    }

    /// Finds what the words name ("Save", "the search box") or ask to act on ("Tick Remember me").
    pub fn locate(&self, picture: &Picture, words: &str) -> Result<Located> {
        let mut plan = Plan::default();
        self.language.understand(&[Span::Words(words.to_owned())], &mut Secrets::default(), &mut plan)?;
        let mut queries: Vec<Query> =
            plan.intents.first().map(|intent| queries(intent, &picture.screen)).unwrap_or_default();
        queries.push(Query::named(Want::Press, words.trim().trim_end_matches('.')));
        let (mut found, mut name) = (Vec::<Found>::new(), None);
        let trust = |found: &[Found]| found.first().map_or(0.0, |best| best.trust);
        for query in queries {
            let these = self.finder.find(&query, &picture.screen, &History::default())?;
            if trust(&found) < least_trust(Risk::Commits) && trust(&these) > trust(&found) {
                (found, name) = (these, query.target.name);
            }
        }
        let best =
            found.first().filter(|best| best.trust >= least_trust(Risk::None)).map(|best| match name {
                Some(name) if best.element.kind.is_text() => best.element.bounds_of(&name),
                _ => best.element.bounds,
            });
        let others = found.iter().skip(usize::from(best.is_some()));
        Ok(Located {
            point: best.map(|bounds| [bounds.centre().x, bounds.centre().y].map(|at| at.round() as i32)),
            bounds: best.map(Rect::rounded),
            confidence: trust(&found),
            runners_up: others
                .map(|other| Match { element: Seen::of(other.element), confidence: other.trust })
                .collect(),
        })
    }
}

/// The readings of an intent as one target, the most literal first.
fn queries(intent: &Intent, screen: &Screen) -> Vec<Query> {
    let record = intent.target.record.clone().filter(|name| !record::mentions(screen, name).is_empty());
    let target = Target { record, ..intent.target.clone() };
    let called = |name: &str| Target { name: Some(name.to_owned()), record: None, ..target.clone() };
    let value = match &intent.value {
        Some(Value::Given(text)) => Some(text.to_string()),
        _ => None,
    };
    let own = match intent.verb {
        Verb::Set | Verb::Search => Want::Enter,
        Verb::Check | Verb::Uncheck => Want::Toggle,
        _ if target
            .noun
            .as_deref()
            .is_some_and(|noun| mentions(noun, "field|input|text box|search bar|search box")) =>
        {
            Want::Enter
        }
        _ => Want::Press,
    };
    // What the skills would look for, where the words name the deed and not its control.
    let (want, usual): (_, &[&str]) = match intent.verb {
        Verb::Dismiss if !target.quoted || mentions(&intent.said, "dialog|window|box") => {
            (Want::Press, &["close", "cancel"])
        }
        Verb::Confirm => (Want::Press, &["ok", "yes", "confirm"]),
        Verb::Submit => (Want::Press, &["save", "submit", "ok", "finish"]),
        Verb::Visit { .. } => (Want::Enter, &["address", "search"]),
        Verb::Search => (Want::Enter, &["search"]),
        Verb::Set if target.name.is_none() && mentions(&intent.said, "type|enter|input") => {
            (Want::Enter, &["search"])
        }
        _ if mentions(&intent.said, "search bar|search box|search field") => (Want::Enter, &["search"]),
        _ => (own, &[]),
    };
    let comes_first = matches!(intent.verb, Verb::Dismiss | Verb::Set);
    let mut usual = usual.iter().map(|name| Query::named(want, name));
    let mut queries: Vec<Query> = usual.by_ref().take(if comes_first { 2 } else { 0 }).collect();
    if target.name.is_some() || target.noun.is_some() {
        queries.push(Query { value: value.clone(), ..Query::new(own, target.clone()) });
    }
    let names =
        [&target.name, &value, &intent.target.record, &target.noun.clone().filter(|_| target.name.is_none())];
    queries.extend(names.into_iter().flatten().map(|name| Query::new(Want::Press, called(name))));
    queries.extend(usual);
    queries
}
