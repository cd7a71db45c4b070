//! What an application's new words say of an action: that it worked, was refused, or awaits an answer.

use crate::domain::words::mentions;
use crate::domain::{Colour, Element, Kind, Word};

const SUCCESS: &str = "success|successful|successfully|saved|updated|added|created|deleted|removed|sent|submitted|changed|\
    thank you|thanks|welcome|completed|confirmed|booked|posted|published|marked|recorded|received|applied|\
    gespeichert|erfolgreich|gelöscht|erstellt|gesendet|enregistré|enregistrée|enregistrées|succès|supprimé|créé|créée|\
    envoyé|guardado|guardados|éxito|eliminado|creado|enviado|salvato|successo|sucesso|salvo|opgeslagen|verwijderd";
const REFUSAL: &str = "error|errors|invalid|incorrect|failed|denied|refused|rejected|declined|forbidden|wrong|sorry|unable|\
    is required|are required|cannot|can't|could not|couldn't|must|not valid|not allowed|not available|not been|not saved|\
    not found|no longer|already exists|already taken|already in use|please correct|please enter|please select|\
    please fill|try again|expired|too long|too short|does not match|do not match|fehler|ungültig|fehlgeschlagen|\
    erforderlich|nicht gespeichert|erreur|invalide|obligatoire|impossible|échec|inválido|obligatorio|errore|erro|\
    obrigatório|fout|ongeldig|verplicht|mislukt";
const UNFINISHED: &str = "are you sure|do you really|do you want to|please confirm|confirm your|please review|review your|\
    check your|not yet|almost|nearly|one more step|last step";
/// These tell of a record's past, and stand on its page whatever was just done.
const BYLINES: &str = "ago|added by|created by|updated by|posted by|last updated|last changed|last saved";
/// In heights.
const BANNER: f32 = 20.0;
const AGREEMENT: &str = "yes|confirm|proceed";

/// Texts that could be a message: a table's cells and the controls are not.
pub fn sentences<'a>(fresh: &[&'a Element]) -> impl Iterator<Item = &'a Element> {
    fresh.iter().copied().filter(|element| match element.kind {
        Kind::Text => element.column.is_none() || element.words.len() > 3,
        // A coloured notice can pass for a link, which has no full stop.
        Kind::Link => {
            element.column.is_none()
                && element.words.len() > 1
                && element.text.ends_with(['.', '!'])
                && !element.text.ends_with("..")
        }
        // With no witness, a notice in its box can pass for a field.
        Kind::Field => !element.state.exact && element.label.is_none() && element.words.len() > 3,
        // No button is as wide as a banner, or ends in a full stop.
        Kind::Button | Kind::Tab | Kind::Select => {
            let is_a_sentence = element.words.len() > 2 && element.text.ends_with(['.', '!']);
            is_a_sentence
                || element.words.len() > 1 && element.bounds.width() > BANNER * element.bounds.height()
        }
        _ => false,
    })
}

pub fn refuses(words: &str) -> bool {
    let denies_success = SUCCESS.split('|').any(|done| mentions(words, &format!("not {done}")));
    let opens_with_not =
        words.split_once(':').is_some_and(|(head, _)| head.starts_with("Not ") && head.len() < 20);
    let nothing_was =
        mentions(words, "no|nothing") && mentions(words, "so no|so nothing|nothing was|nothing has been");
    (mentions(words, REFUSAL) || denies_success || opens_with_not || nothing_was)
        && !mentions(words, "be undone|be reversed|no errors")
}

pub fn refusal<'a>(fresh: &[&'a Element]) -> Option<&'a Element> {
    let in_red = |text: &&Element| {
        let worded = text.words.iter().filter(|word| word.text.contains(char::is_alphabetic));
        text.colour == Some(Colour::Red) && worded.count() > 2 && !mentions(&text.text, SUCCESS)
    };
    // Coloured text can pass for a link, and some forms link each error to its field.
    let red_links = fresh.iter().copied().filter(|link| link.kind == Kind::Link && in_red(link));
    // The longest is the likeliest to give the cause.
    let worded = sentences(fresh)
        .chain(red_links)
        .filter(|text| {
            refuses(&text.text)
                && (text.words.len() > 1 || text.colour == Some(Colour::Red) || fresh.len() < 4)
        })
        .max_by_key(|text| text.text.len());
    worded.or_else(|| sentences(fresh).find(in_red))
}

/// A form that is only half filled in may show hints such as "is required", so here it takes more than those.
pub fn plain_refusal<'a>(fresh: &[&'a Element]) -> Option<&'a Element> {
    refusal(fresh).filter(|text| fresh.len() < 12 && mentions(&text.text, "error|failed|denied|refused|rejected|sorry|not allowed|not saved|could not|couldn't|too large"))
}

pub fn success<'a>(fresh: &[&'a Element]) -> Option<&'a Element> {
    let reports = |text: &&Element| {
        mentions(&text.text, SUCCESS)
            && !mentions(&text.text, "will be|to be|not|until|before|no|nothing|none|0|wasn't|weren't")
            && !mentions(&text.text, BYLINES)
            && !is_a_greeting(text)
    };
    let found = sentences(fresh)
        .filter(reports)
        .filter(|text| !refuses(&text.text) && !text.text.ends_with(['?', ':']));
    found.min_by_key(|text| !is_announcement(text))
}

/// "Welcome, Ada" heads every page of some applications.
fn is_a_greeting(text: &Element) -> bool {
    text.words.first().is_some_and(|first| first.text.eq_ignore_ascii_case("welcome,"))
        && text.words.len() < 4
        && text.bounds.top < 100.0
}

/// A heading such as "Last updated" has a word of success too, but does not say it in a sentence or in green.
pub fn is_announcement(success: &Element) -> bool {
    success.colour == Some(Colour::Green)
        || mentions(&success.text, "success|successful|successfully|was|were|been|thank|thanks")
}

/// "Step 2 of 3" says that more is to come, whatever praise stands beside it.
pub fn step_under_way<'a>(fresh: &[&'a Element]) -> Option<&'a Element> {
    sentences(fresh).find(|text| {
        let counts = |run: &[Word]| {
            mentions(&run[0].text, "step") && run[1].text.parse::<u8>().is_ok() && run[2].text == "of"
        };
        text.words.windows(3).any(counts) && !mentions(&text.text, "done|complete|completed|finished")
    })
}

pub fn asks_if_sure(text: &Element) -> bool {
    mentions(&text.text, "are you sure|do you really|please confirm")
}

/// A question or a last step that stands between the action and its outcome.
pub fn pending_question<'a>(fresh: &[&'a Element]) -> Option<&'a Element> {
    let buttons = || fresh.iter().copied().filter(|element| element.kind == Kind::Button);
    let asks = |text: &&Element| {
        mentions(&text.text, UNFINISHED)
            || text.text.ends_with('?') && buttons().count() > 0 && fresh.len() < 15
    };
    sentences(fresh).find(asks).or_else(|| buttons().find(|button| mentions(&button.text, AGREEMENT)))
}
