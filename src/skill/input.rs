//! Finding the input that a value is for, and handing it to the routine for its kind.

use super::offer::{Offers, best, trusted};
use super::{Situation, caption, field, option, query, scroll, select, slider, wrong_input};
use crate::domain::words::{mentions, number};
use crate::domain::{Element, ElementId, Kind, Purpose, Result, Risk, Step, Target, Text, Verb};
use crate::ground::{Query, Want, kinds_named};
use crate::verify::Found;

const SEEKING: &str = "search|find|look|filter|narrow|query|keyword|keywords|term|box|bar";

pub fn began_on_one(step: &&Step) -> bool {
    let repeats_a_password =
        step.action().is_some_and(|it| it.purpose == Purpose::Adjust && it.types_a_secret());
    step.edited().is_some_and(|input| !input.kind.is_toggle()) && !repeats_a_password
}

/// Carries on with the input that `first` began on.
pub fn go_on(offers: &mut Offers, first: &Step, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let types = |step: &&Step| {
        step.edited().is_some()
            && step.action().is_some_and(|it| it.actions.iter().any(|one| one.typed().is_some()))
    };
    let typing = situation.steps_to(Purpose::Act).find(types);
    match first.aimed_at() {
        Some(input) if worked_as(situation, input) == Kind::Slider => {
            slider::adjust(offers, situation.again(first).unwrap_or(input), value)
        }
        Some(input) if worked_as(situation, input) == Kind::Field || typing.is_some() => {
            field::mend(offers, typing.unwrap_or(first), input, value)?
        }
        Some(input) => select::choose(offers, first, input),
        None => {}
    }
    Ok(())
}

/// A scripted control can look like a plain field. The user's word for it then says how it is worked.
fn worked_as(situation: &Situation, input: &Element) -> Kind {
    let sort = situation.intent().target.noun.as_deref().and_then(kinds_named);
    let unlike = sort.filter(|sort| input.kind == Kind::Field && !sort.covers(Kind::Field));
    unlike
        .and_then(|sort| [Kind::Slider, Kind::Select].into_iter().find(|kind| sort.covers(*kind)))
        .unwrap_or(input.kind)
}

pub fn offer(offers: &mut Offers, mut found: Found, value: &Text) {
    if wrong_input::may_be_no_field(offers.situation, found.element)
        || wrong_input::is_called_otherwise(offers.situation, found.element)
    {
        found.trust *= 0.3;
    }
    // One label may stand for a list and a field, as for a prefix and a name.
    let is_chosen = mentions(&offers.situation.intent().said, "choose|select|pick|dropdown|drop down|list");
    let partner = offers.situation.screen.right_of(found.element).filter(|next| {
        next.kind == Kind::Field
            && next.label.is_none()
            && next.bounds.gap(found.element.bounds) < 16.0
            && !next.value().is_empty()
    });
    if let Some(element) =
        partner.filter(|_| found.element.kind == Kind::Select && !is_chosen && offers.situation.is_in_words())
    {
        return field::enter(offers, Found { element, ..found }, value);
    }
    match worked_as(offers.situation, found.element) {
        Kind::Select => select::open(offers, found),
        Kind::List => option::from_list(offers, found, value),
        Kind::Slider => slider::grasp(offers, found),
        _ => field::enter(offers, found, value),
    }
}

fn offer_the_likeliest(offers: &mut Offers, query: Query, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let query = Query { value: (!value.has_secret()).then(|| value.to_string()), ..query };
    if query.target.every {
        let fitting = query.admitted(situation.screen);
        let unnamed =
            Query::new(Want::Enter, Target { name: None, ..query.target.clone() }).admitted(situation.screen);
        field::enter_in_all(offers, if fitting.len() > 1 { &fitting } else { &unnamed }, value);
        return Ok(());
    }
    let mut found = situation.find(&query)?;
    let is_a_guess =
        |found: &Found| query.target.name.is_none() && query.target.noun.is_none() && found.trust < 0.8;
    found.retain(|found| match found.element.kind {
        Kind::Slider => value.to_string().split(' ').next().and_then(number).is_some(),
        // Its options will tell.
        Kind::Select => !is_a_guess(found) || situation.screen.is_desktop(),
        _ if !field::searches(situation.screen, found.element) => true,
        _ => match &query.target.name {
            Some(name) => {
                caption::bears_the_name(found.element, name)
                    || mentions(&situation.intent().said, SEEKING)
                    || situation.screen.is_desktop()
            }
            None => !is_a_guess(found) || mentions(&situation.intent().said, "search|find|type|enter"),
        },
    });
    wrong_input::among_namesakes(situation, &mut found);

    let has_rivals = situation.screen.elements.iter().any(|it| it.label.is_some());
    for guess in found
        .iter_mut()
        .filter(|_| has_rivals && query.target.ordinal.is_none() && query.target.record.is_none())
    {
        if !guess.element.is_a_text_area()
            && !field::searches(situation.screen, guess.element)
            && wrong_input::has_no_caption(situation, guess.element)
        {
            guess.trust *= 0.4;
        }
    }
    if let (Some(name), Some(like)) = (&query.target.name, trusted(&found, Risk::Edits))
        && !caption::bears_the_name(like.element, name)
        && !offers.suffice()
    {
        scroll::before_settling(offers, like.trust);
    }
    best(found).for_each(|found| offer(offers, found, value));
    Ok(())
}

