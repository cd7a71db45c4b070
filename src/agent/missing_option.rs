//! A list that opened, and did not hold the option that an intent asks for.

use super::diagnosis::{Lead, NEAREST};
use crate::domain::words::{fold, same_name};
use crate::domain::{Element, Intent, Kind, Purpose, Step, Word};

const MOST_LISTED: usize = 12;

pub struct MissingOption {
    sought: String,
    list: String,
    seen: Vec<String>,
}

impl MissingOption {
    /// `steps` are the intent's own, and then the one that found nothing more to do.
    pub fn of(intent: &Intent, steps: &[&Step]) -> Option<Self> {
        let sought = match intent.value {
            Some(_) => intent.given()?.to_string(),
            None => intent.target.name.clone()?,
        };
        let since = &steps[steps.iter().position(|step| step.purpose() == Some(Purpose::OpenInput))?..];
        let opening = since[0];
        let list = opening.aimed_at().filter(|input| input.kind == Kind::Select)?;
        // A list that was closed again was taken for the wrong one.
        if since.iter().any(|step| step.purpose() == Some(Purpose::Dismiss)) {
            return None;
        }
        let leaves_it_open = |step: &Step| {
            matches!(step.purpose(), Some(Purpose::OpenInput | Purpose::Scroll { pane: 1.., .. }))
        };
        let is_an_option = |it: &&Element| {
            // A list's own search box is one line high. Several options may be seen as one taller field.
            (!it.kind.is_input() || it.bounds.height() > 2.0 * list.bounds.height())
                && it.text.contains(char::is_alphanumeric)
                && it.bounds.intersection(list.bounds).width() > 0.0
                && !list.bounds.contains(it.bounds.centre())
        };
        let mut seen: Vec<String> = Vec::new();
        for pair in since.windows(2).take_while(|pair| leaves_it_open(pair[0])) {
            for option in
                pair[1].screen.new_since(&opening.screen).into_iter().filter(is_an_option).flat_map(lines)
            {
                if !seen.contains(&option) {
                    seen.push(option);
                }
            }
        }
        let is_missing = !seen.is_empty() && !seen.iter().any(|option| same_name(option, &sought));
        is_missing.then(|| Self { sought, list: list.description(), seen })
    }

    pub fn lead(&self, intent: &Intent) -> Lead {
        let likeness = |option: &str| strsim::jaro_winkler(&fold(option), &fold(&self.sought));
        let mut nearest = self.seen.clone();
        nearest.sort_by(|one, other| likeness(other).total_cmp(&likeness(one)));
        let nearest = nearest.iter().take(NEAREST).map(|option| format!("option \"{option}\"")).collect();
        Lead { sought: Some(self.sought.clone()), nearest, ..Lead::of(intent) }
    }

    pub fn as_a_miss(&self, intent: &Intent) -> String {
        let Self { sought, list, .. } = self;
        format!(
            "Could not find the option \"{sought}\" in {list} for \"{}\". {}",
            intent.said,
            self.listing()
        )
    }

    pub fn listing(&self) -> String {
        let (listed, rest) = self.seen.split_at(self.seen.len().min(MOST_LISTED));
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        format!("The options seen: \"{}\"{more}", listed.join("\", \""))
    }
}

fn lines(element: &Element) -> Vec<String> {
    if !element.kind.is_input() {
        return vec![element.text.clone()];
    }
    let text = |line: &[Word]| line.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
    element.words.chunk_by(|one, next| next.bounds.centre().y < one.bounds.bottom).map(text).collect()
}
