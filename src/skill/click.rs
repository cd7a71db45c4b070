//! Clicking a control, and sending a form.

use super::offer::{Offers, best, risk_of_clicking, settled, trusted};
use super::{Situation, door, explore, field, needless, record, select, toggle, tooltip};
use crate::domain::words::{bare, fold, mentions, same_name, stems};
use crate::domain::{Action, Button, Element, Expect, Kind, Purpose, Result, Risk, Target, Verb, lexicon};
use crate::ground::record::Tie;
use crate::ground::{self, Query, Want, kinds_named};
use crate::verify::{self, Found};

const SENDING: [&str; 11] =
    ["save", "submit", "send", "ok", "apply", "create", "update", "add", "publish", "search", "continue"];

pub fn click(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    if field::repeat_the_password(offers) {
        return Ok(());
    }
    let verb_alone =
        target.name.as_deref().is_some_and(|name| matches!(bare(name).as_str(), "expand" | "unfold"));
    if verb_alone && !target.quoted && target.record.is_none() && !situation.has_tried(Purpose::Unfold) {
        explore::unfold(offers)?;
        offers.amend(|unfolding| unfolding.completes = true);
        if offers.suffice() {
            return Ok(());
        }
    }
    if needless::form_is_open(situation)? || is_saving_as(situation) {
        offers.unaimed(Purpose::Act, "its form is open", Vec::new());
        return Ok(());
    }
    if select::is_choosing(situation) {
        return select::run_action(offers);
    }
    if target.name.is_none()
        && target.ordinal.is_some()
        && target.noun.as_deref().is_some_and(record::names_entries)
    {
        return record::nth_entry(offers);
    }
    if !situation.screen.is_desktop() {
        tooltip::follow(offers)?;
        in_the_selection(offers);
        the_page_s_own_menu(offers);
        beside_a_button(offers);
    }
    for query in record::queries(situation, Want::Press) {
        let mut found = situation.find(&query)?;
        found.retain(|found| {
            !record::is_only_a_hit(situation) || is_beside_its_record(situation, found.element)
        });
        beside_the_last_edit(situation, &mut found);
        // A guess here is worth less than the place that the task names.
        if !found.first().is_some_and(|best| shares_a_word(target, best.element))
            && !offers.suffice()
            && !situation.screen.is_desktop()
        {
            explore::visit_place(offers)?;
        }
        for found in best(found) {
            if offers.suffice() || tooltip::allows(offers, found) {
                offer(offers, found);
            }
        }
        if offers.suffice() {
            return Ok(());
        }
    }
    if situation.has_tried(Purpose::Act) {
        return Ok(());
    }
    by_sort(offers)?;
    if let (false, Some(name), Some(noun), None) =
        (offers.suffice(), &target.name, &target.noun, &target.record)
    {
        // The noun may be half of the name, as in "the right arrow".
        let whole = Target { name: Some(format!("{name} {noun}")), ..target.clone() };
        trusted(&situation.find(&Query::new(Want::Press, whole))?, Risk::Commits)
            .into_iter()
            .for_each(|found| offer(offers, found));
    }
    if !offers.suffice()
        && [&target.noun, &target.place]
            .into_iter()
            .flatten()
            .any(|words| mentions(words, "action|actions|dropdown|drop down"))
    {
        select::run_action(offers)?;
    }
    // "Press login" after filling in a form may be said of whatever its button is called.
    let sends =
        target.name.as_deref().is_some_and(|name| mentions(name, "submit|login|log in|sign in|save|search"));
    if sends
        && !offers.suffice()
        && situation.earlier_intents().next().is_some_and(|earlier| earlier.verb == Verb::Set)
    {
        by_usual_names(offers)?;
    }
    explore::explore(offers)
}

