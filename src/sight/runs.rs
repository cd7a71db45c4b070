//! A line that stands in no control, as runs of text and links.

use image::RgbImage;

use super::colour;
use super::detections::Line;
use crate::domain::{Element, Kind, Rect, State, Word};

const WIDE_LETTERS: [char; 4] = ['m', 'w', 'M', 'W'];
/// Links to a record's deeds are often only a space apart.
const DEEDS: [&str; 8] = ["View", "Show", "Edit", "Copy", "Duplicate", "Delete", "Remove", "Destroy"];

/// Splits a line at wide gaps, and where a link clearly starts or ends.
pub fn of(image: &RgbImage, line: &Line) -> Vec<Element> {
    let linked = |bounds: Rect| {
        let under = line.links.iter().filter(|(x, _)| (bounds.left - 2.0..=bounds.right + 2.0).contains(x));
        let (sum, count) = under.fold((0.0, 0.0), |(sum, count), (_, chance)| (sum + chance, count + 1.0));
        if count > 0.0 { sum / count } else { 0.5 }
    };
    let link_ends = |one: Rect, next: Rect| {
        let step = (linked(one) - linked(next)).abs();
        step > 0.85 || step > 0.25 && colour::inks_differ(image, one, next)
    };
    // A witness's boxes are exact enough to tell the gap between two links of a bar from a space.
    let letters: usize = line.words.iter().map(|word| word.text.chars().count()).sum();
    let letter = line.words.iter().map(|word| word.bounds.width()).sum::<f32>() / letters.max(1) as f32;
    let widest_space = match line.witnessed && line.words.len() < 9 {
        true => (1.15 * letter).clamp(0.4 * line.bounds.height(), 0.75 * line.bounds.height()),
        false => 0.75 * line.bounds.height(),
    };
    let together = |one: &Word, next: &Word| {
        // The reader places a letter by one point of it, so a wide one seems to leave a gap.
        let is_wide = one.text.ends_with(WIDE_LETTERS) || next.text.starts_with(WIDE_LETTERS);
        let slack = if is_wide && !line.witnessed { 0.25 * line.bounds.height() } else { 0.0 };
        let gap = next.bounds.left - one.bounds.right - slack;
        let separates = |word: &Word| ["|", "/", "›", "»", "·"].contains(&word.text.as_str());
        let are_two_deeds =
            [one, next].iter().all(|word| DEEDS.contains(&word.text.as_str()) && linked(word.bounds) > 0.5);
        !are_two_deeds
            && !separates(one)
            && !separates(next)
            && gap < widest_space
            && !link_ends(one.bounds, next.bounds)
    };
    let runs = line.words.chunk_by(together).filter_map(|words| {
        let across = words.iter().map(|word| word.bounds).reduce(Rect::union)?;
        Some(Element {
            kind: if linked(across) > 0.5 { Kind::Link } else { Kind::Text },
            bounds: Rect { left: across.left, right: across.right, ..line.bounds },
            state: State { hint: false, unwitnessed: !line.witnessed, ..line.state },
            text: joined(words),
            words: words.to_vec(),
            confidence: line.confidence,
            ..Element::default()
        })
    });
    runs.collect()
}

pub fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}
