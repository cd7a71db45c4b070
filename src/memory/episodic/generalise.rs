//! From the intents of one run to those of any run of its task.

use super::template::{Template, Values, literal};
use crate::domain::words::{mentions, stems};
use crate::domain::{Element, Intent, Kind, Piece, Step, Target, Text, Value, Verb, record};

/// Stands where a step named something of its own run that the task did not give.
const SOMETHING: &str = "…";
const COMMANDS: &str = "edit|delete|remove|save|yes|confirm|archive|close|copy|send";

/// Takes a run's values out of its intents, and notices what would tie them to that run all the same.
pub struct Generaliser<'a> {
    values: &'a Values,
    /// The stems of the task's own words.
    task: Vec<String>,
    pub replayable: bool,
    /// The route has opened a record that the task names, so a command that shows only once is that record's.
    in_its_record: bool,
}

impl<'a> Generaliser<'a> {
    pub fn new(template: &Template, values: &'a Values) -> Self {
        Self { values, task: stems(&literal(&template.text)), replayable: true, in_its_record: false }
    }

    pub fn intent(&mut self, mut intent: Intent, step: Option<&Step>) -> Intent {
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
        let named = has_a_slot(&intent.target);
        let by_value = intent.value.is_some() || intent.target.record.is_some();
        self.in_its_record |= opens_a_record(&intent);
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

/// Whether it opens what one of the task's values names.
pub fn opens_a_record(intent: &Intent) -> bool {
    matches!(intent.verb, Verb::Open | Verb::Click) && has_a_slot(&intent.target)
}

fn has_a_slot(target: &Target) -> bool {
    [&target.name, &target.record].into_iter().flatten().any(|name| name.contains('‹'))
}
