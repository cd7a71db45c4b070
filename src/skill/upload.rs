//! Giving a file to a page. The gate lets only the user's own files through.

use std::path::{Path, PathBuf};

use super::offer::{Offers, best, settled};
use super::{Situation, explore};
use crate::domain::words::mentions;
use crate::domain::{Action, Element, Expect, Kind, Purpose, Result, Risk, Target, Verb};
use crate::ground::{Query, Want};
use crate::verify::Found;

const CHOOSERS: &str = "choose file|choose files|select file|select files|add file|add files|browse";

pub fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The user's file that the intent's value names.
pub fn file_given<'a>(situation: &Situation<'a>) -> Option<&'a PathBuf> {
    let value = situation.value()?.to_string();
    // Where an unquoted path ends is a guess.
    let opens_with = |file: &Path| value.starts_with(&format!("{} ", file.display()));
    situation
        .files
        .iter()
        .find(|file| !value.is_empty() && file.ends_with(value.trim_start_matches("./")) || opens_with(file))
}

pub fn opens_a_chooser(element: &Element) -> bool {
    is_a_chooser(element) || !element.kind.is_input() && mentions(element.name(), "upload|attach")
}

/// A file control is often drawn as a field, with its caption where the value would be.
fn is_a_chooser(element: &Element) -> bool {
    !element.state.exact && mentions(&element.text, CHOOSERS)
}

pub fn open(offers: &mut Offers, found: Found) {
    offers.click(Purpose::OpenInput, found);
}

/// Presses the button that opens the file chooser.
pub fn upload(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    if situation.has_tried(Purpose::OpenInput) {
        return Ok(());
    }
    let mut buttons: Vec<&Element> =
        situation.screen.elements.iter().filter(|it| opens_a_chooser(it)).collect();
    // Beside a Browse button, Upload sends the form.
    if buttons.iter().any(|button| is_a_chooser(button)) {
        buttons.retain(|button| is_a_chooser(button));
    } else {
        // A place to drop files on is only words in a frame.
        let has_a_control = buttons.iter().any(|button| button.kind != Kind::Text);
        buttons
            .retain(|it| it.kind != Kind::Text || !has_a_control && it.words.len() < 9 && !it.state.heading);
    }
    match buttons[..] {
        [] => {}
        [only] => open(offers, settled(only)),
        [first, ..] => {
            let target = Target {
                place: situation.intent().target.name.clone(),
                ..Target::named(if is_a_chooser(first) { &first.text } else { first.name() })
            };
            best(situation.find_among(&Query::new(Want::Press, target), &buttons)?)
                .for_each(|found| open(offers, found));
        }
    }
    explore::explore(offers)
}

/// Answers an open file chooser: with the file that the intent or the task names, or with the only one.
pub fn choose(offers: &mut Offers) {
    let situation = offers.situation;
    let (intent, files) = (situation.intent(), situation.files);
    let words = situation.task_words();
    let named: Vec<&PathBuf> = files.iter().filter(|file| words.contains(&file_name(file))).collect();
    let (purpose, path) = match (situation.value().filter(|_| intent.verb == Verb::Set), &named[..], files) {
        (Some(_), ..) if let Some(file) = file_given(situation) => (Purpose::Act, file.clone()),
        (Some(value), ..)
            if situation.has_tried(Purpose::OpenInput) || value.to_string().contains(['/', '\\']) =>
        {
            (Purpose::Act, value.to_string().into())
        }
        (_, &[file], _) | (_, _, [file]) => (Purpose::Adjust, file.clone()),
        _ => return,
    };
    let candidate = offers.unaimed(
        purpose,
        format!("upload \"{}\"", file_name(&path)),
        vec![Action::ChooseFile { path }],
    );
    (candidate.risk, candidate.expect) = (Risk::Edits, Expect::Nothing);
}
