//! The way by which a part of a task was done, as steps that take another run's values.

use serde_json::{Value as Json, json};

use super::anchor::Anchor;
use super::episode::Route;
use super::generalise::{Generaliser, opens_a_record};
use super::template::{Sort, Template, fill, literal, slot_mark};
use crate::domain::words::mentions;
use crate::domain::{Author, Intent, Plan, Progress, Purpose, Secrets, Step, Target, Text, Value, Verb};
use crate::task;

/// Which record such words pick depends on the data of the day.
const COMPARING: &str = "oldest|newest|latest|earliest|largest|biggest|smallest|highest|lowest|cheapest|dearest|longest|\
    shortest|best|worst|most|least|fewest|whichever|if|than|today|tomorrow|yesterday";
/// Fewer words may show on a page by chance.
const SHORTEST_PROSE: usize = 4;

impl Route {
    /// `steps` are those of the part, and the last of them met its goal.
    pub fn of(words: &str, plan: &Plan, steps: &[&Step], evidence: &[String]) -> Option<Self> {
        let (met, before) = steps.split_last()?;
        let taken = intents_behind(plan, before);
        let mut used = strings_used(words, taken.iter().map(|(intent, _)| intent), Some(met));
        let rows =
            taken.iter().filter(|(intent, _)| intent.target.record.is_some()).filter_map(|(_, step)| *step);
        used.extend(rows.flat_map(names_in_the_row));
        let (template, values) = Template::of(words, &used);
        let typed = taken.iter().filter(|(intent, _)| matches!(intent.verb, Verb::Set | Verb::Type));
        let prose: Vec<String> = (typed.filter_map(|(intent, _)| Some(intent.given()?.to_string())))
            .filter(|text| text.split_whitespace().count() >= SHORTEST_PROSE)
            .collect();
        let spelt = template.values_in(words)?;
        let mut generaliser = Generaliser::new(&template, &values);
        let intents: Vec<Intent> =
            taken.into_iter().map(|(intent, step)| generaliser.intent(intent, step)).collect();
        let fact = met.action()?.fact.as_ref();
        let last_way = intents.iter().rfind(|intent| !matches!(intent.verb, Verb::Scroll { .. }));
        let inside_a_record = last_way.is_some_and(opens_a_record);
        let answer = fact
            .filter(|fact| fact.step == met.number)
            .and_then(|fact| Anchor::of(fact, &met.screen, &values, &spelt, inside_a_record));
        let lasting =
            |quote: &String| !literal(quote).contains(char::is_numeric) && !values.show_in(&literal(quote));
        // What was written may stand in one line with the record's own text, which the next record will not have.
        let lasting_part = |quote: &String| {
            let written = prose.iter().map(|text| text.trim()).filter(|text| quote.contains(text));
            [quote.as_str()].into_iter().chain(written).map(|it| values.slotted(it)).find(lasting)
        };
        let evidence = evidence.iter().filter(|_| fact.is_none()).filter_map(lasting_part).collect();
        let replayable = generaliser.replayable
            && fact.is_some() == answer.is_some()
            && (answer.is_some() || !intents.is_empty());
        let steps = task::to_steps(&intents).as_array()?.clone();
        let all_used = uses_all(spelt.len(), &json!([steps, answer]));
        let replayable = replayable && all_used && !mentions(&literal(&template.text), COMPARING);
        Some(Self {
            words: template,
            steps,
            said: Vec::new(),
            replayable,
            stated: false,
            borrowed: false,
            evidence,
            answer,
        })
    }

    /// For a part whose intents were all met with no goal after them.
    pub fn stated(words: &str, intents: &[&Intent]) -> Option<Self> {
        // A route that was given up for another left nothing behind but its log-in.
        let author = intents.last()?.author;
        let (given_up, kept) =
            intents.split_at(intents.iter().rposition(|it| it.author != author).map_or(0, |last| last + 1));
        let log_in = given_up.iter().filter(|intent| intent.logs_in() && !kept.iter().any(|it| it.logs_in()));
        let mut intents: Vec<Intent> = log_in.chain(kept).map(|intent| (*intent).clone()).collect();
        let (template, values) = Template::of(words, &strings_used(words, intents.iter(), None));
        intents.iter_mut().flat_map(Intent::texts_mut).for_each(|text| *text = values.slotted(text));
        let steps = task::to_steps(&intents).as_array()?.clone();
        let replayable = uses_all(template.sorts().len(), &json!(steps));
        let (said, borrowed) =
            (intents.into_iter().map(|intent| intent.said).collect(), author == Author::Memory);
        Some(Self {
            words: template,
            steps,
            said,
            replayable,
            stated: true,
            borrowed,
            evidence: Vec::new(),
            answer: None,
        })
    }

