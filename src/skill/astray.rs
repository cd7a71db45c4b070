//! What would change another record than the one meant: on a page that a search has strayed to, or in a line of its form.

use super::{Situation, field};
use crate::domain::{Author, Candidate, Element, Intent, Kind, Purpose, Risk, Screen, Step, Verb, lexicon};

/// Takes all trust from the candidates that would change such a page.
pub fn hold_back(situation: &Situation, candidates: &mut [Candidate]) {
    let changes = |it: &&mut Candidate| it.purpose.touches_the_target() && it.risk != Risk::None;
    if has_lost_its_record(situation).is_some() {
        candidates.iter_mut().filter(changes).for_each(|candidate| candidate.trust = 0.0);
    }
}

fn has_lost_its_record(situation: &Situation) -> Option<()> {
    let stays_with_it = |intent: &Intent| {
        let name = intent.target.name.as_deref().unwrap_or_default();
        intent.verb.edits() || intent.verb == Verb::Click && lexicon::same_deed(name, "edit")
    };
    let intents = &situation.plan.intents[..=situation.id];
    let at = intents.iter().rposition(|intent| !stays_with_it(intent)).filter(|at| *at < situation.id)?;
    let record = intents[at].record_sought().filter(|_| intents[at].author == Author::Task)?;
    let is_later = |step: &&Step| step.action().is_none_or(|taken| taken.intent > at);
    let since = || situation.steps.iter().rev().take_while(is_later);
    let has_strayed = since()
        .any(|step| step.navigated && matches!(step.purpose(), Some(Purpose::Wander | Purpose::Search)));
    let shows_it = |screen: &Screen| {
        let is_an_echo = |it: &Element| field::searches(screen, it) && it.kind.is_input();
        let elements = screen.elements.iter().filter(|it| !is_an_echo(it)).cloned().collect();
        Screen { elements, ..Screen::default() }.shows(&record)
    };
    let mut here = situation.steps_on_this_page().map(|step| &*step.screen).chain([situation.screen]);
    let is_another_job = since().any(|step| step.sent && step.purpose() == Some(Purpose::Act))
        || situation.intent().target.record.is_some();
    (has_strayed && !is_another_job && !here.any(shows_it)).then_some(())
}

/// An icon beside an input acts on that input or its line, and does not delete the record whose form it is in.
pub fn deletes_only_a_line(situation: &Situation, icon: &Element) -> bool {
    let (Intent { verb, target, .. }, screen) = (situation.intent(), situation.screen);
    let is_its_input = |other: &Element| {
        matches!(other.kind, Kind::Field | Kind::Select)
            && other.bounds.level_with(icon.bounds)
            && !field::searches(screen, other)
    };
    (verb, icon.kind) == (&Verb::Click, Kind::Icon)
        && target
            .name
            .as_deref()
            .is_some_and(|name| !name.contains(' ') && lexicon::same_deed(name, "delete"))
        && (&target.noun, &target.place, target.ordinal) == (&None, &None, None)
        && !screen.is_desktop()
        && screen.elements.iter().any(is_its_input)
        && target.record.as_deref().is_some_and(|record| situation.is_open(record))
}
