//! Clauses that lack what their act needs. Some mean something else, some nothing, and the rest are unclear.

use super::clause::{Act, Clause, Role};
use super::reading::Reading;
use super::source::Source;
use super::words::Word;
use super::{remarks, values};
use crate::domain::lexicon::names_a_change;
use crate::domain::words::mentions;
use crate::domain::{Intent, Plan, Target, Text, Value, Verb};

/// `reading` is of the clause at `index`.
pub fn file(reading: Reading, clauses: &[Clause], index: usize, plan: &mut Plan) {
    let (Reading { clause, words, source }, said) = (reading, reading.said());
    let meant = || {
        let going = setting_of_the_scene(clause, words, source)
            .map(|place| Intent { said: reading.said(), ..going_to(place) });
        going
            .or_else(|| name_to_save_under(reading, plan.intents.last()))
            .or_else(|| filter_added(reading))
            .or_else(|| place_spoken_of(reading))
    };
    match meant() {
        _ if clause.act.governs() => plan.unclear.push(said),
        _ if is_an_aside(clause, words) || remarks::forecasts(&said) => plan.background.push(said),
        Some(intent) => plan.intents.push(intent),
        None if only_links_up(clause, words) || heads_the_route(clauses, index, words) => {
            plan.background.push(said)
        }
        None => plan.unclear.push(said),
    }
}

/// Brackets hold hints, and never an order that a task depends on.
pub fn is_an_aside(clause: &Clause, words: &[Word]) -> bool {
    words[..=clause.words.start].iter().rfind(|word| word.is_any("( )")).is_some_and(|mark| mark.is_any("("))
}

/// "In the order list," before an order only says where it is to be done.
fn setting_of_the_scene(clause: &Clause, words: &[Word], source: &Source) -> Option<String> {
    let own = words[clause.words.clone()].split(|word| word.is_any("(")).next()?;
    let [opening, rest @ .., last] = own else { return None };
    let before_a_comma = words[clause.words.end - 1..].iter().take(3).any(|word| word.is_any(", ("));
    let said = source.prose(opening.start..last.end());
    let place = said.split_once(' ')?.1.trim_start_matches("the ").trim_end_matches(',');
    (opening.is_any("in under on within inside") && before_a_comma && rest.len() < 5)
        .then(|| place.to_owned())
}

fn going_to(place: String) -> Intent {
    match place.strip_prefix("folder ").or(place.strip_suffix(" folder")) {
        Some(folder) => Intent::new(Verb::Open, Target::of_record(folder.trim_matches('"'))),
        None => Intent::new(Verb::Find, Target { place: Some(place), ..Target::default() }),
    }
}

/// "Add a filter on Owner" chooses Owner in the list of filters.
fn filter_added(reading: Reading) -> Option<Intent> {
    let said = reading.said();
    let (opening, field) =
        [" filter on ", " filter for ", " filter by "].iter().find_map(|link| said.split_once(link))?;
    let choosing = values::setting(
        Target::named("add filter"),
        Value::Given(Text::plain(field.trim_start_matches("the "))),
    );
    (mentions(opening, "add") && field.split(' ').count() < 4)
        .then(|| Intent { said: said.clone(), ..choosing })
}

/// "Go back to the list of boats" leads to Boats, and "open the rota" to the one that was named before.
fn place_spoken_of(reading: Reading) -> Option<Intent> {
    let said = reading.said();
    let earlier = &reading.words[..reading.clause.words.start];
    let intent = match said.to_lowercase().split(' ').collect::<Vec<_>>()[..] {
        ["go" | "return", .., "list", "of", things] => Intent::new(Verb::Click, Target::named(things)),
        ["open", "the", sort] => {
            let name = earlier.windows(3).rfind(|run| run[0].is_any("the") && run[2].is_any(sort))?[1];
            Intent::new(Verb::Open, Target::of_record(reading.source.prose(name.start..name.end())))
        }
        _ => return None,
    };
    Some(Intent { said, ..intent })
}

/// After Save As, whatever is said to be "as" a quotation is the file's name.
fn name_to_save_under(reading: Reading, last: Option<&Intent>) -> Option<Intent> {
    let mut pairs = reading.words[reading.clause.words.clone()].windows(2);
    let name = pairs.find(|pair| pair[0].is_any("as") && pair[1].quoted)?[1].inside();
    let naming = values::setting(Target::named("name"), Value::Given(reading.source.text(name)));
    last?.target.name_mentions("save as").then(|| Intent { said: reading.said(), ..naming })
}

/// Words that the tagger could not place, and that hold no name, no value and no verb of change, only lead from one
/// order to the next: "further down", "with these details".
fn only_links_up(clause: &Clause, words: &[Word]) -> bool {
    let own = &words[clause.words.clone()];
    let is_data = |(at, word): (usize, &Word)| {
        word.quoted
            || word.is_opaque()
            || word.text.contains(char::is_numeric)
            || at > 0 && word.text.starts_with(char::is_uppercase)
    };
    let is_a_deed =
        |word: &Word| names_a_change(word.text) && !word.is_any("enter put write make should must set");
    // Typing a value takes its suggestion.
    let is_done_anyway = clause.holds("suggestion suggestions", words);
    let is_a_tail = own.len() < 6 && own[0].is_any("against for on of with to from in");
    let is_about_the_answer = own.len() < 6 && own[0].is_any("just only");
    (clause.is_doubtful || is_a_tail || is_about_the_answer || is_done_anyway)
        && own.len() < 9
        && !own.iter().enumerate().any(is_data)
        && !own.iter().any(is_a_deed)
        && clause.parts.iter().all(|part| !matches!(part.role, Role::Value | Role::Record))
}

/// What stands before a colon is the aim of the orders that follow it.
fn heads_the_route(clauses: &[Clause], index: usize, words: &[Word]) -> bool {
    let clause = &clauses[index];
    let has_data = words[clause.words.clone()]
        .iter()
        .any(|word| word.quoted || word.is_opaque() || word.text.contains(char::is_numeric));
    let rest = &words[clause.words.end..];
    let after_its_aside = match rest.first() {
        Some(mark) if mark.is_any("(") => rest.iter().skip_while(|word| !word.is_any(")")).nth(1),
        next => next,
    };
    clause.act != Act::Keep
        && !clause.has(Role::Value)
        && !has_data
        && clauses[..index].iter().all(|earlier| !earlier.act.is_order() || earlier.act == Act::Login)
        && after_its_aside.is_some_and(|next| next.is_any(":"))
        && clauses[index + 1..].iter().filter(|later| later.act.is_order()).count() > 1
}