/// Of controls that look the same, the one at the field just filled in is meant.
fn beside_the_last_edit<'a>(situation: &Situation<'a>, found: &mut [Found<'a>]) {
    let follows_a_value =
        situation.earlier_intents().next().is_some_and(|last| matches!(last.verb, Verb::Set | Verb::Search));
    let field =
        situation.steps.iter().rev().take(2).find_map(|step| step.edited().and(situation.again(step)));
    let (Some(best), Some(field)) = (found.first_mut(), field.filter(|_| follows_a_value)) else { return };
    let is_its_like = |other: &&Element| {
        !other.kind.is_input() && other.text == best.element.text && other.icon == best.element.icon
    };
    let is_at_the_field =
        |other: &&Element| other.bounds.level_with(field.bounds) && other.bounds.gap(field.bounds) < 30.0;
    best.element =
        situation.screen.elements.iter().filter(is_its_like).find(is_at_the_field).unwrap_or(best.element);
}

fn is_beside_its_record(situation: &Situation, control: &Element) -> bool {
    let anchors = situation
        .intent()
        .target
        .record
        .as_deref()
        .map(|name| ground::record::mentions(situation.screen, name));
    anchors.is_some_and(|anchors| {
        matches!(
            ground::record::tie(situation.screen, &anchors, control),
            Some(Tie::Own | Tie::Row | Tie::Card)
        )
    })
}

fn shares_a_word(target: &Target, element: &Element) -> bool {
    let own = stems(&element.text);
    let is_like = |stem: &String| {
        own.iter().any(|own| own.starts_with(stem.as_str()) || stem.starts_with(own.as_str()))
    };
    target.name.as_deref().is_none_or(|name| stems(name).iter().any(is_like))
}

/// "Add user" is not the link Users, though that may be the way to it.
fn lacks_the_deed(name: &str, element: &Element) -> bool {
    let caption = format!("{} {}", element.text, element.icon.join(" "));
    let is_the_deed = |verb: &&str| name.contains(' ') && lexicon::same_deed(name, verb);
    let words = match ["add", "delete", "edit"].into_iter().find(is_the_deed) {
        Some("add") => lexicon::CREATE,
        Some("delete") => lexicon::DELETE,
        Some(_) => lexicon::EDIT,
        None => return false,
    };
    let thing = stems(name.split_once(' ').map_or("", |(_, thing)| thing));
    let only_names_the_thing =
        !element.text.is_empty() && stems(&element.text).iter().all(|stem| thing.contains(stem));
    only_names_the_thing && !mentions(&caption, words) && element.kind != Kind::Button
}

/// The menu of any one of the ticked rows acts on them all.
fn in_the_selection(offers: &mut Offers) {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let intent = situation.intent();
    let is_meant = intent.target.every
        || mentions(&intent.said, "selection|any of|one of|any row|selected rows|ticked rows");
    let mut ticked = screen.of_kind(Kind::Checkbox).filter(|toggle| toggle.state.checked);
    let Some(toggle) = ticked.nth(1).filter(|_| is_meant && situation.own_steps().is_empty()) else { return };
    let mut row = screen.elements.iter().filter(|cell| cell.row == toggle.row);
    let aim = match intent.verb {
        Verb::RightClick => row.find(|cell| cell.kind == Kind::Text),
        _ if mentions(&intent.said, "menu") || mentions(&intent.said, lexicon::MORE) => {
            row.find(|cell| door::is_a_menu(cell))
        }
        _ => None,
    };
    aim.into_iter().for_each(|aim| offer(offers, settled(aim)));
}

/// "The arrow next to Save" is the other half of a split button.
fn beside_a_button(offers: &mut Offers) {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let (intent, target) = (situation.intent(), &situation.intent().target);
    let is_meant = mentions(&intent.said, "next to|beside|right of")
        && target.name.as_deref().is_some_and(|name| mentions(name, "arrow|caret|chevron|triangle"));
    let neighbour = target
        .record
        .as_deref()
        .or(target.place.as_deref())
        .filter(|_| is_meant && situation.own_steps().is_empty());
    let mut buttons =
        screen.elements.iter().filter(|it| neighbour.is_some_and(|name| same_name(&it.text, name)));
    let half = buttons
        .next()
        .filter(|_| buttons.next().is_none())
        .and_then(|button| screen.right_of(button).filter(|it| it.bounds.gap(button.bounds) < 200.0));
    if let Some(half) = half.filter(|it| it.text.chars().count() < 3 && !it.kind.is_input()) {
        offers.click(Purpose::Act, settled(half)).risk = Risk::None;
    }
}

