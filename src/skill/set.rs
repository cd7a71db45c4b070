//! Giving a value to a control. The words seldom say which sort of control it is, so the screen settles that.

use super::offer::{Offers, best, settled, trusted};
use super::{
    Situation, caption, cascade, explore, field, form, line_item, option, read, record, rummage, scroll,
    select, slider, toggle, upload, writing, yes_or_no,
};
use crate::domain::words::{mentions, number, stems};
use crate::domain::{
    Author, Element, ElementId, Kind, Purpose, Result, Risk, Step, Target, Text, Value, Verb,
};
use crate::ground::{self, Query, Want, kinds_named};
use crate::verify::Found;

pub fn set(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let intent = situation.intent();
    let Some(value) = situation.value() else {
        // A value that was never noted may stand on this very screen.
        return match &intent.value {
            Some(Value::Noted(words)) if !words.is_empty() => read::note_in_passing(offers, words),
            _ => Ok(()),
        };
    };
    if writing::adds_to_the_text(intent) && !situation.screen.is_desktop() {
        // Text that was added and does not read back is never added again.
        if situation.has_tried(Purpose::Act) {
            return Ok(());
        }
        writing::add_a_line(offers, &value)?;
        return explore::explore(offers);
    }
    form::name_in_halves(offers, &value);
    if offers.suffice() {
        return Ok(());
    }
    if let Some(step) = situation.own_steps().iter().find(begins_on_an_input).filter(|_| !intent.target.every)
    {
        return go_on(offers, step, &value);
    }
    if line_item::is_meant(situation) {
        line_item::fill(offers, &value);
        return Ok(());
    }
    if rummage::look_into(offers, &value)? {
        return Ok(());
    }
    rummage::into_the_new_input(offers, &value)?;
    if offers.suffice() {
        return Ok(());
    }
    if upload::file_given(situation).is_some() && !situation.has_tried(Purpose::Act) {
        return upload::upload(offers);
    }
    let wants_an_input = intent
        .target
        .noun
        .as_deref()
        .and_then(kinds_named)
        .is_some_and(|sort| sort.covers(Kind::Field) || sort.covers(Kind::Slider));
    if cascade::is_in_a_menu(situation) {
        cascade::choose(offers, &value)?;
    }
    yes_or_no::by_a_box(offers, &value)?;
    with_its_label(offers, &value);
    by_the_clause_s_words(offers, &value)?;
    if caption::names_the_main_text(situation) && !offers.suffice() {
        into_the_text_area(offers, &value)?;
    }
    if let Some(found) = caption::input_after(situation, Want::Enter).filter(|_| !offers.suffice()) {
        offer_input(offers, found, &value);
    }
    let ways: &[fn(&mut Offers, &Text) -> Result<()>] = match (&intent.target.name, wants_an_input) {
        (Some(_), _) if !names_an_input(situation) => {
            &[among_toggles, among_words, into_named_input, into_fitting_input]
        }
        (Some(_), _) => &[into_named_input, among_toggles, among_words, into_fitting_input],
        (None, true) => &[into_fitting_input, among_toggles],
        (None, false) => &[among_toggles, into_placed_input, among_words, into_fitting_input],
    };
    let last_resorts: [fn(&mut Offers, &Text) -> Result<()>; 4] =
        [into_the_text_area, cascade::choose, form::by_elimination, rummage::open_another];
    let mut ways = ways.iter().chain(last_resorts.iter().filter(|_| !situation.has_tried(Purpose::Act)));
    ways.try_for_each(|way| if offers.suffice() { Ok(()) } else { way(offers, &value) })?;
    if situation.has_tried(Purpose::Act) { Ok(()) } else { explore::explore(offers) }
}

