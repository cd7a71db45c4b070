//! Clicking a control.

use super::offer::{Offers, best, risk_of_clicking, trusted};
use super::{
    Situation, doubt, explore, fold, needless, neighbour, nth, place, query, record, select, submit, toggle,
    tooltip,
};
use crate::domain::words::{bare, mentions, stems};
use crate::domain::{Action, Button, Element, Expect, Kind, Purpose, Result, Risk, Target, Verb};
use crate::ground::{Query, Want, kinds_named};
use crate::verify::Found;

pub fn click(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    let verb_alone =
        target.name.as_deref().is_some_and(|name| matches!(bare(name).as_str(), "expand" | "unfold"));
    if verb_alone && !target.quoted && target.record.is_none() && !situation.has_tried(Purpose::Unfold) {
        fold::unfold(offers)?;
        offers.amend(|unfolding| unfolding.completes = true);
        if offers.suffice() {
            return Ok(());
        }
    }
    if needless::form_is_open(situation)? || is_saving_as(situation) {
        offers.met("its form is open");
        return Ok(());
    }
    if select::is_choosing(situation) {
        return select::run_action(offers);
    }
    if target.name.is_none()
        && target.ordinal.is_some()
        && target.noun.as_deref().is_some_and(nth::names_entries)
    {
        return nth::open(offers);
    }
    if !situation.screen.is_desktop() {
        record::the_one_sought(offers)?;
        tooltip::follow(offers)?;
        neighbour::in_the_selection(offers);
        neighbour::the_page_s_own_menu(offers);
        neighbour::beside_a_button(offers);
    }
    let is_in_a_list = [&target.noun, &target.place]
        .into_iter()
        .flatten()
        .any(|words| mentions(words, "action|actions|dropdown|drop down"));
    if is_in_a_list && select::acts_on_ticked_rows(situation) && situation.own_steps().is_empty() {
        return select::run_action(offers);
    }
    for query in query::all(situation, Want::Press) {
        offer_the_likeliest(offers, &query)?;
        if offers.suffice() {
            return Ok(());
        }
    }
    if situation.has_acted() {
        return Ok(());
    }
    by_sort(offers)?;
    if !offers.suffice() {
        by_name_and_noun(offers)?;
    }
    if !offers.suffice() && (is_in_a_list || select::acts_on_ticked_rows(situation)) {
        select::run_action(offers)?;
    }
    // "Press login" after filling in a form may be said of whatever its button is called.
    let sends =
        target.name.as_deref().is_some_and(|name| mentions(name, "submit|login|log in|sign in|save|search"));
    if sends
        && !offers.suffice()
        && situation.previous_intent().is_some_and(|earlier| earlier.verb == Verb::Set)
    {
        submit::by_usual_names(offers)?;
    }
    explore::explore(offers)
}

fn offer_the_likeliest(offers: &mut Offers, query: &Query) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    let mut found = situation.find(query)?;
    // A search box only echoes a record's name.
    found.retain(|it| {
        it.element.kind != Kind::Field
            || target.name.is_some()
            || target.record.is_none()
            || target.noun.is_some()
    });
    found.retain(|found| {
        !record::is_only_a_hit(situation) || neighbour::is_beside_its_record(situation, found.element)
    });
    neighbour::beside_the_last_edit(situation, &mut found);
    neighbour::among_the_page_s_tabs(situation, &mut found);
    // A guess here is worth less than the place that the task names.
    if !found.first().is_some_and(|best| doubt::shares_a_word(target, best.element))
        && !offers.suffice()
        && !situation.screen.is_desktop()
    {
        place::visit(offers)?;
    }
    for found in best(found) {
        if offers.suffice() || tooltip::allows(offers, found) {
            offer(offers, doubt::weigh(situation, found));
        }
    }
    Ok(())
}

/// The noun may be half of the name, as in "the right arrow".
fn by_name_and_noun(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    let (Some(name), Some(noun), None) = (&target.name, &target.noun, &target.record) else { return Ok(()) };
    let whole = Target { name: Some(format!("{name} {noun}")), ..target.clone() };
    if let Some(found) = trusted(&situation.find(&Query::new(Want::Press, whole))?, Risk::Commits) {
        offer(offers, doubt::weigh(situation, found));
    }
    Ok(())
}

