//! What the grounder is asked for.

use super::Seeker;
use crate::domain::words::mentions;
use crate::domain::{Kind, Screen, Target, Verb, record};
use crate::ground::{Query, Want};

impl Seeker<'_> {
    /// The readings of the words as one target, the most literal first.
    pub(super) fn queries(&self, screen: &Screen) -> Vec<Query> {
        let whole = Query::named(Want::Press, self.words.trim().trim_end_matches('.'));
        let Some(intent) = self.intent else { return vec![whole] };
        let record = intent.target.record.clone().filter(|name| !record::mentions(screen, name).is_empty());
        let (target, value) = (Target { record, ..intent.target.clone() }, self.value());
        let pressing = |name: &str| {
            Query::new(Want::Press, Target { name: Some(name.to_owned()), record: None, ..target.clone() })
        };
        let is_a_field = target
            .noun
            .as_deref()
            .is_some_and(|noun| mentions(noun, "field|input|text box|search bar|search box"));
        let want = match intent.verb {
            Verb::Set | Verb::Search => Want::Enter,
            Verb::Check | Verb::Uncheck => Want::Toggle,
            _ if is_a_field => Want::Enter,
            _ => Want::Press,
        };
        // What the skills would look for, where the words name the deed and not its control.
        let usual: &[&str] = match intent.verb {
            Verb::Dismiss if !target.quoted || self.says("dialog|window|box") => &["close", "cancel"],
            Verb::Confirm => &["ok", "yes", "confirm"],
            Verb::Submit => &["save", "submit", "ok", "finish"],
            _ if self.says("wizard") && !target.quoted => &["next", "finish"],
            _ => &[],
        };
        // A button that bears the word comes before an icon that may mean it.
        let is_a_caption = |name: &str| {
            screen.of_kind(Kind::Button).any(|it| mentions(&it.text, name) && it.words.len() < 3)
        };
        let mut usual = usual.to_vec();
        if intent.verb != Verb::Dismiss {
            usual.sort_by_key(|name| !is_a_caption(name));
        }
        let mut usual = usual.iter().map(|name| Query::named(Want::Press, name));
        let mut queries =
            Vec::from_iter(usual.by_ref().take(if matches!(intent.verb, Verb::Confirm | Verb::Submit) {
                0
            } else {
                2
            }));
        // An option that shows is meant, and not the list that it would be chosen in.
        let chosen = value.as_ref().filter(|value| !self.types() && screen.shows(value));
        queries.extend(chosen.map(|value| Query::named(Want::Press, value)));
        if target.name.is_some() || target.noun.is_some() {
            queries.push(Query { value: value.clone(), ..Query::new(want, target.clone()) });
        }
        let names = [
            &target.name,
            &value.clone().filter(|_| !self.types()),
            &intent.target.record,
            &target
                .noun
                .clone()
                .filter(|_| target.name.is_none() && target.ordinal.is_none() && value.is_none()),
        ];
        queries.extend(names.into_iter().flatten().map(|name| pressing(name)));
        queries.into_iter().chain(usual).chain((!target.quoted).then_some(whole)).collect()
    }
}
