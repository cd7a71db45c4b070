//! Typing where a program has put the caret: in a document, or in the one field of a dialog.

use crate::domain::words::{mentions, spells_out};
use crate::domain::{
    Action, Chord, Element, Expect, Intent, Key, Kind, Modifier, Point, Purpose, Rect, Result, Risk, Side,
    Text, Verb, lexicon,
};
use crate::ground::{Query, Want};
use crate::skill::compare::sole;
use crate::skill::offer::{Offers, settled, trusted};
use crate::skill::{Situation, field};

const TYPING: &str = "type|typing|write|enter|put|add|append|insert|key in|input|overwrite|call|called|name|named|\
    rename|replace|change";
/// These name no field: they are words for the document, or for what goes into it.
const DOCUMENT: &str =
    "editor|document|text|line|lines|page|file|note|body|end|window|formula|expression|sum";

pub fn types(intent: &Intent) -> bool {
    intent.verb == Verb::Type || intent.verb == Verb::Set && mentions(&intent.said, TYPING)
}

fn is_a_line(situation: &Situation, field: &Element) -> bool {
    field.bounds.height() < 56.0 * situation.frame.scale
}

pub fn enter(offers: &mut Offers) -> Result<bool> {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let intent = situation.intent();
    let wants_it_all = matches!(intent.verb, Verb::Check | Verb::Click)
        && intent.target.name.is_none()
        && intent.value.is_none()
        && mentions(&intent.said, "select everything|select all|select the whole|highlight everything");
    if wants_it_all && !screen.elements.iter().any(|element| element.kind.is_toggle()) {
        offers.unaimed(Purpose::Act, "select all", vec![field::select_all(situation)]).expect =
            Expect::Nothing;
        return Ok(true);
    }
    let (Some(text), Verb::Set | Verb::Type) = (situation.value(), &intent.verb) else { return Ok(false) };
    if let Some(first) = situation
        .own_steps()
        .iter()
        .find(|step| step.edited().is_some() || step.action().is_some_and(|it| it.risk == Risk::Edits))
    {
        let at_the_caret = first.aimed_at().is_none();
        if at_the_caret {
            check_what_was_typed(offers, &text);
        }
        return Ok(at_the_caret);
    }
    let fields: Vec<&Element> = screen.of_kind(Kind::Field).collect();
    let lines: Vec<&Element> = fields.iter().copied().filter(|field| is_a_line(situation, field)).collect();
    let named = match &intent.target.name {
        Some(_) => trusted(&situation.find(&Query::new(Want::Enter, intent.target.clone()))?, Risk::Edits),
        None => None,
    };
    let is_the_program = |name: &str| {
        situation.frame.active_window().is_some_and(|window| spells_out(&window.program.name, name))
    };
    let in_the_document =
        intent.target.name.as_deref().is_none_or(|name| mentions(name, DOCUMENT) || is_the_program(name));
    let renaming = situation.previous_intent().is_some_and(|last| {
        mentions(&last.said, "rename")
            || matches!(last.verb, Verb::Press(Chord { key: Key::Function(2), .. }))
    });
    match lines[..] {
        _ if offers_a_new_name(situation) => at_the_caret(offers, Vec::new(), &text),
        _ if named.is_some_and(|named| is_a_line(situation, named.element)) => {}
        _ if !types(intent) && intent.target.name.is_none() => {}
        [only] if screen.is_dialog() && types(intent) && intent.verb == Verb::Set => {
            field::enter(offers, settled(only), &text)
        }
        _ if screen.is_dialog() && !fields.is_empty() && intent.verb == Verb::Set => {}
        _ if renaming => at_the_caret(offers, vec![field::select_all(situation)], &text),
        _ if let Some(line) = line_to_extend(situation) => {
            let keys = vec![Action::click(line.centre()), Action::to_the_end_of_the_line()];
            at_the_caret(offers, keys, &text);
        }
        _ if in_the_document && types(intent) => {
            let at_the_end = intent.target.side == Some(Side::Bottom)
                && !mentions(&intent.said, "in the line|box|field")
                || mentions(&intent.said, "append|the end|after the last|new line");
            let mut keys = Vec::from_iter(page_under_the_tab(situation).map(Action::click));
            keys.extend(at_the_end.then(Action::to_the_end_of_the_text));
            keys.extend(
                mentions(&intent.said, "new line|new last line|own line|line of its own")
                    .then(|| Action::press(Key::Enter)),
            );
            at_the_caret(offers, keys, &text);
        }
        _ => {}
    }
    Ok(offers.suffice())
}

