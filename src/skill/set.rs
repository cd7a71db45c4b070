//! Giving a value to a control. The words seldom say which sort of control it is, so the screen settles that.

use super::choice::{among_toggles, among_words};
use super::offer::Offers;
use super::{
    Situation, caption, cascade, explore, form, input, line_item, read, rummage, spelt, upload, writing,
    yes_or_no,
};
use crate::domain::words::{mentions, stems};
use crate::domain::{Kind, Purpose, Result, Target, Text, Value, Verb};
use crate::ground::{Want, kinds_named};

type ValueWay = fn(&mut Offers, &Text) -> Result<()>;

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
    if is_only_the_open_record(situation, &value) {
        offers.met("its record is open");
        return Ok(());
    }
    form::name_in_halves(offers, &value);
    if offers.suffice() {
        return Ok(());
    }
    if let Some(step) =
        situation.own_steps().iter().find(input::began_on_one).filter(|_| !intent.target.every)
    {
        return input::go_on(offers, step, &value);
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
    by_plain_signs(offers, &value)?;
    let last_resorts: [ValueWay; 4] =
        [input::into_the_text_area, cascade::choose, form::by_elimination, rummage::open_another];
    let has_acted = situation.has_tried(Purpose::Act);
    let ways = usual_ways(situation).iter().chain(last_resorts.iter().filter(|_| !has_acted));
    offers.try_each(ways, |offers, way| way(offers, &value))?;
    if has_acted { Ok(()) } else { explore::explore(offers) }
}

/// An open menu, a label or a unit may leave no doubt where the value goes.
fn by_plain_signs(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    if cascade::is_in_a_menu(situation) {
        cascade::choose(offers, value)?;
    }
    yes_or_no::by_a_box(offers, value)?;
    spelt::with_its_label(offers, value);
    spelt::by_its_unit(offers, value);
    spelt::by_the_clause_s_words(offers, value)?;
    if caption::names_the_main_text(situation) && !offers.suffice() {
        input::into_the_text_area(offers, value)?;
    }
    if let Some(found) = caption::input_after(situation, Want::Enter).filter(|_| !offers.suffice()) {
        input::offer(offers, found, value);
    }
    Ok(())
}

/// The likeliest first, by what the intent says of its target.
fn usual_ways(situation: &Situation) -> &'static [ValueWay] {
    let intent = situation.intent();
    let wants_an_input = intent
        .target
        .noun
        .as_deref()
        .and_then(kinds_named)
        .is_some_and(|sort| sort.covers(Kind::Field) || sort.covers(Kind::Slider));
    match (&intent.target.name, wants_an_input) {
        (Some(_), _) if !may_name_an_input(situation) => {
            &[among_toggles, among_words, input::by_its_name, input::by_its_sort]
        }
        (Some(_), _) => &[
            form::as_its_name,
            input::by_its_name,
            among_toggles,
            spelt::as_a_box,
            among_words,
            input::by_its_sort,
        ],
        (None, true) => &[input::by_its_sort, among_toggles],
        (None, false) => &[
            among_toggles,
            form::as_its_name,
            input::by_its_place,
            among_words,
            form::in_turn,
            input::by_its_sort,
        ],
    }
}

/// In "book an hour against it", said at a record's own page, the record is no value to enter.
fn is_only_the_open_record(situation: &Situation, value: &Text) -> bool {
    let (intent, name) = (situation.intent(), value.to_string());
    let came_to_it = situation.earlier_intents().find(|it| !it.verb.fills() && it.verb != Verb::Note);
    intent.target == Target::default()
        && !intent.said.contains(&name)
        && !mentions(&intent.said, "type|enter|paste|put|write")
        && came_to_it.is_some_and(|it| it.verb == Verb::Open && it.target.record.as_ref() == Some(&name))
}

/// False where the name stands on the screen but labels no input, as the heading of a list of filters does.
fn may_name_an_input(situation: &Situation) -> bool {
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