pub fn by_its_name(offers: &mut Offers, value: &Text) -> Result<()> {
    let mut queries = query::all(offers.situation, Want::Enter);
    // The noun may be part of the label, as in "the recent files list".
    let target = &offers.situation.intent().target;
    if let (Some(name), Some(noun), None) = (&target.name, &target.noun, &target.record)
        && offers.situation.screen.shows(&format!("{name} {noun}"))
    {
        queries.push(Query::new(
            Want::Enter,
            Target { name: Some(format!("{name} {noun}")), noun: None, ..target.clone() },
        ));
    }
    offers.try_each(queries, |offers, query| offer_the_likeliest(offers, query, value))
}

pub fn into_the_text_area(offers: &mut Offers, value: &Text) -> Result<()> {
    let said = offers.situation.intent().said.replace(&value.to_string(), " ");
    caption::text_area(offers.situation, &said)
        .into_iter()
        .for_each(|found| field::enter(offers, found, value));
    Ok(())
}

/// In "choose Paid in the Status menu" the place names the input.
pub fn by_its_place(offers: &mut Offers, value: &Text) -> Result<()> {
    let target = &offers.situation.intent().target;
    let Some(place) = target.place.clone() else { return Ok(()) };
    offer_the_likeliest(
        offers,
        Query::new(Want::Enter, Target { name: Some(place), place: None, ..target.clone() }),
        value,
    )
}

/// With no name to go by, the sort of input and of value must do. A name that fits nothing is only let go if the
/// screen has a single input, and that one bears no name of its own and is no search box.
pub fn by_its_sort(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    // The value was an option's name, and is no text to type because its option did not answer.
    if situation
        .steps_to(Purpose::Act)
        .any(|step| step.aimed_at().is_some_and(|it| it.kind.is_toggle() || it.kind.is_text()))
    {
        return Ok(());
    }
    let mut query = Query::new(Want::Enter, Target { name: None, record: None, ..target.clone() });
    if query.admitted(situation.screen).is_empty() {
        query.target.noun = None;
    }
    let filled = [situation.history().filled, named_later(situation)?].concat();
    let open: Vec<&Element> = query
        .admitted(situation.screen)
        .into_iter()
        .filter(|input| input.kind == Kind::List || !filled.contains(&input.id))
        .collect();
    match open[..] {
        _ if !situation.is_at_its_record() => {}
        [only]
            if !target.every
                && (only.kind != Kind::Select || target.noun.is_some() || situation.screen.is_desktop())
                && (target.name.is_none()
                    || only.label.is_none()
                        && !field::searches(situation.screen, only)
                        && !scroll::has_passed_inputs(situation)) =>
        {
            offer(offers, situation.judge(&query, only)?, value)
        }
        _ if target.name.is_none() => offer_the_likeliest(offers, query, value)?,
        _ => {}
    }
    Ok(())
}

/// The inputs that the next intents ask for by name, and that an unnamed value is therefore not for.
fn named_later(situation: &Situation) -> Result<Vec<ElementId>> {
    let later = situation.later_intents().iter().take_while(|later| later.verb == Verb::Set);
    let mut named = Vec::new();
    for intent in
        later.filter(|later| later.target.name.is_some() && situation.intent().target.name.is_none())
    {
        let found = situation.find(&Query::new(Want::Enter, intent.target.clone()))?;
        named.extend(trusted(&found, Risk::Commits).map(|found| found.element.id));
    }
    Ok(named)
}
