//! Fitting a task's values to a form as a whole. A value whose own words find no input may still be the one left for it.

use super::compare::has_any_of;
use super::offer::{Offers, settled};
use super::{Situation, caption, field, input, scroll};
use crate::domain::words::{bare, mentions, stems};
use crate::domain::{Element, Intent, Kind, Purpose, Result, Target, Text, Value, Verb, lexicon};
use crate::ground::sort_of;
use crate::verify::Found;

/// How sharply a better fit wins.
const SHARPNESS: f32 = 9.0;
/// A fit as good as having no input at all, on a form that has room to spare and on one that has none.
const NO_FIT: [f32; 2] = [0.5, 0.15];
const IN_ORDER: f32 = 0.2;
const BALANCINGS: usize = 30;

pub fn by_elimination(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let (screen, target) = (situation.screen, &situation.intent().target);
    if target.quoted
        || target.every
        || target.ordinal.is_some()
        || !situation.is_at_its_record()
        || situation.intent().logs_in()
    {
        return Ok(());
    }
    let fills = |intent: &&Intent| intent.verb.fills();
    let run = situation.plan.intents[situation.id..].iter().take_while(fills);
    let values: Vec<&Intent> = run.filter(|intent| intent.verb == Verb::Set).collect();
    let filled = situation.history().filled;
    let is_open = |input: &&Element| {
        matches!(input.kind, Kind::Field | Kind::Select)
            && !input.state.disabled
            && !filled.contains(&input.id)
            && !situation.plan.constraints.iter().any(|rule| has_any_of(rule, input.name()))
            && !field::searches(screen, input)
    };
    let inputs: Vec<&Element> = screen.elements.iter().filter(is_open).collect();
    // Only with the form's end in view is it known what else there is.
    let has_ended = inputs
        .last()
        .is_some_and(|last| screen.of_kind(Kind::Button).any(|it| it.bounds.bottom > last.bounds.top));
    let has_strayed = situation
        .own_steps()
        .iter()
        .filter(|step| step.navigated && step.purpose().is_some_and(Purpose::searches))
        .count()
        > 1;
    if !has_ended || has_strayed || scroll::has_passed_inputs(situation) {
        return Ok(());
    }
    let no_fit = NO_FIT[usize::from(inputs.len() <= values.len())];
    let rows = values.iter().map(|intent| fits(situation, intent, &inputs)).collect::<Result<Vec<_>>>()?;
    // A value that plainly belongs before its turn shows that the task does not follow the form.
    let keeps_its_turn = |(nth, row): (usize, &Vec<f32>)| {
        let best = (0..row.len()).max_by(|&one, &other| row[one].total_cmp(&row[other]));
        best.is_none_or(|best| best >= nth || row[best] < NO_FIT[0])
    };
    let is_in_order = inputs.len() <= values.len() + 1 && rows.iter().enumerate().all(keeps_its_turn);
    let mut weights = Vec::new();
    for (nth, mut row) in rows.into_iter().enumerate() {
        row.iter_mut().skip(nth).take(usize::from(is_in_order)).for_each(|fit| *fit += IN_ORDER);
        weights.push(row.into_iter().map(|fit| (SHARPNESS * (fit - no_fit)).exp()).collect());
    }
    let chances = first_row_balanced(&weights);
    if let Some((element, trust)) =
        inputs.into_iter().zip(chances).max_by(|one, other| one.1.total_cmp(&other.1))
    {
        input::offer(offers, Found { element, score: trust, trust: 0.8 * trust }, value);
    }
    Ok(())
}

/// A value with no name is fitted together with those that follow, since by itself it might take another's field.
pub fn in_turn(offers: &mut Offers, value: &Text) -> Result<()> {
    match offers.situation.next_intent() {
        Some(next) if next.verb == Verb::Set && !offers.situation.has_tried(Purpose::Act) => {
            by_elimination(offers, value)
        }
        _ => Ok(()),
    }
}

/// What follows "add a boat" with no field named is what the boat is called, and a form asks for that first.
pub fn as_its_name(offers: &mut Offers, value: &Text) -> Result<()> {
    let (situation, screen) = (offers.situation, offers.situation.screen);

    let target = &situation.intent().target;
    let is_its_name = (*target == Target::default()
        || ["call", "called", "named"].iter().any(|verb| *target == Target::named(*verb)))
        && situation.previous_intent().is_some_and(Intent::makes_a_record)
        && matches!(sort_of(&value.to_string()), "name" | "description")
        && situation.own_steps().is_empty()
        && !mentions(&situation.intent().said, "choose|select|pick");
    let mut fields = screen
        .of_kind(Kind::Field)
        .filter(|it| it.label.is_some() && !field::searches(screen, it) && !mentions(&it.text, "filter"));
    let asks_for_it = |field: &&Element| {
        field.value().is_empty() && mentions(field.name(), "name|title|subject|summary|number|username")
    };
    if let Some(first) =
        fields.next().filter(asks_for_it).filter(|it| is_its_name && !is_named_later(situation, it))
    {
        field::enter(offers, Found { trust: 0.6, ..settled(first) }, value);
    }
    Ok(())
}

fn is_named_later(situation: &Situation, field: &Element) -> bool {
    let later = situation.later_intents().iter().take_while(|it| it.verb.fills());
    later.filter_map(|it| it.target.name.as_deref()).any(|name| caption::bears_the_name(field, name))
}

