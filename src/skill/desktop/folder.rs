//! Getting to the folder that holds a file.

use super::caption::{self, Caption};
use super::{captioned, title};
use crate::domain::words::{same_name, spells_out};
use crate::domain::{Action, Button, Chord, Effect, Element, Expect, Key, Modifier, Purpose, Result, Verb};
use crate::skill::offer::{Offers, settled};

/// The background may say where a file is: "the Drafts folder holds plan.odt".
pub fn enter_the_one_spoken_of(offers: &mut Offers) -> bool {
    let situation = offers.situation;
    let Some(record) = situation.intent().target.record.as_deref() else { return false };
    let remarks = || situation.plan.background.iter().filter(|remark| remark.contains(record));
    let steps_on = |name: String| {
        situation
            .steps
            .iter()
            .filter(move |step| step.action().is_some_and(|it| is_about(&it.summary, &name)))
    };
    let entered = |name: &str| {
        let title = title(situation.screen);
        title.split(['/', '\\', '—']).flat_map(|part| part.split(" - ")).any(|part| same_name(part, name))
            || steps_on(name.into()).any(|step| !matches!(step.effect, Some(Effect::Missing(_))))
    };
    let holds_it = |item: &Caption| {
        let name = &item.text;
        let phrases =
            ["folder", "directory"].map(|sort| [format!("{sort} {name}"), format!("{name} {sort}")]);
        !same_name(&item.text, record)
            && !entered(&item.text)
            && name.contains(char::is_alphanumeric)
            && remarks().any(|remark| phrases.iter().flatten().any(|phrase| spells_out(remark, phrase)))
    };
    let Some(folder) = caption::all(situation.screen).into_iter().find(holds_it) else { return false };
    // Where the folder stays shut, a file of the same name outside it must not be taken instead.
    if steps_on(folder.text.clone()).next().is_some() {
        return true;
    }
    folder.offer(offers, Purpose::Unfold, "double-click", vec![folder.click(Button::Left, 2, &[])]);
    offers.suffice()
}

/// Whether a step's summary quotes this very name, alone or in a path.
fn is_about(summary: &str, name: &str) -> bool {
    let quoted = summary.split('"').skip(1).step_by(2);
    quoted.flat_map(|path| path.split(['/', '\\'])).any(|part| same_name(part, name))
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
        let name = &place.text;
        let said =
            [format!("in {name}"), format!("from {name}"), format!("under {name}"), format!("{name} folder")];
        // A label such as "Folder:", or a path, is no folder to click.
        let is_a_name = name.starts_with(char::is_alphanumeric) && name.ends_with(char::is_alphanumeric);
        place.kind.is_text()
            && name.len() > 2
            && is_a_name
            && remarks.chain([&intent.said]).any(|words| said.iter().any(|phrase| spells_out(words, phrase)))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_step_on_its_whole_name_counts_for_a_folder() {
        assert!(is_about("double-click \"Tax returns\"", "Tax\nreturns"));
        assert!(is_about("type \"/srv/Drafts\"", "Drafts"));
        assert!(
            !is_about("double-click \"Old Drafts\"", "Drafts") && !is_about("click text \"Home\"", "text")
        );
    }
}
