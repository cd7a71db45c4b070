//! The way by which a part of a task was done, as steps that take another run's values.

use serde_json::{Value as Json, json};

use super::anchor::Anchor;
use super::episode::Route;
use super::template::{Sort, Template, Values, fill, literal};
use crate::domain::words::{mentions, stems};
use crate::domain::{
    Author, Element, Intent, Kind, Piece, Plan, Progress, Purpose, Secrets, Step, Target, Text, Value, Verb,
    record,
};
use crate::task;

/// Stands where a step named something of its own run that the task did not give.
const SOMETHING: &str = "…";
/// Which record such words pick depends on the data of the day.
const COMPARING: &str = "oldest|newest|latest|earliest|largest|biggest|smallest|highest|lowest|cheapest|dearest|longest|\
    shortest|best|worst|most|least|fewest|whichever|if|than|today|tomorrow|yesterday";

const COMMANDS: &str = "edit|delete|remove|save|yes|confirm|archive|close|copy|send";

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
        let spelt = template.values_in(words)?;
        let mut general = General {
            values: &values,
            task: stems(&literal(&template.text)),
            replayable: true,
            in_its_record: false,
        };
        let intents: Vec<Intent> =
            taken.into_iter().map(|(intent, step)| general.intent(intent, step)).collect();
        let fact = met.action()?.fact.as_ref();
        let mut ways = intents.iter().rev().filter(|intent| !matches!(intent.verb, Verb::Scroll { .. }));
        let inside_a_record = ways.next().is_some_and(|last| {
            let opens = matches!(last.verb, Verb::Open | Verb::Click);
            opens
                && [&last.target.record, &last.target.name]
                    .into_iter()
                    .flatten()
                    .any(|name| name.contains('‹'))
        });
        let answer = fact
            .filter(|fact| fact.step == met.number)
            .and_then(|fact| Anchor::of(fact, &met.screen, &values, &spelt, inside_a_record));
        let lasting =
            |quote: &String| !literal(quote).contains(char::is_numeric) && !values.show_in(&literal(quote));
        let evidence = evidence
            .iter()
            .filter(|_| fact.is_none())
            .map(|quote| values.slotted(quote))
            .filter(lasting)
            .collect();
        let replayable = general.replayable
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
    (1..=slots).all(|slot| used.contains(&format!("‹{slot}›")) || used.contains(&format!("‹{slot}l›")))
}

