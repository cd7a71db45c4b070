//! The names of the items in a list or under icons. Neighbours may be seen as one line, and a long name wraps.

use crate::domain::words::looks_the_same;
use crate::domain::{Action, Button, Candidate, Element, Kind, Modifier, Purpose, Rect, Screen, Word};
use crate::skill::Situation;
use crate::skill::offer::{Offers, settled};

pub struct Caption<'a> {
    /// The element that its first line is part of.
    pub line: &'a Element,
    /// Of its first line.
    pub bounds: Rect,
    /// With its line breaks.
    pub text: String,
}

impl Caption<'_> {
    /// A hyphen at the end of a line may be the name's own or not.
    pub fn readings(&self) -> [String; 2] {
        ["", "-"].map(|hyphen| self.text.replace("-\n", hyphen))
    }

    pub fn click(&self, button: Button, count: u8, holding: &[Modifier]) -> Action {
        Action::Click { at: self.bounds.centre(), button, count, holding: holding.to_vec() }
    }

    pub fn offer<'a>(
        &self,
        offers: &'a mut Offers,
        purpose: Purpose,
        verb: &str,
        actions: Vec<Action>,
    ) -> &'a mut Candidate {
        let candidate = offers.aimed(purpose, verb, settled(self.line), actions);
        candidate.summary = format!("{verb} \"{}\"", self.text.replace('\n', " "));
        candidate.aim.iter_mut().for_each(|aim| aim.bounds = self.bounds);
        candidate
    }
}

/// Each line, cut where a space is too wide for one name or a name breaks off.
fn pieces(screen: &Screen) -> Vec<Caption<'_>> {
    let together = |one: &Word, next: &Word| {
        let broken_off = one.text.len() > 3 && one.text.ends_with('-');
        one.bounds.level_with(next.bounds)
            && next.bounds.left - one.bounds.right < 0.55 * one.bounds.height()
            && !broken_off
    };
    let lines = screen
        .elements
        .iter()
        .filter(|line| line.kind.is_text() || matches!(line.kind, Kind::Button | Kind::Tab));
    let cut = lines.flat_map(|line| line.words.chunk_by(together).map(move |words| (line, words)));
    cut.map(|(line, words)| Caption {
        line,
        bounds: words.iter().fold(words[0].bounds, |all, word| all.union(word.bounds)),
        text: words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "),
    })
    .collect()
}

pub fn all(screen: &Screen) -> Vec<Caption<'_>> {
    let mut captions: Vec<(Caption, Rect)> = Vec::new();
    let mut pieces = pieces(screen);
    pieces.sort_by(|one, other| one.bounds.top.total_cmp(&other.bounds.top));
    for piece in pieces {
        // The rows of a list begin in line, and stand further apart.
        let wraps = |(upper, last): &&mut (Caption, Rect)| {
            let gap = (piece.bounds.top - last.bottom) / piece.bounds.height();
            let in_line = (piece.bounds.left - last.left).abs() < 2.0 && !upper.text.ends_with('-');
            (-0.4..0.3).contains(&gap) && (piece.bounds.centre().x - last.centre().x).abs() < 6.0 && !in_line
        };
        match captions.iter_mut().find(wraps) {
            Some((upper, last)) => {
                (upper.text, *last) = (format!("{}\n{}", upper.text, piece.text), piece.bounds)
            }
            None => {
                let last = piece.bounds;
                captions.push((piece, last));
            }
        }
    }
    captions.into_iter().map(|(caption, _)| caption).collect()
}

/// An underscore is often too faint to read. A list comes before the bar that shows the path.
pub fn bearing<'a>(situation: &Situation<'a>, name: &str) -> Option<Caption<'a>> {
    let plain = |text: &str| text.replace('_', " ");
    let bears =
        |caption: &Caption| caption.readings().iter().any(|text| looks_the_same(&plain(text), &plain(name)));
    let in_vain = situation.own_steps().iter().filter(|step| !step.took_effect());
    let tried: Vec<Rect> = in_vain.filter_map(|step| Some(step.action()?.aim.as_ref()?.bounds)).collect();
    // A wide letter can seem to leave a gap within a name.
    let lines = situation.screen.elements.iter().filter(|line| line.kind.is_text()).map(|line| Caption {
        line,
        bounds: line.bounds,
        text: line.text.clone(),
    });
    let captions = all(situation.screen);
    let is_cut = !captions.iter().any(bears);
    let bearers = captions.into_iter().chain(lines.filter(|_| is_cut)).filter(bears);
    let untried = bearers.filter(|caption| tried.iter().all(|bounds| bounds.overlap(caption.bounds) < 0.5));
    untried.min_by_key(|caption| !caption.line.kind.is_text())
}