/// "Save it as notes.txt" may be said with the dialog open already.
fn is_saving_as(situation: &Situation) -> bool {
    situation.screen.is_dialog() && situation.intent().target.name.as_deref() == Some("save as")
}

/// The name may be only the sort of control, as in `a "textarea" widget`.
fn by_sort(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    let Some(name) =
        target.name.as_deref().filter(|name| name.split(' ').count() < 3 && target.record.is_none())
    else {
        return Ok(());
    };
    if kinds_named(name).is_some()
        && target.noun.as_deref().and_then(kinds_named).is_none()
        && !name.contains(' ')
    {
        let query = Query::new(
            Want::Press,
            Target {
                name: None,
                quoted: false,
                noun: Some(name.into()),
                ordinal: target.ordinal.or(Some(1)),
                ..target.clone()
            },
        );
        best(situation.find(&query)?).for_each(|found| offer(offers, found));
    }
    Ok(())
}

pub fn offer<'a>(offers: &mut Offers<'a>, mut found: Found<'a>) {
    // "Phone:" is a caption, and the link after it is the thing.
    let captioned = offers.situation.screen.right_of(found.element).filter(|next| next.kind == Kind::Link);
    found.element = captioned
        .filter(|_| found.element.kind == Kind::Text && found.element.text.ends_with(':'))
        .unwrap_or(found.element);
    let (intent, element) = (offers.situation.intent(), found.element);
    let name = intent.target.name.as_deref().unwrap_or_default();
    let bounds = if element.kind.is_text() { element.bounds_of(name) } else { element.bounds };
    let at = bounds.centre();
    let pointer = |button, count| vec![Action::Click { at, button, count, holding: intent.holding.clone() }];
    match intent.verb {
        Verb::Hover => _ = offers.aimed(Purpose::Act, "point at", found, vec![Action::Hover { at }]),
        Verb::RightClick => _ = offers.aimed(Purpose::Act, "right-click", found, pointer(Button::Right, 1)),
        Verb::DoubleClick => {
            offers.aimed(Purpose::Act, "double-click", found, pointer(Button::Left, 2)).risk =
                risk_of_clicking(element);
        }
        _ if !intent.holding.is_empty() => {
            offers.click_at(Purpose::Act, found, bounds).actions = pointer(Button::Left, 1)
        }
        // Words beyond a select's own name are those of one of its options.
        _ if element.kind == Kind::Select && stems(name).len() > stems(element.name()).len() + 1 => {
            select::open(offers, found)
        }
        _ if element.kind.is_toggle() => {
            toggle::offer(offers, found, element.kind == Kind::Radio || !element.state.checked)
        }
        // Neither the focus nor a tab that is already in front has anything to show.
        _ if element.kind == Kind::Field || element.state.checked => {
            offers.click(Purpose::Act, found).expect = Expect::Nothing
        }
        _ if leads_on(offers, element) && !offers.situation.has_tried(Purpose::Unfold) => {
            // Pointing opens a submenu without choosing its parent.
            offers.aimed(Purpose::Unfold, "point at", found, vec![Action::Hover { at }]);
        }
        _ => {
            let met_by_pointing =
                offers.situation.steps_to(Purpose::Unfold).next_back().is_some_and(|step| {
                    step.took_effect()
                        && step.aimed_at().is_some_and(|old| old.text == element.text)
                        && leads_on(offers, element)
                });
            if met_by_pointing {
                offers.already("opened", found);
            } else {
                offers.click_at(Purpose::Act, found, bounds);
            }
        }
    }
}

/// Whether the element is a stop on a path through a menu: both it and the next click come from one clause.
fn leads_on(offers: &Offers, element: &Element) -> bool {
    let intent = offers.situation.intent();
    let in_path = offers
        .situation
        .next_intent()
        .is_some_and(|next| next.verb == Verb::Click && next.said == intent.said);
    in_path && intent.said.contains(['>', '›', '→']) && element.kind != Kind::Tab
}
