//! What a run that did not end as `done` was at, what it saw, and what went wrong in the page.

use std::collections::HashSet;
use std::time::Duration;

use super::ending::Ending;
use super::eye::View;
use super::stage::Stage;
use crate::domain::{Intent, Purpose, Result, Screen, Status, Step, record};
use crate::trajectory::{Diagnosis, Recorder};

pub const NEAREST: usize = 3;
const OTHER_SCRIPTS: &str = ". Only Latin script is read from the picture, and others need the browser as a witness. \
    Leave out --pixels-only, or pass --grounder or --model";
const LONGEST_TEXT: usize = 300;
/// The page may be the reason why the time ran out.
const LOOK_LIMIT: Duration = Duration::from_secs(5);

/// The matter that a run has in hand.
#[derive(Default)]
pub struct Lead {
    pub clause: Option<String>,
    pub sought: Option<String>,
    pub nearest: Vec<String>,
}

impl Lead {
    pub fn of(intent: &Intent) -> Self {
        let value = || intent.given().map(ToString::to_string);
        let target = intent.target.clone();
        let sought = target.name.or_else(value).or(target.record).or(target.noun);
        Self { clause: Some(intent.said.clone()), sought, nearest: Vec::new() }
    }

    /// `steps` are those that looked for the intent's target.
    pub fn of_a_miss(intent: &Intent, steps: &[&Step]) -> Self {
        let screens = || steps.iter().map(|step| &*step.screen);
        let named = |screen: &Screen, name: &str| {
            record::mentions(screen, name).iter().any(|element| !element.kind.is_input())
        };
        let record = intent.target.record.as_deref();
        if let Some(lost) = record.filter(|name| !screens().any(|screen| named(screen, name))) {
            return Self::of_a_text(intent.said.clone(), lost, screens());
        }
        let offers = steps.iter().flat_map(|step| &step.candidates).filter(|it| it.purpose == Purpose::Act);
        let mut aims: Vec<_> = offers.filter_map(|offer| offer.aim.as_ref()).collect();
        aims.sort_by(|one, other| other.score.total_cmp(&one.score));
        Self { nearest: first_few(aims.into_iter().map(|aim| aim.description.clone())), ..Self::of(intent) }
    }

    /// For words that had to show just so.
    pub fn of_a_text<'a>(clause: String, text: &str, screens: impl Iterator<Item = &'a Screen>) -> Self {
        let near = screens.flat_map(|screen| record::namesakes(screen, text)).map(|it| it.description());
        Self { clause: Some(clause), sought: Some(text.to_owned()), nearest: first_few(near) }
    }

    pub fn of_a_clause(clause: impl Into<String>) -> Self {
        Self { clause: Some(clause.into()), ..Self::default() }
    }

    pub fn as_a_miss(&self) -> String {
        let nearest = match self.nearest.is_empty() {
            true => "Nothing like it was seen".into(),
            false => format!("The nearest seen: {}", self.nearest.join(", ")),
        };
        let (sought, clause) = (self.sought.as_deref().unwrap_or("a target"), self.clause.as_deref());
        // Latin letters, with all their accents, end before the Greek ones begin.
        let is_foreign = sought.contains(|letter: char| {
            letter.is_alphabetic() && letter >= '\u{370}' && !('\u{1e00}'..'\u{1f00}').contains(&letter)
        });
        let mend = if is_foreign { OTHER_SCRIPTS } else { "" };
        format!("Could not find \"{sought}\" for \"{}\". {nearest}{mend}", clause.unwrap_or_default())
    }
}

fn first_few(descriptions: impl Iterator<Item = String>) -> Vec<String> {
    let mut listed = HashSet::new();
    descriptions.filter(|description| listed.insert(description.clone())).take(NEAREST).collect()
}

/// Kept up to date by the loop, which may be dropped at any point.
#[derive(Default)]
pub struct Trail {
    pub lead: Lead,
    pub view: Option<View>,
    /// About values that were read.
    pub doubts: Vec<String>,
}

impl Trail {
    pub async fn diagnose(
        self,
        ending: &Ending,
        Stage { surface, eye, .. }: &mut Stage<'_>,
        recorder: &Recorder,
    ) -> Result<Diagnosis> {
        let Self { lead: Lead { clause, sought, nearest }, mut view, .. } = self;
        let troubles = surface.as_ref().map(|surface| surface.troubles()).unwrap_or_default();
        // Any other ending came of the screen that was last seen. A desktop may be a person's again by now.
        let is_behind = view.as_ref().is_none_or(|_| ending.status == Status::Limit);
        if let Some(browser) =
            surface.as_mut().filter(|it| is_behind && !ending.was_interrupted() && it.control().is_none())
            && let Ok(Ok(now)) =
                tokio::time::timeout(LOOK_LIMIT, eye.look(browser.as_mut(), view.as_ref())).await
        {
            view = Some(now);
        }
        let told = |text: String| shortened(&recorder.scrub(&text));
        let all_told = |texts: Vec<String>| texts.into_iter().map(told).collect();
        let store = |view: View| recorder.picture(&view.frame.image, &view.screen, &eye.masks(&view));
        Ok(Diagnosis {
            clause: clause.map(told),
            sought: sought.map(told),
            nearest: all_told(nearest),
            picture: view.map(store).transpose()?,
            failed_requests: all_told(troubles.requests),
            console_errors: all_told(troubles.console),
        })
    }
}

fn shortened(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(LONGEST_TEXT) {
        Some(_) => line.chars().take(LONGEST_TEXT - 1).chain(['…']).collect(),
        None => line,
    }
}
