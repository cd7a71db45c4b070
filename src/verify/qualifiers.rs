//! Whether a column that was read whole is what the task asked for.

use crate::domain::words::{mentions, stems};
use crate::domain::{Element, Intent, Plan, Step, Verb};

/// These ask for a list, and say nothing of which rows belong in it.
const ASKING: &str = "list|lists|listed|give|tell|show|shows|shown|read|get|collect|return|report|name|write|down|out|what|which|\
    all|every|each|one|whole|full|complete|entire|me|us|i|we|you|our|their|its|it|them|this|these|that|there|here|\
    is|are|was|be|has|have|do|can|could|would|want|need|like|know|see|find|please|then|and|with|whose|who|from|at|across|\
    over|under|table|column|row|rows|entry|entries|record|records|item|items|value|values|page|pages|screen|result|results";

/// "The names of all the sloops" are not those of all the boats.
pub fn read_too_many(plan: &Plan, steps: &[Step]) -> Option<String> {
    let reads_a_list = |intent: &Intent| {
        matches!(intent.verb, Verb::Read { .. }) && intent.target.every && plan.parts[intent.part].is_in_words
    };
    plan.intents.iter().enumerate().filter(|(_, intent)| reads_a_list(intent)).find_map(|(id, intent)| {
        let reads = |step: &&Step| step.action().is_some_and(|it| it.intent == id && it.fact.is_some());
        let readings: Vec<&Step> = steps.iter().filter(reads).collect();
        let word = unmet(intent, &plan.intents[..id], &readings)?;
        Some(format!(
            "\"{}\" was answered with every row, but not all of them show \"{word}\". Add a step that narrows the list",
            intent.said
        ))
    })
}

fn unmet<'a>(intent: &'a Intent, earlier: &[Intent], readings: &[&Step]) -> Option<&'a str> {
    let rows: Vec<Vec<String>> = readings.iter().flat_map(|step| rows_read(step)).collect();
    let elements = readings.iter().flat_map(|step| &step.screen.elements);
    let headings = elements.flat_map(|it| it.column.iter().chain(it.state.heading.then_some(&it.text)));
    let topic: Vec<String> = headings.flat_map(|words| stems(words)).collect();
    let route: Vec<String> = earlier.iter().flat_map(|it| stems(&it.said)).collect();
    let column = stems(intent.target.name.as_deref().or(intent.target.noun.as_deref())?);
    let words = intent.said.split(|mark: char| !mark.is_alphanumeric());
    let telling: Vec<(&str, String)> = (words.filter(|word| !word.is_empty() && !mentions(word, ASKING)))
        .filter_map(|word| Some((word, stems(word).pop()?)))
        .filter(|(_, stem)| stems(&intent.said).contains(stem) && !column.contains(stem))
        .collect();
    let narrows = |stem: &String| match rows.iter().filter(|row| row.contains(stem)).count() {
        // A word by itself may be another one for what is listed.
        0 => telling.len() > 1 && !route.contains(stem),
        bearers => bearers < rows.len(),
    };
    let unmet = telling.iter().find(|(_, stem)| !rows.is_empty() && !topic.contains(stem) && narrows(stem));
    unmet.map(|(word, _)| *word)
}

/// The stems in each row's cells, where the headings that make them cells were in sight.
fn rows_read(step: &Step) -> Vec<Vec<String>> {
    let Some(fact) = step.action().and_then(|taken| taken.fact.as_ref()) else { return Vec::new() };
    let cells = || step.screen.elements.iter().filter(|it| it.column.is_some());
    let row_of =
        |read: &Element| cells().filter(|it| it.row == read.row).flat_map(|it| stems(it.value())).collect();
    cells().filter(|cell| cell.bounds.share_inside(fact.bounds) > 0.9).map(row_of).collect()
}