/// A person's whole name goes into a form's two fields for it, one at each step.
pub fn name_in_halves(offers: &mut Offers, value: &Text) {
    let (situation, whole) = (offers.situation, value.to_string());
    let field = |name: &str| {
        let names = lexicon::wordings(name);
        situation
            .screen
            .of_kind(Kind::Field)
            .find(|it| names.iter().any(|name| stems(name) == stems(it.name())))
    };
    let is_a_name = situation.intent().target.name.as_deref().is_none_or(|name| {
        mentions(name, "called|named") || ["name", "full name"].contains(&bare(name).as_str())
    });
    let is_spelt_out = situation
        .screen
        .of_kind(Kind::Field)
        .any(|it| ["name", "full name"].contains(&bare(it.name()).as_str()));
    let is_proper =
        whole.split(' ').count() < 4 && whole.split(' ').all(|word| word.starts_with(char::is_uppercase));
    let halves =
        whole.split_once(' ').filter(|_| is_a_name && is_proper && !is_spelt_out && situation.is_in_words());
    let (Some((given, family)), Some(first), Some(last)) = (halves, field("first name"), field("last name"))
    else {
        return;
    };
    let filled = situation.history().filled;
    match situation.steps_to(Purpose::Adjust).next_back() {
        _ if situation.has_tried(Purpose::Act) || filled.contains(&first.id) || filled.contains(&last.id) => {
        }
        Some(step) if step.took_effect() => field::enter(offers, settled(last), &Text::plain(family)),
        Some(_) => {}
        None => {
            field::enter(offers, settled(first), &Text::plain(given));
            offers.make_the_last_preparatory();
        }
    }
}

/// How well each input suits the intent, from about 0 to 1.
fn fits(situation: &Situation, intent: &Intent, inputs: &[&Element]) -> Result<Vec<f32>> {
    let value = match &intent.value {
        Some(Value::Given(text)) if !text.has_secret() => text.to_string(),
        _ => String::new(),
    };
    let labels: Vec<&str> = inputs.iter().map(|input| input.name()).collect();
    let name = intent.target.name.clone().unwrap_or_default();
    let clause = if value.is_empty() || intent.said.contains(": {") {
        name.clone()
    } else {
        intent.said.replace(&value, " ")
    };
    let by_name = situation.finder.closeness(if name.is_empty() { &value } else { &name }, &labels)?;
    let by_sort = situation.finder.closeness(sort_of(&value), &labels)?;
    let is_telling = !["name", "description", "number"].contains(&sort_of(&value));
    let spoken = [stems(&clause), stems(&name)].concat();
    let reworded: Vec<String> = lexicon::rewordings(&name).iter().flat_map(|other| stems(other)).collect();
    let fit = |(at, input): (usize, &&Element)| {
        let label = stems(labels[at]);
        let worth = |stem: &String| match () {
            _ if spoken.iter().any(|word| {
                word == stem
                    || stem.len() > 3 && word.starts_with(stem.as_str())
                    || word.len() > 4 && stem.starts_with(word.as_str())
            }) =>
            {
                1.0
            }
            _ => 0.7 * f32::from(reworded.contains(stem)),
        };
        let shared = label.iter().map(worth).sum::<f32>() / label.len().max(1) as f32;
        let sort = match is_telling {
            true if by_sort[at] < 0.45 && shared == 0.0 => -0.8,
            true => by_sort[at] - 0.35,
            false => 0.2 * by_sort[at],
        };
        // Writing over a value, or looking for one among options, takes better grounds than filling a blank.
        let is_blank = input.kind == Kind::Field && !input.value().contains(char::is_alphanumeric);
        0.6 * by_name[at] + 0.5 * shared + 0.6 * sort
            - if is_blank {
                0.0
            } else if shared > 0.0 || input.kind == Kind::Select {
                0.2
            } else {
                0.6
            }
    };
    Ok(inputs.iter().enumerate().map(fit).collect())
}

/// The first row's chances where each row takes one column or none, and no two take the same (belief propagation).
fn first_row_balanced(weights: &[Vec<f32>]) -> Vec<f32> {
    let columns = weights[0].len();
    let mut free = vec![vec![1.0; columns]; weights.len()];
    let total = |row: usize, free: &[Vec<f32>]| {
        1.0 + weights[row].iter().zip(&free[row]).map(|(a, b)| a * b).sum::<f32>()
    };
    for _ in 0..BALANCINGS {
        let claim = |row: usize, at: usize| {
            weights[row][at] / (total(row, &free) - weights[row][at] * free[row][at]).max(1.0)
        };
        let left_by_others = |row: usize, at: usize| {
            1.0 / (1.0
                + (0..weights.len()).filter(|other| *other != row).map(|other| claim(other, at)).sum::<f32>())
        };
        free =
            (0..weights.len()).map(|row| (0..columns).map(|at| left_by_others(row, at)).collect()).collect();
    }
    (0..columns).map(|at| weights[0][at] * free[0][at] / total(0, &free)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_that_another_row_needs_is_left_to_it() {
        let alone = first_row_balanced(&[vec![9.0, 9.0]]);
        let shared = first_row_balanced(&[vec![9.0, 9.0], vec![500.0, 0.1]]);
        assert!(alone[0] == alone[1] && alone[0] < 0.5, "{alone:?}");
        assert!(shared[1] > 0.8 && shared[0] < 0.1, "{shared:?}");
    }
}