/// In "from year 1990" or "the Priority urgent" the label was taken into the value.
fn with_its_label(offers: &mut Offers, value: &Text) {
    let (situation, written) = (offers.situation, value.to_string());
    let is_unquoted = situation.is_in_words() && situation.intent().said.contains(&format!(" {written}"));
    let Some((first, rest)) = written.split_once(' ').filter(|_| is_unquoted) else { return };
    let labelled = |kind| {
        situation
            .screen
            .of_kind(kind)
            .find(|it| it.label.as_deref().is_some_and(|label| stems(label) == stems(first)))
    };
    if let Some(field) =
        labelled(Kind::Field).filter(|_| first.starts_with(char::is_lowercase) && number(rest).is_some())
    {
        field::enter(offers, settled(field), &Text::plain(rest));
    } else if let Some(list) = labelled(Kind::Select).filter(|_| situation.intent().target.name.is_none()) {
        select::open(offers, settled(list));
    }
}

/// In "replace with Bo" the field's label was taken for the verb. It must be the only one that the clause spells out.
fn by_the_clause_s_words(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let intent = situation.intent();
    // A structured step has its keys for words.
    let own = if intent.said.contains(": {") {
        Vec::new()
    } else {
        stems(&intent.said.replace(&value.to_string(), " "))
    };
    let fields =
        || situation.screen.of_kind(Kind::Field).filter_map(|field| Some((field, field.label.as_deref()?)));
    let is_named = intent.target.name.as_deref().is_some_and(|name| {
        fields().any(|(_, label)| stems(label).iter().any(|stem| stems(name).contains(stem)))
    });
    let mut spelt = fields().filter(|(_, label)| stems(label).iter().all(|stem| own.contains(stem)));
    if let (Some((field, label)), None, false) = (spelt.next(), spelt.next(), is_named)
        && intent.author == Author::Task
        && !intent.logs_in()
        && intent
            .target
            .place
            .as_deref()
            .is_none_or(|place| stems(place) != stems(label) || intent.target.name.is_none())
        && (intent.target.record.is_none()
            && !intent.target.quoted
            && !intent.target.every
            && intent.target.ordinal.is_none())
        && !situation.history().filled.contains(&field.id)
    {
        offer_input(offers, situation.judge(&Query::named(Want::Enter, label), field)?, value);
    }
    Ok(())
}

/// False where the name stands on the screen but labels no input, as the heading of a list of filters does.
fn names_an_input(situation: &Situation) -> bool {
    let wanted = stems(situation.intent().target.name.as_deref().unwrap_or_default());
    let labels = situation
        .screen
        .elements
        .iter()
        .filter(|element| element.kind.is_input() && !element.kind.is_toggle());
    let heads_options =
        situation.screen.elements.iter().any(|text| text.kind.is_text() && stems(&text.text) == wanted);
    !heads_options || labels.flat_map(|input| stems(input.name())).any(|stem| wanted.contains(&stem))
}

fn begins_on_an_input(step: &&Step) -> bool {
    step.edited().is_some_and(|input| !input.kind.is_toggle())
}

/// Carries on with the input that `first` began on.
fn go_on(offers: &mut Offers, first: &Step, value: &Text) -> Result<()> {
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

pub fn offer_input(offers: &mut Offers, found: Found, value: &Text) {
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

fn offer_inputs(offers: &mut Offers, query: Query, value: &Text) -> Result<()> {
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
        _ => {
            !is_a_guess(found)
                || !field::searches(situation.screen, found.element)
                || mentions(&situation.intent().said, "search|find|type|enter")
        }
    });
    if let (Some(name), Some(like)) = (&query.target.name, trusted(&found, Risk::Edits))
        && !caption::bears_the_name(like.element, name)
        && !offers.suffice()
    {
        scroll::before_settling(offers, like.trust);
    }
    best(found).for_each(|found| offer_input(offers, found, value));
    Ok(())
}

fn into_named_input(offers: &mut Offers, value: &Text) -> Result<()> {
    let mut queries = record::queries(offers.situation, Want::Enter);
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
    queries
        .into_iter()
        .try_for_each(|query| if offers.suffice() { Ok(()) } else { offer_inputs(offers, query, value) })
}

fn into_the_text_area(offers: &mut Offers, value: &Text) -> Result<()> {
    let said = offers.situation.intent().said.replace(&value.to_string(), " ");
    caption::text_area(offers.situation, &said)
        .into_iter()
        .for_each(|found| field::enter(offers, found, value));
    Ok(())
}