/// A list that has just made an entry shows a name for it, selected and ready to be typed over.
fn offers_a_new_name(situation: &Situation) -> bool {
    let names = situation
        .intent()
        .target
        .name
        .as_deref()
        .is_none_or(|name| mentions(name, "name|named|call|called|title"));
    let made_one = situation.last_action().is_some_and(|step| {
        let adds = step.aimed_at().is_some_and(|it| lexicon::same_deed(it.name(), "add"));
        adds && step.screen.window() == situation.screen.window()
    });
    let is_selected = |text: &&Element| text.kind.is_text() && text.colour.is_some() && text.words.len() < 4;
    names && made_one && situation.own_steps().is_empty() && situation.fresh().iter().any(is_selected)
}

/// A tab keeps the keyboard when it is clicked. Gives a spot in the first large, blank space under it.
fn page_under_the_tab(situation: &Situation) -> Option<Point> {
    const ROOM: u32 = 60;
    let tab = situation.last_action()?.aimed_at().filter(|it| it.kind == Kind::Tab)?.bounds;
    let (image, x) = (&situation.frame.image, tab.centre().x as u32);
    let is_blank = |top: &u32| {
        let mut spots =
            (0..ROOM).flat_map(|down| [x.saturating_sub(ROOM), x, x + ROOM].map(|x| (x, top + down)));
        spots.all(|(across, down)| image.get_pixel_checked(across, down) == image.get_pixel_checked(x, *top))
    };
    let top = (tab.bottom as u32..(situation.screen.bounds.bottom as u32).saturating_sub(ROOM))
        .step_by(4)
        .find(is_blank)?;
    Some(Point::new(x as f32, (top + ROOM / 2) as f32))
}

/// The one line of a document that "at the end of the Total line" or "after Total" speaks of.
fn line_to_extend(situation: &Situation) -> Option<Rect> {
    let intent = situation.intent();
    let words = intent.target.name.as_ref().or(intent.target.place.as_ref())?.trim_end_matches(" line");
    let lines = situation
        .screen
        .elements
        .iter()
        .filter(|line| !line.kind.is_toggle() && line.span_of(words).is_some());
    let is_meant = mentions(&intent.said, "end of|after|behind") && !mentions(words, DOCUMENT);
    sole(lines).filter(|_| is_meant).map(|line| line.bounds_of(words))
}

fn at_the_caret(offers: &mut Offers, mut actions: Vec<Action>, text: &Text) {
    let at = offers.situation.screen.bounds;
    actions.push(Action::Type { text: text.clone() });
    let candidate = offers.unaimed(Purpose::Act, format!("type \"{text}\""), actions);
    (candidate.risk, candidate.expect) = (Risk::Edits, Expect::Reads { at, value: text.clone() });
}

/// The pixels did not bear the text out. Selected, it is given exactly by the witness, and is never typed twice.
fn check_what_was_typed(offers: &mut Offers, text: &Text) {
    let situation = offers.situation;
    match situation.steps_to(Purpose::Adjust).next() {
        None if !text.has_secret() => {
            let back = Action::Press { chord: Chord { holding: vec![Modifier::Shift], key: Key::Left } };
            let letters = text.to_string().chars().count();
            offers.unaimed(Purpose::Adjust, "select what was typed", vec![back; letters]).expect =
                Expect::Reads { at: situation.screen.bounds, value: text.clone() };
        }
        Some(check) if check.took_effect() && situation.steps_to(Purpose::Act).count() == 1 => {
            let candidate =
                offers.unaimed(Purpose::Act, "put the caret back", vec![Action::press(Key::Right)]);
            candidate.expect = Expect::Nothing;
        }
        _ => {}
    }
}

/// The same for a field, which may hold more than it shows.
pub fn check_by_selecting(offers: &mut Offers, field: &Element, text: &Text) {
    let actions = vec![Action::click(field::start_of(field)), field::select_all(offers.situation)];
    let candidate = offers.aimed(Purpose::Act, "read back", settled(field), actions);
    (candidate.risk, candidate.expect) =
        (Risk::Edits, Expect::Reads { at: field.bounds, value: text.clone() });
}
