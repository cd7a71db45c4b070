//! Getting to the folder that holds a file.

use super::caption::{self, Caption};
use super::{captioned, title};
use crate::domain::words::{fold, mentions, same_name};
use crate::domain::{Action, Button, Chord, Effect, Element, Expect, Key, Modifier, Purpose, Result, Verb};
use crate::skill::offer::{Offers, settled};

/// The background may say where a file is: "the Drafts folder holds plan.odt".
pub fn enter_the_one_spoken_of(offers: &mut Offers) -> bool {
    let situation = offers.situation;
    let Some(record) = situation.intent().target.record.as_deref() else { return false };
    let remarks = || situation.plan.background.iter().filter(|remark| remark.contains(record));
    let steps_on = |name: String| {
        situation.steps.iter().filter(move |step| step.action().is_some_and(|it| it.summary.contains(&name)))
    };
    let entered = |name: &str| {
        let title = title(situation.screen);
        title.split(['/', '\\', '—']).flat_map(|part| part.split(" - ")).any(|part| same_name(part, name))
            || steps_on(name.into()).any(|step| !matches!(step.effect, Some(Effect::Missing(_))))
    };
    let holds_it = |item: &Caption| {
        let name = fold(&item.text).replace(|mark: char| !mark.is_alphanumeric(), " ");
        let phrases = format!("folder {name}|{name} folder|directory {name}|{name} directory");
        !same_name(&item.text, record)
            && !entered(&item.text)
            && remarks().any(|remark| mentions(remark, &phrases))
    };
    let Some(folder) = caption::all(situation.screen).into_iter().find(holds_it) else { return false };
    // Where the folder stays shut, a file of the same name outside it must not be taken instead.
    if steps_on(folder.text.clone()).next().is_some() {
        return true;
    }
    folder.offer(offers, Purpose::Unfold, "double-click", vec![folder.click(Button::Left, 2, &[])]);
    offers.suffice()
}

/// A program that lists no files opens one through its dialog, in the folder that the task speaks of.
pub fn through_the_file_dialog(offers: &mut Offers) -> Result<()> {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let intent = situation.intent();
    let Some(file) =
        intent.target.record.as_deref().filter(|name| intent.verb == Verb::Open && is_a_file(name))
    else {
        return Ok(());
    };
    let lists_files = caption::all(screen).iter().filter(|item| is_a_file(&item.text)).count() > 1;
    let is_its_folder = |place: &&Element| {
        let remarks = situation.plan.background.iter().filter(|remark| remark.contains(file));
        let said = format!("in {0}|from {0}|under {0}|{0} folder", fold(&place.text));
        place.kind.is_text()
            && place.text.len() > 2
            && remarks.chain([&intent.said]).any(|words| mentions(words, &said))
    };
    if !screen.is_dialog() && !lists_files && !situation.has_tried(Purpose::Unfold) {
        let chord = Chord { holding: vec![Modifier::PRIMARY], key: Key::Character('o') };
        offers.unaimed(Purpose::Unfold, "ask for the file dialog", vec![Action::Press { chord }]);
    } else if let Some(folder) =
        screen.elements.iter().filter(is_its_folder).min_by_key(|it| it.bounds.left as i32)
        && screen.is_dialog()
        && !situation.steps_to(Purpose::Visit).any(|step| step.screen.is_dialog())
    {
        offers.click(Purpose::Visit, settled(folder)).expect = Expect::Nothing;
    }
    Ok(())
}

pub fn is_a_file(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, end)| (1..=8).contains(&end.len()))
}

/// In "open a.txt from Documents", the folder stands in a side bar.
pub fn go_to_the_one_named(offers: &mut Offers) {
    let situation = offers.situation;
    let Some(place) = situation.intent().target.place.as_deref().filter(|_| situation.own_steps().is_empty())
    else {
        return;
    };
    let folder = place.trim_end_matches(" folder").trim_end_matches(" directory");
    let title = title(situation.screen);
    let mut texts: Vec<&Element> = situation.screen.elements.iter().filter(|it| it.kind.is_text()).collect();
    texts.sort_by(|one, other| one.bounds.left.total_cmp(&other.bounds.left));
    if let Some(door) = captioned(&texts, folder).filter(|_| !same_name(title, folder)) {
        offers.click(Purpose::Visit, settled(door)).expect = Expect::Nothing;
    }
}