/// "…" has no letters to match by.
fn the_page_s_own_menu(offers: &mut Offers) {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let target = &situation.intent().target;
    let by_its_dots = |name: &str| {
        mentions(name, "dot|dots|ellipsis|kebab") || name.contains("...") || name.contains(['…', '⋯', '⋮'])
    };
    if target.name.as_deref().is_some_and(by_its_dots) && !situation.has_tried(Purpose::Act) {
        let menus: Vec<&Element> = screen.elements.iter().filter(|it| door::is_a_menu(it)).collect();
        let menu = match target.record.as_deref().filter(|_| !situation.is_at_its_record()) {
            Some(record) => explore::overflow_menu(situation, record),
            None => menus
                .first()
                .filter(|_| menus.len() < 3 && target.ordinal.is_none())
                .map(|menu| (*menu, menu.bounds)),
        };
        if let Some((menu, bounds)) = menu {
            offers.click_at(Purpose::Act, settled(menu), bounds).risk = Risk::None;
        }
    }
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
    // Plain words are seldom a control, so likeness of meaning alone is no ground to click them.
    let is_a_guess =
        element.kind == Kind::Text && !shares_a_word(&intent.target, element) && found.trust < 0.6;
    // In a menu that has just opened, the deed has been said already.
    let is_fresh = offers.situation.last_action().is_some_and(|step| !step.navigated)
        && offers.situation.history().fresh.contains(&element.id);
    let is_mere_prose = element.kind == Kind::Text
        && element.words.len() > 4
        && verify::stores(name)
        && element.span_of(name).is_none();
    if is_a_guess
        || is_mere_prose
        || lacks_the_deed(name, element) && !is_fresh && !offers.situation.screen.is_desktop()
    {
        found.trust *= 0.3;
    }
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

pub fn submit(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    if field::repeat_the_password(offers) {
        return Ok(());
    }
    let pressable = |element: &&Element| matches!(element.kind, Kind::Button | Kind::Icon | Kind::Link);
    let controls: Vec<&Element> = situation.screen.elements.iter().filter(pressable).collect();
    if let Some(button) = own_button(situation) {
        let found = situation.judge(&Query::named(Want::Press, button.name()), button)?;
        send(offers, found);
    }
    if let Some(name) = target.name.as_ref().filter(|_| !offers.suffice()) {
        let query =
            Query::new(Want::Press, Target { name: Some(name.clone()), record: None, ..target.clone() });
        let buttons: Vec<&Element> = situation.screen.of_kind(Kind::Button).collect();
        // A flat button can pass for words, and a link of the same name may stand in the page's head.
        let mut below: Vec<&Element> = below_the_last_edit(situation).collect();
        below.retain(|words| words.kind.is_text() && same_name(&words.text, name) && !words.state.heading);
        let is_on_a_button = buttons.iter().any(|button| mentions(button.name(), &fold(name)));
        let (likelier, other) = if is_on_a_button { (&buttons, &below) } else { (&below, &buttons) };
        for among in [likelier, other, &controls] {
            if !offers.suffice() {
                best(situation.find_among(&query, among)?).for_each(|found| send(offers, found));
            }
        }
    }
    if offers.suffice() || situation.has_tried(Purpose::Act) {
        return Ok(());
    }
    // With no form in hand, "archive it" is a control to be found like any other.
    let has_edited = situation.steps.iter().any(|step| {
        step.edited().is_some_and(|it| !field::searches(&step.screen, it))
            && step.action().is_some_and(|it| !situation.plan.intents[it.intent].logs_in())
    });
    if !has_edited
        && situation.is_in_words()
        && !situation.intent().logs_in()
        && target.name.as_deref().is_some_and(|name| !verify::stores(name))
    {
        return click(offers);
    }
    by_usual_names(offers)?;
    if !offers.suffice() {
        explore::look_further(offers)?;
    }
    if !offers.suffice() && !target.quoted {
        let declines =
            |button: &Element| mentions(button.name(), "cancel|back|close|delete|remove|reset|clear|discard");
        let mut buttons = after_the_form(situation);
        buttons.retain(|button| button.kind == Kind::Button && !declines(button));
        if let [only] = buttons[..] {
            let query = Query::new(Want::Press, Target { noun: Some("button".into()), ..Target::default() });
            send(offers, situation.judge(&query, only)?);
        }
    }
    Ok(())
}

/// A form's title and the page's head may bear the name too, so the first button after the last edit is the one.
fn own_button<'a>(situation: &Situation<'a>) -> Option<&'a Element> {
    let (intent, edit) = (situation.intent(), last_edit(situation)?);
    let name = intent.target.name.as_deref().filter(|_| !situation.has_tried(Purpose::Act))?;
    let is_called = |button: &Element| match intent.logs_in() && !intent.target.quoted {
        true => lexicon::LOG_IN.split('|').any(|name| same_name(&button.text, name)),
        false => same_name(&button.text, name),
    };
    let is_plain = intent.target == Target { quoted: intent.target.quoted, ..Target::named(name) };
    let mut buttons = situation.screen.of_kind(Kind::Button).filter(|_| is_plain);
    buttons.find(|button| button.bounds.bottom > edit.bounds.top && is_called(button))
}

