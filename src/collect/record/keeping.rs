//! Giving a secret its name, and having every form that it took scrubbed.

use super::compose::Composer;
use super::line::Line;
use super::reduce::Gesture;
use super::script;
use crate::agent::View;
use crate::domain::{Element, Text};

/// A shorter value would be found in every text, and all of them scrubbed.
const SHORTEST_SCRUBBED: usize = 3;
const UNLABELLED: &str = "password";

/// A field that a secret was typed into with no witness.
pub struct SecretField {
    window: Option<u32>,
    field: Element,
    /// What it may hold now, the likeliest first.
    values: Vec<String>,
}

impl SecretField {
    fn is(&self, field: &Element, view: &View) -> bool {
        self.window == view.screen.window()
            && self.field.label == field.label
            && self.field.bounds.overlap(field.bounds) > 0.25
    }
}

impl Composer<'_> {
    /// The same value, as in "repeat the password", keeps its name.
    pub fn keep_secret(&mut self, label: &str, value: &str) -> Text {
        Text::secret(self.name_for_secret(label, value))
    }

    pub fn has_taken_a_secret(&self, field: &Element, view: &View) -> bool {
        self.secret_fields.iter().any(|known| known.is(field, view))
    }

    /// The secret that a run of keys left in a field. Only its dots tell whether the run began afresh or went on from an
    /// earlier one, so both outcomes are scrubbed.
    pub fn keep_secret_in(&mut self, field: &Element, run: &[Gesture<View>]) -> Text {
        let before = &run[0].before;
        let earlier = self.secret_fields.iter().rfind(|known| known.is(field, before));
        let starts = [""].into_iter().chain(earlier.iter().flat_map(|it| &it.values).map(String::as_str));
        let lines: Vec<Line> = starts.map(|old| line_after(old, run)).collect();
        let values: Vec<String> = lines.iter().map(Line::text).filter(|it| !it.is_empty()).collect();
        let name = self.name_for_secret(field.name(), values.first().map_or("", String::as_str));
        lines.iter().for_each(|line| self.conceal(&name, line, run));
        self.secret_fields.push(SecretField { window: before.screen.window(), field: field.clone(), values });
        Text::secret(name)
    }

    /// For a run that is kept key by key: its pieces become secrets, and the program got them as one.
    pub fn conceal_the_whole_of(&mut self, run: &[Gesture<View>]) {
        let line = line_after("", run);
        if let Some(piece) = run.iter().filter_map(Gesture::typed).max_by_key(String::len) {
            let name = self.name_of_secret(&piece).unwrap_or(UNLABELLED).to_owned();
            self.conceal(&name, &line, run);
        }
    }

    /// Where it is not known how the pieces fit together, each is scrubbed by itself.
    fn conceal(&mut self, name: &str, line: &Line, run: &[Gesture<View>]) {
        let pieces = run.iter().filter_map(Gesture::typed).filter(|_| line.is_in_doubt);
        for form in pieces.chain(line.discarded.clone()).chain([line.text()]) {
            self.secrets.conceal(name, if_long_enough(&form));
        }
    }

    fn name_of_secret(&self, value: &str) -> Option<&str> {
        let holds_it =
            |name: &&str| self.secrets.reveal(&Text::secret(*name)).is_ok_and(|known| known == value);
        self.secrets.names().into_iter().find(holds_it)
    }

    fn name_for_secret(&mut self, label: &str, value: &str) -> String {
        if let Some(known) = self.name_of_secret(value) {
            return known.to_owned();
        }
        let label = Some(label).filter(|label| label.is_ascii()).unwrap_or_default();
        let name = script::fresh_name(label, UNLABELLED, |name| self.secrets.has(name));
        self.secrets.insert(&name, if_long_enough(value));
        name
    }
}

fn line_after(old: &str, run: &[Gesture<View>]) -> Line {
    Line::after(old, run.iter().map(|gesture| &gesture.action))
}

fn if_long_enough(value: &str) -> &str {
    if value.chars().count() < SHORTEST_SCRUBBED { "" } else { value }
}
