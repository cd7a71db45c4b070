//! Signs that a part of the task's words was lost before it became an intent.

use super::qualifiers;
use crate::domain::words::{bare, fold, mentions, stems};
use crate::domain::{Action, Author, Effect, Intent, Plan, Risk, Screen, Step, Verb};
use crate::language::quotations;

const SAVING: &str = "save|changes|apply";

/// `screen` is the last one seen.
pub fn find(plan: &Plan, steps: &[Step], screen: &Screen) -> Option<String> {
    (passed_over(plan, steps))
        .or_else(|| never_came_up(plan, steps, screen))
        .or_else(|| saved_nothing(plan, steps))
        .or_else(|| did_one_for_all(plan))
        .or_else(|| typed_over(plan, steps))
        .or_else(|| qualifiers::read_too_many(plan, steps))
        .filter(|_| !plan.has_a_goal())
}

/// A clause taken for background that names an input of a sent form may have been an order.
fn passed_over(plan: &Plan, steps: &[Step]) -> Option<String> {
    let aimed_at =
        |label: &str| steps.iter().filter_map(Step::aimed_at).any(|element| element.name() == label);
    let forms = steps.iter().filter(|step| step.sent).flat_map(|step| &step.screen.elements);
    let mut untouched = forms.filter_map(|input| input.label.as_deref()).filter(|label| !aimed_at(label));
    let asked_for = |label: &[String]| {
        plan.intents.iter().any(|intent| label.iter().all(|stem| stems(&intent.said).contains(stem)))
    };
    let is_put_to_use = |remark: &str| {
        quotations(remark).next().is_some() && quotations(remark).all(|words| plan.uses(words))
    };
    let edits = steps.iter().any(|step| step.edited().is_some());
    untouched.find_map(|label| {
        let words = stems(label);
        let clause = plan
            .background
            .iter()
            .filter(|remark| !is_put_to_use(remark))
            .find(|clause| words.iter().all(|stem| stems(clause).contains(stem)))?;
        (edits && !asked_for(&words))
            .then(|| format!("\"{clause}\" was taken as background, but the form has a field \"{label}\""))
    })
}

/// A name or a value that no intent holds, and that no screen showed, has had no part in what was stored.
fn never_came_up(plan: &Plan, steps: &[Step], screen: &Screen) -> Option<String> {
    let intents = &plan.intents;
    if intents.iter().any(|it| it.author != Author::Task) || !steps.iter().any(Step::committed) {
        return None;
    }
    let in_words = |part: usize| plan.parts.get(part).is_some_and(|part| part.is_in_words);
    let orders = intents.iter().filter(|it| in_words(it.part)).map(|it| &it.said);
    let held = intents.iter().flat_map(Intent::terms);
    let told = steps.iter().filter_map(|step| match &step.effect {
        Some(Effect::Seen(words)) => Some(words.clone()),
        _ => None,
    });
    let done = steps.iter().filter_map(|step| Some(step.action()?.summary.clone()));
    let used = fold(&held.chain(told).chain(done).collect::<Vec<_>>().join("\n"));
    let is_lost = |datum: &&str| {
        let mut screens = steps.iter().map(|step| &*step.screen).chain([screen]);
        !datum.contains('{') && !used.contains(&bare(datum)) && !screens.any(|screen| screen.shows(datum))
    };
    let stated = orders.flat_map(|said| quotations(said).chain(codes(said)));
    let lost = stated.chain(plan.background.iter().flat_map(|remark| quotations(remark))).find(is_lost)?;
    Some(format!(
        "The task speaks of \"{lost}\", but no step used it and no screen showed it. Say where it belongs"
    ))
}

/// Where all that a run did was to look about and save, the change was among the words taken for background.
fn saved_nothing(plan: &Plan, steps: &[Step]) -> Option<String> {
    let mut changes = steps.iter().filter(|step| step.acted()).filter_map(Step::action).filter(|taken| {
        let intent = &plan.intents[taken.intent];
        let saves = intent.target.name_mentions(SAVING);
        !intent.logs_in() && (taken.risk != Risk::None || saves)
    });
    let only = &plan.intents[changes.next().filter(|_| changes.next().is_none())?.intent];
    let remark = plan.background.first()?;
    (only.target.name_mentions(SAVING) && only.target.record.is_none()).then(|| {
        format!(
            "Nothing was changed before \"{}\". If \"{remark}\" is the change, say how it is made",
            only.said
        )
    })
}

/// "All of Ada's boats should be hauled" is not met by changing the first that bears her name.
fn did_one_for_all(plan: &Plan) -> Option<String> {
    let is_about_many = |intent: &&Intent| {
        let opening = intent.said.split(' ').take(2).collect::<Vec<_>>().join(" ");
        intent.target.record.is_some()
            && (intent.verb.fills() || intent.verb == Verb::Click)
            && mentions(&opening, "all|every")
    };
    let intent = plan.intents.iter().filter(|it| plan.parts[it.part].is_in_words).find(is_about_many)?;
    (!plan.intents.iter().any(|it| it.target.every && it.verb == Verb::Check)).then(|| {
        format!(
            "\"{}\" is about several records, and one was changed. Say how they are all selected",
            intent.said
        )
    })
}

/// Of two values with different names that went into one field, one was misplaced and the first is lost.
fn typed_over(plan: &Plan, steps: &[Step]) -> Option<String> {
    let entry = |step: &'_ Step| {
        let taken = step.action().filter(|_| step.took_effect())?;
        let intent = Some(&plan.intents[taken.intent]).filter(|it| it.verb == Verb::Set)?;
        let typed = taken.actions.iter().find_map(Action::typed)?.to_string();
        Some((intent, step.edited()?.clone(), typed))
    };
    let name_of = |intent: &Intent| intent.target.name.as_deref().map(fold);
    let forms = steps.split(|step| step.navigated || step.sent || step.committed());
    forms.map(|form| form.iter().filter_map(entry).collect::<Vec<_>>()).find_map(|entries| {
        entries.iter().enumerate().find_map(|(at, (first, field, typed))| {
            let (later, ..) = entries[at + 1..].iter().find(|(later, same, other)| {
                let is_the_same = field.label.is_some() && same.label == field.label && same.value() == typed;
                let names_another = name_of(later).is_some() && name_of(later) != name_of(first);
                is_the_same && names_another && other != typed
            })?;
            Some(format!("\"{}\" was typed over \"{}\". Name the field of each", later.said, first.said))
        })
    })
}

/// Addresses, and words of three digits or more.
fn codes(words: &str) -> impl Iterator<Item = &str> {
    let is_a_code = |word: &&str| word.contains('@') || word.matches(char::is_numeric).count() > 2;
    words
        .split_whitespace()
        .map(|word| word.trim_matches(|mark: char| !mark.is_alphanumeric() && mark != '{'))
        .filter(is_a_code)
}
