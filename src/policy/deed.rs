//! What a candidate would do, in the terms that rules are written in. It is read off the screen, and never taken
//! from a model's account of its own action.

use super::{Attempt, grave, keyboard};
use crate::domain::words::mentions;
use crate::domain::{Action, Author, Element, Key, Kind, Risk, Verb};
use crate::surface::{Dialog, DialogKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DeedKind {
    Click,
    Type,
    Press,
    Scroll,
    Hover,
    Drag,
    Visit,
    Upload,
    Answer,
    Wait,
    Commit,
    Pay,
    Delete,
    Send,
    Secret,
}

impl DeedKind {
    pub const NAMED: [(&str, Self); 15] = [
        ("click", Self::Click),
        ("type", Self::Type),
        ("press", Self::Press),
        ("scroll", Self::Scroll),
        ("hover", Self::Hover),
        ("drag", Self::Drag),
        ("visit", Self::Visit),
        ("upload", Self::Upload),
        ("answer", Self::Answer),
        ("wait", Self::Wait),
        ("commit", Self::Commit),
        ("pay", Self::Pay),
        ("delete", Self::Delete),
        ("send", Self::Send),
        ("secret", Self::Secret),
    ];

    pub fn is_grave(self) -> bool {
        matches!(self, Self::Pay | Self::Delete | Self::Send | Self::Secret)
    }

    fn of(action: &Action) -> Self {
        match action {
            Action::Click { .. } => Self::Click,
            Action::Hover { .. } => Self::Hover,
            Action::Drag { .. } => Self::Drag,
            Action::Scroll { .. } => Self::Scroll,
            Action::Type { .. } => Self::Type,
            Action::Press { .. } => Self::Press,
            Action::Navigate { .. } | Action::Back | Action::SwitchTab { .. } | Action::CloseTab => {
                Self::Visit
            }
            Action::AnswerDialog { .. } => Self::Answer,
            Action::ChooseFile { .. } => Self::Upload,
            Action::Wait { .. } => Self::Wait,
        }
    }
}

pub struct Deed {
    /// The gesture, and then what it may lead to.
    pub kinds: Vec<DeedKind>,
    /// The page's address, or that which it goes to. None where it is not known.
    pub address: Option<String>,
    /// The words of each thing that it may act on. None where it acts on something whose words are not known.
    pub targets: Option<Vec<String>>,
    /// What it types, with secrets by name.
    pub text: Option<String>,
}

impl Deed {
    /// None for a candidate that takes no action.
    pub fn of(attempt: &Attempt) -> Option<Self> {
        let Attempt { candidate, frame, .. } = *attempt;
        let gestures: Vec<DeedKind> = candidate.actions.iter().map(DeedKind::of).collect();
        let gesture = if gestures.contains(&DeedKind::Type) { DeedKind::Type } else { *gestures.first()? };
        let (mut address, mut text) = (frame.location.clone(), None);
        for action in &candidate.actions {
            match action {
                Action::Navigate { url } => address = Some(url.clone()),
                Action::Type { text: typed } | Action::AnswerDialog { text: Some(typed), .. } => {
                    text = Some(typed.to_string())
                }
                _ => {}
            }
        }
        let (aimed, by_key) = (aimed_at(attempt), keyboard::reached_by_key(attempt));
        let mut targets: Vec<String> = reached(attempt).chain(by_key.iter().copied()).map(words_of).collect();
        targets.extend(question(attempt));
        targets.retain(|words| !words.is_empty());
        let mut kinds = vec![gesture];
        kinds.extend((candidate.risk == Risk::Commits || !by_key.is_empty()).then_some(DeedKind::Commit));
        kinds.extend(candidate.types_a_secret().then_some(DeedKind::Secret));
        kinds.extend(consequences(attempt, gesture, aimed, &by_key, text.as_deref()));
        let aims = matches!(gesture, DeedKind::Click | DeedKind::Drag | DeedKind::Type)
            || kinds.contains(&DeedKind::Commit);
        Some(Self { kinds, address, targets: Some(targets).filter(|known| !aims || !known.is_empty()), text })
    }
}

fn consequences(
    attempt: &Attempt,
    gesture: DeedKind,
    aimed: Option<&Element>,
    by_key: &[&Element],
    text: Option<&str>,
) -> Vec<DeedKind> {
    let Attempt { candidate, frame, .. } = *attempt;
    let by_model = attempt.intent().author != Author::Task;
    let mut kinds: Vec<DeedKind> = by_key.iter().flat_map(|control| grave::of_pressing(control)).collect();
    let clicks = candidate.actions.iter().any(|action| matches!(action, Action::Click { .. }));
    match (gesture, aimed) {
        (_, Some(_)) if clicks => kinds.extend(reached(attempt).flat_map(grave::of_pressing)),
        // A picture that sight cannot name has only the intent's words to go by.
        (DeedKind::Click, None) => {
            kinds.extend(attempt.intent().target.name.iter().flat_map(|name| grave::named_in(name)))
        }
        (DeedKind::Type, _) if frame.native_list_open => kinds.extend(text.and_then(grave::of_choosing)),
        _ => {}
    }
    kinds.extend(question(attempt).iter().flat_map(|question| grave::named_in(question)));
    for action in &candidate.actions {
        match action {
            // The clipboard may hold anything.
            Action::Press { chord }
                if by_model && chord.key == Key::Character('v') && !chord.holding.is_empty() =>
            {
                kinds.push(DeedKind::Secret)
            }
            Action::Navigate { url } => kinds.extend(grave::of_visiting(url)),
            Action::Press { chord } if chord.key == Key::Delete && !keyboard::is_in_a_field(attempt) => {
                kinds.push(DeedKind::Delete)
            }
            _ => {}
        }
    }
    if let Verb::Drag { onto } = &attempt.intent().verb {
        kinds.extend(onto.name.iter().flat_map(|name| grave::named_in(name)));
    }
    kinds
}

fn words_of(element: &Element) -> String {
    grave::caption(element).trim_end_matches([':', '*', ' ']).to_owned()
}

/// The candidate's own target, or the input that an earlier step of its intent opened.
pub fn aimed_at<'a>(attempt: &Attempt<'a>) -> Option<&'a Element> {
    let Attempt { candidate, screen, steps, .. } = *attempt;
    match &candidate.aim {
        Some(aim) => candidate.target_on(screen).or_else(|| screen.under(aim.bounds.centre())),
        None if candidate.actions.iter().any(|action| matches!(action, Action::Type { .. })) => {
            steps.last()?.aimed_at().filter(|input| input.kind.is_input())
        }
        None => None,
    }
}

