//! The fewest words by which the grounder finds an element again.

use crate::domain::words::same_name;
use crate::domain::{Aim, Element, Kind, Point, Rect, Result, Risk, Screen, Target, least_trust};
use crate::ground::{Query, Want};
use crate::verify::{Finder, History};

/// A longer text is named by the words that were pointed at.
const LONGEST_NAME: usize = 6;
const RECORDS_TRIED: usize = 4;

pub struct Named {
    pub target: Target,
    pub aim: Aim,
    /// The verifier's trust in the element for these words. 0 where no words lead to it.
    pub trust: f32,
}

impl Named {
    /// For a caption that a skill matches letter by letter, as a menu's is.
    pub fn exactly(element: &Element, caption: &str) -> Self {
        Self::new(element, Target::named(caption), 1.0, 1.0)
    }

    fn new(element: &Element, target: Target, score: f32, trust: f32) -> Self {
        let (bounds, description) = (element.bounds, element.description());
        Self { target, aim: Aim { element: Some(element.id), bounds, description, score }, trust }
    }
}

/// What a click there is for. A menu's entry takes clicks all along its row, and a box by its label.
pub fn element_at(screen: &Screen, at: Point) -> Option<&Element> {
    let drop = |element: &Element| (element.bounds.centre().y - at.y).abs();
    if let Some(menu) = screen.menus().iter().rfind(|menu| menu.contains(at)) {
        let entries = || screen.within(*menu).filter(|entry| entry.text.contains(char::is_alphanumeric));
        let nearest = entries().min_by(|one, other| drop(one).total_cmp(&drop(other)))?;
        return entries()
            .find(|entry| entry.row == nearest.row)
            .filter(|it| drop(it) < 1.5 * it.bounds.height());
    }
    let gap = |element: &Element| element.bounds.gap(Rect::new(at.x, at.y, at.x, at.y));
    let nearest = || screen.elements.iter().min_by(|one, other| gap(one).total_cmp(&gap(other)));
    let hit = screen.under(at).or_else(|| nearest().filter(|it| gap(it) < 0.7 * it.first_line().height()))?;
    let labelled = screen.left_of(hit).filter(|toggle| {
        hit.kind.is_text()
            && toggle.kind.is_toggle()
            && toggle.label.as_ref().is_some_and(|it| it.starts_with(&hit.text))
    });
    // A link beside a row's box leads elsewhere.
    labelled.filter(|_| hit.kind != Kind::Link).or(Some(hit))
}

/// The index of the element's word that is nearest to the point.
pub fn word_at(element: &Element, at: Point) -> Option<usize> {
    let gap = |index: &usize| element.words[*index].bounds.gap(Rect::new(at.x, at.y, at.x, at.y));
    (0..element.words.len()).min_by(|one, other| gap(one).total_cmp(&gap(other)))
}

/// `typed` are the values so far. One of them in the element's row is the likeliest name of its record.
pub fn name(
    finder: &Finder,
    screen: &Screen,
    element: &Element,
    at: Point,
    typed: &[String],
) -> Result<Named> {
    let (want, called) = (Want::of(element.kind), caption(element, at));
    let plain = Target { name: called.clone(), ..Target::default() };
    let of_its_kind = Target { noun: Some(element.kind.name().into()), ..plain.clone() };
    let is_its_twin = |other: &&Element| {
        let alike = other.kind == element.kind || other.kind.is_text() && element.kind.is_text();
        other.id != element.id && alike && caption(other, at) == called
    };
    let twins: Vec<&Element> = screen.elements.iter().filter(is_its_twin).collect();
    // Where twins stand, the grounder's choice of the right one would be luck.
    let mut targets = match twins.is_empty() && called.is_some() {
        true => vec![plain.clone(), of_its_kind.clone()],
        false => Vec::new(),
    };
    let in_its_group = element.group.clone().filter(|_| twins.iter().all(|twin| twin.group != element.group));
    let by_record =
        records(screen, element, typed).into_iter().map(|it| Target { record: Some(it), ..plain.clone() });
    targets.extend(by_record.filter(|_| !twins.is_empty() || called.is_none()));
    targets.extend(
        in_its_group.filter(|_| called.is_some()).map(|it| Target { place: Some(it), ..plain.clone() }),
    );
    let counted = if called.is_some() { plain.clone() } else { of_its_kind };
    let all = Query::new(want, Target { every: true, ..counted.clone() }).admitted(screen);
    let nth = all.iter().position(|other| other.id == element.id);
    targets.extend(nth.map(|index| Target { ordinal: Some(index as i32 + 1), ..counted }));
    for target in targets {
        let found = finder.find(&Query::new(want, target.clone()), screen, &History::default())?;
        if let Some(first) = found.first()
            && first.element.id == element.id
            && first.trust >= least_trust(Risk::Commits)
        {
            return Ok(Named::new(element, target, first.score, first.trust));
        }
    }
    Ok(Named::new(element, plain, 0.0, 0.0))
}

fn caption(element: &Element, at: Point) -> Option<String> {
    let words = match &element.words[..] {
        _ if element.text.is_empty() && !element.kind.is_input() => element.icon.first()?.clone(),
        words if words.len() > LONGEST_NAME && !element.kind.is_input() => {
            let first = word_at(element, at)?.saturating_sub(1).min(words.len() - 3);
            words[first..first + 3].iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
        }
        _ => element.name().to_owned(),
    };
    // A count, as in "Inbox (3)", will be another next time.
    let is_a_count = |tail: &str| tail.strip_suffix(')').is_some_and(|count| count.parse::<u32>().is_ok());
    let lasting =
        words.rsplit_once(" (").filter(|(_, tail)| is_a_count(tail)).map_or(&*words, |(name, _)| name);
    Some(lasting.trim_end_matches([':', '*', ' ']).to_owned()).filter(|name| !name.is_empty())
}

/// The texts that stand only in its row, or at the top of its card.
fn records(screen: &Screen, element: &Element, typed: &[String]) -> Vec<String> {
    let is_unique = |text: &&Element| {
        let same = screen.elements.iter().filter(|other| other.kind.is_text() && other.text == text.text);
        text.kind.is_text()
            && text.id != element.id
            && text.text.contains(char::is_alphanumeric)
            && same.count() == 1
    };
    let in_its_row = screen.elements.iter().filter(|other| other.bounds.level_with(element.bounds));
    let above = std::iter::successors(screen.above(element), |lower| screen.above(lower)).take(RECORDS_TRIED);
    let mut names: Vec<&Element> = in_its_row.chain(above).filter(is_unique).collect();
    names.sort_by_key(|name| !typed.iter().any(|value| same_name(value, &name.text)));
    names.into_iter().take(RECORDS_TRIED).map(|name| name.text.clone()).collect()
}