fn last_edit<'a>(situation: &Situation<'a>) -> Option<&'a Element> {
    situation.steps.iter().rfind(|step| step.edited().is_some()).and_then(|step| situation.again(step))
}

fn below_the_last_edit<'a>(situation: &Situation<'a>) -> impl Iterator<Item = &'a Element> {
    let edit = last_edit(situation);
    situation
        .screen
        .elements
        .iter()
        .filter(move |element| edit.is_some_and(|edit| element.bounds.bottom > edit.bounds.top))
}

/// The buttons from the last edit down, and the icons, which may be in a bar above it.
fn after_the_form<'a>(situation: &Situation<'a>) -> Vec<&'a Element> {
    let last_edit = last_edit(situation);
    let follows = |element: &&Element| match element.kind {
        Kind::Button => last_edit.is_none_or(|edit| element.bounds.bottom > edit.bounds.top),
        kind => kind == Kind::Icon,
    };
    situation.screen.elements.iter().filter(follows).collect()
}

/// "Save it" does not say what the button is called, so the usual names are tried on the form's own buttons.
fn by_usual_names(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    let own = after_the_form(situation);
    let opener = situation
        .earlier_intents()
        .find(|intent| intent.verb == Verb::Click)
        .and_then(|intent| intent.target.name.as_deref());
    let searching = target.name.as_deref().is_some_and(|said| mentions(said, "search"));
    let apt = |name: &&str| {
        *name != "search" || target.name.as_deref().is_none_or(|said| mentions(said, "search|submit"))
    };
    for name in SENDING.into_iter().filter(apt).chain(opener).filter(|_| !target.quoted) {
        // A magnifier in a form is a field's ornament.
        let bears = |element: &&Element| {
            mentions(element.name(), name) && (name != "search" || element.kind == Kind::Button || searching)
        };
        let bearers: Vec<&Element> = own.iter().copied().filter(bears).collect();
        if let Some(found) =
            trusted(&situation.find_among(&Query::named(Want::Press, name), &bearers)?, Risk::Commits)
        {
            send(offers, found);
            break;
        }
    }
    Ok(())
}

pub fn send(offers: &mut Offers, found: Found) {
    offers.click(Purpose::Act, found).risk = Risk::Commits;
}