/// In "choose Paid in the Status menu" the place names the input.
fn into_placed_input(offers: &mut Offers, value: &Text) -> Result<()> {
    let target = &offers.situation.intent().target;
    let Some(place) = target.place.clone() else { return Ok(()) };
    offer_inputs(
        offers,
        Query::new(Want::Enter, Target { name: Some(place), place: None, ..target.clone() }),
        value,
    )
}

/// With no name to go by, the sort of input and of value must do. A name that fits nothing is only let go if the
/// screen has a single input, and that one bears no name of its own and is no search box.
fn into_fitting_input(offers: &mut Offers, value: &Text) -> Result<()> {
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
            offer_input(offers, situation.judge(&query, only)?, value)
        }
        _ if target.name.is_none() => offer_inputs(offers, query, value)?,
        _ => {}
    }
    Ok(())
}

/// The inputs that the next intents ask for by name, and that an unnamed value is therefore not for.
fn named_later(situation: &Situation) -> Result<Vec<ElementId>> {
    let later = situation.plan.intents[situation.id + 1..].iter().take_while(|later| later.verb == Verb::Set);
    let mut named = Vec::new();
    for intent in
        later.filter(|later| later.target.name.is_some() && situation.intent().target.name.is_none())
    {
        let found = situation.find(&Query::new(Want::Enter, intent.target.clone()))?;
        named.extend(trusted(&found, Risk::Commits).map(|found| found.element.id));
    }
    Ok(named)
}

/// The value as the name of a thing to click, in the place that the intent's own name gives.
fn as_an_option(situation: &Situation, want: Want, value: &Text) -> Query {
    let target = &situation.intent().target;
    let place = target.name.clone().or(target.place.clone());
    Query::new(want, Target { place, side: target.side, ..Target::named(value.to_string()) })
}

fn among_toggles(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let query = as_an_option(situation, Want::Toggle, value);
    let filled = situation.history().filled;
    let mut toggles = query.admitted(situation.screen);
    if matches!(situation.intent().value, Some(Value::Like(_))) {
        toggles.retain(|toggle| !filled.contains(&toggle.id));
        if let Some(closest) = situation.finder.closest_in_meaning(&value.to_string(), &toggles)? {
            toggle::offer(offers, closest, true);
        }
        return Ok(());
    }
    toggles.retain(|toggle| option::fits(situation, toggle.name()));
    let query = match toggles[..] {
        [only] => as_an_option(situation, Want::Toggle, &Text::plain(only.name())),
        _ => query,
    };
    best(situation.find_among(&query, &toggles)?).for_each(|found| toggle::offer(offers, found, true));
    Ok(())
}

fn among_words(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let shown: Vec<&Element> = (situation.screen.elements.iter())
        .filter(|element| !element.kind.is_input() && option::fits(situation, &element.text))
        .collect();
    let list_around = |option: &Element| {
        situation.screen.of_kind(Kind::List).find(|list| list.bounds.contains(option.bounds.centre()))
    };
    if let Some(list) = shown.iter().find_map(|option| list_around(option)) {
        option::from_list(offers, settled(list), value);
        return Ok(());
    }
    // Plain words in a table are data, and no option, unless they have just come up over it.
    let in_a_menu = situation.last_action().is_some_and(|step| !step.navigated && !step.scrolled());
    let mut fresh = if in_a_menu { situation.fresh() } else { Vec::new() };
    fresh.retain(|it| shown.iter().any(|option| option.id == it.id));
    let is_another_s = !situation.is_at_its_record() && !record::in_its_menu(situation);
    if let [only] = fresh[..]
        && !is_another_s
        && !situation.has_tried(Purpose::Act)
    {
        offers.click(Purpose::Act, settled(only));
        return Ok(());
    }
    let options: Vec<&Element> = shown
        .into_iter()
        .filter(|element| !is_another_s || situation.belongs_to_its_record(element))
        .filter(|it| {
            it.kind != Kind::Text || !it.state.heading && !ground::record::is_cell(situation.screen, it)
        })
        .collect();
    if let Some(found) =
        trusted(&situation.find_among(&as_an_option(situation, Want::Press, value), &options)?, Risk::None)
    {
        offers.click(Purpose::Act, found);
    }
    Ok(())
}