/// The intents that were met, each with its first step on its target. Of one that was not, only the way that it went.
fn intents_behind<'a>(plan: &Plan, steps: &[&'a Step]) -> Vec<(Intent, Option<&'a Step>)> {
    let mut intents = Vec::new();
    for own in
        steps.chunk_by(|one, next| one.action().map(|it| it.intent) == next.action().map(|it| it.intent))
    {
        let Some(intent) = own[0].action().map(|taken| &plan.intents[taken.intent]) else { continue };
        if intent.progress == Progress::Met {
            let touches =
                |step: &&&Step| step.action().is_some_and(|taken| taken.purpose.touches_the_target());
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

/// Takes a run's values out of its intents, and notices what would tie them to that run all the same.
struct General<'a> {
    values: &'a Values,
    /// The stems of the task's own words.
    task: Vec<String>,
    replayable: bool,
    /// The route has opened a record that the task names, so a command that shows only once is that record's.
    in_its_record: bool,
}

impl General<'_> {
    fn intent(&mut self, mut intent: Intent, step: Option<&Step>) -> Intent {
        let aimed = step.and_then(Step::aimed_at);
        if let Some(record) = intent.target.record.take() {
            let by_its_row = step.zip(aimed).and_then(|(step, aimed)| self.value_in_the_row(step, aimed));
            let alias = by_its_row.filter(|_| !self.values.slotted(&record).contains('‹'));
            intent.target.record =
                Some(alias.unwrap_or_else(|| self.given(&record, |shared, all| shared == all)));
        }
        if let Some(Value::Given(Text(pieces))) = &mut intent.value {
            let chosen = aimed.is_some_and(|input| input.kind != Kind::Field);
            for piece in pieces {
                if let Piece::Plain(text) = piece {
                    let whole = self.values.piece_of(text).filter(|_| intent.verb == Verb::Search);
                    *text = whole.unwrap_or_else(|| {
                        self.given(text, |shared, all| shared == all || chosen && shared > 0)
                    });
                }
            }
        }
        match &mut intent.verb {
            Verb::Visit { url } | Verb::WaitForUrl(url) => *url = self.address(url),
            Verb::Drag { onto } => [&mut onto.name, &mut onto.record]
                .into_iter()
                .flatten()
                .for_each(|name| *name = self.given(name, |shared, all| shared == all)),
            _ => {}
        }
        intent.target.place = intent.target.place.map(|place| self.caption(&place, false));
        if matches!(intent.value, Some(Value::Like(_) | Value::Fitting { .. })) {
            intent.value = Some(Value::Like(self.unknown()));
        }
        if let Some(name) = intent.target.name.take() {
            intent.target.name =
                Some(self.caption(&name, intent.value.is_some() || intent.verb == Verb::WaitToSee));
        }
        let named =
            [&intent.target.name, &intent.target.record].into_iter().flatten().any(|name| name.contains('‹'));
        let by_value = intent.value.is_some() || intent.target.record.is_some();
        self.in_its_record |= named && matches!(intent.verb, Verb::Open | Verb::Click);
        let answers_a_form = matches!(intent.verb, Verb::Submit | Verb::Confirm | Verb::Dismiss);
        if !named
            && !by_value
            && !answers_a_form
            && step.zip(aimed).is_some_and(|(step, aimed)| self.is_data(step, aimed))
        {
            intent.target.name = Some(self.unknown());
        }
        Intent { pointed: None, ..intent }
    }

    /// A row that a model called by its id is also known by the task's value that picked it, if no other row has that.
    fn value_in_the_row(&self, step: &Step, aimed: &Element) -> Option<String> {
        let cells = || step.screen.elements.iter().filter(|cell| cell.kind.is_text());
        let is_a_slot = |slotted: &String| slotted.contains('‹') && literal(slotted).trim().is_empty();
        cells().filter(|cell| cell.row == aimed.row).find_map(|cell| {
            let is_alone = cells().all(|other| other.row == aimed.row || other.text != cell.text);
            Some(self.values.slotted(&cell.text)).filter(|slotted| is_alone && is_a_slot(slotted))
        })
    }

    fn unknown(&mut self) -> String {
        self.replayable = false;
        SOMETHING.to_owned()
    }

    /// `suffices` is told how many of the words outside slots the task has, and how many there are.
    fn given(&mut self, text: &str, suffices: impl Fn(usize, usize) -> bool) -> String {
        let slotted = self.values.slotted(text);
        let rest = literal(&slotted);
        let words: Vec<String> =
            stems(&rest).into_iter().filter(|stem| stem.contains(char::is_alphanumeric)).collect();
        let shared = words.iter().filter(|stem| self.task.contains(stem)).count();
        if suffices(shared, words.len()) && !self.values.show_in(&rest) { slotted } else { self.unknown() }
    }

    /// Beside a value, a number is that record's own, and the value alone must do.
    fn caption(&mut self, name: &str, is_a_label: bool) -> String {
        let slotted = self.values.slotted(name);
        let rest = literal(&slotted);
        let is_dated = rest.contains(char::is_numeric) && !is_a_label || self.values.show_in(&rest);
        match slotted.split(['‹', '›']).nth(1) {
            _ if !is_dated => slotted,
            Some(slot) => format!("‹{slot}›"),
            None if is_a_label => rest,
            None => self.unknown(),
        }
    }

    /// A number in an address is some record's id, unless it is a switch.
    fn address(&mut self, address: &str) -> String {
        let whole = url::Url::parse(address).ok();
        let path = whole.as_ref().map_or(address, |url| &url[url::Position::BeforePath..]);
        let slotted = self.values.slotted(&path.replace("%20", " "));
        let rest = literal(&slotted).replace("=1&", "&").replace("=0&", "&");
        if rest.contains(char::is_numeric) || self.values.show_in(&rest) {
            self.unknown()
        } else {
            slotted.replace(' ', "%20")
        }
    }

    /// Whether it is one row's among others, which the task's words did not pick.
    fn is_data(&self, step: &Step, aimed: &Element) -> bool {
        let above = |other: &Element| {
            other.kind == aimed.kind
                && other.bounds.bottom <= aimed.bounds.top
                && (other.bounds.left - aimed.bounds.left).abs() < 8.0
        };
        let twins = record::twins(&step.screen, aimed).filter(|twin| twin.row != aimed.row).count();
        let by_its_name = !aimed.name().is_empty()
            && stems(aimed.name()).iter().all(|stem| self.task.contains(stem))
            && twins == 0;
        let in_a_row = match aimed.kind {
            // The top box of a column selects all.
            kind if kind.is_toggle()
                && aimed.column.is_none()
                && aimed.label.is_some()
                && !aimed.name().contains(char::is_numeric) =>
            {
                return !stems(aimed.name()).iter().any(|stem| self.task.contains(stem))
                    && step.screen.elements.iter().any(above);
            }
            kind if kind.is_toggle() => step.screen.elements.iter().any(above),
            _ => record::is_cell(&step.screen, aimed) || twins > 1,
        };
        let is_a_command = aimed.kind == Kind::Button || mentions(aimed.name(), COMMANDS);
        in_a_row && !by_its_name && !(self.in_its_record && is_a_command && twins == 0)
    }
}