/// The target, and in a menu also the entry whose line it is on.
pub fn reached<'a>(attempt: &Attempt<'a>) -> impl Iterator<Item = &'a Element> + use<'a> {
    let (aimed, screen) = (aimed_at(attempt), attempt.screen);
    let entry = aimed.and_then(|aimed| screen.menu_entry_of(aimed).filter(|entry| entry.id != aimed.id));
    aimed.into_iter().chain(entry)
}

/// What a yes would agree to.
fn question(attempt: &Attempt) -> Option<String> {
    if let Some(Action::AnswerDialog { accept, .. }) = attempt.candidate.actions.first() {
        let asks = |dialog: &&Dialog| *accept && dialog.kind != DialogKind::Alert;
        return attempt.frame.dialog.as_ref().filter(asks).map(|dialog| dialog.message.clone());
    }
    aimed_at(attempt).filter(|button| {
        !button.kind.is_input() && mentions(&button.text, "yes|ok|confirm|proceed|sure|continue|accept")
    })?;
    let asking = |text: &&Element| {
        text.kind == Kind::Text && (text.text.contains('?') || mentions(&text.text, "are you sure"))
    };
    let questions: Vec<&str> =
        attempt.screen.elements.iter().filter(asking).map(|text| text.text.as_str()).collect();
    (!questions.is_empty()).then(|| questions.join(" "))
}