    /// None where a step cannot be read, as when it needs a secret that this run lacks.
    pub fn intents(&self, values: &[String], secrets: &Secrets) -> Option<Vec<Intent>> {
        let intent = |(index, step): (usize, &Json)| {
            let mut intent =
                task::intent_of(step, &secrets.names()).ok().filter(|intent| intent.verb != Verb::Goal)?;
            let in_an_address = matches!(intent.verb, Verb::Visit { .. });
            let spell = |value: &str| match in_an_address {
                true => url::form_urlencoded::byte_serialize(value.as_bytes())
                    .collect::<String>()
                    .replace('+', "%20"),
                false => value.to_owned(),
            };
            intent.texts_mut().into_iter().for_each(|text| *text = fill(text, values, spell));
            let said = self
                .said
                .get(index)
                .map_or_else(|| task::line(&intent), |said| fill(said, values, str::to_owned));
            Some(Intent { said, author: Author::Memory, ..intent })
        };
        self.steps.iter().enumerate().map(intent).collect()
    }
}

/// The full names beside a step's target, any of which the task may have picked the row by.
fn names_in_the_row(step: &Step) -> impl Iterator<Item = String> {
    let row = step.aimed_at().map(|aimed| aimed.row);
    let cells = step.screen.elements.iter().filter(move |cell| Some(cell.row) == row && cell.kind.is_text());
    cells
        .filter(|cell| cell.words.len() > 1 && Sort::of(&cell.text) == Some(Sort::Proper))
        .map(|cell| cell.text.clone())
}

/// A value that no step uses would be passed over in silence.
fn uses_all(slots: usize, steps: &Json) -> bool {
    let used = steps.to_string();
    (1..=slots).all(|slot| used.contains(&slot_mark(slot)) || used.contains(&format!("‹{slot}l›")))
}

/// The intents that were met, each with its first step on its target. Of one that was not, only the way that it went.
fn intents_behind<'a>(plan: &Plan, steps: &[&'a Step]) -> Vec<(Intent, Option<&'a Step>)> {
    let mut intents = Vec::new();
    for own in
        steps.chunk_by(|one, next| one.action().map(|it| it.intent) == next.action().map(|it| it.intent))
    {
        let Some(intent) = own[0].action().map(|taken| &plan.intents[taken.intent]) else { continue };
        if intent.progress == Progress::Met {
            let touches = |step: &&&Step| step.purpose().is_some_and(Purpose::touches_the_target);
            intents.push((intent.clone(), own.iter().find(touches).copied()));
            continue;
        }
        let went = own.iter().filter(|step| step.took_effect() && step.navigated);
        intents.extend(went.filter_map(|step| {
            let (name, record) =
                (step.aimed_at().map(|it| it.name().to_owned()), intent.target.record.clone());
            let derived = match step.action()?.purpose {
                Purpose::Retreat => return None,
                Purpose::Search => Intent {
                    value: record.map(|it| Value::Given(Text::plain(it))),
                    ..Intent::new(Verb::Search, Target::default())
                },
                Purpose::OpenRecord => {
                    Intent::new(Verb::Open, Target { record: record.or(name), ..Target::default() })
                }
                _ => Intent::new(Verb::Click, Target::named(name?)),
            };
            Some((derived, Some(*step)))
        }));
    }
    intents.retain(|(intent, _)| !matches!(intent.verb, Verb::Goal | Verb::Read { .. }));
    intents
}

/// What the intents typed or sought, and the task's proper names that they used in any other way or that
/// stood beside the answer in the `last` step.
pub fn strings_used<'a>(
    words: &str,
    intents: impl Iterator<Item = &'a Intent>,
    last: Option<&Step>,
) -> Vec<String> {
    let (mut used, mut all) = (Vec::new(), String::new());
    for intent in intents {
        used.extend(intent.target.record.clone());
        if let Some(Value::Given(text)) = &intent.value {
            used.extend(Some(text.to_string()).filter(|_| !text.has_secret()));
        }
        if matches!(intent.verb, Verb::Visit { .. } | Verb::Type)
            || intent.author != Author::Task && intent.value.is_none()
        {
            // A name may go on in small letters: "Night porter".
            let is_named = |name: &String| {
                name.starts_with(char::is_uppercase)
                    && words.split(". ").any(|it| it.contains(&format!(" {name}")))
            };
            used.extend(intent.target.name.clone().filter(is_named));
            all.extend(intent.clone().texts_mut().into_iter().map(|text| text.to_lowercase() + "\n"));
        }
    }
    let answered = last.filter(|last| last.action().is_some_and(|taken| taken.fact.is_some()));
    all.extend(
        answered.iter().flat_map(|last| &last.screen.elements).map(|shown| shown.text.to_lowercase() + "\n"),
    );
    let is_proper = |word: &&str| word.starts_with(char::is_uppercase) || word.contains(char::is_numeric);
    for sentence in words.split(". ") {
        let later: Vec<&str> = sentence.split_whitespace().skip(1).collect();
        let runs = later.split(|word| !is_proper(word)).map(|run| run.join(" "));
        let names = runs.map(|run| {
            run.trim_end_matches("'s").trim_matches(|mark: char| !mark.is_alphanumeric()).to_owned()
        });
        used.extend(names.filter(|name| name.len() > 2 && all.contains(&name.to_lowercase())));
    }
    used.extend(
        words
            .split('"')
            .skip(1)
            .step_by(2)
            .filter(|quote| all.contains(&quote.to_lowercase()))
            .map(str::to_owned),
    );
    used
}
