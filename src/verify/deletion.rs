//! A deletion that left the page as it was may have been refused in words unknown to us.

use super::evidence::last_to_act;
use crate::domain::{Element, Plan, Purpose, Screen, Step, Verb, lexicon, record};

/// `screen` is the last one seen.
pub fn outlived(plan: &Plan, steps: &[Step], screen: &Screen) -> Option<String> {
    let last = last_to_act(steps).filter(|step| !super::was_announced(step) && !screen.is_desktop())?;
    let acts = steps.iter().rev().filter(|step| step.acted() && step.purpose() == Some(Purpose::Act));
    let (click, intent) = acts
        .filter_map(|step| Some((step, plan.intent_behind(step)?)))
        .find(|(_, intent)| intent.verb != Verb::Confirm)?;
    let deletes = intent.target.name.as_deref().is_some_and(|name| lexicon::same_deed(name, "delete"));
    let control = click.aimed_at().filter(|_| deletes)?;
    let is_no_rarer = |count: &dyn Fn(&Screen) -> usize| (1..=count(screen)).contains(&count(&click.screen));
    let is_content = |element: &&Element| !element.kind.is_input() && !element.text.is_empty();
    let what_stays = match intent.target.record.as_deref() {
        Some(name) => is_no_rarer(&|it| record::mentions(it, name).into_iter().filter(is_content).count())
            .then(|| format!("\"{name}\""))?,
        None => (last.sent && !click.screen.new_since(screen).iter().any(is_content))
            .then(|| "all that it did".to_owned())?,
    };
    is_no_rarer(&|it| it.elements.iter().filter(|other| other.name() == control.name()).count()).then(|| {
        format!("After \"{}\" the page still shows {what_stays}, and tells of no success", intent.said)
    })
}
