//! Reading a result that has no label.

use crate::domain::words::{mentions, number, shape, stems};
use crate::domain::{Action, Element, Fact, Purpose, Result, Verb, Word};
use crate::skill::Situation;
use crate::skill::offer::{Offers, settled};

const RESULT: &str = "result|answer|output|outcome|gives|give|get|shows|comes out|comes to|displays|display";

fn wants_a_result(situation: &Situation) -> bool {
    let intent = situation.intent();
    matches!(intent.verb, Verb::Read { .. } | Verb::Note)
        && intent.target.record.is_none()
        && mentions(&intent.said, RESULT)
}

/// What was noted earlier can be told when its window has gone.
pub fn recall_or_read(offers: &mut Offers) -> Result<bool> {
    let situation = offers.situation;
    let intent = situation.intent();
    let noted = situation
        .ledger
        .facts
        .iter()
        .rfind(|fact| intent.target.name.as_deref().is_none_or(|name| stems(name) == stems(&fact.key)));
    let gone = |fact: &&Fact| situation.steps[fact.step - 1].screen.window() != situation.screen.window();
    if let (Verb::Read { .. }, None, Some(fact)) = (&intent.verb, &intent.target.record, noted.filter(gone)) {
        offers.met(format!("recall \"{}\"", fact.value)).fact = Some(fact.clone());
    } else {
        read(offers)?;
    }
    Ok(offers.suffice())
}

/// The one number that the last action brought up, apart from the echo of what was typed.
fn read(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let taken = situation.steps.iter().filter_map(|step| step.action());
    let typed: Vec<String> = taken
        .flat_map(|it| &it.actions)
        .filter_map(Action::typed)
        .map(|text| shape(&text.to_string()))
        .collect();
    let is_an_echo = |line: &Element| {
        typed.iter().any(|text| strsim::normalized_levenshtein(text, &shape(&line.text)) > 0.7)
    };
    let value = |word: &Word| word.text.trim_start_matches('=').to_owned();
    let fresh = situation.fresh();
    let is_a_scrap = |line: &Element| {
        fresh
            .iter()
            .any(|whole| whole.text.len() > line.text.len() && line.bounds.share_inside(whole.bounds) > 0.5)
    };
    let lines = fresh.iter().filter(|line| !is_an_echo(line) && !is_a_scrap(line));
    let last_numbers =
        lines.filter_map(|line| Some((*line, line.words.last().filter(|it| number(&value(it)).is_some())?)));
    let mut numbers: Vec<(&Element, &Word)> = last_numbers.collect();
    numbers.dedup_by_key(|(_, word)| value(word));
    if let ([(line, word)], true) = (&numbers[..], wants_a_result(situation)) {
        let key = situation.intent().target.name.clone().unwrap_or("result".into());
        let candidate =
            offers.aimed(Purpose::Act, &format!("read \"{}\" from", value(word)), settled(line), Vec::new());
        candidate.trust = line.confidence;
        candidate.fact = Some(situation.fact(key, value(word), word.bounds));
    }
    Ok(())
}
