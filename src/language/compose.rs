//! Turns clauses into intents, in order, and files those that order nothing.

use super::acts::{Around, for_each_record};
use super::clause::{Act, Clause};
use super::leftovers::{self, is_an_aside};
use super::reading::Reading;
use super::records::Records;
use super::source::Source;
use super::words::Word;
use super::{held, newcomer, referents, remarks, route, values};
use crate::domain::words::mentions;
use crate::domain::{Intent, Plan, Target, Text, Value, Verb};

pub fn compose(clauses: &[Clause], words: &[Word], source: &Source, mut records: Records, plan: &mut Plan) {
    let (mut lists, first) = (values::Lists::default(), plan.intents.len());
    for (index, clause) in clauses.iter().enumerate() {
        let reading = Reading { clause, words, source };
        if let Some(chord) = held::shortcut(&reading.said()).filter(|_| is_an_aside(clause, words))
            && clauses[..index].last().is_none_or(|before| before.act != Act::Keep)
            && let Some(opener) = opener_in_this_sentence(&mut plan.intents[first..])
        {
            *opener =
                Intent { said: opener.said.clone(), ..Intent::new(Verb::Press(chord), Target::default()) };
            continue;
        }
        if clause.act == Act::Keep {
            plan.constraints.push(reading.said());
            continue;
        }
        let named = records.named_by(reading, &clauses[..index], clauses.get(index + 1));
        let figure = remarks::stated_figure(&clauses[..index], words, source);
        let around = Around {
            last: plan.intents.last(),
            next: clauses.get(index + 1),
            latest: records.latest(),
            figure: figure.clone(),
        };
        match (clause.act, for_each_record(reading, &named, &around)) {
            (Act::Info, _) if plan.background.contains(&reading.said()) => {}
            (Act::Info, _) => plan.background.push(reading.said()),
            (_, None) => leftovers::file(reading, clauses, index, plan),
            (_, Some(intents)) => {
                lists.add(reading, plan.intents.len()..plan.intents.len() + intents.len());
                for mut intent in intents {
                    if !plan.intents.iter().any(|earlier| earlier.verb == Verb::Note) {
                        refer_to_record(&mut intent, records.latest(), figure.as_deref());
                    }
                    if picks_an_item(&intent, reading) {
                        intent.holding = held::modifiers(clause, words);
                    }
                    records.open_by_short_form(&mut intent, reading);
                    records.learn_from(&intent);
                    plan.intents.push(Intent { said: reading.said(), optional: clause.optional, ..intent });
                }
            }
        }
    }
    lists.share_targets(&mut plan.intents);
    referents::resolve(plan, first);
    newcomer::name(clauses, words, source, plan, first);
    let whole = 0..words.last().map_or(0, Word::end);
    route::arrange(plan, first, &source.prose(whole), source.written());
    remarks::doubt_what_hides_an_order(plan);
    let reads = plan.intents.iter().filter(|intent| matches!(intent.verb, Verb::Read { .. })).count();
    if reads > 1 {
        name_answers(&mut plan.intents);
    }
}

/// Whether it is a click that keys may be held for.
fn picks_an_item(intent: &Intent, reading: Reading) -> bool {
    let target = &intent.target;
    matches!(intent.verb, Verb::Click | Verb::DoubleClick)
        && (target.record.is_some() || target.quoted || target.noun.is_some() || reading.says("click"))
}

/// The click that a shortcut stands for. Values for its dialog may have been given since.
fn opener_in_this_sentence(intents: &mut [Intent]) -> Option<&mut Intent> {
    let last = intents.iter_mut().rfind(|intent| intent.verb != Verb::Set)?;
    matches!(last.verb, Verb::Click | Verb::Submit)
        .then_some(last)
        .filter(|it| it.target.record.is_none() || it.verb == Verb::Submit)
}

/// With nothing noted, "that number" is the record named earlier. "That member's number" is a field of it.
fn refer_to_record(intent: &mut Intent, latest: Option<String>, figure: Option<&str>) {
    if let (Some(Value::Noted(words)), Some(record)) = (&intent.value, latest)
        && (words.is_empty() || mentions(words, "that|this"))
    {
        match figure {
            _ if !words.contains(['\'', '’']) => intent.value = Some(Value::Given(Text::plain(record))),
            Some(figure) => {
                (intent.value, intent.target.record) = (Some(Value::Given(Text::plain(figure))), Some(record))
            }
            None => {}
        }
    }
}

/// Gives each of several answers a field of its own.
fn name_answers(intents: &mut [Intent]) {
    let mut taken: Vec<String> = Vec::new();
    for Intent { verb, target, .. } in intents {
        if let Verb::Read { field } = verb {
            let name =
                field.take().or(target.name.clone()).or(target.noun.clone()).unwrap_or("answer".to_owned());
            let mut names =
                std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} {number}")));
            *field = names.find(|name| !taken.contains(name));
            taken.extend(field.clone());
        }
    }
}
