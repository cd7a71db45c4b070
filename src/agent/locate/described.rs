//! A target that the words describe or merely contain.

use super::{Seeker, is_general};
use crate::domain::words::stems;
use crate::domain::{Element, Kind, Result, Screen};
use crate::ground::{Phrase, custom};

/// The cosine from which one of MiniLM's words may describe the other.
const RELATED: f32 = 0.42;
const SURE_ICON: f32 = 0.7;

impl Seeker<'_> {
    /// For words that describe their target, or whose name the grounder doubts.
    pub(super) fn by_its_words<'s>(&self, screen: &'s Screen) -> Result<Option<&'s Element>> {
        let target = self.intent.map(|intent| &intent.target);
        if target.is_some_and(|target| target.ordinal.is_some() || target.record.is_some()) || self.types() {
            return Ok(None);
        } else if let Some(name) =
            target.filter(|target| target.quoted).and_then(|target| target.name.as_deref())
        {
            return Ok(self.spelling(name, screen));
        } else if let Some(element) = self.mentioned(screen) {
            return Ok(Some(element));
        }
        // A program's icon may be asked for by what it does.
        let programs =
            Vec::from_iter(screen.elements.iter().filter(|it| custom::picture_over(screen, it).is_some()));
        let purpose =
            Vec::from_iter(self.words.split(' ').filter(|word| !is_general(word) && word.len() > 3))
                .join(" ");
        Ok(self
            .finder
            .closest_in_meaning(&purpose, &programs)?
            .filter(|it| it.score > RELATED)
            .map(|it| it.element))
    }

    /// The short caption that holds the name, or all but a mark of it.
    fn spelling<'s>(&self, name: &str, screen: &'s Screen) -> Option<&'s Element> {
        let sought = Phrase::new(name);
        let spells = |it: &&Element| {
            let like = sought.compare(&it.text);
            !it.kind.is_input()
                && self.may_mean(screen, it)
                && (like.spelling > 0.85 || like.recall == 1.0 && like.precision >= 0.5)
        };
        screen.elements.iter().filter(spells).min_by_key(|it| it.words.len())
    }

    /// The one caption or icon of which the words hold most, if it is half of what they tell.
    fn mentioned<'s>(&self, screen: &'s Screen) -> Option<&'s Element> {
        let said = stems(self.words);
        // What follows "to" is a purpose.
        let asked = self.words.split(" to ").find(|part| !is_general(part)).unwrap_or_default();
        let to_tell = asked.split(' ').filter(|word| word.len() > 2 && !is_general(word)).count();
        let held = |name: &String| {
            let own = stems(name.trim_end_matches(['…', '.']));
            let telling = own.iter().filter(|stem| stem.len() > 2).collect::<Vec<_>>();
            let at =
                said.windows(telling.len().max(1)).position(|run| run.iter().eq(telling.iter().copied()))?;
            (!is_general(name) && own.len() <= telling.len() + 1 && 2 * telling.len() >= to_tell)
                .then_some((telling.len(), std::cmp::Reverse(at)))
        };
        let targets = screen.elements.iter().filter(|it| {
            !it.state.disabled && !it.state.heading && it.kind != Kind::Field && self.may_mean(screen, it)
        });
        let mut scored = Vec::from_iter(targets.filter_map(|it| {
            Some((
                it.icon
                    .iter()
                    .filter(|_| it.confidence > SURE_ICON)
                    .chain([&it.text])
                    .filter_map(held)
                    .max()?,
                it,
            ))
        }));
        scored.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
        match scored[..] {
            [(best, _), (next, _), ..] if best == next => None,
            _ => scored.first().map(|(_, element)| *element),
        }
    }
}
